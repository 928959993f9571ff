import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HtmlDocument } from '../../src/content/documents/html.ts';
import { isCounter } from '../../src/content/news/story-pages.ts';

const ORIGIN = 'https://post.example';
const open = (path, html) => new HtmlDocument({ url: ORIGIN + path, body: Buffer.from(html), encoding: 'utf-8' });
const link = (href, label, more = '') => `<p><a href="${href}" ${more}>${label}</a></p>`;

test('every page of a story leads to the next and to the first, in any form of address', () => {
  const forms = ['.html?page=#', '.html?seite=#', '/#/', '/page/#', '-page-#.html', '-#.html', '_#.html', ',#.html'];
  const property = fc.property(
    fc.constantFrom(...forms),
    fc.integer({ min: 2, max: 12 }),
    fc.nat(11),
    (form, count, at) => {
      const pathOf = (n) =>
        `/news/old-pier-48213${n > 1 ? form.replace('#', n) : form.includes('.html') ? '.html' : '/'}`;
      const n = 1 + (at % count);
      const page = open(
        pathOf(n),
        Array.from({ length: count }, (_, other) => link(pathOf(other + 1), other + 1)).join(''),
      );
      expect(page.nextPage).toEqual(n < count ? { url: ORIGIN + pathOf(n + 1) } : null);
      expect(page.firstPage).toBe(n > 1 ? ORIGIN + pathOf(1) : null);
    },
  );
  return fc.assert(property, { seed: 1 });
});

test.each([
  ['pages that count from 0', '/pier', link('?page=1', '2') + link('?page=2', '3'), '/pier?page=1'],
  ['a part in the query', '/pier?part=2', link('?part=3', 'Next page'), '/pier?part=3'],
  ['Drupal’s second pager', '/pier', link('?page=0%2C1', 'Next page'), '/pier?page=0%2C1'],
  ['an id in the query', '/show?id=9', link('/show?page=2&id=9', 'More'), '/show?page=2&id=9'],
  ['a short id in the query', '/?p=15', link('/?p=15&page=2', '2'), '/?p=15&page=2'],
  ['a name that ends in "page"', '/turning-the-page/', link('/turning-the-page/2/', '2'), '/turning-the-page/2/'],
  ['a pager without the query', '/old-pier?ref=rss', link('/old-pier?page=2', '2'), '/old-pier?page=2'],
  ['a number after the ending', '/old-pier.html', link('/old-pier.html/2', '2'), '/old-pier.html/2'],
  ['a number after an id', '/news/48213', link('/news/48213/2', 'Next'), '/news/48213/2'],
  ['a number after a dated word', '/2026/03/pier/', link('/2026/03/pier/2/', 'Next'), '/2026/03/pier/2/'],
  [
    'Joomla’s page break',
    '/old-pier',
    link('?start=2', 'The vote') + link('?start=1', 'The costs'),
    '/old-pier?start=1',
  ],
  [
    'a pager that leaves out a tracking query',
    '/old-pier?xtor=RSS-1',
    link('/old-pier?page=2', '2'),
    '/old-pier?page=2',
  ],
  ['a pager that leaves out a referral', '/pier.php?ref=rss', link('/pier.php?page=2', '2'), '/pier.php?page=2'],
  ['a number after an id that starts like a year', '/news/2015123', link('/news/2015123/2', 'Next'), '/news/2015123/2'],
  ['a link in the head', '/old-pier/', '<link rel="next" href="/old-pier/2/">', '/old-pier/2/'],
  ['a counter beside any address', '/a7f', `<p>Page 1 of 2</p>${link('/b9c', 'Next')}`, '/b9c'],
])('the next page is found by %s', (_, path, html, next) =>
  expect(open(path, html).nextPage).toEqual({ url: ORIGIN + next }),
);

test.each([
  ['the next post', '/old-pier', link('/old-pier-2', 'Next post', 'rel="next"')],
  ['the next id', '/node/7', link('/node/8', 'Next', 'rel="next"')],
  ['the next id in a query', '/?p=7', link('/?p=8', 'Next', 'rel="next"')],
  ['the next part of a series', '/pier', link('?part=2', 'Next')],
  ['the next day', '/2026/03/01', link('/2026/03/02', 'Next')],
  ['a page of the same script', '/show-all.php?id=9', link('/show-all.php?page=2', '2')],
  ['the next story of a day', '/news/20260301/07.html', link('/news/20260301/08.html', 'Bakery shuts')],
  ['a page of the list with the same path', '/press-releases?item=77', link('/press-releases?page=2', 'Older')],
  ['a page of a script that names its story by `ref`', '/show.php?ref=77', link('/show.php?page=2', '2')],
  ['a page of a script that names its story by `slug`', '/view-story?slug=pier', link('/view-story?page=2', '2')],
  ['a page of a script with a slug in `ref`', '/show.php?ref=pier-shut', link('/show.php?page=2', '2')],
  ['more comments', '/old-pier', `<div class="comments">${link('?page=2', '2')}</div>`],
  ['a list’s second page', '/old-pier', link('/news?page=2', '2')],
])('%s is no next page', (_, path, html) => expect(open(path, html).nextPage).toBeNull());

test('a counter with no link says that more follows', () =>
  expect(open('/pier', '<p>Seite 1 von 3</p>').nextPage).toEqual({ url: null }));

test('a sentence that starts like a counter is none', () =>
  expect(['Page 3 of 10', 'Page 3 of 10 names the mayor.'].map(isCounter)).toEqual([true, false]));
