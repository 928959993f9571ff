// Posts of a sentence or two, in the markup of common blog engines.
import { describe, expect, test } from 'vitest';
import { classifyPage } from '../../src/content/news/classify.ts';
import { jsonLd, p, read, SENTENCE, times } from '../support/extraction.ts';

const URL = 'https://blog.example/snow/';
const TIME = '<time class="published" datetime="2026-03-01T10:00:00Z">1 March 2026</time>';
const BRIEF = '<p>Snow fell in the night.</p>';
const LIST = '<ul><li>Boots</li><li>A lamp</li><li>Two pairs of socks</li></ul>';
const NAME = '<div><h1><a href="/">Harbour Notes</a></h1><h2>News from the quay</h2></div>';
const post = (body, after = '') =>
  `<title>Snow</title><article><h1>Snow</h1>${TIME}<div class="entry-content">${body}</div>${after}</article>`;
const readPost = (html) => read(html, true, URL);
const headlines = times(3, (n) => `<h2><a href="/pier-${n}/">A headline about the old pier, ${n}</a></h2>`);

describe('news mode', () => {
  test.each([
    ['article', 'a list under a dated heading', post(LIST)],
    [
      'article',
      'a post with its permalink',
      `<h1>Snow</h1>${LIST}${BRIEF}${p('Lead')}<a rel="bookmark" href="/snow/">#</a>`,
    ],
    [
      'article',
      'a post beside the titles of its neighbours',
      post(LIST, `<div class="post-navigation">${headlines.replaceAll('h2', 'div')}</div>`),
    ],
    [
      'article',
      'a line under a plain byline',
      '<h1>Snow</h1><p>written by Mara Quill on 2026-03-01</p><p>It fell.</p>',
    ],
    [
      'list',
      'links under a plain byline',
      `<h1>Albums</h1><p>Created by Mara Quill on 1 March 2026</p>${times(6, (n) => `<p><a href="/albums/${n}/">Day ${n}</a>`)}`,
    ],
    ['other', 'a line under a plain date', '<h1>Hours</h1><p>As of 2026-03-01</p><p>9 to 5</p>'],
    [
      'article',
      'a line beside the box of its details',
      `<main><nav>${TIME}<div>in <a href="/category/sea/">Sea</a></div></nav><h1>Snow</h1><p>It fell.</p></main>`,
    ],
    ['other', 'a list with no date', `<h1>Snow</h1>${LIST}`],
    [
      'list',
      'dated entries with short names',
      `<h1>League</h1>${times(3, (n) => `<div>${TIME} <a href="/r${n}/">Round ${n}</a></div>`)}`,
    ],
    ['list', 'headlines under a date', `<h1>Snow</h1>${TIME}${headlines}`],
  ])('gives %s for %s', (kind, _, html) => expect(classifyPage(html, URL).kind).toBe(kind));

  test('takes a single post of WordPress for an article, also above a list of more posts', () => {
    const page = (names) => `<body class="${names}"><main><h1>Snow</h1>${BRIEF}${headlines}</main>`;
    const kinds = ['single single-post postid-7', 'page page-id-7'].map((names) => classifyPage(page(names), URL).kind);
    expect(kinds).toEqual(['article', 'list']);
  });

  test('takes a page in a folder of posts for an article, although a menu links to it', () => {
    const page = (path) => `<nav><a href="${path}">Snow</a></nav><h1>Snow</h1>${times(5, p)}`;
    const kinds = ['/posts/snow', '/club/snow'].map(
      (path) => classifyPage(page(path), `https://blog.example${path}`).kind,
    );
    expect(kinds).toEqual(['article', 'other']);
  });

  test('takes a post that is named "Page not found" for an article', () =>
    expect(classifyPage(`<body class="single-post postid-7"><h1>Page not found</h1>${BRIEF}`, URL).kind).toBe(
      'article',
    ));

  test('takes the last page of an index, with two whole posts, for a list', () => {
    const entry = (n) =>
      `<article><h1><a href="/pier-${n}/">A headline about the old pier, ${n}</a></h1>${TIME}${times(n === 1 ? 20 : 3, p)}</article>`;
    expect(
      classifyPage(
        `<title>Notes</title>${times(2, entry)}<div>Built on 2026-03-02</div>`,
        'https://blog.example/old.html',
      ).kind,
    ).toBe('list');
  });

  test.each([
    ['list', ''],
    ['article', times(5, p)],
  ])('gives %s for a heading above whole posts, of which one is long', (kind, own) => {
    const entry = (n) =>
      `<article><h2><a href="/blog/pier-${n}/">Pier ${n}</a></h2>${TIME}${times(n === 1 ? 20 : 3, p)}</article>`;
    const html = `<meta property="og:type" content="article"><main><h1>Blog</h1>${own}${times(2, entry)}</main>`;
    expect(classifyPage(html, 'https://blog.example/blog/2/').kind).toBe(kind);
  });

  test.each([
    ['no dates', '', ''],
    ['a date of its own', '<meta property="article:published_time" content="2026-03-02T10:00Z">', TIME],
  ])('takes a round-up with %s for an article', (_, head, time) => {
    const pick = (n) =>
      `<article><h2><a href="/reviews/the-boat-number-${n}">The fine boat number ${n}</a></h2>${time}${times(n === 1 ? 20 : 3, p)}</article>`;
    const html = `${head}<main><h1>Best boats</h1>${times(3, pick)}</main>`;
    expect(classifyPage(html, 'https://blog.example/best-boats').kind).toBe('article');
  });

  test('takes a section in a folder of posts for a list, although its markup describes an article', () => {
    const data = jsonLd({ '@type': 'Article', headline: 'Sport', datePublished: '2026-03-01T10:00:00Z' });
    const entry = (n) => `<li><a href="/articles/the-team-wins-its-match-${n}">The team wins its match number ${n}</a>`;
    const html = `${data}<main><h1>Sport</h1><ul>${times(8, entry)}</ul></main>`;
    expect(classifyPage(html, 'https://blog.example/articles/sport/').kind).toBe('list');
  });

  test('takes a brief post whose title is no heading for an article', () =>
    expect(classifyPage(`<div>Notes / Snow</div>${times(2, p)}`, 'https://blog.example/posts/snow/').kind).toBe(
      'article',
    ));

  test.each([
    ['article', '/2026/03/01/snow/'],
    ['other', '/2026/03/01/snow/picture/'],
    ['other', '/2026/03/01/pier-shut/'],
    ['other', '/events/2026/03/01/list/'],
    ['list', '/2026/03/01/'],
  ])('gives %s for a few words at %s', (kind, path) =>
    expect(classifyPage('<h1>Snow</h1><p>It fell.</p>', `https://blog.example${path}`).kind).toBe(kind),
  );

  test('takes a declared post of a few words in a folder of posts for an article, beside links to others', () => {
    const data = jsonLd({ '@type': 'BlogPosting', headline: 'Snow', datePublished: '2026-03-01T10:00:00Z' });
    const html = `${data}<h1>Snow</h1><p>It fell.</p>${headlines.replaceAll('h2', 'div')}`;
    expect(classifyPage(html, 'https://blog.example/posts/snow/').kind).toBe('article');
  });

  test('takes no cloud of tags for an article', () => {
    const html = post('<a href="/tags/sea/">sea</a>').replace('<h1>Snow', '<h1>Tags');
    expect(classifyPage(html, 'https://blog.example/tags/').kind).toBe('list');
  });
});

