// What stands before a story's first paragraph and after its last.
import { closest, type Element, findAll, isElement, lineOf, siblingsOf } from '../../html/tree.ts';
import { blocksIn, isHeading, isLine, isSentence, linksIn, total } from '../main/landmarks.ts';
import { linksOf, linksToDocument, linksToSite, linksToTag } from '../main/link-targets.ts';
import { isRequest } from '../main/requests.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, PANEL } from '../prepare/labels.ts';
import { isPreviewOfLink } from './captions.ts';
import { MAX_CAPTION_SIZE, MAX_FIGURE_SIZE, TEXT_BLOCK } from './story-blocks.ts';
import type { StoryText } from './story-text.ts';

const CORRECTION =
  /^\P{L}*(?:correction|clarification|update|korrektur|berichtigung|corrección|rectificatif)(?!\p{L})/iu;
const SOURCE = /^\P{L}*(?:sources?|quellen?|fuentes?|fontes?) ?:/iu;
/** A review may end with its verdict, as a heading. */
const SCORE = /\d ?\/ ?(?:5|10|100)$/;
const PAGE_AS_PDF = /^(?:(?:print|download|save)(?: as)? )?pdf$/i;
const MAX_TAG_LABEL_SIZE = 30;
const MIN_VERSES = 4;
/** The share of a story that may go from its start, and from its end. */
const MAX_EDGE_SHARE = 0.25;

/** Drops fragments before the first paragraph and, after the last, headings with nothing under them and closing notes. */
export function dropEdges(region: Element, story: Set<Element>, site: string, text: StoryText): void {
  const lines = blocksIn(region, isLine).filter(({ size }) => size > 0);
  // Much text lies between the lines, so their order says little.
  if (total(lines, 'size') < region.size * 0.8) return;
  // A poem's lines are no fragments.
  const verses = Map.groupBy(
    lines.filter(
      ({ className, linked, parent }) => parent?.prose === 0 && story.has(parent) && className === '' && linked === 0,
    ),
    ({ parent }) => parent,
  );
  const isVerse = ({ className, parent }: Element): boolean =>
    className === '' && (verses.get(parent)?.length ?? 0) >= MIN_VERSES;
  const isFragment = (line: Element): boolean =>
    line.prose === 0 &&
    !isVerse(line) &&
    !(line.holds & Holds.MATH) &&
    !TEXT_BLOCK.test(line.name) &&
    !((line.className === '' || text.isDivParagraph(line)) && isSentence(line)) &&
    !closest(
      line,
      ({ name, size, labels }) =>
        (TEXT_BLOCK.test(name) || (labels & (ADMONITION | PANEL)) !== 0) && size < region.size / 2,
    );
  const edge = (from: Element[], goesOn: (line: Element) => boolean): Element[] => {
    let room = region.size * MAX_EDGE_SHARE;
    const end = from.findIndex((line) => {
      room -= line.size;
      return room < 0 || !goesOn(line);
    });
    return from.slice(0, Math.max(0, end));
  };
  const isNote = (line: Element): boolean => isTagLine(line) || isClosingNote(line, site, text);
  const isLoose = (line: Element): boolean => (isHeading(line) && !SCORE.test(lineOf(line))) || isFragment(line);
  const isSpared = (line: Element): boolean => isAttachment(line, site) || headsPicture(line);
  const opening = edge(lines, ({ prose }) => prose === 0);
  const closing = edge(lines.toReversed(), (line) => isLoose(line) || isNote(line));
  // Above a line that stays, a heading has something under it.
  const lastSpared = closing.findIndex(isSpared);
  dropAll([
    ...opening.filter((line) => (isFragment(line) && !isSpared(line)) || isTagLine(line)),
    ...closing.filter((line, at) => lastSpared < 0 || at < lastSpared || (isNote(line) && !isSpared(line))),
  ]);
}

/** A file to download, or a part of a source's preview, or the caption of a table. */
function isAttachment(line: Element, site: string): boolean {
  if (linksToDocument(line)) return !PAGE_AS_PDF.test(lineOf(line));
  const figure = closest(line, ({ name }) => name === 'figure');
  if (!figure) return false;
  return (figure.holds & Holds.TABLE) !== 0 || (figure.size < MAX_FIGURE_SIZE && isPreviewOfLink(figure, site));
}

function headsPicture(line: Element): boolean {
  const next = isHeading(line) ? siblingsOf(line)?.after.find(isElement) : undefined;
  return next?.name === 'figure' && (next.holds & (Holds.IMAGE | Holds.LINK)) === Holds.IMAGE;
}

/** "Filed under Travel, Food". */
function isTagLine(line: Element): boolean {
  const { name, size, linked } = line;
  // An item with more than the link, a cell and a heading are content that happens to link to a tag.
  const mayBe = name === 'p' || name === 'div' || (name === 'li' && linked === size);
  if (!mayBe || linked === 0 || size - linked > MAX_TAG_LABEL_SIZE || isSentence(line)) return false;
  return linksOf(line).every(linksToTag);
}

const citesSource = (line: Element, site: string): boolean =>
  !linksToSite(line, site) &&
  (SOURCE.test(lineOf(line)) || linksIn(line).some((link) => link.get('href')?.includes('doi.org/')));

/** "Follow us on…", in italics or with the words of a request. */
function isClosingNote(line: Element, site: string, text: StoryText): boolean {
  const { size, linked, name } = line;
  if (linked === 0 || CORRECTION.test(lineOf(line)) || citesSource(line, site)) return false;
  const italics = total(
    findAll(line, (part) => part.name === 'em' || part.name === 'i', false),
    'size',
  );
  // Footnotes and lists of books have their linked titles in italics.
  const isTitle = (name === 'li' || line.parent?.name === 'li') && italics <= linked && !linksToSite(line, site);
  if (italics > 0 && italics >= (size - linked) * 0.9 && !isTitle) return true;
  return (name === 'p' || text.isDivParagraph(line)) && size < MAX_CAPTION_SIZE && isRequest(line, site);
}
