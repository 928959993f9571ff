// What generators of reference manuals write, in the smallest page that shows it.
import { expect, test } from 'vitest';
import { p, prose, read, times } from '../support/extraction.ts';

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

test("the title is the page's where a toolbar links that to the front page", () => {
  const toolbar = '<div role="navigation"><h1><a href=".">Setup</a></h1></div>';
  expect(at(`${toolbar}<h1>Setup</h1>${prose('Steps')}`, 'Setup · Pet Handbook').title).toBe('Setup');
});

test('the title is not that of the template for a search', () => {
  const search = '<div class="has-results"><h1>results matching ""</h1></div><div class="no-results"></div>';
  expect(at(`${prose('Pets')}<div class="search-results">${search}</div>`).title).toBe('Pets');
});
