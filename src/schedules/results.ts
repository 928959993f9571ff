// What a schedule has found, with the articles read from its runs' packs.

import type { ExportSource } from '../archive/exports.ts';
import { packReader } from '../archive/packs.ts';
import { fullRecords } from '../archive/page-reader.ts';
import { HttpError } from '../platform/errors.ts';
import type { PageQuery } from '../platform/paging.ts';
import { withRetries } from '../platform/retry.ts';
import { isSameSecret } from '../platform/secrets.ts';
import { answerBudget, type PageEntry } from '../protocol/page-entry.ts';
import { isoTime, type Listing } from '../protocol/views.ts';
import type { ChangeRow } from './history/change-log.ts';
import type { RecentQuery } from './history/recent-changes.ts';
import { askSchedule } from './service.ts';
import type { Change, ScheduleView } from './views.ts';

/**
 * Where the pages of these changes are stored now, by `seq`. The runs are asked, since a re-extraction may have moved
 * their articles. A page that is gone, or whose run has been deleted, is left out.
 */
async function entriesOf(env: Env, rows: readonly ChangeRow[]): Promise<Map<number, PageEntry>> {
  const found = new Map<number, PageEntry>();
  const stored = rows.filter(({ kind }) => kind !== 'gone');
  for (const [crawl, own] of Map.groupBy(stored, (row) => row.crawl)) {
    const seqs = new Map(own.map(({ id, seq }) => [id, seq]));
    const entries = await withRetries(() => env.CRAWLS.getByName(crawl).pagesOf([...seqs.keys()]));
    for (const entry of entries ?? []) found.set(seqs.get(entry.record.id) as number, entry);
  }
  return found;
}

/** As many from the start as fit in memory with their articles, and one at least. */
async function toChanges(env: Env, all: readonly ChangeRow[]): Promise<Change[]> {
  const entries = await entriesOf(env, all);
  const fits = answerBudget();
  const rows = all.filter(({ seq }) => fits(entries.get(seq)));
  // Neighbours in a pack are read together, if they are asked for in its order.
  const seqs = rows.flatMap(({ seq }) => (entries.has(seq) ? [seq] : [])).sort((a, b) => a - b);
  const records = await fullRecords(
    seqs.map((seq) => entries.get(seq) as PageEntry),
    packReader(env.PACKS),
  );
  const pages = new Map(seqs.map((seq, index) => [seq, records[index]]));
  return rows.map(({ id, kind, at, datedAt, crawl, source, seq, record, diff }) => {
    const page = pages.get(seq) ?? record;
    return {
      id,
      url: page.url,
      change: kind,
      at: isoTime(at),
      datedAt: isoTime(datedAt),
      run: crawl,
      source,
      cursor: String(seq),
      ...(diff && { diff }),
      page,
    };
  });
}

/** Oldest first. `cursor` is where to go on, now or later. */
export async function listChanges(
  env: Env,
  id: string,
  query: PageQuery,
): Promise<Listing<Change> & { cursor: string; expired: number }> {
  const { cursor: after = '0', limit } = query;
  const { rows, expired } = await askSchedule(env, id, (schedule) => schedule.changeLog(Number(after), limit + 1));
  const items = await toChanges(env, rows.slice(0, limit));
  const cursor = items.at(-1)?.cursor ?? String(Number(after) + expired);
  return { items, next: rows.length > items.length ? cursor : null, cursor, expired };
}

/** The last to be found comes first. */
export async function listRecentChanges(env: Env, id: string, query: RecentQuery): Promise<Listing<Change>> {
  const { items: rows, next } = await askSchedule(env, id, (own) => own.recentChanges(query));
  const items = await toChanges(env, rows);
  return { items, next: items.length < rows.length ? (items.at(-1) as Change).cursor : next };
}

/** Newest first. `cursor` is where the log ends. */
export async function latestChanges(
  env: Env,
  id: string,
  limit: number,
): Promise<{ schedule: ScheduleView; items: Change[]; cursor: string }> {
  const { schedule, rows, lastSeq } = await askSchedule(env, id, (own) => own.latestChanges(limit));
  return { schedule, items: await toChanges(env, rows), cursor: String(lastSeq) };
}

export async function isFeedKey(env: Env, id: string, given: string): Promise<boolean> {
  const key = await withRetries(() => env.SCHEDULES.getByName(id).feedKey());
  return key !== null && isSameSecret(given, key);
}

export async function findCopy(env: Env, id: string, page: string): Promise<PageEntry> {
  const rows = await askSchedule(env, id, (own) => own.copy(page));
  const [entry] = (await entriesOf(env, rows)).values();
  if (!entry) throw new HttpError(404, 'not_found', `the schedule has no copy of a page "${page.slice(0, 100)}"`);
  return entry;
}

/** The current copy of every page. */
export function currentCopies(env: Env, id: string): ExportSource {
  return {
    async list(cursor = '0', limit) {
      const batch = await askSchedule(env, id, (own) => own.copies(Number(cursor)));
      const rows = batch.items.slice(0, limit);
      const entries = await entriesOf(env, rows);
      // If a copy's run has expired meanwhile, a newer copy comes in a later batch.
      const items = rows.flatMap(({ seq }) => {
        const entry = entries.get(seq);
        return entry ? [{ ...entry, cursor: String(seq) }] : [];
      });
      const next = rows.length < batch.items.length ? rows.at(-1)?.seq : batch.next;
      return { items, next: next?.toString() ?? null };
    },
    columns: () => askSchedule(env, id, (own) => own.columns()),
    read: packReader(env.PACKS),
  };
}
