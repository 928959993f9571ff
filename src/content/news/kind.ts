import type { PageKind } from '../extract/main/page-kinds.ts';
import { declaredDate } from '../metadata/date.ts';
import type { Metadata } from '../metadata/metadata.ts';
import { isFrontPage, liesAmongStories, mayBeStanding, roleByAddress } from '../page/address.ts';
import { ARTICLE_TYPE } from '../page/json-ld.ts';
import type { Page } from '../page/page.ts';
import type { Link } from '../page/parts.ts';
import { placeholderOf } from '../page/placeholder.ts';
import { NOT_FOUND, STANDING_OR_TOPIC, STANDING_PAGES, squeeze, TOOLS } from '../page/words.ts';
import type { Target } from './links.ts';
import { LONG_STORY, SHORT_STORY, shapeOf } from './shape.ts';
import {
  hasPermalink,
  hasPrice,
  hasSections,
  isInMenu,
  linksOnward,
  looksLikeBriefPost,
  looksLikeIndex,
} from './signs.ts';

export type KindWithReason = { kind: 'article' | 'list' | 'other'; why: string };

/** How the page was come by: as the entry of a feed, or as a story on a list page. */
type Referral = { isListed: boolean; isHeadlined: boolean };

type Evidence = [points: number, holds: boolean, words: string];

const ARTICLE_POINTS = 3;
/** A post of one line may link to the posts before and after it. */
const NEIGHBOURS = 2;
/** The prose that a round-up has on each of its picks, and a list does not have on its stories. */
const PICK = 200;
/** Companies keep such a folder under /about/. */
const NEWS_FOLDER = /\/(?:news(?:room)?|presse?|press-releases|blog|aktuelles|actualites|noticias)\/[^/?]/i;
/** Some engines keep standing pages there, and mark them up as they do posts. */
const PAGES_FOLDER = /\/\/[^/]+\/pages\/[^/?]/;
const OFFER_ADDRESS = /^(?!.*(?:news|blog)).*\/(?:products?|produkte?|itm|shop|services|solutions|leistungen)\//i;

/**
 * Weighs address, markup and content together, since sites get each of them wrong. `contentKind` is asked only where
 * these leave a doubt, since it costs as much as they do.
 */
