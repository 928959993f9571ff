// A browser draws all that floats, such as the dates in a CV or the prices on a menu, before the text around it.
import { isLevel, type Line, overlaps, widthOf } from './run.ts';

/** In units of the font's size. */
const MAX_WIDTH = 14;
const MAX_WRAP_GAP = 8;
/** Finding what is level takes time by the square of this. */
const MAX_LINES = 500;
/** A number with at most a short unit, anything with a year or a currency's sign, or a label. */
const NUMBER_OR_LABEL = /^(?=.*\d)\P{L}*\p{L}{0,3}\P{L}*$|\b(?:19|20)\d\d\b|\p{Sc}|:$/u;
const MAX_LENGTH = 60;

const gapBetween = (one: Line, other: Line): number => Math.max(one.x - other.right, other.x - one.right);

const isJustAbove = (line: Line | undefined, next: Line | undefined): boolean =>
  line !== undefined && next !== undefined && Math.abs(next.y - line.y) < 2 * line.size && overlaps(line, next);

/** Other lines that follow each other closely are one block, such as an address. */
function mayFloat(line: Line, at: number, all: readonly Line[]): boolean {
  if (widthOf(line) > MAX_WIDTH * line.size || line.text.length > MAX_LENGTH) return false;
  return !(isJustAbove(all[at - 1], line) || isJustAbove(line, all[at + 1])) || NUMBER_OR_LABEL.test(line.text);
}

/** The nearest line on the same baseline. */
function lineBeside(line: Line, others: readonly Line[]): Line | undefined {
  const level = others.filter((other) => isLevel(line, other) && gapBetween(line, other) > 0);
  return level.sort((a, b) => gapBetween(line, a) - gapBetween(line, b))[0];
}

/** The line of `later` that each of `early` belongs to, if they are floats. A column or a sidebar is none. */
function anchorsOf(early: readonly Line[], later: readonly Line[]): Line[] | undefined {
  if (early.length < 2 || !early.every(mayFloat)) return undefined;
  const anchors = early.flatMap((line) => lineBeside(line, later) ?? []);
  const [first, anchor] = [early[0] as Line, anchors[0] as Line];
  if (anchors.length < early.length) return undefined;
  // A float at the end of a line that wraps would come to stand within a sentence.
  const wraps = (line: Line, at: number): boolean => {
    const [float, next] = [early[at] as Line, later[later.indexOf(line) + 1] as Line];
    const isFull = line.x < float.x && gapBetween(line, float) < MAX_WRAP_GAP * line.size;
    return (
      isFull &&
      isJustAbove(line, next) &&
      !anchors.includes(next) &&
      next.isBold === line.isBold &&
      next.size === line.size
    );
  };
  if (anchors.some(wraps)) return undefined;
  const runOn = anchors.filter(({ text }) => /^\p{Ll}/u.test(text));
  // A left column is drawn first too, but after the heading above it.
  const precedesHeading = later
    .slice(0, later.indexOf(anchor))
    .some((line) => line.y < first.y && overlaps(line, first));
  return runOn.length * 2 < anchors.length && (anchor.x < first.x || precedesHeading) ? anchors : undefined;
}

/** Puts each float next to the line that it stands beside. */
export function withFloatsInPlace(lines: Line[]): Line[] {
  const end = lines.findIndex((line, at) => at > 0 && line.y < (lines[at - 1] as Line).y + line.size / 4);
  if (end < 0 || lines.length > MAX_LINES) return lines;
  const [early, later] = [lines.slice(0, end), lines.slice(end)];
  const anchors = anchorsOf(early, later);
  if (!anchors) return lines;
  return later.flatMap((line) => [line, ...early.filter((_, at) => anchors[at] === line)].sort((a, b) => a.x - b.x));
}
