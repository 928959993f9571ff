import { hostKey } from '../content/url/url.ts';
import {
  type Claim,
  type Claimant,
  type Fence,
  LEASE_MS,
  type Lease,
  type LeaseSource,
  MAX_CONNECTIONS,
  type MembershipChange,
  type Receipt,
  type Renewal,
} from '../protocol/lease.ts';
import type { Seed } from '../protocol/options.ts';
import type { RenderAnswer, RenderCall } from '../protocol/render.ts';
import type { FoundLinks, Report } from '../protocol/report.ts';
import type { CarriedTask, UrlHistories } from '../protocol/url-history.ts';
import { Dispatcher } from './dispatcher.ts';
import { isDown } from './frontier/host-health.ts';
import { Claims } from './leases/claims.ts';
import { commitLease } from './leases/commit.ts';
import { type Grant, grantLease } from './leases/grant.ts';
import type { HeldLease } from './leases/lease-table.ts';
import { type PlannedSlice, Planner } from './leases/planner.ts';
import { answerRender } from './leases/rendering.ts';
import { applyCommand, type Command, deadline, isRunning, reopen, takesWork, withRules } from './lifecycle.ts';
import { assemble, type CrawlParts } from './parts.ts';
import type { CrawlPorts } from './ports.ts';
import { retryProblem, startRetry } from './retry.ts';
import { type CrawlSpec, CrawlStore } from './store.ts';
import { throughputAt } from './throughput.ts';

/** Beyond its timeout, the time that a request may take before its runner counts as stuck. */
const STALL_GRACE_MS = 10_000;
/** Old fences can be dropped: a fence only stops claims that were in flight, since a dead member gets no new offer. */
const KEPT_FENCES = 300;

export const REFUSED: Receipt = { accepted: false, successor: null, next: null };
export const DROP: Renewal = { order: 'drop', halted: [] };

/** What a schedule's run starts with, besides its seeds. */
export interface RunStart {
  carried: readonly CarriedTask[];
  known: UrlHistories;
}

const FIRST_RUN: RunStart = { carried: [], known: {} };

/** One crawl: it takes users' commands and runners' calls, and is the only writer of its store. */
export class CrawlEngine implements LeaseSource {
  readonly store: CrawlStore;
  readonly parts: CrawlParts;
  readonly dispatcher: Dispatcher;
  readonly #ports: CrawlPorts;
  readonly #claims: Claims;

  static open(ports: CrawlPorts): CrawlEngine | null {
    return CrawlStore.exists(ports.sql) ? new CrawlEngine(ports) : null;
  }

  static create(ports: CrawlPorts, spec: CrawlSpec, seeds: readonly Seed[], start = FIRST_RUN): CrawlEngine {
    const engine = ports.sql.transaction(() => {
      const made = new CrawlEngine(ports, spec);
      made.store.change(() => made.parts.seedIngest.add({ seeds, carried: start.carried }, start.known));
      return made;
    });
    engine.dispatcher.run();
    return engine;
  }

