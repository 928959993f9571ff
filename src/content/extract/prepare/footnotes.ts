// Footnotes that lie within their sentence, and that a style or a script shows beside it.
import { ParsedPage } from '../../html/parsed-page.ts';
import { type Element, isElement, isFilled, lineOf, type Node, setChildren } from '../../html/tree.ts';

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

/** LaTeXML repeats the note's mark before its text. */
export function bracketInlineNote(note: Element): void {
  const isMark = (node: Element): boolean => node.className.includes('ltx_note_mark');
  setChildren(note, [' (', ...note.children.filter((node) => !(isElement(node) && isMark(node))), ')']);
}
