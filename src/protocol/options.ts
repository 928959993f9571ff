import { z } from 'zod';
import { DOCUMENT_TYPES } from '../content/media.ts';
import { regexProblem } from '../content/url/regex.ts';
import { seedUrl } from '../content/url/url.ts';
import { messageOf } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { parseInput } from '../platform/validate.ts';
import { VERSION } from '../platform/version.ts';
import { ABILITIES } from './abilities.ts';
import { exportersSchema } from './exporter-options.ts';
import { headersSchema, headerValue } from './headers.ts';
import { checkLinksSchema } from './link-check/option.ts';
import { renderSchema } from './render.ts';
import { patterns, storeSchema } from './selection/patterns.ts';
import { itemsSchema, selector } from './selection/selectors.ts';
import { cookiesSchema, loginFieldsSchema } from './session/session.ts';
import { sinceTime } from './since.ts';

const MEDIA_RANGE = /^(?:\*\/\*|[\w.+-]{1,100}\/(?:\*|[\w.+-]{1,100}))$/;

export const DEFAULT_USER_AGENT: string = `SkeinBot/${VERSION}`;

export const DEFAULT_MAX_OUTAGE_MS = 600_000;

export const nameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,99}$/, 'use up to 100 letters, digits, ".", "_" or "-"');

export const addressSchema = z.string().transform((text, context) => {
  try {
    return seedUrl(text);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error), continue: true });
    return text;
  }
});

export const regexesSchema = patterns.superRefine((given, context) => {
  const isBounded = given.length <= LIMITS.patterns && given.every(({ length }) => length <= LIMITS.patternLength);
  const problem = isBounded ? regexProblem(given) : null;
  if (problem !== null) context.addIssue(problem);
});
const isOn = z.boolean().default(true);
const concurrency = z.int().min(1).max(LIMITS.concurrency);
const delayMs = z.int().min(0).max(LIMITS.delayMs);

export const selectSchema = z
  .record(
    z.string().min(1).max(100),
    z.union([selector('select'), z.array(selector('select')).length(1, 'a list holds one selector')]),
  )
  .refine((fields) => Object.keys(fields).length <= LIMITS.patterns, `at most ${LIMITS.patterns} fields`);

export const extractSchema = z.union([
  z.boolean(),
  z.strictObject({
    content: selector('css').optional(),
    remove: z.union([selector('css'), z.array(selector('css')).max(LIMITS.patterns)]).optional(),
    whole: z.boolean().optional(),
  }),
]);

/** What a seed may set for itself and for the pages found from it. */
const profileSchema = z
  .object({
    include: patterns,
    exclude: patterns,
    listPatterns: patterns,
    articlePatterns: patterns,
    select: selectSchema,
    extract: extractSchema,
    headers: headersSchema,
    concurrency,
    delayMs,
  })
  .partial();

export const seedObject = z.strictObject({
  url: addressSchema,
  priority: z.int().min(-1_000_000).max(1_000_000).optional(),
  availableAt: z.iso.datetime({ offset: true, error: 'expected a time such as 2030-01-31T08:00:00Z' }).optional(),
  ...profileSchema.shape,
});

export const seedsSchema = z
  .array(z.union([addressSchema, seedObject]))
  .min(1, 'give at least one seed')
  .max(LIMITS.seeds, `at most ${LIMITS.seeds} seeds`);

