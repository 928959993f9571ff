import { z } from '@hono/zod-openapi';
import { listItems } from '../archive/item-listing.ts';
import { packReader } from '../archive/packs.ts';
import { fullRecords } from '../archive/page-reader.ts';
import { storedBodies } from '../archive/stored-content.ts';
import { readRecordBlock, readResponseRecord } from '../archive/warc.ts';
import { extractorFor } from '../content/documents/extractor.ts';
import { extractWithShortfalls } from '../content/documents/shortfalls.ts';
import { askCrawl, crawlPages, exportSource, viewCrawl, withoutLeftOut } from '../crawl/objects/service.ts';
import { FIRST_PAGE, PAGE_CURSOR } from '../crawl/page-listing.ts';
import { SEARCH_STEP } from '../crawl/queries/page-search.ts';
import { binary, json, listOf, paging, Routes, SANDBOX_HEADERS } from '../http/router.ts';
import { systemClock } from '../platform/clock.ts';
import { HttpError } from '../platform/errors.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import { type PageRecord, pageRecordSchema } from '../protocol/views.ts';
import { findCopy } from '../schedules/results.ts';
import { addExportRoutes } from './export-routes.ts';

const ITEM_CURSOR = /^\d{1,15}\.\d{1,6}-\d{1,6}$/;
const PAGES_PER_ITEM_LISTING = 50;

const contentSchema = z.object({
  article: pageRecordSchema.shape.article.describe('Absent for a type of file that has no text.'),
  problem: z.string().nullable().describe('What is missing or doubtful.'),
});

async function findPage(env: Env, id: string, page: string): Promise<PageEntry> {
  const { entry } = await askCrawl(env, id, (crawl) => crawl.page(page));
  if (entry === null) throw new HttpError(404, 'not_found', `the crawl has no page "${page.slice(0, 100)}"`);
  return entry;
}

export const pageRoutes: Routes = new Routes('Pages');

pageRoutes.add('GET /api/crawls/{id}/pages', {
  summary: 'List stored pages, in the order in which they were stored',
  request: {
    query: paging(PAGE_CURSOR, 200).extend({
      q: z
        .string()
        .trim()
        .max(500)
        .optional()
        .describe(
          `Words that the URL or title must contain. If it is a page's address, that page comes first. One call searches ${SEARCH_STEP} pages.`,
        ),
      brief: z.enum(['true', 'false']).optional().describe('Leaves out `article`, `fields`, `items` and `jsonLd`.'),
    }),
  },
  responses: {
    200: json(listOf(pageRecordSchema), 'Page records. With `q`, a short or empty page may still have a `next`.'),
  },
  async handler(c, { params: { id }, query: { cursor, limit, q, brief } }) {
    const { items, next } = await (q
      ? askCrawl(c.env, id, (crawl) => crawl.search(q, cursor, limit))
      : crawlPages(c.env, id, { cursor, limit })
    ).then(withoutLeftOut);
    const records =
      brief === 'true' ? items.map(({ record }) => record) : await fullRecords(items, packReader(c.env.PACKS));
    return { items: records, next };
  },
});

for (const [owners, summary, find] of [
  ['crawls', "Show one page's record", findPage],
  ['schedules', "Show the record of one page's current copy", findCopy],
] as const) {
  pageRoutes.add(`GET /api/${owners}/{id}/pages/{page}`, {
    summary,
    responses: { 200: json(pageRecordSchema, 'The page record.') },
    async handler(c, { params }) {
      const entry = await find(c.env, params.id, params.page);
      return (await fullRecords([entry], packReader(c.env.PACKS)))[0] as PageRecord;
    },
  });

  pageRoutes.add(`GET /api/${owners}/{id}/pages/{page}/content`, {
    summary: "Extract one page's content from its stored body. Nothing is stored",
    request: {
      query: z.object({
        whole: z.enum(['true', 'false']).optional().describe('Keeps the entire body, and not only the main content.'),
      }),
    },
    responses: { 200: json(contentSchema, 'The content.') },
    async handler(c, { params: { id, page }, query }) {
      const { record, crawl, pack, span, encoding } = await find(c.env, id, page);
      const extractor = extractorFor(record.contentType);
      if (!extractor) return { problem: null };
      const isWhole = query.whole === 'true';
      const source = {
        url: record.url,
        encoding,
        isWhole,
        ...storedBodies(await packReader(c.env.PACKS)(crawl, pack, span)),
      };
      const document = await extractor.open(source, record.contentType, { clock: systemClock });
      const { extracted, paywall, problem } = extractWithShortfalls(document, { extract: { whole: isWhole } });
      return { article: extracted.article, problem: [paywall, problem].filter(Boolean).join('; ') || null };
    },
  });
}

pageRoutes.add('GET /api/crawls/{id}/pages/{page}/body', {
  summary: "Get one page's body, byte for byte",
  responses: {
    200: { description: 'The body, labelled as plain text so that it cannot run.', content: { '*/*': binary } },
  },
  async handler(c, { params: { id, page } }) {
    const { pack, span, encoding } = await findPage(c.env, id, page);
    const { body } = readResponseRecord(await packReader(c.env.PACKS)(id, pack, span));
    return new Response(body, { headers: { ...SANDBOX_HEADERS, 'content-type': `text/plain; charset=${encoding}` } });
  },
});

pageRoutes.add('GET /api/crawls/{id}/pages/{page}/screenshot', {
  summary: "Get one page's screenshot",
  responses: { 200: { description: 'The image.', content: { 'image/png': binary } } },
  async handler(c, { params: { id, page } }) {
    const { pack, screenshot } = await findPage(c.env, id, page);
    if (!screenshot) throw new HttpError(404, 'not_found', 'the page has no screenshot. Crawl with render.screenshot');
    const image = readRecordBlock(await packReader(c.env.PACKS)(id, pack, screenshot));
    return new Response(image, { headers: { ...SANDBOX_HEADERS, 'content-type': 'image/png' } });
  },
});

pageRoutes.add('GET /api/crawls/{id}/items', {
  summary: "List the items of the stored pages, each with its page's address as `pageUrl`",
  request: { query: paging(ITEM_CURSOR, 200) },
  responses: {
    200: json(listOf(z.record(z.string(), z.unknown())), 'Items. A short or empty page may still have a `next`.'),
  },
  async handler(c, { params: { id }, query: { cursor = `${FIRST_PAGE}-0`, limit } }) {
    const [pages, skip] = cursor.split('-') as [string, string];
    const entries = withoutLeftOut(await crawlPages(c.env, id, { cursor: pages, limit: PAGES_PER_ITEM_LISTING }));
    const { items, next } = await listItems(entries, { pages, skip: Number(skip) }, limit, packReader(c.env.PACKS));
    return { items, next: next && `${next.pages}-${next.skip}` };
  },
});

addExportRoutes(pageRoutes, {
  owners: 'crawls',
  subject: 'every stored page',
  cursors: PAGE_CURSOR,
  async open(env, id) {
    return { site: await viewCrawl(env, id), source: exportSource(env, id) };
  },
});
