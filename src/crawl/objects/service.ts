// Crawls as the rest of the Worker uses them: each call is retried, and a refusal becomes an error with a status.

import { hash } from 'node:crypto';
import type { ExportSource } from '../../archive/exports.ts';
import { packReader } from '../../archive/packs.ts';
import { systemClock } from '../../platform/clock.ts';
import { HttpError, InputError, messageOf } from '../../platform/errors.ts';
import type { PageQuery } from '../../platform/paging.ts';
import { withRetries } from '../../platform/retry.ts';
import type { Stub } from '../../platform/stub.ts';
import { withContact } from '../../protocol/contact.ts';
import { fingerprintOf } from '../../protocol/fingerprint.ts';
import { type CrawlOptions, splitOptions } from '../../protocol/options.ts';
import type { PageEntry } from '../../protocol/page-entry.ts';
import { checkSeedsSize, checkSettingsSize } from '../../protocol/sizes.ts';
import type { RunPlan } from '../../protocol/url-history.ts';
import { type CrawlView, hasEnded, type Listing } from '../../protocol/views.ts';
import { fitsOneStep } from '../ingest/seed-ingest.ts';
import { pauseBetweenSteps } from '../ingest/steps.ts';
import type { Answer, CrawlObject } from './crawl-object.ts';

export const CRAWL_ID = /^[0-9a-f]{20}$/;

export type CrawlCall<Result> = (crawl: Stub<CrawlObject>) => Promise<Result>;

/** Calls a crawl's object, and refuses with 404 if it answers null. */
export async function askCrawl<Result>(env: Env, id: string, call: CrawlCall<Result | null>): Promise<Result> {
  return found(id, CRAWL_ID.test(id) ? await withRetries(() => call(env.CRAWLS.getByName(id))) : null);
}

function found<Result>(id: string, result: Result | null): Result {
  if (result === null) throw new HttpError(404, 'not_found', `there is no crawl "${id.slice(0, 100)}"`);
  return result;
}

/** The crawl of an answer, or a 409 that says what its state forbids. */
export function allowed({ ok, crawl }: Answer, action: string): CrawlView {
  if (!ok) throw new HttpError(409, 'wrong_state', `cannot ${action} a crawl that is ${crawl.state}`);
  return crawl;
}

export function crawlIdOf(key: string): string {
  return hash('sha256', `crawl ${key}`, 'hex').slice(0, 20);
}

/**
 * With the same `key`, a repeat reaches the same object and so returns the same crawl.
 * One with `keptMs` is temporary: it is left out of the list of crawls, and destroyed after that long.
 * `implied` options are no part of the request, so a repeat of an earlier release's request still matches.
 */
export async function createCrawl(
  env: Env,
  options: CrawlOptions,
  mayBePrivate: boolean,
  key: string = crypto.randomUUID(),
  run?: RunPlan,
  keptMs?: number,
  implied: Partial<CrawlOptions> = {},
): Promise<CrawlView> {
  const { seeds, settings } = splitOptions({ ...options, ...implied });
  settings.userAgent = withContact(settings.userAgent, env);
  // Parsing so many seeds has taken long enough.
  if (!fitsOneStep(seeds)) await pauseBetweenSteps(systemClock);
  checkSettingsSize(settings);
  checkSeedsSize(seeds);
  if (run) settings.schedule = run.schedule;
  const group = await withRetries(() => env.GROUPS.getByName(settings.group).view());
  if (group === null) throw new InputError(`group: there is no group "${settings.group}"`);
  const id = crawlIdOf(key);
  const spec = {
    id,
    url: seeds[0]?.url as string,
    settings,
    mayBePrivate,
    rereadsLists: run?.rereadsLists,
    seedSince: run?.seedSince,
    fingerprint: fingerprintOf(options),
  };
  // The catalogue entry comes first: an entry with no crawl is ignored, but a crawl with no entry could not be found.
  await withRetries(() =>
    keptMs === undefined
      ? env.CATALOG.getByName('crawls').add(id)
      : env.CATALOG.getByName('passing').addPassing(id, Date.now() + keptMs),
  );
  const answer = await askCrawl(env, id, (crawl) => crawl.create(spec, seeds, run?.carried));
  if (!answer.ok)
    throw new HttpError(409, 'key_reused', 'this Idempotency-Key was used for a crawl with other options');
  return answer.crawl;
}

/** Viewing a crawl wakes it, which writes. Users must still be able to see their crawls when nothing can be written. */
async function viewOrPeek(env: Env, id: string, waitMs: number): Promise<CrawlView | null> {
  try {
    return await withRetries(() => env.CRAWLS.getByName(id).view(waitMs));
  } catch (error) {
    if (!/SQLITE_(?:FULL|IOERR)/.test(messageOf(error))) throw error;
    const crawl = await withRetries(() => env.CRAWLS.getByName(id).peek());
    if (!crawl || hasEnded(crawl.state)) return crawl;
    return { ...crawl, waiting: { reason: 'room on the disk, which is full or failing', host: null, until: null } };
  }
}

export async function viewCrawl(env: Env, id: string, waitMs = 0): Promise<CrawlView> {
  return found(id, CRAWL_ID.test(id) ? await viewOrPeek(env, id, waitMs) : null);
}

/** Leaves out the ids that have no crawl. */
export async function viewCrawls(env: Env, { items, next }: Listing<string>): Promise<Listing<CrawlView>> {
  const views = await Promise.all(items.map((id) => viewOrPeek(env, id, 0)));
  return { items: views.filter((view) => view !== null), next };
}

export async function listCrawls(env: Env, { cursor, limit }: PageQuery): Promise<Listing<CrawlView>> {
  return viewCrawls(env, await withRetries(() => env.CATALOG.getByName('crawls').list(cursor, limit)));
}

/** Does nothing where there is no such crawl. */
export async function destroyCrawl(env: Env, id: string, catalog: 'crawls' | 'passing' = 'crawls'): Promise<void> {
  await withRetries(() => env.CRAWLS.getByName(id).destroy());
  await withRetries(() => env.CATALOG.getByName(catalog).remove(id));
}

export function crawlPages(env: Env, id: string, { cursor, limit }: PageQuery): Promise<Listing<PageEntry>> {
  return askCrawl(env, id, (crawl) => crawl.pages(cursor, limit));
}

/** Without the pages that the `store` of a re-extraction has left out. */
export function withoutLeftOut({ items, next }: Listing<PageEntry>): Listing<PageEntry> {
  return { items: items.filter(({ isLeftOut }) => !isLeftOut), next };
}

export function exportSource(env: Env, id: string): ExportSource {
  return {
    list: (cursor, limit) => crawlPages(env, id, { cursor, limit }).then(withoutLeftOut),
    columns: () => askCrawl(env, id, (crawl) => crawl.columns()),
    read: packReader(env.PACKS),
  };
}
