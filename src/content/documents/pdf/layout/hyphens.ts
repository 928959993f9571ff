// Decides, for each word that was broken at the end of a line, whether its hyphen belongs to it.
import type { Meter } from '../../shared/meter.ts';
import { BREAK_HYPHEN } from './paragraphs.ts';

const BROKEN = /(-?)(\p{L}{1,40})\u00ad(\p{L}{1,40})(-?)/gu;
const WORDS = /\p{L}{1,80}(?:[-\u00ad]\p{L}{1,80}){0,5}/gu;
const MAX_WATCHED = 100_000;
/** Where words are hyphenated, more lines than one in this many end in a hyphen. */
const LINES_PER_HYPHEN = 30;
/** Ordinary words that also start or end others, as in "in-formation" and "read-able". */
const AFFIX =
  /^(?:a|an|in|be|for|out|over|under|with|any|some|every|there|where|no|not|to|on|or|at|as|it|is|up|able|less|ally|age|ate)$/;
/** These follow a whole word, but never a hyphen of its own. */
const ENDING = /^(?:ments?|ings?|ness|ly|ed|ers?|ful|ances?|ations?)$/;

/** The document's own spelling decides. Where it gives no hint, the word is joined unless its halves are words. */
export async function resolveHyphens(blocks: readonly { html: string; lines: number }[], meter: Meter): Promise<void> {
  const broken = blocks.filter(({ html }) => html.includes(BREAK_HYPHEN));
  const counts = new Map<string, number>();
  const eachWord = async (some: typeof blocks, visit: (parts: string[], word: string) => void): Promise<void> => {
    for (const { html } of some) {
      for (const [word] of html.toLowerCase().matchAll(WORDS)) visit(word.split(/[-\u00ad]/), word);
      meter.add(8 * html.length);
      if (meter.isPauseDue) await meter.pause();
    }
  };
  const wholes = new Set<string>();
  await eachWord(broken, ([left = '', right = ''], word) => {
    if (!word.includes(BREAK_HYPHEN) || counts.size > MAX_WATCHED) return;
    wholes.add(left + right);
    for (const key of [left, right, left + right, `${left}-${right}`]) counts.set(key, 0);
  });
  await eachWord(broken.length > 0 ? blocks : [], (parts, word) => {
    if (word.includes(BREAK_HYPHEN)) return;
    const keys = parts.length === 1 ? parts : [...parts, ...parts.slice(1).map((part, at) => `${parts[at]}-${part}`)];
    for (const key of keys) if (counts.has(key)) counts.set(key, (counts.get(key) as number) + 1);
  });
  const countOf = (word: string): number => counts.get(word.toLowerCase()) ?? 0;
  const isWord = (part: string): boolean => part.length > 2 && countOf(part) > 0 && !AFFIX.test(part.toLowerCase());
  // Most word processors and browsers break a word only at a hyphen of its own.
  const lines = blocks.reduce((sum, block) => sum + block.lines, 0);
  const hyphenates = wholes.size * LINES_PER_HYPHEN > lines || [...wholes].some(countOf);
  const keepsHyphen = (left: string, right: string, isInCompound: boolean): boolean => {
    const [joined, hyphenated] = [countOf(left + right), countOf(`${left}-${right}`)];
    if (joined + hyphenated > 0) return hyphenated > joined;
    const changesCase = /\p{Ll}$/u.test(left)
      ? /^\p{Lu}/u.test(right)
      : left.length > 1 && /\p{Lu}$/u.test(left) && /^\p{Ll}/u.test(right);
    return (
      isInCompound ||
      changesCase ||
      left.length === 1 ||
      /^(?:self|well|non)$/i.test(left) ||
      (hyphenates ? isWord(left) && isWord(right) : (isWord(left) && !ENDING.test(right)) || isWord(right))
    );
  };
  for (const block of broken) {
    block.html = block.html
      .replace(
        BROKEN,
        (_, before, left, right, after) =>
          `${before}${left}${keepsHyphen(left, right, before + after !== '') ? '-' : ''}${right}${after}`,
      )
      .replaceAll(BREAK_HYPHEN, '-');
    meter.add(20 * block.html.length);
    if (meter.isPauseDue) await meter.pause();
  }
}
