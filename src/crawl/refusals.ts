// Why a crawl's own rules keep a URL from being fetched or stored. Each method gives a reason, or null.
import { mayBeAccepted, typeByEnding } from '../content/media.ts';
import { trapReason } from '../content/traps.ts';
import { hostKey, hostnameOf, MAX_URL_LENGTH, originOf } from '../content/url.ts';
import { nameRefusal, privateKind } from '../hosts/addresses.ts';
import { reason } from './reasons.ts';
import type { CrawlStore } from './store.ts';
import { ended, isSeed, nextUrl, type Task } from './task.ts';

type Lineage = Pick<Task, 'profile' | 'hint'>;

export class Refusals {
  readonly #store: CrawlStore;

  constructor(store: CrawlStore) {
    this.#store = store;
  }

  /** For following a link to `url`, which is in scope. */
  ofLink(url: string, { profile, hint }: Lineage): string | null {
    const trap = trapReason(url);
    if (trap !== null) return reason('trap', trap);
    const patterns = this.#store.profiles.get(profile);
    if (hint?.isIndex) return patterns.checkExcluded(url);
    const type = typeByEnding(url);
    const isUnwanted = type !== null && !mayBeAccepted(type, this.#store.settings.accept);
    return (
      patterns.check(url) ??
      (isUnwanted ? reason('content-type', `its ending says ${type}, which is not in accept`) : null)
    );
  }

  ofAddress(url: string): string | null {
    const host = hostnameOf(url);
    const refusal = privateKind(host) && nameRefusal(host, this.#store.reachOf(originOf(url)));
    return refusal && reason('address', refusal);
  }

  /** For going on from a task to where it redirects. */
  ofHop(task: Task, url: string): string | null {
    if (isSeed(task)) return null;
    if (!task.hint?.isFree && !this.#store.scope.has(url)) return reason('scope', `redirects out of scope, to ${url}`);
    const refusal = this.ofLink(url, task);
    return refusal && `${refusal} (redirects to ${url.slice(0, 300)})`;
  }

  /** For storing a page. A lease holds no room for a list that proves to be one. `uncounted` are its host's in this commit. */
  ofPage(task: Task, url: string, uncounted: number): string | null {
    const { settings, status, scope } = this.#store;
    if (status.tally.pages >= settings.maxPages) {
      return reason('maxPages', `the limit of ${settings.maxPages} pages was reached`);
    }
    if (this.#store.roomOn(hostKey(task.origin)) <= uncounted) return this.#hostIsFull();
    if (task.type === 'page' || isSeed(task)) return null;
    return scope.has(url)
      ? this.ofLink(url, { ...task, hint: null })
      : reason('scope', 'it is no list, and out of scope');
  }

  #hostIsFull(): string {
    return reason('maxPagesPerHost', `the host has given its ${this.#store.settings.maxPagesPerHost} pages`);
  }

  /** The task, ended if its host forbids it or has given all the pages that it may. */
  vetted(task: Task, now: number): Task {
    const refusal = this.#store.origins.refusal(task.origin, nextUrl(task), now);
    if (refusal) return ended(task, refusal.state, refusal.reason, now);
    if (task.type === 'list' || this.#store.roomOn(hostKey(task.origin)) > 0) return task;
    return ended(task, 'skipped', this.#hostIsFull(), now);
  }

  /** A new link's task, ended if anything stands against it. */
  judged(task: Task, now: number): Task {
    const { maxDepth = Infinity } = this.#store.settings;
    const tooDeep = task.depth > maxDepth ? reason('maxDepth', `more than ${maxDepth} links from a seed`) : null;
    const refusal = this.ofLink(task.url, task) ?? this.ofAddress(task.url) ?? tooDeep;
    if (refusal === null) return this.vetted(task, now);
    return ended({ ...task, url: task.url.slice(0, MAX_URL_LENGTH) }, 'skipped', refusal, now);
  }
}
