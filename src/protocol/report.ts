// What a runner reports. Each type is derived from the schema that checks a machine member's report, so no field can
// be lost on the way. Old and new versions meet, so fields are only ever added, and reasons travel as text.

import { z } from 'zod';
import { HOLLOW_KINDS } from '../content/documents/hollow.ts';
import { linkHintSchema } from './hints.ts';
import { claimSchema, taskTypeSchema } from './lease.ts';
import { pageReferencesSchema } from './link-check/references.ts';
import { hostFeedbackSchema } from './permits.ts';
import { cookieSchema, loginResultSchema } from './session/session.ts';
import { textDiffSchema } from './views.ts';

const count = z.int().min(0);
const taskId = z.string().regex(/^\d{19}$/);
const url = z.string().regex(/^https?:\/\/[^/]+\//);
const short = z.string().max(2000);
const reason = z.string().max(1000);

/** Where a record is in its pack. */
const span = z.object({ offset: count, length: count });
/** The ETag and Last-Modified for a conditional request, and the URL that sent them. */
const validators = z.object({ url, etag: short, lastModified: short }).partial();
/** What tells a later run whether a page has changed. */
const fingerprint = validators.extend({
  /** Of all of a web page's text, and of any other body's bytes. */
  textHash: short.optional(),
  /** Of its title and main content. Members of the first release send none. */
  contentHash: short.optional(),
  linksHash: short.optional(),
  hollow: z.enum(HOLLOW_KINDS).optional(),
});
/** What tells a later run that it has had an article: hashes of its text and headline, and the text's length. */
const story = z.object({ text: short, headline: short, length: count, publishedAt: z.number().nullable() });

const annotatedLink = z.object({ url, type: taskTypeSchema, hint: linkHintSchema.optional() });

/** The absolute links that `task` found on the page at `from`. */
export const foundLinksSchema = z.object({
  task: taskId,
  from: url,
  links: z.array(url),
  /** The links of a list, each with what the list says about it. */
  leads: z.array(annotatedLink).optional(),
  source: z.enum(['sitemap', 'feed']).optional(),
  /** The page says nofollow. */
  isForbidden: z.boolean().optional(),
});

/** How far a task has got along its redirects. */
const hop = z.object({
  url,
  count,
  cookies: z.array(cookieSchema),
  /** The article whose canonical URL the task is fetching or, with `isCanonical` false, that it is returning to. */
  variant: z
    .object({ url, title: short.nullable(), publishedAt: z.number().nullish(), isCanonical: z.boolean() })
    .optional(),
});

/** How many names of fields, its items' included, a hook may add to one page. */
export const MAX_HOOK_NAMES = 100;

const page = z.object({
  contentType: z.string().max(300),
  encoding: z.string().regex(/^[\w:.-]{1,40}$/),
  bytes: count,
  hash: z.string().length(64),
  title: z.string().nullable(),
  record: span,
  /** The record of what was extracted from it. */
  digest: span.optional(),
  /** The record of its links, for a file that has some. */
  links: span.optional(),
  /** Another form of its address, which it names as canonical and is stored under. */
  alias: url.optional(),
  print: fingerprint.optional(),
  story: story.optional(),
  /** No runner sends this. The crawl adds it when it has compared the page with its last copy. */
  diff: textDiffSchema.optional(),
  /** For a page with a query: a hash of what it shows and links to, apart from that query's parameters. */
  variantHash: z.string().max(20).optional(),
  /** What is wrong with a page that is stored nevertheless. */
  note: reason.optional(),
  nofollow: z.boolean().optional(),
  /** The page's record is then its response followed by the rendered DOM. */
  rendered: z.boolean().optional(),
  screenshot: span.optional(),
  /** The columns of what hooks have added. */
  columns: z
    .array(z.string().max(110))
    .max(2 * MAX_HOOK_NAMES + 1)
    .optional(),
});

const ended = z.object({
  task: taskId,
  startedAt: count,
  endedAt: count,
  status: z.int().optional(),
  /** The addresses that the runner was redirected to and requested. */
  via: z.array(url).optional(),
  /** In a link check, for a page that was read, whether or not it is stored. */
  references: pageReferencesSchema.optional(),
});
const answered = ended.extend({ url, status: z.int() });
const outcome = z.discriminatedUnion('kind', [
  answered.extend({ kind: z.literal('page'), page }),
  answered.extend({ kind: z.literal('list'), note: reason.optional(), validators: validators.optional() }),
  answered.extend({
    kind: z.literal('unchanged'),
    print: fingerprint.optional(),
    /** The report has all of the page's links, also those that other pages share. */
    hasAllLinks: z.boolean().optional(),
    /** Why it counts as unchanged although it differs. */
    note: reason.optional(),
  }),
  ended.extend({ kind: z.literal('redirect'), status: z.int(), hop }),
  ended.extend({ kind: z.literal('skipped'), reason }),
  // `mayPass` says that the failure may be transient, and so is worth a retry.
  ended.extend({ kind: z.literal('failed'), reason, mayPass: z.boolean() }),
]);

const robotsRules = z.object({
  /** The Allow and Disallow lines that apply to us; '' when everything is allowed. */
  rules: z.string().max(1_000_000),
  crawlDelayMs: z.number().min(0),
  sitemaps: z.array(url),
});
const robotsResult = z.union([z.object({ robots: robotsRules }), z.object({ failure: reason })]);

const sliceReport = z.object({
  origin: z.string(),
  /** Absent when no request was made. */
  feedback: hostFeedbackSchema.optional(),
  /** The mean time of a request. */
  latencyMs: z.number().optional(),
  robots: robotsResult.optional(),
  /** robots.txt did not come within the slice's `trialMs`. */
  isLate: z.boolean().optional(),
  /** Tasks still being fetched, or the origin itself for its robots.txt. They pass to a new lease. */
  unfinished: z.array(z.string()),
  /** The cookies that were set or deleted. */
  cookies: z.array(cookieSchema).optional(),
  /** Links whose text says that they sign out. */
  logouts: z.array(url).optional(),
  login: loginResultSchema.optional(),
  /** Why none of the member's proxies works. The tasks that met this have no outcome. */
  proxyFailure: reason.optional(),
});

/** The end of a lease. A task that is neither in `outcomes` nor unfinished goes back with no attempt counted. */
export const reportSchema = z.object({
  lease: count,
  packBytes: count,
  outcomes: z.array(outcome),
  found: z.array(foundLinksSchema),
  slices: z.array(sliceReport),
  /** Asks for the next lease in the reply, which saves the trip through the queue. */
  next: claimSchema.optional(),
});

export type Span = z.output<typeof span>;
export type Validators = z.output<typeof validators>;
export type Fingerprint = z.output<typeof fingerprint>;
export type Story = z.output<typeof story>;
export type AnnotatedLink = z.output<typeof annotatedLink>;
export type FoundLinks = z.output<typeof foundLinksSchema>;
export type Hop = z.output<typeof hop>;
export type FetchedPage = z.output<typeof page>;
export type Outcome = z.output<typeof outcome>;
export type OutcomeOf<Kind extends Outcome['kind']> = Extract<Outcome, { kind: Kind }>;
export type RobotsRules = z.output<typeof robotsRules>;
export type RobotsResult = z.output<typeof robotsResult>;
export type SliceReport = z.output<typeof sliceReport>;
export type Report = z.output<typeof reportSchema>;

export function firstHop(url: string): Hop {
  return { url, count: 0, cookies: [] };
}

/** Either hash shows that a page is unchanged. That neither matches does not show a change. */
export function isSameContent(known: Fingerprint | null | undefined, found: Fingerprint | undefined): boolean {
  return (['textHash', 'contentHash'] as const).some(
    (key) => known?.[key] !== undefined && known[key] === found?.[key],
  );
}
