import { DurableObject } from 'cloudflare:workers';
import type { Env } from '../env.ts';
import { objectSql } from '../object-sql.ts';
import { migrate, type Sql } from '../sql.ts';
import type { Listing } from './views.ts';

const MIGRATIONS = [['CREATE TABLE entries (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)']];

export const CATALOG_CURSOR = /^\d{1,15}$/;

/** The names of all things of one kind, since objects cannot be listed. Each kind has an object of its own. */
export class Catalog extends DurableObject<Env> {
  readonly #sql: Sql = objectSql(this.ctx);

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(this.#sql, MIGRATIONS);
  }

  add(id: string): void {
    this.#sql.run('INSERT OR IGNORE INTO entries (id) VALUES (?)', id);
  }

  remove(id: string): void {
    this.#sql.run('DELETE FROM entries WHERE id = ?', id);
  }

  /** Newest first. */
  list(cursor: string | undefined, limit: number): Listing<string> {
    const query = 'SELECT seq, id FROM entries WHERE seq < ? ORDER BY seq DESC LIMIT ?';
    const rows = this.#sql.all<{ seq: number; id: string }>(
      query,
      Number(cursor ?? Number.MAX_SAFE_INTEGER),
      limit + 1,
    );
    return {
      items: rows.slice(0, limit).map((row) => row.id),
      next: rows.length > limit ? String(rows[limit - 1]?.seq) : null,
    };
  }
}
