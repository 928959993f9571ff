// Newest first. In a news crawl a task's rank is its age, and this says how far down each queue may be taken.

import { hostKey } from '../../content/url/url.ts';
import type { TaskHint } from '../../protocol/hints.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { OriginQueue } from '../frontier/origin-queues.ts';
import type { LeaseTable } from '../leases/lease-table.ts';

/** Ranks up to here are fresh lists: seeds, feeds, sections and recent sitemaps. */
const FRESH = -(2 ** 51);
/** When the limits leave this few pages, each one that is fetched out of order would displace a newer one. */
const FEW_PAGES = 300;
/** Other hosts do not wait for a host whose lease has run for this long. */
const SLOW_HOST_MS = 5000;
const MIN_STEP_MS = 86_400_000;

export function newsRank(hint: TaskHint | null, serial: number): number {
  return hint?.at === undefined ? 2 * FRESH + serial : -Math.round(hint.at);
}

/** The queues of one host or of the whole crawl, and the best rank among its lists, leased or not. */
interface Pool {
  pages: OriginQueue[];
  listRank: number;
  /** For a host, the best rank among the articles that are being fetched and may yet prove older than `since`. */
  leasedRank?: number;
  /** The rank of the last page within the page limit. */
  cutoff?: number;
}

export class NewsOrder {
  readonly #frontier: Frontier;
  readonly #leases: LeaseTable;
  readonly #hosts = new Map<string, Pool>();
  readonly #all: Pool = { pages: [], listRank: Infinity };
  readonly #contenders = new Set<OriginQueue>();
  readonly #remaining: number;
  readonly #now: number;

  /** Queues for which `isPaused` is true cannot be fetched from for now, so they hold up no other queue. */
  constructor(frontier: Frontier, leases: LeaseTable, isPaused: (queue: OriginQueue) => boolean, now: number) {
    this.#frontier = frontier;
    this.#leases = leases;
    this.#now = now;
    this.#remaining = frontier.remainingPages - leases.pageTasks;
    const slow = new Set<string>();
    for (const { slices, openedAt } of leases.all()) {
      for (const { origin, type, rank = Infinity } of slices) {
        const host = hostKey(origin);
        const isSlow = now - openedAt > SLOW_HOST_MS;
        if (isSlow) slow.add(host);
        if (type === 'list') {
          for (const pool of [this.#host(host), ...(isSlow ? [] : [this.#all])])
            pool.listRank = Math.min(pool.listRank, rank);
        } else if (frontier.settings.sinceAt !== undefined && !isSlow) {
          const pool = this.#host(host);
          pool.leasedRank = Math.min(pool.leasedRank ?? Infinity, rank);
        }
      }
    }
    const open = [...frontier.queues.all()].filter((queue) => !isPaused(queue));
    const top = open.reduce((most, queue) => (slow.has(queue.host) ? most : Math.max(most, queue.priority)), -Infinity);
    for (const queue of open) {
      const contends = queue.priority === top && !slow.has(queue.host);
      if (contends) this.#contenders.add(queue);
      for (const pool of [this.#host(queue.host), ...(contends ? [this.#all] : [])]) {
        if (queue.type === 'page') pool.pages.push(queue);
        else pool.listRank = Math.min(pool.listRank, queue.rank);
      }
    }
  }

  #host(host: string): Pool {
    const pool = this.#hosts.get(host) ?? { pages: [], listRank: Infinity };
    this.#hosts.set(host, pool);
    return pool;
  }

  #cutoff(pool: Pool, remaining: number): number {
    if (remaining <= 0) return -Infinity;
    if (pool.cutoff !== undefined) return pool.cutoff;

    let best: number[] = [];
    for (const { origin, rank } of pool.pages.toSorted((a, b) => a.rank - b.rank)) {
      if (rank > (best[remaining - 1] ?? Infinity)) break;
      const ranks = this.#frontier.tasks.pageRanks(origin, this.#leases.inQueue(origin, 'page'), remaining);
      best = [...best, ...ranks].sort((a, b) => a - b).slice(0, remaining);
    }
    pool.cutoff = best[remaining - 1] ?? Infinity;
    return pool.cutoff;
  }

  /** A list is read only if it could hold a page within the limit. Pages wait for lists that may hold newer ones. */
  #strictLimit(queue: OriginQueue, pool: Pool, remaining: number): number {
    return Math.min(this.#cutoff(pool, remaining), queue.type === 'page' ? pool.listRank : this.#listLimit(pool));
  }

  /** Fresh lists go first, then lists up to twice as old as the newest, so that an archive is read step by step. */
  #listLimit({ listRank }: Pool): number {
    return listRank <= FRESH ? FRESH : listRank + Math.max(this.#now + listRank, MIN_STEP_MS);
  }

  /** The worst rank that may be taken from `queue` now. */
  limit(queue: OriginQueue): number {
    const host = this.#host(queue.host);
    const hostRemaining = this.#frontier.remainingOn(queue.host) - (this.#leases.load(queue.host)?.pageTasks ?? 0);
    if (this.#remaining <= FEW_PAGES && !this.#contenders.has(queue)) return -Infinity;
    const inCrawl = this.#remaining <= FEW_PAGES ? this.#strictLimit(queue, this.#all, this.#remaining) : Infinity;
    if (hostRemaining <= FEW_PAGES) return Math.min(inCrawl, this.#strictLimit(queue, host, hostRemaining));
    if (this.#remaining <= FEW_PAGES) return inCrawl;
    // Far from the limit, articles wait only for fresh lists, which may date them, and older lists wait for articles.
    if (queue.type === 'page') return host.listRank <= FRESH ? -Infinity : Infinity;
    return Math.max(FRESH, Math.min(host.leasedRank ?? Infinity, ...host.pages.map(({ rank }) => rank)));
  }
}
