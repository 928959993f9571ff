// Ingests a run's pages and results into the schedule's history. Each step is bounded, and is one transaction together
// with the cursor that it moves, so nothing is ingested twice or left out.

import { appendColumns } from '../archive/columns.ts';
import type { CrawlSummary } from '../crawl/summary.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import type { TaskResult, UrlHistory } from '../protocol/url-history.ts';
import { hasEnded, type Listing } from '../protocol/views.ts';
import { countLosses, heldSites, logGone, lossesToConfirm } from './gone-pages.ts';
import { datesOf } from './history/dating.ts';
import { bestCarried, isWhole, stillWaiting } from './history/history-rules.ts';
import type { Crawls } from './ports.ts';
import { owesExport } from './retention.ts';
import { afterResult } from './sources/health.ts';
import { withDates } from './sources/rhythm.ts';
import { isUsefulList, type Readings, readingOf, settled } from './sources/state.ts';
import type { Run, ScheduleStore } from './store.ts';
import { siteKey, sourceKey, talliesIn } from './tallies.ts';

const PAGES_PER_STEP = 500;
const RESULTS_PER_STEP = 2000;
const SEEDS_PER_STEP = 2000;
const HISTORIES_PER_SWEEP = 2000;

type RunEntry = Required<Pick<PageEntry, 'run' | 'record'>> & Pick<PageEntry, 'columns'>;

export class RunIngest {
  readonly #store: ScheduleStore;
  readonly #crawls: Crawls;
  readonly #run: Run;
  readonly #now: number;

  constructor(store: ScheduleStore, crawls: Crawls, run: Run, now: number) {
    this.#store = store;
    this.#crawls = crawls;
    this.#run = run;
    this.#now = now;
  }

  /** False when there is nothing to do until the run has more. With `isNextDue`, it does not wait for exporters. */
  async step(isNextDue: boolean): Promise<boolean> {
    const [store, run] = [this.#store, this.#run];
    if (run.step === 'pages') return this.#pages();
    if (run.step === 'close') return this.#close(isNextDue);
    if (run.step === 'sources') {
      store.change(() => this.#settleSources());
      return true;
    }
    const listing = await this.#crawls.results(run.crawl, run.cursor, RESULTS_PER_STEP);
    if (!listing) return this.#dropMissingRun();
    store.change(() => {
      if (run.step === 'lessons') this.#moveOn(this.#results(listing), store.isNews ? 'sources' : 'losses');
      else if (run.step === 'losses')
        this.#moveOn(countLosses(store, run, listing), run.hasLosses ? 'gone' : 'sources');
      else this.#moveOn(logGone(store, run, listing, this.#now), 'sources');
    });
    return true;
  }

  /** To `cursor`, or at the end of this step to the `following` one. */
  #moveOn(cursor: string | null, following: Run['step']): void {
    Object.assign(this.#run, cursor === null ? { step: following, cursor: undefined } : { cursor });
  }

  async #pages(): Promise<boolean> {
    const run = this.#run;
    // The state is read first: only the pages listed after the end are sure to be all.
    const view = await this.#crawls.view(run.crawl);
    const listing = view && (await this.#crawls.pages(run.crawl, run.cursor, PAGES_PER_STEP));
    if (!view || !listing) return this.#dropMissingRun();
    const isOver = listing.next === null && (hasEnded(view.state) || view.state === 'exporting');
    const summary = isOver ? await this.#crawls.summary(run.crawl) : null;
    this.#store.change(() => {
      this.#addCopies(listing.items as RunEntry[]);
      run.cursor = listing.next ?? listing.items.at(-1)?.cursor ?? run.cursor;
      run.isPaused = view.state === 'paused' || undefined;
      if (summary) this.#noteEnd(summary);
    });
    return isOver || listing.next !== null;
  }

