// Finds an article's bounds: from the region down to the run of paragraphs, keeping what belongs with that run.
import { type Element, lineOf, named } from '../../html/tree.ts';
import { MIN_STORY } from '../main/brief.ts';
import type { Kind } from '../main/kind.ts';
import { best, blocksIn, elementsOf, isSentence, namesOf, withAncestors } from '../main/landmarks.ts';
import { linksToDocument } from '../main/link-targets.ts';
import { lookOf, type Run, runsIn } from '../main/runs.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY, PANEL, UNREAD } from '../prepare/labels.ts';

/** The block of the headline also holds its summary, byline and date. With more prose, it holds an introduction. */
export const MAX_HEADER_PROSE = 400;
const MIN_LIST_SIZE = 60;
const MAX_RIVALS = 5;
const COPYRIGHT = /©|copyright|rights reserved/i;
const REFERENCES = /(?:^|\s)(?:footnotes|(?:ltx_)?bibliography)(?:\s|$)/;
const MIN_UPDATES = 3;

/** One of a live blog's updates, which has a time in figures and leads nowhere. */
const isUpdate = (entry: Element): boolean =>
  !(entry.holds & (Holds.H1 | Holds.LINK)) &&
  entry.prose > 0 &&
  named(entry, 'time').some((time) => /\d[:.]\d\d/.test(lineOf(time)));

/** A page that scrolls on holds the next stories too, and they may be longer. */
export function dropOtherStories(region: Element, heading: Element | undefined): void {
  const titled = withAncestors([heading]);
  const story = [...titled].findLast(
    ({ name, prose, size }) => name === 'article' && prose > MIN_STORY && size < region.size,
  );
  if (!story) return;
  const stories = blocksIn(
    region,
    (element) =>
      element === story ||
      (element.name === 'article' && (element.holds & Holds.HEADING) !== 0 && !titled.has(element)),
  );
  const others = stories.filter((other) => other !== story);
  const isLive = others.filter(isUpdate).length >= MIN_UPDATES;
  dropAll(isLive ? others.filter((other) => !isUpdate(other)) : others);
}

/** The run that is the story: the longest, where one counts for more if it closely follows the heading. */
export function storyRun(region: Element, heading: Element | undefined): Run | undefined {
  const titled = withAncestors([heading]);
  const article = [...titled].find(({ name, prose }) => name === 'article' && prose > MIN_STORY);
  const rivals = runsIn(region)
    .sort((a, b) => b.prose - a.prose)
    .slice(0, MAX_RIVALS)
    .map((run) => {
      const around = withAncestors(run.holders.slice(0, 1));
      const common = [...around].find((outer) => titled.has(outer));
      const [first] = common ? elementsOf(common).filter((child) => around.has(child) || titled.has(child)) : [];
      const isAbove = first !== undefined && !titled.has(first);
      return {
        run,
        distance: common?.size ?? 0,
        isOutside: isAbove || (article !== undefined && !around.has(article)),
      };
    });
  return best(rivals, ({ run, distance, isOutside }) => {
    const isNearest = rivals.every(
      (other) => other.run.prose < MIN_STORY || other.isOutside || other.distance >= distance,
    );
    const isNamed = run.holders.some(({ labels, parent }) => (labels | (parent?.labels ?? 0)) & BODY);
    return run.prose * (isNearest ? 2 : 1) * (isOutside ? 0.3 : 1) * (isNamed ? 1.5 : 1);
  })?.run;
}

/** An element beside the one that holds the run. */
interface Sibling {
  element: Element;
  /** above: before the heading. intro: between the heading and the run. */
  place: 'above' | 'intro' | 'after';
  /** Whether it lies within the least element that holds both the heading and the run. */
  isClose: boolean;
  /** Whether it has the tag and classes of the one that holds the run. */
  isAlike: boolean;
}

