// How a lease ends: by its runner's report, or by being taken back. Call these within a transaction.
import { hostKey, originOf, urlId } from '../content/url.ts';
import type { Admission } from './admission.ts';
import type { HeldLease, HeldSlice } from './lease-book.ts';
import { withRules } from './lifecycle.ts';
import { afterRobots } from './origins.ts';
import type { Permits } from './permits.ts';
import type { FoundLinks, Hop, Outcome, Report, SliceReport } from './protocol.ts';
import { reason } from './reasons.ts';
import type { Refusals } from './refusals.ts';
import type { CrawlStore } from './store.ts';
import { backoffMs, ended, isOpen, isSeed, type StoredPage, type Task } from './task.ts';

/** The first loss only makes a task go alone; these are the losses that follow. */
const MAX_LOSSES_ALONE = 3;

type PageOutcome = Extract<Outcome, { kind: 'page' }>;

function arrivedAt(url: string): Hop {
  return { url, count: 0, cookies: [] };
}

export class Settlement {
  readonly #store: CrawlStore;
  readonly #admission: Admission;
  readonly #refusals: Refusals;
  readonly #permits: Permits;

  constructor(store: CrawlStore, admission: Admission, refusals: Refusals, permits: Permits) {
    this.#store = store;
    this.#admission = admission;
    this.#refusals = refusals;
    this.#permits = permits;
  }

  /** Closes the lease and records its results. Returns the lease that carries on with what is unfinished. */
  commit(lease: HeldLease, report: Report, now: number): HeldLease | undefined {
    const { tasks, leases, lanes, packs } = this.#store;
    const held = tasks.getMany(lease.slices.flatMap((slice) => slice.tasks));
    const successor = this.#succession(lease, report.slices);
    leases.close(lease);
    const { id: predecessor, member, incarnation } = lease;
    const carriedOn =
      successor.length > 0
        ? leases.open({ id: this.#store.nextSerial(), predecessor, member, incarnation, slices: successor }, now)
        : undefined;
    for (const slice of lease.slices) this.#hear(slice, report.slices, now);

    const pages = this.#record(lease, report.outcomes, held, now);
    for (const task of held.values()) {
      if (task.state === 'ready' && !leases.leaseOf(task.id)) lanes.add(task.origin, task.type, task.priority);
    }
    const mine = new Set(lease.slices.flatMap((slice) => slice.tasks));
    this.addLinks(
      report.found.filter((found) => mine.has(found.task)),
      now,
    );
    packs.record(this.#store.nextSerial(), lease.id, report.packBytes, pages);
    if (report.packBytes > 0 && pages.length === 0) packs.addStray(lease.id);
    return carriedOn;
  }

  addLinks(found: readonly FoundLinks[], now: number): void {
    const { tasks } = this.#store;
    const sources = tasks.getMany(found.map((entry) => entry.task));
    for (const links of found) {
      const { from } = links;
      const source = sources.get(links.task) as Task;
      if (isSeed(source)) this.#admission.widenScope(from);
      const landed = from === source.url ? undefined : tasks.get(urlId(from));
      this.#admission.addLinks({ ...source, depth: Math.min(source.depth, landed?.depth ?? Infinity) }, links, now);
    }
  }

  /** Closes a lease that will never report. With `blame`, its tasks are suspected of having killed the runner. */
  takeBack(lease: HeldLease, blame: boolean, now: number): void {
    const { tasks, leases, lanes, packs } = this.#store;
    leases.close(lease);
    packs.addStray(lease.id);
    for (const slice of lease.slices) {
      // For all we know, it started a request this very moment.
      this.#permits.touch(slice.origin, { lastStartAgoMs: 0, answered: 0, throttled: false, retryAfterMs: 0 });
      for (const task of tasks.getMany(slice.tasks).values()) {
        if (task.state !== 'ready') continue;
        if (blame) tasks.put(this.#suspected(task, now), task);
        else lanes.add(task.origin, task.type, task.priority);
      }
    }
  }

  #suspected(task: Task, now: number): Task {
    const lost = { ...task, losses: task.losses + 1 };
    if (task.losses === 0) return lost;
    if (task.losses < MAX_LOSSES_ALONE)
      return { ...lost, state: 'deferred', availableAt: now + backoffMs(task.losses) };
    return ended(
      lost,
      'failed',
      reason('crashed', `${MAX_LOSSES_ALONE} runners in a row were lost while fetching it alone`),
      now,
    );
  }

  #succession(lease: HeldLease, reports: readonly SliceReport[]): HeldSlice[] {
    const unfinished = new Set(reports.flatMap((report) => report.unfinished));
    return lease.slices.flatMap((slice) => {
      const tasks = slice.tasks.filter((id) => unfinished.has(id));
      const slots = slice.tasks.length === 0 ? Number(unfinished.has(slice.origin)) : tasks.length;
      return slots > 0 ? [{ ...slice, slots, tasks }] : [];
    });
  }

  #hear(slice: HeldSlice, reports: readonly SliceReport[], now: number): void {
    const { origins, settings, status } = this.#store;
    this.#permits.touch(slice.origin);
    for (const report of reports) {
      if (report.origin !== slice.origin) continue;
      this.#permits.touch(slice.origin, report.feedback, report.latencyMs);
      if (!report.robots || slice.tasks.length > 0) continue;
      origins.put(slice.origin, afterRobots(origins.get(slice.origin), report.robots, settings, now));
      if (origins.get(slice.origin).robots) status.life = withRules(status.life);
      if ('robots' in report.robots && settings.sitemaps) {
        this.#admission.addSitemaps(slice.origin, report.robots.robots.sitemaps, now);
      }
    }
  }

  /** Applies the outcomes, striking their tasks from `held`, and returns the ids of the pages that are new. */
  #record(lease: HeldLease, outcomes: readonly Outcome[], held: Map<string, Task>, now: number): string[] {
    const pages: string[] = [];
    const hostPages = new Map<string, number>();
    for (const outcome of outcomes) {
      const before = held.get(outcome.task);
      held.delete(outcome.task);
      // Another task's redirect may have ended this one already.
      if (!before || !isOpen(before)) continue;
      const attempts = before.attempts + (outcome.kind === 'redirect' ? 0 : 1);
      const startedAt = before.hop && before.startedAt !== null ? before.startedAt : outcome.startedAt;
      const task: Task = { ...before, attempts, startedAt, status: outcome.status ?? null, losses: 0 };
      if (outcome.kind !== 'page') {
        this.#store.tasks.put(this.#unstored(task, outcome, now), before);
        continue;
      }
      const refusal = this.#refusals.ofPage(task, outcome.url, hostPages.get(hostKey(task.origin)) ?? 0);
      if (refusal) {
        this.#store.tasks.put({ ...ended(task, 'skipped', refusal, outcome.endedAt), hop: null }, before);
        continue;
      }
      const id = this.#storePage(task, before, outcome, lease);
      if (id === null) continue;
      pages.push(id);
      held.delete(id);
      hostPages.set(hostKey(task.origin), 1 + (hostPages.get(hostKey(task.origin)) ?? 0));
    }
    for (const [host, added] of hostPages) this.#store.addHostPages(host, added);
    return pages;
  }

