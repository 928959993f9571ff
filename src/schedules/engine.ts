import { randomBytes } from 'node:crypto';
import { withColumns } from '../archive/columns.ts';
import type { Clock } from '../platform/clock.ts';
import { HttpError, InputError } from '../platform/errors.ts';
import { splitOptions } from '../protocol/options.ts';
import { runDurationMs } from './cron.ts';
import { RunIngest } from './ingest-run.ts';
import type { SchedulePatch } from './options.ts';
import { checkRetention, firstRunsOfExporters, patchedTemplate, runOptions, seedSinceOf } from './plan.ts';
import type { Crawls } from './ports.ts';
import { applyRetention, removeRuns, removeSomeRuns } from './retention.ts';
import type { Run, ScheduleStore } from './store.ts';
import { indexSomeStories, needsStoryIndex } from './story-index.ts';
import { afterTick, cronStateFrom, pausedCronState, type Tick } from './ticks.ts';
import { FULL, isFull } from './warnings.ts';

/** After this many, the caller gets its answer and the alarm goes on. */
const STEPS_PER_TURN = 25;
/** How many seeds may have a `since` of their own. A run's crawl stores them in one row. */
const MAX_OWN_SINCE = 10_000;

/** One schedule. Its methods must be called one at a time. */
export class ScheduleEngine {
  readonly store: ScheduleStore;
  readonly #crawls: Crawls;
  readonly #clock: Clock;

  constructor(store: ScheduleStore, crawls: Crawls, clock: Clock) {
    this.store = store;
    this.#crawls = crawls;
    this.#clock = clock;
  }

  /** When the cron trigger should next wake it: for a tick, or in case the notice of a run's end is lost. */
  get dueAt(): number | null {
    const { pulse, run, isDeleted } = this.store.status;
    if (isDeleted || pulse.isOwed) return 0;
    return pulse.nextAt ?? (run && run.startedAt + run.durationMs);
  }

  /** Takes effect from the next run on. */
  patch(patch: SchedulePatch, mayBePrivate: boolean): void {
    const { plan, status, seeds } = this.store;
    const { crawl, addUrls, removeUrls, shareFeed, ...plain } = patch;
    checkRetention(plain.keepArticlesMs, plan.crawl);
    const template =
      (crawl ?? addUrls ?? removeUrls) && patchedTemplate({ crawl: plan.crawl, seeds: seeds.all() }, patch);
    this.store.change(() => {
      Object.assign(plan, Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined)));
      if (shareFeed !== undefined) plan.feedKey = shareFeed ? (plan.feedKey ?? randomBytes(16).toString('hex')) : null;
      if ((plain.cron ?? plain.timezone) && status.pulse.nextAt !== null) {
        status.pulse = { ...cronStateFrom(plan, this.#clock.now()), isOwed: status.pulse.isOwed };
      }
      if (typeof (plain.keepArticlesMs ?? plain.keepChangesMs) === 'number') status.needsUpkeep = true;
      if (!template) return;
      const nextRun = status.runs + 1;
      status.exporterRuns = firstRunsOfExporters(plan.crawl, template.crawl, status.exporterRuns ?? [], nextRun);
      status.exportersFrom = Math.max(status.exportersFrom ?? 0, Math.min(nextRun, ...status.exporterRuns));
      plan.crawl = template.crawl;
      if (crawl ?? addUrls) plan.mayBePrivate = mayBePrivate;
      seeds.replace(template.seeds, nextRun);
      status.seeds = template.seeds.length;
      status.failingSeeds = seeds.countFailing();
      const { settings } = splitOptions(runOptions({ ...template, seeds: template.seeds.slice(0, 1) }));
      for (const options of [settings, ...template.seeds]) status.columns = withColumns(options, status.columns);
      // Other options may want links that an unchanged list has shown before.
      status.rereadsLists ||= status.runs > 0;
    });
  }

