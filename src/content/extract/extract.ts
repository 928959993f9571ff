import { ParsedPage } from '../html/parsed-page.ts';
import { TooLargeError } from '../html/tree.ts';
import { type Metadata, metadataOf } from '../metadata/metadata.ts';
import { readPage } from '../page/page.ts';
import { type Item, type ItemsOptions, type Json, selectItems } from './items.ts';
import { pageJsonLd } from './json-ld.ts';
import { contextOf } from './main/kind.ts';
import type { PageKind } from './main/page-kinds.ts';
import { type ContentOptions, readContent } from './read-content.ts';
import { type Fields, selectFields } from './selectors.ts';

export type { Fields };

export interface Article {
  /** Absent from what earlier versions stored. */
  kind?: PageKind;
  title: string | null;
  author: string | null;
  /** ISO 8601. */
  publishedAt: string | null;
  language: string | null;
  text: string | null;
  markdown: string | null;
}

export interface Extracted {
  fields?: Fields;
  article?: Article;
  items?: Item[];
  jsonLd?: Json[];
}

export interface ExtractOptions {
  select?: Record<string, string | string[]>;
  extract?: boolean | ContentOptions;
  items?: ItemsOptions;
  jsonLd?: boolean;
}

/** Whether the options ask for anything to be taken from a page. */
export function extractsAny({ select, extract, items, jsonLd }: ExtractOptions): boolean {
  return Boolean(select || extract || items || jsonLd);
}

/**
 * Never throws. `known` is what the markup, the feed entry and the address say. `problem` says what is missing or
 * doubtful. Give a `ParsedPage` to share one parse with `classifyPage` or `readMetadata`, and call this last.
 */
export function extractPage(
  html: string | ParsedPage,
  url: string,
  { select, extract, items, jsonLd }: ExtractOptions,
  known: Metadata,
): Extracted & { problem: string | null } {
  const parsed = ParsedPage.of(html);
  const extracted: Extracted = {};
  const problems = new Set<string>();
  const attempt = (work: () => void, prefix = ''): void => {
    try {
      work();
    } catch (error) {
      problems.add(prefix + explain(error));
    }
  };
  if (select) {
    extracted.fields = Object.fromEntries(Object.keys(select).map((name) => [name, null]));
    attempt(() => {
      const onProblem = (error: unknown, name: string): unknown => problems.add(`${name}: ${explain(error)}`);
      extracted.fields = selectFields(parsed.whole().root, select, onProblem);
    });
  }
  if (items) {
    extracted.items = [];
    attempt(() => {
      extracted.items = selectItems(parsed.whole(), url, items, (problem) => problems.add(`items: ${problem}`));
    }, 'items: ');
  }
  if (jsonLd) {
    extracted.jsonLd = [];
    attempt(() => {
      extracted.jsonLd = pageJsonLd(parsed, (problem) => problems.add(`jsonLd: ${problem}`));
    }, 'jsonLd: ');
  }
  if (extract) {
    const { title, author, language } = known;
    const publishedAt = known.publishedAt === null ? null : new Date(known.publishedAt).toJSON();
    const article: Article = { kind: 'page', title, author, publishedAt, language, text: null, markdown: null };
    extracted.article = article;
    attempt(() => {
      const page = readPage(parsed, url);
      article.title ??= metadataOf(page).title;
      const context = contextOf(parsed, page, { ...known, title: article.title });
      const found = readContent(parsed, context, extract === true ? {} : extract);
      Object.assign(article, { kind: found.kind, text: found.text || null, markdown: found.markdown || null });
      for (const problem of found.problems) problems.add(problem);
      if (article.text === null) problems.add('no article text was found in the page');
      else if (article.text.includes('\ufffd')) problems.add('the text has characters that could not be decoded');
    });
  }
  return { ...extracted, problem: [...problems].join('; ') || null };
}

const explain = (error: unknown): string =>
  error instanceof TooLargeError ? error.message : `the page could not be read (${String(error).slice(0, 200)})`;
