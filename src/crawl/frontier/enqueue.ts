// How seeds and links become tasks. Call these within a transaction.

import { hostnameOf, MAX_URL_LENGTH, originOf, urlId } from '../../content/url/url.ts';
import { nextPrivateSeedHost } from '../../hosts/addresses.ts';
import type { TaskHint } from '../../protocol/hints.ts';
import type { Seed } from '../../protocol/options.ts';
import { hasCode, reason } from '../../protocol/reasons.ts';
import type { FoundLinks } from '../../protocol/report.ts';
import type { CarriedTask } from '../../protocol/url-history.ts';
import { PatternWatch } from '../filters/pattern-watch.ts';
import { variantFolder } from '../filters/url-variants.ts';
import type { Frontier } from './frontier.ts';
import type { History } from './history.ts';
import { bringsEntry, provedNoArticle, withLateEntry } from './late-entries.ts';
import { noYieldAfter } from './no-yield-limit.ts';
import { lowerDepth } from './rescans.ts';
import { seenKey } from './seen-links.ts';
import type { Candidate, CrawlStrategy, Ranker } from './strategy.ts';
import { ended, isOpen, isSeed, type Task } from './task.ts';
import type { TaskFilters } from './task-filters.ts';

export interface FrontierParts {
  frontier: Frontier;
  filters: TaskFilters;
  strategy: CrawlStrategy;
  history: History;
}

/** What a link inherits from the task that found it. */
type Inherited = Pick<Task, 'depth' | 'parent' | 'priority' | 'profile'>;
type NewTask = Inherited & Candidate;

const NOFOLLOW = reason('nofollow', 'every page that links here says nofollow');

/** Whether a second list tells more about a waiting task than the first did: a closer date, or that it is a fresh list. */
function addsInformation({ hint, type }: NewTask, before: Task): boolean {
  if (hint?.entry) return !before.hint?.entry;
  if (hint?.latestAt !== undefined) {
    const { at, latestAt, entry } = before.hint ?? {};
    const isNarrower = latestAt === undefined || (hint.isHeadlined === true && !entry && hint.latestAt < latestAt);
    return type === before.type && at !== undefined && isNarrower;
  }
  const isFreshList = type === 'list' && (hint === undefined || (hint.isIndex === true && hint.at === undefined));
  return isFreshList && before.type === 'list' && before.hint?.at !== undefined;
}

export class Enqueuer {
  readonly #parts: FrontierParts;
  readonly #frontier: Frontier;
  readonly #patterns: PatternWatch;

  constructor(parts: FrontierParts) {
    this.#parts = parts;
    this.#frontier = parts.frontier;
    this.#patterns = new PatternWatch(parts.frontier.settings, parts.frontier.status);
  }

