// What Sphinx, MkDocs, Jupyter and their themes and extensions write.
import { expect, test } from 'vitest';
import { DECLARED, prose, read, times } from '../support/extraction.ts';

const MANUAL = '<meta name="generator" content="Docutils">';
const TITLE = '<title>Pier shut</title>';

const inTheme = (html) =>
  `<div class="rst-content style-external-links"><div role="main" class="document" itemscope itemtype="http://schema.org/Article"><div itemprop="articleBody">${html}</div></div></div>`;

test.for(['<h1>Pier shut</h1>', ''])('a theme that declares every page an article is still a manual', (heading) => {
  const figure = '<figure><img src="a.png"><figcaption>The old pier</figcaption></figure>';
  const { kind, text } = read(TITLE + inTheme(heading + prose('Lead') + figure));
  expect(kind).toBe('documentation');
  expect(text).toContain('The old pier');
});

test('a story in that theme may still be declared in JSON-LD', () => {
  expect(read(TITLE + DECLARED + inTheme(`<h1>Pier shut</h1>${prose('Lead', 8)}`)).kind).toBe('article');
});

test("pydoctor's pages are a manual's", () => {
  expect(read('<meta name="generator" content="pydoctor 24"><h1>piers</h1><p>Tools.</p>').kind).toBe('documentation');
});

test("the site's footer goes from the main element of a short page", () => {
  const menu = `<nav>${times(40, (n) => `<a href="/${n}">Chapter ${n} of the book</a>`)}</nav>`;
  const pager = '<nav><a href="/1">The chapter before this one</a><a href="/3">The chapter after this one</a></nav>';
  const main = `<main>${pager}<article><h1>Pier shut</h1><p>Row.</p></article><footer><p>By Ann Lee</p><p>© 2026, Ann Lee</p></footer></main>`;
  expect(read(`${MANUAL}${TITLE}<div>${menu}${main}</div>`).text).toBe('Row.');
});

test('a footer that credits a map stays in the main element of a short page', () => {
  const menu = `<nav>${times(90, (n) => `<a href="/${n}">Chapter ${n} of the book</a>`)}</nav>`;
  const main = `<main><h1>Pier shut</h1>${prose('Lead', 3)}<footer><p>Source: the port. Map © Ann Lee</p></footer></main>`;
  expect(read(`${TITLE}<div>${menu}${main}</div>`).text).toContain('Source: the port.');
});

const markdownOf = (html) =>
  read(`${MANUAL}${TITLE}<main><h1>Pier shut</h1>${prose('Lead')}${html}</main>`)
    .markdown.replace(/^Lead .*/gm, '')
    .trim();
const CELL = '<pre>moor()</pre>';
const fenced = (language = '') => `\`\`\`${language}\nmoor()\n\`\`\``;

test.for([
  ["JupyterLab's counter", `<div class="jp-InputPrompt">In&nbsp;[3]:</div>${CELL}`, fenced()],
  ["an output's counter", `<div class="prompt output_prompt">Out[3]:</div>${CELL}`, fenced()],
  ['a counter that is set as code', `<div class="prompt"><div><pre>[ ]:\n</pre></div></div>${CELL}`, fenced()],
  ['a prompt with words', '<div class="prompt">Name a pier:</div>', 'Name a pier:'],
  ['a copy for the clipboard', `${CELL}<div class="clipboard-copy-txt">moor()</div>`, fenced()],
  ["a cell's language", `<div class="highlight-ipynb hl-python">${CELL}</div>`, fenced('python')],
  ['an output in colours', `<div class="highlight-myst-ansi">${CELL}</div>`, fenced()],
])('in a notebook, %s', ([, html, markdown]) => expect(markdownOf(html)).toBe(markdown));

test.for([
  '<b>depth</b><span class="classifier">float</span>',
  'depth <span class="classifier-delimiter">:</span> <span class="classifier">float</span>',
])('one colon stands between a parameter and its type', (term) => {
  expect(markdownOf(`<dl><dt>${term}</dt><dd>In metres.</dd></dl>`)).toBe('**depth : float**\n\nIn metres.');
});

const numbered = (html) =>
  `<div class="math"><span class="eqno">(2)<a class="headerlink" href="#e">¶</a></span>${html}</div>`;

test.for([
  ['a number', numbered('\\[h = 1\\]'), '$$\nh = 1 \\tag{2}\n$$'],
  ['a number and a picture', numbered('<img src="e.png" alt="h = 1">'), '$$\nh = 1 \\tag{2}\n$$'],
  [
    'a number and lines of its own',
    `<script src="mathjax.js"></script>${numbered('\\[\\begin{gather}h\\end{gather}\\]')}`,
    '(2)\n\n$$\n\\begin{gather}h\\end{gather}\n$$',
  ],
  ['the class of code', '<p>So <code class="language-math">h</code>.</p>', 'So $h$.'],
])('a formula with %s', ([, html, markdown]) => expect(markdownOf(html)).toBe(markdown));

const choice = (name) => `<input type="radio"><label>${name}</label>`;
const panel = (text) => `<div class="sd-tab-content"><p>${text}</p></div>`;

test.for([
  ['a rubric', '<p class="rubric">Examples</p>', '**Examples**'],
  [
    'tabs that each follow their label',
    `<div>${choice('Day')}${panel('Row.')}${choice('Night')}${panel('Wait.')}</div>`,
    '**Day**\n\nRow.\n\n**Night**\n\nWait.',
  ],
  [
    'no label that stands before the panels of others',
    `<div>${choice('Day')}${choice('Night')}${panel('Row.')}${panel('Wait.')}</div>`,
    'Day Night\n\nRow.\n\nWait.',
  ],
])('bold marks %s', ([, html, markdown]) => expect(markdownOf(html)).toBe(markdown));

test.for([
  [
    'a link from the source to its manual',
    '<pre><a class="viewcode-back" href="/api">[docs]</a>moor()</pre>',
    fenced(),
  ],
  ['a link from a heading to the contents', '<h2><a class="toc-backref" href="#id7">Tides</a></h2>', '## Tides'],
  ['a link from a term to itself', '<dl><dt id="ebb"><a href="#ebb">Ebb</a></dt></dl>', '**Ebb**'],
  [
    "the second title of a gallery's example",
    '<div><p><a href="/ebb">Ebb</a></p><div class="sphx-glr-thumbnail-title">Ebb</div></div>',
    '[Ebb](https://post.example/ebb)',
  ],
])('%s is left out', ([, html, markdown]) => expect(markdownOf(html)).toBe(markdown));

test('a block of code that is named as maths keeps its lines', () => {
  expect(markdownOf('<div><code class="language-math">a = b\nc = d</code></div>')).toBe('```math\na = b\nc = d\n```');
});

test("a blog's post is no manual for the class of its text", () => {
  const post = `<div class="rst-content" itemscope itemtype="http://schema.org/BlogPosting"><h1>Pier shut</h1>${prose('Lead', 8)}</div>`;
  expect(read(TITLE + post).kind).toBe('article');
});
