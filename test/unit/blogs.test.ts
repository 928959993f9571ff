import { describe, expect, test } from 'vitest';
import { jsonLd, prose, read, SENTENCE, times } from '../support/extraction.ts';

const POST_URL = 'https://blog.example/ferries-stop/';
const H = '<h1>Ferries stop</h1>';
const DATE = '<time datetime="2026-03-01T10:00:00Z">1 March 2026</time>';
const TAGS = '<a href="/tags/sea/">Sea</a> <a href="/tags/work/">Work</a>';
const CODE = '<h2>Steps<a class="headerlink" href="#steps"></a></h2><pre>dredge --all\nsail</pre>';
const PUBLISHED = '2026-03-01T10:00:00.000Z';
const dateOf = (n) => `<time datetime="2026-02-0${n}">${n} February</time>`;
const linkTo = (n) => `<a class="name" href="/pier-${n}/">Keep the pier ${n}</a>`;
const kept = ({ text }) => text?.match(/Keep the pier \d/g) ?? [];

describe('an index of posts keeps every entry', () => {
  const AUTHOR = '<meta name="author" content="Mara Quill">';
  const entries = times(4, (n) => `<div>${linkTo(n)}<div>${dateOf(n)}</div>${prose('Summary', 3)}</div>`);
  const rows = times(4, (n) => `<div class="list-sort-row">${dateOf(n)} ${linkTo(n)}</div>`);
  test.each([
    ['on a later page', `${AUTHOR}<div class="recent-posts">${entries}</div>`, '/page/2/'],
    ['on the front page', `${AUTHOR}<div class="recent-posts">${entries}</div>`, '/'],
    ['under any address', `${AUTHOR}<h1>Notes</h1><div class="recent-posts">${entries}</div>`, '/notes/'],
    ['with code in its entries', `${entries}${CODE}`, '/notes/'],
    [
      'that is named for its order',
      `<div class="list-sort">${rows}</div><div>${prose('Blurb', 1)}</div>`,
      '/tags/sea/',
    ],
  ])('%s', (_, html, path) => {
    const article = read(html, true, `https://blog.example${path}`);
    expect(kept(article)).toHaveLength(4);
    expect(article).toMatchObject({ kind: 'listing', publishedAt: null, problem: null });
  });

  test.each(['<nav>', '<div>'])('where it is short, and has its pager in a %s', (tag) => {
    const list = times(3, (n) => `<div>${linkTo(n)}</div>`);
    const html = `<h1>Archive</h1><section>${list}${tag}<a rel="next" href="/page/2/">Drop</a></section>`;
    const article = read(html, true, 'https://blog.example/archive/');
    expect(kept(article)).toHaveLength(3);
    expect(article.text).not.toContain('Drop');
  });

  test('but a story under a ticker, or above teasers, is no index', () => {
    const story = `${H}<div>1 March</div>${prose('Story')}`;
    expect(read(`<div>${rows}</div><article>${story}</article>`).kind).not.toBe('listing');
    expect(read(`<article>${story}</article><div>${rows}</div>`).kind).not.toBe('listing');
    const byline = `<div>${DATE} ${linkTo(9)}</div>`;
    expect(read(`${H}${byline}${prose('Story', 12)}<div>${rows}</div>`).publishedAt).toBe(PUBLISHED);
    expect(read(`${H}<div>${DATE}</div>${prose('Brief', 1)}<div>${rows}</div>`).kind).not.toBe('listing');
  });
});

test('a short post keeps its text where its wrapper held a pager', () => {
  const html = `${H}<div><div><a href="/map.pdf">The new timetable</a></div><nav><a rel="prev" href="/a/">Older</a></nav></div>`;
  expect(read(html).text).toBe('The new timetable');
});