  /** Returns the seed's profile. */
  addSeed({ url, priority = 0, availableAt, ...own }: Seed, now: number): number {
    const { filters, strategy, history } = this.#parts;
    const { tasks, hosts, profiles, status, leased } = this.#frontier;
    const profile = profiles.add(history.seedProfile(url, own));
    hosts.addSeed(originOf(url), profile, priority);
    status.anchor = nextPrivateSeedHost(status.anchor, hostnameOf(url));
    if (this.#frontier.scope.add(url, false)) this.#frontier.seen.clear();
    this.#patterns.watch(own, url);

    const id = urlId(url);
    const before = tasks.get(id);
    if (!before || !isSeed(before)) status.seeds++;
    const inherited: Inherited = { depth: 0, parent: null, priority, profile };
    if (before && (before.state === 'done' || leased.has(id))) {
      lowerDepth(this.#frontier, before, inherited);
      return profile;
    }
    const dueAt = availableAt === undefined ? now : Date.parse(availableAt);
    const task = this.#newTask({ ...inherited, id, url, type: strategy.seedType }, strategy.ranker([], null), now);
    if (before && isOpen(before) && isSeed(before)) task.priority = Math.max(priority, before.priority);
    const refusal = filters.ofAddress(url);
    if (refusal) tasks.put(ended(task, 'skipped', refusal, now), before);
    else tasks.put({ ...task, availableAt: dueAt, state: dueAt > now ? 'deferred' : 'ready' }, before);
    return profile;
  }

  /** Makes tasks of what `source` found. */
  addLinks(source: Task, found: FoundLinks, now: number): void {
    const { strategy } = this.#parts;
    const { scope, settings } = this.#frontier;
    const { depth, priority, profile } = source;
    const noYield = noYieldAfter(this.#frontier, source, strategy.waitingEntries(found));
    const inherited: Inherited = { depth: depth + 1, parent: found.from, priority, profile };
    const links = this.#unseen(found, inherited).map(
      (url): NewTask => ({ ...inherited, id: urlId(url), url, type: 'page' }),
    );
    const listed = scope.select(found, isSeed(source)).map((link): Candidate => ({ ...link, id: urlId(link.url) }));
    const { wanted, known } = strategy.selectLinks(source, listed);
    for (const { id } of known) this.#countOnly(id);
    // Going from an index to its parts, or from a page to its feed, is not following a link.
    const keepsDepth = found.source === 'sitemap' && settings.sitemapSeeds;
    const entries = wanted.map(
      (link): NewTask => ({ ...inherited, ...link, depth: depth + (link.hint?.isIndex || keepsDepth ? 0 : 1) }),
    );
    this.#enqueue(this.#folded([...entries, ...links]), now, found, noYield);
  }

  /** Enqueues the sitemaps that an origin's robots.txt names. They may be on any host, and have depth 0. */
  addSitemaps(origin: string, urls: readonly string[], now: number): void {
    const { origins, scope, settings } = this.#frontier;
    // A sitemap that counts as seeds must be a seed's own, or each site that is linked to would be crawled whole.
    const isWanted = !settings.sitemapSeeds && scope.has(`${origin}/`);
    const lineage = origins.get(origin).lineage ?? (isWanted && { profile: 0, priority: 0 });
    if (!lineage) return;
    const inherited: Inherited = { ...lineage, depth: 0, parent: `${origin}/robots.txt` };
    const isGuess = urls.length === 0 && settings.sitemapSeeds;
    const sitemaps = (isGuess ? [`${origin}/sitemap.xml`] : urls).map((url): NewTask => {
      const hint = {
        isIndex: true,
        isFree: true,
        ...(isGuess && { isGuess }),
        ...this.#parts.strategy.sitemapHint(url, now),
      };
      return { ...inherited, id: urlId(url), url, type: 'list', hint };
    });
    this.#enqueue(sitemaps, now);
  }

  /** Enqueues the tasks that the last run left unfinished. `profiles` are those of this run's seeds, by URL. */
  addCarried(carried: readonly CarriedTask[], profiles: ReadonlyMap<string, number>, now: number): void {
    const tasks = carried.flatMap(({ source, failures, rank: _, hint, isOnRedirectTarget, ...task }): NewTask[] => {
      const profile = profiles.get(source);
      if (profile === undefined) return [];
      if (isOnRedirectTarget)
        this.#frontier.hosts.addRedirect({ ...task, origin: originOf(source), profile }, originOf(task.url), false);
      return [{ ...task, profile, id: urlId(task.url), hint: { ...hint, failures } }];
    });
    this.#enqueue(tasks, now);
  }

  /** Takes the place where a seed has ended up into scope. */
  noteSeedAnswer(seed: Task, url: string): void {
    const { scope, seen, status } = this.#frontier;
    if (scope.narrow(seed.url, url)) status.isScopeNarrowed = true;
    if (scope.add(url)) seen.clear();
  }

  /** The links that are in scope and have not been seen before. */
  #unseen({ links, isForbidden }: FoundLinks, inherited: Inherited): string[] {
    const { scope, settings, seen } = this.#frontier;
    // Without maxDepth, a link is handled once, however many pages hold it.
    const depth = settings.maxDepth === undefined ? 0 : inherited.depth;
    return links.filter((url) => {
      const key = seenKey(url, inherited.profile);
      if ((seen.get(key) ?? Infinity) <= depth) return false;
      if (!isForbidden) seen.set(key, depth);
      return scope.has(url);
    });
  }

  #folded(links: NewTask[]): NewTask[] {
    const { settings, tasks } = this.#frontier;
    if (!settings.fold?.length) return links;
    const fold = variantFolder(
      settings.fold,
      (urls) => [...tasks.getMany(urls.map(urlId)).values()].find(({ state }) => state !== 'skipped')?.url,
    );
    return links.map((link) => {
      const url = link.type === 'list' ? link.url : fold(link.url);
      return { ...link, url, id: urlId(url) };
    });
  }

