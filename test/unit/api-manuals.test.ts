// What generators of reference manuals write, in the smallest page that shows it.
import { describe, expect, test } from 'vitest';
import { DECLARED, p, prose, read, times } from '../support/extraction.ts';

const MANUAL = '<meta name="generator" content="Docutils 0.19">';
const at = (html, title = 'Pets') => read(`${MANUAL}<title>${title}</title>${html}`, true, 'https://m.example/a.html');
const DIAGRAM = `<svg class="pikchr">${times(3, (n) => `<text>WORD${n}</text>`)}</svg>`;

test.for([
  [
    'the name of a field that opens its row',
    '<table><tr><td>id<td>number<tr><td><button aria-label="expand">owner</button><td>object</table>',
    '| owner | object |',
  ],
  [
    'no button that copies a row',
    '<table><tr><td>Step<td>Command<tr><td><button>Copy</button><td>run</table>',
    '|  | run |',
  ],
  [
    'a method apart from its path',
    '<div><span class="verb">put</span><span class="path">/pets</span></div>',
    'put /pets',
  ],
  [
    'an optional parameter apart from its mark',
    '<h4>addTag(text<span class="signature-attributes">opt</span>)</h4>',
    'addTag(text opt)',
  ],
  [
    'pragmas without the dots that unfold them',
    '<pre>proc f() {.<span class="Other pragmadots">...</span><span>raises: []</span>.}</pre>',
    '{.raises: [].}',
  ],
  [
    'the import above the links to its sections',
    '<div id="short-nav"><dl><dd><code>import "errors"</code></dl><dl><dd><a href="#index">Index</a></dl></div>',
    '`import "errors"`',
  ],
  [
    'the sections that Texinfo lists as a menu',
    '<table class="menu"><tr><td><a href="c.html">Cats</a><td>&nbsp;&nbsp;<td valign="top">How to feed them</table>',
    'How to feed them',
  ],
  [
    'a property in a button, whose type only narrow screens hide',
    '<div><button class="flex" aria-expanded="false"><code>depth?</code><span class="max-xl:hidden">number</span></button></div>',
    '`depth?` number',
  ],
  [
    'a table without the hidden row that lwarp starts it with',
    '<table><tr style="display:none"><th>.<tr><td>Pet<td>Age<tr><td>Cat<td>3<tr><td>Dog<td>5</table>',
    '| Pet | Age |\n| ---',
  ],
  [
    'the footnote in a popover',
    '<p>Cats purr.<a class="footnote-ref" data-bs-content="&lt;p&gt;Not &lt;b&gt;all&lt;/b&gt; *do*.&lt;/p&gt;"><sup>1</sup></a></p>',
    'Cats purr.<sup>1</sup> (Not **all** \\*do\\*.)',
  ],
  [
    'the formulas of an algorithm',
    '<div class="ltx_listing"><div class="ltx_listingline">return <math alttext="n^{2}"><msup><mi>n</mi><mn>2</mn></msup></math></div></div>',
    'return $n^{2}$',
  ],
  [
    'no button whose words change with its state',
    '<p>Run it.</p><div><button><span class="copied:hidden">Copy</span><span class="idle:hidden">Copied</span></button></div>',
    'Run it.\n\nPets 1',
  ],
  [
    'the footnote in a sentence of LaTeXML',
    '<p>Cats purr.<sup>1</sup><span class="ltx_note_content"><sup class="ltx_note_mark">1</sup>Not all do.</span></p>',
    'Cats purr.<sup>1</sup> (Not all do.)',
  ],
  ['a footnote without the arrow to its own page', '<p>Not all do.<a href="a.html#fnref1">↩︎</a></p>', 'Not all do.\n'],
  [
    'the listings of LaTeXML',
    `<div class="ltx_listing ltx_lst_language_Python ltx_lstlisting"><div class="ltx_listing_data"><a href="data:,">⬇</a></div>${[
      'def f():',
      '',
      '&nbsp;&nbsp;<span class="ltx_lst_comment"># none</span>',
    ]
      .map(
        (line, n) =>
          `<div class="ltx_listingline"><span class="ltx_tag ltx_tag_listingline">${n + 1}</span>${line}</div>`,
      )
      .join('\n')}</div>`,
    '```python\ndef f():\n\n  # none\n```',
  ],
  ['the listings of HeVeA', '<div class="lstlisting"><b>def</b> f():\n  pass</div>', '```\ndef f():\n  pass\n```'],
  [
    'the listings of TeX4ht',
    `<pre>${['def f():', '  pass'].map((line, n) => `<span class="label"><a id="r${n}"></a>${n + 1}</span>${line}`).join('\n')}</pre>`,
    '```\ndef f():\n  pass\n```',
  ],
])('a manual gives %s', ([, html, expected]) => {
  expect(at(`<h1>Pets</h1>${html}${prose('Pets')}`).markdown).toContain(expected);
});

