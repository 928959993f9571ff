// What R Markdown, Quarto, Typst and the makers of their tables write.
import { expect, test } from 'vitest';
import { DECLARED, prose, read, times } from '../support/extraction.ts';

const report = (html: string) =>
  read(`<meta name="generator" content="pandoc"><title>Pier shut</title><h1>Pier shut</h1>${html}`);

const paged = (json: string) =>
  `<p>Depths:</p><div data-pagedtable="false"><script data-pagedtable-source type="application/json">${json}</script></div>`;
const COLUMNS = [
  { label: [''], name: ['_rn_'] },
  { label: ['depth'], name: [1] },
];

test('a paged table is read from its data', () => {
  const data = [
    { 1: '<4', _rn_: 'East' },
    { 1: '__NA__', _rn_: 'West' },
  ];
  expect(report(paged(JSON.stringify({ columns: COLUMNS, data }))).markdown).toBe(
    'Depths:\n\n|  | depth |\n| --- | --- |\n| East | \\<4 |\n| West | \\<NA> |',
  );
});

test('a very long paged table keeps all of its rows, as lines', () => {
  const data = Array.from({ length: 11_000 }, (_, at) => ({ 1: '4', _rn_: `r${at}` }));
  expect(report(paged(JSON.stringify({ columns: COLUMNS, data }))).markdown).toMatch(/\nr10999\t4\n```$/);
});

test.for(['{', 'null', '{"columns":[null],"data":[null]}', '{"columns":1,"data":[]}'])('%s is no table', (json) => {
  expect(report(paged(json)).markdown).toBe('Depths:');
});

test.for(['distill', 'quarto-1.9'])("an article by %s keeps its captions and its margin's notes", (generator) => {
  const figure = '<figure><img src="a.png"><figcaption>Figure 1: Depths</figcaption></figure>';
  const body = `<h1>Pier shut</h1>${prose('Lead')}${figure}<aside>Built in granite.</aside>${prose('Rest')}`;
  const { kind, text } = read(`<meta name="generator" content="${generator}">${DECLARED}<main>${body}</main>`);
  expect(kind).toBe('article');
  expect(text).toContain('Figure 1: Depths\n\nBuilt in granite.');
});

test("the longest of a list's entries is not taken for the whole content", () => {
  const entry = (title: string, words: string) =>
    `<div class="post"><div class="body"><h3><a href="/p">${title}</a></h3><a href="/p">${words}</a></div></div>`;
  const list =
    entry('Closed', 'No boats.') +
    entry(
      'Dredging',
      times(9, (n) => `Berth ${n} is dug. `),
    );
  expect(report(`<div>${list}</div>`).text).toMatch(/^Closed\s+No boats\.\s+Dredging/);
});

test("the titles in a table's head go before it", () => {
  const head = '<tr><td colspan="2">Depths<tr><td colspan="2">At low water<tr><th>Berth<th>Metres';
  expect(report(`<table><thead>${head}<tbody><tr><td>East<td>4</table>`).markdown).toBe(
    'Depths\n\nAt low water\n\n| Berth | Metres |\n| --- | --- |\n| East | 4 |',
  );
});

test("the first row of a module's summary is no header", () => {
  const rows = '<tr><td>moor<td>Ties up.<tr><td>sail<td>Leaves.';
  expect(report(`<table class="autosummary longtable"><tbody>${rows}</table>`).markdown).toBe(
    '|  |  |\n| --- | --- |\n| moor | Ties up. |\n| sail | Leaves. |',
  );
});

const toggle = (sign: string, more = '') =>
  `<label class="margin-toggle${more}">${sign}</label><input type="checkbox" class="margin-toggle">`;

test.for([
  `${toggle('⊕')}<span class="marginnote">In May.</span>`,
  `${toggle('1', ' sidenote-number')}<span class="sidenote"><span class="sidenote-number">1</span> In May.</span>`,
  '<span class="column-margin margin-aside">In May.</span>',
])('a note in the margin is set apart from its sentence: %#', (note) => {
  expect(report(`<p>It shut${note} for good.</p>`).markdown).toBe('It shut (In May.) for good.');
});

test('a note in the margin that stands alone gets no brackets', () => {
  expect(report(`<p>${toggle('⊕')}<span class="marginnote">In May.</span></p>`).markdown).toBe('In May.');
});

test("a footnote's label starts its first paragraph", () => {
  const note =
    '<aside id="n" role="doc-footnote"> <span class="label">[1]</span> <p>In May.</p><p>Or June.</p></aside>';
  expect(report(`<p>It shut.</p>${note}`).text).toBe('It shut.\n\n[1] In May.\n\nOr June.');
});

test('a footnote in a numbered list does not repeat its number', () => {
  const notes = '<ol><li><a href="#m" role="doc-backlink"><sup>1</sup></a>In May.</li></ol>';
  expect(report(notes).markdown).toBe('1. In May.');
});

test("code has its language, and its file's name is no code", () => {
  const name = '<div class="code-with-filename-file"><pre><strong>tide.R</strong></pre></div>';
  expect(report(`${name}<pre class="r"><code>mean(h)</code></pre>`).markdown).toBe('**tide.R**\n\n```r\nmean(h)\n```');
});

test('the tabs of a slide have their names', () => {
  const row = '<ul class="panel-tabset-tabby"><li><a href="#t1">East</a><li><a href="#t2">West</a></ul>';
  expect(report(`${row}<div><div id="t1">Dry.</div><div id="t2">Deep.</div></div>`).markdown).toBe(
    '**East**\n\nDry.\n\n**West**\n\nDeep.',
  );
});

test.for([
  '<div id="rmd-source-code">LS0tCnRpdGxl</div>',
  '<div class="modal" id="quarto-embedded-source-code-modal" aria-hidden="true"><pre>## Berths</pre></div>',
  '<div><button class="btn dropdown-toggle" data-bs-toggle="dropdown">Code</button></div>',
  '<a role="button" id="quarto-back-to-top">Back to top</a>',
  '<div id="TOC"><ul><li><a href="#berths">Berths</a></ul></div>',
])("a report's tools are left out: %s", (tool) => {
  expect(report(`${tool}<h2 id="berths">Berths</h2>${prose('Lead')}`).text).toMatch(/^Berths\n\nLead 1/);
});

test('a caption that only screen readers skip is kept', () => {
  const figure =
    '<figure><img src="a.png" alt="The pier"><figcaption aria-hidden="true">The pier</figcaption></figure>';
  expect(report(figure + prose('Lead')).text).toMatch(/^The pier\n\nLead 1/);
});

test('a note in the margin keeps its own brackets', () => {
  expect(report('<p>It shut <span class="sidenote">(in May)</span>.</p>').markdown).toBe('It shut (in May).');
});

test('columns that repeat one value are no table', () => {
  const columns = Array.from({ length: 50 }, () => ({ name: 'a' }));
  expect(report(paged(JSON.stringify({ columns, data: [{ a: 'Deep' }] }))).markdown).toBe('Depths:');
});

test.for([
  '<table id="TOC"><tr><th>Berth<th>Carbon<tr><td>East<td>4</table>',
  '<div id="TOC"><h2>In this book</h2><ul><li>East<li>West</ul></div>',
  '<div id="TOC"><ul><li><a href="#b">Berths</a></ul><h2 id="b">Berths</h2><p>East is dry.</p>',
  '<p><label class="margin-toggle-label">East only</label></p>',
])('what is only named like a tool stays: %s', (html) => {
  expect(report(prose('Lead') + html).text).toContain('East');
});

test('a table that is all head takes no row of values for its header', () => {
  const rows = '<tr><th colspan="2">Boat<tr><td>Length<td>4 m<tr><td>Beam<td>2 m';
  expect(report(`<table><thead>${rows}</table>`).markdown).toMatch(/^\| Boat \| {2}\|\n/);
});

test("a section's title stays although it has the class of a menu's button", () => {
  const section =
    '<div><button class="faq-dropdown-toggle">Shipping</button><div class="collapse"><p>It is free over 50 EUR.</p></div></div>';
  expect(report(`${prose('Lead')}${section}${prose('Rest')}`).text).toContain('Shipping');
});
