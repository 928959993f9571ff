import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parametersOf, withoutParameters } from '../../../src/content/url/parameters.ts';
import { FakeCrawl, html, runCrawl, SITE } from '../../support/fake-crawl.ts';

const numbers = (count) => [...Array(count).keys()];
const token = () => `a1${randomUUID().replaceAll('-', '')}`;
const pathOf = (target) => target.split('?')[0];
const PAGES = numbers(20).map((n) => `/p${n}.php`);

test.for([
  ['a session id that is new in each page', () => `?zz=${token()}`, 60, 460],
  [
    'a parameter that each page appends again',
    (hit) => `${hit.path.includes('?') ? `?${hit.path.split('?')[1]}&` : '?'}via=${pathOf(hit.path).slice(1)}`,
    60,
    700,
  ],
  ['a parameter that names the page before', (hit) => `?from=${pathOf(hit.path).slice(1)}`, 60, 460],
])('%s makes few new pages', async ([, query, mostPages, mostRequests]) => {
  const crawl = await runCrawl({}, (hit) => {
    const own = query(hit);
    return html(pathOf(hit.path), ...PAGES.map((path) => path + own));
  });
  expect(crawl.view.reason).toBeNull();
  expect(new Set(crawl.paths.map(pathOf)).size).toBe(21);
  expect(crawl.view.pages).toBeLessThanOrEqual(mostPages);
  expect(crawl.log.length).toBeLessThan(mostRequests);
});

test('a session id is learnt also when the crawl is restarted after every page', async () => {
  const crawl = new FakeCrawl({ delayMs: 6000 }, ({ path }) =>
    html(pathOf(path), `/a?s=${token()}`, `/b?s=${token()}`),
  );
  for (let pages = 1; crawl.view.state !== 'done'; pages++) {
    await crawl.run(() => crawl.view.counts.done + crawl.view.counts.skipped >= pages);
    crawl.restart();
  }
  expect(crawl.view.pages).toBeLessThanOrEqual(6);
  expect(crawl.why(`/a?s=${token()}`).reason).toMatch(/^duplicate: s changed nothing/);
});

test('beside a session id, every page that another parameter picks is stored', async () => {
  const ids = numbers(40).map(token);
  const crawl = await runCrawl({}, ({ url }) => {
    const [id, session] = [new URL(url).searchParams.get('id'), token()];
    return html(`Story ${id}`, ...ids.map((other) => `/story?id=${other}&s=${session}`));
  });
  const stored = crawl.paths.map((path) => new URL(path, SITE).searchParams.get('id'));
  expect([new Set(stored).size, crawl.view.reason]).toEqual([41, null]);
  expect(stored.length).toBeLessThan(60);
});

test.for([
  ['its text', (id) => html(`Item ${id}`)],
  ['only its picture', (id) => `${html('Item')}<img src="/picture?id=${id}">`],
  ['only its links', (id) => html('Item', `/out${id}.png`)],
])('a parameter that changes nothing elsewhere still picks a page by %s', async ([, item]) => {
  const crawl = await runCrawl({}, ({ path }) => {
    if (path === '/') return html('Home', ...numbers(15).flatMap((n) => [`/a?id=${n}`, `/b?id=${n}`]), '/list');
    if (path === '/list') return html('List', ...numbers(30).map((n) => `/item?id=${n}`));
    return path.startsWith('/item') ? item(path.split('=')[1]) : html(pathOf(path));
  });
  expect(crawl.paths.filter((path) => path.startsWith('/item'))).toHaveLength(30);
  expect(crawl.paths.filter((path) => path.startsWith('/a')).length).toBeLessThan(15);
});

test('pages that are all gone do not hide the ones that are not', async () => {
  const crawl = await runCrawl({}, ({ path }) => {
    const id = Number(path.split('=')[1]);
    return path === '/'
      ? html('Home', ...numbers(200).map((n) => `/story?id=${n}`))
      : html(id < 190 ? 'Deleted' : `Story ${id}`);
  });
  expect(crawl.view.pages).toBe(201);
});

test.for([
  [4, 6],
  [12, 8],
])("a shop's %i filters of %i values do not crowd out its products", async ([filters, values]) => {
  const crawl = await runCrawl({ maxPages: 600 }, ({ path, url }) => {
    if (path.startsWith('/item')) return html(path);
    const query = new URL(url).searchParams;
    const page = Number(query.get('page') ?? 0);
    const link = (key, value) =>
      `/?${new URLSearchParams({ ...Object.fromEntries([...query].filter(([name]) => name !== 'page')), [key]: value })}`;
    const choices = numbers(filters).flatMap((key) => numbers(values).map((value) => link(`f${key}`, value)));
    return html(
      `Shop ${path}`,
      ...choices,
      ...numbers(10).map((n) => `/item${page}-${n}`),
      ...(page < 19 ? [link('page', page + 1)] : []),
    );
  });
  expect(crawl.paths.filter((path) => path.startsWith('/item'))).toHaveLength(200);
});

test('taking parameters out of a query leaves the others as they are written', async () => {
  const part = fc.stringMatching(/^[a-c%+]{1,2}$/);
  const property = fc.property(fc.array(fc.tuple(part, part)), part, (pairs, name) => {
    const urlOf = (some) => `${SITE}/a${some.length > 0 ? '?' : ''}${some.map((pair) => pair.join('=')).join('&')}`;
    expect(withoutParameters(urlOf(pairs), new Set([name]))).toBe(urlOf(pairs.filter(([own]) => own !== name)));
    expect(parametersOf(urlOf(pairs)).get(name) ?? []).toEqual(
      pairs.flatMap(([own, value]) => (own === name ? [value] : [])),
    );
  });
  await fc.assert(property, { seed: 4 });
});

test('a page that only one of several languages translates is found', async () => {
  const languages = ['de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ja'];
  const crawl = await runCrawl({}, ({ path }) => {
    if (path === '/') return html('Home', ...PAGES.flatMap((page) => languages.map((one) => `${page}?lang=${one}`)));
    return html(path === '/p19.php?lang=ja' ? 'Translated' : pathOf(path));
  });
  expect(crawl.paths).toContain('/p19.php?lang=ja');
});