  #countOnly(id: string): void {
    const { seen, stats } = this.#frontier;
    if (seen.get(id) === undefined) stats.known++;
    seen.set(id, 0);
  }

  #newTask(given: NewTask, rank: Ranker, now: number, noYield?: TaskHint['drought']): Task {
    const hint = this.#parts.history.hintOfNew(given.id, noYield ? { ...given.hint, drought: noYield } : given.hint);
    return {
      ...given,
      hint,
      origin: originOf(given.url),
      state: 'ready',
      rank: rank({ url: given.url, hint }, this.#frontier.nextSerial()),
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

  #enqueue(links: readonly NewTask[], now: number, found?: FoundLinks, noYield?: TaskHint['drought']): void {
    const { filters, history, strategy } = this.#parts;
    const { tasks, stats, parameters } = this.#frontier;
    const isNofollow = found?.isForbidden ?? false;
    const byId = new Map<string, NewTask>();
    for (const link of links) if (!byId.has(link.id)) byId.set(link.id, link);
    const known = tasks.getMany([...byId.keys()]);
    const rank = strategy.ranker(
      [...byId.values()].filter(({ id }) => !known.has(id)),
      found?.from ?? null,
    );
    let remaining = known.size < byId.size ? this.#frontier.remainingUrls : 0;
    for (const link of byId.values()) {
      const before = known.get(link.id);
      if (before && (isNofollow || !this.#replaces(link, before))) {
        if (!isNofollow) this.#update(before, link);
        continue;
      }
      if (!before) this.#patterns.see(link.url);
      // Like a link with a tracking parameter, it gets no row: there may be no end of them.
      if (!before && parameters.duplicateOf(link.url)) continue;
      const wasNearer = before && (isOpen(before) || provedNoArticle(before)) && before.depth < link.depth;
      const fresh = this.#newTask(
        wasNearer ? { ...link, depth: before.depth, parent: before.parent } : link,
        rank,
        now,
        noYield,
      );
      const task = isNofollow
        ? ended({ ...fresh, url: fresh.url.slice(0, MAX_URL_LENGTH) }, 'skipped', NOFOLLOW, now)
        : filters.onEnqueue(fresh, now);
      const isRefused = task.state === 'skipped' && !hasCode(task.reason, 'maxPagesPerHost');
      if (isOpen(task)) parameters.claim(task.url);
      if (isRefused && !before && !history.storesRefused(task)) this.#countOnly(task.id);
      else if (before || remaining-- > 0) tasks.put(task, before);
      else stats.leftOut++;
    }
  }

  /** Passes on to a task what a later link to its URL tells. */
  #update(before: Task, link: NewTask): void {
    const task = isOpen(before) && this.#bringsWantedEntry(link, before) ? withLateEntry(before, link) : before;
    if (task !== before) this.#frontier.tasks.put(task, before);
    if (this.#frontier.settings.maxDepth !== undefined) lowerDepth(this.#frontier, task, link);
  }

  #bringsWantedEntry(link: NewTask, before: Task): boolean {
    return bringsEntry(link, before) && this.#parts.filters.ofHint(link.hint, link.profile) === null;
  }

  /** Whether a link to a URL that has a task already is a reason to make that task again. */
  #replaces(link: NewTask, before: Task): boolean {
    const { filters } = this.#parts;
    const isLeased = this.#frontier.leased.has(before.id);
    if (hasCode(before.reason, 'nofollow')) return true;
    if (hasCode(before.reason, 'maxDepth')) return link.depth < before.depth;
    if (before.attempts === 0 && hasCode(before.reason, 'not-article', 'old-list')) {
      return filters.ofHint(link.hint, link.profile) === null && !link.hint?.witnesses?.length;
    }
    // A teaser's date may be that of an event, so a feed's date overrules it.
    const isDatedByFeed = typeof link.hint?.entry?.publishedAt === 'number';
    const wasTakenForOld = before.attempts === 0 && hasCode(before.reason, 'since') && isDatedByFeed;
    if ((provedNoArticle(before) || wasTakenForOld) && this.#bringsWantedEntry(link, before)) return true;
    const isWaiting = before.state === 'ready' && !before.hop && !isSeed(before) && !isLeased;
    if (isWaiting && addsInformation(link, before)) return true;
    // A sitemap that was first found as an ordinary link has the type `page`, and must become a list.
    if (link.hint?.isIndex && before.type === 'page' && !isSeed(before)) return before.state !== 'done' && !isLeased;
    // Another seed's patterns may want what the first seed's left out.
    const wasLeftOut = hasCode(before.reason, 'excluded') && before.hop === null && link.profile !== before.profile;
    return wasLeftOut && filters.ofLink(before.url, link.profile, link.hint) === null;
  }
}
