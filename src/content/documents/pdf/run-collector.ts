// Joins the glyphs of a page into runs, in the order in which they are drawn.

import type { Style } from '../shared/markup.ts';
import { LimitError } from '../shared/meter.ts';
import { isSpace, RIGHT_TO_LEFT, type Run, UNSPACED } from './layout/run.ts';

const MAX_RUNS = 10_000;
const MAX_PAGE_CHARACTERS = 300_000;
/** A wider gap, in units of the font's size, may lie between two columns or cells. */
const MAX_GAP = 0.8;
/** A gap below this is a space only in a tightly set line. Until its page ends, it is written as `NARROW`. */
const MAX_NARROW_GAP = 0.24;
/** A browser leaves little more than this between two cells. */
const MIN_CELL_GAP = 0.1;
const NARROW = '\u2009';
/** A gap below this may be the tracking of a heading, and is written as `WIDE`. */
const MAX_TRACKING = 0.5;
const WIDE = '\u2002';
const GAPS = /[\u2009\u2002]/g;
const SPACED_WORD = /(?<=^| )(?!\d\u2009\d(?: |$))\S(?:\u2009\S){1,100}(?= |$)/g;
/** TeX draws it before the relation that it strikes through, and other programs after. */
const NEGATION = '\u0338';
const RELATION = /^\p{Sm}$/u;
const MARKS = /^\p{Mn}+$/u;
/** On one letter. Each further mark would cost as much as all before it. */
const MAX_MARKS = 30;
/** As a share of the page's shorter side. */
const MARGIN = 0.1;
/** TeX draws an accent as a glyph of its own, over its letter. */
const ACCENTS = new Map(
  [...'`´ˆ˜¯˘˙¨˚˝ˇ¸˛'].map((accent, index) => [
    accent,
    '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328'[index] as string,
  ]),
);

/** From the lower left corner to the upper right one, in the page's own coordinates. */
export type Rectangle = readonly [number, number, number, number];

export interface LinkArea {
  area: Rectangle;
  href: string;
}

/** What all glyphs of one string share. */
export interface Pen {
  style: Style;
  size: number;
  angle: number;
  cos: number;
  sin: number;
  /** Extra room after each letter, which makes no space. */
  tracking: number;
}

const contains = (area: Rectangle, x: number, y: number, slack: number): boolean =>
  x >= area[0] - slack && x <= area[2] + slack && y >= area[1] - slack && y <= area[3] + slack;

function withAccent(letter: string, accent: string): string {
  return (letter.replace('ı', 'i') + ACCENTS.get(accent)).normalize();
}

/** Formulas and rows of numbers have as many gaps as tracked words. */
function isWording(text: string): boolean {
  return /\p{L}{3}/u.test(text) && !/\p{Sm}/u.test(text) && text.replace(/\P{N}/gu, '').length <= text.length / 2;
}

/**
 * Listings and headings spread the letters of a word, and leave wider gaps between words. On a page that draws its
 * spaces, a gap after most letters is never one.
 */
function withSpacedWordsJoined(text: string, drawsSpaces: boolean): string {
  const joined = text.replace(GAPS, '');
  const gaps = text.length - joined.length;
  if (gaps === 0) return text;
  if (drawsSpaces && gaps >= 3 && gaps > joined.length / 2 && isWording(joined)) return joined;
  return text
    .replaceAll(WIDE, ' ')
    .replace(SPACED_WORD, (word) => word.replaceAll(NARROW, ''))
    .replaceAll(NARROW, ' ');
}

