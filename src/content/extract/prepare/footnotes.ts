// Footnotes that lie within their sentence, and that a style or a script shows beside it.
import { ParsedPage } from '../../html/parsed-page.ts';
import { type Element, isElement, isFilled, setChildren } from '../../html/tree.ts';

const MAX_NOTE_LENGTH = 10_000;

/** Bootstrap's popovers hold their HTML in an attribute, and pkgdown and bookdown put footnotes there. */
export function writeOutPopoverNote(link: Element): void {
  const html = link.get('data-bs-content') ?? link.get('data-content');
  // A mark that is a link leads to the note itself.
  if (!html || html.length > MAX_NOTE_LENGTH || link.has('href')) return;
  const parts = new ParsedPage(html).whole().body.children.filter(isFilled);
  const note = parts.flatMap((part) => (isElement(part) && part.name === 'p' ? [' ', ...part.children] : [part]));
  setChildren(link, [...link.children, ' (', ...note.slice(Number(note[0] === ' ')), ')']);
}

/** LaTeXML repeats the note's mark before its text. */
export function bracketInlineNote(note: Element): void {
  const isMark = (node: Element): boolean => node.className.includes('ltx_note_mark');
  setChildren(note, [' (', ...note.children.filter((node) => !(isElement(node) && isMark(node))), ')']);
}
