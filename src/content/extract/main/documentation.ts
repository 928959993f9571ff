// A manual's page is kept whole, but for its navigation.
import { closest, type Element, isElement, isFilled, lineOf, named, siblingsOf } from '../../html/tree.ts';
import { isProjectBanner } from '../../page/doxygen.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { CONTROL, PANEL, SIDEBAR, STATED } from '../prepare/labels.ts';
import { namesRow } from './boilerplate.ts';
import {
  blocksIn,
  elementsAbove,
  elementsOf,
  hasTitle,
  headingsIn,
  isHeading,
  isParagraph,
  linksIn,
  namesOf,
  SENTENCE_END,
  search,
  total,
  withAncestors,
} from './landmarks.ts';
import { isInSentence } from './site-boilerplate.ts';

/** Where generators put a page's own content. */
const CONTENT =
  /(?:^|\s)(?:body|document|contents?|main-?(?:content|column)|markdown-body|md-content|theme-doc-markdown|vp-doc|rst-content|mw-parser-output|apicontent|page-content|doc-content|col-content)(?:\s|$)/i;
const MAIN_COLUMN = /(?:^|\s)main-?(?:content|column)(?:\s|$)/i;
const SEPARATORS = /^[\s[\]|·•]+$/;
const MAX_FRAGMENT_SIZE = 200;
const MAX_BANNER_SIZE = 300;
const MAX_BUTTON_SIZE = 40;

/** Links to places within the page count too, as in a table of contents. */
const isLinks = (element: Element): boolean => total(linksIn(element), 'size') * 2 >= element.size;

/** A remark within the text may be mostly a link too, but that lies in a sentence. */
function isRemark(box: Element): boolean {
  const { before = [], after = [] } = siblingsOf(box) ?? {};
  const isInText = [...before, ...after].some((node) => isElement(node) && (node.name === 'p' || isHeading(node)));
  const isWorded = (line: Element): boolean =>
    line.size > total(linksIn(line), 'size') && SENTENCE_END.test(lineOf(line));
  return (
    isInText && !(box.holds & Holds.LIST) && elementsOf(box).some((child) => child.name === 'p' && isWorded(child))
  );
}

/** Links, or settings such as the choice of a theme. */
const holdsOnlyControls = (sidebar: Element): boolean =>
  isLinks(sidebar)
    ? !isRemark(sidebar)
    : sidebar.prose === 0 && !(sidebar.holds & Holds.TABLE) && named(sidebar, 'select').length > 0;

/** A front page's features each have a heading and a few words, and may each be one link. */
const holdsFeatures = (box: Element): boolean =>
  named(box, 'article').filter((card) => card.holds & Holds.HEADING && named(card, 'p').length > 0).length > 1;

export function trimManual(region: Element, heading: Element | undefined, title: string | null): void {
  if (heading && region.name === 'body' && hasTitle(heading, title))
    dropBanner(elementsAbove(heading, region), heading);
  const titled = withAncestors([heading]);
  dropAll(blocksIn(region, isProjectBanner).filter((banner) => !titled.has(banner)));
  dropAll(besideContent(region, titled));
  const isNavigation = (element: Element): boolean => {
    const { labels, size, prose, holds, parent } = element;
    if (!(labels & (SIDEBAR | CONTROL)) || titled.has(element) || holds & (Holds.CODE | Holds.MAIN)) return false;
    // DocBook and AsciiDoc call a boxed remark a sidebar.
    if (labels & SIDEBAR) return size < region.size * 0.9 && prose < size * 0.3 && holdsOnlyControls(element);
    const isButton = (labels & STATED) !== 0 && !(labels & PANEL) && size < MAX_BUTTON_SIZE;
    if (!isButton || isTerm(element) || namesRow(element)) return false;
    const term = closest(element, ({ name }) => name === 'th' || name === 'dt');
    if (term && term.size < MAX_FRAGMENT_SIZE && lineOf(term).startsWith(lineOf(element))) return false;
    return !(parent && (isHeading(parent) ? parent.size === size : namesSublist(element, parent)));
  };
  dropAll(search(region, Holds.LABELLED, isNavigation));
}

