// Decides a page's kind, and drops from its tree what is not its content. Whatever no rule names is kept.
import { closest, contains, type Element, lineOf, named } from '../html/tree.ts';
import { domainOf } from '../url/domain.ts';
import { keepDeclared } from './certain/declared.ts';
import type { DeclaredPart } from './certain/parts.ts';
import { keepQuantities } from './certain/quantities.ts';
import { dropHidden } from './hidden/hidden.ts';
import { keepColumns } from './main/asides.ts';
import { dropCopies, dropLabelled, hasReadersComments, hasSortedEntries } from './main/boilerplate.ts';
import { fragmentsAfterBody, isToldInCaptions, withBriefStory } from './main/brief.ts';
import { dropTeasers } from './main/cards.ts';
import { writeOutDiagrams } from './main/diagrams.ts';
import { trimManual } from './main/documentation.ts';
import { repliesBeside, trimThread } from './main/forum.ts';
import { type Context, type Kind, kindOf } from './main/kind.ts';
import {
  elementsOf,
  hasTitle,
  headingsIn,
  holdsSentence,
  mainRegion,
  pageHeading,
  search,
  total,
  withAncestors,
} from './main/landmarks.ts';
import { writeOutOptions } from './main/options.ts';
import type { PageKind } from './main/page-kinds.ts';
import { dropPagers } from './main/pagers.ts';
import { keepBookingBox, keepOffers } from './main/prices.ts';
import { keepMainSeries, keepRecurringDetails } from './main/series.ts';
import { dropMenusAbove, dropSiteBoilerplate } from './main/site-boilerplate.ts';
import { drop, dropAll, remove, replaceChildren } from './prepare/drop.ts';
import * as Holds from './prepare/holds.ts';
import * as Label from './prepare/labels.ts';
import { besideStory, dropOtherStories, storyRun } from './story/article.ts';
import { dropInserts } from './story/inserts.ts';
import { dropWhatReadabilityLeaves } from './story/readability.ts';

const ON_ANY_PAGE = Label.SIDEBAR | Label.SHARING | Label.CONTROL | Label.TOOLTIP;
const PROMOTIONS = Label.RELATED | Label.ADVERT | Label.SIGN_UP;
const UNWANTED: Record<Exclude<PageKind, 'documentation'>, number> = {
  article: ON_ANY_PAGE | PROMOTIONS | Label.COMMENTS | Label.DETAILS | Label.CAPTION | Label.FOOTER,
  forum: ON_ANY_PAGE | PROMOTIONS,
  product: ON_ANY_PAGE | PROMOTIONS | Label.REVIEWS | Label.FILTERS,
  listing: ON_ANY_PAGE | Label.FILTERS | Label.SIGN_UP,
  page: ON_ANY_PAGE | Label.RELATED,
};
/** A page that only looks like an article may be a manual's, whose captions and notes are content. */
const UNWANTED_IN_GUESSED_ARTICLE = ON_ANY_PAGE | PROMOTIONS;
/** What has one of these labels is no content, however long it is. */
const SURE_LABELS = Label.STATED | Label.CONSENT | Label.FOOTER | Label.REVIEWS | Label.DETAILS;
/** Their articles are papers, whose captions, notes in the margin and appendices are the writer's own. */
const REPORT_GENERATOR = /^(?:distill|quarto)\b/i;
const ADVERT_CLASS = /(?:^|\s)(?:ads?|advert)(?:\s|$)/i;
/** A heading that is not the page's title may be the site's name, above a few words about the site. */
const MAX_MASTHEAD_PROSE = 1000;
const MIN_DOUBTFUL_PROSE = 300;
/** With less than this share of its text left, and no sentence, a region has probably lost its content. */
const MAX_EMPTIED_SHARE = 0.2;
const MIN_EMPTIED_SIZE = 150;
/** Readability looks for one run of prose, and would cut down an article that has many sections. */
const MAX_HEADINGS_FOR_READABILITY = 6;
/** With less of its remaining prose in its run of paragraphs, an article's bounds are unclear. */
const CLEAR_RUN_SHARE = 0.8;

export interface Content extends Kind {
  content: Element;
  /** The share of the page's text that was left out on a guess: by its place, or by a word in its class. */
  unsureShare: number;
  declared: DeclaredPart[];
}

interface Region {
  region: Element;
  heading: Element | undefined;
  dropped: Element[];
  declared: DeclaredPart[];
}

