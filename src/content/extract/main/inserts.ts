// What publishers put into a story that is no part of it, and that only its shape gives away.
import { closest, type Element, findAll, isElement, lineOf, type Node, named, siblingsOf } from '../../html/tree.ts';
import { drop, dropAll, keepOnly } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, CAPTION, PANEL } from '../prepare/labels.ts';
import { MAX_HEADER_PROSE } from './article.ts';
import {
  blocksIn,
  elementsOf,
  holdsInput,
  holdsTabs,
  isHeading,
  isLine,
  isPlainSentence,
  isSentence,
  linksIn,
  total,
  withAncestors,
} from './landmarks.ts';
import { linksToDocument, linksToSite, linksToTag } from './link-targets.ts';
import { ADVERT_NOTICE, isRequest, speaksToReader } from './requests.ts';
import { lookOf, type Run } from './runs.ts';

const DATA = Holds.CODE | Holds.TABLE | Holds.MATH;
const CONTROLS = Holds.BUTTON | Holds.FIELD;
const TEXT_BLOCK = /^(?:p|ul|ol|li|dl|dt|dd|blockquote|h\d|table|tbody|thead|tr|td|th|details|summary)$/;
const NEVER_ALONE = /^(?:li|tbody|tr|td|th)$/;
const CORRECTION =
  /^\P{L}*(?:correction|clarification|update|korrektur|berichtigung|corrección|rectificatif)(?!\p{L})/iu;
/** The layouts of WordPress, TYPO3, Drupal and Shopify that put a picture beside the text itself. */
const TEXT_WITH_PICTURE =
  /block-(?:cover|columns)|(?:media|image)[-_]+(?:(?:with|and)[-_])?text(?![a-z])|(?<![a-z])text[-_]*(?:(?:with|and)[-_])?(?:pic|media|image)/i;
const STARTS_WITH_AMOUNT = /^\P{L}{0,2}\p{N}/u;
const NUMBERED = /^(?:(?:step|schritt|étape|paso) \d{1,2}\b|\d{1,2}[.)] )/i;
const MAX_WIDGET_SIZE = 400;
const MAX_CAPTION_SIZE = 300;
const MAX_TAG_LABEL_SIZE = 30;
const MIN_VERSES = 4;
/** The share of a story that may go from its start, and from its end. */
const MAX_EDGE_SHARE = 0.25;

/** `site` is the page's domain. */
export function dropInserts(region: Element, heading: Element | undefined, run: Run, site: string): void {
  const story = withAncestors(run.holders);
  const titled = withAncestors([heading?.parent]);
  const all = region.size;

  const isQuoted = (element: Element): boolean =>
    closest(
      element,
      (outer) =>
        !story.has(outer) && (/^(?:blockquote|li|td|th)$/.test(outer.name) || (outer.labels & ADMONITION) !== 0),
    ) !== undefined;

  const holders = new Set(run.holders);
  const liesInRun = (element: Element): boolean => closest(element, (outer) => holders.has(outer)) !== undefined;

  const isInsert = (element: Element): boolean => {
    const { size, linked, holds, name } = element;
    if (size < 30 && ADVERT_NOTICE.test(lineOf(element))) return !headsSection(element);
    if (isHeading(element)) return linked === size && size > 30 && linksToSite(element, site) && !namesSection(element);
    if (linked > size * 0.8) {
      const isFigure = name === 'figure' || closest(element, (outer) => outer.name === 'figure' && !story.has(outer));
      return !(TEXT_BLOCK.test(name) || isFigure) || linksToSite(element, site);
    }
    if (name === 'p') return isPointer(element) && linksToSite(element, site);
    if (name === 'ul') return linked > size * 0.6 && linksToSite(element, site);
    if (TEXT_BLOCK.test(name) || holds & Holds.QUOTE) return false;
    if (titled.has(element)) return element.prose < MAX_HEADER_PROSE;
    if (size < MAX_WIDGET_SIZE && holds & (CONTROLS | Holds.PLAYER) && !(holds & Holds.IMAGE)) {
      const isText = isTextWithButtons(element) || isTextBesidePlayer(element) || holdsTabs(element);
      return !(isChecklist(element) || (isText && liesInRun(element))) || isRequest(element);
    }
    const mayAsk = size < all * 0.3 && (holds & (Holds.LINK | CONTROLS)) !== 0;
    return mayAsk && isRequest(element);
  };

  drop(region, Holds.BLOCK | Holds.LINK, (element) => {
    const { size, linked, holds, name, parent, labels } = element;
    if (size === 0 || holds & DATA || labels & (ADMONITION | PANEL) || story.has(element)) return false;
    if (linked > size * 0.8 && linksToDocument(element)) return false;
    if (size > all / 2 && (run.prose < 150 || linked < size * 0.8)) return false;
    if (holds & Holds.BLOCK) return !NEVER_ALONE.test(name) && isInsert(element) && !isQuoted(element);
    return (
      name === 'a' &&
      linked > 30 &&
      parent !== null &&
      story.has(parent) &&
      standsAlone(element) &&
      linksToSite(element, site)
    );
  });
  dropCaptions(region, story, site);
  dropEdges(region, story);
}

