// Puts a page's lines in reading order. Most programs draw in that order, tables and columns included, so it is
// changed only where the page's geometry contradicts it.
import { withFloatsInPlace } from './floats.ts';
import { commonest, isLevel, type Line, overlaps, type Rule, widthOf } from './run.ts';

/** In units of the font's size. */
const MIN_COLUMN_WIDTH = 6;
const MIN_COLUMN_LINES = 3;
const MAX_GUTTERS_TRIED = 4;
const MAX_SPLITS = 4;
/** Ordering takes time by the square of this. */
const MAX_FLOWS = 500;

export interface Surroundings {
  rules: readonly Rule[];
  /** The x of the page's middle. */
  middle: number;
}

const isLong = (line: Line): boolean => widthOf(line) >= MIN_COLUMN_WIDTH * line.size;
const countOf = <Item>(items: readonly Item[], test: (item: Item) => boolean): number => items.filter(test).length;
const medianWidth = (lines: Line[]): number => lines.map(widthOf).sort((a, b) => a - b)[lines.length >> 1] as number;

/** Whether the lines to the left and right of `gutter` are columns of text, as opposed to the cells of a table. */
function areColumns(band: readonly Line[], gutter: number, { rules, middle }: Surroundings): boolean {
  const long = band.filter(isLong);
  const [left, right] = [long.filter(({ x }) => x < gutter), long.filter(({ x }) => x >= gutter)];
  if (Math.min(left.length, right.length) < MIN_COLUMN_LINES || long.length < band.length * 0.7) return false;
  const ratio = medianWidth(left) / medianWidth(right);
  const [top, bottom] = [band[0] as Line, band.at(-1) as Line];
  const borders = rules.filter(
    ({ x, right, y }) => x < gutter && right > gutter && y > top.y && y < bottom.y - bottom.size,
  );
  if (ratio < 0.6 || ratio > 1.7 || new Set(borders.map(({ y }) => Math.round(y / 3))).size >= 2) return false;
  const runsOn = (lines: Line[]): boolean =>
    countOf(lines, ({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)) > lines.length / 2;
  return (runsOn(left) && runsOn(right)) || Math.abs(gutter - middle) < 4 * top.size;
}

/** Whether the whole of the left column was drawn first, but for a stray line or two. */
function isDrawnInOrder(drawn: readonly Line[], gutter: number): boolean {
  const sides = drawn.filter(isLong).map(({ x }) => x >= gutter);
  const returns = sides.filter((isRight, at) => at > 0 && !isRight && sides[at - 1]).length;
  return returns === 0 || (sides[0] === false && returns < sides.length / 10);
}

/** The stretches of the page, from top to bottom, in which no line crosses `gutter`. */
function bandsAt(fromTop: readonly Line[], gutter: number): Line[][] {
  const bands: Line[][] = [[]];
  for (const line of fromTop) {
    if (line.x < gutter && line.right > gutter) bands.push([]);
    else bands.at(-1)?.push(line);
  }
  return bands.filter(({ length }) => length >= 2 * MIN_COLUMN_LINES);
}

/** Cuts the lines into regions where columns were drawn line by line across the page, or from the right. */
function splitColumns(lines: Line[], around: Surroundings, splits: number): Line[][] {
  const fromTop = lines.toSorted((a, b) => a.y - b.y);
  const leftmost = lines.reduce((least, { x }) => Math.min(least, x), Infinity);
  let starters = lines.filter((line) => isLong(line) && line.x > leftmost + MIN_COLUMN_WIDTH * line.size);
  for (
    let tries = 0;
    tries < MAX_GUTTERS_TRIED && splits < MAX_SPLITS && starters.length >= MIN_COLUMN_LINES;
    tries++
  ) {
    const start = commonest(
      starters,
      ({ x }) => Math.round(x),
      () => 1,
    ) as number;
    const gutter = start - 3;
    starters = starters.filter(({ x }) => Math.abs(x - start) > 3);
    for (const band of bandsAt(fromTop, gutter)) {
      const inside = new Set(band);
      const drawn = lines.filter((line) => inside.has(line));
      if (isDrawnInOrder(drawn, gutter) || !areColumns(band, gutter, around)) continue;
      const top = (band[0] as Line).y;
      const regions = Map.groupBy(lines, (line) =>
        inside.has(line) ? (line.x < gutter ? 1 : 2) : line.y <= top ? 0 : 3,
      );
      return ([0, 1, 2, 3] as const).flatMap((part) => splitColumns(regions.get(part) ?? [], around, splits + 1));
    }
  }
  return lines.length > 0 ? [lines] : [];
}

/** Lines that were drawn one after the other, and that stand one below or beside the other. */
interface Flow extends Rule {
  lines: Line[];
  top: number;
  isTaken: boolean;
}

/** Whatever stands above something, in the same column, comes before it. So a title that is drawn last comes first. */
function fromTopToBottom(lines: Line[]): Line[] {
  const flows: Flow[] = [];
  for (const line of lines) {
    const flow = flows.at(-1);
    const last = flow?.lines.at(-1) as Line;
    const isBelow = flow && line.y > last.y && line.y - last.y < 2.5 * line.size && overlaps(flow, line);
    if (flow && (isBelow || (isLevel(last, line) && line.x > last.x))) {
      flow.lines.push(line);
      Object.assign(flow, { x: Math.min(flow.x, line.x), right: Math.max(flow.right, line.right), y: line.y });
    } else
      flows.push({
        x: line.x,
        right: line.right,
        y: line.y,
        top: line.y - line.size / 2,
        lines: [line],
        isTaken: false,
      });
  }
  if (flows.length > MAX_FLOWS) return lines;
  const ordered: Line[][] = [];
  const take = (flow: Flow): void => {
    if (flow.isTaken) return;
    flow.isTaken = true;
    for (const other of flows) if (!other.isTaken && other.y < flow.top && overlaps(other, flow)) take(other);
    ordered.push(flow.lines);
  };
  for (const flow of flows) take(flow);
  return ordered.flat();
}

/** The page's regions, such as its columns, each with its lines. */
export function inReadingOrder(lines: Line[], around: Surroundings): Line[][] {
  return splitColumns(withFloatsInPlace(lines), around, 0).map(fromTopToBottom);
}
