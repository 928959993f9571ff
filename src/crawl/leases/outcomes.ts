// How each outcome in a report changes its task.

import { appendColumns } from '../../archive/columns.ts';
import { hostKey, originOf, urlId } from '../../content/url/url.ts';
import { backoffMs } from '../../platform/retry.ts';
import { hasCode, parseReason, type Reason, reason } from '../../protocol/reasons.ts';
import {
  type FoundLinks,
  firstHop,
  type Hop,
  isSameContent,
  type Outcome,
  type OutcomeOf,
} from '../../protocol/report.ts';
import { mayBeCopy } from '../../protocol/stories.ts';
import type { UrlHistory } from '../../protocol/url-history.ts';
import { againWithEntry, provedNoArticle } from '../frontier/late-entries.ts';
import { lowerTargetDepth } from '../frontier/rescans.ts';
import { backToVariant, ended, isOpen, isSeed, type StoredPage, type Task } from '../frontier/task.ts';
import { settingsFor } from '../link-check/outside-hosts.ts';
import type { HeldLease } from './lease-table.ts';
import type { LeaseParts } from './parts.ts';

type Unchanged = Pick<OutcomeOf<'unchanged'>, 'print' | 'note' | 'endedAt'>;

const UNCHANGED = reason('unchanged', 'it is as an earlier run found it');
/** A page that asks for the login in this many sessions is closed to the user. */
const LOGIN_ATTEMPTS = 3;

function noteOf(text: string | undefined): Reason | null {
  return text === undefined ? null : parseReason(text);
}

/** The outcomes of one report. */
export class Outcomes {
  readonly #parts: LeaseParts;
  readonly #lease: HeldLease;
  readonly #found: readonly FoundLinks[];
  readonly #undecided: ReadonlySet<string>;
  readonly #now: number;
  readonly #pages: string[] = [];
  readonly #hostPages = new Map<string, number>();

  /** The `undecided` tasks stay open although they failed, until a probe has shown whether their host is down. */
  constructor(
    parts: LeaseParts,
    lease: HeldLease,
    found: readonly FoundLinks[],
    undecided: ReadonlySet<string>,
    now: number,
  ) {
    this.#parts = parts;
    this.#lease = lease;
    this.#found = found;
    this.#undecided = undecided;
    this.#now = now;
  }

  /** Applies the outcomes, and removes their tasks from `held`. Returns the ids of the pages that were stored. */
  record(outcomes: readonly Outcome[], held: Map<string, Task>): string[] {
    const { frontier, linkChecker, strategy } = this.#parts;
    for (const outcome of outcomes) {
      const before = held.get(outcome.task);
      held.delete(outcome.task);
      // Another task's redirect may have ended this one already.
      if (!before || !isOpen(before)) continue;
      const attempts = before.attempts + (outcome.kind === 'redirect' ? 0 : 1);
      const startedAt = before.hop && before.startedAt !== null ? before.startedAt : outcome.startedAt;
      const task: Task = { ...before, attempts, startedAt, status: outcome.status ?? null, losses: 0 };
      const finalUrl = outcome.kind === 'page' ? undefined : (outcome.via?.at(-1) ?? before.hop?.url);
      if (finalUrl !== task.hint?.finalUrl) task.hint = { ...task.hint, finalUrl };
      const isCheck = task.hint?.isCheck;
      const after = (isCheck && linkChecker?.afterCheck(task, outcome)) || this.#after(task, outcome, held);
      const isMisjudged = task.hint?.isListedLate && provedNoArticle(after);
      frontier.tasks.put(
        isMisjudged ? againWithEntry(task, strategy.ranker([], null), frontier.nextSerial()) : after,
        before,
      );
      if (isCheck) continue;
      linkChecker?.notePage(task, outcome.references);
      for (const url of [...(before.hop ? [before.hop.url] : []), ...(outcome.via ?? [])]) {
        if (outcome.kind !== 'page' || outcome.url !== url) frontier.redirects.set(urlId(url), task.id);
      }
    }
    for (const [host, added] of this.#hostPages) frontier.addHostPages(host, added);
    return this.#pages;
  }