/** A story about advertising has a heading of that name, which is set like its other headings. */
function headsSection(line: Element): boolean {
  const { before = [], after = [] } = (isHeading(line) && siblingsOf(line)) || {};
  const isPeer = (node: Node): boolean =>
    isElement(node) && lookOf(node) === lookOf(line) && !ADVERT_NOTICE.test(lineOf(node));
  return after.find(isElement)?.name === 'p' && [...before, ...after].some(isPeer);
}

/** A linked heading that has a section's number or links to a section, as opposed to the headline of another story. */
const namesSection = (heading: Element): boolean =>
  NUMBERED.test(lineOf(heading)) ||
  linksIn(heading).some((link) => link.get('href')?.endsWith(`#${heading.get('id')}`));

/** Ingredients and steps may have boxes to tick and buttons that scale them. An offer's merits are a plain list. */
function isChecklist(box: Element): boolean {
  const isToDo = (item: Element): boolean =>
    total(linksIn(item), 'size') * 2 < item.size &&
    (item.parent?.name === 'ol' || STARTS_WITH_AMOUNT.test(lineOf(item)) || holdsInput(item, 'checkbox'));
  return total(findAll(box, ({ name }) => name === 'li', false).filter(isToDo), 'size') * 2 > box.size;
}

/** A card, an accordion and a notice that can be closed have buttons too, but ask nothing of the reader. */
function isTextWithButtons(box: Element): boolean {
  if (box.prose === 0 || box.holds & (Holds.FIELD | Holds.PLAYER)) return false;
  // The buttons that are still there are titles, or words of a sentence.
  return !(box.holds & Holds.COMMAND) || named(box, 'button').length > 0 || !speaksToReader(box);
}

/** A plain sentence outside the player's `figure`, which would hold a caption. */
const isTextBesidePlayer = (box: Element): boolean =>
  !(box.holds & CONTROLS) &&
  blocksIn(box, (block) => block.name === 'figure' || (block.className === '' && isPlainSentence(block))).some(
    (block, _, all) => block.name === 'p' && all.some(({ holds }) => holds & Holds.PLAYER),
  );

function standsAlone(link: Element): boolean {
  const siblings = siblingsOf(link);
  return (
    siblings !== null &&
    [siblings.before.at(-1), siblings.after[0]].every((node) => typeof node !== 'string' || node.trim() === '')
  );
}

/** "Read also: …", in any language. */
function isPointer(paragraph: Element): boolean {
  const { size, linked } = paragraph;
  if (linked <= size * 0.5 || size - linked >= 40) return false;
  return linksIn(paragraph).length === 1 && /^[^:：.]{2,35}[:：]/.test(lineOf(paragraph));
}

