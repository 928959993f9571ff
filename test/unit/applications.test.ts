// Pages that slide tools, converters, code viewers, report generators and web servers write.
import { describe, expect, test } from 'vitest';
import { DECLARED, jsonLd, p, prose, read, SENTENCE, times } from '../support/extraction.ts';

const at = (html, title = 'Bees') => read(`<title>${title}</title>${html}`, true, 'https://site.example/notes/a.html');
const markdownOf = (html) => at(`<h1>Bees</h1>${html}`).markdown.replaceAll('https://site.example', '');

describe('slides', () => {
  const framed = (html) => `<svg viewBox="0 0 16 9"><foreignObject>${html}</foreignObject></svg>`;

  test('are read within the SVG that scales them', () => {
    const slides = [
      framed('<section><h1>Winter</h1></section>'),
      framed('<section><h2>Damp</h2><p>It kills.</section>'),
    ];
    expect(at(slides.join(''), 'Winter')).toMatchObject({ title: 'Winter', markdown: '## Damp\n\nIt kills.' });
  });

  test('however long the talk is', () => {
    const { text } = at(times(6000, (n) => framed(`<section>${p(`Slide ${n}.`)}</section>`)));
    expect(text.match(/Slide \d+/g)).toHaveLength(6000);
  });

  test('unlike the parts of an icon', () => {
    expect(markdownOf(`<p>Tilt ${framed('<div>blur</div>')}`)).toBe('Tilt');
  });

  test('unlike a drawing with one such label', () => {
    expect(markdownOf('<p>Tilt</p><svg><desc>Sketch</desc><foreignObject><p>A</p></foreignObject></svg>')).toBe('Tilt');
  });

  test('keep a last one that has only links', () => {
    const last = '<section><h2>Suppliers</h2><ul><li><a href="/a">Fondant shop</a></ul></section>';
    const talk = at(`<meta name="author" content="Ada Reed"><h1>Bees</h1><section>${prose('A', 9)}</section>${last}`);
    expect([talk.kind, talk.text.split('\n').at(-1)]).toEqual(['article', 'Fondant shop']);
  });
});

describe('a title is not displaced by the `h1` of a section', () => {
  test.for([
    ['in a header with several sections below', `<header><h1>Winter care</h1></header><h1>Damp</h1>${p('A')}`, ''],
    ['in the header that Pandoc writes', '<header id="title-block-header"><h1>Winter care</h1></header>', ''],
    ['in a lesser heading above the text', `<h2>Winter care</h2>${prose('A', 2)}`, ': My wiki'],
  ])('%s', ([, top, site]) => {
    const { title, markdown } = at(`${top}<h1>Feeding</h1>${p('B')}`, `Winter care${site}`);
    expect([title, markdown]).toEqual(['Winter care', expect.stringContaining('# Feeding')]);
  });
});

