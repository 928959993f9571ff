import { extractPage } from '../../src/content/extract/extract.ts';
import { ParsedPage } from '../../src/content/html/parsed-page.ts';
import { readMetadata } from '../../src/content/news/classify.ts';

export const PAGE_URL = 'https://post.example/news/pier';
export const SENTENCE =
  'The ferry company said on Monday that crossings, already slow, would stop until the dredging is done.';

export const times = (count: number, draw: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => draw(n + 1)).join('');

export const jsonLd = (data: object): string => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

/** Paragraphs that each start with `word`, so that a test can ask whether they were kept. */
export const prose = (word: string, count = 4): string => times(count, (n) => `<p>${word} ${n}. ${SENTENCE}</p>`);

/** Markup that declares the page a story with the headline "Pier shut". */
export const DECLARED = jsonLd({ '@type': 'NewsArticle', headline: 'Pier shut' });

export const p = (word: string): string => `<p>${word} ${SENTENCE}</p>`;

/** A page as a crawl reads it. */
export function read(html: string, extract = true, url = PAGE_URL) {
  const page = new ParsedPage(html);
  const { article, problem } = extractPage(page, url, { extract }, readMetadata(page, url));
  return { ...article, problem };
}
