import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractPage } from '../../src/content/extract/extract.ts';
import { selectorProblem } from '../../src/content/extract/selectors.ts';

const PAGE_URL = 'https://post.example/news/pier';
const UNKNOWN = { title: null, author: null, publishedAt: null, language: null };
const SENTENCE =
  'The ferry company said on Monday that crossings, already slow, would stop until the dredging is done.';
const PROSE = `<p>${SENTENCE} ${SENTENCE}</p>`.repeat(4);
const PROSE_TEXT = Array(4).fill(`${SENTENCE} ${SENTENCE}`).join('\n\n');

const extract = (html, how = true, known = UNKNOWN) => extractPage(html, PAGE_URL, { extract: how }, known);
const select = (html, fields) => extractPage(html, PAGE_URL, { select: fields }, UNKNOWN);

describe('articles', () => {
  test('the story is kept, and what is around and within it is dropped', () => {
    const { article, problem } = extract(`<title>Ferries stop | Post</title><nav><a href="/">Home</a></nav><article>
      <header><h1>Ferries stop</h1><p>A summary of it all.</p></header><div class="postDate">3 March</div>
      <figure><img data-src="/pier.jpg" src="data:," alt="The pier"><figcaption>A caption</figcaption></figure>
      ${PROSE}<p>Advertisement</p><p style="display: none">Hidden</p><div class="share-bar">Share this</div>
      <h3>More on this</h3><ul><li><a href="/a">Another story about ferries</a></ul>
      <p><em>Follow us on <a href="https://social.example/">the web</a>.</em></p></article><footer>Contact</footer>`);
    expect(problem).toBeNull();
    expect(article).toEqual({
      ...UNKNOWN,
      kind: 'article',
      title: 'Ferries stop',
      text: PROSE_TEXT,
      markdown: `![The pier](https://post.example/pier.jpg)\n\n${PROSE_TEXT}`,
    });
  });

  test('labelled words within a sentence, and quoted posts, are part of the story', () => {
    const { text } = extract(`<div>${PROSE}<p>It opens on <span class="date">3 March</span> at noon.</p>
      <div class="social-embed"><blockquote><p>No boats today</p><a href="https://s.example/1">A skipper</a> wrote</blockquote></div>${PROSE}</div>`).article;
    expect(text).toContain('It opens on 3 March at noon.\n\nNo boats today');
  });

  test('the next story on a page that scrolls on is left out, and the parts of one story are not', () => {
    const next = `<article><h1>Bridge opens</h1>${PROSE.replaceAll('ferry', 'bridge').repeat(3)}</article>`;
    const read = (html) => extract(html, true, { ...UNKNOWN, title: 'Ferries stop' }).article.text;
    expect(read(`<main><article><h1>Ferries stop</h1>${PROSE}</article>${next}</main>`)).toBe(PROSE_TEXT);
    expect(read(`<main><article><h1>Ferries stop</h1></article>${next}</main>`)).toContain('The bridge company');
  });

  test('what is known wins', () => {
    const known = { title: 'Known', author: 'Example Writer', publishedAt: Date.UTC(2026, 2, 1), language: 'en' };
    expect(extract(`<h1>Other</h1>${PROSE}`, true, known).article).toMatchObject({
      ...known,
      publishedAt: '2026-03-01T00:00:00.000Z',
    });
  });

  test('the headline is not repeated in the text, nor its permalink in the title', () => {
    const html = `<main><h1>Use<a href="#use">¶</a></h1>${PROSE}</main>`;
    expect(extract(html).article).toMatchObject({
      title: 'Use',
      text: PROSE_TEXT,
    });
  });

  test.each(['', '<script>start()</script><div id="app"></div>'])('a page with no text says so: %s', (html) => {
    expect(extract(html)).toEqual({
      article: { ...UNKNOWN, kind: 'page', text: null, markdown: null },
      problem: 'no article text was found in the page',
    });
  });

  test.each([
    ['with a landmark', (inner) => `<div role="main"><h2>Use<a href="#use">¶</a></h2>${inner}</div>`],
    ['with none', (inner) => `<div><div>${inner}</div></div>`],
  ])('documentation %s keeps its code and tables', (_, wrap) => {
    const code = '<div class="highlight-sh"><div><pre><span class="comment"># go</span>\n  run</pre></div></div>';
    const table = '<table><tr><th>Flag<th>Use<tr><td><a href="/v">-v</a><td>Talk</table>';
    const html = `<nav>Contents</nav>${wrap(`<div><div>${PROSE}${PROSE}</div></div><div>${code}</div><div>${table}</div>`)}`;
    const { article } = extract(html);
    expect(article.markdown).toContain('```sh\n# go\n  run\n```\n\n| Flag | Use |');
    expect(article.text).toContain('Flag\tUse\n-v\tTalk');
    expect(article.text).not.toMatch(/Contents|¶/);
  });

  test('content and remove override the search', () => {
    const html = `<div>${PROSE}</div><p class="own">One <b>ad</b></p><p class="own">Two<i>!</i></p>`;
    expect(extract(html, { content: '.own', remove: ['b', 'i'] }).article.text).toBe('One\n\nTwo');
    expect(extract(html, { remove: '.own' }).article.text).toBe(PROSE_TEXT);
    expect(extract(PROSE, { content: '.gone' })).toMatchObject({
      article: { text: PROSE_TEXT },
      problem: expect.stringContaining('".gone" matches nothing'),
    });
  });

  test('whole keeps the entire body, less what remove names', () => {
    const html = `<nav>Menu</nav><h1>Ferries</h1>${PROSE}<p class="ad">Ad</p><footer>Foot</footer><script>x</script>`;
    const { article, problem } = extract(html, { whole: true, remove: '.ad' });
    expect([article.text, problem]).toEqual([`Menu\n\nFerries\n\n${PROSE_TEXT}\n\nFoot`, null]);
  });

  test('links are resolved against <base>', () => {
    const { article } = extract('<base href="/b/"><a href="c">d</a>', { whole: true });
    expect(article.markdown).toBe('[d](https://post.example/b/c)');
  });

  test.each([
    ['nodes', '<i>x</i>'.repeat(130_000), 130_000],
    ['text', 'x '.repeat(1_200_000), 1_200_000],
    ['depth', '<div><b>x'.repeat(5000), 5000],
    ['references', '&#120;'.repeat(300_000), 300_000],
    ['rows', `<table>${'<tr><td>x<td>y'.repeat(40_000)}</table>`, 40_000],
  ])('a page with very many %s gives all its text', (_, html, count) => {
    const { article, problem } = extract(`<nav><a href="/">Home</a></nav>${html}<p>The end.</p><footer>Foot</footer>`);
    expect(problem).toBeNull();
    for (const form of [article.text, article.markdown]) {
      expect([form.split('x').length - 1, form.includes('The end.'), form.includes('Home')]).toEqual([
        count,
        true,
        false,
      ]);
    }
  });

  test('where text and Markdown do not both fit in memory, the text is whole and the page says so', () => {
    const { article, problem } = extract(`${`<p>${'雪'.repeat(10_000)}`.repeat(550)}<p>The end.`);
    expect(article.text.endsWith('The end.')).toBe(true);
    expect(problem).toBe(
      `the page is so long that its Markdown ends after ${article.markdown.length.toLocaleString('en')} characters`,
    );
  });

  test('scripts and drawings do not count towards the size', () => {
    const html = `<script>${'x'.repeat(1_100_000)}</script><svg>${'<path d="M0"/>'.repeat(70_000)}</svg>${PROSE}`;
    expect(extract(html)).toMatchObject({ article: { text: PROSE_TEXT }, problem: null });
  });
});

