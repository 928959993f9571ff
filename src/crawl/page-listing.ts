// Pages through stored pages in the order of their commits, which is also the order of their packs.
import type { Span } from './protocol.ts';
import type { CrawlStore } from './store.ts';
import type { Task } from './task.ts';
import { isoTime, type Listing, type PageRecord } from './views.ts';

export const PAGE_CURSOR = /^\d{1,15}\.\d{1,6}$/;

const PACKS_AT_ONCE = 20;

/** A page's record, and where its body lies. */
export interface PageEntry {
  record: PageRecord;
  pack: number;
  span: Span;
  encoding: string;
}

export function pageEntry({ id, url, status, depth, parent, endedAt, page }: Task): PageEntry | null {
  if (page === null) return null;
  const { requestedUrl = url, contentType, bytes, hash, title, runner, note } = page;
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
    },
    pack: page.pack,
    span: page.record,
    encoding: page.encoding,
  };
}

export function listPages(store: CrawlStore, cursor: string | undefined, limit: number): Listing<PageEntry> {
  let [seq = 0, skip = 0] = cursor?.split('.').map(Number) ?? [];
  const ids: string[] = [];
  let next: string | null = null;
  while (next === null) {
    const packs = store.packs.from(seq, PACKS_AT_ONCE);
    for (const pack of packs) {
      const start = pack.seq === seq ? skip : 0;
      const end = start + limit - ids.length;
      ids.push(...pack.pages.slice(start, end));
      if (end < pack.pages.length) next = `${pack.seq}.${end}`;
      if (next !== null) break;
    }
    if (packs.length < PACKS_AT_ONCE) break;
    [seq, skip] = [(packs.at(-1)?.seq as number) + 1, 0];
  }
  const tasks = store.tasks.getMany(ids);
  return { items: ids.map((id) => pageEntry(tasks.get(id) as Task) as PageEntry), next };
}
