// Deletes the runs and changes that have expired, and retries the exporters of runs that still have undelivered pages.
import { type CrawlView, hasEnded } from '../protocol/views.ts';
import type { Crawls } from './ports.ts';
import type { RunRow } from './run-table.ts';
import type { ScheduleStore } from './store.ts';

const RETRIES_PER_TICK = 10;
const REMOVALS_PER_STEP = 2;

export function owesExport({ exporters }: CrawlView): boolean {
  return exporters.some(({ state }) => state !== 'done');
}

/** The crawl goes first: if this is cut short, the run is still listed, to be removed again. */
export async function removeRuns(store: ScheduleStore, crawls: Crawls, runs: readonly RunRow[]): Promise<void> {
  for (const { number, crawl, copies } of runs) {
    await crawls.remove(crawl);
    store.change(() => {
      store.runs.remove(number);
      store.status.pages -= copies;
      if (copies > 0) store.log.releaseRun(number);
    });
  }
}

/** One bounded step. Exporters are tried again in the last. */
export async function applyRetention(store: ScheduleStore, crawls: Crawls, now: number): Promise<void> {
  const { runs, log, plan } = store;
  const { exportersFrom = 0 } = store.status;
  const { keepArticlesMs = null, keepChangesMs = null } = plan;
  const keepRunsMs = plan.keepRunsMs ?? keepArticlesMs;
  const expired = [
    ...(keepRunsMs === null ? [] : runs.expired(now - keepRunsMs, REMOVALS_PER_STEP)),
    ...(keepArticlesMs === null
      ? []
      : runs.withExpiredArticles(now - keepArticlesMs, exportersFrom, REMOVALS_PER_STEP)),
  ];
  await removeRuns(store, crawls, expired);
  if (expired.length >= REMOVALS_PER_STEP) return;
  if (keepChangesMs !== null && store.change(() => log.expire(now - keepChangesMs))) return;
  for (const { number, crawl } of store.runs.owing(RETRIES_PER_TICK)) {
    const view = await crawls.view(crawl);
    const isOwing = view !== null && owesExport(view);
    if (isOwing && hasEnded(view.state)) await crawls.retryExporters(crawl);
    if (!isOwing && store.mayCompact(number) && number !== store.status.last?.number) await crawls.compact(crawl);
    store.change(() => store.runs.setOwedSince(number, isOwing ? now : null));
  }
  store.change(() => {
    store.status.needsUpkeep = false;
  });
}

/** One step of deleting a schedule. False once no run is left. */
export async function removeSomeRuns(store: ScheduleStore, crawls: Crawls): Promise<boolean> {
  const runs = store.runs.before(Number.MAX_SAFE_INTEGER, REMOVALS_PER_STEP);
  await removeRuns(store, crawls, runs);
  return runs.length > 0;
}
