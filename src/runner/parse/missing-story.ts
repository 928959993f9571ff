// Whether a page in news mode lacks the story that its link promised, so that a schedule should ask for it again.

import type { HtmlDocument } from '../../content/documents/html.ts';
import { isSameHeadline } from '../../content/headlines.ts';
import { isListed } from '../../protocol/hints.ts';
import { BROKEN_OFF, hasCode, type Reason, reason } from '../../protocol/reasons.ts';
import type { ParsedPage } from './parsed-page.ts';

const EMPTY_TRIES = 4;
export const UNRELATED = 'it is short and undated, and is not about the headline under which it was listed';

/** Such a page is mostly a notice, for example on too many requests or on the reader's country. */
export function isUnrelated({ context: { task } }: ParsedPage, document: HtmlDocument): boolean {
  const headline = task.hint?.entry?.title ?? task.hint?.headline;
  return headline !== undefined && document.isUnrelatedTo(headline, task.url);
}

/** Says so if the page may be a notice in unknown words. */
function doubtOf(page: ParsedPage, document: HtmlDocument, kind: string): string | undefined {
  const { fetched, context } = page;
  if (document.isBareMessage) return 'it is only a short message, with no title and no link';
  const { hint } = context.task;
  // A feed makes an article of whatever its link leads to.
  const titles = [document.metadata.title, fetched.scan?.title ?? null];
  const isStory = kind === 'article' && titles.some((title) => isSameHeadline(title, hint?.entry?.title ?? null));
  if (isListed(hint) && !isStory && document.isBriefMessage)
    return 'it is only a short message, with no sign of a story';
  if (kind === 'other' && isListed(hint) && document.hasOnlyHeading) return 'it has nothing but its headline';
  // A link that redirects to something other than an article, such as an offer, mostly always will.
  const isLedAway = (kind !== 'article' || page.noindex) && fetched.url !== context.task.url;
  return !isLedAway && isUnrelated(page, document) ? UNRELATED : undefined;
}

/** Why the page seems to have no story. A shell with a story's markup may have the text there. */
export function lackOf(page: ParsedPage, document: HtmlDocument, kind: string): Reason | undefined {
  if (page.note === BROKEN_OFF) return reason('empty', BROKEN_OFF.detail);
  if (page.note) return hasCode(page.note, 'shell') && document.isBriefMessage ? page.note : undefined;
  const why = document.placeholder?.why ?? doubtOf(page, document, kind);
  return why === undefined ? undefined : reason('empty', why);
}

/** A schedule asks again for an article that came empty. If it stays so, it may be all pictures, and is stored. */
export function awaitsText({ context: { settings, task } }: ParsedPage, kind: string): boolean {
  const isGivenUp = kind === 'article' && task.hint?.wasEmpty && (task.hint.failures ?? 0) >= EMPTY_TRIES;
  return settings.schedule !== undefined && !task.isSeed && !isGivenUp;
}
