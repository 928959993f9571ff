// All that a schedule stores.
import { JsonRow } from '../platform/json-row.ts';
import { hasTable, migrate, type Sql } from '../platform/sql.ts';
import { STORY_VERSION } from '../protocol/stories.ts';
import type { CarriedTask } from '../protocol/url-history.ts';
import { ChangeLog, type ChangeRow } from './history/change-log.ts';
import { HistoryTable } from './history/history-table.ts';
import type { Plan } from './plan.ts';
import { RunTable } from './run-table.ts';
import { SeedTable } from './sources/seed-table.ts';
import type { Readings } from './sources/state.ts';
import type { CronState } from './ticks.ts';
import type { ScheduleView } from './views.ts';

/** A new page costs two rows, in `urls` and `changes`, and an article one more for its text. The ids of seeds and URLs are those of their tasks. */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    'CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID',
    `CREATE TABLE seeds (id INTEGER PRIMARY KEY, place INTEGER NOT NULL, first_run INTEGER NOT NULL,
      seed TEXT NOT NULL, health TEXT NOT NULL)`,
    'CREATE INDEX seed_order ON seeds (place)',
    'CREATE TABLE urls (id INTEGER PRIMARY KEY, memo TEXT NOT NULL, copy INTEGER)',
    `CREATE TABLE changes (seq INTEGER PRIMARY KEY, id INTEGER NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL,
      run INTEGER NOT NULL, crawl TEXT NOT NULL, source TEXT NOT NULL, record TEXT NOT NULL)`,
    `CREATE TABLE runs (number INTEGER PRIMARY KEY, crawl TEXT NOT NULL, copies INTEGER NOT NULL, ended_at INTEGER,
      owed_since INTEGER)`,
    'CREATE INDEX spent ON runs (ended_at) WHERE copies = 0 AND owed_since IS NULL AND ended_at IS NOT NULL',
    'CREATE INDEX owing ON runs (owed_since) WHERE owed_since IS NOT NULL',
  ],
  ['ALTER TABLE changes ADD COLUMN dated_at INTEGER', 'ALTER TABLE changes ADD COLUMN diff TEXT'],
];

/** Of the pages that seem to be lost, the `awaited` only lie behind a notice, and the `missing` behind a 404 or 410. */
export type Losses = [known: number, lost: number, awaited: number, missing: number];

/** The run that is under way, or whose results are being ingested. */
export interface Run {
  number: number;
  crawl: string;
  /** `start` until its crawl is known to exist; `pages` while that runs. The others follow its end, and `lessons` reads its tasks' results. */
  step: 'start' | 'pages' | 'lessons' | 'losses' | 'gone' | 'sources' | 'close';
  /** How far the step has come. */
  cursor?: string;
  startedAt: number;
  durationMs: number;
  rereadsLists: boolean;
  gone: number;
  unconfirmed?: number;
  isPaused?: boolean;
  /** By the key of a source. See tallies.ts. */
  readings?: Record<string, Readings>;
  /** By the key of a source: how many of its lists were of use. See `isUsefulList`. */
  lists?: Record<string, [count: number]>;
  /** By the key of a site: how many of its pages are known, and how many of those seem to be lost. */
  losses?: Record<string, Losses>;
  /** Whether any page seems to be lost. */
  hasLosses?: boolean;
  /** Whether a page was kept only because it may have moved. See gone-pages.ts. */
  hasHidden?: boolean;
  /** Known once its crawling has ended. */
  end?: { isWhole: boolean; view: NonNullable<ScheduleView['lastRun']> };
}

