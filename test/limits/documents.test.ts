import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pathOf } from '../support/api.ts';
import {
  bomb,
  DOCX,
  docx,
  endlessPage,
  PDF,
  paragraph,
  pdf,
  rawStream,
  shown,
  stream,
  times,
} from '../support/documents.ts';
import { page, serve } from '../support/site.ts';
import { expectToFit } from './expect-to-fit.ts';
import { ISOLATE_BYTES } from './heap.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeAll(async () => {
  worker = await startMetered();
});
afterAll(() => worker?.stop());

/** Starts a crawl of the largest and the most hostile documents, among other pages. */
async function startCrawl() {
  // The dash makes V8 keep the whole text at two bytes a character.
  const prose = stream(
    shown(times(50, () => 'the harbour board met on Monday \x97 and agreed to repair the old pier before the storms')),
  );
  const files = {
    '/full.pdf': pdf(
      times(5000, () => 4),
      { objects: [prose, rawStream(randomBytes(19_000_000))] },
    ),
    '/bomb.pdf': pdf([bomb(200_000_000), shown('After the bomb')]),
    '/endless.pdf': endlessPage(shown('Before the loop')),
    '/bomb.docx': docx(paragraph('Before the bomb') + ' '.repeat(160_000_000)),
  };
  expect(files['/full.pdf'].length).toBeGreaterThan(19_500_000);
  const site = await serve(({ path }) => {
    if (path === '/') return page('Home', ...Object.keys(files), ...times(20, (at) => `/leaf/${at}`));
    if (path in files) return { body: files[path], headers: { 'content-type': path.endsWith('pdf') ? PDF : DOCX } };
    return path === '/robots.txt' ? undefined : page('Leaf');
  });
  const id = await worker.api.start({ url: site.url, documents: true, extract: true, maxBytes: 20_000_000 });
  return { id, site };
}

test('documents cost no runner its lease, and no other page its place', async () => {
  const { id, site } = await startCrawl();
  await worker.api.ended(id, 170_000);

  const { records, counts } = await worker.api.outcome(id);
  expect(counts).toMatchObject({ done: 25, failed: 0 });
  const found = Object.fromEntries(
    records.map(({ url, note, article }) => [pathOf(url), [article.text?.slice(0, 20), note]]),
  );
  expect(found).toMatchObject({
    '/full.pdf': ['the harbour board me', expect.stringMatching(/only the first \d{3,4} of the PDF's 5000 pages/)],
    '/bomb.pdf': ['After the bomb', expect.stringContaining('page 1 of the PDF would take too much')],
    '/endless.pdf': ['Before the loop', expect.stringContaining('page 1 of the PDF would take too much')],
    '/bomb.docx': ['Before the bomb', expect.stringContaining('only a part')],
  });
  // A lost lease or a dead runner would have had its pages fetched again.
  expect(site.log.filter(({ nth }) => nth > 1)).toEqual([]);
  expect((await worker.api.get('/groups/default')).fail_runner).toEqual([]);
  expect((await worker.ledger()).violations).toEqual([]);
});

// Sampling stops the isolate for so long that leases may be lost, so this is a crawl of its own.
test('documents fit the isolate', async () => {
  const { id } = await expectToFit(worker, ISOLATE_BYTES, 'the documents', async () =>
    worker.api.ended((await startCrawl()).id, 170_000),
  );
  expect((await worker.api.outcome(id)).paths).toContain('/full.pdf');
});