/** A word of a sentence may be a button that explains it. A button for copying follows its code, or ends its line. */
function isTerm(button: Element): boolean {
  if (!isInSentence(button)) return false;
  const { before = [], after = [] } = siblingsOf(button) ?? {};
  const previous = before.findLast(isFilled);
  if (isElement(previous) && previous.name === 'code') return false;
  return after.some((node) => !isElement(node) && isFilled(node));
}

/** Such as a folder in a tree of files. */
function namesSublist(button: Element, parent: Element): boolean {
  const [first, second] = parent.name === 'li' ? parent.children.slice(0, 4).filter(isElement) : [];
  return first === button && second?.name === 'ul';
}

/** The manual's name, logo and notices, above the page's title. */
function dropBanner(above: Element[], heading: Element): void {
  // A section may have the page's name, and follow other sections.
  const isSection = heading.name !== 'h1' && above.flatMap(headingsIn).some(({ name }) => name === heading.name);
  if (isSection || total(above, 'size') >= MAX_BANNER_SIZE) return;
  // A page with no title of its own is named for the first of its sections.
  const hasPeers = elementsOf(heading.parent as Element).some((one) => one !== heading && one.name === heading.name);
  const isIntroduction = (element: Element): boolean =>
    isParagraph(element) && (element.parent?.name === 'article' || (hasPeers && element.parent === heading.parent));
  dropAll(above.filter((one) => !(one.holds & (Holds.LIST | Holds.CODE | Holds.TABLE_HEADER) || isIntroduction(one))));
  dropSeparatorsAbove(heading);
}

/** The brackets and bars that stood between the banner's links. */
function dropSeparatorsAbove(heading: Element): void {
  const { parent } = heading;
  if (!parent) return;
  const end = parent.children.indexOf(heading);
  parent.children = parent.children.filter((node, at) => at >= end || isElement(node) || !SEPARATORS.test(node));
}

/** The child that has the region's prose. A short page may be far smaller than the table of contents before it. */
function contentAmong(children: Element[], region: Element): Element | undefined {
  const hasProse = ({ prose }: Element): boolean => prose >= region.prose * 0.9;
  const last = children.findLast(({ size }) => size > 0);
  if (last && hasProse(last) && MAIN_COLUMN.test(namesOf(last))) return last;
  const found = children.find((child) => hasProse(child) && child.size > region.size * (child.prose > 0 ? 0.2 : 0.5));
  return found && isEntry(found, children) ? undefined : found;
}

/** One of a list's entries may be longer than all the others. */
const isEntry = (box: Element, siblings: Element[]): boolean =>
  box.prose === 0 &&
  box.className !== '' &&
  siblings.some((other) => other !== box && other.className === box.className && other.holds & Holds.HEADING);

/** The links and fragments that lie beside the element that a generator names as the content. */
function besideContent(region: Element, titled: Set<Element>): Element[] {
  const found: Element[] = [];
  let passed: Element[] = [];
  for (let outer: Element | undefined = region; outer; ) {
    const children = elementsOf(outer);
    const inner = contentAmong(children, region);
    passed = passed.concat(children.filter((child) => child !== inner));
    const isNamed = inner && (inner.name === 'article' || CONTENT.test(namesOf(inner)));
    // A block of code or a note may have a `content` of its own.
    if (isNamed && (inner.holds & Holds.HEADING || outer === region)) {
      for (const other of passed) {
        const isFragment =
          titled.has(inner) &&
          other.size < MAX_FRAGMENT_SIZE &&
          other.prose === 0 &&
          !(other.holds & Holds.TABLE_HEADER);
        const isBeside = isFragment || (isLinks(other) && !holdsFeatures(other));
        if (!titled.has(other) && !(other.holds & Holds.CODE) && isBeside) found.push(other);
      }
      passed = [];
    }
    outer = inner;
  }
  return found;
}