/** Drops the site's boilerplate from a prepared body, and gives the region that holds the content. */
function findRegion(body: Element, { page, metadata: { title } }: Context): Region {
  const declared = keepDeclared(body, page);
  let heading = pageHeading(body, title);
  if (!dropHidden(body, heading) && heading) heading = pageHeading(body, title);
  const dropped = dropSiteBoilerplate(body, heading);
  const isTitle = heading !== undefined && hasTitle(heading, title);
  const main = mainRegion(body);
  const region = withContentBeside(
    main,
    body,
    introductionBeside(main, heading, isTitle, page.metas.get('description')),
  );
  dropMenusAbove(region, heading, isTitle);
  return { region, heading, dropped, declared };
}

/** The box of the heading, where it lies outside `main` and holds an introduction or the story itself. */
function introductionBeside(
  main: Element,
  heading: Element | undefined,
  isTitle: boolean,
  description?: string,
): Element | undefined {
  if (!heading || contains(main, heading)) return undefined;
  const around = withAncestors([main]);
  const box = [...withAncestors([heading])].findLast((outer) => !around.has(outer));
  if (!box || box.linked * 2 >= box.size) return undefined;
  if (box.prose > (isTitle ? 0 : MAX_MASTHEAD_PROSE)) return box;
  if (!isTitle || !description || box.linked > 0) return undefined;
  // A subtitle is too short for prose, but is often what the page gives as its description.
  return !lineOf(heading).includes(description) && lineOf(box).includes(description) ? box : undefined;
}

/** Where `wanted` or certain content lies outside `main`, the region is the body, with nothing else left in it. */
function withContentBeside(main: Element, body: Element, wanted: Element | undefined): Element {
  if (!wanted && !(body.holds & Holds.CERTAIN)) return main;
  const path = [...withAncestors([main])];
  const inners = path.slice(0, path.indexOf(body));
  const certainBeside = (inner: Element): Element[] =>
    elementsOf(inner.parent as Element).filter(
      (other) => other !== inner && other !== wanted && other.holds & Holds.CERTAIN,
    );
  const beside = new Set(inners.flatMap(certainBeside));
  if (!wanted && beside.size === 0) return main;
  for (const inner of inners) {
    const parent = inner.parent as Element;
    replaceChildren(
      parent,
      elementsOf(parent).filter((child) => child === inner || child === wanted || beside.has(child)),
    );
  }
  dropAll(beside);
  return body;
}

/** The content of a later part of a very large page, which has no heading to go by. */
export function laterContent(body: Element): Element {
  dropHidden(body, undefined);
  dropSiteBoilerplate(body, undefined);
  return body;
}

export type Survey = Region & Kind;

/** Finds the content's region and the page's kind. Changes `body`, which must have been prepared. */
export function survey(body: Element, context: Context): Survey {
  const found = findRegion(body, context);
  const kind = kindOf(context, found.region, found.heading);
  const replies = kind.kind === 'forum' ? repliesBeside(found.region, body) : undefined;
  return { ...found, ...kind, region: replies ? withContentBeside(found.region, body, replies) : found.region };
}

/** Unless `isWhole`, the survey is only of the first part of a very large page. */
export function findContent(surveyed: Survey, context: Context, isWhole: boolean): Content {
  const { title } = context.metadata;
  const { url } = context.page;
  const { region: content, heading, dropped, declared, kind, story } = surveyed;
  const { size } = content;
  let labelled: Element[] = [];
  let byPlace = 0;
  if (kind === 'documentation') trimManual(content, heading, title);
  else {
    const isGuessed = kind === 'article' && story === 'guessed';
    const comments = isGuessed && hasReadersComments(content) ? Label.COMMENTS : 0;
    const unwanted = isGuessed ? UNWANTED_IN_GUESSED_ARTICLE | comments : UNWANTED[kind];
    const isGallery = kind === 'article' && isToldInCaptions(content, heading);
    const isReport = kind === 'article' && REPORT_GENERATOR.test(context.page.metas.get('generator') ?? '');
    const spared =
      (isGallery ? Label.CAPTION : 0) |
      (isReport ? Label.CAPTION | Label.SIDEBAR : 0) |
      (kind === 'listing' && hasSortedEntries(content) ? Label.FILTERS : 0);
    if (kind === 'product') {
      keepOffers(content);
      writeOutOptions(content);
    }
    if (kind === 'article') keepQuantities(content, heading);
    if (kind === 'article') keepRecurringDetails(content);
    if (kind === 'page') keepColumns(content);
    if (kind === 'page' || kind === 'product') keepBookingBox(content);
    keepMainSeries(content);
    labelled = dropLabelled(content, heading, unwanted & ~spared);
    if (kind === 'forum') trimThread(content);
    else dropCopies(content);
    if (kind === 'product') dropTeasers(content, domainOf(url));
    if (kind === 'article' && isWhole && !isGallery && !isReport && !isLive(context))
      byPlace = trimArticle(content, heading, story, domainOf(url));
  }
  dropPagers(content);
  writeOutDiagrams(content, kind === 'documentation');
  // The title has a field of its own.
  const isAllThereIs = heading?.size === content.size && story !== 'declared';
  if (heading && !isAllThereIs && hasTitle(heading, title)) remove([heading]);
  const unsureShare = isEmptied(content, kind, size)
    ? 1 - content.size / size
    : guessedShare(content, story, [...dropped, ...labelled], byPlace);
  return { content, kind, story, unsureShare, declared };
}