export interface Status {
  pulse: CronState;
  /** How many runs there have been. */
  runs: number;
  run: Run | null;
  /** The request that started the latest run, if no tick did. */
  request: string | null;
  /** The last run whose results were ingested. */
  last: {
    number: number;
    startedAt: number;
    view: NonNullable<ScheduleView['lastRun']>;
    isIdle?: boolean;
    hadHidden?: boolean;
  } | null;
  /** The crawl of an earlier run that found nothing, and is yet to be made compact. */
  toCompact?: string;
  /** The runs before this one were stored by the first release, and stay whole. */
  compactsFrom?: number;
  /** The runs before this one had only exporters that have been removed since. */
  exportersFrom?: number;
  /** For each exporter, the first run that had it. Missing until the options are changed. */
  exporterRuns?: number[];
  /** The sites that seemed to have lost most of their pages in the last run. See `keyOfLoss`. */
  lostSites?: string[];
  /** See `ChangeLog`. */
  expiredTo?: number;
  /** See story-index.ts. */
  indexedBy?: number;
  indexedTo?: number;
  /** Set once a search index has read its pages. */
  hasIndex?: boolean;
  /** How often one of its runs has been extracted again since then. */
  reextractions?: number;
  /** The version of its feed that the index was last told of. */
  toldVersion?: string;
  problem: string | null;
  seeds: number;
  /** Counted after each run and each change of the seeds. The first release did not store it. */
  failingSeeds?: number;
  pages: number;
  /** The columns of a CSV export: all that the options have ever asked for. */
  columns?: string[];
  rereadsLists: boolean;
  /** The id up to which expired histories have been dropped. */
  sweptTo: string;
  /** Retention is due: earlier runs may have expired, or may have undelivered pages. */
  needsUpkeep: boolean;
  isDeleted: boolean;
}

export class ScheduleStore {
  readonly plan: Plan;
  readonly status: Status;
  readonly carried: readonly CarriedTask[];
  readonly seeds: SeedTable;
  readonly history: HistoryTable;
  readonly log: ChangeLog;
  readonly runs: RunTable;
  readonly #sql: Sql;
  readonly #plan: JsonRow<Plan>;
  readonly #status: JsonRow<Status>;
  readonly #carried: JsonRow<CarriedTask[]>;

  static open(sql: Sql): ScheduleStore | null {
    return hasTable(sql, 'documents') ? new ScheduleStore(sql) : null;
  }

  /** With `fresh`, follow it at once with `change`, which stores the schedule. */
  constructor(sql: Sql, fresh?: { plan: Plan; pulse: CronState }) {
    this.#sql = migrate(sql, MIGRATIONS);
    this.#plan = new JsonRow(sql, 'plan', fresh?.plan);
    const counts = { runs: 0, seeds: 0, pages: 0, sweptTo: '0' };
    const flags = { rereadsLists: false, needsUpkeep: false, isDeleted: false };
    const status = fresh && {
      pulse: fresh.pulse,
      run: null,
      request: null,
      last: null,
      problem: null,
      ...counts,
      ...flags,
      indexedBy: STORY_VERSION,
    };
    this.#status = new JsonRow<Status>(sql, 'status', status);
    this.#carried = new JsonRow<CarriedTask[]>(sql, 'carried', []);
    this.plan = this.#plan.value;
    this.status = this.#status.value;
    this.carried = this.#carried.value;
    this.seeds = new SeedTable(sql);
    this.runs = new RunTable(sql);
    this.history = new HistoryTable(sql);
    this.log = new ChangeLog(sql, this.status);
  }

  get isNews(): boolean {
    return this.plan.crawl.mode === 'news';
  }

  mayCompact(run: number): boolean {
    return this.plan.compactRuns !== false && run >= (this.status.compactsFrom ?? Infinity);
  }

  get bytes(): number {
    return this.#sql.bytes?.() ?? 0;
  }

  /** Newest first: articles by their dates, and a site's changes as they were found. */
  latestChanges(limit: number): ChangeRow[] {
    return this.isNews ? this.log.newest(limit) : this.log.last(limit);
  }

  carry(tasks: readonly CarriedTask[]): void {
    this.#carried.value.splice(0, Infinity, ...tasks);
  }

  /** One transaction, which also writes those of the three JSON rows that `work` has changed. */
  change<Result>(work: () => Result): Result {
    return this.#sql.transaction(() => {
      const result = work();
      for (const row of [this.#plan, this.#status, this.#carried]) row.save();
      return result;
    });
  }
}
