// Which of a list's links are worth a task. It reads no tasks and changes nothing.

import { hash } from 'node:crypto';
import { roleByAddress } from '../../content/page/address.ts';
import { type Profile, type Settings, wantsRecentOnly } from '../../protocol/options.ts';
import { isTooOld } from '../filters/link-filters.ts';
import type { History } from '../frontier/history.ts';
import type { Candidate, CrawlStrategy } from '../frontier/strategy.ts';
import { isSeed, type Task } from '../frontier/task.ts';
import { hasNewEntry, isRepublished } from '../recrawl/retries.ts';

/** A link that was taken for an article, and proved to be a list in an earlier run. A new feed entry overrules that. */
function corrected(link: Candidate, source: Task, history: History): Candidate {
  const known = history.get(link.id);
  if (link.type === 'list' || known?.kind !== 'list' || hasNewEntry(known, link.hint)) return link;
  return { ...link, type: 'list', hint: isSeed(source) ? undefined : { at: link.hint?.at, isAside: true } };
}

/**
 * Separates the links that a schedule already knows. A list's next page is worth reading only if this page has wanted
 * articles that differ from those of the page before. Identical ones would come from a sidebar.
 */
export function selectLinks(
  { own, settings }: { own: Profile; settings: Settings },
  history: History,
  source: Task,
  links: Candidate[],
): ReturnType<CrawlStrategy['selectLinks']> {
  const all = links.map((link) => corrected(link, source, history));
  const isKnown = ({ id, hint }: Candidate): boolean => {
    const known = history.get(id);
    if (!known || isRepublished(known, hint)) return false;
    // After an outage, only this run may reach back far enough, so no list rests in it.
    if (own.sinceAt !== undefined && known.expiresAt !== undefined && known.dueAt === undefined) return false;
    return ['article', 'other', 'dead'].includes(known.kind);
  };
  const unknown = all.filter((link) => !isKnown(link));
  // Where headlines are too short to be recognised, any link that is not classified otherwise may be an article.
  const mayBeArticle = all.some(({ type }) => type === 'page')
    ? ({ type }: Candidate): boolean => type === 'page'
    : ({ id, url, hint }: Candidate): boolean =>
        !history.get(id) && !hint?.isNext && !hint?.isIndex && !hint?.refusal && roleByAddress(url) === null;
  const articles = unknown.filter((link) => mayBeArticle(link) && !isTooOld(link.hint, settings.sinceAt));
  const isRecentOnly = wantsRecentOnly(settings);
  const articlesHash = hash(
    'sha1',
    articles
      .map(({ id }) => id)
      .sort()
      .join(),
    'base64url',
  ).slice(0, 11);
  const hasNewArticles = articles.length > 0 && articlesHash !== source.hint?.articles;

  const undated = articles.filter(({ hint }) => hint?.latestAt === undefined);
  // Where most links are dated, the others are in a sidebar, and their age says nothing of the next page.
  const needsProbe = settings.sinceAt !== undefined && 2 * undated.length >= articles.length;
  const dateProbe = needsProbe ? undated[undated.length >> 1]?.id : undefined;
  const witnesses = [dateProbe, source.hint?.witnesses?.[0]].filter((id) => id !== undefined);
  const wanted = unknown.map((link): Candidate => {
    if (!link.hint?.isNext && !(link.hint?.isAside && isRecentOnly)) return link;
    const isWorthIt = hasNewArticles && (link.hint.isNext || !source.hint?.isAside);
    return {
      ...link,
      hint: { ...link.hint, ...(isWorthIt ? { articles: articlesHash, witnesses } : { isSpent: true }) },
    };
  });
  return { wanted, known: all.filter(isKnown) };
}