  #after(task: Task, outcome: Outcome, held: Map<string, Task>): Task {
    const { frontier, history } = this.#parts;
    if (outcome.kind === 'page') return this.#page(task, outcome, held);
    if (outcome.kind === 'redirect') return this.#redirect(task, outcome.hop);
    if (outcome.kind === 'failed' && hasCode(parseReason(outcome.reason), 'login') && task.attempts < LOGIN_ATTEMPTS) {
      frontier.session.noteSignOut();
      return { ...task, origin: originOf(task.url), hop: null };
    }
    if (outcome.kind === 'failed' && outcome.mayPass && task.attempts <= settingsFor(frontier, task.origin).retries) {
      const availableAt = this.#now + backoffMs(task.attempts);
      return { ...task, state: 'deferred', reason: parseReason(outcome.reason), availableAt };
    }
    if (outcome.kind === 'failed' && this.#undecided.has(task.id))
      return { ...task, reason: this.#reasonOf(task, outcome) };
    if (task.hop?.variant?.isCanonical) return backToVariant(task);
    const { endedAt } = outcome;
    if (outcome.kind === 'unchanged') return this.#unchanged(task, history.get(task.id), outcome);
    if (outcome.kind !== 'list')
      return { ...ended(task, outcome.kind, this.#reasonOf(task, outcome), endedAt), hop: null };
    const hint = history.hintOfList(task, outcome, this.#found);
    const note = noteOf(outcome.note) ?? this.#noteOnScope(task);
    return { ...ended(task, 'done', note, endedAt), type: 'list', hop: null, hint };
  }

  /** A link out of scope gets no task, but whoever gives a feed as a seed expects all of its entries. */
  #noteOnScope(task: Task): Reason | null {
    const feed = isSeed(task) && this.#found.find((some) => some.task === task.id && some.source === 'feed');
    if (!feed) return null;
    const taken = new Set(this.#parts.frontier.scope.select(feed, true).map(({ url }) => url));
    const left = feed.leads?.filter(({ url, type }) => type === 'page' && !taken.has(url)) ?? [];
    return left[0]
      ? reason('scope', `entries out of scope were left out: ${left.length}, such as ${left[0].url}`)
      : null;
  }

  /** A refusal may be due to the user's headers, which are not sent to other sites. */
  #reasonOf({ origin, profile }: Task, { status, reason: text }: OutcomeOf<'failed' | 'skipped'>): Reason {
    const why = parseReason(text);
    if (why.code !== 'http' || (status !== 401 && status !== 403)) return why;
    const { profiles, hosts } = this.#parts.frontier;
    const count = (headers: object): number => Object.keys(headers).length;
    if (count(profiles.get(profile).settings.headers) === 0 || count(hosts.headers(origin, profile)) > 0) return why;
    return reason('http', `${why.detail} (the headers were not sent, since ${origin} is no seed's origin)`);
  }

  #unchanged(task: Task, known: UrlHistory | undefined, found: Unchanged): Task {
    const hint = this.#parts.history.hintOfUnchanged(known, found);
    const done = ended(task, 'done', noteOf(found.note) ?? UNCHANGED, found.endedAt);
    return { ...done, type: known?.entries ? 'list' : task.type, hop: null, hint };
  }

  /** Duplicates are found here, by the URL where the redirects ended. */
  #page(task: Task, outcome: OutcomeOf<'page'>, held: Map<string, Task>): Task {
    const { frontier, enqueuer, filters, history } = this.#parts;
    const { url, endedAt } = outcome;
    const { alias = url, variantHash, ...fetched } = outcome.page;
    const host = hostKey(task.origin);
    if (isSeed(task)) enqueuer.noteSeedAnswer(task, url);
    const id = alias === task.url ? task.id : urlId(alias);
    const target = id === task.id ? undefined : frontier.tasks.get(id);
    const known = history.get(id);
    if (target?.page || hasCode(target?.reason, 'unchanged')) return this.#duplicate(task, alias);
    if (known?.kind === 'article') {
      const isDiverted = (url !== task.url && !task.hop?.variant) || undefined;
      return this.#duplicate({ ...task, hint: { ...task.hint, isDiverted } }, alias);
    }

    const twin = isSeed(task) ? undefined : frontier.parameters.compare(url, variantHash);
    if (twin) return { ...ended(task, 'skipped', twin.reason, endedAt), hop: firstHop(twin.url) };

    let result: Task;
    if (isSameContent(known, fetched.print)) {
      result = { ...this.#unchanged(task, known, { print: fetched.print, endedAt }), url };
    } else {
      const refusal = filters.ofPage(task, url, this.#hostPages.get(host) ?? 0);
      if (refusal) return { ...ended(task, 'skipped', refusal, endedAt), hop: null };
      const original = fetched.story && history.claimStory(alias, fetched.story);
      if (original) {
        const why = hasCode(noteOf(fetched.note), 'unrelated')
          ? reason('unrelated', `it is not about its headline, and has the text of ${original.url}`)
          : reason('duplicate', `has the text of ${original.url}`);
        const hint = original.isDoubtful ? { ...task.hint, duplicate: fetched.story } : task.hint;
        return { ...ended(task, 'skipped', why, endedAt), hop: null, hint };
      }
      const page: StoredPage = { ...fetched, pack: this.#lease.id, runner: this.#lease.member };
      if (url !== task.url) page.requestedUrl = task.url;
      if (known?.kind === 'page') page.isChanged = true;
      result = { ...ended(task, 'done', noteOf(page.note), endedAt), url, type: 'page', hop: null, page };
      if (page.columns) frontier.status.columns = appendColumns(frontier.status.columns, page.columns);
      this.#pages.push(id);
      this.#hostPages.set(host, 1 + (this.#hostPages.get(host) ?? 0));
    }
    if (id === task.id) return result;
    held.delete(id);
    const { depth, parent } = target && target.depth < task.depth ? target : task;
    frontier.tasks.put({ ...result, id, depth, parent }, target);
    const hint = history.hintOfRedirect(task, alias, endedAt);
    return { ...ended(task, 'done', reason('redirect', `stored as ${alias}`), endedAt), hop: firstHop(alias), hint };
  }

  #duplicate(task: Task, url: string): Task {
    const { frontier, history } = this.#parts;
    const hint = history.hintOfRedirect(task, url, this.#now);
    if (history.isUnchangedDuplicate(task)) return { ...ended(task, 'done', UNCHANGED, this.#now), hop: null, hint };
    const why = reason('duplicate', `leads to ${url}, which is stored`);
    const skipped = { ...ended(task, 'skipped', why, this.#now), hop: firstHop(url), hint };
    if (frontier.settings.maxDepth !== undefined) lowerTargetDepth(frontier, skipped);
    return skipped;
  }

  /** A redirect that the runner could not follow itself is queued again, under the new origin's rules and permits. */
  #redirect(task: Task, hop: Hop): Task {
    const { frontier, filters } = this.#parts;
    const moved: Task = { ...task, origin: originOf(hop.url), hop };
    const stopped = { ...task, attempts: task.attempts + 1, hop: firstHop(hop.url) };
    const refusal = filters.ofRedirect(task, hop.url);
    const target = frontier.tasks.get(urlId(hop.url));
    const isOther = target?.page
      ? !mayBeCopy(hop.variant ?? { title: null }, { ...target.page.story, title: target.page.title })
      : target?.type === 'list' && !isOpen(target);
    if (hop.variant?.isCanonical && (refusal || isOther)) return backToVariant(moved);
    if (refusal) return ended(stopped, 'skipped', refusal, this.#now);
    if (isSeed(task)) frontier.hosts.addRedirect(task, moved.origin, frontier.settings.sitemaps);
    // With cookies, the chain may only be passing through a page that is stored.
    return hop.cookies.length === 0 && target?.page ? this.#duplicate(stopped, hop.url) : moved;
  }
}
