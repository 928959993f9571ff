// What a crawl makes of answers whose type is not what it seems, and of a feed whose entries lie elsewhere.
import { expect, test } from 'vitest';
import { FakeCrawl, html, SITE } from '../../support/fake-crawl.ts';

const typed = (type: string, body: string) => ({ body, headers: { 'content-type': type } });
const XHTML =
  '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><title>Tides</title><a href="/b">b</a></html>';

async function crawlLinkTo(path: string, answer, options = {}) {
  const routes = { '/': html('Home', path), [path]: answer, '/b': html('B') };
  const crawl = new FakeCrawl(options, (hit) => routes[hit.path]);
  await crawl.run();
  return crawl;
}

test('XHTML that is sent as XML is a page, and other XML is not', async () => {
  expect((await crawlLinkTo('/a', typed('application/xml', XHTML))).paths).toEqual(['/', '/a', '/b']);
  const crawl = await crawlLinkTo('/a', typed('application/xml', '<tides/>'));
  expect(crawl.paths).toEqual(['/']);
  expect(JSON.stringify(crawl.why(`${SITE}/a`))).toContain('application/xml is not in accept');
});

test.for([
  [
    [`${SITE}/a`, 'https://other.example/b'],
    'scope: entries out of scope were left out: 1, such as https://other.example/b',
  ],
  [[`${SITE}/a`], undefined],
  [['https://other.example/b'], undefined],
])('a seed feed with the entries %j says what it left out', async ([urls, note]) => {
  const feed = `<rss><channel>${urls.map((url) => `<item><link>${url}</link></item>`).join('')}</channel></rss>`;
  const crawl = new FakeCrawl({}, ({ path }) => (path === '/' ? typed('text/xml', feed) : html(path)));
  await crawl.run();
  expect(crawl.why(`${SITE}/`).task.reason).toBe(note);
});
