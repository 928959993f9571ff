import { randomUUID } from 'node:crypto';
import { permitsPrivate } from '../../hosts/addresses.ts';
import { HostSemaphore } from '../../hosts/politeness/host-semaphore.ts';
import { systemClock } from '../../platform/clock.ts';
import { abilitiesOf, type Traits } from '../../protocol/abilities.ts';
import type { HeartbeatReply, Standing } from '../../protocol/group.ts';
import type { Claimant } from '../../protocol/lease.ts';
import type { TaskItem } from '../../protocol/records.ts';
import type { BrowserPool } from '../../runner/browser/browser-pool.ts';
import { ByteBudget } from '../../runner/download/budget.ts';
import type { HookRunner } from '../../runner/hooks/hook-runner.ts';
import { ItemFetcher } from '../../runner/item-fetcher.ts';
import type { PageThreads } from '../../runner/parse/process-page.ts';
import { Runner, type RunnerPorts } from '../../runner/runner.ts';
import { Client } from '../client/client.ts';
import { pooledFetch } from '../http/pooled-fetch.ts';
import { ClusterCrawler } from '../library/cluster-crawler.ts';
import { ServerCoordinator } from '../library/server/coordinator.ts';
import type { ProxyPool } from '../proxy/pool.ts';
import { remotePermits, remoteSource, uploadPack } from './remote-source.ts';
import { machineTransport } from './transport.ts';

export const DEFAULT_CONNECTIONS = 24;
const BUDGET_BYTES = 100_000_000;
/** A member that cannot hand its leases back in this time leaves without, and the group takes them. */
const HAND_BACK_MS = 5000;
const IDLE_MS = 60_000;

export interface MemberOptions {
  server: string;
  group: string;
  name: string;
  /** They size a group that is new or has nobody left. */
  runners?: number;
  backups?: number;
  connections?: number;
  /** Whether the local runtime started it. */
  isLocal?: boolean;
  threads: PageThreads;
  browser?: BrowserPool;
  proxies?: ProxyPool;
  hooks?: HookRunner;
  onStanding?(standing: Standing): void;
  /** Called after each heartbeat. */
  onReply?(reply: HeartbeatReply, isBusy: boolean): void;
}

/** A name that ends in a number has that index, and the group picks one for any other. */
function identityOf(name: string): { name: string; index: number | null } {
  const digits = /[-_](\d{1,9})$/.exec(name)?.[1];
  return { name, index: digits === undefined ? null : Number(digits) };
}

/** Skein's own crawler on this machine. It takes crawl leases, as well as the items of its Task. */
export class MachineMember extends ClusterCrawler {
  readonly #coordinator: ServerCoordinator;
  readonly #fetchContext: Pick<RunnerPorts, 'owner' | 'clock' | 'budget' | 'transport'>;
  readonly #items: ItemFetcher;
  readonly #options: MemberOptions;
  readonly #traits: Traits;
  #runner: Runner | undefined;

  constructor(options: MemberOptions) {
    const { server, group, name, runners, backups, connections = DEFAULT_CONNECTIONS, isLocal } = options;
    const coordinator = new ServerCoordinator({ server, group });
    super({
      coordinator,
      group,
      name,
      attribute: identityOf,
      runner: runners ?? 1,
      backup: backups ?? 0,
      setsSizes: runners !== undefined || backups !== undefined,
      initial: false,
      // The runtime starts a new local member when it needs one.
      rejoin: !isLocal,
    });
    this.#coordinator = coordinator;
    this.#options = options;
    this.#traits = {
      abilities: abilitiesOf({ browser: options.browser, proxy: options.proxies, hooks: options.hooks }),
      connections,
      isLocal,
    };
    const setting = process.env.SKEIN_ALLOW_PRIVATE;
    const mayBePrivate = permitsPrivate(setting, new URL(server).hostname);
    this.#fetchContext = {
      owner: name,
      clock: systemClock,
      budget: new ByteBudget(BUDGET_BYTES, systemClock),
      transport: machineTransport(!setting || mayBePrivate, { proxies: options.proxies }),
    };
    this.#items = new ItemFetcher(this.#fetchContext, mayBePrivate);
    coordinator.leases = {
      traits: this.#traits,
      free: () => this.#runner?.free ?? 0,
      use: () => this.#runner?.use,
      obey: (reply) => this.#onReply(reply),
    };
  }

  override processingCrawlingTask(item: TaskItem): Promise<string> {
    return this.#items.fetch(item);
  }

  protected override onSeat(who: Claimant): void {
    const { server, isLocal } = this.#options;
    const client = isLocal ? new Client(server, { fetch: pooledFetch() }) : this.#coordinator.client;
    const semaphore = new HostSemaphore(systemClock);
    this.#runner = new Runner(who, {
      ...this.#fetchContext,
      ...this.#traits,
      isResting: () => this.#options.proxies?.isResting ?? false,
      threads: this.#options.threads,
      browser: this.#options.browser,
      hooks: this.#options.hooks,
      politeness: (crawl) => ({ permits: remotePermits(client, crawl), semaphore }),
      newId: randomUUID,
      source: (crawl) => remoteSource(client, crawl),
      putPack: (crawl, lease, pack) => uploadPack(client, who, crawl, lease, pack),
    });
    void this.#beatWhenFreed(this.#runner);
  }

  protected override onStanding(standing: Standing): void {
    this.#options.onStanding?.(standing);
  }

  protected override async onSeatEnd(isLeaving: boolean): Promise<void> {
    const runner = this.#runner;
    if (!runner) return;
    this.#runner = undefined;
    runner.stop(isLeaving);
    const endsAt = Date.now() + HAND_BACK_MS;
    while (isLeaving && runner.isBusy && Date.now() < endsAt) await runner.freed.wait(50);
    runner.stop(false);
    runner.freed.notifyAll();
  }

  #onReply(reply: HeartbeatReply): void {
    const { role, offer, waiting, isSpare, stallCap } = reply;
    const runner = this.#runner;
    if (!runner) return;
    runner.mayContinue = (crawl) => role === 'runner' && !isSpare && waiting.every((other) => other === crawl);
    runner.applyCap(stallCap);
    if (offer) void runner.take(offer);
    // A reply holds one offer, and there may be more.
    if (offer && runner.free > 0) this.beatNow();
    this.#options.onReply?.(reply, runner.isBusy);
  }

  /** Offers come in the replies to heartbeats, so free connections are announced at once. */
  async #beatWhenFreed(runner: Runner): Promise<void> {
    while (this.#runner === runner) {
      await runner.freed.wait(IDLE_MS);
      this.beatNow();
    }
  }
}
