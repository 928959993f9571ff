// Asks a run's schedule what it knows of a report's URLs, before the transaction that needs the answer.

import { urlId } from '../../content/url/url.ts';
import type { FoundLinks, Report } from '../../protocol/report.ts';
import { storyIds } from '../../protocol/stories.ts';
import type { HistoryLookup, UrlHistories } from '../../protocol/url-history.ts';
import { isTooOld } from '../filters/link-filters.ts';
import type { Frontier } from '../frontier/frontier.ts';
import { seenKey } from '../frontier/seen-links.ts';
import { failedTargetOf, lastCopyOf } from './redirects.ts';

const IDS_PER_CALL = 1000;

export async function lookUpAll(lookUp: HistoryLookup, ids: readonly string[]): Promise<UrlHistories> {
  const distinct = [...new Set(ids)];
  const known: UrlHistories = {};
  for (let start = 0; start < distinct.length; start += IDS_PER_CALL) {
    Object.assign(known, await lookUp(distinct.slice(start, start + IDS_PER_CALL)));
  }
  return known;
}

export class HistoryLookups {
  readonly #frontier: Frontier;
  readonly #lookUp: HistoryLookup;

  constructor(frontier: Frontier, lookUp: HistoryLookup) {
    this.#frontier = frontier;
    this.#lookUp = lookUp;
  }

  /** The links that may yet become tasks. */
  #candidates({ task, links, leads = [] }: FoundLinks): string[] {
    const { scope, profiles, tasks, seen } = this.#frontier;
    const profile = tasks.get(task)?.profile ?? 0;
    const { settings } = profiles.get(profile);
    const listed = leads.filter(
      ({ url, hint }) => !isTooOld(hint, settings.sinceAt) && !hint?.refusal && (hint || scope.has(url)),
    );
    const unseen = links.filter((url) => seen.get(seenKey(url, profile)) === undefined && scope.has(url));
    return [...listed.map(({ url }) => url), ...unseen];
  }

  ofLinks(found: readonly FoundLinks[], more: readonly string[] = []): Promise<UrlHistories> {
    return lookUpAll(this.#lookUp, [...more, ...found.flatMap((some) => this.#candidates(some)).map(urlId)]);
  }

  /** Looks up the report's tasks, pages, stories, sitemaps and links in one go, and then where its tasks once led. */
  async ofReport({ outcomes, slices, found }: Report): Promise<UrlHistories> {
    const pages = outcomes.flatMap((one) => {
      const target = failedTargetOf(one);
      if (one.kind !== 'page') return target ? [urlId(target)] : [];
      const { alias = one.url, story } = one.page;
      return [urlId(alias), ...(story ? storyIds(alias, story) : [])];
    });
    const sitemaps = slices.flatMap(({ robots }) => (robots && 'robots' in robots ? robots.robots.sitemaps : []));
    const known = await this.ofLinks(found, [...outcomes.map(({ task }) => task), ...pages, ...sitemaps.map(urlId)]);
    const targets = outcomes.flatMap(({ task }) => known[task]?.target ?? []).map(urlId);
    const unknown = targets.filter((id) => !known[id]);
    Object.assign(known, await lookUpAll(this.#lookUp, unknown));
    // A redirect says nothing once the page that it led to is gone.
    for (const { task } of outcomes) if (known[task]?.target && !lastCopyOf(task, known)) delete known[task];
    return known;
  }
}
