// A story of a sentence or two is shorter than the blurb or the writer's biography beside it, so length cannot find it.
import { closest, type Element } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY } from '../prepare/labels.ts';
import { blocksIn, isPlainSentence, withAncestors } from './landmarks.ts';
import type { Run } from './runs.ts';

/** Less prose is a summary, and no story. */
export const MIN_STORY = 300;
const MAX_SENTENCES = 3;

const isInBody = (element: Element): boolean =>
  (element.labels & BODY) !== 0 || closest(element, ({ labels }) => (labels & BODY) !== 0) !== undefined;

/** The plain paragraphs that follow the heading. */
function sentencesAfter(region: Element, heading: Element | undefined): Element[] {
  const blocks = blocksIn(region, (block) => block === heading || block.name === 'p');
  return blocks.slice(heading ? blocks.indexOf(heading) + 1 : 0).filter(isPlainSentence);
}

/** Where the run may not be the story, adds to it the first sentences that may be. */
export function withBriefStory(region: Element, heading: Element | undefined, run: Run): Run {
  const around = withAncestors(run.holders);
  const article = heading && closest(heading, ({ name }) => name === 'article');
  const isBesideBody = (region.holds & Holds.BODY) !== 0 && !run.holders.some(isInBody);
  const isBesideArticle = article !== undefined && !around.has(article);
  const isShort = run.prose < MIN_STORY;
  if (!isShort && !isBesideBody && !isBesideArticle) return run;
  const mayBeStory = (sentence: Element): boolean =>
    isShort ||
    (isBesideBody && isInBody(sentence)) ||
    (isBesideArticle && closest(sentence, (outer) => outer === article) !== undefined);
  const sentences = sentencesAfter(region, heading).filter(mayBeStory).slice(0, MAX_SENTENCES);
  return { ...run, holders: [...new Set([...run.holders, ...sentences.map(({ parent }) => parent as Element)])] };
}