/** What does not belong with the run. The surer it is that the page is one story, the less does. */
export function besideStory(region: Element, heading: Element | undefined, run: Run, story: Kind['story']): Element[] {
  const isDeclared = story === 'declared';
  const isGuessed = story === 'guessed';
  const titled = withAncestors([heading]);
  const holders = new Set(run.holders);
  const path = withAncestors(holders);
  const isInTables = holders.size > 1 && run.holders.every(({ holds }) => holds & Holds.TABLE);

  const belongs = ({ element, place, isClose, isAlike }: Sibling): boolean => {
    const { size, linked, prose, holds } = element;
    // The picture under the headline.
    if (size === 0) return place === 'intro' && heading !== undefined;
    if (isClose && place !== 'above' && linked > 0 && linksToDocument(element) && !titled.has(element)) return true;
    if (isGuessed && isAlike && element.name === 'section' && holds & Holds.HEADING) return true;
    if (place === 'after' && REFERENCES.test(namesOf(element)) && linked * 2 < size) return true;
    if (linked >= size * 0.4) return isGuessed && isClose && place !== 'above' && endsWithFullStop(element);
    // The story starts under its heading, and goes on in `main`.
    if (holds & Holds.MAIN && prose > 0 && place === 'after') return true;
    const isSection = prose > 0 || (holds & Holds.HEADING) !== 0;
    if (isAlike && place !== 'above' && isInTables && isSectionOfEmail(element)) return true;
    const isWeighty = prose > run.prose * (isClose ? 0.3 : 1) || (holds & (Holds.CODE | Holds.TABLE_HEADER)) !== 0;
    if (place === 'above') return isWeighty && isGuessed;
    if (isWeighty || (isClose && (isGuessed || (isAlike && isSection)))) return true;
    // Such as a recipe's ingredients.
    if (
      isClose &&
      holds & (Holds.LIST | Holds.TABLE) &&
      linked < size * 0.1 &&
      size > MIN_LIST_SIZE &&
      !titled.has(element)
    )
      return true;
    if (place === 'intro')
      return (
        (heading !== undefined || !isDeclared) && prose > (titled.has(element) && isDeclared ? MAX_HEADER_PROSE : 0)
      );
    if (isClose && prose > 0 && holdsPanel(element)) return true;
    return isClose ? isSection && !isDeclared : prose > 0 && isGuessed;
  };

  const unwanted: Element[] = [];
  let isPastHeading = !titled.has(region);
  for (let outer = region; !holders.has(outer); ) {
    const children = elementsOf(outer).filter(({ labels }) => !(labels & UNREAD));
    const from = children.findIndex((child) => path.has(child));
    const to = children.findLastIndex((child) => path.has(child));
    const inner = children[from];
    // All of an element that is named as the story's body is story.
    if (!inner || (outer.labels & BODY && !titled.has(outer) && outer.prose < run.prose * 3)) break;
    const isClose = from < to || !titled.has(inner);
    const look = lookOf(inner);
    children.forEach((element, index) => {
      if (index >= from && index <= to) return;
      isPastHeading ||= index < from && titled.has(element);
      const place = index > to ? 'after' : isPastHeading ? 'intro' : 'above';
      if (!belongs({ element, place, isClose, isAlike: lookOf(element) === look })) unwanted.push(element);
    });
    if (from < to) break;
    outer = inner;
  }
  return unwanted;
}

/** An e-mail's layout has a table for each paragraph, however short. */
function isSectionOfEmail(box: Element): boolean {
  if (box.size > MAX_HEADER_PROSE || box.linked > 0 || (box.holds & (Holds.TABLE | Holds.HEADING)) !== Holds.TABLE)
    return false;
  return named(box, 'div').length > 0 && isSentence(box) && !COPYRIGHT.test(lineOf(box));
}

const endsWithFullStop = (element: Element): boolean => element.name === 'p' && /\p{L}\)?[.。]$/u.test(lineOf(element));

export function holdsPanel(element: Element): boolean {
  if (element.labels & PANEL || element.name === 'details') return true;
  return elementsOf(element).some((child) => child.prose > 0 && holdsPanel(child));
}
