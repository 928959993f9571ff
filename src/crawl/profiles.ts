import { RecentCache } from '../cache.ts';
import type { Register } from './notebook.ts';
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
  readonly #register: Register;
  readonly #newId: () => number;
  readonly #settings: Settings;
  readonly #byId = new RecentCache<number, Entry>(
    CACHE_BYTES,
    (_, entry) => 500 + 4 * JSON.stringify(entry.own).length,
  );
  readonly #ids = new RecentCache<string, number>(CACHE_BYTES, (json) => 50 + json.length);

  constructor(register: Register, settings: Settings, newId: () => number) {
    this.#register = register;
    this.#newId = newId;
    this.#settings = settings;
  }

  add(profile: Profile): number {
    const json = JSON.stringify(profile);
    if (json === '{}') return 0;
    let id = this.#ids.get(json);
    if (id === undefined) {
      id = this.#newId();
      this.#register.set(String(id), json);
      this.#ids.set(json, id);
    }
    return id;
  }

  get(id: number): Entry {
    let entry = this.#byId.get(id);
    if (!entry) {
      const own: Profile = JSON.parse(this.#register.get(String(id)) ?? '{}');
      const settings = { ...this.#settings, ...own, headers: { ...this.#settings.headers, ...own.headers } };
      entry = {
        own,
        settings,
        check: patternCheck(settings),
        checkExcluded: patternCheck({ include: [], exclude: settings.exclude }),
      };
      this.#byId.set(id, entry);
    }
    return entry;
  }
}