  private constructor(ports: CrawlPorts, fresh?: CrawlSpec) {
    this.#ports = ports;
    this.store = new CrawlStore(ports.sql, ports.clock.now(), fresh);
    this.parts = assemble(this.store, ports, fresh !== undefined);
    this.dispatcher = new Dispatcher(this.parts, ports);
    const { leases, permits, permitMutex } = this.parts;
    const steps = { plan: this.#plan.bind(this), grant: this.#grant.bind(this) };
    this.#claims = new Claims({ leases, permits, permitMutex, ...steps });
  }

  /** Changes the store in one transaction, and then does what has become due. */
  #change<Result>(work: (now: number) => Result): Result {
    const result = this.store.change(() => work(this.#ports.clock.now()));
    this.dispatcher.run();
    return result;
  }

  /** False when the crawl takes no more work. */
  addSeeds(seeds: readonly Seed[]): boolean {
    if (!takesWork(this.store.status.life)) return false;
    this.#change(() => this.parts.seedIngest.add({ seeds, carried: [] }, {}));
    return true;
  }

  /** False when the crawl's state forbids the command. */
  command(command: Command): boolean {
    const { status } = this.store;
    const life = applyCommand(status.life, command, this.#ports.clock.now());
    if (life === null) return false;
    this.dispatcher.offers.clear();
    this.#change(() => Object.assign(status, { life }));
    return true;
  }

  /** Takes up the failed tasks of an ended crawl. Gives the reason if it cannot. */
  retry(): string | null {
    const { store, dispatcher } = this;
    const problem = retryProblem(store, dispatcher.exporters.views());
    const { failed, open } = store.status.tally;
    if (problem !== null || failed + open === 0) return problem;
    this.#change((now) => {
      startRetry(store, now);
      dispatcher.exporters.reopen();
    });
    return null;
  }

  /** Runs again the exporter at `index`, or all that have not delivered everything. */
  retryExporters(index?: number): void {
    const { status } = this.store;
    this.#change(() => {
      if (this.dispatcher.exporters.retry(index)) status.life = reopen(status.life);
    });
  }

  /** Cancels the crawl and releases its leases and permits, so that its data can be deleted. */
  async shutDown(): Promise<void> {
    const { leases, reclaimer, permits, permitMutex } = this.parts;
    this.command('cancel');
    this.dispatcher.stop();
    this.parts.seedIngest.stop();
    this.#change((now) => {
      for (const lease of leases.all()) reclaimer.reclaim(lease, false, now);
    });
    await this.dispatcher.exporters.shutDown();
    await this.dispatcher.settled();
    await permitMutex.run(() => permits.sync());
    await this.#ports.register(this.store.settings.group, false);
  }

  /** The work is offered again, since some offers may have gone to members that are now dead. */
  onMembershipChange(change: MembershipChange): void {
    for (const fence of change.fences) this.#fence(fence);
    this.dispatcher.noteGroupSize(change);
    this.dispatcher.offers.clear();
    this.dispatcher.run();
  }

  #fence({ member, incarnation, blame: countsAsLoss }: Fence): void {
    const { status, leases } = this.store;
    const now = this.#ports.clock.now();
    this.store.change(() => {
      const others = Object.entries(status.fences).filter(([name]) => name !== member);
      const fence = [member, Math.max(incarnation, this.#fenceOf(member))];
      status.fences = Object.fromEntries([...others.slice(-KEPT_FENCES), fence]);
      for (const lease of leases.all()) {
        if (lease.member === member && lease.incarnation < incarnation)
          this.parts.reclaimer.reclaim(lease, countsAsLoss, now);
      }
    });
  }

  #fenceOf(member: string): number {
    const { fences } = this.store.status;
    return Object.hasOwn(fences, member) ? (fences[member] as number) : 0;
  }

  get #endsAt(): number {
    return deadline(this.store.status.life, this.store.settings.maxDurationMs);
  }

  #mayLease(who: Claimant): boolean {
    const hasTime = this.#ports.clock.now() < this.#endsAt;
    // Pages that cannot be stored are not worth fetching.
    return (
      isRunning(this.store.status.life) &&
      hasTime &&
      !this.store.leases.storageError &&
      !this.parts.frontier.session.failure &&
      this.dispatcher.loginWaitsUntil <= this.#ports.clock.now() &&
      this.parts.seedIngest.pending === 0 &&
      who.incarnation >= this.#fenceOf(who.member)
    );
  }

  /** A runner asks for work. */
  async claim(who: Claimant, claim: Claim): Promise<Lease | null> {
    const { leases } = this.parts;
    const isNewBoot = leases.all().some((lease) => lease.member === who.member && lease.incarnation < who.incarnation);
    if (isNewBoot) this.#fence({ ...who, blame: true });
    this.dispatcher.claims++;
    try {
      return await this.#claims.serve(who, claim);
    } finally {
      this.dispatcher.claims--;
      this.dispatcher.offers.claimed(claim.offer?.id);
      this.dispatcher.run();
    }
  }

  #plan(who: Claimant, claim: Claim, earlier: readonly PlannedSlice[][]): PlannedSlice[] {
    if (!this.#mayLease(who)) return [];
    const planner = new Planner(this.parts, this.#ports.clock.now(), this.dispatcher.connections, claim.offer?.origins);
    for (const plan of earlier) planner.reserveLease(plan);
    return planner.next(Math.min(claim.width, MAX_CONNECTIONS), claim.abilities ?? []);
  }

  #grant(grant: Omit<Grant, 'endsAt'>): Lease | null {
    if (!this.#mayLease(grant.who)) return null;
    const now = this.#ports.clock.now();
    return this.store.changeLeases(() => grantLease(this.parts, { ...grant, endsAt: this.#endsAt }, now));
  }

  #undoLoss(who: Claimant, lease: number): void {
    if (takesWork(this.store.status.life)) this.#change(() => this.parts.reclaimer.undoLoss(who, lease));
  }

  /** A runner renews its lease. */
  async renew(who: Claimant, id: number, progress: number, storageError?: string): Promise<Renewal> {
    const { store, permits, reclaimer } = this.parts;
    const { life } = store.status;
    const lease = store.leases.heldBy(who, id);
    if (!lease) {
      this.#undoLoss(who, id);
      return DROP;
    }
    const now = this.#ports.clock.now();
    if (progress !== lease.progress || this.parts.linkIngest.isBusy || this.parts.history.isBusy)
      Object.assign(lease, { progress, progressAt: now });
    const isStuck = now - lease.progressAt > store.settings.timeoutMs + STALL_GRACE_MS;
    if (isStuck || !takesWork(life)) {
      this.#change(() => reclaimer.reclaim(lease, takesWork(life), now));
      return DROP;
    }
    lease.deadline = now + LEASE_MS;
    lease.hasHadGrace = false;
    lease.storageError = storageError;
    const origins = lease.slices.map((slice) => slice.origin);
    for (const origin of origins) permits.renew(origin);
    if (permits.isDirty) this.dispatcher.run();
    const isHalted = (origin: string): boolean => {
      if (isDown(store.frontier.health.get(origin)))
        return !lease.slices.some((slice) => slice.probe && slice.origin === origin);
      const wait = permits.hostState(hostKey(origin))?.wait;
      return wait !== undefined && wait.until > now && (wait.cause === 'retry-after' || wait.cause === 'back-off');
    };
    return { order: isRunning(store.status.life) ? 'go' : 'finish', halted: origins.filter(isHalted) };
  }

  /** A runner sends the links of a large page ahead of its report. */
  async addLinks(who: Claimant, found: FoundLinks[]): Promise<void> {
    const { leases, history, linkIngest } = this.parts;
    const isHeld = ({ task }: FoundLinks): boolean => leases.heldBy(who, leases.leaseOf(task)?.id) !== undefined;
    await linkIngest.reduce(found, await history.ofLinks(found), isHeld, 0);
    this.dispatcher.run();
  }

  /** A runner asks whether to render a page, or says how that went. */
  async render(call: RenderCall): Promise<RenderAnswer> {
    return this.store.change(() => answerRender(this.parts.frontier, this.parts.needs, call));
  }

  /** A runner reports a lease. */
  async complete(who: Claimant, given: Report): Promise<Receipt> {
    const { leases, history, linkIngest } = this.parts;
    const { report, known } = await history.ofReport(given);
    const isHeld = ({ task }: FoundLinks): boolean => leases.heldBy(who, leases.leaseOf(task)?.id)?.id === report.lease;
    const links = await linkIngest.reduce(report.found, known, isHeld);
    // The lease is checked last, since it may have been reclaimed meanwhile.
    const lease = leases.heldBy(who, report.lease);
    if (!lease || !takesWork(this.store.status.life)) return this.#answerLate(who, report);
    return history.withKnown(known, () => this.#commit(who, lease, report, links));
  }

  async #commit(who: Claimant, lease: HeldLease, report: Report, links: readonly FoundLinks[]): Promise<Receipt> {
    const { status } = this.store;
    const now = this.#ports.clock.now();
    const successor = this.store.change(() => {
      const { successor, pages, hasRules } = commitLease(this.parts, lease, report, now, links);
      if (hasRules) status.life = withRules(status.life);
      if (pages > 0) status.pace = throughputAt(status.pace, now - status.life.createdAt, pages, now - lease.openedAt);
      return successor?.id ?? null;
    });
    if (!report.next) this.dispatcher.run();
    // The commit holds even if the next claim fails.
    return {
      accepted: true,
      successor,
      next: report.next ? await this.claim(who, report.next).catch(() => null) : null,
    };
  }

  /** Answers a report that was committed before, or that comes too late. */
  async #answerLate(who: Claimant, report: Report): Promise<Receipt> {
    const { leases, packs, reclaimer, permitMutex } = this.parts;
    if (packs.isRecorded(report.lease)) {
      const successor = leases.all().find((live) => live.predecessor === report.lease)?.id ?? null;
      return {
        accepted: true,
        successor,
        next: await permitMutex.run(async () => this.#claims.granted(who, report.next)),
      };
    }
    const lease = leases.heldBy(who, report.lease);
    if (lease) this.#change((now) => reclaimer.reclaim(lease, false, now));
    this.#undoLoss(who, report.lease);
    // The pack of another member's live lease must not be deleted.
    const isLive = leases.all().some((live) => live.id === report.lease);
    if (report.packBytes > 0 && !isLive) await this.#ports.removePacks([report.lease]);
    return REFUSED;
  }
}
