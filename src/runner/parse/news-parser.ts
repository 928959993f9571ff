// News mode: lists are read for their links, and articles are stored.

import { isNotice } from '../../content/documents/hollow.ts';
import { HtmlDocument } from '../../content/documents/html.ts';
import { isSameHeadline } from '../../content/headlines.ts';
import type { Classification } from '../../content/news/classify.ts';
import { originalOf, possibleOriginalOf } from '../../content/news/copies.ts';
import { isFrontPage } from '../../content/page/address.ts';
import { isHtml } from '../../content/sniff.ts';
import { hostKey } from '../../content/url/url.ts';
import { LIMITS } from '../../platform/limits.ts';
import { isListed } from '../../protocol/hints.ts';
import { wantsRecentOnly } from '../../protocol/options.ts';
import { BROKEN_OFF, formatReason, hasCode, type Reason, reason } from '../../protocol/reasons.ts';
import { firstHop } from '../../protocol/report.ts';
import { mayBeCopy } from '../../protocol/stories.ts';
import { CHALLENGE } from '../download/http-errors.ts';
import { canonicalKind } from './canonical.ts';
import { withStory } from './fingerprint.ts';
import { annotatePageLinks, EntryLinks, type ListContext } from './news-links.ts';
import { type ParseContext, validatorsOf } from './parse-context.ts';
import type { ParsedPage } from './parsed-page.ts';
import type { PageToStore, ParseResult, Parser } from './parser.ts';
import { siteParser } from './site-parser.ts';

const EMPTY_TRIES = 4;
const ONLY_HEADLINE = 'it has nothing but its headline';
const UNRELATED = 'it is short and undated, and is not about the headline under which it was listed';

function listContext({ task, settings, override, now }: ParseContext, url: string): ListContext {
  return { url, depth: task.depth, hint: task.hint, override, isRecentOnly: wantsRecentOnly(settings), now };
}

/** Stores an article under its canonical address, which may have to be fetched first, as may its later pages. */
function storeArticle(page: ParsedPage, document: HtmlDocument, found: Classification): ParseResult {
  const { url, response, story } = page.fetched;
  const { firstPage, nextPage } = document;
  const named = firstPage ?? found.canonical;
  // A copy's own URL can still reveal the original when its canonical link is missing or useless.
  const canonical = canonicalKind(url, named) === 'other' ? named : (possibleOriginalOf(url) ?? named);
  const relation = canonicalKind(url, canonical);
  if (canonical && relation === 'other' && !page.context.task.hop?.variant && !page.tooOld) {
    const { title, publishedAt } = found.metadata;
    const variant = { url, ...(firstPage ? { title: null } : { title, publishedAt }), isCanonical: true };
    return { kind: 'redirect', status: response.status, hop: { ...firstHop(canonical), variant } };
  }
  if (nextPage?.url && !story && !page.noindex && !page.tooOld) return { kind: 'continued', next: nextPage.url };
  const alias = (relation === 'alias' ? canonical : originalOf(url)) ?? undefined;
  const lacks = [
    firstPage && `it is a later page of the story at ${firstPage}, which could not be used`,
    story ? story.missing : nextPage && 'the story goes on, and the page has no link to the rest',
  ].filter(Boolean);
  const partial = lacks.length > 0 && reason('partial', page.context.secrets.redactText(lacks.join('; ')));
  return page.store({ alias }, partial || (isUnrelated(page, document) ? reason('unrelated', UNRELATED) : undefined));
}

/** Such a page is mostly a notice, for example on too many requests or on the reader's country. */
function isUnrelated({ context: { task } }: ParsedPage, document: HtmlDocument): boolean {
  const headline = task.hint?.entry?.title ?? task.hint?.headline;
  return headline !== undefined && document.isUnrelatedTo(headline, task.url);
}

/** Says so if the page may be a notice in unknown words. */
function doubtOf(page: ParsedPage, document: HtmlDocument, kind: string): string | undefined {
  const { fetched, context } = page;
  if (document.isBareMessage) return 'it is only a short message, with no title and no link';
  const { hint } = context.task;
  // A feed makes an article of whatever its link leads to.
  const titles = [document.metadata.title, fetched.scan?.title ?? null];
  const isStory = kind === 'article' && titles.some((title) => isSameHeadline(title, hint?.entry?.title ?? null));
  if (isListed(hint) && !isStory && document.isBriefMessage)
    return 'it is only a short message, with no sign of a story';
  if (kind === 'other' && isListed(hint) && document.hasOnlyHeading) return ONLY_HEADLINE;
  // A link that redirects to something other than an article, such as an offer, mostly always will.
  const isLedAway = (kind !== 'article' || page.noindex) && fetched.url !== context.task.url;
  return !isLedAway && isUnrelated(page, document) ? UNRELATED : undefined;
}

