import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { regexMatcher, regexProblem } from '../../src/content/url/regex.ts';
import { similarUrls } from '../../src/crawl/filters/url-variants.ts';
import { toDocument } from '../../src/firecrawl/document.ts';
import { waitOutErrors } from '../../src/firecrawl/next-page.ts';
import { scrapeOptionsSchema } from '../../src/firecrawl/requests.ts';
import { documentOptionsOf, mapOptions, scrapeOptions } from '../../src/firecrawl/translate.ts';
import { HostSemaphore } from '../../src/hosts/politeness/host-semaphore.ts';
import { RateLimitError } from '../../src/http/rates/limit.ts';
import { systemClock } from '../../src/platform/clock.ts';
import { HttpError } from '../../src/platform/errors.ts';

const runs = { seed: 8, numRuns: 300 };
const joined = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((some) => some.join(''));

function render(html: string, options = {}) {
  const record = { id: '1', url: 'https://example.com/a/', status: 200, contentType: 'text/html', title: null };
  const rendering = documentOptionsOf(scrapeOptionsSchema.parse(options), []);
  return toDocument({ record, crawl: 'c', encoding: 'utf-8' } as never, Buffer.from(html), rendering, record.url);
}

test('a formula without its source gives a warning beside the Markdown', () =>
  expect(render('<p>Tides<mjx-container><svg></svg></mjx-container></p>')).toMatchObject({
    markdown: 'Tides',
    warning: expect.stringContaining('formulas'),
  }));

test('a pattern matches what it does in JavaScript', async () => {
  const patterns = joined('a', 'b+', '/', '\\/', '.*', '^', '$', '(a|b)', '[^/]+', '\\d{1,2}', '|', 'a?', '\\.');
  await fc.assert(
    fc.property(patterns, joined('a', 'b', '/', '1', '.'), (pattern, path) => {
      expect(regexProblem([pattern])).toBeNull();
      expect(regexMatcher([pattern])(path)).toBe(new RegExp(pattern).test(path));
    }),
    runs,
  );
});

test.for(['(?=a)', '(?<!a)b', '(a)\\1', '*.html', '(a{1000}){1000}'])('%s is refused by name', (pattern) => {
  expect(regexProblem(['fine', pattern])).toContain(`"${pattern}"`);
});

test('an address is among its similar ones, which all share one list', async () => {
  const origins = fc.constantFrom('http://example.com', 'https://www.example.com:8443');
  const rests = fc.tuple(joined('/a', '/b.html'), fc.constantFrom('/', '/c', '/index.html'), joined('?q=/'));
  await fc.assert(
    fc.property(origins, rests, (origin, rest) => {
      const all = similarUrls(origin + rest.join(''));
      expect(all).toContain(origin + rest.join(''));
      for (const url of all) expect(similarUrls(url)).toEqual(all);
    }),
    runs,
  );
});

test('any markup gives every format, without its scripts', async () => {
  const tags = [
    '<nav>',
    '</nav>',
    '<main>',
    '<table><tr><td>',
    '<a href="b">',
    '<img src=//[>',
    '<base href=::>',
    '<pre>',
  ];
  const markup = joined(...tags, '</body>', '<meta name=__proto__ content=x>', '<script>run()</script>', 'text');
  const formats = ['markdown', 'html', 'rawHtml', 'links', 'images'];
  await fc.assert(
    fc.property(markup, fc.boolean(), (html, onlyMainContent) => {
      const { warning, metadata: _, ...made } = render(html, { formats, onlyMainContent });
      expect(warning).toBe(made.markdown === '' ? 'no text was found in the page.' : undefined);
      expect(Object.keys(made).sort()).toEqual(formats.toSorted());
      expect(`${made.markdown} ${made.html}`).not.toContain('run()');
    }),
    runs,
  );
});

test.for([
  ['<header>Site</header><article><header><h1>Title</h1></header>Text</article>', '# Title\n\nText'],
  ['<div class="sidebar"><main>Text</main></div><div id="cookie-banner">Accept</div>', 'Text'],
  ['<section id="cookies">Text</section><aside class="footnote">Note</aside><aside>More</aside>', 'Text\n\nNote'],
  ['<nav>All there is</nav>', 'All there is'],
  [
    '<p>Some text</p><div class="ad">Buy</div><div id="ot-pc-content"><p>Agree</p></div><p>2<sup>8</sup>',
    'Some text\n\n2<sup>8</sup>',
  ],
])('the main content of %s', ([html, markdown]) => {
  expect(render(html).markdown).toBe(markdown);
});

test('includeTags gives a part once, and relative links follow <base>', () => {
  const html = '<base href="/b/"><nav><p><a href="c">Link</a></p></nav>Rest';
  expect(render(html, { includeTags: ['nav', 'p'] }).markdown).toBe('[Link](https://example.com/b/c)');
});

test('a fifth lookup of a host waits until one leaves or runs out', async () => {
  let now = 0;
  const semaphore = new HostSemaphore({ ...systemClock, now: () => now });
  const held = await Promise.all([1, 2, 3, 4].map(() => semaphore.acquire('a', 100)));
  expect(await semaphore.acquire('a', 0)).toBeNull();
  expect(await semaphore.acquire('b', 0)).not.toBeNull();
  const fifth = semaphore.acquire('a', 100);
  held[0]?.();
  expect(await fifth).not.toBeNull();
  expect(await semaphore.acquire('a', 0)).toBeNull();
  now = 101;
  expect(await semaphore.acquire('a', 0)).not.toBeNull();
});

test('a scrape waits as long as Firecrawl does, and a map follows links for half a minute', () => {
  const url = 'https://example.com/';
  expect(scrapeOptions({ url }).timeoutMs).toBe(300_000);
  expect(mapOptions({ url, sitemap: 'skip' })).toMatchObject([{ maxDurationMs: 30_000 }]);
});

test.for([
  ['waits out a rate limit', new RateLimitError('SKEIN_RATE_LIMIT', 1, 42_000), 1, 'page', 42_000],
  ['waits out an overloaded crawl', Object.assign(new Error('busy'), { overloaded: true }), 3, 'page', 3500],
  ['gives up in the end', new Error('down'), Infinity, 'down', 125_500],
  ['is refused at once for a job that is gone', new HttpError(404, 'not_found', 'gone'), 1, 'gone', 0],
])('a next page %s', async ([, error, failures, outcome, waitedMs]) => {
  let [now, calls] = [0, 0];
  const after = (ms, callback) => {
    now += ms;
    callback();
  };
  const work = async () => (calls++ < failures ? Promise.reject(error) : 'page');
  const result = await waitOutErrors(work, { now: () => now, after }).catch(({ message }) => message);
  expect([result, now]).toEqual([outcome, waitedMs]);
});
