// How seeds and links become tasks.
import { RecentCache } from '../cache.ts';
import { hostKey, hostnameOf, MAX_URL_LENGTH, originOf, urlId } from '../content/url.ts';
import { nextAnchor } from '../hosts/addresses.ts';
import type { Seed } from './options.ts';
import type { FoundLinks, Lead } from './protocol.ts';
import { hasCode, reason } from './reasons.ts';
import type { Refusals } from './refusals.ts';
import type { CrawlStore } from './store.ts';
import { ended, isOpen, isSeed, type Task } from './task.ts';

const SEEN_BYTES = 6_000_000;

/** What a link inherits from the task that found it. */
type Descent = Pick<Task, 'depth' | 'parent' | 'priority' | 'profile'>;
type Newcomer = Descent & Pick<Task, 'url' | 'type' | 'hint'>;

export class Admission {
  readonly #store: CrawlStore;
  readonly #refusals: Refusals;
  /** The depth at which a link was last dealt with. Most links repeat, and this spares them the table. */
  readonly #seen = new RecentCache<string, number>(SEEN_BYTES, (url) => 80 + url.length);

  constructor(store: CrawlStore, refusals: Refusals) {
    this.#store = store;
    this.#refusals = refusals;
  }

  #fresh(id: string, newcomer: Newcomer, now: number): Task {
    return {
      id,
      ...newcomer,
      origin: originOf(newcomer.url),
      state: 'ready',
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

  /** Takes the place of a seed, or of where one led, into scope. */
  widenScope(url: string): void {
    if (this.#store.scope.add(url)) this.#seen.clear();
  }

  /** Notes that a seed has led to `name`, whose sitemaps then count as that seed's. */
  noteLineage(name: string, { profile, priority }: Task): void {
    const { origins, settings } = this.#store;
    const origin = origins.get(name);
    if (settings.sitemaps && !origin.lineage) origins.put(name, { ...origin, lineage: { profile, priority } });
  }

  addSeed({ url, priority = 0, availableAt, ...own }: Seed, now: number): void {
    const { tasks, origins, profiles, status } = this.#store;
    const profile = profiles.add(own);
    const origin = origins.get(originOf(url));
    if (origin.profile === undefined || (profile !== 0 && origin.profile === 0)) {
      origins.put(originOf(url), { ...origin, profile, lineage: { profile, priority } });
    }
    status.anchor = nextAnchor(status.anchor, hostnameOf(url));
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
    const task = this.#fresh(id, { ...descent, url, type: 'page', hint: null }, now);
    if (before && isOpen(before) && isSeed(before)) task.priority = Math.max(priority, before.priority);
    const outOfReach = this.#refusals.ofAddress(url);
    if (outOfReach) tasks.put(ended(task, 'skipped', outOfReach, now), before);
    else tasks.put({ ...task, availableAt: dueAt, state: dueAt > now ? 'deferred' : 'ready' }, before);
  }

  /** The sitemaps that an origin's robots.txt names may lie anywhere, and stand as near as seeds. */
  addSitemaps(origin: string, urls: readonly string[], now: number): void {
    const { origins, scope } = this.#store;
    const lineage = origins.get(origin).lineage ?? (scope.has(`${origin}/`) && { profile: 0, priority: 0 });
    if (!lineage) return;
    const descent: Descent = { ...lineage, depth: 0, parent: `${origin}/robots.txt` };
    const hint = { isIndex: true, isFree: true };
    this.#admit(
      urls.map((url) => ({ ...descent, url, type: 'list', hint })),
      false,
      now,
    );
  }

  /** Makes tasks of what `source` found. */
  addLinks(source: Task, found: FoundLinks, now: number): void {
    const { depth, priority, profile } = source;
    const descent: Descent = { depth: depth + 1, parent: found.from, priority, profile };
    const links = this.#unseen(found, descent).map((url): Newcomer => ({ ...descent, url, type: 'page', hint: null }));
    this.#admit([...this.#leads(source, found, descent), ...links], found.isForbidden ?? false, now);
  }

  /** Passes a task's new depth on to where its redirects led. */
  liftTarget(source: Task): void {
    const target = source.hop && this.#store.tasks.get(urlId(source.hop.url));
    if (target && target.depth > source.depth) this.#lift(target, source);
  }

  /** The links in scope that have not been dealt with. */
  #unseen({ links, isForbidden }: FoundLinks, descent: Descent): string[] {
    const { scope, settings } = this.#store;
    // Without maxDepth, a link is dealt with once, wherever it turns up.
    const depth = settings.maxDepth === undefined ? 0 : descent.depth;
    return links.filter((url) => {
      const key = descent.profile === 0 ? url : `${descent.profile} ${url}`;
      if ((this.#seen.get(key) ?? Infinity) <= depth) return false;
      if (!isForbidden) this.#seen.set(key, depth);
      return scope.has(url);
    });
  }

  #leads(source: Task, { leads = [], from, source: kind }: FoundLinks, descent: Descent): Newcomer[] {
    const { scope } = this.#store;
    const isInScope = ({ url }: Lead): boolean => scope.has(url);
    // A feed on a host of its own is only given as a seed for the sake of its entries.
    const isDetached =
      kind === 'feed' && isSeed(source) && !leads.some((lead) => lead.type === 'page' && isInScope(lead));
    return leads.flatMap((lead): Newcomer[] => {
      const { url, type } = lead;
      if (type === 'list') {
        // Going from an index to its parts is not following a link.
        const part: Newcomer = { ...descent, depth: source.depth, url, type, hint: { isIndex: true, isFree: true } };
        return isInScope(lead) || hostKey(url) === hostKey(from) ? [part] : [];
      }
      return isDetached || isInScope(lead)
        ? [{ ...descent, url, type, hint: isDetached ? { isFree: true } : null }]
        : [];
    });
  }

  #admit(newcomers: readonly Newcomer[], isForbidden: boolean, now: number): void {
    const { tasks } = this.#store;
    const byId = new Map<string, Newcomer>();
    for (const newcomer of newcomers) {
      const id = urlId(newcomer.url);
      if (!byId.has(id)) byId.set(id, newcomer);
    }
    const known = tasks.getMany([...byId.keys()]);
    for (const [id, newcomer] of byId) {
      const before = known.get(id);
      if (isForbidden) {
        if (!before) tasks.put(this.#unfollowed(this.#fresh(id, newcomer, now), now), undefined);
      } else if (!before || this.#deservesAnotherTry(before, newcomer)) {
        tasks.put(this.#refusals.judged(this.#fresh(id, newcomer, now), now), before);
      } else if (this.#store.settings.maxDepth !== undefined) this.#lift(before, newcomer);
    }
  }

  #unfollowed(task: Task, now: number): Task {
    const why = reason('nofollow', 'every page that links here says nofollow');
    return ended({ ...task, url: task.url.slice(0, MAX_URL_LENGTH) }, 'skipped', why, now);
  }

  #deservesAnotherTry(before: Task, newcomer: Newcomer): boolean {
    if (hasCode(before.reason, 'nofollow')) return true;
    if (hasCode(before.reason, 'maxDepth')) return newcomer.depth < before.depth;
    // A sitemap that was first met as a link was not read as a list.
    if (newcomer.hint?.isIndex && before.type === 'page' && !isSeed(before)) {
      return before.state !== 'done' && !this.#store.leases.leaseOf(before.id);
    }
    // Another seed's patterns may want what the first seed's left out.
    const wasLeftOut = hasCode(before.reason, 'excluded') && before.hop === null && newcomer.profile !== before.profile;
    return wasLeftOut && this.#refusals.ofLink(before.url, newcomer) === null;
  }

  /** Moves a task nearer to the seeds. If its links are out already, they must follow. */
  #lift(task: Task, { depth, parent }: Descent): void {
    const { tasks, leases, settings, sql } = this.#store;
    if (depth >= task.depth) return;
    tasks.put({ ...task, depth, parent }, task);
    const wasRead = task.state === 'done' || task.hop !== null || hasCode(task.reason, 'noindex');
    const hasLinksOut = isOpen(task) ? leases.leaseOf(task.id) !== undefined : wasRead;
    if (hasLinksOut && settings.maxDepth !== undefined) sql.run('INSERT OR IGNORE INTO rescans VALUES (?)', task.id);
  }
}
