// Finds the box that shows each declared part. Its wording may differ from the markup's, so the most alike is taken.
import type { Element } from '../../html/tree.ts';
import type { Page } from '../../page/page.ts';
import { best } from '../main/landmarks.ts';
import { COMMENTS, DIALOG, HIDDEN, UNREAD } from '../prepare/labels.ts';
import { keepCard } from './card.ts';
import { markCertain } from './mark.ts';
import { type DeclaredPart, declaredParts, wordsOf } from './parts.ts';

/** Likeness is an F-measure in which recall weighs this much more than precision, so that no line is left outside. */
const RECALL_WEIGHT = 4;
const MIN_LIKENESS = 0.5;
/** A copy that is hidden, in a dialog or in a comment is chosen only where no other comes near it. */
const ASIDE_WORTH = 0.6;

/** An element's words, as a range of those of the page. */
interface Span {
  element: Element;
  from: number;
  to: number;
}

interface Wording {
  words: string[];
  /** For each word, whether it is hidden, in a dialog or in a comment. */
  isAside: boolean[];
  /** Inner elements come before outer ones. */
  spans: Span[];
}

function wordingOf(body: Element): Wording {
  const wording: Wording = { words: [], isAside: [], spans: [] };
  const { words, spans } = wording;
  const visit = (element: Element, isAside: boolean): void => {
    const from = words.length;
    for (const child of element.children) {
      if (typeof child === 'string') {
        for (const word of wordsOf(child)) wording.isAside[words.push(word) - 1] = isAside;
      } else if (child.size > 0 && !(child.labels & UNREAD))
        visit(child, isAside || (child.labels & (HIDDEN | DIALOG | COMMENTS)) !== 0);
    }
    spans.push({ element, from, to: words.length });
  };
  visit(body, false);
  return wording;
}

/** Counts the words of any span that are flagged, in constant time. */
function counter(flags: boolean[]): (span: Span) => number {
  const sums = new Uint32Array(flags.length + 1);
  for (let at = 0; at < flags.length; at++) sums[at + 1] = (sums[at] as number) + Number(flags[at]);
  return ({ from, to }) => (sums[to] as number) - (sums[from] as number);
}

/** Gives the box, if there is one. */
function markPart({ lines }: DeclaredPart, { words, isAside, spans }: Wording): Element | undefined {
  const known = new Set(lines.flat());
  const length = lines.reduce((sum, line) => sum + line.length, 0);
  // Any text has single words of the part, so a word counts only beside its neighbour or as a line of its own.
  const phrases = new Set(
    lines.flatMap((line) => (line.length === 1 ? line : line.slice(1).map((word, at) => `${line[at]} ${word}`))),
  );
  const isKnown = words.map((word) => known.has(word));
  const isMatch = words.map(
    (word, at) =>
      isKnown[at] === true &&
      (phrases.has(word) || phrases.has(`${words[at - 1]} ${word}`) || phrases.has(`${word} ${words[at + 1]}`)),
  );
  const countMatches = counter(isMatch);
  const countAside = counter(isMatch.map((matches, at) => matches && isAside[at] === true));
  const likenessOf = (span: Span): number =>
    ((1 + RECALL_WEIGHT) * Math.min(length, countMatches(span))) / (RECALL_WEIGHT * length + span.to - span.from);
  const alike = spans.filter((span) => likenessOf(span) >= MIN_LIKENESS);
  const box = best(alike, (span) => likenessOf(span) * (countAside(span) * 2 > countMatches(span) ? ASIDE_WORTH : 1));
  if (!box) return undefined;
  const countKnown = counter(isKnown);
  const inPart = spans.filter(
    (span) => span.from >= box.from && span.to <= box.to && countKnown(span) * 2 > span.to - span.from,
  );
  const elements = new Set(inPart.map(({ element }) => element));
  markCertain(box.element, (element) => elements.has(element));
  return box.element;
}

/** Marks the boxes as certain content, and gives the parts. */
export function keepDeclared(body: Element, page: Page): DeclaredPart[] {
  const parts = declaredParts(body, page);
  if (parts.length === 0) return parts;
  const wording = wordingOf(body);
  keepCard(parts.flatMap((part) => markPart(part, wording) ?? []));
  return parts;
}