export const crawlOptionsSchema = z.strictObject({
  url: addressSchema.optional().describe('The seed to start from.'),
  urls: seedsSchema.optional().describe('Several seeds. Each is a URL, or an object with its own settings.'),
  mode: z
    .enum(['site', 'news'])
    .default('site')
    .describe('"site" stores every page. "news" reads lists for links, and stores articles.'),
  scope: z
    .enum(['prefix', 'path', 'host', 'domain', 'any'])
    .default('host')
    .describe('How far from the seeds links are followed.'),
  include: patterns.default([]).describe('Follow only links whose path and query match one of these globs.'),
  exclude: patterns.default([]).describe('Never follow links whose path and query match one of these globs.'),
  regex: z
    .strictObject({
      include: regexesSchema.default([]),
      exclude: regexesSchema.default([]),
      wholeUrl: z.boolean().default(false),
    })
    .optional()
    .describe(
      'Regular expressions in RE2\'s syntax, on a link\'s path: {"include": [], "exclude": [], "wholeUrl": false}.',
    ),
  follow: z
    .enum(['all', 'lists', 'none'])
    .optional()
    .describe('Whose links to follow in site mode: those of all pages, only of sitemaps and feeds, or none.'),
  fold: z
    .array(z.enum(['query', 'similar']))
    .max(2)
    .optional()
    .describe(
      '"query" drops the query of each link. "similar" treats addresses that differ only by scheme, www., a trailing slash or an index file as one page.',
    ),
  maxDepth: z.int().min(0).optional().describe('Most links to follow from the nearest seed. Seeds have depth 0.'),
  maxPages: z.int().min(1).default(10_000).describe('Most pages to store.'),
  maxPagesPerHost: z.int().min(1).optional().describe('Most pages to store from one host.'),
  maxUrls: z
    .int()
    .min(1)
    .max(LIMITS.crawlUrls)
    .default(LIMITS.crawlUrls)
    .describe('Most URLs in the frontier, stored or not. Further links are left out.'),
  maxDurationMs: z.int().min(1).optional().describe('End the crawl after this long, pauses not counted.'),
  concurrency: concurrency.default(4).describe('Most requests in flight to one host.'),
  delayMs: delayMs.default(0).describe('Least delay between the starts of two requests to one host.'),
  timeoutMs: z.int().min(1).max(LIMITS.timeoutMs).default(30_000).describe('Time allowed for one whole response.'),
  retries: z.int().min(0).max(LIMITS.retries).default(3).describe('Retries after a transient failure.'),
  maxBytes: z.int().min(1).max(LIMITS.bodyBytes).default(10_000_000).describe('Largest body, after decompression.'),
  accept: z
    .array(z.string().toLowerCase().regex(MEDIA_RANGE, 'expected a media type such as application/pdf or image/*'))
    .max(LIMITS.patterns, `at most ${LIMITS.patterns} types`)
    .default([])
    .describe('Media types to store in addition to HTML, such as application/pdf or image/*.'),
  sitemaps: z.boolean().optional().describe('Also read the sitemaps that robots.txt names. On in news mode.'),
  sitemapSeeds: z
    .boolean()
    .optional()
    .describe('Read the sitemaps, or /sitemap.xml where robots.txt names none, and put their entries at depth 0.'),
  select: selectSchema
    .optional()
    .describe('Fields to take by CSS selector: {"name": "h1", "next": "a.next@href", "all": ["li"]}.'),
  extract: extractSchema
    .optional()
    .describe(
      'Add each page\'s main content, as text and Markdown. On in news mode. {"content": CSS, "remove": CSS} overrides the extractor, and {"whole": true} keeps the entire body.',
    ),
  listPatterns: patterns.default([]).describe('In news mode, globs for the addresses that are lists.'),
  articlePatterns: patterns.default([]).describe('In news mode, globs for the addresses that are articles.'),
  since: z
    .string()
    .refine(
      (text) => sinceTime(text, 0) !== null,
      'expected an age such as 48h or 7d, or a time such as 2030-01-31T08:00:00Z',
    )
    .optional()
    .describe('Skip articles known to be older than this: an age such as 48h or 7d, or a time.'),
  robots: z
    .strictObject({ rules: isOn, crawlDelay: isOn, meta: isOn })
    .prefault({})
    .describe(
      'For a site\'s owner: {"rules": false} ignores robots.txt, "crawlDelay" its Crawl-delay, and "meta" noindex and nofollow.',
    ),
  headers: headersSchema.default({}).describe("Request headers, sent only to the seeds' own origins."),
  userAgent: headerValue
    .min(1)
    .max(500)
    .default(DEFAULT_USER_AGENT)
    .describe('The User-Agent header. Its first word is looked up in robots.txt.'),
  exporters: exportersSchema.default([]).describe('Webhooks and files that get the pages. They finish in this order.'),
  group: nameSchema.default('default').describe('The group of crawlers that does the work.'),
  // Later options have no default here, because an idempotency key's fingerprint is a hash of the parsed options.
  maxOutageMs: z
    .int()
    .min(0)
    .max(LIMITS.outageMs)
    .optional()
    .describe('How long to wait for a host that has stopped answering. The default is ten minutes.'),
  needs: z
    .array(z.enum(ABILITIES))
    .max(ABILITIES.length)
    .optional()
    .describe('Give the work only to members that have these abilities, and wait while there is none.'),
  render: renderSchema
    .optional()
    .describe(
      'When to use a browser. The default is "auto", for the pages that need one. As an object: {when, waitFor, waitMs, scroll, click, actions, screenshot, mobile, maxPages}.',
    ),
  documents: z
    .boolean()
    .optional()
    .describe('Also store PDF, Word (.docx), Markdown and plain-text files, and follow their links.'),
  cookies: cookiesSchema
    .optional()
    .describe('Keep the cookies that sites set. On, except in news mode with no login. A list gives the first ones.'),
  login: z
    .strictObject({ url: addressSchema, fields: loginFieldsSchema })
    .optional()
    .describe('Sign in first: {"url": the page with the form, "fields": what to type into it, by name}.'),
  checkLinks: checkLinksSchema
    .optional()
    .describe(
      'Check every link, file, image, script, style and anchor. {"external": false}, "assets" or "anchors" leaves that part out.',
    ),
  items: itemsSchema
    .optional()
    .describe(
      'One item for each match of a selector: {"selector": ".card", "fields": {"name": "h2", "price": {"selector": ".price", "type": "number"}}}. The types are text, number, url and date.',
    ),
  store: storeSchema
    .optional()
    .describe(
      'Store only the pages that match this glob, or {"include": [], "exclude": []}. The others are read for their links.',
    ),
  jsonLd: z.boolean().optional().describe("Add each page's JSON-LD, parsed."),
  search: z
    .boolean()
    .optional()
    .describe('Build the search index while crawling. It turns extract on, unless that is given.'),
});

