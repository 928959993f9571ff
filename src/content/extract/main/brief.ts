// Stories that have no long run of paragraphs: a sentence or two, a poem, a list, or pictures with captions.
// The blurb or the writer's biography beside them has more prose, so length cannot find them.
import { closest, contains, type Element, lineOf } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY, CAPTION, RELATED, SIDEBAR } from '../prepare/labels.ts';
import { isCard } from './cards.ts';
import {
  best,
  elementsBelow,
  isLine,
  isPlainSentence,
  isSentence,
  linksIn,
  search,
  total,
  withAncestors,
} from './landmarks.ts';
import { linksToTag } from './link-targets.ts';
import { isRequest } from './requests.ts';
import type { Run } from './runs.ts';

/** Less prose is a summary, and no story. */
export const MIN_STORY = 300;
const MAX_SENTENCES = 3;
const MIN_LINES_SIZE = 80;
/** Longer than most credits. */
const MIN_CAPTION_SIZE = 20;
const MAX_FRAGMENT_SIZE = 40;
const OF_STORY = Holds.IMAGE | Holds.LIST | Holds.TABLE | Holds.CODE | Holds.PLAYER | Holds.QUOTE;
const STORY_BLOCK = /^(?:p|ul|ol|dl|table|pre)$/;

const isInBody = (element: Element): boolean =>
  (element.labels & BODY) !== 0 || closest(element, ({ labels }) => (labels & BODY) !== 0) !== undefined;

/** Some editors write each line as a plain `div`. */
const isStoryBlock = (block: Element): boolean =>
  STORY_BLOCK.test(block.name) || (block.name === 'div' && block.className === '' && isLine(block));

function textAfter(region: Element, heading: Element | undefined): Element[] {
  const titled = withAncestors([heading]);
  const blocks = search(
    region,
    Holds.BLOCK,
    (block) => block === heading || (isStoryBlock(block) && !titled.has(block)),
    true,
  );
  return blocks.slice(heading ? blocks.indexOf(heading) + 1 : 0);
}

/** Finds the largest group of short lines, such as a poem or a list, and gives its first block. */
function startOfLines(blocks: Element[]): Element | undefined {
  const plain = blocks.filter((block) => block.prose === 0 && (block.linked * 2 < block.size || isInBody(block)));
  const lines = best([...Map.groupBy(plain, ({ parent }) => parent).values()], (group) => total(group, 'size')) ?? [];
  return total(lines, 'size') >= MIN_LINES_SIZE ? lines[0] : undefined;
}

/** Whether it lies in a box beside the run that asks the reader to subscribe. */
const isOffer = (holder: Element, aroundRun: Set<Element>): boolean =>
  [...withAncestors([holder])].some((box) => !aroundRun.has(box) && !(box.holds & Holds.BODY) && isRequest(box));

/** Where the run may not be the story, adds to it the text that may be. */
export function withBriefStory(region: Element, heading: Element | undefined, run: Run): Run {
  const around = withAncestors(run.holders);
  const article = heading && closest(heading, ({ name }) => name === 'article');
  const isBesideBody = (region.holds & Holds.BODY) !== 0 && !run.holders.some(isInBody);
  const isBesideArticle = article !== undefined && !around.has(article);
  const isShort = run.prose < MIN_STORY;
  if (!isShort && !isBesideBody && !isBesideArticle) return run;
  const mayBeStory = (block: Element): boolean =>
    isShort || (isBesideBody && isInBody(block)) || (isBesideArticle && contains(article, block));
  const blocks = textAfter(region, heading).filter(mayBeStory);
  const added = [...blocks.filter(isPlainSentence).slice(0, MAX_SENTENCES), startOfLines(blocks)]
    .flatMap((block) => block?.parent ?? [])
    // What a paywall leaves of a story is short too.
    .filter((holder) => !isOffer(holder, around));
  return { ...run, holders: [...new Set([...run.holders, ...added])] };
}

const isCaption = (element: Element): boolean =>
  (element.labels & CAPTION) !== 0 && (element.prose > 0 || (element.size >= MIN_CAPTION_SIZE && isSentence(element)));

/** The boxes after the body of a post without paragraphs that hold only its tags, and such words as "Posted in". */
export function fragmentsAfterBody(region: Element, heading: Element | undefined): Element[] {
  const [body, other] = search(region, Holds.BODY, ({ labels }) => (labels & BODY) !== 0);
  if (!body || other || body.size === 0) return [];
  const titled = withAncestors([heading]);
  return elementsBelow(body, region).filter((box) => !titled.has(box) && !(box.holds & OF_STORY) && isFragment(box));
}

function isFragment(box: Element): boolean {
  const unlinked = box.size - box.linked;
  const hasTags = linksIn(box).some(linksToTag);
  return hasTags && unlinked <= MAX_FRAGMENT_SIZE && !/\d/.test(lineOf(box));
}

const isTeaser = (element: Element): boolean =>
  ((element.labels & (RELATED | SIDEBAR)) !== 0 && !(element.holds & Holds.H1)) || isCard(element);

/** Whether several captions hold more text than the little prose that the page has besides. */
export function isToldInCaptions(region: Element, heading: Element | undefined): boolean {
  // A brief post with a linked title looks like a teaser too.
  const titled = withAncestors([heading]);
  const captions = search(region, Holds.LABELLED, isCaption).filter(
    (caption) => !isTeaser(caption) && !closest(caption, (outer) => !titled.has(outer) && isTeaser(outer)),
  );
  const story = (captions[0] && closest(captions[0], ({ labels }) => (labels & BODY) !== 0)) ?? region;
  const own = captions.filter((caption) => contains(story, caption));
  return own.length > 2 && story.prose - total(own, 'prose') < Math.min(total(own, 'size'), 2 * MIN_STORY);
}
