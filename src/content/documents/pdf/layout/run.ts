import type { Span } from '../../shared/markup.ts';

/** Lengths are in points, along the direction of the text: x grows with the writing, and y from line to line. */
export interface Box {
  x: number;
  right: number;
  /** Of the baseline. */
  y: number;
  size: number;
}

/** Glyphs that follow each other closely on one baseline, in one style. Right-to-left text is in visual order. */
export interface Run extends Box, Span {
  /** Of the writing, in whole degrees. */
  angle: number;
  /** Whether a space was drawn just before it. */
  followsSpace: boolean;
  /** Set in the value of a form's field, to a number for that field. */
  field?: number;
}

/** The scripts that are written with no spaces between words. */
export const UNSPACED = /[\u2e80-\u30ff\u3200-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\ud840-\ud8bf\u0e00-\u0eff]/;
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Whether a gap between two pieces of text, in units of their size, is a space. */
export function isSpace(gap: number, before: string, after: string, isDrawn: boolean): boolean {
  if (isDrawn) return gap > 0.02;
  if (gap <= 0.13) return false;
  return gap > 0.7 || !(UNSPACED.test(before.at(-1) ?? '') && UNSPACED.test(after[0] ?? ''));
}

/** Text on one baseline with no wide gap in it, in logical order. */
export interface Line extends Box {
  spans: Span[];
  text: string;
  isBold: boolean;
  isCode: boolean;
  /** Whether a table's border parts it from the line that was drawn before it. */
  followsBorder: boolean;
}

/** A horizontal line that is drawn on the page, such as a table's border. */
export type Rule = Omit<Box, 'size'>;

/** A vertical line. */
export interface Border {
  x: number;
  top: number;
  bottom: number;
}

/** A small shape that is as high as it is wide. Its y is that of its middle. */
export type Dot = Rule;

export const widthOf = ({ x, right }: Rule): number => right - x;

export const lengthOf = (runs: readonly Run[]): number => runs.reduce((sum, { text }) => sum + text.length, 0);

export const overlaps = (one: Rule, other: Rule): boolean => one.x < other.right && other.x < one.right;

/** Whether they stand side by side, as a letter and its exponent do. */
export function isLevel(one: Box, other: Box): boolean {
  const top = Math.max(one.y - one.size * 0.8, other.y - other.size * 0.8);
  const bottom = Math.min(one.y + one.size * 0.2, other.y + other.size * 0.2);
  const smaller = Math.min(one.size, other.size);
  // ReportLab lowers a subscript by half of its line's size.
  return bottom - top > smaller * (smaller < Math.max(one.size, other.size) * 0.85 ? 0.42 : 0.45);
}

/** The value with the greatest weight in all. */
export function commonest<Item>(
  items: Iterable<Item>,
  value: (item: Item) => number,
  weight: (item: Item) => number,
): number | undefined {
  const totals = new Map<number, number>();
  for (const item of items) totals.set(value(item), (totals.get(value(item)) ?? 0) + weight(item));
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Sizes that differ by less are the same to a reader. */
export const roundSize = ({ size }: { size: number }): number => Math.round(size * 2) / 2;
