// The components of generators for manuals, as they write them.
import { expect, test } from 'vitest';
import { DECLARED, prose, read, times } from '../support/extraction.ts';

const MANUAL = '<meta name="generator" content="mkdocs">';
const markdownOf = (html, head = MANUAL) =>
  read(`${head}<title>Pier shut</title><main><h1>Pier shut</h1>${prose('Lead')}${html}</main>`)
    .markdown.replace(/^Lead .*/gm, '')
    .trim();

const ADVICE = '<p>Read the <a href="https://other.example/">guide to the second version</a> first.</p>';
const inCell = (path) =>
  `<table><tr><th>Plan<th>Berth<tr><td>Day<td><span><svg viewBox="0 0 24 24"><path d="${path}"/></svg></span></table>`;
const rspressTabs = (part, texts) =>
  `<div class="rp-tabs__${part}">${texts.map((text, at) => `<div class="rp-tabs__${part}__item" data-index="${at}" aria-hidden="${part === 'content' && at > 0}">${text}</div>`).join('')}</div>`;

test.for([MANUAL, DECLARED])('a note that is named as an aside keeps a sentence that is mostly a link', (head) => {
  const note = `<aside class="starlight-aside starlight-aside--caution"><div class="starlight-aside__content">${ADVICE}</div></aside>`;
  expect(markdownOf(note, head)).toContain('first.');
});

test.for([
  ['a topic that is mostly a link', `<aside class="topic">${ADVICE}</aside>`, /^Read the .* first\.$/],
  ['a sidebar of links', '<aside><p>Contents</p><p><a href="/a">The second version.</a></p></aside>', /^$/],
  ['a sidebar of settings', '<div class="col-sidebar"><h3>Settings</h3>Theme<select></select></div>', /^$/],
  ['a heading for the printed page', '<div class="onlyprint"><h2>Contents</h2></div>', /^$/],
  [
    'tabs that only a number ties to their panels',
    `<div>${rspressTabs('label', ['Day', 'Night'])}${rspressTabs('content', ['<p>Row.</p>', '<p>Wait.</p>'])}</div>`,
    /^\*\*Day\*\*\s+Row\.\s+\*\*Night\*\*\s+Wait\.$/,
  ],
  [
    'a task in a loose list',
    '<ul><li><p><label><input type="checkbox" disabled checked></label> Moor</p></li></ul>',
    /^- \[x\] Moor$/,
  ],
  [
    'a folded cell with a title for each state',
    '<details><summary><p class="collapsed title">Show</p><p class="expanded title">Hide</p></summary><p>Row.</p></details>',
    /^\*\*Show\*\*\s+Row\.$/,
  ],
  ['a tick with no name', inCell('M21,7L9,19L3.5,13.5'), /\| Day \| ✓ \|$/],
  ['a minified cross with no name', inCell('M19 6.41 17.59 5 12 10.59'), /\| Day \| ✗ \|$/],
  ['an arrow that starts like that cross', inCell('M19 6.41 17.59 5 7 15.59'), /\| Day \| {2}\|$/],
])('%s', ([, html, expected]) => expect(markdownOf(html)).toMatch(expected));

test("a front page's features stay, although each is a link", () => {
  const features = times(3, (n) => `<a href="/${n}"><article><h2>Feature ${n}</h2><p>It floats</p></article></a>`);
  const page = `${MANUAL}<h1>Ferries</h1><div>${features}</div><div class="vp-doc"><h2>More</h2>${prose('More')}</div>`;
  expect(read(page).text.match(/Feature/g)).toHaveLength(3);
});

test.for([
  ['<span class="name">Ferry</span><span class="text">Boats for all</span>', 'Ferry Boats for all'],
  ['<span class="blue">Ferry</span><span class="red">Link times today</span>', 'FerryLink times today'],
  ['Variable FARE<code class="tsd-tag">Const</code>', 'Variable FARE'],
])('the heading %s gives the title %s', ([heading, title]) => {
  expect(read(`${MANUAL}<main><h1>${heading}</h1>${prose('Lead')}</main>`).title).toBe(title);
});