test('a paragraph above the heading stays within an `article`, and is a banner outside one', () => {
  const page = `${p('Above')}<h1>Pets</h1>${prose('Pets')}`;
  expect(at(`<article>${page}</article>`).text).toMatch(/^Above/);
  expect(at(page).text).toMatch(/^Pets 1/);
});

test('a numbered section stays above one that has the words of the title', () => {
  const syntax = '<h1>1. Syntax</h1><p><a href="s.html">create-stmt</a></p>';
  const page = `<p>CREATE</p>${syntax}<h1>2. The CREATE command</h1>${prose('Tables')}`;
  expect(at(page, 'CREATE').text).toContain('create-stmt');
});

test('a diagram of syntax gives its labels outside a manual too', () => {
  expect(read(`<h1>Detach</h1>${DIAGRAM}${p('Use')}`).text).toContain('WORD1 · WORD2 · WORD3');
});

test("the title is the chapter's where a menu bar shows the book's name", () => {
  const page = `<h1 class="menu-title">Pet Handbook</h1><main><h1>First steps</h1>${prose('Steps')}</main>`;
  expect(at(page, 'Setup - Pet Handbook').title).toBe('First steps');
});

test("a restaurant's menu is named by its heading", () => {
  expect(at(`<h1 class="menu-title">Lunch Menu</h1>${prose('Soup')}`, 'Quay Cafe - Lunch Menu').title).toBe(
    'Lunch Menu',
  );
});

test("the title is the page's where a toolbar links that to the front page", () => {
  const toolbar = '<div role="navigation"><h1><a href=".">Setup</a></h1></div>';
  expect(at(`${toolbar}<h1>Setup</h1>${prose('Steps')}`, 'Setup · Pet Handbook').title).toBe('Setup');
});

test('the title is not that of the template for a search', () => {
  const search = '<div class="has-results"><h1>results matching ""</h1></div><div class="no-results"></div>';
  expect(at(`${prose('Pets')}<div class="search-results">${search}</div>`).title).toBe('Pets');
});

test('a paragraph stays above the first of several sections', () => {
  expect(at(`${p('Above')}<h1>Cats</h1>${prose('Cats')}<h1>Dogs</h1>${prose('Dogs')}`, '').text).toMatch(/^Above/);
});

test('a bar of signs and places is left out, and a list of operators is not', () => {
  const bar = (...labels) =>
    `<table><tr>${labels.map((label) => `<td>[<a href="b.html">${label}</a>]`).join('')}</table>`;
  const textWith = (end) => at(`<h1>Pets</h1>${prose('Pets')}${end}`).text;
  expect(textWith(bar('&lt;&lt;', '&gt;&gt;', 'Top', 'Contents', '?'))).not.toContain('Top');
  expect(textWith(bar('&lt;&lt;', '&gt;&gt;', 'top', 'push'))).toContain('push');
});

test.for([
  '<meta name="generator" content="plasTeX">',
  '<p>This document was generated with <a href="https://code.example/Documenter.jl">Documenter.jl</a>.</p>',
])('a long page with %s keeps its lists of links', (sign) => {
  const modes = `<ul>${times(3, (n) => `<li><a href="b.html">Rounding mode ${n}</a>`)}</ul>`;
  const page = `<title>Pets</title><article><h1>Pets</h1>${prose('Pets', 10)}${modes}${prose('More', 10)}</article>`;
  expect(read(page + sign)).toMatchObject({ kind: 'documentation', text: expect.stringContaining('Rounding mode 2') });
});

test.for(['<div id="footnotes">', '<section class="ltx_bibliography">'])('a paper keeps its %s', (box) => {
  const paper = `${DECLARED}<div><h1>Pier shut</h1>${prose('Paper', 10)}</div>${box}<ol><li>Tides. Harbour Press, 1984.</ol>`;
  expect(read(paper)).toMatchObject({ kind: 'article', text: expect.stringContaining('Harbour Press') });
});