test.for([
  [
    'the name of a menu in an instruction',
    '<p>Choose <span><b class="menu">File</b> <b>Save</b></span> now.</p>',
    'Choose **File** **Save** now.',
  ],
  ['a file that is linked as a button', '<p><a class="btn" href="/plan.pdf">The plan</a></p>', '[The plan](/plan.pdf)'],
  [
    'a button that names its row',
    '<table><tr><td>hive<td>text<tr><td><button>queen</button><td>object<td><button>Edit</button></table>',
    '| hive | text |  |\n| --- | --- | --- |\n| queen | object |  |',
  ],
  [
    'the ticks and crosses of a plan',
    '<ul><li><i class="bi bi-check"></i> Storage<li><span><svg class="lucide lucide-x" aria-hidden="true"></svg></span>Support</ul>',
    '- ✓ Storage\n- ✗ Support',
  ],
  [
    'the icons of a comparison, but not one that is a control',
    `<table><tr><th>Calls<th>Chat<th><tr><td><i class="fa fa-times-circle"></i><td><svg aria-label="Included"></svg>
    <td><a href="/remove"><i class="fa fa-times"></i></a></table>`,
    '| Calls | Chat |  |\n| --- | --- | --- |\n| ✗ | Included |  |',
  ],
  [
    'the signs of rows that have both, but not a cross that removes something',
    `<div>${['check', 'times'].map((icon) => `<div><div><i class="fa fa-${icon}"></i></div><div>${icon}</div></div>`).join('')}</div>
    <ul><li>Calls <span uk-icon="check"></span><li>Chat <i class="red times icon"></i></ul><p>Blue <i class="fa fa-times"></i>`,
    '✓ check\n\n✗ times\n\n- Calls ✓\n- Chat ✗\n\nBlue',
  ],
  [
    'the words that screen readers get for an item’s icon',
    '<ul><li><svg></svg><span class="sr-only">Not included:</span> Support</ul>',
    '- Not included: Support',
  ],
  [
    'the state of a box in a cell, unless it chooses the row',
    `<table><tr><th><th>Kind<th>Mail<th>App<tr><td><input type="checkbox"><td>News
    <td><input type="checkbox" checked><td><input type="checkbox"></table>`,
    '|  | Kind | Mail | App |\n| --- | --- | --- | --- |\n|  | News | ☒ | ☐ |',
  ],
  [
    'the letters and numerals of clauses',
    '<ol type="a" start="26"><li>Pay<li>Keep<ol style="list-style-type: upper-roman" start="4"><li>Bees</ol></ol>',
    '- z. Pay\n- aa. Keep\n  - IV. Bees',
  ],
  [
    'a sign before the words that it stands by',
    '<ul><li><span><i class="fa fa-times"></i></span><b>Calls</b><p>Chat is free.</ul>',
    '- ✗ **Calls**\n\n  Chat is free.',
  ],
  [
    'no sign for an icon that is hidden, worded or beside a value',
    `<table><tr><th>A<th>B<th>C<th>D<tr><td><i class="fa fa-check d-none"></i>No<td><i class="fa fa-check"></i><span class="sr-only">If paid</span>
    <td>5<svg aria-label="trending-up"></svg><td><input type="checkbox" hidden></table>`,
    '| A | B | C | D |\n| --- | --- | --- | --- |\n| No | If paid | 5 |  |',
  ],
  ['no letters that a style takes away', '<ol type="a" style="list-style:none"><li>(a) Pay</ol>', '1. (a) Pay'],
  [
    'an inner list that an editor puts in an item of its own',
    '<ol><li value="1">One<li value="2"><ol><li>Inner</ol><li value="2">Two</ol>',
    '1. One\n   1. Inner\n2. Two',
  ],
  [
    'a web component within its sentence',
    '<p>Asked by <user-hover-card><a href="/u">Ann</a></user-hover-card> today.',
    'Asked by [Ann](/u) today.',
  ],
  ['no code for one line that is named pre', '<div><div class="pre">Before</div></div>', 'Before'],
  ['a list with an empty item', '<ol type="a"><li>Silver<li></li><li>Gold</ol>', '- a. Silver\n- c. Gold'],
  [
    'numbered lists in a row',
    '<ol><li>Tin</ol><ol><li>Silver</ol><ol start="2"><li>Gold</ol><ol start="7"><li>Lead</ol>',
    '1. Tin\n\n1) Silver\n\n2) Gold\n\n7. Lead',
  ],
  ['a list that counts down', '<ol reversed><li>Silver<li><h2>Gold</h2></ol>', '- 2\\. Silver\n- ## 1. Gold'],
  ['a list that skips a number', '<ol><li>One<li value="4">Four</ol>', '- 1\\. One\n- 4\\. Four'],
  ['a list whose first item states its number', '<ol><li value="4">Four<li>Five</ol>', '4. Four\n5. Five'],
  [
    'the titles of web components, once',
    '<x-details summary="Abroad?">Yes.</x-details><x-details summary="Returns?"><p>Returns?</p>No.</x-details>',
    '**Abroad?**\n\nYes.\n\nReturns?\n\nNo.',
  ],
  ['a space before what floats', '<p>Invoice<small class="float-end">May</small>', 'Invoice May'],
  ['an accent that combines', '<math><mover><mi>𝑥</mi><mo>\u0302</mo></mover></math>', '$\\hat{x}$'],
  [
    'contact details among links to networks',
    '<div class="social"><a href="tel:0113496">0113 496</a></div><div class="share"><a href="mailto:?body=x">Mail</a></div>',
    '[0113 496](tel:0113496)',
  ],
  [
    'prices that a class or a style strikes out',
    '<p><span class="line-through">$9</span> <span style="text-decoration: line-through">$8</span> <span class="hover:line-through">$7</span>',
    '~~$9~~ ~~$8~~ $7',
  ],
  [
    'a table with a bar that is a table',
    '<table><tr><td>File<td>Bar<td>Lines<tr><td>a.c<td><table><tr><td><img src="/b.png"></table><td>75%</table>',
    '| File | Bar | Lines |\n| --- | --- | --- |\n| a.c | ![](/b.png) | 75% |',
  ],
  [
    'code beside columns of numbers',
    '<pre><table><tr><td class="line-count">1\n2<td class="line-coverage">1x\n3x<td><pre class="lang-js">a()\nb()</pre></table></pre>',
    '```js\na()\nb()\n```',
  ],
  [
    'code with a `div` for each line',
    `<div>${['if&nbsp;(a)', '&nbsp;&nbsp;b();'].map((line, n) => `<div class="pre"><a class="linenr" href="#${n}">${n}</a>${line}</div>`).join('\n')}</div>`,
    '```\nif (a)\n  b();\n```',
  ],
  [
    'a patch',
    '<div class="patch"><div>diff --git a/x b/x</div><div>-old</div><div>+new</div></div>',
    '```diff\ndiff --git a/x b/x\n-old\n+new\n```',
  ],
  [
    'one answer to two questions',
    `<h2>A</h2><div class="box">${SENTENCE}</div><h2>B</h2><div class="box last">${SENTENCE}</div>`,
    `## A\n\n${SENTENCE}\n\n## B\n\n${SENTENCE}`,
  ],
])('the Markdown has %s', ([, html, markdown]) => {
  expect(markdownOf(html)).toBe(markdown);
});

