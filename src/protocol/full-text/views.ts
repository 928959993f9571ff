// What a search takes and gives. The schemas also describe it in the OpenAPI document.

import { z } from 'zod';
import { LIMITS } from '../../platform/limits.ts';
import { sinceTime } from '../since.ts';

const time = z.iso.datetime();
const text = z.string().nullable();
const moment = z
  .string()
  .refine(
    (given) => sinceTime(given, 0) !== null,
    'expected an age such as 48h or 7d, or a date such as 2030-01-31 or 2030-01-31T08:00:00Z',
  )
  .optional();

/** A host as people write it, which may have a scheme, a port and a path. */
export function siteUrl(given: string): URL | null {
  const text = given.trim().replace(/^\*?\./, '');
  return URL.parse(/^https?:\/\//i.test(text) ? text : `http://${text}`);
}

export const searchRequestSchema = z.object({
  q: z
    .string()
    .default('')
    .describe('Words, "a phrase", a prefix*, -unwanted, this OR that, and site:example.com/docs.'),
  match: z.enum(['all', 'any']).default('all').describe('Whether a page must have all of the words, or any of them.'),
  host: z
    .string()
    .max(300)
    .refine((given) => given === '' || siteUrl(given) !== null, 'expected a host such as example.com')
    .optional()
    .describe('Only pages of this host or its subdomains.'),
  path: z
    .string()
    .max(2000)
    .refine((given) => !/\*[^*]|^https?:/i.test(given), 'expected the start of a path, such as /docs/')
    .optional()
    .describe('Only pages whose path starts with this.'),
  since: moment.describe('Only pages from this date on, or of at most this age, such as 7d.'),
  until: moment.describe('Only pages up to this date, or of at least this age.'),
  limit: z.coerce.number().int().min(1).max(LIMITS.searchResults).default(10).describe('Most results to give.'),
  cursor: z
    .string()
    .regex(/^\d{1,7}$/, 'give the `next` of an earlier answer')
    .optional()
    .describe('Go on after the results of an earlier search.'),
  waitMs: z.coerce
    .number()
    .int()
    .min(0)
    .max(20_000)
    .default(2000)
    .describe('How long to wait for pages that are not indexed yet.'),
});

export const searchResultSchema = z
  .object({
    id: z.string().describe("The page's id."),
    crawl: z.string().describe('The crawl that holds the page. For a schedule, this is one of its runs.'),
    url: z.string(),
    title: text,
    snippet: z.string().describe('Plain text.'),
    matches: z
      .array(z.array(z.int()).length(2))
      .describe('The start and the end of each match in the snippet, in UTF-16 code units.'),
    heading: text.describe('The heading of the section that the snippet is from.'),
    anchor: text.describe(
      'The id in the page of that section, or of a definition within it, without "#" and not percent-encoded.',
    ),
    publishedAt: time.nullable(),
    fetchedAt: time,
    note: z.string().optional().describe("The page's note, as when a paywall cuts its text."),
  })
  .meta({ id: 'SearchResult' });

export const searchAnswerSchema = z.object({
  items: z.array(searchResultSchema),
  next: text.describe('The cursor for the next page.'),
  complete: z.boolean().describe('Whether every page was searched, and no more are on their way.'),
  state: z
    .enum(['indexing', 'crawling', 'partial', 'complete'])
    .describe(
      '"indexing": some stored pages are not indexed yet. "crawling": all are, but more may come. "partial": some could not be indexed.',
    ),
  indexed: z.int().describe('Pages in the index.'),
  pages: z.int().describe('Pages that are stored.'),
  problem: z.string().optional().describe('Why indexing has failed. It is tried again.'),
  warnings: z.array(z.string()).optional().describe('What is missing from the index, or was left out of the query.'),
});

export type SearchRequest = z.output<typeof searchRequestSchema>;
export type SearchOptions = Partial<Omit<SearchRequest, 'q'>>;
export type SearchResult = z.output<typeof searchResultSchema>;
export type SearchAnswer = z.output<typeof searchAnswerSchema>;

/** The address of a result's section, or else of its page. */
export function sectionUrl({ url, anchor }: Pick<SearchResult, 'url' | 'anchor'>): string {
  // An address that has a fragment is a route of a single-page app.
  return anchor === null || url.includes('#') ? url : `${url}#${encodeURI(anchor.toWellFormed())}`;
}