  #noteEnd(summary: CrawlSummary): void {
    const { state, reason, pages, endedAt } = summary;
    this.#run.end = { isWhole: isWhole(summary), view: { id: this.#run.crawl, state, reason, pages, endedAt } };
    this.#moveOn(null, 'lessons');
  }

  #addCopies(entries: readonly RunEntry[]): void {
    const { history, log, runs, seeds, status, isNews } = this.#store;
    const { number, crawl, startedAt } = this.#run;
    const times = entries.map(({ run: { story, listedAt }, record }) => {
      return { fetchedAt: Date.parse(record.fetchedAt), publishedAt: story?.publishedAt ?? null, listedAt };
    });
    const dates = isNews ? datesOf(times, startedAt) : times.map(({ fetchedAt }) => fetchedAt);
    const replaced: number[] = [];
    const changes = entries.map(({ run: { source, change: kind, memo, story, diff }, record }, index) => {
      const { id, url, fetchedAt } = record;
      const earlier = log.copyOf(id);
      const change = { id, kind, at: Date.parse(fetchedAt), datedAt: dates[index] as number, source };
      history.setCopy(id, memo, log.add({ ...change, run: number, crawl, record, diff }));
      if (story) history.addStory(url, story, this.#now);
      if (earlier) {
        replaced.push(earlier.run);
        log.release(earlier);
      }
      return change;
    });
    runs.countCopies(Array(entries.length).fill(number), 1);
    runs.countCopies(replaced, -1);
    for (const { columns } of entries) if (columns) status.columns = appendColumns(status.columns, columns);
    status.pages += entries.length - replaced.length;
    for (const [source, own] of Map.groupBy(changes, (change) => change.source)) {
      seeds.updateHealth(source, (health) => ({
        ...health,
        newAt: own.findLast(({ kind }) => kind === 'new')?.at ?? health.newAt,
        rhythm: withDates(health.rhythm, isNews ? own.map(({ datedAt }) => datedAt) : [startedAt]),
      }));
    }
  }

  #results({ items, next }: Listing<TaskResult>): string | null {
    const [store, run] = [this.#store, this.#run];
    store.history.update(
      items.flatMap(({ id, memo, end }): [string, UrlHistory][] => (memo && end !== 'stored' ? [[id, memo]] : [])),
      this.#now,
    );
    for (const { url, duplicate } of items) if (duplicate) store.history.addStory(url, duplicate, this.#now);
    this.#noteHealth(items);
    const met = new Set(items.map(({ url }) => url));
    const earlier = run.cursor === undefined ? stillWaiting(store.carried) : store.carried;
    const left = [...earlier.filter(({ url }) => !met.has(url)), ...items.flatMap(({ carry }) => carry ?? [])];
    store.carry(bestCarried(left));
    const isListUnread =
      run.rereadsLists && items.some(({ end, isSeed, type }) => end === 'open' && (isSeed || type === 'list'));
    if (store.carried.length < left.length || isListUnread) store.status.rereadsLists = true;
    return next;
  }

  #noteHealth(results: readonly TaskResult[]): void {
    const { seeds, status, isNews } = this.#store;
    const run = this.#run;
    const lastRunAt = status.last?.startedAt ?? null;
    // What a user has cancelled says nothing about a source.
    const telling = results.filter(({ end }) => end !== 'open' || run.end?.view.state !== 'cancelled');
    run.readings ??= {};
    const readingsOf = talliesIn<Readings>(run.readings, () => [0, 0, 0]);
    run.lists ??= {};
    const listsOf = talliesIn<[number]>(run.lists, () => [0]);
    for (const [source, own] of Map.groupBy(telling, (result) => result.source)) {
      const key = sourceKey(source);
      for (const index of own.map(readingOf)) if (index !== null) readingsOf(key)[index]++;
      for (const result of own) if (isUsefulList(result, isNews)) listsOf(key)[0]++;
      seeds.updateHealth(source, (before) =>
        own.reduce((health, result) => afterResult(health, result, run.number, lastRunAt), before),
      );
    }
  }

  #settleSources(): void {
    const { seeds, status, isNews } = this.#store;
    const { number, startedAt, cursor = '0', readings = {}, lists = {}, end } = this.#run;
    const held = heldSites(this.#store, this.#run);
    const rows = end?.view.state === 'cancelled' ? [] : seeds.after(Number(cursor), SEEDS_PER_STEP);
    for (const row of rows.filter(({ firstRun }) => firstRun <= number)) {
      const { url } = row.seed;
      const key = sourceKey(url);
      const own = { readings: readings[key] ?? [0, 0, 0], lists: lists[key]?.[0] ?? 0, isHeld: held.has(siteKey(url)) };
      seeds.setHealth(row, settled(row.health, { run: number, startedAt, isNews, ...own }));
    }
    const next = rows[SEEDS_PER_STEP - 1]?.place.toString() ?? null;
    if (next === null) status.failingSeeds = seeds.countFailing();
    this.#moveOn(next, 'close');
  }

  async #close(isNextDue: boolean): Promise<boolean> {
    const { history, runs, status } = this.#store;
    const { number, crawl, startedAt, gone, unconfirmed, end } = this.#run;
    if (gone > 0 || unconfirmed) await this.#crawls.noteGone(crawl, gone, unconfirmed);
    const current = await this.#crawls.view(crawl);
    if (current && !hasEnded(current.state) && !isNextDue) return false;
    const { view: crawled } = end as NonNullable<Run['end']>;
    const view = current?.endedAt
      ? { ...crawled, state: current.state, reason: current.reason, endedAt: current.endedAt }
      : crawled;
    this.#store.change(() => {
      runs.close(number, Date.parse(view.endedAt), current !== null && owesExport(current));
      status.sweptTo = history.sweep(status.sweptTo, HISTORIES_PER_SWEEP, this.#now);
      status.lostSites = lossesToConfirm(this.#run);
      // The latest run stays whole, so that users can see what became of each of its URLs.
      if (status.last?.isIdle && this.#store.mayCompact(status.last.number)) status.toCompact = status.last.view.id;
      status.last = { number, startedAt, view, isIdle: view.pages + gone === 0, hadHidden: this.#run.hasHidden };
      status.run = null;
    });
    return true;
  }

  /** The run's crawl no longer exists. The links that it found are lost, so the next run reads its lists in full. */
  #dropMissingRun(): true {
    const { runs, status } = this.#store;
    this.#store.change(() => {
      runs.remove(this.#run.number);
      status.rereadsLists = true;
      status.run = null;
    });
    return true;
  }
}
