import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { inputNamesOf, operationsOf } from '../../src/dashboard/views/reference/openapi.ts';
import { findRoutes } from '../../src/dashboard/views/reference/route-search.ts';
import { button, client, expectAccessible, press, sees, TOKEN, visit } from './dashboard.ts';

test('a route is found by an ordinary word, and its request is copied and run', async () => {
  const page = await visit('api', { permissions: ['clipboard-read', 'clipboard-write'] });
  await sees(page, 'Start a crawl');
  await page.getByLabel('Find a route').fill('shorten');
  await sees(page, 'Best matches');
  await page.getByText('Create a short link').click();
  await sees(page, 'Overrides strategy');
  await expectAccessible(page);
  // The word shows for two seconds, which a busy machine can miss unless the page's clock stands still.
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await press(page, 'Copy');
  await sees(page, 'Copied');
  await page.clock.resume();
  await button(page, 'Copy').waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const { stdout } = await promisify(execFile)('sh', ['-c', command], { env: { ...process.env, SKEIN_TOKEN: TOKEN } });
  expect(JSON.parse(stdout)).toMatchObject({ code: 'report', state: 'active' });
});

test('the route that is meant comes first', async () => {
  const document = await client.request('GET', '/api/openapi.json');
  const find = (query: string) =>
    findRoutes(operationsOf(document), query, (route) => inputNamesOf(route, document.components.schemas))
      .map(({ method, path }) => `${method} ${path}`)
      .at(0);
  const meant = {
    shorten: 'POST /api/links',
    'shorten a URL': 'POST /api/links',
    'create crawl': 'POST /api/crawls',
    'How do I stop my crawl?': 'POST /api/crawls/{id}/cancel',
    'remove schedules': 'DELETE /api/schedules/{id}',
    'edit a schedule': 'PATCH /api/schedules/{id}',
    'new group': 'POST /api/groups',
    'dead links': 'GET /api/crawls/{id}/broken-links',
    'download csv': 'GET /api/crawls/{id}/export.csv',
    'post /api/links': 'POST /api/links',
    screensh: 'GET /api/crawls/{id}/pages/{page}/screenshot',
    zebra: undefined,
  };
  expect(Object.fromEntries(Object.keys(meant).map((query) => [query, find(query)]))).toEqual(meant);
});
