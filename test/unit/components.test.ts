// Pages in the markup that the common libraries of components draw.
import { expect, test } from 'vitest';
import { DECLARED, p, prose, read, SENTENCE, times } from '../support/extraction.ts';

const storyWith = (html) =>
  read(
    `<title>Pier shut</title>${DECLARED}<main><h1>Pier shut</h1><div>${prose('A', 5)}${html}${prose('B', 5)}</div></main>`,
  );

test.each([
  ['a button in a sentence', `<div><h2>Keep1</h2><p>Keep2 <button>Keep3</button> and ${SENTENCE}</p></div>`],
  ['a notice that can be closed', `<div role="alert"><button aria-label="Close"></button>${p('Keep1')}</div>`],
  [
    'an offer with a button',
    `<div><p>Drop by and subscribe to our newsletter. ${SENTENCE}</p><button>Go</button></div>`,
  ],
  [
    'a box that asks before it loads',
    `<div>${p('Drop: this content comes from another site.')}<button>Allow and continue</button></div>`,
  ],
  ['a button that is not the title of what follows', `<button aria-expanded="false">Drop</button>${p('Keep1')}`],
  ["a teaser's details", '<div class="card-meta">Drop</div><div class="gallery-item__caption">Drop</div>'],
  ['a poll', `<div>${p('Drop')}<input type="radio"><button>Vote</button></div>`],
  [
    'a title that names no section',
    `<div><div role="button" aria-expanded="true">Keep1</div><div>${p('Keep2')}</div></div>`,
  ],
  [
    'the button of a menu',
    `<div>${p('Keep1')}<button aria-expanded="false" aria-haspopup="menu">Drop</button>${p('Keep2')}</div>`,
  ],
  [
    'the parts of a card',
    `<div><div class="ant-card-meta"><h4>Keep1</h4>${p('Keep2')}</div><div class="card-footer">Keep3</div></div>`,
  ],
  ["the story's own details", '<div class="post-meta">Drop</div><div class="entry-footer">Drop</div>'],
  ['small type', `<p class="text-caption">Keep1 ${SENTENCE}</p>`],
  [
    "a table's caption and totals",
    '<table><caption class="x-caption">Keep1</caption><tr><th>A<th>B<tfoot class="x-footer"><tr><td>Keep2<td>3</table>',
  ],
  ['who is quoted', `<figure><blockquote>${p('Keep1')}</blockquote><figcaption>Keep2</figcaption></figure>`],
  [
    'a list of items that can be clicked',
    '<ul><li><div role="button"><div><span>Keep1</span><p>Keep2</p></div></div></ul>',
  ],
  [
    'tabs of which one is drawn',
    `<div role="tablist" class="tabs-nav"><div role="tab" aria-controls="a"><span>Keep1</span><span>Keep1</span></div><div role="tab" aria-controls="b">Drop</div></div><div id="a" role="tabpanel">${p('Keep2')}</div>`,
  ],
  [
    'a row that measures columns',
    '<table><tr><th>Keep1<th>Keep2<tr aria-hidden="true"><td>Keep1<td>Keep2<tr aria-hidden="true"><td>Keep3<td>Keep4</table>',
  ],
])('in a story, %s', (_, html) => {
  expect(storyWith(html).text.match(/Keep\d|Drop/g) ?? []).toEqual([...new Set(html.match(/Keep\d/g))]);
});

test.each([
  ['<span class="item-label">Port</span><span class="item-content">open</span>', 'Port open'],
  ['<span class="t">It is shut.</span><span class="t">The boats wait.</span>', 'It is shut. The boats wait.'],
  ['<span class="n">os.</span><span class="n">Path is a type</span>', 'os.Path is a type'],
  ['We will wait.<cite>Mara Quill</cite>', 'We will wait. Mara Quill'],
])('%s reads as %j', (html, text) => {
  expect(storyWith(`<p>${html}</p>`).text).toContain(text);
});

test('the page behind an open dialog is the content, however long the dialog is', () => {
  const dialog = `<div><div role="dialog">${times(8, () => p('Cookies'))}<button>Accept</button></div></div>`;
  const { text } = read(
    `<div aria-hidden="true">${prose('Story')}</div><div aria-hidden="true" hidden>${p('Draft')}</div>${dialog}`,
  );
  expect(text.match(/Story \d|Cookies|Draft/g)).toEqual(['Story 1', 'Story 2', 'Story 3', 'Story 4']);
});

test('a closed dialog shows nothing that is hidden', () => {
  const html = `<div>${prose('Story')}</div><p aria-hidden="true">Draft ${SENTENCE}</p><div role="dialog" class="modal fade">Hello</div>`;
  expect(read(html).text).not.toContain('Draft');
});

const lines = (name, ...texts) => texts.map((text) => `<div class="${name}">${text}</div>`).join('');
const CODE = '```\nlet a;\n\nuse(a);\n```';
const row = (role, ...cells) =>
  `<div role="row"><div>${cells.map((cell) => `<div role="${role}">${cell}</div>`).join('')}</div></div>`;

