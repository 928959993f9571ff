// Stories that have no long run of paragraphs: a sentence or two, a poem, a list, or pictures with captions.
// The blurb or the writer's biography beside them has more prose, so length cannot find them.
import { closest, type Element } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY, CAPTION } from '../prepare/labels.ts';
import { best, isLine, isPlainSentence, search, total, withAncestors } from './landmarks.ts';
import type { Run } from './runs.ts';

/** Less prose is a summary, and no story. */
export const MIN_STORY = 300;
const MAX_SENTENCES = 3;
const MIN_LINES_SIZE = 80;
const TEXT_BLOCK = /^(?:p|ul|ol|dl|table|pre)$/;

const isInBody = (element: Element): boolean =>
  (element.labels & BODY) !== 0 || closest(element, ({ labels }) => (labels & BODY) !== 0) !== undefined;

/** Some editors write each line as a plain `div`. */
const isText = (block: Element): boolean =>
  TEXT_BLOCK.test(block.name) || (block.name === 'div' && block.className === '' && isLine(block));

function textAfter(region: Element, heading: Element | undefined): Element[] {
  const titled = withAncestors([heading]);
  const blocks = search(
    region,
    Holds.BLOCK,
    (block) => block === heading || (isText(block) && !titled.has(block)),
    true,
  );
  return blocks.slice(heading ? blocks.indexOf(heading) + 1 : 0);
}

/** The first of the blocks that lie side by side and hold the most text, with no prose among it. */
function longestLines(blocks: Element[]): Element[] {
  const plain = blocks.filter((block) => block.prose === 0 && (block.linked * 2 < block.size || isInBody(block)));
  const lines = best([...Map.groupBy(plain, ({ parent }) => parent).values()], (group) => total(group, 'size')) ?? [];
  return total(lines, 'size') >= MIN_LINES_SIZE ? lines.slice(0, 1) : [];
}

/** Where the run may not be the story, adds to it the text that may be. */
export function withBriefStory(region: Element, heading: Element | undefined, run: Run): Run {
  const around = withAncestors(run.holders);
  const article = heading && closest(heading, ({ name }) => name === 'article');
  const isBesideBody = (region.holds & Holds.BODY) !== 0 && !run.holders.some(isInBody);
  const isBesideArticle = article !== undefined && !around.has(article);
  const isShort = run.prose < MIN_STORY;
  if (!isShort && !isBesideBody && !isBesideArticle) return run;
  const mayBeStory = (block: Element): boolean =>
    isShort ||
    (isBesideBody && isInBody(block)) ||
    (isBesideArticle && closest(block, (outer) => outer === article) !== undefined);
  const blocks = textAfter(region, heading).filter(mayBeStory);
  const added = [...blocks.filter(isPlainSentence).slice(0, MAX_SENTENCES), ...longestLines(blocks)];
  return { ...run, holders: [...new Set([...run.holders, ...added.map(({ parent }) => parent as Element)])] };
}

/** Whether several captions hold more prose than the little that the page has besides. */
export function isToldInCaptions(region: Element): boolean {
  const captions = search(region, Holds.LABELLED, ({ labels, prose }) => (labels & CAPTION) !== 0 && prose > 0);
  const told = total(captions, 'prose');
  return captions.length > 2 && region.prose - told < Math.min(told, 2 * MIN_STORY);
}
