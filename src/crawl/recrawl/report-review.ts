// Completes a runner's report with what only the schedule's history and the stored copies can tell.

import { readStoredText, type TextPorts } from '../../archive/stored-text.ts';
import { isHtml } from '../../content/sniff.ts';
import { originOf, urlId } from '../../content/url/url.ts';
import { Mutex } from '../../platform/mutex.ts';
import { followsAllLinks } from '../../protocol/options.ts';
import { formatReason, reason } from '../../protocol/reasons.ts';
import type { FoundLinks, Outcome, OutcomeOf, Report } from '../../protocol/report.ts';
import { storyOf } from '../../protocol/stories.ts';
import type { HistoryLookup, RecordLocation, UrlHistories, UrlHistory } from '../../protocol/url-history.ts';
import type { Frontier } from '../frontier/frontier.ts';
import { isSeed } from '../frontier/task.ts';
import type { HistoryLookups } from './history-lookup.ts';
import { editedLinks, linkEdits } from './link-edits.ts';
import { lastCopyUnread, PageComparison } from './page-comparison.ts';
import { forEachRead } from './reads.ts';
import { failedTargetOf } from './redirects.ts';
import { isTemporaryRedirect } from './retries.ts';

export interface LookupPorts extends TextPorts {
  /** The run's own id. */
  crawl: string;
  lookUp: HistoryLookup;
  /** Reads a page from its pack and gives its links. */
  readLinks(location: RecordLocation): Promise<Iterable<string>>;
}

/** A page that may only stand in for the real one leads to no new page, such as a login or a parked domain's adverts. */
function trustedLinks({ outcomes, found }: Report, known: UrlHistories): FoundLinks[] {
  const doubted = new Set(outcomes.filter((one) => one.kind === 'unchanged' && one.note).map(({ task }) => task));
  return found.map((some) =>
    doubted.has(some.task) ? { ...some, links: some.links.filter((url) => known[urlId(url)]) } : some,
  );
}

export class ReportReview {
  /** How many reports are being reviewed, or wait for that. */
  pending = 0;
  readonly #frontier: Frontier;
  readonly #ports: LookupPorts;
  readonly #lookups: HistoryLookups;
  readonly #comparison: PageComparison;
  /** Reports are handled one at a time, so that together they stay within the connection limit. */
  readonly #reads = new Mutex();

  constructor(frontier: Frontier, ports: LookupPorts, lookups: HistoryLookups) {
    this.#frontier = frontier;
    this.#ports = ports;
    this.#lookups = lookups;
    this.#comparison = new PageComparison(frontier, ports);
  }

  async review(given: Report): Promise<{ report: Report; known: UrlHistories }> {
    const outcomes = structuredClone(given.outcomes);
    const report = { ...given, outcomes };
    const isNews = this.#frontier.settings.mode === 'news';
    const locate = ({ url, page: { record, contentType, encoding, rendered } }: OutcomeOf<'page'>): RecordLocation => {
      return { crawl: this.#ports.crawl, url, pack: report.lease, span: record, contentType, encoding, rendered };
    };
    if (isNews) await this.#inTurn(() => forEachRead(outcomes, (one) => this.#addStory(one, locate)));
    const known = await this.#lookups.ofReport(report);
    const stored: FoundLinks[] = [];
    await this.#inTurn(async () => {
      if (!isNews) await this.#comparison.review(outcomes, known, locate);
      await forEachRead([...outcomes.entries()], async ([index, outcome]) => {
        const [history, found] = [known[outcome.task], report.found.filter(({ task }) => task === outcome.task)];
        if (outcome.kind === 'list' && isNews) this.#noteEmptySeed(outcome, history, found);
        if (outcome.kind === 'unchanged' && history) await this.#noteLinks(outcome, history, found);
        if (!isNews) stored.push(...this.#linkToTarget(outcome, known));
        if (history) outcomes[index] = await this.#addStoredLinks(outcome, history, stored);
      });
    });
    const more = await this.#lookups.ofLinks(stored);
    return { report: { ...report, found: [...trustedLinks(report, known), ...stored] }, known: { ...more, ...known } };
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.pending++;
    return this.#reads.run(work).finally(() => this.pending--);
  }

  /** A member of the first release sends no story. An article that cannot be read back is stored without one. */
  async #addStory(outcome: Outcome, locate: (outcome: OutcomeOf<'page'>) => RecordLocation): Promise<void> {
    if (outcome.kind !== 'page' || outcome.page.story || !isHtml(outcome.page.contentType)) return;
    const { tasks, profiles } = this.#frontier;
    const { profile = 0, hint } = tasks.get(outcome.task) ?? {};
    const options = profiles.get(profile).settings;
    const text = await readStoredText(locate(outcome), options, this.#ports).catch(() => null);
    if (text)
      outcome.page.story = storyOf({ ...text, publishedAt: text.publishedAt ?? hint?.entry?.publishedAt ?? null });
  }

