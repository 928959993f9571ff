// Corrects the labels that change how an element is written, by what the element holds.
import { BLOCK, HEADING } from '../../html/tags.ts';
import {
  type Element,
  findFirst,
  isBlockElement,
  isElement,
  isFilled,
  lineOf,
  type Node,
  named,
  previousElement,
  soleText,
  textOf,
} from '../../html/tree.ts';
import { isSearchTemplate } from '../../page/unread.ts';
import {
  ADMONITION,
  CAPTION,
  CODE_BLOCK,
  CONTROL,
  DIALOG,
  FOOTER,
  HIDDEN,
  MATH,
  NAVIGATION,
  PANEL,
  PERMALINK,
  SIDEBAR,
  SIGNATURE,
  STATED,
  UNREAD,
} from './labels.ts';
import { isCount, isLineNumber } from './line-numbers.ts';
import { isSignInNumber, spellsOutNumber } from './screen-readers.ts';

const PERMALINK_SIGN = /^[¶#§🔗◆⚓\u200b\ue000-\uf8ff]{1,2}$/u;
const PERMALINK_WORDS = /^\P{L}*(?:perma(?:nent )?link|anchor|link to|direct link|section titled)|^[^\p{L}\p{N}]*$/iu;
const CODE_IN_LINES =
  /(?:^|\s)(?:fragment|cm-content|CodeMirror-code|view-lines|ace_text-layer|ql-code-block-container|syntaxhighlighter|hljs-ln|js-file-line-container|crayon-table|ltx_lstlisting)(?:\s|$)/;
const LINE_OF_CODE = /(?<![a-z])(?:lines?|blob)[-_](?:code|content)/;
const KIND_OF_NOTE = /--(?:note|tip|caution|warning|danger)(?:\s|$)/;
const FOOTNOTE = /footnote|endnote|citation|doc-biblio/;
const HOLDS_NOTE = /^(?:div|aside|section|p|dl|table)$/;
const CELL_COUNTER = /^(?:In|Out)? ?\[[\d *]*\]:$/;
const MAX_SIBLINGS = 8;

export function checkedLabels(element: Element, ofNames: number): number {
  const { name, className } = element;
  const given = ofNames & DIALOG && !(ofNames & STATED) && opensLightbox(element) ? ofNames & ~DIALOG : ofNames;
  if (name === 'a') {
    if (isPermalink(element, given)) return given | UNREAD | PERMALINK;
    if (isWayBack(element) || repeatsItemNumber(element)) return UNREAD;
    if (linksToSource(element) || (given & CONTROL && element.get('id')?.endsWith('back-to-top'))) return UNREAD;
    return given & ~(PERMALINK | ADMONITION | SIGNATURE | MATH);
  }
  // MathJax gives each formula a class for its context menu.
  let labels = name === 'mjx-container' ? given & (MATH | HIDDEN) : given;
  if (labels & PERMALINK) labels = wrapsPermalink(element) ? labels | UNREAD : labels & ~PERMALINK;
  if (labels & ADMONITION && !HOLDS_NOTE.test(name)) labels &= ~ADMONITION;
  // The parts of a note are named after it, as in `starlight-aside__content`.
  if (labels & SIDEBAR && !(labels & STATED) && (element.parent?.labels ?? 0) & ADMONITION) labels &= ~SIDEBAR;
  if (labels & SIGNATURE && !isSignature(element)) labels &= ~SIGNATURE;
  if (labels & HIDDEN && isShownLabel(element)) labels &= ~(HIDDEN | SIDEBAR);
  if (labels & HIDDEN && (spellsOutNumber(element) || isSignInNumber(element))) labels &= ~HIDDEN;
  switch (name) {
    case 'span':
      return className === 'lang' && nextElement(element)?.name === 'pre' ? UNREAD : labels;
    case 'aside':
      if (KIND_OF_NOTE.test(className)) return (labels & ~SIDEBAR) | ADMONITION;
      return FOOTNOTE.test(`${className} ${element.get('role')}`) ? labels & ~SIDEBAR : labels;
    case 'button':
      if (isRow(element)) return labels | PANEL;
      return opensMenu(element) ? labels & ~PANEL : labels;
    case 'label':
      // Tufte CSS's sign that opens a note in the margin, which is written out in its place.
      return /^margin-toggle(?: |$)/.test(className) ? UNREAD : labels;
    case 'caption':
    case 'tfoot':
      return labels & ~(CAPTION | FOOTER);
    case 'script':
      return element.get('type')?.startsWith('math/tex') ? MATH : labels;
    case 'b':
      // Asciidoctor's, for the name of a button in an instruction.
      return className === 'button' ? 0 : labels;
    case 'template':
      return element.has('shadowrootmode') ? 0 : labels;
    case 'object':
      // With nothing to embed, a browser shows what it holds. Themes use that to put links within a link.
      return element.has('data') || element.has('type') || element.has('classid') ? labels : labels & ~UNREAD;
    case 'input':
      return element.get('type') === 'checkbox' ? labels : labels | UNREAD;
    case 'p':
      // A notebook's folded cell has one title to open it, and one to close it.
      if (className.startsWith('expanded ') && previousElement(element)?.className.startsWith('collapsed '))
        return UNREAD;
      // Haddock's signatures.
      return className === 'src' ? SIGNATURE : labels;
    case 'tr':
      // Doxygen's.
      return className.startsWith('memitem:') ? SIGNATURE : labels;
    case 'td':
      return isGutter(element) ? UNREAD : labels;
    case 'pre':
      if (holdsDiagram(element) || framesCode(element) || namesFile(element)) return labels & ~CODE_BLOCK;
      return isGutter(element) ? UNREAD : labels;
    case 'div':
    case 'table':
    case 'code':
      if (className === 'menu' && name === 'table' && isTexinfoMenu(element)) return 0;
      if (className === '' && isPandocContents(element)) return labels | NAVIGATION | STATED;
      if (className.includes('line') && isLineNumber(element)) return UNREAD;
      if (isSearchTemplate(element) || isCellCounter(element)) return UNREAD;
      if (isCodeInLines(element)) return CODE_BLOCK;
      return name === 'code' && /^language-math(?: |$)/.test(className) ? labels | MATH : labels;
    default:
      return labels;
  }
}

/** A title that is hidden only from screen readers, which get it from the label of its box. */
const isShownLabel = (element: Element): boolean =>
  element.has('aria-hidden') && element.name === 'p' && element.parent?.get('aria-label') === lineOf(element);

/** A picture in the text that a click enlarges, as opposed to the box in which it then shows. */
function opensLightbox(element: Element): boolean {
  if (!element.className.includes('lightbox')) return false;
  const isLinkedPicture = ({ name, parent }: Element): boolean =>
    name === 'img' && parent?.name === 'a' && parent.get('href') !== '#';
  return element.name === 'figure' || findFirst(element, isLinkedPicture) !== undefined;
}

/** As Bootstrap's does. Shops give its class to the titles of sections too. */
const opensMenu = (button: Element): boolean =>
  button.className.includes('dropdown-toggle') &&
  (button.get('data-bs-toggle') ?? button.get('data-toggle')) === 'dropdown';

/** A command is a few words. A button with several parts, such as a method and a path, is a row that opens. */
function isRow(button: Element): boolean {
  const parts = button.children.filter((child) => isElement(child) && child.name !== 'svg' && /\S/.test(textOf(child)));
  const isShown = (part: Node): boolean =>
    isElement(part) && !/(?<!:)hidden|sr-only|screen-?reader|icon|count/i.test(part.className);
  // Tailwind hides a part at some widths, or each part in one of the button's states.
  const isAlways = (part: Node): boolean => isElement(part) && !part.className.includes('hidden');
  return (
    parts.length > 1 &&
    parts.every(isShown) &&
    parts.some(isAlways) &&
    !button.has('aria-label') &&
    !button.has('aria-haspopup')
  );
}

/** It lists a chapter's sections, each with a gap and then a few words about it. */
function isTexinfoMenu(table: Element): boolean {
  const [, gap, about] = findFirst(table, ({ name }) => name === 'tr')?.children.filter(isElement) ?? [];
  return gap !== undefined && about?.get('valign') === 'top' && gap.children.every((node) => node === '\u00a0\u00a0');
}

/** Some of Pandoc's templates have a `div` where others have a `nav`. It holds one list, and perhaps a title. */
function isPandocContents(box: Element): boolean {
  if (box.get('id') !== 'TOC') return false;
  const [list, title, ...rest] = box.children.filter(isFilled).reverse();
  if (!isElement(list) || list.name !== 'ul' || rest.length > 0) return false;
  if (title !== undefined && !(isElement(title) && title.flags & HEADING)) return false;
  const links = named(list, 'a');
  return links.length > 0 && links.every((link) => link.get('href')?.[0] === '#');
}

/** The prompt beside a notebook's cell, such as `In [3]:`. */
const isCellCounter = (element: Element): boolean =>
  element.className.includes('rompt') && element.children.length <= 3 && CELL_COUNTER.test(lineOf(element));

/** Mermaid draws in the place of the diagram's source. */
const holdsDiagram = ({ children: [first, second] }: Element): boolean =>
  isElement(first) && first.name === 'svg' && second === undefined;

/** Quarto's title above a block of code. */
const namesFile = ({ parent }: Element): boolean => parent?.className === 'code-with-filename-file';

/** A table with columns beside the code, which has a `pre` of its own. */
const framesCode = ({ children: [first] }: Element): boolean =>
  isElement(first) && first.name === 'table' && findFirst(first, ({ name }) => name === 'pre') !== undefined;

/** Forums call the lines under each post `sig` too. */
const isSignature = ({ name, className, flags }: Element): boolean =>
  /\bsig\b/.test(className) ? name === 'dt' : (flags & BLOCK) !== 0 || className.includes('structfield');

/** The sign beside a heading that links to it. */
function isPermalink(link: Element, labels: number): boolean {
  const href = link.get('href');
  if (!href?.includes('#')) return false;
  if (!(labels & PERMALINK)) return href[0] === '#' && PERMALINK_SIGN.test(soleText(link));
  // Some wrap the heading's own text in the link.
  return PERMALINK_WORDS.test(textOf(link).slice(0, 200));
}

/** Generators put such a link beside a signature or a title. */
const linksToSource = (link: Element): boolean =>
  /^(?:source)?link$/i.test(link.className) && /^\W*source\W*$/i.test(soleText(link));

/** The arrow from a footnote to the place that cites it. */
const isWayBack = (link: Element): boolean =>
  /^#|#fnref/.test(link.get('href') ?? '') && /^↩\P{L}{0,3}$/u.test(soleText(link));

/** Typst starts a footnote, in a numbered list, with its number as the way back. */
const repeatsItemNumber = (link: Element): boolean =>
  link.parent?.parent?.name === 'ol' && link.get('role') === 'doc-backlink' && /^\d+$/.test(soleText(link));

/** It holds the sign, or a link that shows only an icon. */
function wrapsPermalink(element: Element): boolean {
  const text = textOf(element).trim();
  if (text !== '') return PERMALINK_SIGN.test(text);
  return element.children.some((child) => isElement(child) && child.get('href')?.includes('#'));
}

function nextElement(element: Element): Element | undefined {
  const siblings = element.parent?.children ?? [];
  if (siblings.length > MAX_SIBLINGS) return undefined;
  for (let at = siblings.indexOf(element) + 1; at < siblings.length; at++) {
    const sibling = siblings[at];
    if (isElement(sibling)) return sibling;
  }
  return undefined;
}

const wrapsCode = ({ name, children }: Element): boolean =>
  name === 'pre' || (children.length < 4 && children.some((child) => isElement(child) && wrapsCode(child)));

/** The column of line numbers beside a block of code. */
function isGutter(element: Element): boolean {
  const next = nextElement(element);
  if (!next) return false;
  if (element.name === 'pre' || element.className.includes('line-count')) return isLineNumber(element);
  return wrapsCode(next) && (isLineNumber(element) || (wrapsCode(element) && isCount(textOf(element))));
}

/** As Rouge writes it. */
function hasPreForEachLine(table: Element): boolean {
  const rows = named(table, 'tr').map(({ children }) => children.filter(isElement));
  return (
    rows.length > 1 &&
    rows.every(
      ([number, line]) => number && line && wrapsCode(number) && wrapsCode(line) && /^\d+$/.test(soleText(number)),
    )
  );
}

/** A table that starts with a line's number and that line's code. */
function hasLinesInRows(table: Element): boolean {
  const [number, line, ...rest] = findFirst(table, ({ name }) => name === 'tr')?.children.filter(isElement) ?? [];
  if (!number || !line || !isLineNumber(number)) return false;
  if (rest.length > 0) return named(table, 'tr').every(isRowOfDiff);
  return wrapsCode(line) ? hasPreForEachLine(table) : isLineOfCode(line);
}

const isLineOfCode = ({ className, children }: Element): boolean =>
  LINE_OF_CODE.test(className) && !children.some(isBlockElement);

/** Its code follows the old and the new number, and a sign. */
function isRowOfDiff({ children }: Element): boolean {
  const cells = children.filter(isElement);
  const line = cells.pop();
  const isMargin = (cell: Element): boolean => isLineNumber(cell) || /^[\s+-]*$/.test(textOf(cell));
  return line !== undefined && isLineOfCode(line) && cells.every((cell) => isMargin(cell) && !isLineOfCode(cell));
}

/** As viewers of Git repositories show one. */
export const isPatch = (element: Element): boolean =>
  (element.className === 'diff' || element.className === 'patch') && /^\s*diff --git /.test(textOf(element));

/** Each of its lines is a `div` that only a style sheet makes preformatted. */
function hasPreformattedLines({ children }: Element): boolean {
  const isLine = (node: Node | undefined): boolean =>
    isElement(node) && node.name === 'div' && node.className === 'pre';
  if (!isLine(children[0]) && !isLine(children[1])) return false;
  const lines = children.filter(isFilled);
  return lines.length > 1 && lines.every(isLine);
}

/** Its lines end in `br`, and it has no blocks. */
export const hasBreaks = ({ children }: Element): boolean =>
  children.some((child) => isElement(child) && child.name === 'br') && !children.some(isBlockElement);

/** Code that is set without `pre`. */
function isCodeInLines(element: Element): boolean {
  const { name, className, children, parent } = element;
  if (name === 'table' && hasLinesInRows(element)) return true;
  if (name === 'div' && className === 'code') return hasBreaks(element);
  // HeVeA's.
  if (name === 'div' && className === 'lstlisting') return !children.some(isBlockElement);
  if (isPatch(element) || (name === 'div' && hasPreformattedLines(element))) return true;
  if (name !== 'code') {
    if (className.length < 7 || !CODE_IN_LINES.test(className)) return false;
    // Slides have fragments too.
    return !/\bfragment\b/.test(className) || children.some((child) => isElement(child) && child.className === 'line');
  }
  if ((parent?.name !== 'div' && parent?.name !== 'figure') || parent.children.length > 3) return false;
  const isAlone = parent.children.every((child) => child === element || !isFilled(child));
  return isAlone && textOf(element).trim().includes('\n');
}
