import { type ExtractOptions, extractPage } from '../extract/extract.ts';
import { decodeBody } from '../html/charset.ts';
import { ParsedPage } from '../html/parsed-page.ts';
import { declaredDate } from '../metadata/date.ts';
import type { Metadata } from '../metadata/metadata.ts';
import { type Classification, classifyPage, readMetadata } from '../news/classify.ts';
import { joinPages } from '../news/join-pages.ts';
import { type Paywall, paywallOf } from '../news/paywall.ts';
import { firstPageOf, type NextPage, nextPageOf, pageCountOf } from '../news/story-pages.ts';
import { type FeedEntry, readPage } from '../page/page.ts';
import {
  hasOnlyHeading,
  isBareMessage,
  isBriefMessage,
  isUnrelatedMessage,
  type Placeholder,
  placeholderOf,
} from '../page/placeholder.ts';
import type { Document, Source } from './document.ts';

const NO_METADATA: Metadata = { title: null, author: null, publishedAt: null, language: null };

export class HtmlDocument implements Document {
  readonly #source: Source;
  readonly #entry: FeedEntry | undefined;
  #parsed: ParsedPage | undefined;
  #metadata: Metadata | undefined;
  #placeholder: Placeholder | null | undefined;

  constructor(source: Source) {
    this.#source = source;
    this.#entry = source.entry && { ...source.entry, isListed: true };
  }

  get html(): string {
    return this.#page.html;
  }

  /** One parse serves classification, metadata, selectors and content. */
  get #page(): ParsedPage {
    this.#parsed ??= new ParsedPage(decodeBody(this.#source.body, this.#source.encoding));
    return this.#parsed;
  }

  get metadata(): Metadata {
    this.#metadata ??= readMetadata(this.#page, this.#source.url, this.#entry);
    return this.#metadata;
  }

  /** What it is, if it only stands in for the page that was asked for. Ask before `extract`, which gives up the parse. */
  get placeholder(): Placeholder | null {
    if (this.#placeholder === undefined) this.#placeholder = placeholderOf(readPage(this.#page, this.#source.url));
    return this.#placeholder;
  }

  /** Ask before `extract`, as for `placeholder`. */
  get isBareMessage(): boolean {
    return isBareMessage(readPage(this.#page, this.#source.url));
  }

  /** Ask before `extract`, as for `placeholder`. */
  get isBriefMessage(): boolean {
    return isBriefMessage(readPage(this.#page, this.#source.url));
  }

  /** Ask before `extract`, as for `placeholder`. */
  get hasOnlyHeading(): boolean {
    return hasOnlyHeading(readPage(this.#page, this.#source.url));
  }

  /** Ask before `extract`, as for `placeholder`. */
  isUnrelatedTo(headline: string, listedUrl: string): boolean {
    const page = readPage(this.#page, this.#source.url);
    return isUnrelatedMessage(page, headline, listedUrl) && declaredDate(page) === null;
  }

  /** Ask before `extract`, as for `placeholder`. */
  get paywall(): Paywall | null {
    return paywallOf(this.#page, readPage(this.#page, this.#source.url));
  }

  get nextPage(): NextPage | null {
    return nextPageOf(readPage(this.#page, this.#source.url));
  }

  get pageCount(): number | null {
    return pageCountOf(readPage(this.#page, this.#source.url));
  }

  get firstPage(): string | null {
    return firstPageOf(readPage(this.#page, this.#source.url));
  }

  /** Whether it is an article or a list, and what it links to. `isHeadlined` says that a list shows it as a story. */
  classify(isHeadlined?: boolean, wantsArticleLinks?: boolean): Classification {
    const classification = classifyPage(this.#page, this.#source.url, this.#entry, isHeadlined, wantsArticleLinks);
    this.#metadata = classification.metadata;
    return classification;
  }

  extract(options: ExtractOptions): ReturnType<Document['extract']> {
    const result = extractPage(this.#page, this.#source.url, options, options.extract ? this.metadata : NO_METADATA);
    // Storing the result of a large page needs the memory.
    this.#parsed = undefined;
    const { later = [] } = this.#source;
    if (!result.article || later.length === 0) return result;
    const rest = later.map((source) => new HtmlDocument(source).extract({ extract: options.extract }));
    const problems = [result.problem, ...rest.map(({ problem }, at) => problem && `page ${at + 2}: ${problem}`)];
    const article = joinPages(
      result.article,
      rest.flatMap((one) => one.article ?? []),
    );
    return { ...result, article, problem: problems.filter(Boolean).join('; ') || null };
  }
}