export class RunCollector {
  readonly runs: Run[] = [];
  glyphs = 0;
  /** Those whose characters are not known. */
  unknownGlyphs = 0;
  /** Those whose characters may be wrong. */
  doubtfulGlyphs = 0;
  /** Those that are not in the page's margins. */
  innerGlyphs = 0;
  readonly #page: Rectangle;
  readonly #margin: number;
  readonly #links: readonly LinkArea[];
  #characters = 0;
  #run: Run | undefined;
  #style: Style | undefined;
  /** The run's last glyph, which is not yet part of its text, and where that glyph starts. */
  #last = '';
  #lastX = 0;
  /** Where the run ended before that glyph. */
  #lastRight = 0;
  #followsSpace = false;
  /** Those that wait for their letter. */
  #marks = '';
  #spaces = 0;
  /** Of the next glyph, and of the last one. */
  #isPlacedAnew = false;
  #wasPlacedAnew = false;
  #fields = 0;
  #field: number | undefined;

  constructor(page: Rectangle, links: readonly LinkArea[]) {
    this.#page = page;
    this.#margin = MARGIN * Math.min(page[2] - page[0], page[3] - page[1]);
    this.#links = links;
  }

  get workPerGlyph(): number {
    return 12 + this.#links.length / 4;
  }