/** What `POST /api/crawls` takes. */
export const crawlRequestSchema = crawlOptionsSchema
  .refine((options) => options.url !== undefined || options.urls !== undefined, {
    path: ['url'],
    message: 'give url or urls',
  })
  .refine(({ mode, follow = 'all' }) => mode === 'site' || follow === 'all', {
    path: ['follow'],
    message: 'news mode decides by itself which links to follow',
  })
  .refine(({ cookies, login }) => cookies !== false || login === undefined, {
    path: ['cookies'],
    message: 'a login needs cookies',
  });

export type CrawlInput = z.input<typeof crawlOptionsSchema>;
export type CrawlOptions = z.output<typeof crawlOptionsSchema>;
/** A crawl's options without its seeds, which live in the task table. */
export interface Settings extends Omit<CrawlOptions, 'url' | 'urls'> {
  sitemaps: boolean;
  extract: z.output<typeof extractSchema>;
  /** The time that `since` named when the crawl was made. */
  sinceAt?: number;
  /** The schedule whose run it is. */
  schedule?: string;
}
/** In a schedule's run, each seed has a profile of its own, with its address as `source`. See also `RunPlan`. */
export type Profile = z.output<typeof profileSchema> & { source?: string; sinceAt?: number };
export type Seed = z.output<typeof seedObject>;

/** Fills in the defaults, or throws an `InputError` that names the field. */
export function parseCrawlOptions(input: unknown): CrawlOptions {
  return parseInput(crawlRequestSchema, input);
}

export function toSeeds(urls: readonly (string | Seed)[]): Seed[] {
  return urls.map((entry) => (typeof entry === 'string' ? { url: entry } : entry));
}

export function splitOptions(
  { url, urls = [], ...given }: CrawlOptions,
  now = Date.now(),
): { seeds: Seed[]; settings: Settings } {
  const { mode, sitemaps = mode === 'news' || given.sitemapSeeds === true, since } = given;
  const { extract = mode === 'news' || given.search === true } = given;
  const settings: Settings = { ...given, sitemaps, extract };
  if (given.documents) settings.accept = [...new Set([...given.accept, ...DOCUMENT_TYPES])];
  if (since !== undefined) settings.sinceAt = sinceTime(since, now) as number;
  return { seeds: toSeeds(url === undefined ? urls : [url, ...urls]), settings };
}

/** Whether lists of unknown age are not worth reading. */
export function wantsRecentOnly({ sinceAt, schedule }: Pick<Settings, 'sinceAt' | 'schedule'>): boolean {
  return sinceAt !== undefined || schedule !== undefined;
}

export const followsAllLinks = ({ follow }: Pick<Settings, 'follow'>): boolean => (follow ?? 'all') === 'all';
