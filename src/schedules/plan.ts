// A schedule's settings, and how a patch is merged into them.

import { z } from 'zod';
import { urlId } from '../content/url/url.ts';
import { InputError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { REDACTED } from '../platform/redacted.ts';
import { parseInput } from '../platform/validate.ts';
import {
  addressSchema,
  type CrawlOptions,
  crawlRequestSchema,
  type Seed,
  seedsSchema,
  toSeeds,
} from '../protocol/options.ts';
import type { RunPlan } from '../protocol/url-history.ts';
import type { Timing } from './cron.ts';
import type { SchedulePatch } from './options.ts';
import type { SeedRow } from './sources/seed-table.ts';

type Json = Record<string, unknown>;

export interface Plan extends Timing {
  id: string;
  createdAt: number;
  name: string | null;
  keepRunsMs: number | null;
  /** The first release stored none of these three. */
  keepArticlesMs?: number | null;
  keepChangesMs?: number | null;
  compactRuns?: boolean;
  feedKey: string | null;
  /** Whether the SSRF guard permitted private addresses to whoever last set the seeds or options. */
  mayBePrivate: boolean;
  /** The crawl's options as they were given, without its seeds. Defaults are filled in for each run. */
  crawl: Json;
}

export interface RunTemplate {
  crawl: Json;
  seeds: Seed[];
}

const HOUR_MS = 3_600_000;
/** By default a news run looks back to a day before the last run, within these bounds. */
const NEWS_HOURS = { least: 48, overlap: 24, most: 32 * 24 };
/** A plan is stored in one row. */
const MAX_OPTIONS_BYTES = 1_000_000;
const wrappedSchema = z.object({ crawl: crawlRequestSchema });

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * JSON merge patch, except that a redacted value keeps the stored one, and an item of a list is merged into the stored
 * item with the same `url`. So a secret is kept until a patch replaces it.
 */
export function merged(stored: unknown, patch: unknown): unknown {
  if (patch === REDACTED) {
    if (stored === undefined)
      throw new InputError(`crawl: "${REDACTED}" stands for a stored secret, and there is none`);
    return stored;
  }
  if (Array.isArray(patch)) {
    const left = Array.isArray(stored) ? stored.filter(isObject) : [];
    return patch.map((item) => (isObject(item) ? mergedItem(left, item) : item));
  }
  if (!isObject(patch)) return patch;
  const fields = new Map(Object.entries(isObject(stored) ? stored : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) fields.delete(name);
    else fields.set(name, merged(fields.get(name), value));
  }
  return Object.fromEntries(fields);
}

/** Takes the item's counterpart out of `left`. The API shows a webhook's URL with its path redacted. */
function mergedItem(left: Json[], item: Json): unknown {
  const url = URL.parse(String(item.url));
  const isRedacted = url?.pathname === `/${REDACTED}`;
  const part = isRedacted ? 'origin' : 'href';
  const index = url ? left.findIndex((other) => URL.parse(String(other.url))?.[part] === url[part]) : -1;
  return merged(index < 0 ? undefined : left.splice(index, 1)[0], isRedacted ? { ...item, url: REDACTED } : item);
}

function mergeSeeds(seeds: Map<string, Seed>, stored: ReadonlyMap<string, Seed>, given: readonly Seed[]): void {
  for (const seed of given) {
    const id = urlId(seed.url);
    seeds.set(id, merged(seeds.get(id) ?? stored.get(id), seed) as Seed);
  }
}

/** The options and seeds after a patch. Throws an `InputError` that names the field. */
export function patchedTemplate(
  template: RunTemplate,
  patch: Pick<SchedulePatch, 'crawl' | 'addUrls' | 'removeUrls'>,
): RunTemplate {
  const { url, urls, ...options } = patch.crawl ?? {};
  const stored = new Map(template.seeds.map((seed) => [urlId(seed.url), seed]));
  const isReplaced = url !== undefined || urls !== undefined;
  const seeds = new Map(isReplaced ? [] : stored);
  if (isReplaced) {
    const given = parseInput(wrappedSchema, { crawl: { url, urls } }).crawl;
    mergeSeeds(seeds, stored, toSeeds([...(given.url === undefined ? [] : [given.url]), ...(given.urls ?? [])]));
  }
  mergeSeeds(seeds, stored, toSeeds(patch.addUrls ?? []));
  for (const address of patch.removeUrls ?? []) {
    if (!seeds.delete(urlId(address)) && !stored.has(urlId(address))) {
      throw new InputError(`removeUrls: ${address} is not a seed of this schedule`);
    }
  }
  if (seeds.size === 0) throw new InputError('removeUrls: a schedule needs at least one seed');

  const result = { crawl: merged(template.crawl, options) as Json, seeds: [...seeds.values()] };
  parseInput(z.object({ urls: seedsSchema }), { urls: result.seeds });
  const { mode } = runOptions({ crawl: result.crawl, seeds: result.seeds.slice(0, 1) });
  if (template.seeds.length > 0 && mode !== (template.crawl.mode ?? 'site')) {
    throw new InputError('crawl.mode: what a schedule remembers depends on its mode, so make a new schedule');
  }
  if (Buffer.byteLength(JSON.stringify(result.crawl)) > MAX_OPTIONS_BYTES) {
    throw new InputError(`crawl: a schedule's options may have at most ${MAX_OPTIONS_BYTES} bytes`);
  }
  if (Buffer.byteLength(JSON.stringify(result.seeds)) > LIMITS.requestBytes) {
    throw new InputError(`addUrls: a schedule's seeds may have at most ${LIMITS.requestBytes} bytes`);
  }
  return result;
}

/** The first run that each exporter in `after` has had. `firstRuns` has the same for `before`. */
export function firstRunsOfExporters(
  before: Json,
  after: Json,
  firstRuns: readonly number[],
  nextRun: number,
): number[] {
  const targetsOf = ({ exporters }: Json): string[] =>
    [exporters]
      .flat()
      .filter(isObject)
      .map(({ type, url }) => `${type} ${url}`);
  const earlier = targetsOf(before);
  return targetsOf(after).map((target) =>
    earlier.includes(target) ? (firstRuns[earlier.indexOf(target)] ?? 0) : nextRun,
  );
}

export function checkRetention(keepArticlesMs: number | null | undefined, { mode }: Json): void {
  if (typeof keepArticlesMs !== 'number' || mode === 'news') return;
  throw new InputError(
    'keepArticlesMs: only for news mode, since a site is compared with its current copies. Use keepRunsMs',
  );
}

function newsSince(gapMs: number): string {
  const { least, overlap, most } = NEWS_HOURS;
  return `${Math.min(Math.max(least, Math.round(gapMs / HOUR_MS) + overlap), most)}h`;
}

/** For a source whose lists have failed for over a day, a news run looks as far back as the last run that could read it. */
export function seedSinceOf({ crawl }: Plan, failing: readonly SeedRow[], now: number): RunPlan['seedSince'] {
  if (crawl.mode !== 'news' || crawl.since !== undefined) return undefined;
  const { least, overlap, most } = NEWS_HOURS;
  const entries = failing.flatMap(({ seed, health: { isWell, unlisted, wellAt, state } }): [string, number][] => {
    if (isWell && !unlisted) return [];
    const hours = (now - (wellAt ?? state?.since ?? now)) / HOUR_MS;
    return hours > overlap ? [[urlId(seed.url), now - Math.round(Math.min(hours + least, most) * HOUR_MS)]] : [];
  });
  return Object.fromEntries(entries);
}

/** The options of a run that starts `gapMs` after the last. A limit that the user gave wins over `durationMs`. */
export function runOptions({ crawl, seeds }: RunTemplate, durationMs?: number, gapMs = 0): CrawlOptions {
  const defaults = { maxDurationMs: durationMs, since: crawl.mode === 'news' ? newsSince(gapMs) : undefined };
  return parseInput(wrappedSchema, { crawl: { ...defaults, ...crawl, urls: seeds } }).crawl;
}

/** The URLs in crawl options, for the SSRF guard. Malformed ones are left for validation to refuse. */
export function addressesIn({ url, urls, exporters }: Json): string[] {
  return [url, urls, exporters]
    .flat()
    .flatMap((item) => addressSchema.safeParse(isObject(item) ? item.url : item).data ?? []);
}
