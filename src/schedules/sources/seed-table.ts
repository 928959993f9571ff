import { urlId } from '../../content/url/url.ts';
import type { Sql } from '../../platform/sql.ts';
import type { Seed } from '../../protocol/options.ts';
import { type Health, UNTRIED } from './health.ts';
import { currentState } from './state.ts';

export interface SeedRow {
  place: number;
  /** The number of the first run that has it. */
  firstRun: number;
  seed: Seed;
  health: Health;
}

const SELECT = 'SELECT place, first_run AS firstRun, seed, health FROM seeds';

/** A schedule's seeds in the order in which they were added, each with its health. */
export class SeedTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  #select(clauses: string, ...values: (string | number)[]): SeedRow[] {
    return this.#sql
      .all<{ place: number; firstRun: number; seed: string; health: string }>(`${SELECT} ${clauses}`, ...values)
      .map((row) => ({ ...row, seed: JSON.parse(row.seed), health: JSON.parse(row.health) }));
  }

  get(url: string): SeedRow | undefined {
    return this.#select('WHERE id = ?', urlId(url))[0];
  }

  after(place: number, limit: number): SeedRow[] {
    return this.#select('WHERE place > ? ORDER BY place LIMIT ?', place, limit);
  }

  all(): Seed[] {
    return this.#sql.all<{ seed: string }>('SELECT seed FROM seeds ORDER BY place').map((row) => JSON.parse(row.seed));
  }

  failing(limit: number): SeedRow[] {
    return this.#select("WHERE health ->> '$.state.name' = 'failing' ORDER BY place LIMIT ?", limit);
  }

  countFailing(): number {
    // Only a seed with no state, as the first release stored them, needs its health to be read.
    const query = `SELECT count(*) AS count, iif(health ->> '$.state' IS NULL, health, NULL) AS health FROM seeds
      WHERE coalesce(health ->> '$.state.name' = 'failing', NOT health ->> '$.isWell') GROUP BY 2`;
    return this.#sql
      .all<{ count: number; health: string | null }>(query)
      .filter(({ health }) => health === null || currentState(JSON.parse(health))?.name === 'failing')
      .reduce((sum, { count }) => sum + count, 0);
  }

  /** Writes only what differs. */
  replace(seeds: readonly Seed[], nextRun: number): void {
    const rows = this.#sql.all<{ id: string; seed: string }>('SELECT CAST(id AS TEXT) AS id, seed FROM seeds');
    const left = new Map(rows.map(({ id, seed }) => [id, seed]));
    let place = this.#sql.all<{ last: number | null }>('SELECT max(place) AS last FROM seeds')[0]?.last ?? 0;
    for (const seed of seeds) {
      const [id, json] = [urlId(seed.url), JSON.stringify(seed)];
      if (!left.has(id)) {
        this.#sql.run('INSERT INTO seeds VALUES (?, ?, ?, ?, ?)', id, ++place, nextRun, json, JSON.stringify(UNTRIED));
      } else if (left.get(id) !== json) this.#sql.run('UPDATE seeds SET seed = ? WHERE id = ?', json, id);
      left.delete(id);
    }
    for (const id of left.keys()) this.#sql.run('DELETE FROM seeds WHERE id = ?', id);
  }

  /** Writes only if it differs. A seed that was removed is ignored. */
  updateHealth(url: string, update: (health: Health) => Health): void {
    const row = this.get(url);
    if (row) this.setHealth(row, update(row.health));
  }

  setHealth({ seed, health: before }: SeedRow, health: Health): void {
    const json = JSON.stringify(health);
    if (json !== JSON.stringify(before))
      this.#sql.run('UPDATE seeds SET health = ? WHERE id = ?', json, urlId(seed.url));
  }
}
