// A body in each of Firecrawl's formats.
import { imageSource } from '../content/extract/convert/addresses.ts';
import { Converter } from '../content/extract/convert/converter.ts';
import { toMarkdown } from '../content/extract/convert/markdown.ts';
import { selectFields } from '../content/extract/selectors.ts';
import { ParsedPage } from '../content/html/parsed-page.ts';
import { names } from '../content/html/tags.ts';
import { createElement, type Element, innerHtml, named, prune, TooLargeError } from '../content/html/tree.ts';
import { paywallOf, whyCut } from '../content/news/paywall.ts';
import { readPage } from '../content/page/page.ts';
import { resolveLink } from '../content/url/url.ts';
import { contentOf } from './content.ts';
import { pageMetadata } from './metadata.ts';
import type { AttributeQuery, Format } from './requests.ts';
import type { Document } from './responses.ts';
import type { DocumentOptions } from './translate.ts';

/** Links under a long base address can be far larger than their page. */
const MAX_ADDRESS_CHARACTERS = 2_000_000;
const MAX_ATTRIBUTE_LENGTH = 4096;
const UNSHOWN = names('script style noscript template meta link svg');
const ADDRESSES_TOO_LONG = 'the page is too large: its addresses have over 2,000,000 characters';

/** Each throws a `TooLargeError` where the page is too large for it. */
export type Writers = { [Name in Exclude<Format, 'screenshot'>]: () => NonNullable<Document[Name]> } & {
  metadata: () => Record<string, string>;
};

/** The writers that change the tree come last, so that the others share one parse. */
export const WRITING_ORDER = [
  'metadata',
  'attributes',
  'links',
  'images',
  'html',
  'markdown',
  'rawHtml',
  'screenshot',
] as const;

function* bounded(addresses: Iterable<string | null>): Generator<string | null> {
  let remaining = MAX_ADDRESS_CHARACTERS;
  for (const address of addresses) {
    remaining -= address?.length ?? 0;
    if (remaining < 0) throw new TooLargeError(ADDRESSES_TOO_LONG);
    yield address;
  }
}

function distinct(addresses: Iterable<string | null>): string[] {
  return [...new Set(bounded(addresses))].filter((address) => address !== null);
}

function attributeValues(root: Element, queries: readonly AttributeQuery[]): NonNullable<Document['attributes']> {
  const select = queries.map(({ selector, attribute }, index) => [index, [`${selector}@${attribute}`]]);
  const fields = selectFields(root, Object.fromEntries(select), (error) => {
    throw error;
  });
  return queries.map((query, index) => ({ ...query, values: (fields[index] as string[] | null) ?? [] }));
}

/** With absolute addresses, and without scripts, styles and embedded files. */
function cleanHtml(elements: Element[], base: string): string {
  let remaining = MAX_ADDRESS_CHARACTERS;
  const attributesOf = (element: Element): Map<string, string> => {
    const attributes = element.entries();
    for (const [name, value] of attributes) {
      if (value.startsWith('data:') || value.length > MAX_ATTRIBUTE_LENGTH) attributes.delete(name);
      else if (name === 'href' || name === 'src') {
        const address = URL.parse(value, base)?.href ?? value;
        remaining -= address.length;
        if (remaining < 0) throw new TooLargeError(ADDRESSES_TOO_LONG);
        attributes.set(name, address);
      }
    }
    return attributes;
  };
  const [only] = elements;
  const body =
    only?.name === 'body'
      ? only
      : createElement(
          'body',
          elements.map((part) => createElement('div', [part])),
        );
  prune(body, ({ name }) => UNSHOWN.has(name));
  return `<html><body>${innerHtml(body, attributesOf)}</body></html>`;
}

/** `links` gives the page's links as the crawl reads them, which needs no tree. */
export function htmlWriters(
  html: string,
  url: string,
  options: DocumentOptions,
  links: () => Iterable<string>,
  warn: (problem: string) => void,
): Writers {
  const parsed = new ParsedPage(html);
  const base = (): string => readPage(parsed, url).baseUrl;
  return {
    metadata() {
      const [first] = parsed.parts();
      return first ? pageMetadata(first.root, base()) : {};
    },
    attributes: () => attributeValues(parsed.whole().root, options.attributes),
    links: () => distinct(links()),
    images() {
      const sources = parsed
        .parts()
        .flatMap(({ body }) => named(body, 'img'))
        .map(imageSource);
      return distinct(sources.map((source) => (source ? resolveLink(source, base()) : null)));
    },
    html() {
      // It throws where the page is too large to be one tree.
      parsed.whole();
      return cleanHtml(
        [...contentOf(parsed, url, options)].flatMap(({ elements }) => elements),
        base(),
      );
    },
    markdown() {
      const paywall = options.includeTags.length > 0 ? null : paywallOf(parsed, readPage(parsed, url));
      const converter = new Converter(base(), paywall ? 'both' : 'markdown');
      for (const { elements, texSigns } of contentOf(parsed, url, options)) converter.add(elements, texSigns);
      const { text, markdown, problems } = converter.finish();
      if (converter.isCut) throw new TooLargeError('the page is too large: its Markdown would be too long');
      const cut = whyCut(paywall, text);
      if (cut !== null) warn(cut);
      if (markdown === '') warn('no text was found in the page');
      problems.forEach(warn);
      return markdown;
    },
    rawHtml: () => html,
  };
}

export function textWriters(text: string, contentType: string, { attributes }: DocumentOptions): Writers {
  const language = /json|xml/.exec(contentType)?.[0];
  return {
    metadata: () => ({}),
    attributes: () => attributes.map((query) => ({ ...query, values: [] })),
    links: () => [],
    images: () => [],
    html() {
      if (text.length > 1_000_000) throw new TooLargeError('the page is too large: it has over 1,000,000 characters');
      const body = createElement('body', [createElement('pre', [text])]);
      return `<html><body>${innerHtml(body)}</body></html>`;
    },
    markdown: () => (language ? toMarkdown([{ kind: 'code', language, code: text.trimEnd() }]) : text),
    rawHtml: () => text,
  };
}
