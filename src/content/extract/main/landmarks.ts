// The fixed points of a page, around which its content is looked for.
import { BLOCK, HEADING } from '../../html/tags.ts';
import { type Element, findFirst, isElement, lineOf, type Node } from '../../html/tree.ts';
import { squeeze } from '../../page/words.ts';
import { visibleText } from '../convert/spacing.ts';
import * as Holds from '../prepare/holds.ts';
import { CODE_BLOCK, DIALOG, FOOTER, HIDDEN, MAIN, NAVIGATION, STATED, UNREAD } from '../prepare/labels.ts';

const MAX_HEADING_SIZE = 400;
/** Longer than "Page 2 of 5." */
const MIN_SENTENCE_SIZE = 15;
export const SENTENCE_END = /[\p{L}\p{N}][)"”“»’]?[.!?。！？]["”“»’]?$/u;
const TABS = /(?<![a-z])tab(?:s|bed|set)(?![a-z])/i;

type Test = (element: Element) => boolean;

/** Matching descendants that are read, outermost first. Unless `within` is 0, only what holds such a bit is searched. */
export function search(root: Element, within: number, test: Test, isNested = false): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element): void => {
    for (const child of parent.children) {
      if (typeof child === 'string' || child.labels & UNREAD || (within !== 0 && !(child.holds & within))) continue;
      const isMatch = test(child);
      if (isMatch) found.push(child);
      if ((isNested || !isMatch) && !(child.labels & CODE_BLOCK)) visit(child);
    }
  };
  visit(root);
  return found;
}

export const blocksIn = (root: Element, test: Test): Element[] => search(root, Holds.BLOCK, test);
export const headingsIn = (root: Element): Element[] => search(root, Holds.HEADING, isHeading);
export const linksIn = (root: Element): Element[] => search(root, 0, (link) => link.name === 'a' && link.has('href'));
export const isHeading = ({ flags }: Element): boolean => (flags & HEADING) !== 0;
/** A block with no blocks in it. */
export const isLine = ({ flags, labels, children }: Element): boolean =>
  (labels & CODE_BLOCK) !== 0 ||
  ((flags & BLOCK) !== 0 && !children.some((child) => isElement(child) && child.holds & Holds.BLOCK));
export const isParagraph = (node: Node): boolean => isElement(node) && node.name === 'p' && node.prose > 0;
export const isProse = ({ prose, size }: Element): boolean => prose * 2 > size;
export const isButton = (element: Element): boolean => element.name === 'button' || element.get('role') === 'button';
/** A line of any length that ends as a sentence does, and is not mostly links. */
export const isSentence = (line: Element): boolean => line.linked * 2 < line.size && SENTENCE_END.test(lineOf(line));
export const isPlainSentence = (element: Element): boolean => element.name === 'p' && isSentence(element);
export const holdsSentence = (element: Element): boolean =>
  findFirst(element, (block) => block.linked === 0 && block.size >= MIN_SENTENCE_SIZE && isPlainSentence(block)) !==
  undefined;
export const holdsInput = (element: Element, type: string): boolean =>
  findFirst(element, (field) => field.name === 'input' && field.get('type') === type) !== undefined;
/** Tabs that need no script are chosen by radio buttons. A form with such choices has a button to send it. */
export const holdsTabs = (box: Element): boolean =>
  TABS.test(box.className) && !(box.holds & Holds.COMMAND) && holdsInput(box, 'radio');
export const total = (elements: readonly Element[], sum: 'size' | 'prose'): number =>
  elements.reduce((all, element) => all + element[sum], 0);
export const namesOf = (element: Element): string => `${element.className} ${element.get('id') ?? ''}`;
export const elementsOf = ({ children }: Element): Element[] => children.filter(isElement);

/** Takes labels from an element and from all within it. */
export function unlabel(element: Element, labels: number): void {
  for (const part of [element, ...search(element, Holds.LABELLED, () => true, true)]) part.labels &= ~labels;
}

/** These elements and all that they lie in. For one element, they come innermost first. */
export function withAncestors(elements: Iterable<Element | null | undefined>): Set<Element> {
  const found = new Set<Element>();
  for (const element of elements) for (let at = element; at && !found.has(at); at = at.parent) found.add(at);
  return found;
}

