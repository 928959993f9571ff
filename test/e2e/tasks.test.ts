import { describe, expect, inject, test } from 'vitest';
import { Api, type Task, until } from '../support/api.ts';
import { page, serve, text } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';

const api = new Api(inject('serverUrl'));
const leaf = page('Leaf');

describe.concurrent('the task table', () => {
  test('a task records where it came from and how it ended', async () => {
    const site = await serve({ '/': page('Home', '/a', '/gone'), '/a': leaf });
    const crawl = await api.crawl({ url: site.url });
    expect(crawl).toMatchObject({ state: 'done', reason: null, pages: 2, counts: { new: 0, working: 0, done: 2 } });
    const task = crawl.task('/a');
    expect(task).toMatchObject({ type: 'page', state: 'done', depth: 1, parent: `${site.url}/`, attempts: 1 });
    expect(Date.parse(task.endedAt)).toBeGreaterThanOrEqual(Date.parse(task.startedAt));
    expect(crawl.task('/')).toMatchObject({ depth: 0, parent: null });
    expect(crawl.task('/gone')).toMatchObject({ state: 'failed', status: 404, attempts: 1 });
    expect(crawl.task('/gone').reason).toMatch(/^[\w-]+: .+/);
    expect(await api.list<Task>(`/crawls/${crawl.id}/tasks`, { state: 'failed' })).toEqual([crawl.task('/gone')]);
  });

  test('higher priority runs first', async () => {
    const site = await serve({ '/robots.txt': text(''), '*': leaf });
    const urls = [1, 9, -3, 5, 0].map((priority) => ({ url: `${site.url}/${priority}`, priority }));
    const crawl = await api.crawl({ urls, concurrency: 1 });
    expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/9', '/5', '/1', '/0', '/-3']);
    expect(crawl.task('/9').priority).toBe(9);
  });

  test('nothing runs before its available time, whatever its priority', async () => {
    const site = await serve({ '/now': leaf, '/later': leaf });
    const availableAt = new Date(Date.now() + 3_000).toISOString();
    const crawl = await api.crawl({
      urls: [{ url: `${site.url}/later`, priority: 9, availableAt }, `${site.url}/now`],
    });
    expect(crawl.paths).toEqual(['/later', '/now']);
    expect(site.hits('/later')[0].atMs).toBeGreaterThanOrEqual(Date.parse(availableAt));
  });

  test('seeds can be added until the crawl ends, and bring their hosts into scope', async () => {
    const added = Promise.withResolvers<string>();
    const first = await serve({ '/': () => added.promise });
    const second = await serve({ '/': page('Second', '/more'), '/more': leaf });
    const id = await api.start({ url: first.url });
    await until('the first request', () => first.hits('/').length);
    await api.ok('POST', `/crawls/${id}/tasks`, { urls: [second.url, first.url] });
    added.resolve(leaf);
    const crawl = await api.outcome(id);
    expect(crawl.paths).toEqual(['/', '/', '/more']);
    expect(crawl.task(`${second.url}/`).depth).toBe(0);
    expect(second.log[0].path).toBe('/robots.txt');
    expect(await api.status('POST', `/crawls/${id}/tasks`, { urls: [`${second.url}/late`] })).toBe(409);
  });

  test('a failure is tried again, later each time', async () => {
    const site = await serve({ '/': ({ nth }) => (nth <= 3 ? { status: 500 } : leaf) });
    const crawl = await api.crawl({ url: site.url });
    expect(crawl.task('/')).toMatchObject({ state: 'done', attempts: 4 });
    const [first, second, third, fourth] = site.hits('/').map(({ atMs }) => atMs);
    expect(second - first).toBeGreaterThanOrEqual(500);
    expect(fourth - third).toBeGreaterThanOrEqual(2_000);
  });

  test('a connection cut in mid-body is tried again, and half a page is never stored', async () => {
    const site = await serve({
      '/': ({ nth }, response) => {
        if (nth > 1) return page('Whole');
        response.writeHead(200, { 'content-type': 'text/html', 'content-length': 9_999 });
        response.write('<title>Half</title>', () => response.destroy());
      },
    });
    expect((await api.crawl({ url: site.url })).records).toMatchObject([{ title: 'Whole' }]);
  });

  test('only runners crawl', async () => {
    const site = await serve(({ path }) => treePage(path, 300));
    // The default group grows and shrinks with the other tests' work.
    await api.post('/groups', { name: 'steady-roles', runners: 2, backups: 2 });
    const crawl = await api.crawl({ url: `${site.url}/p/0`, concurrency: 24, group: 'steady-roles' });
    expect(crawl.paths).toEqual(treePaths(300));
    const { members } = await api.get<{ members: { name: string; role: string }[] }>('/groups/steady-roles');
    const runners = members.filter(({ role }) => role === 'runner').map(({ name }) => name);
    expect([runners.length, members.length]).toEqual([2, 4]);
    expect(crawl.records.filter(({ runner }) => !runners.includes(runner))).toEqual([]);
  });
});
