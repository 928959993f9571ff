// Pages through stored pages in the order of their commits, which is also the order of their packs.
import { type PatternCheck, storeCheck } from '../content/url/patterns.ts';
import { answerBudget, type PageEntry } from '../protocol/page-entry.ts';
import { isoTime, type Listing, type PageRecord } from '../protocol/views.ts';
import type { Task } from './frontier/task.ts';
import { storedResult } from './recrawl/run-results.ts';
import type { CrawlStore } from './store.ts';

export const PAGE_CURSOR = /^\d{1,15}\.\d{1,6}$/;
/** The cursor before all pages. */
export const FIRST_PAGE = '0.0';

const PACKS_AT_ONCE = 20;

const storeChecks = new WeakMap<object, PatternCheck>();

function isLeftOut({ status: { extraction } }: CrawlStore, url: string): boolean {
  if (!extraction?.store) return false;
  const check = storeChecks.get(extraction) ?? storeCheck(extraction.store);
  storeChecks.set(extraction, check);
  return check(url) !== null;
}

export function pageEntry(store: CrawlStore, task: Task): PageEntry | null {
  const { id, url, status, depth, parent, endedAt, page } = task;
  if (page === null) return null;
  const { requestedUrl = url, contentType, bytes, hash, title, runner, note, digest, rendered, screenshot } = page;
  const fetchedAt = isoTime(endedAt as number);
  return {
    record: {
      id,
      url,
      requestedUrl,
      status: status as number,
      contentType,
      depth,
      parent,
      fetchedAt,
      bytes,
      hash,
      title,
      runner,
      ...(note !== undefined && { note }),
      ...(rendered && { rendered }),
      ...(screenshot && { screenshot: `/api/crawls/${store.spec.id}/pages/${id}/screenshot` }),
    },
    crawl: store.spec.id,
    digest: digest && { pack: digest.pack ?? page.pack, span: { offset: digest.offset, length: digest.length } },
    run: store.settings.schedule === undefined ? undefined : storedResult(store, task, page),
    pack: page.pack,
    span: page.record,
    encoding: page.encoding,
    ...(screenshot && { screenshot }),
    ...(page.columns && { columns: page.columns }),
    ...(isLeftOut(store, url) && { isLeftOut: true }),
  };
}

/** With a `filter`, it looks at `among` pages and gives up to `limit` of them. */
export function listPages(
  store: CrawlStore,
  cursor: string | undefined,
  limit: number,
  filter?: { among: number; matches(page: Pick<PageRecord, 'url' | 'title'>): boolean },
): Listing<PageEntry> {
  let [seq = 0, skip = 0] = cursor?.split('.').map(Number) ?? [];
  const ids: string[] = [];
  const cursors: string[] = [];
  let next: string | null = null;
  while (next === null) {
    const packs = store.packs.from(seq, PACKS_AT_ONCE);
    for (const pack of packs) {
      const start = pack.seq === seq ? skip : 0;
      const end = start + (filter?.among ?? limit) - ids.length;
      for (const [index, id] of pack.pages.slice(start, end).entries()) {
        ids.push(id);
        cursors.push(`${pack.seq}.${start + index + 1}`);
      }
      if (end < pack.pages.length) next = `${pack.seq}.${end}`;
      if (next !== null) break;
    }
    if (packs.length < PACKS_AT_ONCE) break;
    [seq, skip] = [(packs.at(-1)?.seq as number) + 1, 0];
  }
  const tasks = store.frontier.tasks.getMany(ids);
  const items: PageEntry[] = [];
  const fits = answerBudget();
  for (const [index, id] of ids.entries()) {
    if (items.length === limit) return { items, next: cursors[index - 1] as string };
    const task = tasks.get(id) as Task;
    if (filter && !filter.matches({ url: task.url, title: task.page?.title ?? null })) continue;
    const entry = { ...(pageEntry(store, task) as PageEntry), cursor: cursors[index] };
    if (!fits(entry)) return { items, next: cursors[index - 1] as string };
    items.push(entry);
  }
  return { items, next };
}
