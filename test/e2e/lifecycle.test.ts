import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, inject, test } from 'vitest';
import { Api, type Crawl, parseLines, until } from '../support/api.ts';
import { page, serve, text } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';

const api = new Api(inject('serverUrl'));
const SIZE = 200;

/** A crawl that has stored some pages, and cannot end before `release` is called. */
async function underWay() {
  const { promise, resolve: release } = Promise.withResolvers<void>();
  const site = await serve(async ({ path }) => {
    if (path !== '/p/0') await promise;
    return { body: treePage(path, SIZE), delayMs: 10 };
  });
  site.routes['/robots.txt'] = text('');
  const id = await api.start({ url: `${site.url}/p/0`, concurrency: 2 });
  await until('a request past the first page', () => site.log.length > 2);
  return { site, id, release };
}

/** Waits until the site has had a second without a request. */
function quiet(site) {
  return until('the site to fall quiet', async () => {
    const requests = site.log.length;
    await sleep(1_000);
    return site.log.length === requests;
  });
}

describe.concurrent('the life of a crawl', () => {
  test('no page is requested until robots.txt has answered, and its rules hold', async () => {
    const robots = Promise.withResolvers();
    const site = await serve({ '/robots.txt': () => robots.promise, '*': page('Page', '/open', '/private/a') });
    const id = await api.start({ url: site.url });
    await until('the request for robots.txt', () => site.log.length);
    await sleep(500);
    expect([(await api.read(id)).state, site.log.length]).toEqual(['starting', 1]);
    robots.resolve(text('User-agent: *\nDisallow: /private/'));
    const crawl = await api.outcome(id);
    expect(crawl.paths).toEqual(['/', '/open']);
    expect(crawl.task('/private/a')).toMatchObject({ state: 'skipped', reason: expect.stringMatching(/robots/) });
    expect(site.hits('/private/a')).toEqual([]);
  });

  test('pause stops the requests, and resume finishes the crawl', async () => {
    const { site, id, release } = await underWay();
    expect((await api.post(`/crawls/${id}/pause`)).state).toBe('paused');
    release();
    await until('the leases to come back', async () => (await api.read(id)).counts.working === 0);
    const requests = site.log.length;
    await sleep(1_500);
    expect(site.log.length).toBe(requests);
    expect((await api.read(id)).state).toBe('paused');
    expect(requests).toBeLessThan(SIZE);
    await api.post(`/crawls/${id}/resume`);
    const crawl = await api.outcome(id);
    expect(crawl.paths).toEqual(treePaths(SIZE));
    expect(crawl.pausedMs).toBeGreaterThan(1_400);
  });

  test('cancel leaves no task open, keeps what was stored, and is final', async () => {
    const { site, id, release } = await underWay();
    await api.post(`/crawls/${id}/cancel`);
    release();
    const crawl = await api.outcome(id);
    expect(crawl).toMatchObject({ state: 'cancelled', counts: { new: 0, working: 0 } });
    expect(crawl.paths).toContain('/p/0');
    await quiet(site);
    expect(site.log.length).toBeLessThan(SIZE);
    expect(parseLines(await api.text(`/crawls/${id}/export.jsonl`))).toHaveLength(crawl.pages);
    for (const verb of ['pause', 'resume']) expect(await api.status('POST', `/crawls/${id}/${verb}`)).toBe(409);
  });

  test('delete stops a running crawl and forgets it', async () => {
    const { site, id, release } = await underWay();
    const listed = async () => (await api.list<Crawl>('/crawls')).some((crawl) => crawl.id === id);
    expect(await listed()).toBe(true);
    expect(await api.status('DELETE', `/crawls/${id}`)).toBe(204);
    release();
    await quiet(site);
    expect(site.log.length).toBeLessThan(SIZE);
    expect(await listed()).toBe(false);
    for (const route of ['', '/pages', '/export.jsonl']) {
      expect(await api.status('GET', `/crawls/${id}${route}`)).toBe(404);
    }
  });

  test('waitMs holds the answer while the crawl runs, and not beyond its end', async () => {
    const { id, release } = await underWay();
    const asked = Date.now();
    expect((await api.read(id, 500)).state).toBe('crawling');
    expect(Date.now() - asked).toBeGreaterThanOrEqual(450);
    release();
    expect((await api.ended(id)).state).toBe('done');
    const askedAgain = Date.now();
    await api.read(id, 20_000);
    expect(Date.now() - askedAgain).toBeLessThan(20_000);
  });

  test('a seed that is older than since has been read, so the crawl is done', async () => {
    const site = await serve({ '/': '<meta property="article:published_time" content="2001-01-01"><h1>Old</h1>' });
    expect(await api.crawl({ url: site.url, since: '48h' })).toMatchObject({ state: 'done', counts: { skipped: 1 } });
  });

  test('a crawl fails, and says why, only when no seed can be read', async () => {
    const [closed, open] = [await serve(), await serve({ '/': page('Home') })];
    await closed.close();
    const [alone, mixed] = await Promise.all([
      api.crawl({ url: closed.url, retries: 0 }),
      api.crawl({ urls: [closed.url, open.url], retries: 0 }),
    ]);
    expect(alone).toMatchObject({ state: 'failed', pages: 0, counts: { new: 0, working: 0 } });
    expect(alone.reason).toContain(new URL(closed.url).host);
    expect(mixed).toMatchObject({ state: 'done', pages: 1 });
  });
});
