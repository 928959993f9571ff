import { Mutex } from '../platform/mutex.ts';
import { Enqueuer } from './frontier/enqueue.ts';
import { noHistory } from './frontier/history.ts';
import { TaskFilters } from './frontier/task-filters.ts';
import { LinkIngest } from './ingest/link-ingest.ts';
import { SeedIngest } from './ingest/seed-ingest.ts';
import { HostMonitor } from './leases/host-monitor.ts';
import { Needs } from './leases/needs.ts';
import type { LeaseParts } from './leases/parts.ts';
import { Permits } from './leases/permits.ts';
import { Reclaimer } from './leases/reclaim.ts';
import { isRunning, takesWork } from './lifecycle.ts';
import { LinkChecker } from './link-check/checker.ts';
import { newsStrategy } from './news/strategy.ts';
import type { CrawlPorts } from './ports.ts';
import { ScheduleHistory } from './recrawl/schedule-history.ts';
import { siteStrategy } from './site-strategy.ts';
import type { CrawlStore } from './store.ts';

export interface CrawlParts extends LeaseParts {
  store: CrawlStore;
  reclaimer: Reclaimer;
  seedIngest: SeedIngest;
  linkIngest: LinkIngest;
  /** Exchanges with the hosts' objects must not overlap. */
  permitMutex: Mutex;
}

/** Builds a crawl's parts. Its strategy and its history are chosen here, and nothing asks which they are. */
export function assemble(store: CrawlStore, ports: CrawlPorts, isNew: boolean): CrawlParts {
  const { frontier, leases, packs, spec, status } = store;
  const { mode, schedule } = spec.settings;
  const lookups =
    schedule === undefined
      ? undefined
      : {
          crawl: spec.id,
          lookUp: (ids: string[]) => ports.lookUpHistory(schedule, ids),
          readLinks: ports.readLinks,
          read: ports.readAnyPack,
          clock: ports.clock,
        };
  const history = lookups ? new ScheduleHistory(frontier, lookups, spec) : noHistory(frontier.stories);
  const strategy = mode === 'news' ? newsStrategy(frontier, leases, history) : siteStrategy(frontier, leases);
  const shared = { frontier, strategy, history, filters: new TaskFilters(frontier, strategy) };
  const permits = new Permits({
    frontier,
    leases,
    clock: ports.clock,
    ask: (asks) => ports.permits(spec.id, asks),
    isActive: () => isRunning(status.life),
    restartedAt: isNew ? undefined : ports.clock.now(),
  });
  // The line names no URL, since those can hold secrets.
  const logEnd: LeaseParts['logEnd'] = ({ id, member, slices, openedAt }, now, details) => {
    const tasks = slices.reduce((sum, slice) => sum + slice.tasks.length, 0);
    const ms = now - openedAt;
    ports.log({ event: 'lease', crawl: spec.id, lease: id, member, ms, origins: slices.length, tasks, ...details });
  };
  const parts: LeaseParts = {
    ...shared,
    enqueuer: new Enqueuer(shared),
    leases,
    packs,
    permits,
    monitor: new HostMonitor(frontier, packs),
    needs: new Needs(frontier),
    linkChecker: spec.settings.checkLinks ? new LinkChecker(shared, status) : undefined,
    logEnd,
  };
  return {
    ...parts,
    store,
    reclaimer: new Reclaimer(parts),
    seedIngest: new SeedIngest(parts, store, ports.clock),
    linkIngest: new LinkIngest(parts, store, ports.clock, () => takesWork(status.life)),
    permitMutex: new Mutex(),
  };
}
