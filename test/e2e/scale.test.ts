import { describe, expect, inject, test } from 'vitest';
import { Api, until } from '../support/api.ts';
import { groupWhen } from '../support/members.ts';
import { page, serve } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';

const api = new Api(inject('serverUrl'));

/** Sites whose pages are held back until they are opened. Their robots.txt comes at once, unless `hangsAtOnce`. */
async function heldSites(count, { hangsAtOnce = false } = {}) {
  const gate = Promise.withResolvers();
  const state = { held: 0, open: gate.resolve };
  const answer = async ({ path }) => {
    if (path === '/robots.txt' && !hangsAtOnce) return undefined;
    state.held++;
    await gate.promise;
    return page('Leaf');
  };
  const sites = await Promise.all(Array.from({ length: count }, () => serve(answer)));
  return Object.assign(state, { urls: sites.map(({ url }) => url) });
}

describe.concurrent('groups', () => {
  test('a group grows with its backlog up to its maximum, and shrinks again', async () => {
    await api.post('/groups', { name: 'elastic', runners: 1, maxRunners: 4 });
    const sites = await heldSites(30);
    const id = await api.start({ urls: sites.urls, group: 'elastic' });
    await until('four runners to fill their connections', () => sites.held >= 24);
    expect(await api.get('/groups/elastic')).toMatchObject({
      total_runner: 4,
      total_backup: 1,
      scaling: { min: 1, max: 4 },
    });
    sites.open();
    expect((await api.ended(id)).pages).toBe(30);
    const shrunk = await groupWhen(api, 'elastic', ({ total_runner }) => total_runner === 1);
    expect(shrunk).toMatchObject({ current_crawler: ['edge_1', 'edge_2'], fail_crawler: [] });
  });

  test('a group that was sized by hand keeps its size', async () => {
    await api.post('/groups', { name: 'fixed', runners: 2, maxRunners: 8 });
    expect(await (await api.ok('PATCH', '/groups/fixed', { runners: 1 })).json()).toMatchObject({ scaling: null });
    const sites = await Promise.all(
      Array.from({ length: 18 }, () => serve({ '/': { body: page('Slow'), delayMs: 300 } })),
    );
    const { records } = await api.crawl({ urls: sites.map(({ url }) => url), group: 'fixed' });
    expect([records.length, new Set(records.map(({ runner }) => runner))]).toEqual([18, new Set(['edge_1'])]);
    expect(await api.status('PATCH', '/groups/fixed', { runners: 3, maxRunners: 2 })).toBe(400);
  });

  test('a large crawl does not starve a small one, nor a large host a small one', async () => {
    await api.post('/groups', { name: 'narrow', runners: 1, backups: 0 });
    const large = await serve(({ path }) => ({ body: treePage(path, 100_000, 50), delayMs: 50 }));
    const [small, late] = await Promise.all([1, 2].map(() => serve(({ path }) => treePage(path, 5))));
    const id = await api.start({ url: `${large.url}/p/0`, group: 'narrow', concurrency: 6, maxPages: 100_000 });
    await until('a backlog', async () => (await api.read(id)).counts.new > 1000);
    await api.post(`/crawls/${id}/tasks`, { urls: [`${late.url}/p/0`] });
    expect((await api.crawl({ url: `${small.url}/p/0`, group: 'narrow' })).paths).toEqual(treePaths(5));
    await until('the small host to be done', () => late.log.length === 6);
    expect((await api.post(`/crawls/${id}/cancel`)).state).toBe('cancelled');
  });

  test('more hanging hosts than the group has connections do not hold up a healthy one', async () => {
    await api.post('/groups', { name: 'besieged', runners: 2, maxRunners: 4 });
    const hanging = await heldSites(30, { hangsAtOnce: true });
    const healthy = await serve(({ path }) => treePage(path, 30, 3));
    const urls = [...hanging.urls, `${healthy.url}/p/0`];
    const id = await api.start({ urls, group: 'besieged', timeoutMs: 120_000 });
    await until('the healthy host to be done', async () => (await api.read(id)).pages === 30);
    const other = await serve(({ path }) => treePage(path, 5));
    expect((await api.crawl({ url: `${other.url}/p/0`, group: 'besieged' })).pages).toBe(5);
    hanging.open();
    expect((await api.ended(id)).pages).toBe(60);
  });
});

test('a crawl that can hold no more URLs says so, and finishes those that it has', async () => {
  const site = await serve(({ path }) => treePage(path, 100));
  const crawl = await api.crawl({ url: `${site.url}/p/0`, maxUrls: 25 });
  expect(crawl).toMatchObject({
    state: 'done',
    pages: 25,
    reason: expect.stringMatching(/^maxUrls: .* left out \d+ links/),
  });
  expect(crawl.tasks).toHaveLength(25);
});
