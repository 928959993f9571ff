// The bars of links to the previous and next page, which manuals and blogs put above and below their text.
import { type Element, isElement, lineOf, type Node, named, soleText } from '../../html/tree.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { CODE_BLOCK, UNREAD } from '../prepare/labels.ts';
import { holdsSentence, linksIn, search, total } from './landmarks.ts';

const MAX_BAR_SIZE = 350;
const MAX_BAR_LINKS = 60;
const MAX_LOOSE_NODES = 30;
/** Its text outside links: "Next:", and the title of the chapter. */
const MAX_BAR_WORDS = 150;
/** How much text may lie between an unmarked bar and the start or end of the content. */
const MAX_MARGIN = 300;
/** Longer than "Contents" or "Index". */
const MIN_ENTRY_SIZE = 12;
const WORDS =
  'Prev(?:ious)?|Next|Up|Zurück|Weiter|Précédent|Suivant|Anterior|Siguiente|前へ|次へ|上一[页篇]|下一[页篇]';
const STEP_IN_TEXT = new RegExp(`(?<!\\p{L})(?:${WORDS})(?!\\p{Ll})`, 'gu');
const ONLY_STEP = new RegExp(`^\\P{L}*(?:${WORDS})\\P{L}*$`, 'iu');
const PLACE = new RegExp(`^\\P{L}*(?:${WORDS}|(?:Table of )?Contents|Index|Home|Top)\\P{L}*$`, 'iu');
const ONE_STEP =
  /^\P{L}*(?:Prev(?:ious)?|Next)(?: ?(?:[Pp]age|[Pp]ost|[Aa]rticle|[Cc]hapter|[Tt]opic)(?!\p{Ll})| ?[:»›→>]|$)/u;

