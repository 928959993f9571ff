// Finds the box that shows each declared part. Its wording may differ from the markup's, so the most alike is taken.
import type { Element } from '../../html/tree.ts';
import type { Page } from '../../page/page.ts';
import { best } from '../main/landmarks.ts';
import { COMMENTS, DIALOG, HIDDEN, UNREAD } from '../prepare/labels.ts';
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
  isAside: boolean;
}

/** Inner elements come before outer ones. */
function spansIn(body: Element): { words: string[]; spans: Span[] } {
  const words: string[] = [];
  const spans: Span[] = [];
  const visit = (element: Element, isAside: boolean): void => {
    const from = words.length;
    for (const child of element.children) {
      if (typeof child === 'string') for (const word of wordsOf(child)) words.push(word);
      else if (child.size > 0 && !(child.labels & UNREAD))
        visit(child, isAside || (child.labels & (HIDDEN | DIALOG | COMMENTS)) !== 0);
    }
    spans.push({ element, from, to: words.length, isAside });
  };
  visit(body, false);
  return { words, spans };
}

/** Counts the words of any span that pass a test, in constant time. */
function counter(words: string[], test: (word: string, at: number) => boolean): (span: Span) => number {
  const sums = new Uint32Array(words.length + 1);
  for (const [at, word] of words.entries()) sums[at + 1] = (sums[at] as number) + Number(test(word, at));
  return ({ from, to }) => (sums[to] as number) - (sums[from] as number);
}

function markPart({ lines }: DeclaredPart, words: string[], spans: Span[]): void {
  const known = new Set(lines.flat());
  const length = lines.reduce((sum, line) => sum + line.length, 0);
  // Any text has single words of the part, so a word counts only beside its neighbour or as a line of its own.
  const phrases = new Set(
    lines.flatMap((line) => (line.length === 1 ? line : line.slice(1).map((word, at) => `${line[at]} ${word}`))),
  );
  const countPhrased = counter(
    words,
    (word, at) =>
      known.has(word) &&
      (phrases.has(word) || phrases.has(`${words[at - 1]} ${word}`) || phrases.has(`${word} ${words[at + 1]}`)),
  );
  const likenessOf = (span: Span): number =>
    ((1 + RECALL_WEIGHT) * Math.min(length, countPhrased(span))) / (RECALL_WEIGHT * length + span.to - span.from);
  const alike = spans.filter((span) => likenessOf(span) >= MIN_LIKENESS);
  const box = best(alike, (span) => likenessOf(span) * (span.isAside ? ASIDE_WORTH : 1));
  if (!box) return;
  const countKnown = counter(words, (word) => known.has(word));
  const inPart = new Set(
    spans.filter((span) => countKnown(span) * 2 > span.to - span.from).map(({ element }) => element),
  );
  markCertain(box.element, (element) => inPart.has(element));
}

/** Marks the boxes as certain content, and gives the parts. */
export function keepDeclared(body: Element, page: Page): DeclaredPart[] {
  const parts = declaredParts(body, page);
  if (parts.length === 0) return parts;
  const { words, spans } = spansIn(body);
  for (const part of parts) markPart(part, words, spans);
  return parts;
}
