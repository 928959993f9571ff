import { type CrawlView, hasEnded } from '../../crawl/views.ts';
import type { Client } from '../client.ts';
import { PlainError } from '../errors.ts';
import { formatOf, unusedName, writeAtomically } from './output-file.ts';
import { follow } from './progress.ts';
import { countOf, size, summaryLines } from './report.ts';
import { writeLines } from './terminal.ts';

export interface Output {
  file: string;
  /** Whether the user named the file. One that we named never replaces another. */
  isChosen: boolean;
  html: boolean;
}

const DRAIN_MS = 2000;
const DRAIN_POLL_MS = 100;

/** Follows a crawl to its end, sums it up, and writes its pages. */
export async function finishCrawl(
  client: Client,
  start: CrawlView,
  output: Output,
  signal: AbortSignal,
): Promise<CrawlView> {
  const crawl = await follow(client, start.state === 'paused' ? await client.resumeCrawl(start.id) : start, signal);
  writeLines(process.stdout, summaryLines(crawl));
  const isDone = crawl.state === 'done';
  if (!isDone && crawl.pages === 0) return crawl;
  // What is left of a failed crawl is worth keeping, but not in place of an earlier result.
  const file = isDone && crawl.pages > 0 && output.isChosen ? output.file : unusedName(output.file);
  const content = await client.exportCrawl(crawl.id, formatOf(file), { html: output.html, signal });
  const bytes = await writeAtomically(file, content);
  writeLines(process.stdout, [`Wrote ${countOf(crawl.pages, 'page')} to ${file} (${size(bytes)}).`]);
  return crawl;
}

/** Pauses, then gives the pages in flight a moment to be stored, so that they need not be fetched again. */
export async function pauseCrawl(client: Client, id: string): Promise<CrawlView> {
  let crawl = await client.getCrawl(id);
  if (hasEnded(crawl.state) || crawl.state === 'exporting') return crawl;
  crawl = await client.pauseCrawl(id);
  const deadline = performance.now() + DRAIN_MS;
  while (crawl.counts.working > 0 && performance.now() < deadline) {
    crawl = await client.getCrawl(id, { waitMs: DRAIN_POLL_MS });
  }
  return crawl;
}

export function failure({ state, reason }: CrawlView): PlainError {
  const outcome = state === 'cancelled' ? 'the crawl was cancelled' : 'the crawl failed';
  return new PlainError(reason ? `${outcome}: ${reason.replaceAll('\n', ' ')}` : outcome);
}
