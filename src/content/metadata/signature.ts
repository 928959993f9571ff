// Who signs a story that has no byline. Each way of signing counts only where it names one writer, as teasers name many.
import type { Page } from '../page/page.ts';
import { type Block, LABEL_LENGTH, type Link, type Place } from '../page/parts.ts';
import { squeeze } from '../page/words.ts';
import { findDate } from '../page/written-dates.ts';
import { ASIDE, CITED, CODE, COMMENTS, FOREIGN, HEADING, MENU, OVERLAY } from '../page/zones.ts';
import { creditIn, isAboutPost } from './credit-phrases.ts';
import { type Credits, type Line, linksInBlock, PROFILE_PATH } from './credits.ts';
import { isGivenName } from './given-names.ts';
import { isFullName, isPerson, nameIn, splitNames } from './names.ts';
import { beforeControls } from './no-names.ts';
import { SEVERAL_HOLDERS } from './owner.ts';

/** How many blocks from either end of the story a signature may be. */
const REACH = 20;
const ABOUT = /^(?:about|über|à propos de|sobre|meet)(?: (?:the author|den autor|die autorin):?)? /i;
const ABOUT_AUTHOR = /^(?:about the authors?|(?:über )?(?:den|der|die) autor(?:in)?|zu[mr] autor(?:in)?):?$/i;
/** As in "Mara Quill is" or "Mara Quill, born in". */
const OPENING_NAME =
  /^(.{5,50}?)(?: (?:is|ist|lives|lebt|works|arbeitet|writes|schreibt|has|hat|was|war|studierte?)|,) /;
const WRITES =
  /^ (?:ist?|works|arbeitet) .*(?:\b(?:writer|journalist|reporter|correspondent|columnist|editor)|redakteur|korrespondent|freie[r ]+autor)/i;
const GREETING =
  /^(?:.*[,|!.] )?(?:eure|euer|deine?|ihre?|\S+ grüße[,!]?|alles liebe[,!]?|xoxo,?|cheers,)(?: \|)? ([^,|]+)$/i;