/** Why the page seems to have no story. A shell with a story's markup may have the text there. */
function lackOf(page: ParsedPage, document: HtmlDocument, kind: string): Reason | undefined {
  if (page.note === BROKEN_OFF) return reason('empty', BROKEN_OFF.detail);
  if (page.note) return hasCode(page.note, 'shell') && document.isBriefMessage ? page.note : undefined;
  const why = document.placeholder?.why ?? doubtOf(page, document, kind);
  return why === undefined ? undefined : reason('empty', why);
}

/** A schedule asks again for an article that came empty. If it stays so, it may be all pictures, and is stored. */
function awaitsText({ context: { settings, task } }: ParsedPage, kind: string): boolean {
  const isGivenUp = kind === 'article' && (task.hint?.failures ?? 0) >= EMPTY_TRIES;
  return settings.schedule !== undefined && !task.isSeed && !isGivenUp;
}

/** A post of pictures has those in its Markdown. */
function isOnlyHeadline({ extracted }: PageToStore): boolean {
  const { text, title, markdown } = extracted?.article ?? {};
  return (text === '' || text === title) && markdown?.includes('](') === false;
}

/** Sites send their readers there from an article that is withdrawn, closed to them or not yet public. */
function isSentHome({ fetched: { url }, context: { task } }: ParsedPage): boolean {
  const isArticleLink = task.type === 'page' && !task.isSeed && !isFrontPage(task.url);
  return isArticleLink && isFrontPage(url) && hostKey(url) === hostKey(task.url);
}

export const newsParser: Parser = {
  mayBeList: (mediaType, context) => siteParser.mayBeList(mediaType, context) || !isHtml(mediaType ?? ''),

  async readPage(page, batch) {
    const { document, context, note } = page;
    if (!(document instanceof HtmlDocument)) {
      // A seed may be a document, but one that has listed articles is then only a server's message.
      if (!context.task.isSeed || !context.task.hint?.hadArticles) return siteParser.readPage(page, batch);
      return page.missed('failed', reason('empty', `it is no longer a list, but ${page.fetched.contentType}`));
    }
    if (hasCode(note, 'challenge')) return page.missed('failed', CHALLENGE);
    const { url, response } = page.fetched;
    const { task, override } = context;
    const given = override(url) ?? override(task.url);
    const found = document.classify(task.hint?.isHeadlined, task.isSeed || given === 'list');
    const isExpectedList = found.kind === 'other' && (task.isSeed || task.hint?.isNext);
    const kind = given ?? (isExpectedList ? 'list' : found.kind);
    const variant = task.hop?.variant;
    if (variant?.isCanonical && (kind !== 'article' || !mayBeCopy(variant, found.metadata))) {
      return page.missed('skipped', reason('not-article', 'it is not the article that named it as canonical'));
    }
    const { placeholder } = document;
    if (kind === 'list' || task.isSeed || (kind === 'other' && task.type === 'list')) {
      const links = found.links.filter(({ role }) => kind !== 'other' || role === 'article' || role === 'feed');
      for (const link of annotatePageLinks(links.slice(0, LIMITS.linksPerPage), listContext(context, url))) {
        batch.addAnnotated(link);
        if (batch.isFull) await batch.send();
      }
    }
    if (kind !== 'article' && isSentHome(page))
      return page.missed('skipped', reason('not-article', 'it redirects to the front page'));
    // As failures, these are asked for again by a schedule's later runs.
    if (placeholder && isNotice(placeholder.kind))
      return page.missed('failed', reason(placeholder.kind, placeholder.why));
    if (placeholder?.kind === 'password') return page.missed('skipped', reason('empty', placeholder.why));
    const lack = kind !== 'list' && awaitsText(page, kind) ? lackOf(page, document, kind) : undefined;
    if (lack) return page.missed('skipped', lack);
    if (kind === 'article') {
      const result = withStory(page, storeArticle(page, document, found));
      const isEarly = result.kind === 'store' && isOnlyHeadline(result) && awaitsText(page, kind);
      return isEarly ? page.missed('skipped', reason('empty', ONLY_HEADLINE)) : result;
    }
    if (kind === 'other')
      return page.missed('skipped', note?.code === 'shell' ? note : reason('not-article', found.why));
    const validators = validatorsOf(context, page.fetched);
    return { kind: 'list', url, status: response.status, note: note && formatReason(note), validators };
  },

  listLinks: (url, context) => new EntryLinks(listContext(context, url)),
};