describe('a link to the front page tells which part of the title is the site’s name', () => {
  test.each([
    ['Harbour Notes - Snow', `${NAME}<h2><a href="/snow/">Snow</a></h2>`],
    ['Harbour Notes: Snow', `${NAME}<div class="title">Snow</div>`],
    ['Snow – Harbour Notes', '<nav><a href="../index.html">Harbour Notes</a></nav><header><h1>Snow</h1></header>'],
  ])('in %s', (title, top) =>
    expect(readPost(`<title>${title}</title>${top}${TIME}${BRIEF}`)).toMatchObject({
      title: 'Snow',
      publishedAt: '2026-03-01T10:00:00.000Z',
      text: '1 March 2026\n\nSnow fell in the night.',
    }),
  );
});

test('a post without a title does not get the site’s name', () =>
  expect(
    readPost(`<title>Harbour Notes</title><body class="single-post postid-7"><header>${NAME}</header>${p('A')}`).title,
  ).toBeNull());

test('a heading in the masthead is the title if the address spells it', () => {
  const html = `<title>First snow - Harbour Notes Online</title><header><h1>First snow</h1></header>${BRIEF}`;
  expect(read(html, true, 'https://blog.example/first-snow/').title).toBe('First snow');
});

test.each([
  ['Schnee über Nacht – ein Bericht', 'Schnee über Nacht – ein Bericht', '', 'schnee-uber-nacht-ein-bericht'],
  ['Opening hours', 'Opening hours | Quay Cafe', '', 'opening-hours-quay-cafe'],
  ['First snow', 'News from the quay: First snow', `${NAME}<div>First snow</div>`, 'First_snow.html'],
])('the address shows that %s is the headline in %s', (headline, title, top, path) =>
  expect(read(`<title>${title}</title>${top}${p('A')}`, true, `https://blog.example/${path}`).title).toBe(headline),
);