describe('select', () => {
  const html = `<TITLE>Shop</TITLE><script type="application/ld+json">{"a":"<b>"}</script>
    <H1> Blue\n kettle<script>x()</script></H1><A HREF="../a%2Fb" DATA-Note=" x  y " title="a@b">c &amp; <b>d</b></A>
    <ul><li>Steel<li>1.5 l</ul><table><tr><td>1<td>2</table>`;
  test.each([
    ['h1', 'Blue kettle'],
    ['head > title', 'Shop'],
    ['a@href', '../a%2Fb'],
    ['a@DATA-note', 'x y'],
    ['a[title="a@b"]', 'c & d'],
    ['a@html', 'c &amp; <b>d</b>'],
    [['li'], ['Steel', '1.5 l']],
    ['ul', 'Steel 1.5 l'],
    ['table > tbody > tr > td:nth-child(2)', '2'],
    ['script[type$=json]', '{"a":"<b>"}'],
    ['.price', null],
    [['.price'], null],
    ['a@constructor', null],
  ])('%s', (selector, expected) => {
    expect(select(html, { field: selector })).toEqual({ fields: { field: expected }, problem: null });
  });

  test('a selector that takes too long costs only its own field', () => {
    expect(select('<p>a</p>'.repeat(9000), { slow: 'p:nth-last-child(2)', quick: 'p' })).toEqual({
      fields: { slow: null, quick: 'a' },
      problem: 'slow: a selector takes too long on this page',
    });
  });

  test('a page that is too large for one tree has no fields, and says so', () => {
    expect(select('<i>x</i>'.repeat(130_000), { field: 'i' })).toEqual({
      fields: { field: null },
      problem: expect.stringContaining('too large'),
    });
  });

  test.each(['', 'a[', 'a >', 'a,', 'p:nope', 'p::before', 'a@', '@href', '//div'])('"%s" is refused', (text) => {
    expect(selectorProblem(text, 'select')).toEqual(expect.any(String));
  });

  test('only select takes an attribute', () => {
    expect(selectorProblem('a:not(.b) > c@href', 'select')).toBeNull();
    expect(selectorProblem('a@href', 'css')).toContain('no @attribute');
  });
});

test('no soup of tags breaks the reader, or gets markup or a script link into the Markdown', () => {
  const names = 'html head body main article div p a b ul li table tr td th h1 br img svg math script title blockquote';
  const attributes = [
    '',
    ' href="javascript:x"',
    ' href=/a',
    ' class=share',
    ' colspan=9',
    ' hidden',
    ' src="http://["',
    '/',
  ];
  const name = fc.constantFrom(...names.split(' '));
  const piece = fc.oneof(
    fc.tuple(name, fc.constantFrom(...attributes)).map(([tag, rest]) => `<${tag}${rest}>`),
    name.map((tag) => `</${tag}>`),
    fc.constantFrom(SENTENCE, '&lt;script>', '\\', '[', '](', '!', '<!--', '-->', '<', '&', '\n'),
  );
  const property = fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
    const options = { extract: true, select: { all: ['*@html'] } };
    const { article, problem } = extractPage(pieces.join(''), PAGE_URL, options, UNKNOWN);
    expect(problem ?? '').toMatch(article.text === null ? 'no article text' : /^$|^no main content|^\d+% of/);
    expect(article.markdown?.replace(/\\.|<br>/g, '') ?? '').not.toMatch(/<[a-z/!]|\]\((?!https:)/);
  });
  return fc.assert(property, { seed: 5, numRuns: 400 });
});
