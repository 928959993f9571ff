import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { publicSettings } from '../../src/crawl/queries/status.ts';
import { FURTHER, OPTION_FIELDS, PLAN, SEEDS } from '../../src/dashboard/views/form/fields.ts';
import { problemsOf } from '../../src/dashboard/views/form/problems.ts';
import { requestOf, valuesOf } from '../../src/dashboard/views/form/request.ts';
import { joinList, splitAddresses, splitGlobs } from '../../src/dashboard/views/form/split-list.ts';
import { parseInput } from '../../src/platform/validate.ts';
import { parseCrawlOptions, splitOptions } from '../../src/protocol/options.ts';
import { scheduleRequestSchema } from '../../src/schedules/options.ts';

// A bar marks each comma that separates two entries.
test.each([
  'a.test|b.test',
  'a.test|b.test/x|localhost:3000|127.0.0.1:80/y',
  'a.test/blog|b.test/news',
  'https://a.test/|b.test',
  'https://a.test/x|www.b.test',
  'https://a.test/?p=1|https://b.test/?p=2',
  'https://a.test/map/@52.5,13.4,15z|http://b.test/7,114883,title.html',
  'a.test/7,114883,title.html',
  'a.test/?sites=b.test,c.test',
  'https://a.test/diff?of=https://b.test,https://c.test',
])('the addresses %s', (marked) => {
  for (const comma of [',', ', ', ' , ', ',\n', '; ', ' '])
    expect(splitAddresses(`${marked.replaceAll('|', comma)}${comma}`)).toEqual(marked.split('|'));
});

test.each([
  '/blog/**|/news/**',
  '/about|/login|?page=*',
  '*.pdf|*.zip',
  'blog/*|news/*',
  '/tag/**|*.pdf|**/print',
  'login|logout',
  '/map/@52,13/*|/a,b/**',
  '/news/7,*,*.html',
  '*,print.html',
  '?ids=1,2|/x?f=a,b',
])('the globs %s', (marked) => {
  for (const comma of [',', ', ', ' ']) expect(splitGlobs(marked.replaceAll('|', comma))).toEqual(marked.split('|'));
});

test('any list can be written so that it is read back whole', async () => {
  expect(splitGlobs('/a,"/b,/c","d e"')).toEqual(['/a', '/b,/c', 'd e']);
  const entry = fc.string({ unit: fc.constantFrom(...'a1.,/*?; ', 'http://', '.com'), minLength: 1 });
  await fc.assert(
    fc.property(fc.array(entry), fc.constantFrom(splitGlobs, splitAddresses), (entries, split) => {
      expect(split(joinList(entries, split))).toEqual(entries);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('every choice in the form makes a valid request, which gives the choice back', () => {
  const choices = OPTION_FIELDS.flatMap(({ name, choices = {} }) =>
    Object.keys(choices).flatMap((value) => (value ? [{ [name]: value }] : [])),
  );
  expect(choices).toContainEqual({ fold: '["similar"]' });
  for (const choice of choices) {
    const body = requestOf('crawl', { url: 'a.test', ...choice });
    expect(requestOf('crawl', valuesOf('crawl', body))).toEqual(choice.sitemaps === 'false' ? { url: 'a.test' } : body);
    expect(() => parseCrawlOptions(body)).not.toThrow();
  }
});

test('stored options fill the fields that can show them, and the rest become further options', () => {
  const crawl = {
    urls: ['https://a.test/', 'https://b.test/1,2'],
    scope: 'prefix',
    exclude: ['/a,/b'],
    documents: true,
    extract: true,
    render: { screenshot: true, mobile: true },
    items: { selector: 'li', fields: { a: 'b', c: ['d'], e: { selector: 'f', type: 'date' } } },
  };
  const shown = publicSettings(splitOptions(parseCrawlOptions(crawl)).settings);
  const values = valuesOf('schedule', { cron: '@daily', name: null, crawl: { ...shown, urls: crawl.urls } });
  expect(JSON.parse(values.json)).toEqual({ scope: 'prefix', render: { mobile: true } });
  expect(requestOf('schedule', values)).toEqual({ cron: '@daily', crawl });
});

test.each([
  [{ url: ' ' }, 'URL: must be filled in'],
  [{ url: 'a.test ftp://b.test' }, 'URL: "ftp://b.test" is not an http or https URL'],
  [{ cron: 'often' }, /^When: /],
  [{ maxPages: '1,000' }, 'Maximum pages: must be a whole number, in digits alone'],
  [
    { maxDepth: '-1', concurrency: '0' },
    'Maximum depth: must be at least 0 | Requests at once to a host: must be at least 1',
  ],
  [{ 'login.fields': '[["u", "ann"]]' }, 'Page with the form: must be filled in'],
  [{ 'login.url': 'a.test', 'login.fields': '[["", "ann"]]' }, 'Login fields: each row needs a name'],
  [{ 'items.selector': 'li' }, 'Item fields: must be filled in'],
  [{ 'items.selector': 'li', 'items.fields': '[["price", "a[", "number"]]' }, /^Item fields: price: /],
  [{ 'items.fields': '[["a", "b"], ["a", "c"]]' }, 'Item fields: "a" is there twice'],
  [{ json: '[1]' }, /^Further options, as JSON: must be a JSON object/],
  [{ json: '{"retrys": 1}' }, 'Further options, as JSON: retrys: unknown option'],
  [{ json: '{"maxDepth": -1}' }, 'Further options, as JSON: maxDepth: must be at least 0'],
])('the error of %j names the label', (typed, expected) => {
  const values = { url: 'a.test', cron: '@daily', ...typed };
  let error: string | undefined;
  try {
    parseInput(scheduleRequestSchema, requestOf('schedule', values));
  } catch ({ message }) {
    error = message;
  }
  const said = problemsOf(error, [SEEDS, ...PLAN, ...OPTION_FIELDS, FURTHER], values).map(({ text }) => text);
  expect(said.join(' | ')).toEqual(typeof expected === 'string' ? expected : expect.stringMatching(expected));
});
