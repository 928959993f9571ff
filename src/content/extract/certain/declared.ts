// Finds the box that shows each declared part. Its wording may differ from the markup's, so the most alike is taken.
import type { Element } from '../../html/tree.ts';
import type { Page } from '../../page/page.ts';
import { best } from '../main/landmarks.ts';
import * as Holds from '../prepare/holds.ts';
import * as Label from '../prepare/labels.ts';
import { keepCard } from './card.ts';
import { markCertain, mayBeBoilerplate } from './mark.ts';
import { type DeclaredPart, declaredParts, tokensOf } from './parts.ts';

/** Likeness is an F-measure in which recall weighs this much more than precision, so that no line is left outside. */
const RECALL_WEIGHT = 4;
const MIN_LIKENESS = 0.5;
/** A copy in the page's own flow wins if it has this share of what the best copy has. */
const NEARLY_ALL = 0.9;
/** The rest of a longer page is not searched, which bounds the memory. */
const MAX_TOKENS = 50_000;
const UNSHOWN = Label.HIDDEN | Label.DIALOG;
/** A copy there, or outside `main`, may be one for printing or for another size of screen. */
const ASIDE = Label.SIDEBAR | Label.ADVERT | Label.NAVIGATION | Label.FOOTER;

type Place = 'flow' | 'aside' | 'unshown';

/** An element's tokens, as a range of those of the page. */
interface Span {
  element: Element;
  from: number;
  to: number;
}

interface Wording {
  tokens: string[];
  /** That of each token. */
  places: Place[];
  /** Inner elements come before outer ones. */
  spans: Span[];
}

/** Menus, tables of contents, footers, teasers and readers' comments only quote the content. */
function isQuoting(element: Element): boolean {
  const { labels, holds, name } = element;
  if (labels & (Label.COMMENTS | Label.RELATED)) return !(holds & (Holds.H1 | Holds.MAIN));
  if (name === 'a') return /^#./.test(element.get('href') ?? '');
  return name === 'nav' || (name === 'footer' && !(holds & Holds.HEADING));
}

function wordingOf(body: Element): Wording {
  const wording: Wording = { tokens: [], places: [], spans: [] };
  const { tokens, places, spans } = wording;
  // `around` has the labels of the element and of all that it lies in.
  const visit = (element: Element, around: number): void => {
    const from = tokens.length;
    const place = around & UNSHOWN ? 'unshown' : around & ASIDE || !(around & Label.MAIN) ? 'aside' : 'flow';
    for (const child of element.children) {
      if (tokens.length >= MAX_TOKENS) break;
      if (typeof child === 'string') {
        for (const token of tokensOf(child.slice(0, MAX_TOKENS))) places[tokens.push(token) - 1] = place;
      } else if (child.size > 0 && !(child.labels & Label.UNREAD) && !isQuoting(child))
        visit(child, around | child.labels);
    }
    // An element that was read in part is larger than it seems.
    if (tokens.length < MAX_TOKENS) spans.push({ element, from, to: tokens.length });
  };
  visit(body, body.holds & Holds.MAIN ? 0 : Label.MAIN);
  return wording;
}

/** Counts the tokens of any span that are flagged, in constant time. */
function counter(flags: boolean[]): (span: Span) => number {
  const sums = new Uint32Array(flags.length + 1);
  for (let at = 0; at < flags.length; at++) sums[at + 1] = (sums[at] as number) + Number(flags[at]);
  return ({ from, to }) => (sums[to] as number) - (sums[from] as number);
}

/** The span that is most like the part, if any is like it. */
function boxOf({ lines, known }: DeclaredPart, { tokens, places, spans }: Wording): Span | undefined {
  const length = lines.reduce((sum, line) => sum + line.length, 0);
  // Any text has single tokens of the part, so one counts only beside its neighbour or as a line of its own.
  const phrases = new Set(
    lines.flatMap((line) => (line.length === 1 ? line : line.slice(1).map((token, at) => `${line[at]} ${token}`))),
  );
  const isMatch = tokens.map(
    (token, at) =>
      known.has(token) &&
      (phrases.has(token) || phrases.has(`${tokens[at - 1]} ${token}`) || phrases.has(`${token} ${tokens[at + 1]}`)),
  );
  const countMatches = counter(isMatch);
  const countInFlow = counter(isMatch.map((matches, at) => matches && places[at] === 'flow'));
  const countUnshown = counter(isMatch.map((matches, at) => matches && places[at] === 'unshown'));
  const matchesIn = (span: Span): number => Math.min(length, countMatches(span));
  const likenessOf = (span: Span): number =>
    ((1 + RECALL_WEIGHT) * matchesIn(span)) / (RECALL_WEIGHT * length + span.to - span.from);
  const alike = spans.filter((span) => likenessOf(span) >= MIN_LIKENESS);
  const shown = alike.filter((span) => countUnshown(span) * 2 < countMatches(span));
  const likest = best(shown.length > 0 ? shown : alike, likenessOf);
  const inFlow = likest ? alike.filter((span) => countInFlow(span) >= matchesIn(likest) * NEARLY_ALL) : [];
  return best(inFlow, likenessOf) ?? likest;
}

/** Within the box, an element is part of the content if most of its tokens are the part's. */
function markBox(box: Span, { known }: DeclaredPart, { tokens, spans }: Wording): void {
  const countKnown = counter(tokens.map((token) => known.has(token)));
  const isOfPart = (span: Span): boolean =>
    span.from >= box.from && span.to <= box.to && countKnown(span) * 2 > span.to - span.from;
  const elements = new Set(spans.filter(isOfPart).map(({ element }) => element));
  // Steps may lie among the story's paragraphs, with its links to other stories between them.
  const mayBeInsert = ({ holds, name }: Element): boolean =>
    (holds & Holds.LINK) !== 0 && (name === 'p' || name === 'div');
  markCertain(box.element, (element) => elements.has(element) || !(mayBeBoilerplate(element) || mayBeInsert(element)));
}

/** Marks the boxes as certain content, and gives the parts. */
export function keepDeclared(body: Element, page: Page): DeclaredPart[] {
  const parts = declaredParts(body, page);
  if (parts.length === 0) return parts;
  const wording = wordingOf(body);
  const boxes = parts.flatMap((part) => {
    const box = boxOf(part, wording);
    if (box) markBox(box, part, wording);
    return box?.element ?? [];
  });
  keepCard(boxes);
  return parts;
}