/** A live blog's updates look like other stories, and no one of them is the story. */
const isLive = ({ page: { linkedData, itemTypes } }: Context): boolean =>
  [...linkedData.types, ...itemTypes].some((type) => type.endsWith('LiveBlogPosting'));

/** A list of headlines has no prose to lose, so its loss shows only in its size. */
function isEmptied(content: Element, kind: PageKind, sizeBefore: number): boolean {
  if (kind === 'documentation' || sizeBefore <= MIN_EMPTIED_SIZE || content.size >= sizeBefore * MAX_EMPTIED_SHARE)
    return false;
  const holdsStory =
    content.prose > 0 || holdsSentence(content) || (kind === 'article' && named(content, 'img').length > 0);
  return !holdsStory;
}

/** The share of the prose that was left out on a guess. `byPlace` is what went for its place alone. */
function guessedShare(content: Element, story: Kind['story'], dropped: Element[], byPlace: number): number {
  const isBody = ({ labels, prose }: Element): boolean => (labels & Label.BODY) !== 0 && prose > 0;
  const isSurelyStory = story === 'declared' || (story === 'marked' && search(content, Holds.BODY, isBody).length > 0);
  const sure = SURE_LABELS | (isSurelyStory ? Label.COMMENTS : 0);
  const isDoubtful = ({ labels, prose }: Element): boolean =>
    !(labels & sure) && prose > Math.max(MIN_DOUBTFUL_PROSE, content.prose);
  const guessed = byPlace + total(dropped.filter(isDoubtful), 'prose');
  return guessed > MIN_DOUBTFUL_PROSE ? guessed / (guessed + content.prose) : 0;
}

/** Less strict than `findContent`: the heading, the byline, captions, comments and the site's own offers all stay. */
export function findBroadContent(body: Element, context: Context): Element {
  const { region, heading } = findRegion(body, context);
  if (kindOf(context, region, heading).kind === 'documentation') trimManual(region, heading, context.metadata.title);
  else {
    dropLabelled(region, heading, Label.SIDEBAR | Label.SHARING | Label.TOOLTIP);
    drop(
      region,
      Holds.LABELLED,
      ({ labels, className, size }) =>
        (labels & Label.ADVERT) !== 0 && ADVERT_CLASS.test(className) && size < region.size / 2,
    );
  }
  dropPagers(region);
  return region;
}

/** Gives the amount of prose that was left out for its place. */
function trimArticle(region: Element, heading: Element | undefined, story: Kind['story'], site: string): number {
  dropOtherStories(region, heading);
  const main = story === 'declared' && heading ? closest(heading, ({ name }) => name === 'main') : undefined;
  if (story !== 'guessed') dropTeasers(region, site, main && holdsSentence(main) ? main : undefined);
  const longest = storyRun(region, heading);
  if (!longest) {
    dropAll(fragmentsAfterBody(region, heading));
    return 0;
  }
  const run = withBriefStory(region, heading, longest);
  const { prose } = region;
  let beside = besideStory(region, heading, run, story);
  const isUnclear = run.prose < (prose - total(beside, 'prose')) * CLEAR_RUN_SHARE && story === 'declared';
  if (isUnclear && headingsIn(region).length <= MAX_HEADINGS_FOR_READABILITY) {
    dropWhatReadabilityLeaves(region, run);
    beside = besideStory(region, heading, run, story);
  }
  dropAll(beside);
  const lost = prose - region.prose;
  if (story !== 'guessed') dropInserts(region, heading, run, site);
  return lost;
}
