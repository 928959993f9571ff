import type { Page } from '../page/page.ts';
import { articleAround, type Block, type Link } from '../page/parts.ts';
import { HEADING, NOT_OWN, PARAGRAPH } from '../page/zones.ts';
import { domainOf } from '../url/domain.ts';
import { isHeadline, type Target } from './links.ts';

/** How a page's text is laid out. Amounts of text are in Latin letters. */
export type Shape = {
  prose: number;
  /** The most prose with no other story's headline in it. */
  body: number;
  /** The prose between the page's heading and the first headline after it. */
  opening: number;
  headlines: number;
  /** Headlines that have prose of their own. */
  teasers: number;
  /** Headlines that are set as headings or end in a link to read on. */
  headings: number;
  hasOwnText: boolean;
};

const SENTENCE = 45;
export const SHORT_STORY = 100;
const STORY = 400;
export const LONG_STORY = 1500;

export function shapeOf(page: Page, targets: Map<Link, Target>): Shape {
  const at = page.heading?.isLinked === false ? page.heading.block : -1;
  const own = articleAround(page, at);
  const isAlone = own && !page.articles.some(({ from, to }) => from > own.from && to <= own.to);
  // What lies outside the heading's own `article` does not count, unless that holds next to nothing.
  const inner = own && measure(page, isAlone ? withinSite(page, targets) : targets, own.from, own.to);
  // Within one `article`, a video's title or a box of links may come before the text, or break it up.
  const isBrokenUp = inner && isAlone && inner.headings < 2 && inner.prose >= STORY * Math.max(1, inner.teasers * 0.8);
  if (isBrokenUp) return { ...inner, teasers: 0, hasOwnText: true };
  return inner && inner.opening >= SHORT_STORY ? inner : measure(page, targets, 0, page.blocks.length);
}

/** A story's subheadings may link to what it reviews. */
function withinSite({ url }: Page, targets: Map<Link, Target>): Map<Link, Target> {
  const isOfSite = (target: Target): boolean => target.isLocal || domainOf(target.url) === domainOf(url);
  return new Map([...targets].filter(([link, target]) => !(link.zone & HEADING) || isOfSite(target)));
}

/** Interviews and reports of sport come in short paragraphs. */
const isShortSentence = ({ zone, weight, link, text }: Block): boolean =>
  (zone & PARAGRAPH) !== 0 && !link && weight >= SENTENCE / 2 && /\p{L}[.!?。][”"»]?$/u.test(text);

function measure(page: Page, targets: Map<Link, Target>, from: number, to: number): Shape {
  // An unclosed menu or a misleading class can hold the whole story, and then the heading is in it too.
  const foreign = NOT_OWN & ~(page.heading?.zone ?? 0);
  const readOn = readOnLinks(targets, foreign);
  const seen = new Set<Target>();
  let [prose, body, opening, teasers, headings, run] = [0, 0, 0, 0, 0, 0];
  let place: 'start' | 'opening' | 'teaser' | 'body' = 'start';
  let isBodyTeased = false;
  for (let index = from; index < to; index++) {
    const block = page.blocks[index] as Block;
    if (index === page.heading?.block && !page.heading.isLinked) [place, run] = ['opening', 0];
    if (block.zone & foreign) continue;
    const { link } = block;
    const target = link && targets.get(link);
    if (link && target && (readOn.has(link) || announces(page, link, target))) {
      // Stories put links to others between their paragraphs.
      const isInterlude =
        place === 'opening' && run > 0 && (block.zone & (PARAGRAPH | HEADING)) === PARAGRAPH && !readOn.has(link);
      if (!seen.has(target) && !isInterlude) [place, run] = ['teaser', 0];
      if (!seen.has(target) && (link.zone & HEADING || readOn.has(link))) headings++;
      seen.add(target);
      if (!readOn.has(link)) continue;
    }
    const weight = block.weight - block.linkWeight;
    if ((weight < SENTENCE && !isShortSentence(block)) || weight < block.linkWeight || block.zone & HEADING) continue;
    prose += weight;
    run += weight;
    if (place === 'opening') opening = run;
    if (place === 'teaser') [place, teasers] = ['body', teasers + 1];
    if (run > body) [body, isBodyTeased] = [run, place === 'body'];
  }
  const isOneText = body >= STORY && body * 2 > prose && (body >= LONG_STORY || !(isBodyTeased || teasers > 1));
  const isOpeningText = opening >= STORY && (readOn.size === 0 || opening * 2 > prose);
  return { prose, body, opening, teasers, headings, headlines: seen.size, hasOwnText: isOpeningText || isOneText };
}

function announces(page: Page, link: Link, target: Target): boolean {
  if (!target.isLocal) return target.byAddress === 'article' && isHeadline(page, link, target);
  return isHeadline(page, link, target) || (mayBeStory(target) && (link.zone & HEADING) !== 0);
}

const mayBeStory = ({ isLocal, isSelf, byAddress }: Target): boolean =>
  isLocal && !isSelf && (byAddress ?? 'article') === 'article';

/** Links such as "Read on", known in any language by having the same words and different addresses. */
function readOnLinks(targets: Map<Link, Target>, foreign: number): Set<Link> {
  const candidates = [...targets].filter(
    ([link, target]) => link.weight > 3 && !(link.zone & foreign) && mayBeStory(target),
  );
  const groups = [...Map.groupBy(candidates, ([link]) => link.label).values()];
  return new Set(
    groups
      .filter((group) => new Set(group.map(([, target]) => target)).size >= 3)
      .flatMap((group) => group.map(([link]) => link)),
  );
}
