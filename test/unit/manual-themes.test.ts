import { expect, test } from 'vitest';
import { prose, read, SENTENCE } from '../support/extraction.ts';

const LEAD = '<meta name="generator" content="mkdocs"><h1>Ferries</h1>';
const markdownOf = (html) =>
  read(`${LEAD}${prose('Lead', 1)}${html}`)
    .markdown.split('\n')
    .slice(2)
    .join('\n');

test.each([
  [
    'a footnote whose class speaks of the bar above it',
    '<ol><li class="anchorTargetStickyNavbar_x1" id="fn-1"><p>See above <a href="#ref-1">↩</a></p></li></ol>',
    '1. See above',
  ],
  [
    'a short sentence in a box that is named for a menu',
    '<div class="under-navbar"><p>Boats leave every hour.</p></div>',
    'Boats leave every hour.',
  ],
  [
    'numbered code under its file’s name',
    `<table><tr><th colspan="2">ferry.yml</th></tr><tr><td class="linenos"><pre><a href="#l1">1</a>\n<a href="#l2">2</a></pre></td>
    <td><pre class="language-yaml">a: 1\nb: 2</pre></td></tr></table>`,
    'ferry.yml\n\n```yaml\na: 1\nb: 2\n```',
  ],
  ['code with a numbered remark', '<pre><a class="code-annotation-anchor">1</a>sail()</pre>', '```\nsail()\n```'],
  [
    'a wiki’s links for the keyboard and the printer',
    '<a class="mw-jump-link" href="#top">Jump</a><p>End</p><div class="printfooter">From</div>',
    'End',
  ],
  [
    'a link that starts with the sign of a key',
    '<p>Press <a href="#keys">↩ Return</a></p>',
    'Press [↩ Return](https://post.example/news/pier#keys)',
  ],
  [
    'a pager with links to the contents',
    '<p>End</p><div><a rel="next" href="/b">Boats</a> <a href="/toc">Table of contents</a> <a href="/">Documentation home</a></div>',
    'End',
  ],
  ['a diagram’s source', '<pre class="mermaid">graph LR</pre>', '```mermaid\ngraph LR\n```'],
  [
    'a task with a styled box',
    '<ul><li><label><input type="checkbox" disabled checked></label> Sail</ul>',
    '- [x] Sail',
  ],
  [
    'a warning in an aside, with a title that screen readers get from its label',
    '<aside aria-label="Tides" class="docs-aside docs-aside--caution"><p class="docs-aside__title" aria-hidden="true">Tides</p><p>Mind them.</p></aside>',
    '> **Tides**\n> \n> Mind them.',
  ],
  [
    'the template of a search',
    '<div class="search-results"><div class="has-results"><h2>Found</h2></div><div class="no-results"><h2>None</h2></div></div><p>End</p>',
    'End',
  ],
  [
    'a section whose ids repeat that of its heading',
    '<div id="outline-container-cookies"><h2 id="cookies">Cookies</h2><div id="text-cookies"><p>One a day</p></div></div>',
    '## Cookies\n\nOne a day',
  ],
  [
    'a signature whose id is its name',
    '<div class="tsd-signature" id="menu-1">menu(): void<a href="#menu-1" class="tsd-anchor-icon"></a></div>',
    '`menu(): void`',
  ],
  ['a menu that opens by a link to itself', '<p>End</p><div id="menu"><a href="#menu">Open</a></div>', 'End'],
  [
    'code with a row for each line',
    `<table><tr><td class="lines-num"></td><td class="lines-code"><code>if a:\n</code></td></tr>
    <tr><td class="lines-num"></td><td class="lines-code"><code>    sail()\n</code></td></tr></table>`,
    '```\nif a:\n    sail()\n```',
  ],
  [
    'a table of numbers and their codes',
    '<table><tr><td class="num">1</td><td class="code">a</td></tr><tr><td class="num">2</td><td class="code">b</td></tr></table>',
    '| 1 | a |\n| --- | --- |\n| 2 | b |',
  ],
  [
    'a timeline',
    '<table><tr><td class="timeline-number">1991</td><td class="timeline-content">Built</td></tr></table>',
    '1991 Built',
  ],
  ['a price in two parts', '<p><span class="price-tag">$5</span><span>.99</span></p>', '$5.99'],
  ['a notebook’s cell', '<div class="highlight hl-ipython3"><pre>1 / 0</pre></div>', '```ipython3\n1 / 0\n```'],
  [
    'a warning with a library’s prefix',
    '<div class="rp-callout rp-callout--warning"><p>Mind the gap.</p></div>',
    '> [!WARNING]\n> Mind the gap.',
  ],
  [
    'a copy that a prefixed utility class hides',
    '<p>End</p><div class="tw-hidden">End</div><p class="tw-hidden md:tw-block">Wide</p>',
    'End\n\nWide',
  ],
  ['a badge before a name', '<h3><code class="ui-tag">New</code><span>speed</span></h3>', '### `New` speed'],
  [
    'a link that ends with an icon',
    '<p>See <a href="/a">piers <svg></svg></a>. Use <a href="/b">the </a>.NET port</p>',
    'See [piers](https://post.example/a). Use [the](https://post.example/b) .NET port',
  ],
  ['a folder in a tree of files', '<ul><li><button>src</button><ul><li>a.ts</ul></ul>', '- src\n  - a.ts'],
])('%s', (_, html, markdown) => expect(markdownOf(html)).toBe(markdown));

