import { collapse } from '../../html/tree.ts';
import type { Inline } from './blocks.ts';
import { codeSpan, escapeText, withAutolinks, withoutControls } from './escape.ts';

export interface Mark {
  open: string;
  close: string;
  /** The index of its opening among the parts. */
  at: number;
  /** A link around several blocks, as on a card, is written only until it has had text. */
  isSpent: boolean;
  uses: number;
}

/** A link's address is written again in each line that it covers, but not without end. */
const MAX_LINK_USES = 3;

const SPACE = 1;
const BREAK = 2;
const BLANK_LINE = 3;
const GAPS = ['', ' ', '\n', '\n\n'];

const IS_SPACE = 1;
const IS_MARKUP = 2;
const IS_CONTROL = 4;
const KINDS = new Uint8Array(256).fill(IS_CONTROL, 0, 32);
KINDS[0xad] = IS_CONTROL;
for (const character of '\t\n\v\f\r \u00a0') KINDS[character.charCodeAt(0)] = IS_SPACE;
for (const character of '\\`*[]<~|&_') KINDS[character.charCodeAt(0)] = IS_MARKUP;
const WIDE_SPACE = /\s/;
/** Zero-width marks, and the private characters of icon fonts. */
const UNREADABLE = /^[\u200b-\u200f\u2060\ue000-\uf8ff]+$/;
const ENDS_IN_PUNCTUATION = /[\p{P}\p{S}]$/u;
const STARTS_WITH_PUNCTUATION = /^[\p{P}\p{S}]/u;

function kindOf(code: number): number {
  if (code < 256) return KINDS[code] as number;
  const mayBeSpace = (code >= 0x2000 && code <= 0x205f) || code === 0x3000 || code === 0xfeff || code === 0x1680;
  return mayBeSpace && WIDE_SPACE.test(String.fromCharCode(code)) ? IS_SPACE : 0;
}

/** A soft hyphen would hide its word from a search. */
const withoutUnshown = (text: string): string => withoutControls(text).replaceAll('\xad', '');

/** An `&` at the end could start a character reference with the text that comes next, unless a space does. */
const escapeWords = (text: string, isBeforeSpace: boolean): string =>
  isBeforeSpace ? escapeText(`${text} `).slice(0, -1) : escapeText(text);

const isEmphasis = ({ open }: Mark): boolean => open === '*' || open === '**' || open === '~~';

/** Writes a paragraph as text and as Markdown at once. White space and marks wait until something follows them. */
export class InlineWriter {
  #text = '';
  #parts: string[] = [];
  #gap = 0;
  /** A gap on each side of an image is one gap in the text. */
  #textGap = '';
  readonly #marks: Mark[] = [];
  /** How many of the marks have been opened in this paragraph. */
  #opened = 0;
  /** The indexes of each opening and closing of emphasis, in pairs. */
  #emphases: number[] = [];
  /** The indexes of the parts that may hold a bare address. */
  #addresses: number[] = [];
  /** The code that the last part holds, if any. */
  #code = '';
  /** The last text that was written. */
  last = '';

  /** Whether what comes next will touch what was written. */
  get isInWord(): boolean {
    return this.#gap === 0 && this.last !== '';
  }

