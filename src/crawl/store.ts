import { withColumns } from '../archive/columns.ts';
import { JsonRow } from '../platform/json-row.ts';
import { hasTable, migrate, type Sql } from '../platform/sql.ts';
import type { Settings } from '../protocol/options.ts';
import { Frontier, type FrontierStatus } from './frontier/frontier.ts';
import { newStats } from './frontier/stats.ts';
import type { IngestStore } from './ingest/steps.ts';
import { LeaseTable } from './leases/lease-table.ts';
import { PackIndex } from './leases/pack-index.ts';
import { type Lifecycle, newLifecycle } from './lifecycle.ts';
import type { CheckProgress } from './link-check/checker.ts';
import type { ReportProgress } from './link-check/report-step.ts';
import type { Reextraction } from './reextract.ts';
import { CRAWL_MIGRATIONS } from './schema.ts';
import type { Throughput } from './throughput.ts';

/** What never changes about a crawl. */
export interface CrawlSpec {
  id: string;
  url: string;
  settings: Settings;
  /** A hash of the request that made it, to tell a repeat from a reused idempotency key. */
  fingerprint: string;
  /** Whether `SKEIN_ALLOW_PRIVATE` permitted private seeds when it was made. */
  mayBePrivate: boolean;
  /** See `RunPlan`. */
  rereadsLists?: boolean;
  seedSince?: Record<string, number>;
}

/** What changes, in one row. The keys are stored. */
export interface Status extends FrontierStatus {
  life: Lifecycle;
  /** Pages stored over time. */
  pace?: Throughput;
  /** For each member, the lowest incarnation that may hold a lease. */
  fences: Record<string, number>;
  /** Whether the crawl may be registered with its group. */
  enlisted: boolean;
  /** How often stray packs have been removed since the crawl ended. */
  sweeps: number;
  /** The latest extraction that was run again. */
  extraction?: Reextraction;
  /** While a retry is putting failed tasks back, the id of the last one. */
  retryAfter?: string;
  /** Set on a run whose tasks were not kept. See objects/compact-run.ts. */
  isCompact?: boolean;
  /** Set once a search index has read its pages. */
  hasIndex?: boolean;
  /** See `untoldVersion`. */
  toldVersion?: string;
  linkCheck?: CheckProgress;
  linkReport?: ReportProgress;
  seedBatches?: IngestStore['status']['seedBatches'];
}

function newStatus({ settings }: CrawlSpec, now: number): Status {
  const columns = withColumns(settings);
  return { life: newLifecycle(now), tally: newStats(), seeds: 0, columns, fences: {}, enlisted: true, sweeps: 0 };
}

/** Everything that one crawl keeps. All changes go through `change`. */
export class CrawlStore {
  readonly sql: Sql;
  readonly spec: CrawlSpec;
  readonly status: Status;
  readonly frontier: Frontier;
  readonly leases: LeaseTable;
  readonly packs: PackIndex;
  readonly #status: JsonRow<Status>;

  static exists(sql: Sql): boolean {
    return hasTable(sql, 'documents');
  }

  /** Opens the stored crawl, or, given `fresh`, makes it. */
  constructor(sql: Sql, now: number, fresh?: CrawlSpec) {
    migrate(sql, CRAWL_MIGRATIONS);
    this.sql = sql;
    const spec = new JsonRow(sql, 'charter', fresh);
    if (fresh) spec.save();
    this.spec = spec.value;
    this.#status = new JsonRow(sql, 'status', fresh && newStatus(fresh, now));
    this.status = this.#status.value;
    this.packs = new PackIndex(sql);
    this.leases = new LeaseTable(sql, this.packs, now);
    const { settings, mayBePrivate } = this.spec;
    const { status, leases } = this;
    // A claim writes only its lease, so the stored counter may lag.
    status.tally.serial = Math.max(status.tally.serial, ...leases.all().map((lease) => lease.id));
    const buffersTasks = settings.schedule !== undefined;
    this.frontier = new Frontier({ sql, settings, status, leased: leases, mayBePrivate, buffersTasks, isNew: !!fresh });
  }

  get settings(): Settings {
    return this.spec.settings;
  }

  /** Runs `work` as one transaction, together with the status that it leaves. */
  change<Result>(work: () => Result): Result {
    return this.sql.transaction(() => {
      const result = work();
      this.frontier.save();
      this.#status.save();
      return result;
    });
  }

  /** Like `change`, for opening a lease. The status row is written only if the filters ended some tasks. */
  changeLeases<Result>(work: () => Result): Result {
    const { open } = this.status.tally;
    return this.sql.transaction(() => {
      const result = work();
      if (this.status.tally.open !== open) this.#status.save();
      return result;
    });
  }
}