/** With a comma, it would be a place. */
const NAME_AND_DATE = /^(\S+) \| \d\d?\. ?\S+ ?\d{4}$/;
/** A paragraph's last sentence, or what follows it in brackets. After a quotation, a name is the speaker's. */
const LAST_SENTENCE = /.*[^\dA-Z ]{2}[.!?] (?:[-–—] )?\(?(.+?)(?:, \d[\d.]+)?[.)]*$/;
const BOOK = /\bISBN\b|(?:^|\| )(?:Verlag|Originaltitel|Seiten(?:zahl)?|Genre|Publisher|Pages) ?:/;
const CONTACT = /kontakt|ansprechpartner|contact|\btel(?:efon)?\b|e-mail:/i;
const OTHER_LABEL = /^(?:foto|photo|bild|image|illustr)[^ ]*(?: by)?$|(?:reviewed|edited|checked) by:?$/i;
/** What sets a name apart from the date or the category in its line. */
const BESIDE_NAME =
  / ?[|•·] ?| \/ |,? (?=\d)|(?<=\d{4}|Uhr|:\d\d),? \(?(?:(?:~|::) )?| (?:schrieb )?am (?=\d)| on (?=\d|\w+ \d|behalf )| — (?=[^@]+ @ )| @ | (?=Stand:|Zuletzt |Updated|Published)/;
/** The classes of a name that is not the writer's. */
export const OTHER_CLASS =
  /comment[-_]+author|related|latest-posts|reviewer|quote|testimonial|(?:image|photo|media)[-_]*credit/;

/** A review lists the book's author among its other particulars. */
export const isOfBook = (blocks: Block[], at: number): boolean =>
  blocks.slice(Math.max(0, at - 2), at + 3).some(({ line }) => BOOK.test(line));

const arePeople = (names: string): boolean => splitNames(names).some(isPerson) && splitNames(names).every(isFullName);

interface Story extends Pick<Page, 'blocks' | 'links' | 'marks'>, Pick<Credits, 'top' | 'last' | 'lines' | 'openings'> {
  /** Whether a place is near either end of the story, and its own. The zones of `allowed` count as its own too. */
  isNear(place: Place, allowed?: number): boolean;
  /** The blocks at such places, each with its index. */
  near: [at: number, block: Block][];
  /** Whether the story is about that person, who is then named at its start. */
  isSubject(name: string): boolean;
}

function inWritersBox({ marks, isNear }: Story): string[] {
  return marks
    .filter((mark) => /^(?:bio|byline|authorName)$/.test(mark.kind) && isNear(mark, ASIDE) && !(mark.zone & COMMENTS))
    .filter(({ names, text }) => !OTHER_CLASS.test(names) && !/reviewed/i.test(text))
    .flatMap(({ kind, text, zone }) => {
      const names = text
        .split(' | ', 3)
        .flatMap((field) => [nameIn(field.replace(ABOUT, '')), OPENING_NAME.exec(field)?.[1] ?? '']);
      const isOfOther = kind === 'byline' && zone & ASIDE && /^\S+ \S+$/.test(text) && nameIn(text) === text;
      return names.find(arePeople) ?? (isOfOther ? '' : []);
    });
}

function inProfileLinks({ links, blocks, isNear }: Story): string[] {
  return links
    .filter((link) => isNear(link) && PROFILE_PATH.test(link.href) && link.label.length < LABEL_LENGTH)
    .filter(({ block }) => blocks[block]?.isShort)
    .map(({ label }) => nameIn(label))
    .filter(isFullName);
}

/** Credits that pictures, notes or links have set apart from the story. */
function inDistantCredits({ near, blocks }: Story): string[] {
  return near
    .filter(([, block]) => (block.isShort || isAboutPost(block.start)) && creditIn(block.line) !== null)
    .flatMap(([at, { line }]) => {
      const names = nameIn(line);
      if (!splitNames(names).some(isFullName) || isOfBook(blocks, at)) return [];
      return arePeople(names) ? names : '';
    });
}

/** Credits that are the first line or the last sentence of the opening, and names after the story's last sentence. */
function inParagraphs({ near, last, openings, isSubject }: Story): string[] {
  return near.flatMap(([at, block]) => {
    const isOpening = at <= last && openings.includes(block.start);
    if (!isOpening && at !== last) return [];
    const end = LAST_SENTENCE.exec(block.end)?.[1] ?? '';
    const firstLine = isOpening && block.line.includes(' | ') ? (block.line.split(' | ', 1)[0] ?? '') : '';
    // With a full stop, a name is a sentence of the story.
    const isSigned = block.linkWeight === 0 && !block.end.endsWith('.');
    const credited = [firstLine, end].filter((text) => creditIn(text) !== null).map(nameIn);
    return [...credited, ...(at === last && isSigned && !isSubject(end) ? [end] : [])].filter(arePeople);
  });
}

/** Names that stand alone, or beside a date. */
function inBareLines({ lines, blocks, links, top, isSubject }: Story): string[] {
  const mayHoldName = ({ zone, block, position, text }: Line): boolean => {
    if (zone & (CITED | MENU) || block === top || (zone & HEADING && position !== 'head')) return false;
    // Above the heading, and as a link under the story, a name by itself is one of its topics.
    if (position === 'above' ? findDate(text) === null : position !== 'head' && blocks[block]?.linkWeight !== 0)
      return false;
    const isOfContact = [block - 1, block, block + 1].some((at) => CONTACT.test(blocks[at]?.text ?? ''));
    return !isOfContact && !SEVERAL_HOLDERS.test(text) && !OTHER_LABEL.test(blocks[block - 1]?.text ?? '');
  };
  const namesOf = ({ text, block }: Line): string[] => {
    const fields = text
      .replace(/^[-–—(] ?|\)$/g, '')
      .split(BESIDE_NAME)
      .map(beforeControls);
    // Beside a date, the link to the writer may run on into those to the categories.
    const starts = ({ label }: Link): boolean =>
      fields.some((field) => field.startsWith(`${label} `) && !/^ (?:and|und|&) /.test(field.slice(label.length)));
    const link = linksInBlock({ links, blocks }, block).find((one) => isPerson(one.label) && starts(one));
    return link && findDate(text) !== null ? [link.label] : fields.filter(arePeople).map(nameIn);
  };
  return lines
    .filter(mayHoldName)
    .flatMap(namesOf)
    .filter((name) => !isSubject(name));
}

/** Notes under the story that say who the writer is. */
function inBiographies({ near, blocks, last, isSubject }: Story): string[] {
  return near
    .filter(([at]) => at >= last)
    .flatMap(([at, { start }]) => {
      const name = OPENING_NAME.exec(start)?.[1] ?? start;
      const isAnnounced = ABOUT_AUTHOR.test(blocks[at - 1]?.text ?? '');
      const isOfWriter = isAnnounced ? isFullName(name) : WRITES.test(start.slice(name.length, 100)) && isPerson(name);
      return isOfWriter && !isSubject(name) ? [name] : [];
    });
}

/** A blog's post may end like a letter, with a greeting or a date beside the name. */
function inGreetings({ lines }: Story): string[] {
  return lines
    .flatMap(
      ({ position, text }) => (position === 'foot' && (GREETING.exec(text) ?? NAME_AND_DATE.exec(text))?.[1]) || [],
    )
    .filter((name) => isPerson(name) || (/^\p{Lu}\p{L}+$/u.test(name) && isGivenName(name)));
}

/** Some themes put the byline into a sidebar or a menu. */
function inLoneByline({ marks }: Story): string[] {
  return marks
    .filter(
      ({ kind, text, zone, names }) =>
        kind === 'byline' &&
        text !== '' &&
        zone & (ASIDE | MENU) &&
        !(zone & (COMMENTS | OVERLAY | CITED)) &&
        !OTHER_CLASS.test(names),
    )
    .map(({ text, names }) => (names.includes('md-post__authors') ? namesOnCards(text) : nameIn(text)))
    .map((name) => (arePeople(name) ? name : ''));
}

/** Material for MkDocs gives each writer a card with a name and a role. Elsewhere, a later name may be anyone's. */
function namesOnCards(byline: string): string {
  const first = nameIn(byline);
  const fields = byline.split(' | ');
  const further = fields.filter((field, at) => at > 0 && at % 2 === 0 && isPerson(field));
  return first === fields[0] ? [...new Set([first, ...further])].join(', ') : first;
}

/** The surest comes first. Each gives '' for a writer whose name is in doubt. */
const WAYS = [
  inWritersBox,
  inProfileLinks,
  inDistantCredits,
  inParagraphs,
  inBareLines,
  inBiographies,
  inGreetings,
  inLoneByline,
];

export function signatureOf(page: Page, credits: Credits): string | null {
  const story = storyOf(page, credits);
  for (const way of WAYS) {
    const names = way(story);
    if (names[0] && new Set(names.map(squeeze)).size === 1) return names[0];
  }
  return null;
}

function storyOf({ blocks, links, marks, heading, metas }: Page, { top, last, lines, openings }: Credits): Story {
  const foreign = (FOREIGN | CITED | CODE) & ~(heading?.zone ?? 0);
  const isNear = ({ block, zone }: Place, allowed = 0): boolean =>
    !(zone & foreign & ~allowed) && block > top && (block <= top + 2 * REACH || Math.abs(block - last) <= REACH);
  const near: Story['near'] = [];
  for (const [block, one] of blocks.slice(0, last + REACH).entries())
    if (isNear({ block, zone: one.zone })) near.push([block, one]);
  const subject = `${heading?.text} ${metas.get('description')} ${metas.get('og:description')} ${openings[0]}`;
  const isSubject = (name: string): boolean => subject.includes(name.split(' ').at(-1) ?? '');
  return { blocks, links, marks, top, last, lines, openings, isNear, near, isSubject };
}
