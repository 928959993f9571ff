// What publishers put into a story that is no part of it, and that only its shape gives away.
import { closest, type Element, findAll, isElement, lineOf, type Node, named, siblingsOf } from '../../html/tree.ts';
import { blocksIn, holdsInput, holdsTabs, isHeading, linksIn, total, withAncestors } from '../main/landmarks.ts';
import { isSponsored, linksToDocument, linksToSite } from '../main/link-targets.ts';
import { ADVERT_NOTICE, isRequest, speaksToReader } from '../main/requests.ts';
import { lookOf, type Run } from '../main/runs.ts';
import { drop } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, PANEL } from '../prepare/labels.ts';
import { MAX_HEADER_PROSE } from './article.ts';
import { dropCaptions } from './captions.ts';
import { dropEdges } from './edges.ts';
import { DATA, NUMBERED, TEXT_BLOCK } from './story-blocks.ts';
import { StoryText } from './story-text.ts';

const CONTROLS = Holds.BUTTON | Holds.FIELD;
const NEVER_ALONE = /^(?:li|tbody|tr|td|th)$/;
const STARTS_WITH_AMOUNT = /^\P{L}{0,2}\p{N}/u;
const MAX_WIDGET_SIZE = 400;

/** `site` is the page's domain. */
export function dropInserts(region: Element, heading: Element | undefined, run: Run, site: string): void {
  const story = withAncestors(run.holders);
  const titled = withAncestors([heading?.parent]);
  const all = region.size;
  const text = new StoryText(run);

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
      const isParagraph = text.isDivParagraph(element) && !linksIn(element).some(isSponsored);
      return !(TEXT_BLOCK.test(name) || isFigure || isParagraph) || linksToSite(element, site);
    }
    if (name === 'p') return isPointer(element) && linksToSite(element, site);
    if (name === 'ul') return linked > size * 0.6 && linksToSite(element, site);
    if (TEXT_BLOCK.test(name) || holds & Holds.QUOTE) return false;
    if (titled.has(element)) return element.prose < MAX_HEADER_PROSE;
    if (size < MAX_WIDGET_SIZE && holds & (CONTROLS | Holds.PLAYER) && !(holds & Holds.IMAGE)) {
      const isText = isTextWithButtons(element) || isTextBesidePlayer(element, text) || holdsTabs(element);
      return !(isChecklist(element) || (isText && liesInRun(element))) || isRequest(element);
    }
    const mayAsk = size < all * 0.3 && (holds & (Holds.LINK | CONTROLS)) !== 0;
    return mayAsk && isRequest(element, site);
  };

  drop(region, Holds.BLOCK | Holds.LINK, (element) => {
    const { size, linked, holds, name, parent, labels } = element;
    if (size === 0 || holds & DATA || labels & (ADMONITION | PANEL) || story.has(element)) return false;
    if (linked > size * 0.5 && linksToDocument(element)) return false;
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
  dropCaptions(region, story, site, text);
  dropEdges(region, story, site, text);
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
function isTextBesidePlayer(box: Element, text: StoryText): boolean {
  if (box.holds & CONTROLS) return false;
  const parts = blocksIn(box, (block) => block.name === 'figure' || text.isSentence(block));
  const isBackdrop = box.className.includes('block-cover');
  return parts.some(({ name }) => name !== 'figure') && (isBackdrop || parts.some(({ holds }) => holds & Holds.PLAYER));
}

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