test('the brackets around a banner’s links go with them', () => {
  const links = '[<a href="/1">Date Prev</a>][<a href="/3">Date Next</a>] | <a href="/">Index</a>';
  expect(read(`${links}${LEAD}<pre>[a] | b</pre>`).text).toBe('[a] | b');
});

const STEPS = '<a href="1.html">prev</a> | <a href="3.html">next</a> | <a href="0.html">top</a>';

test.each([
  ['links with no box', `<hr>[ ${STEPS} ]<hr>`, `<hr>[ ${STEPS} ]<hr>`],
  [
    'links that only a class calls steps',
    '<div><span class="previous"><a href="1.html">Tides</a></span><span class="next"><a href="3.html">Fares</a></span></div>',
    '',
  ],
  [
    'a menu under the site’s name',
    `<div id="navigation"><h1>Pilots</h1><ul><li><a href="1.html">All about the tides</a></ul></div>`,
    '',
  ],
])('a manual loses %s', (_, above, below) =>
  expect(read(`<title>Manual</title>${above}<h2>Ferries</h2>${prose('Lead', 1)}${below}`).text).toBe(
    `Ferries\n\nLead 1. ${SENTENCE}`,
  ),
);

test('a sentence keeps its links to the previous and the next page', () =>
  expect(markdownOf(`See ${STEPS}`)).toMatch(/^See \[prev\].*\[next\].*\[top\]/));

test.each([`<img src="strip.png"><br>${STEPS}`, `<a href="big.png"><img src="strip.png"></a>${STEPS}`])(
  'a picture stays beside such links: %s',
  (html) => expect(markdownOf(html)).toContain('strip.png'),
);

test('a section with an anchor in its heading stays, whatever its id', () =>
  expect(markdownOf('<div id="copyright"><h2><a name="copyright">Copyright</a></h2><p>Free to copy.</p></div>')).toBe(
    '## Copyright\n\nFree to copy.',
  ));

test.each([
  ['<title>pic-13.html</title><h2>13. Variables</h2>', '13. Variables'],
  ['<title></title><h3>Colours</h3>', 'Colours'],
  ['<title>Why nobody reads the manual | Harbour Times</title>', 'Why nobody reads the manual'],
  ['<title>Postfix manual - smtp(8)</title>', 'smtp(8)'],
])('the title of %s is %s', (top, title) => expect(read(top + prose('Lead', 1)).title).toBe(title));

test('the day on which a manual was built is not its date', () => {
  const built = '<p>This document was generated on <span class="colophon-date">9 February 2026</span>.</p>';
  expect(read(LEAD + prose('Lead', 1) + built).publishedAt).toBeNull();
});

test('the footer goes, also from a wrapper that is named as the content', () =>
  expect(markdownOf(`<div class="body-content"><p>Moor.</p><footer id="footer">Built at noon</footer></div>`)).toBe(
    'Moor.',
  ));

test('a banner above `main` is kept for its subtitle, where that is the description of the page', () => {
  const page = (description) =>
    `<title>Ferries</title><meta name="description" content="${description}">
    <div class="banner"><h1>Ferries</h1><div>Winter timetable</div></div><main>${prose('Boats')}</main>`;
  expect(read(page('Winter timetable')).text).toMatch(/^Winter timetable\n\nBoats 1/);
  expect(read(page('Ferries')).text).toMatch(/^Boats 1/);
});
