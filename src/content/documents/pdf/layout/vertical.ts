// Browsers and word processors set vertical Chinese and Japanese glyph by glyph, in a horizontal font.
import { lengthOf, type Run, UNSPACED } from './run.ts';

/** On a horizontal page, a shorter stack is more likely the text of a narrow cell. */
const MIN_STACK = 8;
/** Of a square glyph, the share of its height that is below the baseline. */
const DESCENT = 0.12;
/** In units of the font's size. The rows of a table are further apart than the glyphs of a sentence. */
const MAX_SOLID_STEP = 1.15;

const isUpright = ({ angle, x, right, size }: Run): boolean => angle === 0 && right - x < 1.3 * size;

function isBelow(last: Run, run: Run): boolean {
  const step = (run.y - last.y) / run.size;
  return isUpright(last) && isUpright(run) && Math.abs(run.x - last.x) < run.size * 0.7 && step > 0.3 && step < 1.6;
}

function isSolid(stack: readonly Run[]): boolean {
  const [first, last] = [stack[0], stack.at(-1)] as [Run, Run];
  return last.y - first.y < MAX_SOLID_STEP * first.size * (stack.length - 1);
}

/** Makes each such glyph text that is turned by a quarter, as that of a vertical font is. */
export function turnStackedGlyphs(runs: readonly Run[]): void {
  const stacks: Run[][] = [];
  for (const [at, run] of runs.entries()) {
    if (at > 0 && isBelow(runs[at - 1] as Run, run)) stacks.at(-1)?.push(run);
    else if (isUpright(run)) stacks.push([run]);
  }
  const isWriting = (stack: Run[]): boolean => stack.filter(({ text }) => UNSPACED.test(text)).length >= MIN_STACK;
  const written = stacks.filter(isWriting);
  const isVerticalPage = written.flat().length > lengthOf(runs) / 2;
  for (const run of (isVerticalPage ? stacks : written.filter(isSolid)).flat()) {
    const { x, right, y, size } = run;
    const baseline = (x + right - size) / 2 + DESCENT * size;
    Object.assign(run, { angle: 270, x: y - (1 - DESCENT) * size, right: y + DESCENT * size, y: -baseline });
  }
}