test.each([
  [
    'MathJax',
    '<p><mjx-container class="MathJax CtxtMenu_Attached_0"><math><mi>x</mi></math></mjx-container></p>',
    '$x$',
  ],
  ['a set of numbers', '<p><math><mi mathvariant="double-struck">R</mi></math></p>', '$\\mathbb{R}$'],
  [
    'a fraction with no bar',
    '<p><math><mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac></math></p>',
    '{n \\atop k}',
  ],
  [
    'Monaco',
    `<div><textarea></textarea><div class="view-lines" aria-hidden="true">${lines('view-line', 'let a;', '', 'use(a);')}</div></div>`,
    CODE,
  ],
  [
    'Ace',
    `<pre><div class="ace_text-layer">${lines('ace_line', 'let a;', '', 'use(a);')}</div><div style="top: 0px; visibility: hidden; position: absolute">XXX</div></pre>`,
    CODE,
  ],
  ["Quill's bullets", '<ol><li data-list="bullet">Gulls<li data-list="bullet">Terns</ol>', '- Gulls\n- Terns'],
  [
    'Mermaid',
    '<pre class="mermaid"><svg aria-roledescription="flowchart"><text>Quay</text><text>Ferry</text><text>Isle</text></svg></pre>',
    'Quay · Ferry · Isle',
  ],
  [
    'a grid in boxes that scroll',
    `<div role="grid"><div>${row('columnheader', 'Boat', 'Day')}</div><div role="presentation">${row('gridcell', 'Tern', 'Monday')}</div></div>`,
    '| Boat | Day |\n| --- | --- |\n| Tern | Monday |',
  ],
  [
    'a table that is called complementary',
    '<div><div role="complementary"><table><tr><th>Boat<th>Day<tr><td>Tern<td>Monday</table></div></div>',
    '| Tern | Monday |',
  ],
  [
    'words that are cut apart around a link',
    '<p aria-label="Read the report"><span aria-hidden="true">Read</span> <a href="/r"><span aria-hidden="true">the report</span></a></p>',
    'Read [the report](',
  ],
  ['code with a style', '<pre><code style="backface-visibility: hidden">cut("&shy;")</code></pre>', 'cut("\xad")'],
  [
    'a grid with headings among its rows',
    `<div role="table">${times(2, (n) => `<div><h3>Fleet ${n}</h3>${row('cell', `Boat ${n}`, 'Day')}</div>`)}</div>`,
    'Boat 1\n\nDay\n\n### Fleet 2',
  ],
  ['soft hyphens', '<p>The cros&shy;sing was <code>can&shy;celled</code></p>', 'The crossing was `cancelled`'],
])('the Markdown of %s', (_, html, markdown) => {
  expect(storyWith(html).markdown).toContain(markdown);
});

test('a title has no soft hyphens, and the time of day is no date', () => {
  const clock = '<div class="vis-current-time" title="Current time: January 1st 2027, 0:13"></div>';
  expect(read(`<h1>The cros&shy;sing</h1>${clock}${prose('A')}`)).toMatchObject({
    title: 'The crossing',
    publishedAt: null,
  });
});

test('the introduction under a heading is kept although it lies before `main`', () => {
  const { text } = read(
    `<title>Boats API</title><div><h1>Boats API</h1>${p('Intro')}</div><div>${p('Other')}</div><main>${prose('Call')}</main>`,
  );
  expect(text.match(/Intro|Other|Call 4/g)).toEqual(['Intro', 'Call 4']);
});

test('a story that starts before `main` goes on in it', () => {
  const html = `<title>Pier shut</title>${DECLARED}<div><h1>Pier shut</h1>${prose('Start', 6)}</div><main>${prose('Rest', 3)}</main>`;
  expect(read(html).text.match(/Start 6|Rest 3/g)).toEqual(['Start 6', 'Rest 3']);
});

test('the parts of a row with fixed columns are joined', () => {
  const part = (n, ...cells) => row('gridcell', ...cells).replace('role="row"', `role="row" aria-rowindex="${n}"`);
  const grid = `<div role="grid"><div>${part(1, 'Boat')}${part(2, 'Tern')}</div><div>${part(1, 'Day')}${part(2, 'Monday')}</div></div>`;
  expect(storyWith(grid).text).toContain('Boat\tDay\nTern\tMonday');
});

test("under a heading that is not the title, a story before `main` is kept and the site's motto is not", () => {
  const textOf = (count) =>
    read(
      `<meta property="og:title" content="Pier shut"><div><h1>The harbour blog</h1>${prose('Top', count)}</div><main>${prose('Rest', 20)}</main>`,
    ).text;
  expect(textOf(15)).toContain('Top 15');
  expect(textOf(1)).not.toContain('Top');
});