  /** This finds a notice in any language. With no validators, the next run finds it again. */
  #noteEmptySeed(outcome: OutcomeOf<'list'>, known: UrlHistory | undefined, found: readonly FoundLinks[]): void {
    const { tasks, scope, origins, settings } = this.#frontier;
    const task = tasks.get(outcome.task);
    // A news sitemap is empty after two days without an article.
    const isSound = found.some(({ source, leads }) => source === 'sitemap' || (source && leads));
    if (!task || !isSeed(task) || isSound) return;
    const allowed = found.filter(({ isForbidden }) => !isForbidden);
    const leads = allowed.flatMap((some) => some.leads ?? []).filter(({ hint }) => !hint?.refusal);
    if (
      leads.some(({ url, type, hint }) => type === 'page' || (!known?.hasArticles && (hint?.isFree || scope.has(url))))
    )
      return;
    // A front page that has never named anything, or says nofollow, is no loss to a site whose sitemap names the articles.
    const isForbidden = allowed.length < found.length;
    const isNoLoss =
      (isForbidden || (!known?.hasArticles && !known?.lists?.length)) && origins.get(originOf(outcome.url)).hasSitemap;
    // That sitemap may be withdrawn, so a run that relies on it judges the page again.
    if (!isNoLoss || settings.sitemaps) outcome.validators = undefined;
    if (isNoLoss) return;
    const lack = known?.hasArticles ? 'it no longer lists any article' : 'it lists no article and no section';
    const detail = isForbidden ? 'it says nofollow, so its links may not be followed' : lack;
    outcome.note ??= formatReason(reason('empty', detail));
  }

  /** Remembers how an unchanged page's links have changed, so that its new validators can be kept. */
  async #noteLinks(outcome: OutcomeOf<'unchanged'>, known: UrlHistory, found: readonly FoundLinks[]): Promise<void> {
    if (!outcome.hasAllLinks || !known.copy) return;
    const stored = await this.#ports.readLinks(known.copy).catch(() => null);
    const links = found.flatMap((some) => (some.isForbidden ? [] : some.links));
    const edits = stored && linkEdits(stored, links);
    if (edits) Object.assign(known, { linkEdits: edits, linksHash: outcome.print?.linksHash });
  }

  /** Whether the answer lacks the links that the page or list has. A seed in doubt keeps the run away from its site. */
  #lacksLinks(outcome: Outcome): boolean {
    if (outcome.kind === 'failed') return outcome.status !== 404 && outcome.status !== 410;
    if (outcome.kind === 'skipped') return /^(?:content-type|maxBytes):/.test(outcome.reason);
    if (outcome.kind === 'redirect')
      return isTemporaryRedirect(outcome.status) && !this.#frontier.scope.has(outcome.hop.url);
    if (outcome.kind === 'list') return /^(?:empty|shell):/.test(outcome.note ?? '');
    if (outcome.kind !== 'unchanged') return false;
    return outcome.note ? this.#frontier.tasks.get(outcome.task)?.parent !== null : outcome.status === 304;
  }

  /** A stored page that a failing task led to, now or in the last run, is asked for under its own address. */
  #linkToTarget(outcome: Outcome, known: UrlHistories): FoundLinks[] {
    const { task } = outcome;
    const before = this.#lacksLinks(outcome) ? known[task]?.target : undefined;
    const links = [failedTargetOf(outcome), before].flatMap((url) => (url && known[urlId(url)]?.copy ? url : []));
    return links.length > 0 ? [{ task, from: this.#frontier.tasks.get(task)?.url ?? '', links }] : [];
  }

  /** Without the stored links of an unchanged or failing page, the pages that it links to would seem gone. */
  async #addStoredLinks(outcome: Outcome, known: UrlHistory, found: FoundLinks[]): Promise<Outcome> {
    const { task } = outcome;
    if (!this.#lacksLinks(outcome)) return outcome;
    if (known.lists) found.push({ task, from: known.url ?? '', links: [], leads: known.lists });
    if (known.entries) found.push({ task, from: known.url ?? '', links: [], ...known.entries });
    if (!known.copy || !followsAllLinks(this.#frontier.settings)) return outcome;
    try {
      const links = editedLinks(await this.#ports.readLinks(known.copy), known.linkEdits);
      found.push({ task, from: known.copy.url, links });
      return outcome;
    } catch {
      // A retry sends no conditional headers, so it gets the whole page.
      return outcome.kind === 'unchanged' ? lastCopyUnread(outcome) : outcome;
    }
  }
}
