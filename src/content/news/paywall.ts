// Whether a page's markup says that a paywall cuts its story. Many sites mark a story as paid and send all of it.
import { matcher } from '../extract/selectors.ts';
import type { ParsedPage } from '../html/parsed-page.ts';
import { findAll, lineOf } from '../html/tree.ts';
import type { Page } from '../page/page.ts';
import { articleAround } from '../page/parts.ts';
import { setOf } from '../page/words.ts';
import { COMMENTS, MENU, NOT_OWN, PAYWALL } from '../page/zones.ts';

export interface Paywall {
  why: string;
  /** A text with this many characters is taken to be the whole story. */
  wholeLength: number;
}

/** Few stories show more than this before their paywall. */
const LONGEST_PREVIEW = 3000;
/** A paid part with less text holds only the offer. */
const SHORTEST_PAID_PART = 600;
const TIER_METAS = ['article:content_tier', 'og:article:content_tier'];
const LOCKED = setOf('locked premium paid');
const OFFER =
  /subscri|sign in|log in|\bmember|continue reading|\babo(?!ut|ve|ard|rt|li|de|und)|weiterlesen|anmelden|suscr|assin|abbona|prenumer|lees verder|inloggen|wykup|czyta[ćj] dalej|подпис|会員|订阅|訂閱|구독/i;

const SPEAKS_TO_READER = /subscri|unlimited|\b(?:our|your|unsere[mnr]?|ihre?[mnr]?|notre|votre)\b/i;

/** Ask before the content is extracted, which changes the tree. */
export function paywallOf(parsed: ParsedPage, page: Page): Paywall | null {
  const { linkedData, metas } = page;
  const isLocked = TIER_METAS.some((name) => LOCKED.has(metas.get(name)?.toLowerCase() ?? ''));
  if (linkedData.isPaid || page.isPaid || isLocked) {
    const paidText = paidTextOf(parsed, linkedData.paidParts);
    const paid = paidText.length;
    const isCut = OFFER.test(paidText.slice(-SHORTEST_PAID_PART)) && hasOffer(page);
    const stated = Math.max(paid, linkedData.articleBody?.length ?? 0);
    // Captions and boxes are within the paid part, and not in the text.
    const wholeLength =
      paid >= SHORTEST_PAID_PART && !isCut
        ? Math.min(paid / 2, LONGEST_PREVIEW)
        : Math.max(stated / 2, LONGEST_PREVIEW);
    return { why: 'its markup says that the story is for subscribers, so the text may be only its start', wholeLength };
  }
  return hasOffer(page)
    ? { why: 'a paywall follows the text, which may be only the start of the story', wholeLength: LONGEST_PREVIEW }
    : null;
}

function hasOffer(page: Page): boolean {
  const { blocks, heading } = page;
  const top = heading?.block ?? Infinity;
  // Within the story's own `article`, the offer may be an aside.
  const storyEnd = articleAround(page, top)?.to ?? 0;
  const offers = blocks.filter(
    ({ zone }, at) => zone & PAYWALL && at > top && !(zone & (at < storyEnd ? COMMENTS | MENU : NOT_OWN)),
  );
  // Some sites give that class to the story itself.
  const paragraphs = offers.filter(({ text }) => text === '');
  const isSalesTalk = paragraphs.length <= 1 && paragraphs.every(({ start }) => SPEAKS_TO_READER.test(start));
  return isSalesTalk && offers.some(({ text }) => OFFER.test(text));
}

/** Why the text may be only the story's start, or null if it is long enough to be all of it. */
export function whyCut(paywall: Paywall | null, text: string): string | null {
  return paywall && text.length < paywall.wholeLength ? paywall.why : null;
}

function paidTextOf(parsed: ParsedPage, selectors: string[]): string {
  if (selectors.length === 0) return '';
  try {
    const parts = findAll(parsed.whole().root, matcher(selectors.join()), false);
    return parts.map(lineOf).join('');
  } catch {
    // The selector is invalid, or the page is too large to search.
    return '';
  }
}
