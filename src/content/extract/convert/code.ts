// Code as highlighters write it: in tokens and lines, beside line numbers and buttons.
import { hidingOf } from '../../html/inline-style.ts';
import { BLOCK, names, UNSHOWN } from '../../html/tags.ts';
import { type Element, isElement, soleText, textOf } from '../../html/tree.ts';
import { isExponent } from '../../numerals.ts';
import { hasBreaks, isPatch } from '../prepare/check-labels.ts';
import * as Holds from '../prepare/holds.ts';
import { isLineNumber, isNamedForLines } from '../prepare/line-numbers.ts';
import { alignedWithSigns, signsOfChange } from './code-changes.ts';
import { withoutControls } from './escape.ts';
import { mayBeLineNumber, type NumberPlace, removeLineNumbers } from './numbered-lines.ts';

const LANGUAGE =
  /(?:^|\s)(?:language-|lang-|highlight-source-|highlight(?:-ipynb)? hl-|highlight-|src-|ltx_lst_language_|brush: ?|sourceCode )([\w+#.-]{1,30})/;
/** Hexo puts the language's bare name on the figure around a table of code. */
const BESIDE_HIGHLIGHT = /^highlight ([a-z][a-z\d+#]*)$/;
/** GeSHi, which MediaWiki used, names the language twice. */
const GESHI = /^(\w+) source-\1$/;
const NO_LANGUAGE = names('default none text plain plaintext txt nohighlight undefined wrapper container myst-ansi');
const BARE_LANGUAGES = names(`bash c cpp csharp css diff erlang go haskell html ini java javascript js json julia kotlin
  lisp lua mermaid ocaml perl php python r ruby rust scala sh shell sql swift toml ts typescript xml yaml`);
const LINE = /(?:^|\s)(?:line|code-line|token-line|cm-line|CodeMirror-line|view-line|ace_line|ltx_listingline)(?:\s|$)/;
/** Doxygen's and Twoslash's tooltips, the dots that unfold Nim's pragmas, and the buttons, links and captions that others put within a `pre`. */
const NOT_CODE =
  /(?:^|\s)(?:ttc|copy-?button|copybtn|code-toolbar-label|line-numbers-rows|code-annotation-anchor|tooltip|pragmadots|ltx_listing_data|twoslash-popup-container|viewcode-back)(?:\s|$)/;
/** React Email follows each with two characters of no width. */
const HARD_SPACE = /\u00a0(?:\u200d\u200b)?/g;
const MAX_WRAPPERS = 7;

export function codeOf(block: Element): string {
  const parts: string[] = [];
  const numbers: NumberPlace[] = [];
  const lineSigns = new Set<number>();
  const isFlowed = block.name === 'div' && hasBreaks(block);
  let isAtLineStart = true;
  const add = (text: string): void => {
    parts.push(text);
    isAtLineStart = text.charCodeAt(text.length - 1) === 10;
  };
  const addFlowed = (text: string): void => {
    const shown = text.replace(/[ \t\r\n]+/g, (_, at) => (at === 0 && isAtLineStart ? '' : ' '));
    if (shown !== '') add(shown);
  };
  const endChange = (sign: string): void => add((parts.pop() as string).replace(/\n?$/, `${sign}$&`));
  const visit = (parent: Element, isPreformatted: boolean): void => {
    let isAfterLine = false;
    for (const child of parent.children) {
      if (typeof child === 'string') {
        if (isFlowed) addFlowed(child);
        // Between lines that are elements, white space is only the layout of the page's source.
        else if (isPreformatted || parent.children.length === 1 || !child.includes('\n') || child.trim() !== '')
          add(child);
        isAfterLine = false;
      } else if (child.name === 'br') add('\n');
      else if (isLeftOut(child, isAtLineStart)) {
        if (isAtLineStart && child.name === 'span' && isLineNumber(child)) numbers.push({ index: parts.length });
      } else if (isAtLineStart && mayBeLineNumber(child) && !LINE.test(child.className)) {
        numbers.push({ index: parts.length, element: child });
        add(textOf(child));
      } else {
        const isBlock = (child.flags & BLOCK) !== 0 && child.name !== 'td';
        const isLine: boolean = !isBlock && child.className.includes('line') && LINE.test(child.className);
        if ((isBlock || (isLine && isAfterLine)) && !isAtLineStart) add('\n');
        if (child.name === 'sup' && isExponent(parts.at(-1) ?? '', soleText(child))) add('^');
        const before = parts.length;
        const signs = signsOfChange(child, isAtLineStart);
        if (signs?.[1] === '') lineSigns.add(before);
        if (signs) parts.push(signs[0]);
        visit(child, isPreformatted || child.name === 'pre');
        if (signs) endChange(signs[1]);
        const isEmptyLine = parts.length === before && (child.name === 'tr' || LINE.test(child.className));
        if (isBlock && (!isAtLineStart || isEmptyLine)) add('\n');
        isAfterLine = isLine;
      }
    }
  };
  visit(block, block.name !== 'div' && block.name !== 'table');
  if (numbers.length > 0) removeLineNumbers(parts, numbers);
  const code = withoutControls(lineSigns.size > 0 ? alignedWithSigns(parts, lineSigns) : parts.join(''));
  return (/[\r\u00a0]/.test(code) ? code.replace(/\r\n?/g, '\n').replace(HARD_SPACE, ' ') : code)
    .replace(/^\s*\n/, '')
    .trimEnd();
}

const isRuler = (element: Element): boolean => element.name === 'div' && hidingOf(element.get('style')) === 'invisible';

function isLeftOut(element: Element, isAtLineStart: boolean): boolean {
  if (element.flags & UNSHOWN || element.name === 'button' || element.name === 'summary') return true;
  // Most tokens have a class of one or two letters.
  if (element.isPlain && element.className.length <= 2 && element.className !== 'ln') return false;
  // Editors measure their font with hidden text, and keep an empty line open with a character of no width.
  if (element.has('cm-text') || isRuler(element)) return true;
  if (NOT_CODE.test(element.className)) return true;
  const mayBeNumber =
    isAtLineStart || element.name !== 'span' || element.has('data-nosnippet') || isNamedForLines(element);
  // A row that is named for its number holds the line too.
  return mayBeNumber && element.name !== 'tr' && isLineNumber(element);
}

function statedLanguage(element: Element, isOwn: boolean): string | undefined {
  const { name, className, holds } = element;
  const stated = element.get('data-language') ?? element.get('data-lang') ?? LANGUAGE.exec(className)?.[1];
  if (stated !== undefined) return stated;
  const isHexo = name === 'figure' && (holds & Holds.TABLE) !== 0;
  if (!isOwn) return (isHexo ? BESIDE_HIGHLIGHT : GESHI).exec(className)?.[1];
  return [...className.split(' ', 8), element.get('lang') ?? ''].find((word) => BARE_LANGUAGES.has(word));
}

/** It is stated on the block, on the `code` within it, or on a wrapper that holds little else. */
export function languageOf(block: Element): string {
  if (isPatch(block)) return 'diff';
  const inner = block.children.find((child): child is Element => isElement(child) && child.name === 'code');
  let language = (inner && statedLanguage(inner, true)) ?? statedLanguage(block, true);
  let wrapper = block.parent;
  for (let step = 0; language === undefined && wrapper && step < MAX_WRAPPERS; step++, wrapper = wrapper.parent) {
    if (wrapper.name === 'body' || wrapper.size > block.size * 1.5 + 60) break;
    language = statedLanguage(wrapper, false);
  }
  const name = language?.toLowerCase() ?? '';
  return /^[\w+#.-]{1,30}$/.test(name) && !NO_LANGUAGE.has(name) ? name : '';
}

/** Docutils writes a `span`. */
export const isInlineCode = ({ name, className }: Element): boolean =>
  name === 'code' || name === 'tt' || name === 'kbd' || name === 'samp' || className === 'docutils literal';
