import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classifyPage, readMetadata } from '../../src/content/news/classify.ts';
import { jsonLd } from '../support/extraction.ts';

const ORIGIN = 'https://post.example';
const SENTENCE =
  'The harbour council voted on Tuesday to rebuild the northern pier, which storms have closed twice since autumn.';
const times = (count: number, draw: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => draw(n + 1)).join('');
const prose = (count: number, sentence = SENTENCE) => times(count, () => `<p>${sentence}</p>`);
const headline = (n: number) =>
  `<a href="/story-about-the-harbour-${n}">Headline ${n} about the harbour and its ferries</a>`;
const teasers = (count: number, paragraphs: number) =>
  times(count, (n) => `<article><h2>${headline(n)}</h2>${prose(paragraphs)}</article>`);
const meta = (name: string, content: string) => `<meta property="${name}" content="${content}">`;
const OG_ARTICLE = meta('og:type', 'article');
const DATED = meta('article:published_time', '2026-03-01T08:00:00Z');
const DECLARED = jsonLd({ '@type': 'NewsArticle', headline: 'Pier vote', datePublished: '2026-03-01' });
const classify = (html: string, path = '/x') => classifyPage(html, ORIGIN + path);

describe('the kind of a page', () => {
  test.each([
    ['no metadata at all', '/x', `<h1>Pier vote</h1>${prose(5)}`],
    ['no heading either', '/show?id=9', `<td><b>Pier vote</b><br>${times(5, () => `${SENTENCE}<br>`)}`],
    ['two sentences, at a story’s address', '/council-votes-to-rebuild-pier', `<h1>Pier vote</h1>${prose(2)}`],
    ['one sentence and a date', '/x', `${OG_ARTICLE}${DATED}<h1>Pier vote</h1>${prose(1)}`],
    [
      'a short story above many teasers',
      '/2026/03/01/pier',
      `${DATED}<article><h1>Pier vote</h1>${prose(2)}</article><div>${teasers(12, 1)}</div>`,
    ],
    ['a story behind a paywall', '/2026/03/01/pier', `${DECLARED}<h1>Pier vote</h1>${teasers(8, 1)}`],
    ['links between its paragraphs', '/x', `<h1>Pier vote</h1>${times(6, (n) => `${prose(1)}<p>${headline(n)}</p>`)}`],
    [
      'a round-up of other stories',
      '/the-ten-best-harbour-stories',
      `${DECLARED}<h1>Pier vote</h1>${prose(2)}${teasers(10, 2)}`,
    ],
    [
      'a video’s title before the text',
      '/x',
      `<article><h1>Pier vote</h1><h4>${headline(1)}</h4>${prose(6)}</article>`,
    ],
    ['a heading that links to itself', '/x', `<h2><a href="/x">Council votes to rebuild the pier</a></h2>${prose(5)}`],
    [
      'Chinese',
      '/x',
      `<h1>市议会决定重建码头</h1>${prose(6, '市议会周二投票决定重建北码头，该码头自秋季以来已两次因风暴关闭。')}`,
    ],
    [
      'Hebrew',
      '/כתבה',
      `<h1>המזח ייבנה מחדש</h1>${prose(7, 'מועצת הנמל החליטה ביום שלישי לבנות מחדש את המזח הצפוני, שנסגר פעמיים מאז הסתיו בגלל סערות.')}`,
    ],
    [
      'subheadings that link to other sites',
      '/gifts',
      `<article><h1>Gifts</h1>${times(9, (n) => `<h2><a href="https://shop.test/the-best-gift-of-all-${n}">Gift ${n} for sailors</a></h2>${prose(1)}`)}</article>`,
    ],
    ['short paragraphs', '/x', `<h1>A talk</h1>${prose(16, 'Because the tide was high that day.')}`],
    [
      'sections with pictures that can be enlarged',
      '/x',
      `<h1>Pier vote</h1>${times(4, (n) => `<div><h2>The pier in year ${n}</h2><a href="/${n}.jpg"><img></a>${prose(2)}</div>`)}`,
    ],
    ['a story about terms', '/2026/03/01/terms', `${DATED}<h1>Terms</h1>${prose(5)}`],
    ['a wrapper with a misleading class', '/x', `<div class="sidebar"><h1>Pier vote</h1>${prose(5)}</div>`],
    ['a two-letter address', '/a1', `${OG_ARTICLE}${DATED}<h1>Pier vote</h1>${prose(5)}`],
    ['a category’s folder', '/category/pier-vote', `${OG_ARTICLE}${DATED}<h1>Pier vote</h1>${prose(5)}`],
  ])('an article: %s', (_, path, html) => expect(classify(html, path)).toMatchObject({ kind: 'article' }));

  test.each([
    ['a front page that calls itself an article', '/', `${OG_ARTICLE}${DATED}${prose(6)}${teasers(3, 1)}`],
    ['a front page that needs scripts', '/', '<p>Loading…</p>'],
    [
      'a section that calls itself an article',
      '/world',
      `${OG_ARTICLE}${DATED}${DECLARED}<h1>World</h1>${teasers(8, 1)}`,
    ],
    ['long teasers', '/world', `<h1>World</h1>${teasers(8, 6)}`],
    ['whole posts', '/blog', `${OG_ARTICLE}${teasers(3, 20)}`],
    [
      'teasers in one article element',
      '/world',
      `<article><h1>World</h1>${times(6, (n) => `<h2>${headline(n)}</h2>${prose(5)}`)}</article>`,
    ],
    [
      'plain links with a line each',
      '/world',
      `<article><h1>World</h1>${times(9, (n) => `<p>${headline(n)}</p>${prose(2)}`)}</article>`,
    ],
    ['a section with no story yet', '/world', '<nav><a href="/world">World</a></nav><h1>World</h1><p>Nothing yet.</p>'],
    ...['<a class="overlay" href="/n#"></a>', '<a href="/n#"><img alt=""></a>'].map((link) => [
      `cards whose link has no words: ${link}`,
      '/world',
      `<h1>World</h1>${times(6, (n) => `<div><h3>Headline ${n} about the harbour</h3>${prose(2)}${link.replace('#', `${n}`)}</div>`)}`,
    ]),
    ['one teaser', '/world', teasers(1, 1)],
    ['one long teaser', '/world', `<h1>World</h1>${teasers(1, 6)}`],
    [
      'teasers with short headlines',
      '/world',
      `<h1>World</h1>${times(6, (n) => `<article><h2><a href="/n${n}">Pier ${n}</a></h2>${prose(3)}</article>`)}`,
    ],
    [
      'teasers with only a link to read on',
      '/world',
      `<h1>World</h1>${times(6, (n) => `<article><h2>Pier ${n}</h2>${prose(3)}<a href="/n${n}">Read on</a></article>`)}`,
    ],
    [
      'an address like a story’s',
      '/the-harbour-and-its-ferries',
      `${OG_ARTICLE}<h1>Harbour</h1>${prose(1)}${teasers(6, 1)}`,
    ],
    ['a long introduction', '/harbour', `<h1>Harbour</h1>${prose(5)}${teasers(10, 2)}`],
    [
      'a numeric address',
      '/list?id=4',
      `<ul>${times(9, (n) => `<li><a href="/show?id=${n}0">Headline ${n} about the harbour</a>`)}</ul>`,
    ],
    [
      'markup for each teaser',
      '/world',
      `${jsonLd([1, 2].map((n) => ({ '@type': 'NewsArticle', headline: `H${n}`, datePublished: '2026-03-01' })))}${teasers(2, 2)}`,
    ],
    ['a tag with a description', '/tag/pier', `<h1>Pier</h1>${prose(5)}${teasers(2, 1)}`],
    ['a section on privacy', '/privacy', `<h1>Privacy</h1>${teasers(5, 1)}`],
  ])('a list: %s', (_, path, html) => expect(classify(html, path)).toMatchObject({ kind: 'list' }));

  test.each([
    ['about', '/about', `${OG_ARTICLE}${DATED}<h1>Our paper</h1>${prose(30)}`],
    ['privacy', '/privacy', `<h1>How we use your data</h1>${prose(30)}`],
    ['terms at a numeric address', '/show?id=3', `<h1>Terms of use</h1>${prose(30)}`],
    ['German', '/?page_id=3', `<h1>Datenschutzerklärung</h1>${prose(30)}`],
    [
      'a page in the menu, in a language with no word list',
      '/meista',
      `<nav><a href="/meista">Meistä</a></nav><h1>Meistä</h1>${prose(30)}`,
    ],
    ['a form', '/x', '<h1>Welcome back</h1><form><input name="user"></form>'],
    ['nothing', '/2026/03/01/pier', ''],
  ])('neither: %s', (_, path, html) => expect(classify(html, path)).toMatchObject({ kind: 'other' }));

  test('a feed’s entry tips the balance, but does not make a list an article', () => {
    const entry = { isListed: true, title: null, author: null, publishedAt: null };
    const brief = '<h1>Pier vote</h1><video></video>';
    expect(classify(brief).kind).toBe('other');
    expect(classifyPage(brief, `${ORIGIN}/x`, entry)).toMatchObject({ kind: 'article', why: 'a feed lists it' });
    expect(classifyPage(teasers(9, 1), `${ORIGIN}/x`, entry).kind).toBe('list');
  });
});

