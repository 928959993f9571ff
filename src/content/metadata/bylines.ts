// The bylines that a page shows, each with a weight for its markup and its place.
import type { Page } from '../page/page.ts';
import { LABEL_LENGTH } from '../page/parts.ts';
import { PUBLISHED, UPDATED } from '../page/words.ts';
import { findDate } from '../page/written-dates.ts';
import { CITED, HEADING, NOT_OWN, PARAGRAPH } from '../page/zones.ts';
import { creditIn, isCreditWord } from './credit-phrases.ts';
import { type Credits, type Line, linksInBlock, type Position, PROFILE_PATH } from './credits.ts';
import { declaredDate } from './date.ts';
import { isGivenName } from './given-names.ts';
import {
  creditsOtherWork,
  isFullName,
  isLogin,
  isPerson,
  isRole,
  isWrittenAsName,
  nameIn,
  splitNames,
} from './names.ts';
import { isOfBook, OTHER_CLASS } from './signature.ts';

/** What else stands beside a date, with capitals. */
const RUBRIC =
  /\b(?:press|news|blog|aktuell|ort\b|read\b|share|comments?\b|kommentar|allgemein|categor|kategor|lesezeit)/i;
/** Beside a date and a street, a name is that of a venue. */
const STREET = /\d (?:\p{Lu}\S+ ){1,2}(?:Street|Road|Avenue|Lane)\b|(?:straße|str\.|platz|gasse|allee) \d/u;
/** They mean "by" in Dutch and in French. */
const ENGLISH_TOO = /^(?:door|par) /i;
/** As in "2 di uova". */
const AMOUNT_OF = /^\d{1,3} \p{Ll}+ \p{Ll}/u;
const MARK_WEIGHTS: Record<Position, number> = { head: 4, above: 3.5, foot: 2.5, body: 2, aside: 1.5 };
const CREDIT_WEIGHTS: Record<Position, number> = { head: 4.5, above: 4, foot: 2.5, body: 0, aside: 0 };
/** A name with nothing to mark it. Any byline near the heading outweighs it. */
export const BARE_WEIGHT = 2.3;
/** A guest has no account, so the markup and the byline name whoever put the story online. */
const GUEST_WEIGHT = 9;
const MAX_MARKS = 12;
const MAX_BLOCKS = 60;

export type Source = 'json-ld' | 'meta' | 'feed' | 'shown';
export type Offer = [source: Source, weight: number, texts: string[]];

/** Whether a name is that of a photographer, a reviewer or someone who is quoted. */
function isOfOtherWork({ blocks }: Page, { names, block, zone }: Credits['marks'][number]): boolean {
  const line = blocks[block]?.line ?? '';
  const label = blocks[block - 1]?.line ?? '';
  if (/(?: by| von|:)$/i.test(label) && creditsOtherWork(`${label} `)) return true;
  if (OTHER_CLASS.test(names) || (zone & CITED && creditIn(line) === null)) return true;
  // A line of several fields may credit the writer too.
  return creditsOtherWork(line) && / by /i.test(line) && !line.includes(' | ');
}

/** As in "Appears in the May issue". Some given names end as such a verb does. */
function startsSentence(text: string): boolean {
  const [, word = ''] = /^(\p{Lu}\p{Ll}+ed|Appears) (?:in|on|with) /u.exec(text) ?? [];
  return word !== '' && !isGivenName(word);
}

export function markOffers(page: Page, { marks, last }: Credits): Offer[] {
  const own = marks
    .filter(({ kind }) => kind === 'author' || kind === 'authorName' || kind === 'byline')
    .filter((mark) => !isOfOtherWork(page, mark));
  const isNear = (position: Position): boolean => position === 'head' || position === 'above';
  const named = own.filter(({ kind, position }) => kind === 'authorName' && isNear(position)).slice(0, 2 * MAX_MARKS);
  const together = named
    .filter(({ block }) => block <= (named[0]?.block ?? 0) + named.length)
    .map(({ value }) => value);
  // An element for a name may hold those of several.
  const innermost = together.filter(
    (text) => !together.some((other) => other !== text && other.includes(' ') && text.includes(other)),
  );
  const far = own.slice(0, MAX_MARKS).filter(({ position, block }) => block > last && position !== 'foot');
  // Well after the story, several names are those of other stories.
  const isList = new Set(far.flatMap(({ value }) => nameIn(value).split(' ', 1)[0] || [])).size > 2;
  const offers = own.slice(0, MAX_MARKS).flatMap((mark): Offer[] => {
    const { kind, position, value } = mark;
    if (isList && far.includes(mark)) return [];
    const isPlain = kind === 'byline' && creditIn(value) === null;
    if (kind !== 'author' && !isWrittenAsName(nameIn(value))) return [];
    if (isPlain && startsSentence(value)) return [];
    const weight = Math.max(MARK_WEIGHTS[position], kind === 'author' && position !== 'aside' ? 3.1 : 0);
    return [['shown', weight - (isPlain ? 0.3 : 0), [value]]];
  });
  // Under the heading, a box about the writer starts with the name.
  const boxed = marks
    .filter(({ kind, position, names }) => kind === 'bio' && position === 'head' && !OTHER_CLASS.test(names))
    .map(({ value }) => value.split(' | ', 1)[0] ?? '')
    .find((name) => isFullName(name) && !isRole(name));
  return [
    ['shown', MARK_WEIGHTS.head + 0.1, innermost.filter(isWrittenAsName)],
    ...offers,
    ['shown', BARE_WEIGHT, [boxed ?? '']],
  ];
}

