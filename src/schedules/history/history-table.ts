import type { Sql } from '../../platform/sql.ts';
import type { Story } from '../../protocol/report.ts';
import { storyEntries, storyIds } from '../../protocol/stories.ts';
import type { UrlHistories, UrlHistory } from '../../protocol/url-history.ts';
import { isExpired, isWorthWriting } from './history-rules.ts';

export interface KnownUrl {
  id: string;
  /** The seed of its current copy, if it has one. */
  source: string | null;
}

export const LAST_ID = '9223372036854775807';

const IN_LIST = 'IN (SELECT CAST(value AS INTEGER) FROM json_each(?))';

/** The history of each URL that is known. A page's `copy` is the number of its latest change. */
export class HistoryTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** As a run is told. */
  lookUp(ids: readonly string[], now: number): UrlHistories {
    const known = this.#stored(ids, now);
    for (const [id, { dueAt = Infinity }] of Object.entries(known)) if (dueAt <= now) known[id] = { kind: 'due' };
    return known;
  }

  #stored(ids: readonly string[], now: number): UrlHistories {
    const query = `SELECT CAST(id AS TEXT) AS id, memo FROM urls WHERE urls.id ${IN_LIST}`;
    const rows = this.#sql.all<{ id: string; memo: string }>(query, JSON.stringify(ids));
    const histories = rows.map(({ id, memo }): [string, UrlHistory] => [id, JSON.parse(memo)]);
    return Object.fromEntries(histories.filter(([, memo]) => !isExpired(memo, now)));
  }

  /** Writes the histories that differ. A stored article stays an article, whatever its URL turns out to be later. */
  update(histories: readonly [id: string, memo: UrlHistory][], now: number): void {
    const kept = this.#stored(
      histories.map(([id]) => id),
      now,
    );
    for (const [id, memo] of histories) {
      if (kept[id]?.kind === 'article' || !isWorthWriting(kept[id], memo, now)) continue;
      const query = 'INSERT INTO urls (id, memo) VALUES (?, ?) ON CONFLICT DO UPDATE SET memo = excluded.memo';
      this.#sql.run(query, id, JSON.stringify(memo));
    }
  }

  /** Makes the change `seq` the page's current copy. */
  setCopy(id: string, memo: UrlHistory, seq: number): void {
    const query =
      'INSERT INTO urls VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET memo = excluded.memo, copy = excluded.copy';
    this.#sql.run(query, id, JSON.stringify(memo), seq);
  }

  /** Forgets a page, so that it is new if it comes back. */
  forget(id: string): void {
    this.#sql.run('DELETE FROM urls WHERE id = ?', id);
  }

  /** Remembers an article by its text. */
  addStory(url: string, story: Story, now: number): void {
    const known = this.#stored(storyIds(url, story), now);
    const entries = storyEntries(url, story, (id) => known[id]);
    this.update(entries, now);
  }

  /** In the order of their ids. */
  urlsBetween(after: string, upTo: string, limit: number): KnownUrl[] {
    const query = `SELECT CAST(urls.id AS TEXT) AS id, source FROM urls LEFT JOIN changes ON seq = copy
      WHERE urls.id > ? AND urls.id <= ? ORDER BY urls.id LIMIT ?`;
    return this.#sql.all(query, after, upTo, limit);
  }

  /** Drops the expired histories among the next `limit`, and returns where to go on. */
  sweep(after: string, limit: number, now: number): string {
    const last = 'SELECT CAST(id AS TEXT) AS id FROM urls WHERE urls.id > ? ORDER BY urls.id LIMIT 1 OFFSET ?';
    const upTo = this.#sql.all<{ id: string }>(last, after, limit - 1)[0]?.id;
    const query = "DELETE FROM urls WHERE id > ? AND id <= ? AND copy IS NULL AND memo ->> 'expiresAt' <= ?";
    this.#sql.run(query, after, upTo ?? LAST_ID, now);
    return upTo ?? '0';
  }
}
