// Who signs a story that has no byline. Each way of signing counts only where it names one writer, as teasers name many.
import type { Page } from '../page/page.ts';
import { type Block, LABEL_LENGTH, type Place } from '../page/parts.ts';
import { squeeze } from '../page/words.ts';
import { ASIDE, CITED, COMMENTS, HEADING, MENU, NOT_OWN, OVERLAY } from '../page/zones.ts';
import { type Credits, PROFILE_PATH } from './credits.ts';
import { isPerson } from './given-names.ts';
import { creditIn, isFullName, namesIn, splitNames } from './names.ts';

/** How many blocks from either end of the story a signature may be. */
const REACH = 20;
const ABOUT = /^(?:about|über|à propos de|sobre|meet)(?: (?:the author|den autor|die autorin):?)? /i;
const BOOK = /\bISBN\b|(?:^|\| )(?:Verlag|Originaltitel|Seiten(?:zahl)?|Genre|Publisher|Pages) ?:/;
const CONTACT = /kontakt|ansprechpartner|contact|\btel(?:efon)?\b|e-mail:/i;
const OTHER_LABEL = /^(?:foto|photo|bild|image|illustr)[^ ]*(?: by)?$|(?:reviewed|edited|checked) by:?$/i;
/** The classes of a name that is not the writer's. */
export const OTHER_CLASS = /comment[-_]+author|related|reviewer|quote|testimonial|(?:image|photo|media)[-_]*credit/;

/** A review lists the book's author among its other particulars. */
export const isOfBook = (blocks: Block[], at: number): boolean =>
  blocks.slice(Math.max(0, at - 2), at + 3).some(({ line }) => BOOK.test(line));

const nameIn = (text: string): string => namesIn(text, () => false) ?? '';
const arePeople = (names: string): boolean => splitNames(names).some(isPerson) && splitNames(names).every(isFullName);

export function signatureOf(
  { blocks, links, marks, heading, metas }: Page,
  { top, last, lines, openings }: Credits,
): string | null {
  const foreign = (NOT_OWN | COMMENTS | OVERLAY | CITED) & ~(heading?.zone ?? 0);
  const isNear = ({ block, zone }: Place, outside = foreign): boolean =>
    !(zone & outside) && block > top && (block <= top + 2 * REACH || Math.abs(block - last) <= REACH);
  // Whom the story is about is named at its start.
  const subject = `${heading?.text} ${metas.get('description')} ${metas.get('og:description')} ${openings[0]}`;
  const ways: (() => string[])[] = [
    // A box about the writer.
    () =>
      marks
        .filter((mark) => /^(?:bio|byline|authorName)$/.test(mark.kind) && isNear(mark, (foreign & ~ASIDE) | COMMENTS))
        .filter(({ names, text }) => !OTHER_CLASS.test(names) && !/reviewed/i.test(text))
        .flatMap(
          ({ text }) =>
            text
              .split(' | ', 3)
              .map((field) => nameIn(field.replace(ABOUT, '')))
              .find(arePeople) ?? [],
        ),
    // A link to the writer's page.
    () =>
      links
        .filter((link) => isNear(link) && PROFILE_PATH.test(link.href) && link.label.length < LABEL_LENGTH)
        .filter(({ block }) => blocks[block]?.isShort)
        .map(({ label }) => nameIn(label))
        .filter(isFullName),
    // A credit that pictures, notes or links have set apart from the story.
    () =>
      blocks
        .slice(0, last + REACH)
        .flatMap((one, block) => {
          if (!one.isShort || !isNear({ block, zone: one.zone }) || creditIn(one.line) === null) return [];
          return splitNames(nameIn(one.line)).some(isFullName) && !isOfBook(blocks, block) ? [nameIn(one.line)] : [];
        })
        .map((names) => (arePeople(names) ? names : '')),
    // A name that stands alone, or beside a date.
    () =>
      lines
        .filter(
          ({ zone, block, position }) =>
            position !== 'above' &&
            !(zone & (CITED | MENU)) &&
            !(zone & HEADING && position !== 'head') &&
            block !== top,
        )
        .filter(({ block }) => ![block - 1, block, block + 1].some((at) => CONTACT.test(blocks[at]?.text ?? '')))
        // Under a story, a name that is a link is one of its topics.
        .filter(({ block, position }) => position === 'head' || blocks[block]?.linkWeight === 0)
        .filter(({ block }) => !OTHER_LABEL.test(blocks[block - 1]?.text ?? ''))
        .flatMap(({ text }) =>
          text
            .replace(/^[-–—(] ?|\)$/g, '')
            .split(/ ?[|•·] ?|,? (?=\d)/)
            .filter(arePeople)
            .map(nameIn),
        )
        .filter((name) => !subject.includes(name.split(' ').at(-1) ?? '')),
  ];
  for (const way of ways) {
    const names = way();
    if (names[0] && new Set(names.map(squeeze)).size === 1) return names[0];
  }
  return null;
}
