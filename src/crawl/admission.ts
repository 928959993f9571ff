// How seeds and links become tasks.
import { RecentCache } from '../cache.ts';
import { trapReason } from '../content/traps.ts';
import { hostKey, MAX_URL_LENGTH, originOf, urlId } from '../content/url.ts';
import type { Seed } from './options.ts';
import { hasCode, reason } from './reasons.ts';
import type { CrawlStore } from './store.ts';
import { ended, isOpen, isSeed, nextUrl, type Task } from './task.ts';

const SEEN_BYTES = 6_000_000;

/** What a link inherits from the task that found it. */
type Descent = Pick<Task, 'depth' | 'parent' | 'priority' | 'profile'>;

export class Admission {
  readonly #store: CrawlStore;
  /** The depth at which a link was last dealt with. Most links repeat, and this spares them the table. */
  readonly #seen = new RecentCache<string, number>(SEEN_BYTES, (url) => 80 + url.length);

  constructor(store: CrawlStore) {
    this.#store = store;
  }

  #fresh(id: string, url: string, descent: Descent, now: number): Task {
    return {
      id,
      url,
      origin: originOf(url),
      type: 'page',
      state: 'ready',
      ...descent,
      rank: this.#store.nextSerial(),
      attempts: 0,
      losses: 0,
      availableAt: now,
      startedAt: null,
      endedAt: null,
      status: null,
      reason: null,
      hop: null,
      page: null,
    };
  }

  /** Why the crawl's own rules keep it from following a link to `url`, or null. */
  linkRefusal(url: string, profile: number): string | null {
    const trap = trapReason(url);
    return trap === null ? this.#store.profiles.get(profile).check(url) : reason('trap', trap);
  }

  /** The task, ended if its host forbids it or has given all the pages that it may. */
  vetted(task: Task, now: number): Task {
    const refusal = this.#store.origins.refusal(task.origin, nextUrl(task), now);
    if (refusal) return ended(task, refusal.state, refusal.reason, now);
    if (task.type === 'list' || this.#store.roomOn(hostKey(task.origin)) > 0) return task;
    const limit = this.#store.settings.maxPagesPerHost;
    return ended(task, 'skipped', reason('maxPagesPerHost', `the host has given its ${limit} pages`), now);
  }

  #judged(task: Task, now: number): Task {
    const { maxDepth = Infinity } = this.#store.settings;
    const tooDeep = task.depth > maxDepth ? reason('maxDepth', `more than ${maxDepth} links from a seed`) : null;
    const refusal = this.linkRefusal(task.url, task.profile) ?? tooDeep;
    if (refusal === null) return this.vetted(task, now);
    return ended({ ...task, url: task.url.slice(0, MAX_URL_LENGTH) }, 'skipped', refusal, now);
  }

  /** Takes the place of a seed, or of where one led, into scope. */
  widenScope(url: string): void {
    if (this.#store.scope.add(url)) this.#seen.clear();
  }

  addSeed({ url, priority = 0, availableAt, ...own }: Seed, now: number): void {
    const { tasks, origins, profiles, status } = this.#store;
    const profile = profiles.add(own);
    const origin = origins.get(originOf(url));
    if (origin.profile === undefined || (profile !== 0 && origin.profile === 0)) {
      origins.put(originOf(url), { ...origin, profile });
    }
    this.widenScope(url);

    const id = urlId(url);
    const before = tasks.get(id);
    if (!before || !isSeed(before)) status.seeds++;
    const descent: Descent = { depth: 0, parent: null, priority, profile };
    if (before && (before.state === 'done' || this.#store.leases.leaseOf(id))) {
      this.#lift(before, descent);
      return;
    }
    const dueAt = availableAt === undefined ? now : Date.parse(availableAt);
    const task = this.#fresh(id, url, descent, now);
    if (before && isOpen(before) && isSeed(before)) task.priority = Math.max(priority, before.priority);
    tasks.put({ ...task, availableAt: dueAt, state: dueAt > now ? 'deferred' : 'ready' }, before);
  }

  /** Makes tasks of the links that `source` found on the page at `from`. */
  addLinks(source: Task, from: string, links: readonly string[], now: number): void {
    const { depth, priority, profile } = source;
    this.#addAll(links, { depth: depth + 1, parent: from, priority, profile }, now);
  }

  /** Passes a task's new depth on to where its redirects led. */
  liftTarget(source: Task): void {
    const target = source.hop && this.#store.tasks.get(urlId(source.hop.url));
    if (target && target.depth > source.depth) this.#lift(target, source);
  }

  #addAll(links: readonly string[], descent: Descent, now: number): void {
    const { tasks, scope, settings } = this.#store;
    // Without maxDepth, a link is dealt with once, wherever it turns up.
    const depth = settings.maxDepth === undefined ? 0 : descent.depth;
    const unseen = new Map<string, string>();
    for (const url of links) {
      const key = descent.profile === 0 ? url : `${descent.profile} ${url}`;
      if ((this.#seen.get(key) ?? Infinity) <= depth) continue;
      this.#seen.set(key, depth);
      if (!scope.has(url)) continue;
      const id = urlId(url);
      if (!unseen.has(id)) unseen.set(id, url);
    }
    const known = tasks.getMany([...unseen.keys()]);
    for (const [id, url] of unseen) {
      const before = known.get(id);
      if (before) this.#meetAgain(before, descent, now);
      else tasks.put(this.#judged(this.#fresh(id, url, descent, now), now), undefined);
    }
  }

  #meetAgain(before: Task, descent: Descent, now: number): void {
    const isNearer = this.#store.settings.maxDepth !== undefined && descent.depth < before.depth;
    const wasTooDeep = hasCode(before.reason, 'maxDepth');
    // Another seed's patterns may want what the first seed's left out.
    const isWanted = hasCode(before.reason, 'excluded') && before.hop === null && descent.profile !== before.profile;
    if ((isNearer && wasTooDeep) || (isWanted && this.linkRefusal(before.url, descent.profile) === null)) {
      this.#store.tasks.put(this.#judged(this.#fresh(before.id, before.url, descent, now), now), before);
    } else if (isNearer) {
      this.#lift(before, descent);
    }
  }

  /** Moves a task nearer to the seeds. If its links are out already, they must follow. */
  #lift(task: Task, { depth, parent }: Descent): void {
    const { tasks, leases, settings, sql } = this.#store;
    if (depth >= task.depth) return;
    tasks.put({ ...task, depth, parent }, task);
    const hasLinksOut = isOpen(task)
      ? leases.leaseOf(task.id) !== undefined
      : task.state === 'done' || task.hop !== null;
    if (hasLinksOut && settings.maxDepth !== undefined) sql.run('INSERT OR IGNORE INTO rescans VALUES (?)', task.id);
  }
}
