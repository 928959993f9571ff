import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { until } from '../support/api.ts';
import { page, serve } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeAll(async () => {
  worker = await startMetered();
});
afterAll(() => worker?.stop());
beforeEach(() => worker.reset());

const counted = async (name: string) => (await worker.ledger()).counts[name] ?? 0;

test('messages that keep failing end in the dead-letter queue, and the crawl loses nothing', async () => {
  const site = await serve(({ path }) => treePage(path, 30, 3));
  await worker.setFaults({ brokenMethod: 'offer' });
  const id = await worker.api.start({ url: `${site.url}/p/0` });
  await until('a dead offer', () => counted('queue.delivery.skein-dead'));
  expect(site.log).toEqual([]);
  await worker.setFaults({});
  expect((await worker.api.outcome(id)).paths).toEqual(treePaths(30));
  expect(site.log).toHaveLength(31);

  const strangers = [null, 'text', { version: 2, group: 'default' }];
  await worker.reset();
  await worker.enqueue(strangers);
  expect((await worker.api.crawl({ url: `${site.url}/p/0` })).paths).toEqual(treePaths(30));
  await until('the dead strangers', async () => (await counted('queue.delivery.skein-dead')) >= strangers.length);
});

test('no step reads more rows because the task table is large', async () => {
  const size = 40_000;
  const site = await serve(({ path }) => (path === '/robots.txt' ? undefined : page('Leaf')));
  // Half of them are ready, one a second, and the other half are not yet due.
  const urls = Array.from({ length: size }, (_, index) => ({
    url: `${site.url}/p/${index}`,
    ...(index % 2 && { availableAt: '2999-01-01T00:00:00Z' }),
  }));
  const id = await worker.api.start({ urls, delayMs: 1000, maxPages: size });
  const rowsRead = async (step: () => Promise<unknown>) => {
    await worker.reset();
    await step();
    return counted('rows.read');
  };
  const twoPages = (path: string) => async () => {
    const { next } = await worker.api.get<{ next: string | null }>(`/crawls/${id}/${path}`);
    if (next) await worker.api.get(`/crawls/${id}/${path}&cursor=${next}`);
  };
  const morePages = async () => {
    const { pages } = await worker.api.read(id);
    await until('two leases', async () => (await worker.api.read(id)).pages > pages + 3);
  };
  const steps: Record<string, () => Promise<unknown>> = {
    'leases and the search for due work': morePages,
    status: () => worker.api.read(id),
    pause: () => worker.api.post(`/crawls/${id}/pause`),
    resume: () => worker.api.post(`/crawls/${id}/resume`),
    pages: twoPages('pages?limit=2'),
    tasks: twoPages('tasks?limit=50'),
    ...Object.fromEntries(
      ['new', 'working', 'done', 'failed', 'skipped'].map((state) => [
        state,
        twoPages(`tasks?limit=50&state=${state}`),
      ]),
    ),
    cancel: () => worker.api.post(`/crawls/${id}/cancel`),
    'status at the end': () => worker.api.ended(id),
    'tasks that were left': twoPages('tasks?limit=50&state=skipped'),
  };
  const reads: Record<string, number> = {};
  for (const [name, step] of Object.entries(steps)) reads[name] = await rowsRead(step);
  expect(reads.tasks).toBeGreaterThanOrEqual(100);
  expect(Object.entries(reads).filter(([, rows]) => rows > size / 20)).toEqual([]);
  expect((await worker.api.read(id)).counts.skipped).toBeGreaterThan(size - 1000);
});

test('a crawl that waits out a long gap lets every object hibernate', async () => {
  const site = await serve({ '/robots.txt': 'User-agent: *\nCrawl-delay: 600\n', '*': page('Leaf') });
  const id = await worker.api.start({ urls: [`${site.url}/a`, `${site.url}/b`] });
  await until(
    'the wait',
    async () => (await worker.api.get<{ waiting?: { host: string } }>(`/crawls/${id}`)).waiting?.host,
  );
  await expect.poll(async () => (await worker.ledger()).awake, { timeout: 30_000 }).toEqual([]);
  expect(await counted('awake.ms.EdgeMember')).toBeGreaterThan(0);
  expect((await worker.api.read(id)).state).toBe('crawling');
});
