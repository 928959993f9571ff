// Footnotes that lie within their sentence, and that a style or a script shows beside it.
import { ParsedPage } from '../../html/parsed-page.ts';
import {
  type Element,
  isBlockElement,
  isElement,
  isFilled,
  lineOf,
  type Node,
  setChildren,
  siblingsOf,
} from '../../html/tree.ts';

/** Tufte CSS's and Quarto's. */
const MARGIN_NOTES = new Set(['sidenote', 'marginnote', 'column-margin margin-aside']);
const MAX_NOTE_LENGTH = 10_000;
/** The parser's limit on elements has not counted those in attributes, so later notes are written as plain text. */
const MAX_MARKUP_LENGTH = 50_000;

/** Bootstrap's popovers hold their HTML in an attribute, and pkgdown and bookdown put footnotes there. */
export function writeOutPopoverNotes(marks: readonly Element[]): void {
  let length = 0;
  for (const mark of marks) {
    const html = mark.get('data-bs-content') ?? mark.get('data-content');
    // A mark that is a link leads to the note itself.
    if (!html || html.length > MAX_NOTE_LENGTH || mark.has('href')) continue;
    length += html.length;
    const { body } = new ParsedPage(html).whole();
    setChildren(mark, [
      ...mark.children,
      ' (',
      ...(length > MAX_MARKUP_LENGTH ? [lineOf(body)] : inOneLine(body)),
      ')',
    ]);
  }
}

function inOneLine({ children }: Element): Node[] {
  const parts = children.filter(isFilled);
  const nodes = parts.flatMap((part) => (isElement(part) && part.name === 'p' ? [' ', ...part.children] : [part]));
  return nodes.slice(Number(nodes[0] === ' '));
}

/** One that follows no words, such as a figure's caption, interrupts no sentence. Some have their own brackets. */
export function isMarginNote(span: Element): boolean {
  if (span.className.length < 8 || !MARGIN_NOTES.has(span.className) || span.children.some(isBlockElement))
    return false;
  return (
    /^[^([]/.test(lineOf(span)) && (siblingsOf(span)?.before.some((node) => !isElement(node) && isFilled(node)) ?? true)
  );
}

/** Docutils writes a note's label, and its links back, before the first paragraph. A style sheet sets them in one line. */
export function joinLabel(note: Element): void {
  const at = note.children.findIndex(isBlockElement);
  const [label, first] = [note.children.find(isFilled), note.children[at]];
  if (!isElement(label) || label.className !== 'label' || !isElement(first) || first.name !== 'p') return;
  setChildren(first, [...note.children.slice(0, at), ' ', ...first.children]);
  setChildren(note, note.children.slice(at));
}

/** The note's mark may be repeated before its text. */
export function bracketInlineNote(note: Element): void {
  const isMark = (node: Element): boolean => /ltx_note_mark|sidenote-number/.test(node.className);
  const [first = '', ...rest] = note.children.filter((node) => !(isElement(node) && isMark(node)));
  setChildren(note, [' (', isElement(first) ? first : first.trimStart(), ...rest, ')']);
}