describe('the kind of a page’s content', () => {
  const picks = times(6, (n) => `<h2>${headline(n)}</h2>${prose(3)}`);
  const posts = times(3, (n) => `<div class="post"><b>User ${n}</b> <time>2026-03-0${n}</time>${prose(3)}</div>`);
  test.each([
    ['article', '/best-small-boats-this-year', `<h1>Best small boats</h1>${prose(2)}${picks}`],
    ['article', '/news/council-cuts-bus-services', `<h1>Buses are cut</h1>${prose(5)}`],
    [
      'other',
      '/blue-canvas-deck-chair',
      `${meta('og:type', 'product')}<h1>Deck chair</h1><p>$49</p><button>Add to basket</button>${prose(5)}`,
    ],
    ['other', '/threads/pump-will-not-start', `<h1>Pump will not start</h1>${posts}`],
    ['other', '/services/boat-care-in-winter', `<h1>Boat care</h1>${prose(6)}`],
  ])('makes an %s of %s', (kind, path, html) => expect(classify(html, path).kind).toBe(kind));
});

test.each(['/b/77', '/p/77'])(
  'a brief with a headline on a list is an article at %s, as in a shop’s folder',
  (path) => {
    const kindOf = (more) => classifyPage(`<h1>Pier vote</h1>${prose(2)}${more}`, ORIGIN + path, undefined, true).kind;
    expect(kindOf('')).toBe('article');
    expect(kindOf(`${meta('og:type', 'product')}<p>$49</p><button>Add to basket</button>`)).toBe('other');
  },
);