  /** `pageX` and `pageY` are where the glyph starts on its baseline. */
  add(text: string, pageX: number, pageY: number, width: number, pen: Pen): void {
    const { size, cos, sin, angle, style } = pen;
    this.#characters += text.length || 1;
    if (this.#characters > MAX_PAGE_CHARACTERS) throw new LimitError('it has too much text');
    if (!(size > 0 && contains(this.#page, pageX, pageY, size))) return;
    if (text === ' ') {
      this.#followsSpace = true;
      this.#spaces++;
      return;
    }
    this.glyphs++;
    if (contains(this.#page, pageX, pageY, -this.#margin)) this.innerGlyphs++;
    if (text === '') return void this.unknownGlyphs++;
    const [x, y] = [pageX * cos + pageY * sin, pageX * sin - pageY * cos];
    if (width < size / 20 && MARKS.test(text) && this.#takesMark(text, x, y, size)) return;
    const href = this.#hrefAt(
      pageX + (width * cos) / 2 - (size * sin) / 3,
      pageY + (width * sin) / 2 + (size * cos) / 3,
    );
    // The line will be reversed as a whole, and with it the letters of a ligature.
    const letters = text.length > 1 && RIGHT_TO_LEFT.test(text) ? [...text].reverse().join('') : text;
    const glyph = this.#marks === NEGATION ? (letters + NEGATION).normalize() : this.#marks + letters;
    this.#marks = '';
    const run = this.#run;
    const isNear = run?.angle === angle && Math.abs(run.y - y) < size / 2;
    if (isNear && x < run.right - size / 8 && this.#overprints(run, glyph, x, width)) return;
    const gap = run ? (x - run.right) / size : 0;
    const isSameStyle = isNear && style === this.#style && href === run.href && Math.abs(run.size - size) < size / 20;
    // Each cell of a table is placed anew, and may be closer to the next than a wide space.
    const maxGap = this.#isPlacedAnew ? MAX_NARROW_GAP + pen.tracking / size : MAX_GAP;
    const isOnBaseline = isSameStyle && run.field === this.#field && Math.abs(run.y - y) < size / 10;
    const isNextCell = isOnBaseline && this.#startsCell(glyph, gap - pen.tracking / size);
    this.#followsSpace ||= isNextCell;
    if (isOnBaseline && !isNextCell && gap > -0.55 && gap < maxGap) {
      const hasSpace = isSpace(
        gap - (this.#followsSpace ? 0 : pen.tracking / size),
        this.#last,
        glyph,
        this.#followsSpace,
      );
      const space = this.#followsSpace || gap > MAX_TRACKING ? ' ' : gap > MAX_NARROW_GAP ? WIDE : NARROW;
      run.text += hasSpace ? this.#last + space : this.#last;
      this.#lastRight = run.right;
      run.right = Math.max(run.right, x + width);
    } else {
      this.#endRun();
      if (this.runs.length >= MAX_RUNS) throw new LimitError('it has too much text');
      this.#characters += href?.length ?? 0;
      const { isBold, isItalic, isCode } = style;
      const [followsSpace, field] = [this.#followsSpace, this.#field];
      this.#run = {
        text: '',
        x,
        right: x + width,
        y,
        size,
        angle,
        followsSpace,
        field,
        isBold,
        isItalic,
        isCode,
        href,
      };
      this.#style = style;
      this.runs.push(this.#run);
    }
    this.#last = glyph;
    this.#lastX = x;
    this.#followsSpace = false;
    this.#wasPlacedAnew = this.#isPlacedAnew;
    this.#isPlacedAnew = false;
  }

  /** Says that the next glyph's place is not stated relative to the last one's. */
  placeAnew(): void {
    this.#isPlacedAnew = true;
  }

  /** What is added until `endField` is the value of one field of a form. */
  startField(): void {
    this.#field = this.#fields++;
  }

  endField(): void {
    this.#field = undefined;
  }

  /** Ends the page. */
  finish(): void {
    this.#endRun();
    for (const run of this.runs) run.text = withSpacedWordsJoined(run.text, this.#spaces > this.glyphs / 20);
  }

  /** A number must not join the next cell's text. A program that places each glyph anew says nothing by doing so. */
  #startsCell(glyph: string, gap: number): boolean {
    if (!this.#isPlacedAnew || gap < MIN_CELL_GAP || gap >= MAX_NARROW_GAP) return false;
    const isEachPlaced = this.#wasPlacedAnew && this.#run?.text !== '';
    return !isEachPlaced && /\d/.test(this.#last + glyph) && !UNSPACED.test(this.#last + glyph);
  }

  #endRun(): void {
    if (this.#run) this.#run.text += this.#last + this.#marks;
    this.#run = undefined;
  }

  /** A vowel or tone mark is placed freely, and must make no gap. Right-to-left text draws it before its letter. */
  #takesMark(mark: string, x: number, y: number, size: number): boolean {
    if (this.#last.length + this.#marks.length > MAX_MARKS) return false;
    const run = this.#run;
    const isNear = run && Math.abs(run.y - y) < size && x > this.#lastX - size / 2 && x < run.right + size;
    const waits =
      mark === NEGATION
        ? !(isNear && RELATION.test(this.#last))
        : RIGHT_TO_LEFT.test(mark) && !(isNear && x < run.right - size / 8);
    if (waits) this.#marks += mark;
    else if (isNear && !this.#followsSpace) this.#last += mark;
    else return false;
    return true;
  }

  #hrefAt(x: number, y: number): string | undefined {
    for (const { area, href } of this.#links) if (contains(area, x, y, 0)) return href;
    return undefined;
  }

  /** Takes a glyph that is drawn over the last one: an accent, its letter, a stroke, or the same again to look bold. */
  #overprints(run: Run, glyph: string, x: number, width: number): boolean {
    if (x + width < this.#lastX) return false;
    if (glyph === this.#last) return Math.abs(x - this.#lastX) < width / 5;
    const struck = this.#last === '/' ? glyph : glyph === '/' ? this.#last : '';
    if (RELATION.test(struck) && x < run.right - run.size / 4) {
      this.#last = (struck + NEGATION).normalize();
      run.right = Math.max(run.right, x + width);
      return true;
    }
    const [letter, accent] = ACCENTS.has(glyph) ? [this.#last, glyph] : [glyph, this.#last];
    if (!ACCENTS.has(accent) || !/^\p{L}$/u.test(letter)) return false;
    // An accent is wider than an i, and so reaches back over the letter before that too.
    if (x + width / 2 > run.right) return false;
    // An accent that is drawn first may stand so far to the right that it seemed to start a word.
    if (letter === glyph && x - this.#lastRight < run.size / 10) run.text = run.text.trimEnd();
    this.#last = withAccent(letter, accent);
    run.right = Math.max(run.right, x + width);
    return true;
  }
}
