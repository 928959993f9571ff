// Applies the filters, robots.txt and the crawl's limits when a task is enqueued, dequeued, redirected and stored.

import { hostKey, hostnameOf, MAX_URL_LENGTH, originOf } from '../../content/url/url.ts';
import { nameRefusal, privateKind } from '../../hosts/addresses.ts';
import type { TaskHint } from '../../protocol/hints.ts';
import type { TaskType } from '../../protocol/lease.ts';
import type { Settings } from '../../protocol/options.ts';
import { hasCode, type Reason, type ReasonCode, reason } from '../../protocol/reasons.ts';
import { firstHop } from '../../protocol/report.ts';
import { filterByHint, filterLink, LOGOUT } from '../filters/link-filters.ts';
import type { Frontier } from './frontier.ts';
import { filterNoYield } from './no-yield-limit.ts';
import type { CrawlStrategy } from './strategy.ts';
import { backToVariant, ended, isSeed, nextUrl, type Task } from './task.ts';

export class TaskFilters {
  readonly #frontier: Frontier;
  readonly #strategy: CrawlStrategy;

  constructor(frontier: Frontier, strategy: CrawlStrategy) {
    this.#frontier = frontier;
    this.#strategy = strategy;
  }

  /** Why a link to `url`, which is in scope, is not followed. */
  ofLink(url: string, profile: number, hint: TaskHint | null = null): Reason | null {
    if (this.#frontier.session.isLogout(url)) return LOGOUT;
    return filterLink(url, hint, this.#frontier.profiles.get(profile).rules);
  }

  ofHint(hint: TaskHint | null | undefined, profile: number): Reason | null {
    if (!hint) return null;
    return filterByHint(hint, this.#frontier.profiles.get(profile).settings.sinceAt) ?? filterNoYield(hint);
  }

  /** The SSRF guard. */
  ofAddress(url: string): Reason | null {
    const host = hostnameOf(url);
    const refusal = privateKind(host) && nameRefusal(host, this.#frontier.addressPolicyOf(originOf(url)));
    return refusal ? reason('address', refusal) : null;
  }

  /** Why a task's redirect to `url` is not followed. */
  ofRedirect(task: Task, url: string): Reason | null {
    if (isSeed(task)) return this.ofAddress(url);
    if (!task.hint?.isFree && !this.#frontier.scope.has(url))
      return reason('scope', `redirects out of scope, to ${url}`);
    const refusal = this.ofLink(url, task.profile, task.hint);
    if (!refusal) return this.ofAddress(url);
    return reason(refusal.code as ReasonCode, `${refusal.detail} (redirects to ${url.slice(0, 300)})`);
  }

  /**
   * Why a page that was fetched is not stored. A list task can turn out to be a page, which its lease did not count
   * against the limits. `uncounted` is the number of its host's pages that came before it in the same commit.
   */
  ofPage(task: Task, url: string, uncounted: number): Reason | null {
    const frontier = this.#frontier;
    if (frontier.remainingPages <= 0) return pageLimit(frontier.settings);
    if (frontier.remainingOn(hostKey(task.origin)) <= uncounted) return this.#hostLimit();
    if (task.hint?.isGuess) return reason('content-type', 'it is no sitemap');
    if (task.type === 'page' || isSeed(task) || task.hop?.variant) return null;
    return frontier.scope.has(url)
      ? this.ofLink(url, task.profile)
      : reason('scope', 'it is no list, and out of scope');
  }

  #outage(origin: string): { state: 'failed'; reason: Reason } | null {
    const cause = this.#frontier.health.get(origin)?.givenUp;
    if (cause === undefined) return null;
    if (this.#frontier.origins.get(origin).isOutside) return { state: 'failed', reason: reason('refused', cause) };
    return {
      state: 'failed',
      reason: reason('outage', `${hostKey(origin)} stayed down for longer than maxOutageMs (${cause})`),
    };
  }

  #hostLimit(): Reason {
    return reason('maxPagesPerHost', `the host has given its ${this.#frontier.settings.maxPagesPerHost} pages`);
  }

  /** A new link's task, ended if any filter refuses it. */
  onEnqueue(task: Task, now: number): Task {
    const { url, profile, hint, depth } = task;
    const { maxDepth = Infinity } = this.#frontier.settings;
    const tooDeep = depth > maxDepth ? reason('maxDepth', `more than ${maxDepth} links from a seed`) : null;
    const refusal = this.ofLink(url, profile, hint) ?? this.ofAddress(url) ?? this.ofHint(hint, profile) ?? tooDeep;
    if (refusal === null) return this.onDequeue(task, now);
    return ended({ ...task, url: url.slice(0, MAX_URL_LENGTH) }, 'skipped', refusal, now);
  }

  /** Returns the same object if the task may be fetched. Rules and limits may have changed while it waited. */
  onDequeue(task: Task, now: number): Task {
    const { origins, tasks } = this.#frontier;
    const refusal = origins.refusal(task.origin, nextUrl(task), now) ?? this.#outage(task.origin);
    if (refusal)
      return task.hop?.variant?.isCanonical ? backToVariant(task) : ended(task, refusal.state, refusal.reason, now);
    const { parameters, scope, status } = this.#frontier;
    const isExempt = isSeed(task) || task.hint?.isCheck;
    const twin = isExempt || task.hop ? undefined : parameters.duplicateOf(task.url);
    if (twin) return { ...ended(task, 'skipped', twin.reason, now), hop: firstHop(twin.url) };
    if (status.isScopeNarrowed && !isExempt && !task.hint?.isFree && !scope.has(task.url)) {
      return ended(task, 'skipped', reason('scope', 'a seed proved to be a folder, and it lies outside that'), now);
    }
    if (task.hint?.witnesses?.some((id) => hasCode(tasks.get(id)?.reason, 'since'))) {
      return ended(
        task,
        'skipped',
        reason('old-list', 'the page before it already has articles older than since'),
        now,
      );
    }
    return this.remainingFor(task.type, hostKey(task.origin)) > 0
      ? task
      : ended(task, 'skipped', this.#hostLimit(), now);
  }

  /** How many more tasks of this type `maxPagesPerHost` lets the host have. */
  remainingFor(type: TaskType, host: string): number {
    return type === 'page' || this.#strategy.hostLimitAppliesToLists ? this.#frontier.remainingOn(host) : Infinity;
  }
}

export function pageLimit({ maxPages }: Settings): Reason {
  return reason('maxPages', `the limit of ${maxPages} pages was reached`);
}
