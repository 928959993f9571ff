// What kind of page it is. Markup, address and shape are weighed together, since sites get each of them wrong.
import type { ParsedPage } from '../../html/parsed-page.ts';
import { closest, type Element, lineOf } from '../../html/tree.ts';
import { declaredDate } from '../../metadata/date.ts';
import type { Metadata } from '../../metadata/metadata.ts';
import { isFrontPage, roleByAddress } from '../../page/address.ts';
import { ARTICLE_TYPE } from '../../page/json-ld.ts';
import type { Page } from '../../page/page.ts';
import { isTagLink } from '../../page/tags.ts';
import { NOT_OWN } from '../../page/zones.ts';
import * as Holds from '../prepare/holds.ts';
import { hasLikePosts, isThread } from './forum.ts';
import { best, hasTitle, headingsIn } from './landmarks.ts';
import { PAGE_KINDS, type PageKind } from './page-kinds.ts';
import { shapeOf } from './shape.ts';

const MANUAL_GENERATOR =
  /\b(?:sphinx|docutils|rustdoc|javadoc|doxygen|docbook|asciidoc|mkdocs|docusaurus|v(?:ite|ue)press|texi(?:nfo|2)|makeinfo|mdbook|pandoc|latex2html|groff|mandoc|man2html|gtk-doc|gi-docgen|publican|mediawiki|gitbook|antora|starlight|docfx|ex_?doc|[opr]doc\b|hevea|mintlify|rspress|haddock|scribble|jsdoc|pydoctor|typedoc|godoc|yardoc|dokka|documenter\.j|plastex|ecmarkup|latexml)/i;
/** A comment or a footer may say what the meta tag does not. A blog's may say so too. */
const GENERATED_BY = /[Gg]enerated (?:on [^<>]{0,40} )?(?:by|with|using) (?:<[^<>]{0,200}>){0,2}([\w.-]+)/;
const MANUAL_ADDRESS =
  /\/\/(?:docs?|developers?|wiki|man)\.|\/(?:docs?|documentation|manual|reference|api|wiki|man)\//i;
const FORUM_GENERATOR = /discourse|phpbb|vbulletin|xenforo|mybb|flarum|nodebb|vanilla|invision/i;
const FORUM_ADDRESS =
  /\/\/(?:[\w.-]{0,60}forums?|community|discuss(?:ions?)?)\.|\/(?:forums?|threads?|questions|discussions?|comments|boards?)\/|\/(?:t\/[^/]+|topic)\/\d|viewtopic|showthread/i;