  addText(raw: string): void {
    let start = 0;
    let end = raw.length;
    while (start < end && kindOf(raw.charCodeAt(start)) === IS_SPACE) start++;
    if (start > 0) this.addSpace();
    if (start === end) return;
    while (kindOf(raw.charCodeAt(end - 1)) === IS_SPACE) end--;
    let kinds = 0;
    for (let at = start, previous = 0; at < end; at++) {
      const code = raw.charCodeAt(at);
      // A lone space is as it should be.
      if (code !== 32 || previous === 32) kinds |= kindOf(code);
      previous = code;
    }
    if (kinds & IS_CONTROL) {
      this.addText(withoutUnshown(raw));
      return;
    }
    const text = kinds & IS_SPACE ? collapse(raw) : raw.slice(start, end);
    if (raw.charCodeAt(start) < 0x200b || !UNREADABLE.test(text)) {
      this.add(text, kinds & IS_MARKUP ? escapeWords(text, end < raw.length) : text);
      if (kinds & IS_MARKUP && text.includes('://') && !this.#marks.some(({ open }) => open === '['))
        this.#addresses.push(this.#parts.length - 1);
    }
    if (end < raw.length) this.addSpace();
  }

  addCode(raw: string): void {
    const code = collapse(withoutUnshown(raw));
    if (kindOf(raw.charCodeAt(0)) === IS_SPACE) this.addSpace();
    if (code === '') return;
    // Two spans that touch would join into a longer run of backticks.
    const before = this.#gap === 0 && this.#opened === this.#marks.length ? this.#code : '';
    if (before.length > 200) this.addSpace();
    else if (before !== '') this.#parts.pop();
    const whole = this.#gap === 0 ? before + code : code;
    this.add(code, codeSpan(whole));
    this.#code = whole;
    if (kindOf(raw.charCodeAt(raw.length - 1)) === IS_SPACE) this.addSpace();
  }

  add(text: string, markdown: string): void {
    if (this.#gap !== 0) {
      const gap = GAPS[this.#gap] as string;
      if (this.#gap >= BREAK) this.#closeMarks(0);
      if (this.#parts.length > 0) this.#parts.push(gap);
      this.#gap = 0;
      this.#addToText(text, gap);
    } else this.#addToText(text, '');
    while (this.#opened < this.#marks.length) this.#openMark(this.#marks[this.#opened++] as Mark);
    this.#parts.push(markdown);
    this.#code = '';
  }

  #addToText(text: string, gap: string): void {
    if (gap.length > this.#textGap.length || gap === '\n') this.#textGap = gap;
    if (text === '') return;
    this.#text = this.#text === '' ? text : this.#text + this.#textGap + text;
    this.#textGap = '';
    this.last = text;
  }

  /** Adds what only the plain text needs. */
  addSign(sign: string): void {
    this.#text += sign;
  }

  addSpace(): void {
    if (this.#gap === 0) this.#gap = SPACE;
  }

  dropSpace(): void {
    if (this.#gap === SPACE) this.#gap = 0;
  }

  addBreak(): void {
    this.#gap = this.#gap >= BREAK ? BLANK_LINE : BREAK;
  }

  /** Null where such a mark is open already, and for emphasis in struck text. Only an exponent may have one of its own. */
  open(open: string, close: string): Mark | null {
    const mayNest = open[0] === '<' && this.#opened === this.#marks.length;
    for (const mark of this.#marks)
      if ((mark.open === open && !mark.isSpent && !mayNest) || (mark.open === '~~' && open[0] === '*')) return null;
    const mark = { open, close, at: 0, isSpent: false, uses: 0 };
    this.#marks.push(mark);
    return mark;
  }

  close(mark: Mark | null): void {
    if (mark === null) return;
    this.#closeMarks(this.#marks.length - 1);
    this.#marks.pop();
  }

  /** Ends the paragraph. Marks that are open go on in the next. */
  take(): Inline | null {
    this.#gap = 0;
    if (this.#parts.length === 0) return null;
    this.#closeMarks(0);
    if (this.#emphases.length > 0) this.#dropUnreadEmphasis();
    if (this.#addresses.length > 0) this.#linkAddresses();
    const inline = {
      text: this.#text,
      markdown: this.#parts.length === 1 ? (this.#parts[0] as string) : this.#parts.join(''),
    };
    if (this.#text !== '') for (const mark of this.#marks) mark.isSpent ||= mark.open === '[';
    this.#text = this.#textGap = this.#code = this.last = '';
    this.#parts = [];
    return inline;
  }

  /** Writes a card's link again, for its heading. */
  renewLink(): void {
    const link = this.#marks.findLast(({ open }) => open === '[');
    if (link) link.isSpent = false;
  }

  /** An address at the end of a part may go on in the next, as after a `wbr`. */
  #linkAddresses(): void {
    const parts = this.#parts;
    for (const at of this.#addresses)
      parts[at] = withAutolinks(parts[at] as string, /^[\w\\/%#?&=-]/.test(parts[at + 1] ?? ''));
    this.#addresses = [];
  }

  #openMark(mark: Mark): void {
    if (mark.open === '[' && !mark.isSpent && ++mark.uses > MAX_LINK_USES) mark.isSpent = true;
    if (mark.isSpent) return;
    const parts = this.#parts;
    const last = parts.length - 1;
    if (this.#emphases.at(-1) === last && parts[last] === mark.open) {
      // The same emphasis has just ended, and so goes on.
      parts[last] = '';
      this.#emphases.pop();
      mark.at = this.#emphases.pop() as number;
      parts.push('');
      return;
    }
    if (mark.open === '[' && parts[last]?.endsWith('!')) parts[last] = `${parts[last].slice(0, -1)}\\!`;
    mark.at = parts.push(mark.open) - 1;
  }

  #closeMarks(from: number): void {
    for (; this.#opened > from; this.#opened--) {
      const mark = this.#marks[this.#opened - 1] as Mark;
      if (mark.isSpent) continue;
      const at = this.#parts.push(mark.close) - 1;
      if (isEmphasis(mark)) this.#emphases.push(mark.at, at);
      this.#code = '';
    }
  }

  /** Markdown shows the asterisks of `**Note:**text` as they are, so such emphasis is left out. Struck text gets tags. */
  #dropUnreadEmphasis(): void {
    const parts = this.#parts;
    const emphases = this.#emphases;
    const beside = (from: number, step: number): string => {
      let at = from + step;
      while (parts[at] === '' || parts[at] === '*' || parts[at] === '**') at += step;
      return parts[at] ?? ' ';
    };
    for (let pair = 0; pair < emphases.length; pair += 2) {
      const open = emphases[pair] as number;
      const close = emphases[pair + 1] as number;
      const [before, after] = [beside(open, -1), beside(close, 1)];
      const isLooseBefore = before === ' ' || before[0] === '\n' || ENDS_IN_PUNCTUATION.test(before.slice(-2));
      const isLooseAfter = after === ' ' || after[0] === '\n' || STARTS_WITH_PUNCTUATION.test(after);
      const opens = isLooseBefore || !STARTS_WITH_PUNCTUATION.test(beside(open, 1));
      const closes = isLooseAfter || !ENDS_IN_PUNCTUATION.test(beside(close, -1).slice(-2));
      const followsEmphasis = emphases[pair - 1] === open - 1 && parts[open - 1] !== '';
      if (opens && closes && !followsEmphasis) continue;
      if (parts[open] === '~~') {
        [parts[open], parts[close]] = ['<del>', '</del>'];
        continue;
      }
      // Nothing may stand between code and code, or between `!` and a link, once the marks are gone.
      const filler = (left: string, right: string): string =>
        /^(?:``|!\[)/.test(`${left.at(-1)}${right[0]}`) ? ' ' : '';
      parts[open] = filler(before, beside(open, 1));
      parts[close] = filler(beside(close, -1), after);
    }
    this.#emphases = [];
  }
}