const HAS_WORDS = /[\p{L}\p{N}]/u;
/** An iterator's methods have the names of a bar's links. */
const CALL = /\b(?:prev(?:ious)?|next)\(/;

function mayBeBar(element: Element): boolean {
  const { size, holds, prose, name } = element;
  if (size > MAX_BAR_SIZE || !(holds & Holds.BLOCK) || holds & (Holds.CODE | Holds.H1)) return false;
  const links = linksIn(element);
  const unlinked = size - total(links, 'size');
  if (holds & Holds.HEADING && (unlinked > 40 || holds & Holds.PERMALINK || holdsPlainHeading(element))) return false;
  const mostUnlinked = prose > 0 && name !== 'table' && !(holds & Holds.TABLE) ? 60 : MAX_BAR_WORDS;
  return unlinked < mostUnlinked && !areOfTwoBars(links) && !holdsSentence(element);
}

/** A link that shows the next page's title may have the word as its class, or as that of its box. */
const namedStep = ({ className, parent }: Element): string | undefined =>
  [className, parent?.className ?? ''].find((name) => /^(?:prev(?:ious)?|next)$/.test(name));

const labelOf = (link: Element): string => lineOf(link) || ((named(link, 'img')[0] ?? link).get('alt') ?? '');

/** The labels of the links that say only "Next" or the like. */
const stepsAmong = (links: Element[]): string[] =>
  links
    .slice(0, MAX_BAR_LINKS)
    .map((link) => namedStep(link) ?? labelOf(link))
    .filter((label) => label.length < 30 && ONLY_STEP.test(label));

/** A short page, with a bar above it and the same bar below, is no larger than some bars. */
function areOfTwoBars(links: Element[]): boolean {
  const steps = stepsAmong(links);
  return steps.length - new Set(steps).size >= 2;
}

const holdsPlainHeading = (element: Element): boolean =>
  search(element, Holds.HEADING, ({ name, linked, size }) => /^h[1-4]$/.test(name) && linked === 0 && size > 12)
    .length > 0;

/** Whether it still holds a link that is marked as a step, and no list's entries beside that. */
function isAroundSteps(element: Element): boolean {
  const { steps = [], others = [] } = Object.groupBy(linksIn(element), ({ holds }) =>
    holds & Holds.PAGER_LINK ? 'steps' : 'others',
  );
  const rows = new Set(steps.map(({ parent }) => parent));
  return (
    steps.length > 0 && others.filter(({ size, parent }) => size >= MIN_ENTRY_SIZE && !rows.has(parent)).length < 2
  );
}

/** As in "<< >> Top Contents ?". */
function hasOnlyPlaces(links: Element[]): boolean {
  const { words = [], signs = [] } = Object.groupBy(links.map(labelOf), (label) =>
    /^[<>?«»]{1,2}$/.test(label) ? 'signs' : 'words',
  );
  return signs.length > 0 && new Set(words).size > 1 && words.every((label) => PLACE.test(label));
}

/** For a bar whose links have no `rel` or `accesskey`. */
function readsAsBar(element: Element): boolean {
  if (!(element.holds & Holds.LINK) || !mayBeBar(element)) return false;
  const text = lineOf(element);
  if (CALL.test(text)) return false;
  const links = linksIn(element);
  if (new Set(stepsAmong(links)).size >= 2 || hasOnlyPlaces(links)) return true;
  const unlinked = element.size - element.linked;
  return (
    (unlinked < (links.length > 1 ? 80 : 20) && new Set(text.match(STEP_IN_TEXT)).size >= 2) ||
    (unlinked < 20 && ONE_STEP.test(text))
  );
}

/** The links at one end of an element that have no box of their own, with the signs between them. */
function looseBar({ children }: Element, isFromEnd: boolean): Node[] {
  const edge = isFromEnd ? children.slice(-MAX_LOOSE_NODES).reverse() : children.slice(0, MAX_LOOSE_NODES);
  const end = edge.findIndex((node) => !mayBeInBar(node));
  const bar = end >= 0 && isBlock(edge[end]) ? edge.slice(0, end) : [];
  const links = bar.filter(isElement).filter((link) => link.name === 'a' && link.has('href'));
  return links.length > 1 && stepsAmong(links).length > 0 ? bar : [];
}

/** Each of its links and icons is named by a word such as "Next" or "Index". */
function mayBeInBar(node: Node): boolean {
  // On a last page, "Next" is no link.
  if (!isElement(node)) return !HAS_WORDS.test(node) || ONLY_STEP.test(node);
  if (node.name === 'br' || node.name === 'hr') return true;
  return (node.name === 'a' || node.name === 'img') && PLACE.test(labelOf(node));
}

const isBlock = (node: Node | undefined): boolean => isElement(node) && (node.holds & Holds.BLOCK) !== 0;

function dropLooseBar(parent: Element, isFromEnd: boolean): void {
  const bar = looseBar(parent, isFromEnd);
  if (bar.length === 0) return;
  parent.children = isFromEnd ? parent.children.slice(0, -bar.length) : parent.children.slice(bar.length);
  dropAll(bar.filter(isElement));
}

/** LaTeX2HTML writes "Next:" and "Up:" in bold, each before a link to that page, with no box around them. */
function dropLabelledBars(content: Element): void {
  const isLabel = (node: Node): boolean =>
    isElement(node) &&
    node.name === 'b' &&
    node.size < 12 &&
    soleText(node).endsWith(':') &&
    ONLY_STEP.test(soleText(node));
  if (!content.children.some(isLabel)) return;
  const runs: Node[][] = [[]];
  for (const node of content.children) {
    if (isBlock(node)) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  const isPart = (node: Node): boolean =>
    isElement(node) ? node.linked === node.size || isLabel(node) : !HAS_WORDS.test(node);
  const barIn = (run: Node[]): Node[] => {
    const icons = run.slice(0, run.findIndex(isLabel));
    const bar = run.slice(icons.findLastIndex((node) => !mayBeInBar(node)) + 1);
    return bar.filter(isLabel).length > 1 && bar.every(isPart) ? bar : [];
  };
  dropAll(runs.flatMap(barIn).filter(isElement));
}

export function dropPagers(content: Element): void {
  dropLabelledBars(content);
  const isPart = (element: Element): boolean => element.size < content.size;
  dropAll(
    search(content, Holds.PAGER_LINK, (element) => isPart(element) && mayBeBar(element) && isAroundSteps(element)),
  );
  const bars = new Set<Element>();
  for (const isFromEnd of [false, true]) {
    let margin = 0;
    const visit = (parent: Element): void => {
      if (margin === 0) dropLooseBar(parent, isFromEnd);
      const { children } = parent;
      for (let step = 0; step < children.length && margin <= MAX_MARGIN; step++) {
        const child = children[isFromEnd ? children.length - 1 - step : step] as Node;
        if (!isElement(child)) margin += child.trim().length;
        else if (child.labels & UNREAD) continue;
        else if (!(child.holds & Holds.BLOCK) || child.labels & CODE_BLOCK) margin += child.size;
        else if (isPart(child) && readsAsBar(child)) bars.add(child);
        else visit(child);
      }
    };
    visit(content);
  }
  dropAll(bars);
}
