// Footnotes that lie within their sentence, and that a style or a script shows beside it.
import { ParsedPage } from '../../html/parsed-page.ts';
import { type Element, isElement, lineOf, setChildren } from '../../html/tree.ts';

const MAX_NOTE_LENGTH = 10_000;

/** Bootstrap's popovers hold their HTML in an attribute, and pkgdown and bookdown put footnotes there. */
export function writeOutPopoverNote(link: Element): void {
  const html = link.get('data-bs-content') ?? link.get('data-content');
  if (!html || html.length > MAX_NOTE_LENGTH) return;
  setChildren(link, [...link.children, ` (${lineOf(new ParsedPage(html).whole().body)})`]);
}

/** LaTeXML repeats the note's mark before its text. */
export function bracketInlineNote(note: Element): void {
  const isMark = (node: Element): boolean => node.className.includes('ltx_note_mark');
  setChildren(note, [' (', ...note.children.filter((node) => !(isElement(node) && isMark(node))), ')']);
}