/** Newsletters have numbered issues too, so the page must also name a tracker as its maker. */
const ISSUE_ADDRESS = /\/(?:issues|pulls|merge_requests|ticket)\/\d+\/?(?:$|[?#])|\/issue\d+$/;
const TRACKER = /^(?:redmine|gitea|forgejo|gogs|gitlab|trac|roundup)\b/i;
const TICKET_ADDRESS = /\/tickets?\/(?:\d+(?![\w-])|[\w.]+\?id=\d)/i;
const POWERED_BY = /powered by\s+(?:<[^<>]{0,200}>){0,2}(\w+)/i;
/** Those of Bugzilla, Debbugs and Fossil. */
const REPORT_ADDRESS = /\/(?:show_bug|bugreport)\.cgi\?|\/(?:tktview|forumpost)\/[\da-f]/;
const PRODUCT_ADDRESS = /\/(?:products?|p|dp|itm|item|ip|pd)\/[^/]/i;
const LISTING_ADDRESS =
  /\/(?:collections?|categor(?:y|ies)|product-category|c|b|shop|browse|catalog|tags?|topics?)(?:\/|$)/i;
/** A page with no more points than this for any kind is a plain page. */
const PLAIN_PAGE_POINTS = 2.5;

/** More are those of a list of events. */
const MAX_EVENT_DETAILS = 2;
const MIN_RUN_PROSE = 400;
const EDGE_LENGTH = 2500;

/** What is known of a page before its content is looked for. */
export interface Context {
  page: Page;
  metadata: Metadata;
  /** The start and the end of its HTML, where a generator leaves its name. */
  edges: string;
}

export const contextOf = ({ html }: ParsedPage, page: Page, metadata: Metadata): Context => ({
  page,
  metadata,
  edges: html.slice(0, EDGE_LENGTH) + html.slice(-EDGE_LENGTH),
});

export interface Kind {
  kind: PageKind;
  /**
   * How surely an article is one story. declared: its markup or its byline says so. marked: it has a date, or lies in
   * an `article` element. guessed: it only has a long run of paragraphs.
   */
  story: 'declared' | 'marked' | 'guessed';
}

const points = (...evidence: [points: number, holds: boolean][]): number =>
  evidence.reduce((sum, [amount, holds]) => sum + (holds ? amount : 0), 0);

export function kindOf({ page, metadata, edges }: Context, region: Element, heading: Element | undefined): Kind {
  const { metas, linkedData, itemTypes, url } = page;
  const count = (type: RegExp): number => [...linkedData.types, ...itemTypes].filter((name) => type.test(name)).length;
  const generator = metas.get('generator') ?? '';
  const isThemed = itemTypes.some((type) => /\bArticle$/.test(type)) && [region, heading].some(liesInManualTheme);
  const isDeclared =
    linkedData.isArticle || (!isThemed && itemTypes.filter((type) => ARTICLE_TYPE.test(type)).length === 1);
  const isDated = declaredDate(page) !== null;
  const hasCode = (region.holds & Holds.CODE) !== 0;
  const hasPermalinks = (region.holds & Holds.PERMALINK) !== 0;
  const hasDate = metadata.publishedAt !== null;
  const isGenerated =
    isThemed || MANUAL_GENERATOR.test(generator || (hasDate ? '' : (GENERATED_BY.exec(edges)?.[1] ?? '')));
  if (isGenerated && !isDeclared && !isDated) return { kind: 'documentation', story: 'guessed' };

  const type = metas.get('og:type') ?? '';
  const role = roleByAddress(url);
  const isFront = isFrontPage(url);
  const products = count(/Product(?:Group)?$/);
  const { prices, buyButtons, eventDetails, terms, crossReferences, cardShare, runProse, runShare } = shapeOf(region);
  const isForSale = prices > 0 || buyButtons > 0 || count(/Offer$/) > 0;
  const isCalledProduct = /product(?!\.group)/.test(type);
  const isInArticle = heading !== undefined && closest(heading, ({ name }) => name === 'article') !== undefined;
  const isOffering = heading !== undefined && hasTitle(heading, linkedData.offering);
  const isIndex = page.isIndex && !isDeclared && !isDated && !FORUM_ADDRESS.test(url);
  const isArchive = role === 'archive' && !isDeclared && !isDated && !/article/.test(type) && hasOnlyLinkedTitles(page);
  const isForManual = isGenerated || MANUAL_ADDRESS.test(url);
  const mayBePost = hasDate && !isIndex && !isArchive && !isFront && !isForManual;
  const isSigned = mayBePost && metadata.author !== null;
  const isTagged =
    mayBePost && !(isSigned && isDated) && page.links.some((link) => !(link.zone & NOT_OWN) && isTagLink(link));
  const isBriefPost = mayBePost && isInArticle && runProse <= MIN_RUN_PROSE && (region.holds & Holds.BODY) !== 0;
  // Blogs have code and permalinks too.
  const mayBeManual = !isIndex && !isTagged && !isSigned;
  const scores: Record<PageKind, number> = {
    article: points(
      [4, isDeclared],
      [2, isDated],
      [1, hasDate],
      [1, metadata.author !== null],
      [1, role === 'article'],
      [1, isInArticle],
      [1, isBriefPost],
      [2, page.isSinglePost && cardShare <= 0.3],
      [2, isTagged && !isDated],
      [0.5, /article/.test(type)],
      [2, runShare >= 0.5 && runProse > MIN_RUN_PROSE],
      [2, runShare >= 0.7 && runProse > 1500],
      [-4, isFront || isIndex || isArchive],
      // The date, the place and the price of an event or a job are content, and no byline.
      [-6, !isDeclared && (isOffering || (eventDetails > 0 && eventDetails <= MAX_EVENT_DETAILS && !isDated))],
      [-2, !isDeclared && (products > 0 || count(/Service$/) > 0)],
    ),
    documentation: points(
      [6, isGenerated],
      [5, !isDeclared && !isDated && (MANUAL_GENERATOR.test(edges) || isManPage(region))],
      [3, mayBeManual && hasPermalinks],
      [2, mayBeManual && hasCode],
      [2, mayBeManual && hasCode && prices === 0 && !isFront],
      [3, terms >= 8 && !hasDate],
      [5, crossReferences >= 8 && !isDeclared && !isDated && prices === 0],
      [isDeclared ? 3 : 4, MANUAL_ADDRESS.test(url)],
      [3, count(/TechArticle|APIReference/) > 0],
    ),
    forum: points(
      [12, count(/DiscussionForumPosting|QAPage/) > 0],
      [12, !isDeclared && (REPORT_ADDRESS.test(url) || (!isDated && isIssue(page, edges)))],
      [8, FORUM_GENERATOR.test(generator)],
      [4.5, FORUM_ADDRESS.test(url)],
      [5, !isDeclared && cardShare < 0.3 && isThread(region)],
      [10, !isDeclared && (FORUM_ADDRESS.test(url) || TICKET_ADDRESS.test(url)) && hasLikePosts(region)],
    ),
    product: points(
      [4, isCalledProduct],
      [4, products > 0 && products <= 3],
      [3, PRODUCT_ADDRESS.test(url)],
      [2, buyButtons > 0 && buyButtons <= 3],
      [1, prices > 0],
      [2, isForSale && !isDeclared && (isCalledProduct || products === 1)],
      [-3, !isForSale && !isCalledProduct && !PRODUCT_ADDRESS.test(url)],
      [-4, cardShare > 0.5],
    ),
    listing: points(
      [3, linkedData.isList || count(/ItemList|OfferCatalog/) > 0],
      [3, LISTING_ADDRESS.test(url) && !PRODUCT_ADDRESS.test(url)],
      [2, (role === 'section' && !isFront) || role === 'archive'],
      [6.5, isIndex],
      [1, isArchive],
      [3, cardShare > 0.3],
      [2, cardShare > 0.6],
      [3, cardShare > 0.85],
      [2, prices >= 10],
      [2, buyButtons > 6],
    ),
    page: PLAIN_PAGE_POINTS,
  };
  const kind = best(PAGE_KINDS, (name) => scores[name]) as PageKind;
  if (isDeclared || (hasDate && (metadata.author !== null || isDated) && runShare >= 0.5))
    return { kind, story: 'declared' };
  return { kind, story: hasDate || isInArticle || /article/.test(type) ? 'marked' : 'guessed' };
}

/** Read the Docs' theme, for Sphinx and MkDocs, names no generator and declares every page an article. */
const liesInManualTheme = (element: Element | undefined): boolean =>
  element !== undefined && closest(element, ({ className }) => className.startsWith('rst-content')) !== undefined;

function isIssue({ url, metas }: Page, edges: string): boolean {
  if (!ISSUE_ADDRESS.test(url)) return false;
  const makers = [POWERED_BY.exec(edges)?.[1], metas.get('generator'), metas.get('og:site_name'), metas.get('author')];
  return makers.some((name) => TRACKER.test(name ?? ''));
}

/** It has no heading of its own, and several links in its content. */
const hasOnlyLinkedTitles = ({ heading, links }: Page): boolean =>
  heading?.isLinked !== false && links.filter(({ zone }) => !(zone & NOT_OWN)).length >= 3;

const isManPage = (region: Element): boolean =>
  headingsIn(region)
    .slice(0, 4)
    .some((heading) => heading.size < 12 && /^(?:NAME|SYNOPSIS)\b/.test(lineOf(heading)));