  /** A run that is under way goes on. Ticks that fall into a pause are not made up for. */
  setPaused(isPaused: boolean): void {
    const { plan, status } = this.store;
    if (isPaused === (status.pulse.nextAt === null)) return;
    this.store.change(() => {
      status.pulse = isPaused ? pausedCronState(this.#clock.now()) : cronStateFrom(plan, this.#clock.now());
    });
  }

  tick(tick: Tick): void {
    const { plan, status } = this.store;
    this.store.change(() => {
      status.pulse = afterTick(status.pulse, plan, tick);
    });
  }

  /** Returns the id of the new run's crawl. A repeat of a `request` starts no second one. */
  async runNow(request: string): Promise<string> {
    const { status } = this.store;
    await this.catchUp();
    if (status.request === request && status.problem === null) return this.#crawls.idOf(this.#keyOf(status.runs));
    await inSteps(() => this.#prepare(true));
    if (status.run) {
      throw new HttpError(409, 'run_under_way', `the run ${status.run.crawl} has not ended, and runs never overlap`);
    }
    if (isFull(this.store)) throw new HttpError(409, 'cannot_run', FULL);
    const run = this.#open(request);
    await this.#start(run);
    if (status.problem !== null) throw new HttpError(409, 'cannot_run', status.problem);
    return run.crawl;
  }

  /** Deletes a run, unless the schedule still needs it. False if the crawl is none of its runs. */
  async removeRun(crawl: string): Promise<boolean> {
    const { runs, status, plan } = this.store;
    await this.catchUp();
    const row = runs.find(crawl);
    if (!row) return false;
    const own = `this crawl is a run of the schedule ${plan.id}`;
    if (status.run?.crawl === crawl)
      throw new HttpError(409, 'run_under_way', `${own} and has not ended. Cancel it first`);
    if (row.copies > 0) {
      const holds = `holds the only current copy of ${row.copies} of its pages`;
      throw new HttpError(409, 'holds_copies', `${own} and ${holds}. Deleting the schedule deletes its runs`);
    }
    await removeRuns(this.store, this.#crawls, [row]);
    return true;
  }

  markDeleted(): void {
    this.store.change(() => {
      this.store.status.isDeleted = true;
    });
  }

  /** Ingests what the current run has stored so far. True if more is waiting. */
  catchUp(): Promise<boolean> {
    return inSteps(() => this.#ingest(this.store.status.pulse.isOwed));
  }

  /** Does what is due. True if more is waiting. */
  advance(): Promise<boolean> {
    const { status } = this.store;
    return inSteps(async () => {
      if (status.isDeleted) return removeSomeRuns(this.store, this.#crawls);
      if (await this.#prepare(status.pulse.isOwed)) return true;
      if (status.pulse.isOwed && !status.run) this.#openOwed();
      else if (status.needsUpkeep) await applyRetention(this.store, this.#crawls, this.#clock.now());
      else return false;
      return true;
    });
  }

  /** One step of what must be done before another run can start. False if there is none to take now. */
  async #prepare(isNextDue: boolean): Promise<boolean> {
    const { store } = this;
    const { toCompact, run } = store.status;
    if (await this.#ingest(isNextDue)) return true;
    if (toCompact !== undefined) {
      await this.#crawls.compact(toCompact);
      store.change(() => delete store.status.toCompact);
    } else if (!run && needsStoryIndex(store)) await indexSomeStories(store, this.#crawls, this.#clock);
    else return false;
    return true;
  }

  /** A full schedule skips the run, and still deletes what has expired. */
  #openOwed(): void {
    const { status } = this.store;
    if (!isFull(this.store)) return void this.#open(null);
    this.store.change(() => {
      Object.assign(status, { problem: FULL, needsUpkeep: true });
      status.pulse.isOwed = false;
    });
  }

  async #ingest(isNextDue: boolean): Promise<boolean> {
    const { run } = this.store.status;
    if (!run) return false;
    if (run.step !== 'start') return new RunIngest(this.store, this.#crawls, run, this.#clock.now()).step(isNextDue);
    await this.#start(run);
    return true;
  }

  #keyOf(number: number): string {
    return `schedule ${this.store.plan.id} run ${number}`;
  }

  /** The run is stored before its crawl is made, so no crawl can exist that the schedule does not know. */
  #open(request: string | null): Run {
    const { plan, status, runs } = this.store;
    const number = status.runs + 1;
    const startedAt = this.#clock.now();
    const durationMs = runDurationMs(plan, Math.max(startedAt, status.pulse.from), request !== null);
    const crawl = this.#crawls.idOf(this.#keyOf(number));
    const run: Run = {
      number,
      crawl,
      step: 'start',
      startedAt,
      durationMs,
      rereadsLists: status.rereadsLists,
      gone: 0,
    };
    this.store.change(() => {
      runs.add(number, crawl);
      Object.assign(status, { run, runs: number, request, problem: null, rereadsLists: false, needsUpkeep: true });
      status.pulse.isOwed = false;
      status.compactsFrom ??= number;
    });
    return run;
  }

  async #start(run: Run): Promise<void> {
    const { plan, status, seeds, runs, carried } = this.store;
    try {
      const gapMs = run.startedAt - (status.last ?? run).startedAt;
      const options = runOptions({ crawl: plan.crawl, seeds: seeds.all() }, run.durationMs, gapMs);
      const runPlan = {
        schedule: plan.id,
        carried: carried.filter(({ waitRuns }) => !waitRuns),
        rereadsLists: run.rereadsLists,
        seedSince: status.failingSeeds ? seedSinceOf(plan, seeds.failing(MAX_OWN_SINCE), run.startedAt) : undefined,
      };
      await this.#crawls.create(options, plan.mayBePrivate, this.#keyOf(run.number), runPlan);
    } catch (error) {
      // An earlier try made the crawl, and the schedule has been changed since.
      const exists = error instanceof HttpError && error.code === 'key_reused';
      if (!exists && !(error instanceof InputError)) throw error;
      if (!exists) {
        return this.store.change(() => {
          runs.remove(run.number);
          Object.assign(status, { run: null, problem: error.message });
          status.rereadsLists ||= run.rereadsLists;
        });
      }
    }
    this.store.change(() => {
      run.step = 'pages';
    });
  }
}

async function inSteps(step: () => Promise<boolean>): Promise<boolean> {
  for (let steps = 0; steps < STEPS_PER_TURN; steps++) if (!(await step())) return false;
  return true;
}
