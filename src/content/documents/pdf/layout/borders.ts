// The vertical lines of a page. They part a table's cells, however close the texts of those are.
import type { Border, Box } from './run.ts';

/** In units of the font's size. A shorter line frames a word, or is part of a formula. */
const MIN_HEIGHT = 2.2;
/** In points. */
const MAX_BREAK = 3;
const MAX_LINES_AT_ONE_X = 30;

export class Borders {
  /** By their x in whole points. Each cell may draw its own piece, so pieces that touch are joined. */
  readonly #byX = new Map<number, Border[]>();

  constructor(pieces: readonly Border[]) {
    for (const piece of pieces.toSorted((a, b) => a.top - b.top)) {
      const lines = this.#byX.get(Math.round(piece.x)) ?? [];
      const last = lines.at(-1);
      if (last && piece.top < last.bottom + MAX_BREAK) last.bottom = Math.max(last.bottom, piece.bottom);
      else if (lines.length < MAX_LINES_AT_ONE_X) lines.push({ ...piece });
      this.#byX.set(Math.round(piece.x), lines);
    }
  }

  /** Whether one runs through the gap between two pieces of text that stand close together. */
  parts(one: Box, other: Box): boolean {
    const [from, to] = [Math.min(one.right, other.right), Math.max(one.x, other.x)];
    const { y, size } = other;
    if (this.#byX.size === 0 || to - from < size / 6) return false;
    const isBetween = ({ x, top, bottom }: Border): boolean =>
      x > from && x < to && top < y - size / 2 && bottom > y && bottom - top > MIN_HEIGHT * size;
    for (let step = 0; step <= Math.min(to - from + 1, 50); step++)
      if (this.#byX.get(Math.round(from) + step)?.some(isBetween)) return true;
    return false;
  }
}
