import type { Sql } from '../platform/sql.ts';

export interface RunRow {
  number: number;
  crawl: string;
  /** How many pages have their current copy in it. */
  copies: number;
  /** Set while one of its exporters has undelivered pages: when that was last checked. */
  owedSince: number | null;
}

const SELECT = 'SELECT number, crawl, copies, owed_since AS owedSince FROM runs';

/** The runs that have not been deleted. */
export class RunTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(number: number, crawl: string): void {
    this.#sql.run('INSERT INTO runs (number, crawl, copies) VALUES (?, ?, 0)', number, crawl);
  }

  close(number: number, endedAt: number, owesExport: boolean): void {
    const query = 'UPDATE runs SET ended_at = ?, owed_since = ? WHERE number = ?';
    this.#sql.run(query, endedAt, owesExport ? endedAt : null, number);
  }

  remove(number: number): void {
    this.#sql.run('DELETE FROM runs WHERE number = ?', number);
  }

  /** One entry of `runs` for each copy gained or lost. */
  countCopies(runs: readonly number[], each: 1 | -1): void {
    for (const [number, { length }] of Map.groupBy(runs, (run) => run)) {
      this.#sql.run('UPDATE runs SET copies = copies + ? WHERE number = ?', each * length, number);
    }
  }

  setOwedSince(number: number, time: number | null): void {
    this.#sql.run('UPDATE runs SET owed_since = ? WHERE number = ?', time, number);
  }

  find(crawl: string): RunRow | undefined {
    return this.#sql.all<RunRow>(`${SELECT} WHERE crawl = ?`, crawl)[0];
  }

  /** Newest first. */
  before(number: number, limit: number): RunRow[] {
    return this.#sql.all(`${SELECT} WHERE number < ? ORDER BY number DESC LIMIT ?`, number, limit);
  }

  /** The runs that ended by `time`, and that nothing depends on. */
  expired(time: number, limit: number): RunRow[] {
    return this.#sql.all(`${SELECT} WHERE copies = 0 AND owed_since IS NULL AND ended_at <= ? LIMIT ?`, time, limit);
  }

  /**
   * The runs that ended by `time` whose articles have been delivered, or that owe only the notice of their end.
   * Those before `owingFrom` are not waited for.
   */
  withExpiredArticles(time: number, owingFrom: number, limit: number): RunRow[] {
    const isFree = 'iif(owed_since IS NULL, copies > 0, copies = 0 OR number < ?)';
    return this.#sql.all(`${SELECT} WHERE ${isFree} AND ended_at <= ? ORDER BY number LIMIT ?`, owingFrom, time, limit);
  }

  get owingCount(): number {
    return this.#sql.all<{ n: number }>('SELECT count(*) AS n FROM runs WHERE owed_since IS NOT NULL')[0]?.n ?? 0;
  }

  /** The runs whose exporters have not finished: first those with pages, and then the longest unchecked. */
  owing(limit: number): RunRow[] {
    return this.#sql.all(`${SELECT} WHERE owed_since IS NOT NULL ORDER BY copies = 0, owed_since LIMIT ?`, limit);
  }
}