test.for([
  [
    'buttons in a box named tab',
    `<div class="tab"><button>Linux</button><button>Mac</button></div>
    <div class="tabcontent">Run apt.</div><div class="tabcontent" style="display:none">Run brew.</div>`,
  ],
  [
    'items that name their panels',
    `<div class="tabs"><ul><li data-target="a"><a>Linux</a><li data-target="b"><a>Mac</a></ul></div>
    <div id="a">Run apt.</div><div id="b" hidden>Run brew.</div>`,
  ],
  [
    'Semantic UI',
    `<div class="ui tabular menu"><a data-tab="a">Linux</a><a data-tab="b">Mac</a></div>
    <div data-tab="a">Run apt.</div><div data-tab="b">Run brew.</div>`,
  ],
  [
    'named like the headings below them',
    `<div class="tabs"><button data-tab="a">Linux</button><button data-tab="b">Mac</button></div>
    <div class="tab-pane">Run apt.</div><div class="tab-pane">Run brew.</div><h2 id="a"></h2><h2 id="b"></h2>`,
  ],
  [
    'in another order than their panels',
    `<div class="tabs"><a data-tab="b">Mac</a><a data-tab="a">Linux</a></div>
    <div data-tab="a">Run apt.</div><div data-tab="b">Run brew.</div>`,
  ],
  [
    'a list of links to panels',
    `<ul class="ds-tabs__list"><li><a href="#a">Linux</a><li><a href="#b">Mac</a></ul>
    <div id="a">Run apt.</div><div id="b">Run brew.</div>`,
  ],
  [
    'UIkit',
    '<ul uk-tab><li><a href="#">Linux</a><li><a href="#">Mac</a></ul><ul class="uk-switcher"><li>Run apt.<li>Run brew.</ul>',
  ],
])('each name goes before its panel, for tabs that are %s', ([, html]) => {
  expect(at(`<h1>Bees</h1>${html}`).text.split(/\n+/)).toEqual(['Linux', 'Run apt.', 'Mac', 'Run brew.']);
});

describe('an aside', () => {
  const links = `<aside><h3>Other jobs</h3>${times(3, (n) => `<p><a href="/${n}">Keeper ${n}</a>`)}</aside>`;

  test('stays as a column of a page, unless it is made of links', () => {
    const details = '<aside><h3>Details</h3><dl><dt>Pay<dd>£40,000</dl></aside>';
    expect(at(`<main><h1>Bees</h1>${p('A')}${details}${links}</main>`).text).toMatch(/Details\s+Pay\s+£40,000$/);
  });

  test('goes if its heading calls it an advert, or appeals to the readers of a story', () => {
    const aside = (heading) => `<aside><h3>${heading}</h3>${p('B')}</aside>`;
    const story = read(`${DECLARED}<h1>Pier shut</h1>${prose('A')}${aside('Support our work')}${prose('C')}`);
    expect(story.text + at(`<main><h1>Bees</h1>${p('A')}${aside('Advertisement')}</main>`).text).not.toContain('B The');
  });

  test('stays in a story as a remark with a heading', () => {
    const { text } = read(
      `${DECLARED}<h1>Pier shut</h1>${prose('A')}<aside><h3>Mind</h3>${p('B')}</aside>${links}${prose('C')}`,
    );
    expect(text.match(/Mind|B The|Other jobs/g)).toEqual(['Mind', 'B The']);
  });
});