/** Blogger's editor leaves the text that follows a picture in the picture's box. */
const isParagraphWithPicture = ({ className, prose, children }: Element): boolean =>
  className === 'separator' && prose > 0 && children.some((child) => typeof child === 'string' && child.trim() !== '');

/** A numbered step is no caption, and nor is a plain sentence or list beside a `figure`, which would hold its own. */
function isTextBesidePicture(box: Element): boolean {
  const children = elementsOf(box);
  const sentences = children.filter((child) => child.className === '' && isPlainSentence(child));
  if (children.some(({ name }) => name === 'figure')) return sentences.length > 0 || children.some(isPlainList);
  return sentences[0] !== undefined && NUMBERED.test(lineOf(sentences[0]));
}

const isPlainList = ({ name, className, size, linked }: Element): boolean =>
  /^[uo]l$/.test(name) && /^(?:wp-block-list|$)/.test(className) && linked * 2 < size;

/** A source that is shown as one link, with its title and its picture. */
function isPreviewOfLink(figure: Element, site: string): boolean {
  const [link] = linksIn(figure);
  if (link?.size !== figure.size || !(link.holds & Holds.BLOCK)) return false;
  return !linksToSite(link, site) && !link.get('rel')?.includes('sponsored');
}

/** The few words beside a picture. The picture stays. */
function dropCaptions(region: Element, story: Set<Element>, site: string): void {
  const isPicture = (element: Element): boolean => {
    const { name, holds, size, labels, parent } = element;
    if (story.has(element) || !(holds & (Holds.IMAGE | Holds.PLAYER)) || holds & (DATA | Holds.QUOTE)) return false;
    if (name === 'figure' || labels & CAPTION) return size < 3 * MAX_CAPTION_SIZE && !isPreviewOfLink(element, site);
    const isBox = !TEXT_BLOCK.test(name) && !(holds & Holds.HEADING) && !(labels & (ADMONITION | PANEL));
    return (
      isBox &&
      size < MAX_CAPTION_SIZE &&
      parent !== null &&
      story.has(parent) &&
      !TEXT_WITH_PICTURE.test(element.className) &&
      !isParagraphWithPicture(element) &&
      !isTextBesidePicture(element)
    );
  };
  for (const picture of blocksIn(region, isPicture)) if (picture.size > 0) keepOnly(picture, named(picture, 'img'));
}

/** Drops fragments before the first paragraph and, after the last, headings with nothing under them and closing notes. */
function dropEdges(region: Element, story: Set<Element>): void {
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
    !(line.className === '' && isSentence(line)) &&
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
  dropAll([
    ...edge(lines, ({ prose }) => prose === 0).filter((line) => isFragment(line) || isTagLine(line)),
    ...edge(
      lines.toReversed(),
      (line) => isHeading(line) || isFragment(line) || isTagLine(line) || isClosingNote(line),
    ),
  ]);
}

/** "Filed under Travel, Food". */
function isTagLine(line: Element): boolean {
  const { name, size, linked } = line;
  // An item with more than the link, a cell and a heading are content that happens to link to a tag.
  const mayBe = name === 'p' || name === 'div' || (name === 'li' && linked === size);
  if (!mayBe || linked === 0 || size - linked > MAX_TAG_LABEL_SIZE || isSentence(line)) return false;
  return linksIn(line).every(linksToTag);
}

/** "Follow us on…", in italics or with the words of a request. */
function isClosingNote(line: Element): boolean {
  const { size, linked, name } = line;
  if (linked === 0 || CORRECTION.test(lineOf(line))) return false;
  const italics = total(
    findAll(line, (part) => part.name === 'em' || part.name === 'i', false),
    'size',
  );
  if (italics > 0 && italics >= (size - linked) * 0.9) return true;
  return name === 'p' && size < MAX_CAPTION_SIZE && isRequest(line);
}