describe('metadata', () => {
  const read = (html: string, path = '/x') => readMetadata(html, ORIGIN + path);
  const under = (html: string) => `<h1>Pier vote</h1>${html}${prose(3)}`;

  test.each([
    ['<title>Pier vote | Harbour Post</title><h1>Pier vote</h1>', 'Pier vote'],
    ['<title>Harbour Post: Pier vote</title><header><h1>Harbour Post</h1></header><h1>Pier vote</h1>', 'Pier vote'],
    [
      '<title>Council votes on the pier - Post</title><h1>Post</h1><h2>Council votes on the pier</h2>',
      'Council votes on the pier',
    ],
    ['<title>Council votes on the pier - Harbour Post</title>', 'Council votes on the pier'],
    [`${meta('og:site_name', 'The Harbour Post')}${meta('og:title', 'Pier - The Harbour Post')}`, 'Pier'],
    [`${meta('og:title', 'The pier vote - what it means')}`, 'The pier vote - what it means'],
    ['<title>Fish &amp; chips</title><svg><title>Icon</title></svg>', 'Fish & chips'],
    ['<title>市议会决定重建码头_港口新闻</title>', '市议会决定重建码头'],
    ['<title>Rules - Harbour Manual Version 2.4</title><p>Harbour Manual Version 2.4</p><h1>Rules</h1>', 'Rules'],
    ['<title>Tides | Harbour Manual 2</title><h1>Harbour Manual 2</h1><p>Tides</p><h2>Tides</h2>', 'Tides'],
    ['<title>Tides (Harbour Manual 2.4)</title><h3>4.1 Tides</h3>', '4.1 Tides'],
    ['<title>Gauge: Class List</title><div>Gauge</div><div>Class List</div>', 'Class List'],
    ['<title>tide(1)</title><h1>NAME</h1><h1>SYNOPSIS</h1><h1>BUGS</h1>', 'tide(1)'],
    ['<h1>Use<a href="#use">¶</a></h1>', 'Use'],
    [
      `${meta('og:title', 'Pier repairs: cost and dates')}<h1>Old pier gets its repairs</h1>`,
      'Old pier gets its repairs',
    ],
    [`${meta('og:title', 'The pier will close')}<h1><b>Harbour</b> The pier will close</h1>`, 'The pier will close'],
    ['<p>Nothing</p>', null],
  ])('the title of %s', (html, title) => expect(read(html).title).toBe(title));

  test.each([
    [
      jsonLd([
        { '@type': ['NewsArticle'], author: [{ '@id': '#a' }, 'Second Writer'] },
        { '@id': '#a', name: 'First Writer' },
      ]),
      'First Writer, Second Writer',
    ],
    ['<script type="application/ld+json">{"@type":"Article","author":"Example\nWriter",}</script>', 'Example Writer'],
    [
      `${meta('article:author', 'https://social.example/writer')}${under('<p>By Example Writer | 1 March 2026</p>')}`,
      'Example Writer',
    ],
    [
      under('<div class="byline">By <a rel="author" href="/w">Example Writer</a>, harbour desk</div>'),
      'Example Writer',
    ],
    [under('<p>Von Beispiel Redaktion, 1. März 2026</p>'), 'Beispiel Redaktion'],
    [under('<p>1 March 2026, <a href="/author/writer/">Example Writer</a></p>'), 'Example Writer'],
    [under('<p><a href="/author/writer/">More from this writer</a></p>'), null],
    [under('<p class="byline">Текст: Иван Примеров</p>'), 'Иван Примеров'],
    [under('<p>Von Beispiel Redaktion publiziert am 1. März 2026</p>'), 'Beispiel Redaktion'],
    [under('<p>By Tuesday the pier was closed.</p>'), null],
    [`${under('')}<div class="comments"><span itemprop="author">A Reader</span></div>`, null],
  ])('the author in %s', (html, author) => expect(read(html).author).toBe(author));

  const MASTHEAD = '<header><time datetime="2026-12-25">Today</time></header>';
  test.each([
    [under('<time datetime="2026-03-01T10:00:00+02:00">Sunday</time>'), '2026-03-01T08:00Z'],
    [MASTHEAD + under('<time datetime="2026-03-01">Sunday</time>'), '2026-03-01'],
    [
      under(
        '<p>Updated <time datetime="2026-03-05">Thursday</time></p><p>Published <time datetime="2026-03-01">Sunday</time></p>',
      ),
      '2026-03-01',
    ],
    [under('<p>March 1, 2026 at 9:30 a.m. EST</p>'), '2026-03-01T14:30Z'],
    [under('<p>Published July 1, 2026 at 9:30 a.m. ET</p>'), '2026-07-01T13:30Z'],
    [under('<p>Publié le 1 mars 2026, 10:30 et lu 12 fois</p>'), '2026-03-01'],
    [under('<p>2026. március 1.</p>'), '2026-03-01'],
    [`<html lang="hu">${under('<span class="date">26.03.01</span>')}`, '2026-03-01'],
    [under('<span class="date">1 марта 2026</span>'), '2026-03-01'],
    [under('<p>1 de marzo de 2026</p>'), '2026-03-01'],
    [under('<p>2026年3月1日</p>'), '2026-03-01'],
    [under('<p>١ مارس ٢٠٢٦</p>'), '2026-03-01'],
    [under('<p>01.03.2026</p>'), '2026-03-01'],
    [under('<p>01/03/2026</p>'), null],
    [`${under('<p>1 March 2026</p>')}<div>A reader, <time datetime="2026-03-04">later</time></div>`, '2026-03-01'],
    [MASTHEAD + under(''), null],
    [`<div class="date">25 December 2026</div><nav>Home</nav>${under('')}`, null],
    [under('<p>It opened on 4 May 1946.</p>'), null],
    [`${under('')}<ul><li>${headline(1)} <time datetime="2026-02-01">Feb</time></ul>`, null],
    [`<h1>Pier vote</h1>${prose(1)}<ul><li>${headline(1)} <time datetime="2026-02-01">Feb</time></ul>`, null],
    [`${under('')}<aside><time itemprop="datePublished" datetime="2026-02-01"></time></aside>`, null],
    [
      jsonLd(
        ['/y', '/x'].map((url, n) => ({ '@type': 'Article', url, headline: url, datePublished: `2026-03-0${n + 1}` })),
      ),
      '2026-03-02',
    ],
    [meta('article:published_time', '1970-01-01T00:00:00Z'), null],
  ])('the date in %s', (html, date) => expect(read(html).publishedAt).toBe(date && Date.parse(date)));

  const SITE = '<title>Harbour Notes</title><header><h1><a href="/">Harbour Notes</a></h1></header>';
  const TIME = '<time datetime="2026-03-01">Sunday</time>';
  const post = (heading: string) => `<div>${heading}${TIME}${prose(3)}<p><a href="/tag/sea">Sea</a></p></div>`;
  test.each([
    ['an h1 that links to its page', `<title>Blog</title>${post('<h1><a href="/x">Pier vote</a></h1>')}`],
    ['a link around the h1', SITE + post(`<a href="${ORIGIN}/x?utm_source=own"><h1>Pier vote</h1></a>`)],
    ['an h2 that links to its page', SITE + post('<h2><a href="/x">Pier vote</a></h2>')],
    ['the same, named by the title', `<title>Pier vote - Notes</title>${post('<h2><a href="x">Pier vote</a></h2>')}`],
    ['an h2 under a title that every page has', SITE + post('<h2>Pier vote</h2>')],
    [
      'an h1 in a header, and the story again among the latest',
      `<header><h1>Pier vote</h1>${TIME}</header>${prose(3)}<h3><a href="/x">Latest: the pier</a></h3>${prose(1)}`,
    ],
  ])('a post is named and dated by %s', (_, html) =>
    expect(read(html)).toMatchObject({ title: 'Pier vote', publishedAt: Date.parse('2026-03-01') }),
  );

  test('neither another post’s heading nor a subheading names the page', () => {
    const other = read(SITE + post('<h2><a href="/y">Pier vote</a></h2>'));
    expect(other).toMatchObject({ title: 'Harbour Notes', publishedAt: null });
    expect(read(`<title>Pier vote</title><h2>Introduction</h2>${prose(3)}`).title).toBe('Pier vote');
  });

  test('a title that the address repeats wins over the heading of a section', () => {
    expect(read('<title>Data.Tide</title><h1>Documentation</h1>', '/Data-Tide.html').title).toBe('Data.Tide');
  });

  test('the feed comes after the page, and the address after the feed', () => {
    const entry = { isListed: true, title: 'Listed', author: 'Feed Writer', publishedAt: Date.UTC(2026, 2, 4, 8) };
    const url = `${ORIGIN}/2026/03/03/pier`;
    expect(readMetadata(DATED, url, entry)).toEqual({
      title: 'Listed',
      author: 'Feed Writer',
      publishedAt: Date.UTC(2026, 2, 1, 8),
      language: null,
    });
    expect(readMetadata('', url, entry).publishedAt).toBe(entry.publishedAt);
    expect(readMetadata('', url).publishedAt).toBe(Date.UTC(2026, 2, 3));
    expect(read('', '/2026/03/pier').publishedAt).toBeNull();
  });

  test.each([
    ['<html lang="PT-br">', 'pt-BR'],
    [`<html lang="{{lang}}">${meta('og:locale', 'de_AT')}`, 'de-AT'],
    ['<html>', null],
  ])('the language of %s', (html, language) => expect(read(html).language).toBe(language));
});