test('a collapsed transcript stays although it may open as a dialog', () => {
  const transcript = `<button aria-controls="t">Transcript</button><div id="t"><div class="modal">${p('Spoken')}</div></div>`;
  expect(at(`<h1>Bees</h1>${prose('A')}${transcript}`).text).toContain('Transcript\n\nSpoken');
});

test.for(['1984', '2.4.0'])('a heading such as %s is a title', (heading) => {
  expect(at(`<main><h1>${heading}</h1>${prose('A')}</main>`, 'Harbour Books').title).toBe(heading);
});

test.for([
  ['a section', 'Local news | Post', `<h2>Local news</h2>${p('A')}`, ''],
  ['the site', 'Harbour Notes', '<header><h1>Harbour Notes</h1></header>', '<section><h1>Comments</h1></section>'],
])('the headline of an article is not displaced by the name of %s', ([, title, above, below]) => {
  const html = `${above}<main><article><h1>Pier shut for the winter</h1>${prose('B')}</article>${below}</main>`;
  expect(at(html, title).title).toBe('Pier shut for the winter');
});

test('a price is no title', () => {
  const { title, text } = at(`<h3>Boot</h3>${p('A')}<h1>$80.00</h1>`, 'Outdoor gear');
  expect([title, text.split('\n').at(-1)]).toEqual(['Outdoor gear', '$80.00']);
});

test('the site’s footer goes also where a long menu makes its wrapper seem a card', () => {
  const menu = `<aside class="menu">${times(60, (n) => `<a href="/${n}">Account settings</a>`)}</aside>`;
  expect(at(`<div>${menu}<div><div>${p('A')}</div><footer>© 2024 Acme</footer></div></div>`).text).toBe(
    `A ${SENTENCE}`,
  );
});

test('the headers of entries and a table of details stay, and the site’s header and menu go', () => {
  const site =
    '<div class="page_header"><a href="/">Projects</a></div><div class="mainmenu"><a href="/log">Log</a></div>';
  const details = `<table class="object_header">${times(3, (n) => `<tr><td>k${n}<td><a href="/${n}">Value ${n}</a>`)}</table>`;
  const entries = times(2, (n) => `<div class="header"><a href="/c${n}">Commit ${n}</a></div>${p('A')}`);
  expect(at(site + details + entries).text.match(/Projects|Log|Value \d|Commit \d/g)).toEqual([
    ...['Value 1', 'Value 2', 'Value 3'],
    ...['Commit 1', 'Commit 2'],
  ]);
});

test('a product keeps the choices that are radio buttons, but not the stars of a review form', () => {
  const radio = (label) => `<label class="btn"><input type="radio" name="a">${label}</label>`;
  const { text } = read(
    `${jsonLd({ '@type': 'Product' })}<h1>Boots</h1><p>$80</p>${radio('Green')}${radio('Blue')}
    <div class="rating">${radio('One star')}</div><button>Add to cart</button>`,
  );
  expect(text).toBe('$80\n\nGreen Blue');
});

test('a directory listing keeps its links', () => {
  const { markdown } = at(
    '<h1>Index of /notes</h1><pre><a href="a">a</a>  2\n<a href="long.csv">lo..&gt;</a> 3</pre>',
    'Index of /notes',
  );
  expect(markdown.replaceAll('https://site.example', '')).toBe('[a](/notes/a) 2  \n[lo..>](/notes/long.csv) 3');
});

test('the declarations within a doctype are no text', () => {
  expect(read('<!DOCTYPE html [\n<!ENTITY nbsp "&#xA0;">\n]>\n<p>Tilt the hive.').text).toBe('Tilt the hive.');
});
