import type { CrawlView } from '../../../protocol/views.ts';
import type { Client } from '../../client/client.ts';
import { countingItems, exportFormatOf, exportOptionsOf, type RowChoices } from './export-flags.ts';
import { printExport, STANDARD_OUTPUT, writeAtomically } from './output-file.ts';
import { countOf, size } from './report.ts';

interface Target extends RowChoices {
  file: string;
  /** See `writeAtomically`. */
  aside?: string;
  signal: AbortSignal;
}

/** Writes a crawl's pages or items, and gives the lines that say so. */
export async function writeExport(client: Client, crawl: CrawlView, target: Target): Promise<string[]> {
  const { file, aside, signal } = target;
  const options = exportOptionsOf(target, file, crawl.itemFields !== undefined);
  const content = await client.exportCrawl(crawl.id, exportFormatOf(target, file), { ...options, signal });
  if (file === STANDARD_OUTPUT) return printExport(content).then(() => []);
  const noun = options.items ? 'item' : target.chunkSize && 'chunk';
  const items = noun ? countingItems(content, file) : undefined;
  const bytes = await writeAtomically(file, items ?? content, aside);
  const pages = countOf(crawl.pages - (crawl.extraction?.leftOut ?? 0), 'page');
  return [
    `Wrote ${items ? `${countOf(items.count, noun as string)} from ` : ''}${pages} to ${file} (${size(bytes)}).`,
    ...(!noun && /chunks\.jsonl$/i.test(file) ? ['It holds whole pages. For chunks, add --chunks.'] : []),
    ...(options.items && items?.count === 0
      ? ['Warning: No stored page has an item. Try the selector with the inspect command.']
      : []),
  ];
}