const isByGuest = (line: string, position: Position, names: string): boolean =>
  position === 'head' &&
  /^(?:this is |dies ist )?(?:an? |ein )?(?:gast\S+ von|guest \S+ by) /i.test(line) &&
  splitNames(names).every(isPerson);

export function lineOffers(
  page: Page,
  credits: Credits,
  { text, position, block, zone }: Line,
  isNamed: boolean,
): Offer[] {
  const { blocks } = page;
  if (creditIn(text) !== null) {
    if (isOfBook(blocks, block) || (page.language.startsWith('en') && ENGLISH_TOO.test(text))) return [];
    if (AMOUNT_OF.test(text)) return [];
    const names = nameIn(text);
    const isSentence = !isWrittenAsName(names) || (/\p{Ll}{3}[.!?]$/u.test(text) && /^\p{Ll}/u.test(names));
    // Markup tells better where a name ends.
    const isMarked = credits.marks.some((mark) => mark.block === block && mark.kind === 'authorName');
    // A login is that of whoever put the story online, where another line names its writer.
    const weight = isByGuest(text, position, names)
      ? GUEST_WEIGHT
      : CREDIT_WEIGHTS[position] - Number(isMarked) - (isLogin(names) ? 0.1 : 0);
    const linked = linkedNames(page, block, names);
    return isSentence && !linked ? [] : [['shown', weight, linked ?? [text]]];
  }
  // The word for a writer may have a line to itself.
  const before = blocks[block - 1]?.text ?? '';
  // A single word after it may as well be a button's, unless the markup has it too.
  const isName = (): boolean =>
    splitNames(text).every(isFullName) || [...page.linkedData.authors, page.metas.get('author')].includes(text);
  if (before.length < LABEL_LENGTH && isCreditWord(before) && isName())
    return [['shown', CREDIT_WEIGHTS[position], [text]]];
  // What follows is weak, and outweighs no person whom the markup names.
  if (isNamed) return [];
  const hasLinks = (blocks[block]?.linkWeight ?? 0) > 0;
  const profiles = linksInBlock(page, block)
    .filter(({ href }) => PROFILE_PATH.test(href))
    .map(({ label }) => label)
    .filter((label) => label.length < LABEL_LENGTH && isWrittenAsName(label));
  if (profiles.length > 0) return [['shown', CREDIT_WEIGHTS[position] - 1, profiles]];
  if (zone & (HEADING | CITED) || hasLinks || STREET.test(text)) return [];
  // With nothing to mark it, a name counts beside a date, or as the line that opens a dated story.
  const fields = text.split(/ (?:[|•·–—-]|\/{1,2}) |,? (?=\d)|(?<=\d{4}) ?, /);
  const name = fields.find((field) => field !== '' && splitNames(field).every(isFullName));
  if (name === undefined || position === 'foot' || UPDATED.test(name) || PUBLISHED.test(name) || RUBRIC.test(name))
    return [];
  const next = blocks[block + 1];
  const beside = name === text && position === 'head' ? [before, next?.text ?? ''] : [text.replace(name, '')];
  const isDated =
    beside.some((one) => (name !== text || one.length < 30) && findDate(one) !== null) ||
    credits.marks.some((mark) => mark.kind === 'time' && mark.block === block);
  const opens =
    name === text &&
    (zone & (PARAGRAPH | NOT_OWN)) === PARAGRAPH &&
    next?.start === credits.openings[0] &&
    declaredDate(page) !== null;
  return [['shown', (isDated || opens) && !hasCommonWord(page, name, block) ? BARE_WEIGHT : 1, [name]]];
}

/**
 * The link that `names` start with, if only styles set it apart from what follows, such as a post's categories. Links
 * to further writers count too.
 */
function linkedNames(page: Page, block: number, names: string): string[] | undefined {
  const links = linksInBlock(page, block).filter(({ weight, label }) => weight > 0 && label.length < LABEL_LENGTH);
  const profiles = links.filter(({ href }) => PROFILE_PATH.test(href));
  const writers = profiles.map(({ label }) => label);
  // A second link to one profile is a picture's initials, a biography or a feed.
  const count = new Set(profiles.map(({ href }) => PROFILE_PATH.exec(href)?.[0])).size;
  if (count > 1 && count === writers.length && names.startsWith(writers.join(' '))) return writers;
  const labels = links.map(({ label }) => label);
  const runsOn = (rest: string, next = ''): boolean => /^\p{L}/u.test(rest) || `${rest} `.startsWith(` ${next} `);
  const first = labels.find(
    (label, at) => isFullName(label) && names.startsWith(label) && runsOn(names.slice(label.length), labels[at + 1]),
  );
  return first === undefined ? undefined : [first];
}

/** "Key Takeaways" is written like a name, but the title or the text has its words too, in lower case. */
function hasCommonWord({ blocks, title }: Page, name: string, from: number): boolean {
  const text = ` ${title.toLowerCase()} ${blocks
    .slice(from, from + MAX_BLOCKS)
    .map(({ start }) => start)
    .join(' ')}`;
  return (
    !/\p{Ll}/u.test(name) ||
    name
      .split(/[ /,]+/)
      .some((word) => word.length > 2 && /^\p{Lu}/u.test(word) && text.includes(` ${word.toLowerCase()} `))
  );
}
