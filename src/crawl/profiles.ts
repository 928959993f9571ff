import { RecentCache } from '../cache.ts';
import type { Sql } from '../sql.ts';
import type { Profile, Settings } from './options.ts';
import { type PatternCheck, patternCheck } from './patterns.ts';

const CACHE_BYTES = 2_000_000;

interface Entry {
  own: Profile;
  /** The crawl's settings with the profile laid over them. */
  settings: Settings;
  check: PatternCheck;
  checkExcluded: PatternCheck;
}

/** The settings that seeds bring along. Tasks inherit their seed's profile; number 0 changes nothing. */
export class Profiles {
  readonly #sql: Sql;
  readonly #settings: Settings;
  readonly #byId = new RecentCache<number, Entry>(
    CACHE_BYTES,
    (_, entry) => 500 + 4 * JSON.stringify(entry.own).length,
  );
  readonly #ids = new RecentCache<string, number>(CACHE_BYTES, (json) => 50 + json.length);

  constructor(sql: Sql, settings: Settings) {
    this.#sql = sql;
    this.#settings = settings;
  }

  add(profile: Profile): number {
    const json = JSON.stringify(profile);
    if (json === '{}') return 0;
    let id = this.#ids.get(json);
    if (id === undefined) {
      id = this.#sql.all<{ id: number }>('INSERT INTO profiles (json) VALUES (?) RETURNING id', json)[0]?.id as number;
      this.#ids.set(json, id);
    }
    return id;
  }

  get(id: number): Entry {
    let entry = this.#byId.get(id);
    if (!entry) {
      const [row] = this.#sql.all<{ json: string }>('SELECT json FROM profiles WHERE id = ?', id);
      const own: Profile = row ? JSON.parse(row.json) : {};
      const settings = { ...this.#settings, ...own, headers: { ...this.#settings.headers, ...own.headers } };
      entry = {
        own,
        settings,
        check: patternCheck(settings),
        checkExcluded: patternCheck({ ...settings, include: [] }),
      };
      this.#byId.set(id, entry);
    }
    return entry;
  }
}