/** Of equals, the first. */
export function best<Item>(items: readonly Item[], worthOf: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let most = -Infinity;
  for (const item of items) {
    const worth = worthOf(item);
    if (worth > most) [found, most] = [item, worth];
  }
  return found;
}

/** The heading may have a chapter's number before the title. */
export function hasTitle(heading: Element, title: string | null): boolean {
  if (title === null || heading.size * 2 < title.length || heading.size > title.length * 2 + 10) return false;
  const [shown, wanted] = [squeeze(visibleText(heading)), squeeze(title)];
  return shown.endsWith(wanted) && /^\d*$/.test(shown.slice(0, shown.length - wanted.length));
}

/** The heading that names the page: the one that has its title, or else the first `h1` of its content. */
export function pageHeading(body: Element, title: string | null): Element | undefined {
  const isTitle = (heading: Element): boolean => hasTitle(heading, title);
  const candidates = headingsIn(body).filter(
    (heading) =>
      heading.size > 0 &&
      heading.size <= MAX_HEADING_SIZE &&
      ((heading.name === 'h1' && !headsMenu(heading)) || isTitle(heading)),
  );
  // A linked `h1` with other words is the site's name.
  const line = candidates.every((one) => one.linked === one.size && !isTitle(one)) && titleLine(body, title);
  if (line) return line;
  return best(candidates, (heading) => {
    let around = 0;
    for (let at: Element | null = heading; at; at = at.parent) around |= at.labels & (at.labels & STATED ? ~0 : HIDDEN);
    // A box far below, such as a recipe's card, may have the title, and the `h1` some more words.
    const likeness = isTitle(heading) ? 4 : title && squeeze(lineOf(heading)).includes(squeeze(title)) ? 2 : 0;
    const rank = likeness + (heading.name === 'h1' ? 3 : 0) + (heading.linked === 0 ? 2 : 0);
    return rank + (around & MAIN ? 2 : 0) - (around & (NAVIGATION | FOOTER | DIALOG | HIDDEN) ? 4 : 0);
  });
}

/** The site's name may stand above the links in its menu. */
function headsMenu({ parent }: Element): boolean {
  return parent !== null && (parent.labels & NAVIGATION) !== 0 && parent.prose === 0 && parent.linked * 2 > parent.size;
}

/** A line that only its class makes a heading. From here on it counts as one. */
function titleLine(body: Element, title: string | null): Element | undefined {
  const isTitleLine = (line: Element): boolean =>
    hasTitle(line, title) && /title|headline/i.test(line.className) && line.linked === 0;
  const [line] = blocksIn(body, isTitleLine);
  for (const outer of withAncestors([line])) outer.holds |= Holds.HEADING;
  return line;
}

/** What comes before an element within a region that holds it, as the fewest elements. */
export const elementsAbove = (element: Element, region: Element): Element[] =>
  besidePath(element, region, (siblings, at) => siblings.slice(0, Math.max(0, at)));

/** Like `elementsAbove`, for what comes after it. */
export const elementsBelow = (element: Element, region: Element): Element[] =>
  besidePath(element, region, (siblings, at) => siblings.slice(at + 1));

function besidePath(
  element: Element,
  region: Element,
  side: (siblings: Element[], at: number) => Element[],
): Element[] {
  const path = [...withAncestors([element])];
  return path.slice(0, Math.max(0, path.indexOf(region))).flatMap((inner) => {
    const siblings = elementsOf(inner.parent as Element);
    return side(siblings, siblings.indexOf(inner));
  });
}

/** The page's `main` element if it has one that holds its content, and otherwise the body. */
export function mainRegion(body: Element): Element {
  const mains = search(body, Holds.MAIN, ({ labels }) => (labels & MAIN) !== 0);
  const main = best(mains, ({ size }) => size);
  // Some pages have one for each section, and some put only their heading in it.
  if (!main || mains.some((other) => other !== main && other.size * 5 >= main.size)) return body;
  return (main.prose >= body.prose * 0.3 || body.prose - main.prose < 200) && main.size > body.size * 0.1 ? main : body;
}