test('a page that is left with almost none of its text, and no sentence, gets a note', () => {
  const box = (n) => `<div class="related"><a href="/${n}">${'A headline about the harbour '.repeat(3)}</a></div>`;
  expect(read(`${H}<div>Latest</div>${times(3, box)}`).problem).toMatch(/^9\d% of the page's text was left out/);
});

describe('a post with code and permalinks', () => {
  const body = `${prose('Keep', 5)}${CODE}`;
  test.each([
    ['with an author', `<article>${H}<div class="meta">${DATE} by Mara Quill</div>${body}</article>`],
    ['with tags', `${H}<div class="meta">${DATE}</div>${body}<p>Filed under ${TAGS}</p>`],
  ])('is an article %s', (_, html) => {
    expect(read(html, true, POST_URL)).toMatchObject({
      kind: 'article',
      text: `${times(5, (n) => `Keep ${n}. ${SENTENCE}\n\n`)}Steps\n\ndredge --all\nsail`,
    });
  });

  test('is documentation with no writer and no tags, or at a manual’s address', () => {
    expect(read(`<article>${H}${DATE}${body}</article>`, true, POST_URL).kind).toBe('documentation');
    const html = `<article>${H}${DATE}${body}<p>${TAGS}</p></article>`;
    expect(read(html, true, 'https://blog.example/docs/ferries/').kind).toBe('documentation');
  });
});

test('a closing sentence that links to a tag is part of the story', () => {
  const html = `<article>${H}${DATE}${prose('Story')}<p>It is about <a href="/tags/sea/">the sea</a>.</p></article>`;
  expect(read(html).text).toMatch(/It is about the sea\.$/);
});

test.each([
  [
    '<figure class="highlight nginx"><table><tr><td class="code"><pre>gzip on;</pre></td></tr></table></figure>',
    'nginx',
  ],
  ['<figure class="highlight wide"><pre>gzip on;</pre></figure>', ''],
  ['<figure class="highlight plaintext"><table><tr><td><pre>gzip on;</pre></table></figure>', ''],
  ['<div class="highlight notranslate"><pre>gzip on;</pre></div>', ''],
])('the language of %s', (code, language) => {
  expect(read(`${H}${code}`).markdown).toBe(`\`\`\`${language}\ngzip on;\n\`\`\``);
});

test('an object that embeds nothing shows what it holds', () => {
  const html = `${H}<object><p>Keep</p></object><object data="/a.pdf"><p>Drop</p></object>`;
  expect(read(html).text).toBe('Keep');
});

describe('the date under the heading is the post’s own', () => {
  const FAR = '<a href="/older/">An older story about the harbour</a>';
  test.each([
    ['in a masthead with links', `<header><nav>${FAR}</nav>${H}<div>${DATE}</div></header>${prose('Story')}`],
    ['in a box that ends with a link', `${H}<div><div>${DATE}</div>${prose('Story')}<div>${FAR}</div></div>`],
  ])('%s', (_, html) => expect(read(html).publishedAt).toBe(PUBLISHED));

  test('but not in a teaser', () => {
    expect(read(`${H}<div><div>${DATE}</div><h2>${FAR}</h2>${prose('Summary', 1)}</div>`).publishedAt).toBeNull();
  });
});

test('a post’s header and footer are not the site’s, although no article element holds them', () => {
  const head = '<title>Notes - Ferries stop</title><header><h1><a href="/">Notes</a></h1></header>';
  const header = '<header><h2 class="entry-title"><a href="/ferries-stop/">Ferries stop</a></h2></header>';
  const html = `${head}<section>${header}<footer class="post-info">${DATE}<p>By Mara Quill</p></footer>${prose('Story')}</section>`;
  expect(read(html, true, POST_URL)).toMatchObject({
    title: 'Ferries stop',
    author: 'Mara Quill',
    publishedAt: PUBLISHED,
  });
});

describe('the title is not the site’s name', () => {
  test.each([
    ['where the address repeats a line', '<title>Harbour notes</title><div>Welcome</div><div>Fähren stoppen</div>'],
    ['where there is no title', '<h3>Fähren stoppen</h3>'],
    [
      'where the site has the h1',
      '<title>Fähren stoppen | Hafen</title><h1>Hafen</h1><div>Fähren stoppen</div><div>1.3.2026</div>',
    ],
  ])('%s', (_, html) => {
    const url = 'https://blog.example/faehren-stoppen/';
    expect(read(html + prose('Story'), true, url).title).toBe('Fähren stoppen');
  });

  test('where the site’s name is a line under the page’s heading', () => {
    const html = `<title>Harbour Rowing Club | Contact</title><h1>Contact</h1><p>Harbour Rowing Club</p>${prose('Story')}`;
    expect(read(html).title).toBe('Contact');
  });
});

test.each([
  [`${H}${prose('Story')}<p>本文作者：Mara Quill</p>`, 'Mara Quill'],
  [`${H}<div class="byline">Mara Quill 发布于 2026-03-01</div>${prose('Story')}`, 'Mara Quill'],
  [`${H}${prose('Story')}<footer>© 2026 Anna Quill Powered by steam</footer>`, 'Anna Quill'],
])('the author of post %#', (html, author) => expect(read(html).author).toBe(author));

test('a later page of an index keeps its entries, although their headlines are single words', () => {
  const entries = times(
    4,
    (n) => `<div><a href="/pier-${n}/">Keep</a><div>${dateOf(n)}</div>${prose('Summary', 2)}</div>`,
  );
  const article = read(`<meta name="author" content="Mara Quill">${entries}`, true, 'https://blog.example/page/2/');
  expect(article.text.match(/Keep/g)).toHaveLength(4);
});

test('a story with no heading is no listing, although its address is like an archive’s', () => {
  const html = `<article>${prose('Story', 6)}</article><h2>${linkTo(1)}</h2>`;
  expect(read(html, true, 'https://blog.example/2026/03/01/harbour-wall-page-5').kind).toBe('article');
});

describe('a post with comments', () => {
  const comment = (n) =>
    `<li class="comment"><a href="/ferries-stop/#comment-${n}">${dateOf(n)} 2026 at 9:00 in the morning</a>${prose('Drop', 2)}</li>`;
  const reply = '<h3>Leave a reply <a href="/ferries-stop/#respond">Cancel</a></h3>';
  const post = (rest) =>
    `${H}<div class="entry-content">${prose('Keep', 1)}</div><div><div>${DATE}</div><div>${TAGS}</div>${rest}</div>`;

  test.each([
    ['that are longer than it', `<ol class="commentlist">${times(6, comment)}</ol>`],
    ['that are yet to be written', reply],
  ])('%s keeps its date, and gets no note', (_, rest) => {
    const article = read(post(rest), true, POST_URL);
    expect(article).toMatchObject({ kind: 'article', publishedAt: PUBLISHED, problem: null });
    expect(article.text).toBe(`Keep 1. ${SENTENCE}`);
  });
});

test.each([
  '<div class="wp-block-cover"><img src="/a.jpg"><div><p>Keep this in mind.</p></div></div>',
  '<div><a href="/plan.pdf">Keep the timetable for the coming year</a> <a href="/plan.pdf">Download</a></div>',
  '<figure><table><tr><td>Bus<td>4<tr><td>Boat<td>7</table><figcaption>Keep count by hour</figcaption></figure>',
])('a story keeps %s', (block) => {
  const html = `<meta property="article:published_time" content="${PUBLISHED}"><meta name="author" content="Mara Quill">`;
  expect(read(`${html}<article>${H}${prose('Story')}${block}${prose('Story')}</article>`).text).toContain('Keep');
});

describe('a page with dated parts that is no index keeps its date', () => {
  const parts = (link) => times(4, (n) => `<div class="post"><h3>${link(n)}</h3>${dateOf(n)}${prose('Text', 2)}</div>`);
  const teasers = times(4, (n) => `<div><h3>${linkTo(n)}</h3>${dateOf(n)}</div>`);
  test.each([
    ['a brief story whose date is above its heading', `<article>${DATE}${H}${prose('Story', 2)}</article>${teasers}`],
    ['a brief story whose date is plain text', `${H}<p>Published 1 March 2026</p>${prose('Story', 2)}${teasers}`],
    ['a thread', H + parts((n) => `<a href="/u/${n}">harbour_master_${n}</a>`)],
    ['a live blog', H + parts((n) => `<a href="/ferries-stop/#p${n}">The update number ${n}</a>`)],
    ['a round-up', H + parts((n) => `<a href="https://other.example/${n}">The pick number ${n}</a>`)],
  ])('%s', (_, html) => expect(read(html, true, POST_URL).publishedAt).not.toBeNull());
});

test.each([
  '<p>Keep it: <a href="https://code.example/a/b/releases/tag/v2">version 2</a></p>',
  '<ul><li>Keep first: <a href="/tag/anna">Anna</a></li></ul>',
  '<table><tr><th>Place<th>Name<tr><td>1<td><a href="/tag/keep">Keep</a></table>',
])('a story keeps its end: %s', (end) => {
  expect(read(`<article>${H}<p>By Mara Quill, ${DATE}</p>${prose('Story', 6)}${end}</article>`).text).toContain('Keep');
});

describe('a post keeps what its editor’s blocks hold', () => {
  const DECLARED = jsonLd({ '@type': 'Article', author: 'Mara Quill', datePublished: PUBLISHED });
  const post = (body, after = '') =>
    read(`${DECLARED}<main><article>${H}${body}</article></main>${after}`, true, POST_URL);
  const card = (href) =>
    `<a href="${href}"><div><div>Keep the pier 1</div><div>What the divers found there</div></div></a>`;

  test.each([
    ['a card that links to a source', `<figure>${card('https://port.example/report')}</figure>`, 1],
    ['a card that links to a file', `<div>${card('/files/report.pdf')}</div>`, 1],
    ['no card that links to another post', `<figure>${card('/pier-1/')}</figure>`, 0],
    ['no call to sign up', '<div class="newsletter-callout"><p>Keep the pier 1</p></div>', 0],
    ['a task', '<ul class="task-list"><li><label><input type="checkbox">Keep the pier 1</label></ul>', 1],
    ['no option of a form', '<ul><li><label><input type="checkbox" name="a">Keep the pier 1</label></ul>', 0],
  ])('%s', (_, block, count) => expect(kept(post(`${prose('A')}${block}${prose('B')}`))).toHaveLength(count));

  test('and the picks of a round-up, although they follow its `article`', () => {
    const picks = times(4, (n) => `<div><h2>${linkTo(n)}</h2>${prose('Pick', 2)}</div>`);
    const html = `${DECLARED}<main><article>${H}<p>These are the best piers.</p></article><div>${picks}</div></main>`;
    expect(kept(read(html, true, POST_URL))).toHaveLength(4);
  });

  test('and not the longer teasers that follow a brief one', () => {
    const teasers = times(4, (n) => `<div><h3>${linkTo(n)}</h3>${prose('Teaser', 2)}</div>`);
    expect(post('<p>No ferry sails today.</p>', `<div>${teasers}</div>`).text).toBe('No ferry sails today.');
  });
});

test('an index does not take the author of its first entry', () => {
  const entries = times(4, (n) => `<div><h2>${linkTo(n)}</h2><p class="byline">By Mara Quill</p>${dateOf(n)}</div>`);
  expect(read(`<h1>Notes</h1>${entries}`, true, 'https://blog.example/notes/').author).toBeNull();
});