describe('a page by Doxygen', () => {
  const page = (title, line) =>
    read(
      `<meta name="generator" content="Doxygen 1.9.4"><title>${title}</title>
      <div id="titlearea"><table><tr><td><div id="projectname">Pets <span>2.4</span></div><div>A zoo in C++</div></table></div>
      ${line && `<div class="header"><div class="headertitle"><div class="title">${line}</div></div></div>`}
      <div class="contents">${p('Keep')}</div>`,
    );

  test.for([
    ['Pets: Member List', 'Cat Member List', 'Cat Member List'],
    ['Pets', 'Cat Class Reference', 'Cat Class Reference'],
    ['Pets: Cat', 'Cat<span class="mlabels"><span>abstract</span></span><div class="ingroups">Mammals</div>', 'Cat'],
    ['Pets: Class Members - Functions', '', 'Class Members - Functions'],
  ])('with the window title %j has its own name, and not the project’s banner', ([window, line, title]) => {
    expect(page(window, line)).toMatchObject({ title, text: expect.not.stringContaining('zoo') });
    expect(page(window, line).text).toContain('Keep');
  });
});

test.for([
  ['Pets Reference Manual : Cat', '<h1>Module <a href="type_Cat.html">Cat</a></h1>', 'Module Cat'],
  ['Gallery: Iceland', '<h1><a href="/blog/">Walking in Iceland</a></h1>', 'Gallery: Iceland'],
  ['', '<h1>NAME</h1><h1>SYNOPSIS</h1>', 'NAME'],
  ['', '<h1>NAME</h1><p>Pets::Cat - a cat</p><h1>SYNOPSIS</h1>', 'Pets::Cat - a cat'],
])('the title of a module with the window title %j', ([window, html, title]) => {
  expect(at(html + prose('Cats'), window).title).toBe(title);
});

test.for([
  '<hr>Next <a href="b.html">Previous</a> <a href="c.html">Contents</a>',
  '<hr><a href="b.html"><img src="n.png" alt="next"></a><br><b>Next:</b> <a href="b.html">Dogs</a> <b>Up:</b> <a href="c.html">All</a><address></address>',
])('a bar with no box is left out: %s', (bar) => {
  expect(at(`<h1>Pets</h1>${prose('Pets')}${bar}`).text).toMatch(/done\.$/);
});

test('a line that only starts with the words of a bar stays', () => {
  const line = '<hr><b>Up:</b> <a href="b.html">the lift</a> rises. <b>Next:</b> the doors open.';
  expect(at(`<h1>Pets</h1>${prose('Pets')}${line}`).text).toContain('the doors open');
});

test.for([
  ['<p><a href="../contributor/index.html">Developer Guide</a></p>', null],
  ['<p><a href="/contributor/mara-quill">Mara Quill</a></p>', 'Mara Quill'],
  ['<h2>Author Information</h2>', null],
  ['<h2>AUTHORS</h2><h2>POD ERRORS</h2>', null],
  ['<div class="fragment"><div class="line">author: i18n.tr</div></div>', null],
  ['<p>Author: "Mara Quill"</p>', 'Mara Quill'],
  ['<p>By Mara Quill and<br>others</p>', 'Mara Quill'],
])('the author of a manual with %s is %s', ([html, author]) => {
  expect(at(`<h1>Pets</h1>${html}${prose('Pets')}`).author).toBe(author);
});

test('a figure stays above a bar with no box', () => {
  const bar = '<b>Next:</b> <a href="b.html">Dogs</a> <b>Up:</b> <a href="c.html">All</a>';
  expect(at(`<h1>Pets</h1>${prose('Pets')}<img src="cat.png"><br>${bar}`).markdown).toMatch(/cat\.png\)$/);
});

test('a dated post is an article, whatever it says was generated', () => {
  const post = `<article><h1>Pier shut</h1><time>2026-03-01</time>${prose('Post', 20)}</article>`;
  expect(read(`${post}<footer>Generated with Pandoc</footer>`).kind).toBe('article');
});

test('another site may use the names of Doxygen’s boxes', () => {
  const masthead = '<div class="headertitle"><div class="title">Harbour News</div></div>';
  const page = `${masthead}<div id="titlearea"><h1>Pets</h1>${p('Intro')}</div>${prose('Pets')}`;
  expect(at(page)).toMatchObject({ title: 'Pets', text: expect.stringContaining('Intro') });
});

test('very many footnotes in popovers all keep their text', () => {
  const note = (n) =>
    `<p>Cats purr.<a class="footnote-ref" data-content="<b>Note ${n}</b> ${'and so on '.repeat(50)}">*</a></p>`;
  const { markdown } = at(`<h1>Pets</h1>${times(200, note)}`);
  expect(markdown).toContain('(**Note 1** and');
  expect(markdown).toContain('(Note 200 and');
});