test('a byline in several parts, with a long name and a category, keeps its date', () => {
  const parts = [TIME, '—', 'by', '<a href="/author/u/">Dr. Ursula von der Heide</a>', '<a href="/walks/">Walks</a>'];
  const html = `<h1>Snow</h1><div>${parts.map((part) => `<div>${part}</div>`).join('')}</div>${p('A')}`;
  expect(readPost(html).publishedAt).toBe('2026-03-01T10:00:00.000Z');
});

describe('the text', () => {
  const FORM = `<div id="respond"><h3>Leave a reply</h3><form>${p('Notice')}<textarea></textarea></form></div>`;
  const BIO = `<div class="author-bio"><h2>By Mara</h2>${p('Biography')}</div>`;
  test.each([FORM, BIO])('leaves out a longer box beside it', (box) =>
    expect(readPost(post(BRIEF, box)).text).toBe('Snow fell in the night.'),
  );

  test.each(['<h1>Snow</h1>', '<h2><a href="/snow/">Snow</a></h2>'])('keeps short captions under %s', (heading) => {
    const pictures = times(
      3,
      (n) => `<figure><img src="${n}.jpg"><figcaption>The band plays tune ${n} again.</figcaption></figure>`,
    );
    const { kind, text } = readPost(post(BRIEF + pictures).replace('<h1>Snow</h1>', heading));
    expect([kind, text.match(/tune \d/g)]).toEqual(['article', ['tune 1', 'tune 2', 'tune 3']]);
  });

  test('leaves out the line of its tags, and keeps other short lines', () => {
    const labels = '<div><p>Posted</p><p>in</p><a rel="tag" href="/c/1">Sea</a></div>';
    expect(readPost(post(BRIEF, `${labels}<p>Town Hall</p>`)).text).toBe('Snow fell in the night.\n\nTown Hall');
  });

  test('keeps a story that lies beside a short lead', () =>
    expect(readPost(post(BRIEF, `<div class="post-info">${times(4, p)}</div>`)).text).toContain(`4 ${SENTENCE}`));

  test('keeps a section about advertising, and drops the label of an advert', () => {
    const { markdown } = readPost(
      post(`${p('A')}<h2>Layout</h2>${p('B')}<h2>Advertising</h2>${p('C')}<h4>Advertisement</h4>${p('D')}`),
    );
    expect(markdown.match(/^#.*/gm)).toEqual(['## Layout', '## Advertising']);
  });

  test('and the author are not those of the latest posts under it', () => {
    const name = 'wp-block-latest-posts';
    const teasers = times(
      3,
      (
        n,
      ) => `<li><a href="/pier-${n}/">A headline about the old pier, ${n}</a><div class="${name}__post-author">by Tom Reed</div>
        <time datetime="2026-04-0${n}">${n} April</time><div>Teaser ${SENTENCE}</div></li>`,
    );
    const html = post(
      `${p('Own')}<ul class="${name}">${teasers}</ul>`,
      '<footer><a rel="author" href="/mara/">Mara Quill</a></footer>',
    );
    expect(readPost(html)).toMatchObject({ author: 'Mara Quill', text: `Own ${SENTENCE}` });
  });
});

describe('the author', () => {
  const LONG = 'Prof. Dr. med. Karl-Heinz Müller-Lüdenscheidt';
  const meta = (name) => `<meta name="author" content="${name}">`;
  test.each([
    [LONG, `<p>by <a href="/kh/">${LONG}</a></p>`],
    [
      'Mara Quill, Tom Reed',
      `${meta('Mara Quill')}${meta('Tom Reed')}<div>Authors</div><p>Mara Quill</p><p>Tom Reed</p>`,
    ],
    ['Mara Quill', `${meta('Mara Quill')}${meta('Colorlib')}`],
    ['mquill', `${meta('mquill')}<div>Author</div><p>mquill</p>`],
    ['mquill', `${meta('mquill')}<div>Auteur·rice</div><p>mquill</p>`],
    ['Mara Quill', '<p>Written by Mara Quill as the Pilots’ Guide</p>'],
    [null, `<div>${TIME} · Eine Minute Lesezeit</div>`],
    ['Mara Quill', '<div>Mara Quill<!-- -->,<time datetime="2026-11-05">11/5/2026</time></div>'],
    ['Mara Quill', '<a title="Author" href="/m/">Mara Quill</a>'],
    ['Mara Quill, Tom Reed', '<p>By <a href="/author/m.html">Mara Quill</a> <a href="/author/t.html">Tom Reed</a></p>'],
    ['Mara Quill', '<p>By <a href="/author/m/">Mara Quill</a> <a href="/author/m/#bio">Full Bio</a></p>'],
    ['Mara Quill', '<p>By <a href="/author/m/">Mara</a> <a href="/author/m/">Quill</a></p>'],
    [null, '<p>Created by Chronicle v4.6</p>'],
    [null, '<ul><li><a href="#a">AUTHOR</a></li><li><a href="#s">SEE ALSO</a></li></ul>'],
  ])('is %s in %s', (author, line) => expect(readPost(`<h1>Snow</h1>${line}${p('A')}${p('B')}`).author).toBe(author));

  test.each([
    ['Mara Quill', ['Mara Quill']],
    [null, ['Mara Quill', 'Tom Reed']],
  ])('is %s where a distant menu has the bylines %j', (author, names) => {
    const menu = `<nav>${names.map((name) => `<div class="author">${name}</div>`).join('')}</nav>`;
    expect(readPost(`${menu}<main><h1>Snow</h1>${p('A')}${p('B')}</main>`).author).toBe(author);
  });

  test.each([
    ['Mara Quill, Tom Reed', 'md-post__authors', 'Maintainer', 'Tom Reed<br>Maintainer'],
    ['Mara Quill', 'md-post__authors', 'Alice Springs', ''],
    ['Mara Quill', 'byline', 'Photographer', 'Tom Reed'],
  ])('is %s where a menu’s %s has "%s" after the name', (author, names, role, next) => {
    const menu = `<nav><div class="${names}"><div>Mara Quill<br>${role}</div><div>${next}</div></div></nav>`;
    expect(readPost(`${menu}<main><h1>Snow</h1>${p('A')}${p('B')}</main>`).author).toBe(author);
  });

  test('is not the holder of a logo’s copyright', () =>
    expect(readPost(`<h1>Snow</h1>${p('A')}<footer>The logos are © Tom Reed</footer>`).author).toBeNull());

  test('is not the first of several holders of the copyright', () => {
    const authorOf = (notice) => readPost(`<h1>Snow</h1>${p('A')}<footer>${notice}</footer>`).author;
    expect([authorOf('© 2005 Tom Reed'), authorOf('© 2005 Tom Reed<br>© 2009 Anna Berg')]).toEqual(['Tom Reed', null]);
  });
});
