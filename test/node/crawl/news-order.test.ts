import { describe, expect, test } from 'vitest';
import { A, B, listRead, NOW, startCrawl, stored } from '../../support/test-crawl.ts';

const at = (hours) => NOW - hours * 3_600_000;
const article = (url, hours) => ({ url, type: 'page', hint: { at: at(hours), latestAt: at(hours) } });
const nextPage = (url, hours) => ({ url, type: 'list', hint: { at: at(hours), isNext: true } });
const section = (url) => ({ url, type: 'list' });

test.for([
  [
    'articles go newest first',
    {},
    { [`${A}/`]: [article(`${A}/3`, 3), article(`${A}/1`, 1), article(`${A}/2`, 2)] },
    'a/ a/1 a/2 a/3',
  ],
  [
    'a section goes before any article',
    {},
    { [`${A}/`]: [article(`${A}/2`, 2), section(`${A}/s`)], [`${A}/s`]: [article(`${A}/1`, 1)] },
    'a/ a/s a/1 a/2',
  ],
  [
    'a next page waits for the articles before it',
    {},
    { [`${A}/`]: [nextPage(`${A}/next`, 2), article(`${A}/1`, 1)], [`${A}/next`]: [article(`${A}/3`, 3)] },
    'a/ a/1 a/next a/3',
  ],
  [
    'a next page is not read when newer articles fill maxPages',
    { maxPages: 2 },
    { [`${A}/`]: [nextPage(`${A}/next`, 3), article(`${A}/1`, 1), article(`${A}/2`, 2)] },
    'a/ a/1 a/2',
  ],
  [
    'maxPages takes the newest of all sites',
    { maxPages: 2 },
    {
      [`${A}/`]: [article(`${A}/1`, 1), article(`${A}/9`, 9)],
      [`${B}/`]: [article(`${B}/2`, 2), article(`${B}/8`, 8)],
    },
    'a/ b/ a/1 b/2',
  ],
  [
    "maxPagesPerHost takes each site's newest",
    { maxPagesPerHost: 1 },
    {
      [`${A}/`]: [article(`${A}/2`, 2), article(`${A}/1`, 1)],
      [`${B}/`]: [article(`${B}/9`, 9), article(`${B}/8`, 8)],
    },
    'a/ b/ a/1 b/8',
  ],
])('%s', async ([, options, lists, expected]) => {
  const crawl = startCrawl({ mode: 'news', urls: Object.keys(lists).filter((url) => url.endsWith('/')), ...options });
  const answer = (url, { type }) => (type === 'list' ? { ...listRead(url), leads: lists[url] } : stored(url));
  const order = [];
  for (let urls = await crawl.step(answer); urls.length > 0; urls = await crawl.step(answer)) order.push(...urls);
  expect(order.map((url) => url.replace(/https:..|\.example/g, '')).join(' ')).toBe(expected);
  expect(crawl.view.state).toBe('done');
});

describe('a next page, while an undated article before it is being fetched', () => {
  const undated = { url: `${A}/1`, type: 'page', hint: { at: at(1) } };
  async function fetchingArticle(options) {
    const crawl = startCrawl({ mode: 'news', url: `${A}/`, ...options });
    await crawl.step((url) => ({ ...listRead(url), leads: [undated, nextPage(`${A}/next`, 2)] }));
    const lease = await crawl.claim(1);
    expect(lease.slices[0].tasks.map(({ url }) => url)).toEqual([undated.url]);
    return { crawl, lease };
  }

  test('is never read if the article proves older than since', async () => {
    const { crawl, lease } = await fetchingArticle({ since: '48h' });
    expect(await crawl.step(listRead)).toEqual([]);
    await crawl.report(lease, (url) => ({ kind: 'skipped', url, status: 200, reason: 'since: it is too old' }));
    expect(await crawl.step(listRead)).toEqual([]);
    expect(crawl.stateOf(`${A}/next`)).toBe('skipped old-list');
    expect(crawl.view.state).toBe('done');
  });

  test('is read once the article is stored', async () => {
    const { crawl, lease } = await fetchingArticle({ since: '48h' });
    await crawl.report(lease, (url) => stored(url));
    expect(await crawl.step(listRead)).toEqual([`${A}/next`]);
  });

  test('does not wait without since', async () => {
    const { crawl } = await fetchingArticle({});
    expect(await crawl.step(listRead)).toEqual([`${A}/next`]);
  });
});