describe('links', () => {
  const roles = (html: string, path: string) =>
    classify(html, path).links.map(({ url, role }) => `${role} ${url.replace(ORIGIN, '')}`);
  const latest = (html: string) =>
    classify(html, '/').links.flatMap(({ role, latestAt }) =>
      role === 'article' ? [latestAt && new Date(latestAt).toISOString().slice(0, 13)] : [],
    );

  test('a short headline is a story’s where it is set like the others', () => {
    const posts = times(3, (n) => `<h2><a href="/blog/pier${n}/">The council votes on pier ${n}</a></h2>`);
    const html = `<h2><a href="/sport/">Sport</a></h2>${posts}<h2><a href="/blog/moved/">Moved</a></h2><a href="/posts/snow">Snow</a>`;
    expect(roles(html, '/').filter((role) => !role.includes('pier'))).toEqual([
      'section /sport/',
      'article /blog/moved/',
      'article /posts/snow',
    ]);
  });

  test('a list’s links are placed by address and markup', () => {
    const html = `<link rel="alternate" type="application/rss+xml" href="/f"><nav><a href="/sport">Sport</a><a href="/u">Sign in</a></nav>
      <a href="/n1#top"><img></a><h2><a href="/n1">Council votes on the pier</a></h2><a rel="tag" href="/t/pier">pier</a><a href="mailto:a@post.example">Write</a>
      <a href="?page=1">1</a><a href="?page=3">3</a><a href="?page=9">9</a>`;
    expect(roles(html, '/world?page=2')).toEqual([
      'feed /f',
      'section /sport',
      'other /u',
      'article /n1',
      'archive /t/pier',
      'section /world?page=1',
      'next /world?page=3',
      'archive /world?page=9',
    ]);
  });

  test.each([
    '<a rel="next" href="/more">»</a>',
    '<a href="/more">下一页</a>',
    '<div class="pager"><a class="next" href="/more"></a></div>',
  ])('%s is the next page', (html) => {
    expect(roles(teasers(2, 1) + html, '/world').at(-1)).toBe('next /more');
  });

  test('a story’s own copies and further pages lead nowhere, and the next story is a story', () => {
    const html = `${DATED}<h1>Pier</h1>${prose(5)}<a href="?print=1">Print</a><a href="?page=2">2</a><a rel="next" href="/2026/03/02/ferry">Next</a>`;
    expect(roles(html, '/2026/03/01/pier')).toEqual([
      'other /2026/03/01/pier?print=1',
      'other /2026/03/01/pier?page=2',
      'article /2026/03/02/ferry',
    ]);
  });

  test('base and canonical are resolved', () => {
    const { canonical, links } = classify(
      '<base href="/a/"><link rel="canonical" href="b?x=1&amp;y=2"><a href="c">c</a>',
    );
    expect([canonical, links[0]?.url]).toEqual([`${ORIGIN}/a/b?x=1&y=2`, `${ORIGIN}/a/c`]);
  });

  test.each([
    [
      times(2, (n) => `<li><time datetime="2026-03-0${n}T08:00Z"></time>${headline(n)}`),
      ['2026-03-01T08', '2026-03-02T08'],
    ],
    [`<div><h2>${headline(1)}</h2><time datetime="2026-03-01T08:00"></time></div>`, ['2026-03-01T20']],
    [`<div><h2>${headline(1)}</h2><time datetime="2026-03-01"></time></div>`, ['2026-03-02T12']],
    [`<div><time datetime="2026-03-01"></time>${headline(1)}${headline(2)}</div>`, [null, null]],
    [`<div><h2>${headline(1)}</h2><p>It opened on <time datetime="1946-05-04">4 May 1946</time>.</p></div>`, [null]],
    [`<div><a href="/n1">Pier</a><time datetime="2020-03-01"></time></div><div>${headline(2)}</div>`, [null]],
    [
      '<a href="/2026/03/01/pier">a</a><a href="/2026/03/ferry">b</a><a href="/2003/pier-vote">c</a>',
      ['2026-03-02T12', '2026-04-01T12', null],
    ],
  ])('the time of a link can only err late: %s', (html, expected) => expect(latest(html)).toEqual(expected));
});

