// News mode: lists are read for their links, and articles are stored.

import { isNotice } from '../../content/documents/hollow.ts';
import { HtmlDocument } from '../../content/documents/html.ts';
import type { Classification } from '../../content/news/classify.ts';
import { originalOf, possibleOriginalOf } from '../../content/news/copies.ts';
import { isFrontPage } from '../../content/page/address.ts';
import { isHtml } from '../../content/sniff.ts';
import { hostKey } from '../../content/url/url.ts';
import { LIMITS } from '../../platform/limits.ts';
import { wantsRecentOnly } from '../../protocol/options.ts';
import { formatReason, hasCode, reason } from '../../protocol/reasons.ts';
import { firstHop } from '../../protocol/report.ts';
import { mayBeCopy } from '../../protocol/stories.ts';
import { CHALLENGE } from '../download/http-errors.ts';
import { canonicalKind } from './canonical.ts';
import { withStory } from './fingerprint.ts';
import { awaitsText, isUnrelated, lackOf, UNRELATED } from './missing-story.ts';
import { annotatePageLinks, EntryLinks, type ListContext } from './news-links.ts';
import { type ParseContext, validatorsOf } from './parse-context.ts';
import type { ParsedPage } from './parsed-page.ts';
import type { ParseResult, Parser } from './parser.ts';
import { siteParser } from './site-parser.ts';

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
    if (kind === 'article') return withStory(page, storeArticle(page, document, found));
    if (kind === 'other')
      return page.missed('skipped', note?.code === 'shell' ? note : reason('not-article', found.why));
    const validators = validatorsOf(context, page.fetched);
    return { kind: 'list', url, status: response.status, note: note && formatReason(note), validators };
  },

  listLinks: (url, context) => new EntryLinks(listContext(context, url)),
};
