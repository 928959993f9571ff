// Which links in scope a crawl follows. Each filter gives the reason why it does not, or null.

import { mayBeAccepted, typeByEnding } from '../../content/media.ts';
import { isLogoutUrl } from '../../content/session/logout.ts';
import { type PatternCheck, patternCheck } from '../../content/url/patterns.ts';
import { trapReason } from '../../content/url/traps.ts';
import { MAX_URL_LENGTH } from '../../content/url/url.ts';
import type { TaskHint } from '../../protocol/hints.ts';
import type { Settings } from '../../protocol/options.ts';
import { type Reason, reason } from '../../protocol/reasons.ts';
import { holdsCredentials } from '../../protocol/session/session.ts';
import { sinceFor } from '../../protocol/since.ts';
import { isoTime } from '../../protocol/views.ts';

/** The settings that filter links, with their patterns compiled. */
export interface LinkRules {
  accept: Settings['accept'];
  check: PatternCheck;
  checkExcluded: PatternCheck;
  /** Like `checkExcluded`, with the regular expressions too. */
  checkAllExcluded: PatternCheck;
  holdsCredentials: boolean;
}

type LinkFilter = (url: string, hint: TaskHint | null, rules: LinkRules) => Reason | null;

export function linkRules(
  settings: Pick<Settings, 'accept' | 'include' | 'exclude' | 'regex' | 'headers' | 'cookies' | 'login'>,
): LinkRules {
  const { accept, exclude, regex } = settings;
  const checkAllExcluded = patternCheck({ include: [], exclude, regex: regex && { ...regex, include: [] } });
  return {
    accept,
    check: patternCheck(settings),
    checkExcluded: patternCheck({ include: [], exclude }),
    checkAllExcluded,
    holdsCredentials: holdsCredentials(settings, settings.headers),
  };
}

export const LOGOUT: Reason = reason('logout', 'it would end the session');

const logouts: LinkFilter = (url, _, rules) => (rules.holdsCredentials && isLogoutUrl(url) ? LOGOUT : null);

const traps: LinkFilter = (url, hint) => {
  // A check finds no links, so it cannot be led on.
  const trap = hint?.isCheck && url.length <= MAX_URL_LENGTH ? null : trapReason(url);
  return trap === null ? null : reason('trap', trap);
};

const patterns: LinkFilter = (url, hint, { check, checkExcluded, checkAllExcluded }) => {
  const mismatch = hint?.isCheck ? checkAllExcluded(url) : hint?.isIndex ? checkExcluded(url) : check(url);
  return mismatch === null ? null : reason('excluded', mismatch);
};

const fileTypes: LinkFilter = (url, hint, { accept }) => {
  const type = hint?.isIndex || hint?.isCheck ? null : typeByEnding(url);
  if (type === null || mayBeAccepted(type, accept)) return null;
  return reason('content-type', `its ending says ${type}, which is not in accept`);
};

/** A new URL filter goes here. The first filter that gives a reason decides. */
const LINK_FILTERS: readonly LinkFilter[] = [logouts, traps, patterns, fileTypes];

export function filterLink(url: string, hint: TaskHint | null, rules: LinkRules): Reason | null {
  for (const filter of LINK_FILTERS) {
    const refusal = filter(url, hint, rules);
    if (refusal) return refusal;
  }
  return null;
}

export function isTooOld(hint: TaskHint | null | undefined, sinceAt: number | undefined): boolean {
  return (hint?.latestAt ?? Infinity) < sinceFor(hint, sinceAt);
}

/** Filters a link by what its list said of it. */
export function filterByHint(hint: TaskHint, sinceAt: number | undefined): Reason | null {
  if (isTooOld(hint, sinceAt)) return reason('since', `it dates from ${isoTime(hint.latestAt as number)} or before`);
  if (hint.isSpent) return reason('old-list', 'the list that leads to it has no more articles that are wanted');
  if (hint.isPeripheral) return reason('old-list', 'it is an archive or a tag, and only recent articles are wanted');
  return hint.refusal === undefined ? null : reason('not-article', hint.refusal);
}
