// A form's values are drawn after its page. This puts each next to its label.
import { isLevel, overlaps, type Run } from './run.ts';

/** Of values times labels. */
const MAX_COMPARISONS = 1_000_000;
/** In units of the label's size. */
const MAX_DISTANCE_ABOVE = 4;
const MAX_LABEL_LENGTH = 40;

/** A long line that stands apart from a value, and does not lead up to it, is the prose of another column. */
function isOtherColumn({ text, x, right, size }: Run, value: Run): boolean {
  const gap = Math.max(value.x - right, x - value.right);
  return text.length > MAX_LABEL_LENGTH && gap > 2 * size && !/(?:[:?_…]|\. ?\.)$/.test(text.slice(-3));
}

/** The printed text that is nearest to the left of a value, or else to its right, or else above it. */
function labelOf(value: Run, printed: readonly Run[]): Run | undefined {
  let [left, right, above]: (Run | undefined)[] = [];
  for (const run of printed) {
    if (!isLevel(run, value)) {
      const isAbove = run.y < value.y && value.y - run.y < MAX_DISTANCE_ABOVE * run.size && overlaps(run, value);
      if (isAbove && run.y >= (above?.y ?? -Infinity)) above = run;
    } else if (run.x <= value.x) left = left && left.x > run.x ? left : run;
    else right = right && right.x < run.x ? right : run;
  }
  const beside = left ?? right;
  return beside && !(above && isOtherColumn(beside, value)) ? beside : above;
}

export function withValuesAtLabels(runs: Run[]): Run[] {
  const printed = runs.filter(({ field }) => field === undefined);
  if (printed.length === runs.length || printed.length * (runs.length - printed.length) > MAX_COMPARISONS) return runs;
  const fields = Map.groupBy(
    runs.filter(({ field }) => field !== undefined),
    ({ field }) => field,
  );
  const [before, after] = [new Map<Run, Run[]>(), new Map<Run | undefined, Run[]>()];
  const fromTop = ([one]: Run[], [other]: Run[]): number =>
    one && other ? (isLevel(one, other) ? one.x - other.x : one.y - other.y) : 0;
  for (const value of [...fields.values()].sort(fromTop)) {
    const first = value[0] as Run;
    const label = labelOf(first, printed);
    const isBeside = label !== undefined && isLevel(label, first);
    // A value is often sized to fill its box, and is no heading for that.
    const rise = isBeside ? first.y - label.y : 0;
    for (const run of label ? value : []) Object.assign(run, { y: run.y - rise, size: label?.size });
    const side: Map<Run | undefined, Run[]> = isBeside && first.x < label.x ? before : after;
    if (side.has(label)) side.get(label)?.push(...value);
    else side.set(label, value);
  }
  const placed = printed.flatMap((run) => [...(before.get(run) ?? []), run, ...(after.get(run) ?? [])]);
  return placed.concat(after.get(undefined) ?? []);
}
