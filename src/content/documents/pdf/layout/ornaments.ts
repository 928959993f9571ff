// What stands before a line and belongs to it: a bullet that is drawn as a shape, and a drop cap.
import { type Box, type Dot, isLevel, type Run } from './run.ts';

const MAX_DROP_CAPS = 20;
const DROP_CAP = /^["“‘«„]?\p{Lu}$/u;
const ONE_LETTER_WORD = /[AEIOUÀÈÉ]$/;

/** Browsers draw bullets as shapes. A list's are alike, which tells them from the points of a chart. */
export function withDrawnBullets(runs: Run[], dots: readonly Dot[]): Run[] {
  if (dots.length < 2) return runs;
  const startsLine = (run: Run, at: number): boolean => at === 0 || !isLevel(runs[at - 1] as Run, run);
  // In units of the font's size, a bullet is 0.2 to 0.5 wide, and stands 0.2 to 2 before its text.
  const isBefore = ({ x, right, y }: Dot, run: Box): boolean =>
    Math.abs((run.y - y) / run.size - 0.3) < 0.2 &&
    Math.abs((right - x) / run.size - 0.35) < 0.15 &&
    Math.abs((run.x - right) / run.size - 1.1) < 0.9;
  const items = runs.filter(startsLine).flatMap((run) => {
    const dot = dots.find((each) => isBefore(each, run));
    return dot ? [{ run, dot }] : [];
  });
  const lists = Map.groupBy(items, ({ run, dot }) => Math.round((run.x - dot.right) / 2));
  const bullets = new Map(
    [...lists.values()].flatMap((list) => (list.length > 1 ? list : [])).map(({ run, dot }) => [run, dot]),
  );
  return runs.flatMap((run) => {
    const dot = bullets.get(run);
    return dot ? [{ ...run, text: '•', x: dot.x, right: dot.right, href: undefined, isCode: false }, run] : run;
  });
}

/** Makes a drop cap the first letter of the top line beside it, wherever it was drawn. */
export function withDropCapsJoined(runs: Run[]): Run[] {
  const letters = runs.filter(({ text }) => DROP_CAP.test(text)).sort((a, b) => b.size - a.size);
  const caps = new Map<Run, { cap: Run; isWord: boolean }>();
  for (const cap of letters.slice(0, MAX_DROP_CAPS)) {
    const isBeside = ({ x, y, size }: Run): boolean =>
      size * 1.8 < cap.size && Math.abs(x - cap.right) < size && y > cap.y - cap.size && y < cap.y + size / 2;
    const [top, ...below] = runs.filter(isBeside).sort((a, b) => a.y - b.y);
    const next = top && below.find((run) => !isLevel(run, top));
    if (!top || !next || !/^\p{Ll}/u.test(top.text)) continue;
    // The letter of a glossary or an index stands beside entries that start with it.
    if ([top, next].every(({ text }) => text.startsWith(cap.text.toLowerCase()))) continue;
    const isIndented = top.x - next.x > top.size / 5;
    caps.set(top, { cap, isWord: top.followsSpace || (isIndented && ONE_LETTER_WORD.test(cap.text)) });
  }
  if (caps.size === 0) return runs;
  const moved = new Set(Array.from(caps.values(), ({ cap }) => cap));
  return runs.flatMap((run) => {
    const { cap, isWord } = caps.get(run) ?? {};
    if (!cap) return moved.has(run) ? [] : run;
    return { ...run, x: cap.x, text: cap.text + (isWord ? ' ' : '') + run.text };
  });
}