  /** Duplicates are settled here, on the URL where the redirects ended. Returns the page's id if it is new. */
  #storePage(task: Task, before: Task, outcome: PageOutcome, lease: HeldLease): string | null {
    const { tasks } = this.#store;
    const { url, endedAt } = outcome;
    if (isSeed(task)) this.#admission.widenScope(url);
    const page: StoredPage = { ...outcome.page, pack: lease.id, runner: lease.member };
    if (url !== task.url) page.requestedUrl = task.url;
    const stored: Task = { ...ended(task, 'done', page.note ?? null, endedAt), url, type: 'page', hop: null, page };
    const id = url === task.url ? task.id : urlId(url);
    if (id === task.id) {
      tasks.put(stored, before);
      return id;
    }
    const target = tasks.get(id);
    if (target?.page) {
      tasks.put(this.#duplicate(task, url, endedAt), before);
      return null;
    }
    const { depth, parent } = target && target.depth < task.depth ? target : task;
    tasks.put({ ...stored, id, depth, parent }, target);
    tasks.put({ ...ended(task, 'done', reason('redirect', `stored as ${url}`), endedAt), hop: arrivedAt(url) }, before);
    return id;
  }

  #duplicate(task: Task, url: string, now: number): Task {
    const skipped = {
      ...ended(task, 'skipped', reason('duplicate', `leads to ${url}, which is stored`), now),
      hop: arrivedAt(url),
    };
    if (this.#store.settings.maxDepth !== undefined) this.#admission.liftTarget(skipped);
    return skipped;
  }

  #unstored(task: Task, outcome: Exclude<Outcome, PageOutcome>, now: number): Task {
    if (outcome.kind === 'redirect') return this.#continued(task, outcome.hop, now);
    if (outcome.kind === 'list') {
      return { ...ended(task, 'done', outcome.note ?? null, outcome.endedAt), type: 'list', hop: null };
    }
    if (outcome.kind === 'failed' && outcome.mayPass && task.attempts <= this.#store.settings.retries) {
      return { ...task, state: 'deferred', reason: outcome.reason, availableAt: now + backoffMs(task.attempts) };
    }
    return { ...ended(task, outcome.kind, outcome.reason, outcome.endedAt), hop: null };
  }

  /** A redirect that the runner could not follow in place goes on under its new origin's rules and permits. */
  #continued(task: Task, hop: Hop, now: number): Task {
    const { tasks } = this.#store;
    const stopped = { ...task, attempts: task.attempts + 1, hop: arrivedAt(hop.url) };
    const refusal = this.#refusals.ofHop(task, hop.url) ?? this.#refusals.ofAddress(hop.url);
    if (refusal) return ended(stopped, 'skipped', refusal, now);
    if (isSeed(task)) this.#admission.noteLineage(originOf(hop.url), task);
    // With cookies, the chain may only be passing through a page that is stored.
    if (hop.cookies.length === 0 && tasks.get(urlId(hop.url))?.page) return this.#duplicate(stopped, hop.url, now);
    return { ...task, origin: originOf(hop.url), hop };
  }
}
