// When a changed page may only be standing in for the real one, as a "Back soon" page does.
import { type HollowKind, isNotice } from '../../content/documents/hollow.ts';
import { BROKEN_OFF, formatReason, HOLLOW_REASONS, reason } from '../../protocol/reasons.ts';
import type { UrlHistory } from '../../protocol/url-history.ts';

/** What is compared of one copy of a page. */
export interface Sample {
  hash: string | undefined;
  /** Of the text without its title, which a site's template may keep above a notice. */
  bodyHash: string | undefined;
  title: string;
  /** Of its text. A heading alone counts as none. */
  length: number;
  links: number;
  hollow: HollowKind | undefined;
  /** A server's error has cut it short. */
  isBrokenOff: boolean;
}

export interface Circumstances {
  /** Pages that differed before now show this same text. */
  isShared: boolean;
  /** It is a seed, or no other page has shown yet that its site works. */
  mayBeWholeSite: boolean;
  followsLinks: boolean;
}

const MIN_LINKS = 3;
const MIN_LENGTH = 200;
/** A site that says that it will be back is believed for this long. */
const NOTICE_MS = 7 * 86_400_000;

/** Why the change is in doubt, or null. */
export function doubtOf(before: Sample, after: Sample, circumstances: Circumstances): string | null {
  const { isShared, mayBeWholeSite, followsLinks } = circumstances;
  if (after.hollow && !before.hollow) return HOLLOW_REASONS[after.hollow].detail;
  if (before.length > 0 && after.length === 0) return 'it has lost all of its text';
  if (after.isBrokenOff && !before.isBrokenOff) return BROKEN_OFF.detail;
  if (isShared) return 'several different pages now show the same text';
  if (before.title !== '' && after.title === '' && after.links === 0) return 'it has lost its title and has no link';
  if (!mayBeWholeSite) return null;
  if (followsLinks && before.links >= MIN_LINKS && 2 * after.links < before.links)
    return 'it has lost most of its links';
  const isEmptied = before.length >= MIN_LENGTH && 4 * after.length < before.length && after.title !== before.title;
  return isEmptied ? 'it has lost its title and most of its text' : null;
}

/** A run that found another kind of fault does not agree. */
function isConfirmed(hollow: HollowKind | undefined, history: UrlHistory, now: number): boolean {
  const { unconfirmedAt, unconfirmedAs } = history;
  if (unconfirmedAt === undefined) return false;
  return now - unconfirmedAt >= NOTICE_MS || (hollow === unconfirmedAs && !isNotice(hollow));
}

/** Null once a later run has agreed. Until then, the doubt is added to `history`. */
export function noteOfDoubt(
  history: UrlHistory,
  hollow: HollowKind | undefined,
  doubt: string,
  now: number,
): string | null {
  if (isConfirmed(hollow, history, now)) return null;
  history.unconfirmedAt ??= now;
  history.unconfirmedAs = hollow;
  return formatReason(reason('unconfirmed', `${doubt}, so its last copy is kept until a later run agrees`));
}
