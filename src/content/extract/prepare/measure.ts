// One walk that labels every element and sums up what it holds, so that no later rule has to read its text again.
import { codeAt } from '../../html/characters.ts';
import { BLOCK, HEADING } from '../../html/tags.ts';
import { type Element, type Node, soleText } from '../../html/tree.ts';
import { checkedLabels } from './check-labels.ts';
import { unlabelDataRows } from './data-rows.ts';
import * as Holds from './holds.ts';
import { Labeller } from './labeller.ts';
import * as Label from './labels.ts';

const HOLDS_BY_ROLE = new Map(
  Object.entries({ table: Holds.TABLE, grid: Holds.TABLE, treegrid: Holds.TABLE, columnheader: Holds.TABLE_HEADER }),
);

const HOLDS_BY_TAG = new Map(
  Object.entries({
    h1: Holds.H1,
    table: Holds.TABLE,
    li: Holds.LIST,
    th: Holds.TABLE_HEADER,
    img: Holds.IMAGE,
    svg: Holds.DRAWING,
    input: Holds.FIELD,
    select: Holds.FIELD,
    textarea: Holds.FIELD,
    blockquote: Holds.QUOTE,
    button: Holds.BUTTON,
    video: Holds.PLAYER,
    audio: Holds.PLAYER,
    iframe: Holds.PLAYER,
    form: Holds.LABELLED,
    label: Holds.LABELLED,
    noscript: Holds.LABELLED,
  }),
);

/** A line with this much text outside links is a paragraph. */
const PARAGRAPH_SIZE = 60;
const MAX_SIGNATURE_SIZE = 2000;
/** The address of a link that only a script answers. */
const NOWHERE = /^(?:#!?$|javascript:)/i;

/** How much a text says, in Latin letters. One character of Chinese, Japanese or Korean says more. */
function sizeOf(given: string): number {
  // Much of a page's text is indentation, which `trim` passes over faster than a loop.
  const text = given.length > 12 ? given.trim() : given;
  let size = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const code = codeAt(text, at);
    if (code > 32 && code !== 160) size += code >= 0x3040 && code <= 0xd7af ? 2 : 1;
  }
  return size;
}

function sizeWithin({ children }: Element): number {
  let size = 0;
  for (const child of children) size += typeof child === 'string' ? sizeOf(child) : sizeWithin(child);
  return size;
}

/** Sets the labels and sums of `root` and of all within it. */
export function measure(root: Element): void {
  visit(root, new Labeller(), false);
}

function visit(element: Element, labeller: Labeller, isInLink: boolean): void {
  let labels = labeller.labelsOf(element);
  // Half of all elements are plain spans.
  if (labels !== 0 || element.name !== 'span' || element.className === 'lang') {
    labels = checkedLabels(element, labels);
    element.holds = ownHolds(element, labels);
  }
  element.labels = labels;
  if (labels & Label.CODE_BLOCK) {
    element.size = element.prose = sizeWithin(element);
    element.holds = Holds.BLOCK | Holds.CODE | (element.holds & Holds.LABELLED);
  } else if (!(labels & Label.UNREAD)) sumUp(element, labeller, isInLink || (element.holds & Holds.LINK) !== 0);
  if (labels & Label.SIGNATURE && (element.size > MAX_SIGNATURE_SIZE || element.holds & (Holds.CODE | Holds.MATH)))
    element.labels &= ~Label.SIGNATURE;
  if (element.name === 'button' && element.size > 1) element.holds |= Holds.COMMAND;
  if (element.name === 'table') unlabelDataRows(element);
}

function sumUp(element: Element, labeller: Labeller, isInLink: boolean): void {
  let { holds } = element;
  let size = 0;
  let linked = 0;
  let prose = 0;
  // The text that is in no block within this element.
  let own = 0;
  let ownLinked = 0;
  const { children } = element;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as Node;
    if (typeof child === 'string') {
      const amount = sizeOf(child);
      own += amount;
      if (isInLink) ownLinked += amount;
      continue;
    }
    visit(child, labeller, isInLink);
    holds |= child.holds;
    if (child.holds & Holds.BLOCK) {
      size += child.size;
      linked += child.linked;
      prose += child.prose;
    } else {
      own += child.size;
      ownLinked += child.linked;
    }
  }
  const isParagraph = own - ownLinked >= PARAGRAPH_SIZE && ownLinked < own * 0.6;
  element.holds = holds;
  element.size = size + own;
  element.linked = linked + ownLinked;
  element.prose = isParagraph && holds & Holds.BLOCK && !(element.flags & HEADING) ? prose + own : prose;
}

function ownHolds(element: Element, labels: number): number {
  const { name, flags } = element;
  let holds = name === 'a' ? linkHolds(element) : (HOLDS_BY_TAG.get(name) ?? 0);
  if (name === 'div' && !element.isPlain) holds |= HOLDS_BY_ROLE.get(element.get('role') ?? '') ?? 0;
  if (flags & BLOCK) holds |= Holds.BLOCK;
  if (flags & HEADING) holds |= Holds.HEADING;
  if (labels === 0) return holds;
  if (labels & ~Label.OF_WRITING) holds |= Holds.LABELLED;
  if (labels & Label.BODY) holds |= Holds.BODY;
  if (labels & Label.MAIN) holds |= Holds.MAIN;
  if (labels & Label.MATH) holds |= Holds.MATH;
  if (labels & Label.PERMALINK) holds |= Holds.PERMALINK;
  return holds;
}

/** A menu's entries may lead nowhere too, but they are no headings or questions. */
function isTitleOfSection(link: Element): boolean {
  const isHeading = (node: Node | null): boolean =>
    node !== null && typeof node !== 'string' && (node.name === 'dt' || (node.flags & HEADING) !== 0);
  return isHeading(link.parent) || link.children.some(isHeading) || /[?？]$/.test(soleText(link));
}

function linkHolds(link: Element): number {
  const href = link.get('href');
  if (href === undefined || (NOWHERE.test(href) && isTitleOfSection(link))) return 0;
  const relation = link.get('rel') ?? link.get('accesskey');
  const pager = relation !== undefined && /^(?:prev(?:ious)?|next|up|[npu])$/i.test(relation) ? Holds.PAGER_LINK : 0;
  // A link that shows its address is a citation, which is part of the text.
  const linksAway = (href.length < 2 || href[0] !== '#') && !soleText(link).startsWith('http');
  return linksAway ? pager | Holds.LINK : pager;
}