export function kindOf(
  page: Page,
  targets: Map<Link, Target>,
  metadata: Metadata,
  referral: Referral,
  contentKind: () => PageKind,
): KindWithReason {
  const { isListed, isHeadlined } = referral;
  const shape = shapeOf(page, targets);
  const role = roleByAddress(page.url);
  const { linkedData } = page;
  const isDeclared = linkedData.isArticle || page.itemTypes.filter((type) => ARTICLE_TYPE.test(type)).length === 1;
  const isCalledArticle = /article/i.test(page.metas.get('og:type') ?? '');
  const isDated = declaredDate(page) !== null;
  // Its text is lists, which do not count as a story's.
  const isRecipe =
    linkedData.instructions.length === 1 && linkedData.instructions.some(({ parts }) => parts.ingredients.length > 0);
  const { hasOwnText } = shape;
  const listing: KindWithReason = {
    kind: 'list',
    why: `it lists ${shape.headlines} ${shape.headlines === 1 ? 'headline' : 'headlines'}`,
  };

  const placeholder = placeholderOf(page);
  if (placeholder && placeholder.kind !== 'empty') return { kind: 'other', why: placeholder.why };
  if (isFrontPage(page.url) && !(hasOwnText && shape.headlines === 0 && (isDeclared || isDated)))
    return { kind: 'list', why: 'it is the front page' };
  const name = squeeze(metadata.title ?? '');
  if (NOT_FOUND.has(name) && !hasOwnText && !page.isSinglePost)
    return { kind: 'other', why: 'it says that the page was not found' };
  const isAboutSite =
    role === 'other' ||
    (PAGES_FOLDER.test(page.url) && !isHeadlined && isInMenu(page, targets) && shape.headlines === 0 && hasOwnText) ||
    // A review may describe only its product.
    (linkedData.isStanding && !(isDated && metadata.author !== null && isCalledArticle)) ||
    (role !== 'article' || !isDated ? STANDING_PAGES.has(name) || TOOLS.has(name) : false);
  const mayBeAboutSite = role !== 'article' && (mayBeStanding(page.url) || STANDING_OR_TOPIC.has(name));
  const isCompanyNews = isHeadlined && metadata.publishedAt !== null && NEWS_FOLDER.test(page.url);
  if (!isListed && (isAboutSite || (mayBeAboutSite && !(isDeclared && isDated) && !isCompanyNews))) {
    return shape.headlines >= 3 && !hasOwnText
      ? listing
      : { kind: 'other', why: 'it is about the site or is one of its tools, and is not a story' };
  }

  const isListAddress = role === 'section' || role === 'archive';
  const isAmongStories = role === null && shape.headings === 0 && liesAmongStories(page.url);
  // With no heading to start from, all of a page's text counts if it lists nothing.
  const opening = page.heading === null && shape.headlines === 0 ? shape.body : shape.opening;
  const isBrief = opening >= SHORT_STORY && !hasOwnText;
  const isRoundUp =
    page.heading?.isLinked === false &&
    !hasOwnText &&
    !isListAddress &&
    shape.opening >= SHORT_STORY &&
    shape.teasers >= 3 &&
    shape.prose >= shape.teasers * PICK &&
    // The entries of a list have dates of their own.
    page.teasers.length * 2 < shape.teasers &&
    (role === 'article' || (shape.prose >= 2 * LONG_STORY && contentKind() === 'article'));
  const isDatedPost = looksLikeBriefPost(page, targets, shape, metadata);
  const isRunOfPosts = !isDeclared && looksLikeIndex(page, shape);
  const isBare = !hasOwnText && !isRecipe && shape.opening < SHORT_STORY;
  const isListedPost =
    isListed && page.heading?.isLinked === false && shape.headlines <= NEIGHBOURS && shape.teasers === 0;
  // Plugins describe every page as an `Article`, a section too.
  const isDeclaredPost = isDeclared && (shape.headlines <= NEIGHBOURS || linkedData.types.includes('BlogPosting'));
  const evidence: Evidence[] = [
    [role === 'article' ? 5 : 7, isRoundUp, 'it has an introduction and a text on each of its links'],
    [8, page.isSinglePost, 'its markup calls it a single post'],
    [5, isListed, 'a feed lists it'],
    [3, isDeclared, 'its markup describes an article'],
    [3, isRecipe, 'its markup spells out a recipe'],
    [1, isCalledArticle && !isDeclared, 'its type is given as article'],
    [2, isDated, 'it states when it was published'],
    [2, !isDated && metadata.publishedAt !== null && (shape.opening > 0 || hasOwnText || isDatedPost), 'it has a date'],
    [1, isDatedPost && !isBrief, 'the date is beside its heading'],
    [3, !page.isIndex && hasPermalink(targets), 'it gives its own address as a post’s permalink'],
    [1, metadata.author !== null && shape.opening > 0, 'it has an author'],
    [2, role === 'article' || isAmongStories, 'its address is like a story’s'],
    [2, isHeadlined && role === null && isBrief && shape.headlines < 2, 'a list gives it a headline'],
    [
      3,
      (role === 'article' ? isDeclared || isBrief : isAmongStories && isDeclaredPost) &&
        isDated &&
        page.heading?.isLinked === false,
      'it has its own heading',
    ],
    [3, hasOwnText, 'it has a body of text'],
    [1, hasOwnText && shape.opening >= LONG_STORY, 'the text is long'],
    [1, isBrief, 'it has text under its heading'],
    [-3, isListAddress, 'its address is like a list’s'],
    [-4, isRunOfPosts, 'it has no heading but those of other stories'],
    [-3, linkedData.isList, 'its markup describes a list'],
    [-2, !hasOwnText && shape.headlines >= 2, listing.why],
    [-3, isBare && shape.headlines >= 2 && !isListedPost, 'it has no text of its own'],
    [
      -2,
      shape.teasers >= 3 && shape.opening * 3 < shape.prose && shape.body * 2 < shape.prose,
      'its text is in teasers',
    ],
    [-2, shape.prose === 0 && shape.headlines < 2 && !isDatedPost, 'it has no paragraph'],
    [
      -2,
      !isListed &&
        role !== 'article' &&
        !isAmongStories &&
        !isDeclared &&
        !isDated &&
        metadata.publishedAt === null &&
        isInMenu(page, targets),
      'the site’s menu links to it',
    ],
  ];
  const total = (): number => evidence.reduce((sum, [points, holds]) => sum + (holds ? points : 0), 0);
  const isSigned = metadata.publishedAt !== null && metadata.author !== null;
  const content = total() >= ARTICLE_POINTS && !isListed && !(isDeclared && isDated) ? contentKind() : null;
  // A folder such as /p/ or /item/ may as well hold stories.
  if (content === 'product' && (!isHeadlined || hasPrice(page))) return { kind: 'other', why: 'it offers a product' };
  if (content === 'forum') return { kind: 'other', why: 'it is a thread of a forum' };
  const isUnsigned = content !== null && !isDeclared && !isSigned;
  evidence.push(
    [-4, isUnsigned && content === 'listing' && !isRoundUp && !isHeadlined, 'its content is a list of entries'],
    [
      -4,
      isUnsigned && content === 'page' && !isHeadlined && hasSections(page),
      'its text is in sections, like a page about a service',
    ],
    [
      -6,
      isUnsigned && !(isDated && isHeadlined) && OFFER_ADDRESS.test(URL.parse(page.url)?.pathname ?? ''),
      'its address is like a product’s or a service’s',
    ],
  );
  const held = evidence.filter(([, holds]) => holds);
  const reasons = (sign: number): string =>
    held
      .filter(([points]) => points * sign > 0)
      .map(([, , words]) => words)
      .join(', ');
  if (total() >= ARTICLE_POINTS) return { kind: 'article', why: reasons(1) };
  if (isListAddress || isRunOfPosts || linkedData.isList || shape.teasers >= 3 || (shape.headlines > 0 && !hasOwnText))
    return { kind: 'list', why: reasons(-1) || listing.why };
  if (shape.prose === 0 && role !== 'article' && !isHeadlined) {
    if (linksOnward(targets)) return { kind: 'list', why: 'it holds only links to other pages' };
    // A schedule must come back to a section that is empty for now.
    if (isInMenu(page, targets)) return { kind: 'list', why: 'the site’s menu links to it, and it is empty' };
  }
  return { kind: 'other', why: reasons(-1) || 'it has too little text for a story, and lists none' };
}