test('any markup at any address gives a well-formed result', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '<h1>',
      '</h1>',
      '<p>',
      '<nav>',
      '<article>',
      '</article>',
      '</a>',
      '<a href="',
      '">',
      '<!--',
      '<svg>',
      '<title>',
      '</title>',
      '<time>',
      '2026-03-01',
      '<base href="//',
      '<div class="byline">',
      '</div>',
      SENTENCE,
      headline(1),
      DECLARED,
      DATED,
    ),
    fc.string({ unit: 'binary' }),
    fc.webUrl({ withQueryParameters: true, withFragments: true }).map((url) => `<a href="${url}">`),
    fc
      .dictionary(
        fc.constantFrom('author', 'headline', 'url', '@graph', '@id', 'name', 'mainEntityOfPage', 'publisher'),
        fc.jsonValue(),
      )
      .map((data) => jsonLd({ '@type': 'Article', ...data })),
  );
  return fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), fc.oneof(fc.webUrl(), fc.string()), (pieces, url) => {
      const { links, metadata, why } = classifyPage(pieces.join(''), url);
      expect(why).not.toBe('');
      expect(metadata).toEqual(readMetadata(pieces.join(''), url));
      expect(Object.values(metadata).some((value) => value === '' || Number.isNaN(value))).toBe(false);
      expect(new Set(links.map((link) => link.url)).size).toBe(links.length);
      for (const link of links) expect(link.url).toMatch(/^https?:\/\/[^#]+$/);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test.for([
  [
    '"read on" under each teaser',
    (n) => `<article><h2>Ferry</h2>${prose(1)}<a href="/news/4821${n}">Weiter</a></article>`,
  ],
  ['a picture in a holder', (n) => `<article><a class="image-holder" href="/news/4821${n}"><img></a></article>`],
])('%s is no link to the next page', ([, teaser]) => {
  const { links } = classify(`${times(3, teaser)}<a href="/page/2/">Weiter</a>`, '/');
  expect(links.map(({ role }) => role)).toEqual(['article', 'article', 'article', 'next']);
});

test('a teaser’s short date starts with the year where the language has it so', () => {
  const teaser = (n) => `<article><h2>${headline(n)}</h2><span class="date">26.03.0${n}</span></article>`;
  const { links } = classify(`<html lang="ko">${times(3, teaser)}`, '/');
  expect(links.map(({ earliestAt }) => earliestAt)).toEqual([1, 2, 3].map((day) => Date.UTC(2026, 2, day)));
});

test('"Next" above and below a list may lead to two addresses', () => {
  const teasers = times(3, (n) => `<article><h2>${headline(n)}</h2></article>`);
  const { links } = classify(`<a href="/from/k7">Next</a>${teasers}<a href="/from/k7?end">Next</a>`, '/');
  expect(links.filter(({ role }) => role === 'next')).toHaveLength(2);
});

test('a teaser’s short date does not err early where the year may come first', () => {
  const teaser = (n) => `<article><h2>${headline(n)}</h2><span class="date">1${n}.03.26</span></article>`;
  const { links } = classify(`<html lang="ko">${times(3, teaser)}`, '/');
  expect(links.map(({ latestAt }) => latestAt >= Date.UTC(2026, 2, 11))).toEqual([true, true, true]);
});

test('"Weiter" under each of two teasers leads to their stories', () => {
  const teaser = (n) =>
    `<div><h2>Ferry ${n}</h2>${prose(1)}<a href="/news/ferry-${n}-returns-to-harbour">Weiter</a></div>`;
  expect(classify(times(2, teaser), '/').links.map(({ role }) => role)).toEqual(['article', 'article']);
});

test.for([
  ['/about/news/new-pier', 'article'],
  ['/about-us/press/new-pier', 'article'],
  ['/about/our-pier', 'other'],
])('a dated page at %s that a list gives a headline is: %s', ([path, kind]) => {
  const html = `<h1>A new pier</h1><p class="date">1 March 2026</p>${prose(5)}`;
  expect(classifyPage(html, ORIGIN + path, undefined, true).kind).toBe(kind);
});

test.for([
  ['/projects/', '<nav><a href="/projects">Projects</a></nav><h1>Projects</h1>'],
  ['/ueber-mich/', '<h1>Wer hier schreibt</h1>'],
  ['/pages/projects/', `${DECLARED}<nav><a href="/pages/projects/">Projects</a></nav><h1>Projects</h1>`],
])('the standing page %s is no article', ([path, start]) => {
  expect(classify(start + prose(5), path).kind).toBe('other');
});

describe('a post of one line with links to its neighbours', () => {
  const post = (names) =>
    `<h1>Away</h1><time datetime="2026-03-01">1 March 2026</time><p>Back in a few weeks, take care.</p><ul class="${names}">${times(2, (n) => `<li>${headline(n)}</li>`)}</ul>`;

  test('is an article where they are named as such', () => {
    expect(classify(post('links-nextprev'), '/blog/away/').kind).toBe('article');
  });

  test('is an article where a feed lists it', () => {
    const feed = { publishedAt: null, title: 'Away', author: null, isListed: true };
    expect(classifyPage(post('more'), `${ORIGIN}/blog/away/`, feed).kind).toBe('article');
  });
});
