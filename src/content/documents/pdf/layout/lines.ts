// Joins a page's runs into lines. Their order stays that in which they were drawn.
import type { Span } from '../../shared/markup.ts';
import { inLogicalOrder } from './bidi.ts';
import type { Borders } from './borders.ts';
import { isOnlyMarker } from './paragraphs.ts';
import { type Box, isLevel, isSpace, type Line, RIGHT_TO_LEFT, type Run } from './run.ts';

/** In units of the font's size. Columns are at least about 1 apart. */
const MAX_GAP = 0.8;
const MAX_GAP_OUT_OF_ORDER = 0.5;
/** Reordering takes an object for each letter. */
const MAX_BIDI_LENGTH = 2000;
/** A line that is drawn word by word may have the same word several times. */
const MAX_TWINS = 10;

/** Its baseline and size are those of its longest run. */
interface Group extends Box {
  runs: Run[];
  longest: number;
  followsBorder: boolean;
}

/** An exponent may be longer than its base, as in 2¹²⁸. `run` is the group's last. */
function isExponentIn(group: Group, run: Run): boolean {
  const base = group.runs.at(-2);
  const touches = base !== undefined && /[\p{L}\d]$/u.test(base.text) && Math.abs(run.x - base.right) < run.size / 4;
  return touches && /^[−+-]?\d+$/.test(run.text) && run.size > group.size / 2 && scriptOf(run, group) === 'sup';
}

function addRun(group: Group, run: Run): void {
  group.runs.push(run);
  group.x = Math.min(group.x, run.x);
  group.right = Math.max(group.right, run.right);
  const weight = run.text.length * Math.min(run.size, group.size * 1.5) ** 2;
  if (weight <= group.longest || isExponentIn(group, run)) return;
  group.longest = weight;
  group.y = run.y;
  group.size = run.size;
}

function inDrawnOrder(runs: readonly Run[], borders: Borders): Group[] {
  const groups: Group[] = [];
  const drawn = new Map<string, Run[]>();
  for (const run of runs) {
    // Text is made bold, or is given a shadow, by drawing it again a little to the side.
    const twins = drawn.get(run.text) ?? [];
    const maxShift = run.size / (run.text.length > 3 ? 2.5 : 6);
    if (twins.some(({ x, y }) => Math.abs(x - run.x) + Math.abs(y - run.y) < maxShift)) continue;
    if (twins.push(run) > MAX_TWINS) twins.shift();
    drawn.set(run.text, twins);
    let group = groups.at(-1);
    const reach = MAX_GAP * Math.max(run.size, group?.size ?? 0);
    const followsBorder = group !== undefined && isLevel(group, run) && borders.parts(group, run);
    if (!group || followsBorder || !isLevel(group, run) || run.x > group.right + reach || run.right < group.x - reach) {
      group = { x: run.x, right: run.right, y: run.y, size: run.size, runs: [], longest: 0, followsBorder };
      groups.push(group);
    }
    addRun(group, run);
  }
  return groups;
}

/** Some programs draw a page font by font, or word by word in any order. */
function withNeighboursJoined(groups: Group[], borders: Borders): Group[] {
  for (const row of Map.groupBy(groups, ({ y }) => Math.round(y * 2)).values()) {
    let left: Group | undefined;
    for (const group of row.sort((a, b) => a.x - b.x)) {
      if (!left || Math.abs(group.x - left.right) > MAX_GAP_OUT_OF_ORDER * group.size || borders.parts(left, group))
        left = group;
      else {
        // A list's markers may be drawn last, so an item keeps the place of its text.
        const isMarker: boolean = left.runs.length <= 2 && isOnlyMarker(left.runs.map(({ text }) => text).join(''));
        const [kept, added]: [Group, Group] = isMarker ? [group, left] : [left, group];
        for (const run of added.runs.splice(0)) addRun(kept, run);
        left = kept;
      }
    }
  }
  return groups.filter(({ runs }) => runs.length > 0);
}

function scriptOf(run: Run, line: Box): Span['script'] {
  // WeasyPrint's are hardly smaller than their line, but far from its baseline.
  const maxSize = line.size * (Math.abs(run.y - line.y) > line.size / 3 ? 0.98 : 0.85);
  if (run.size > maxSize || run.text.length > 12) return undefined;
  return run.y < line.y - line.size / 5 ? 'sup' : run.y > line.y + line.size / 10 ? 'sub' : undefined;
}

function spansOf(group: Group): Span[] {
  let last: Run | undefined;
  let reached = 0;
  return group.runs
    .sort((a, b) => a.x - b.x)
    .map((run, at, runs) => {
      const gap = (run.x - reached) / Math.min(group.size, Math.max(run.size, last?.size ?? 0));
      // Text that is too long for its cell runs into the next.
      const isOverrun = gap < -0.6 && run.text.length > 3 && (last?.text.length ?? 0) > 3;
      const space = last && (isOverrun || isSpace(gap, last.text, run.text, run.followsSpace)) ? ' ' : '';
      // The A of LaTeX's logo is raised into the letter before it, which no exponent is.
      const isKerned = last && gap < -0.25 && !scriptOf(last, group) && /^\p{Lu}$/u.test(run.text);
      const script = isKerned ? undefined : scriptOf(run, group);
      const isNumerator = script && (!last || space !== '') && /^[/⁄]\d/.test(runs[at + 1]?.text ?? '');
      reached = last ? Math.max(reached, run.right) : run.right;
      last = run;
      const { isBold, isItalic, isCode, href } = run;
      return {
        text: space + run.text,
        isBold,
        isItalic,
        isCode,
        href,
        script: isNumerator ? undefined : script,
      };
    });
}

function shareOf(spans: readonly Span[], has: (span: Span) => boolean | undefined): number {
  const length = (some: readonly Span[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  return length(spans.filter(has)) / length(spans);
}

/** A page that reads from the right is mirrored, so that the rules for columns and indents hold for it too. */
export function toLines(runs: readonly Run[], borders: Borders): { lines: Line[]; isMirrored: boolean } {
  const isMirrored = shareOf(runs, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5;
  const lines = withNeighboursJoined(inDrawnOrder(runs, borders), borders).map((group): Line => {
    const { y, size, followsBorder } = group;
    const textOf = (spans: Span[]): string => spans.map(({ text }) => text).join('');
    let spans = spansOf(group);
    let text = textOf(spans);
    if (RIGHT_TO_LEFT.test(text) && text.length <= MAX_BIDI_LENGTH) {
      // A sentence's end at the right shows that the line as a whole runs from the left.
      const isMostly = text.split(RIGHT_TO_LEFT).length > text.length / 2 && !/[.!?]$/.test(text);
      spans = inLogicalOrder(spans, isMirrored || isMostly);
      text = textOf(spans);
    }
    const isBold = shareOf(spans, (span) => span.isBold) > 0.9;
    const isCode = shareOf(spans, (span) => span.isCode) > (spans[0]?.isCode ? 0.75 : 0.95);
    const [x, right] = isMirrored ? [-group.right, -group.x] : [group.x, group.right];
    return { x, right, y, size, spans, text, isBold, isCode, followsBorder };
  });
  return { lines, isMirrored };
}

/** Adds `next`, which stands further along the same baseline, to `line`. */
export function extendLine(line: Line, next: Line, gap = ' '): void {
  line.spans.push({ text: gap }, ...next.spans);
  line.text += gap + next.text;
  line.right = Math.max(line.right, next.right);
  if (next.text.length * 2 > line.text.length) Object.assign(line, { size: next.size, y: next.y, isBold: next.isBold });
  line.isCode &&= next.isCode;
}
