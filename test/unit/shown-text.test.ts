// What a reader sees although no tag says it: text in attributes, and meaning in styles.
import { expect, test } from 'vitest';
import { p, read, SENTENCE } from '../support/extraction.ts';

function contentOf(html) {
  const { markdown, text } = read(`<main><h1>Bees</h1>${p('A')}${html}</main>`, true, 'https://site.example/');
  return [markdown, text].map((form) => form.split(SENTENCE)[1].trim().replaceAll('https://site.example', ''));
}

test.for([
  ['<p>10<span style="vertical-align: super">6</span>', '10<sup>6</sup>', '10^6'],
  [
    '<style>p{margin:0}/* Text */ .c3, span.c4 { font-size:58%; vertical-align:super }</style><p>2<span class="c1 c3">32</span> m<span class="c4">2</span>',
    '2<sup>32</sup> m<sup>2</sup>',
    '2^32 m^2',
  ],
  ['<style>.T3{vertical-align:sub}</style><p>x<span class="T3">i</span>', 'x<sub>i</sub>', 'x_i'],
  [
    '<style>.menu .n{vertical-align:super}.n::after{vertical-align:sub}</style><p>2<span class="n">3</span>',
    '23',
    '23',
  ],
  ['<style>.n{vertical-align:super}</style><p>2<span class="n" style="vertical-align:baseline">3</span>', '23', '23'],
  [
    '<p>10<span class="text-xs align-super">6</span> x<span class="subscript">i</span>',
    '10<sup>6</sup> x<sub>i</sub>',
    '10^6 x_i',
  ],
  ['<p>2<sup><span class="superscript">32</span></sup>', '2<sup>32</sup>', '2^32'],
  ['<p>e<sup>x<span class="superscript">2</span></sup>', 'e<sup>x<sup>2</sup></sup>', 'e^x^2'],
  ['<p>Buy a <span class="subscription">plan</span>', 'Buy a plan', 'Buy a plan'],
  [
    '<p>Call <span class="docutils literal"><span class="pre">moor(*ropes)</span></span>',
    'Call `moor(*ropes)`',
    'Call moor(*ropes)',
  ],
  ['<p>x<span style="font-size:9px;vertical-align:sub">i</span>', 'x<sub>i</sub>', 'x_i'],
  [
    '<p><span class="frac">1<span class="sr-only">+</span><span class="num">1</span>⁄<span class="den">2</span></span>',
    '1 1⁄2',
    '1 1⁄2',
  ],
  ['<div role="img" aria-label="Photo 1 out of 5"><img src="/p.jpg" alt="Pier"></div>', '![Pier](/p.jpg)', ''],
  ['<p><img alt="©" src="/p.jpg"> <img alt="🌊" width="800" src="/q.jpg">', '![©](/p.jpg) ![🌊](/q.jpg)', ''],
  ['<p><span data-to-value="500"><span>0</span></span> hives', '500 hives', '500 hives'],
  ['<p>Version 2<span class="num">5</span>', 'Version 25', 'Version 25'],
  ['<p>x<span style="vertical-align:super"><sup>2</sup></span>', 'x<sup>2</sup>', 'x^2'],
  ['<p><span style="vertical-align:sub">Two words</span>', 'Two words', 'Two words'],
  [
    '<p><b style="mso-bidi-font-weight:normal">A</b> <span style="mso-bidi-font-weight:bold">b</span>',
    '**A** b',
    'A b',
  ],
  ['<div role="img" aria-label="Photo 1 of 3"><img src="/p.jpg" alt="Pier"></div>', '![Pier](/p.jpg)', ''],
  ['<p>Hi <img alt="❤️" src="/h.svg" style="display:none">', 'Hi', 'Hi'],
  ['<p><span class="line-number" data-number="1"></span>make', 'make', 'make'],
  [
    '<p><a href="/watch"><video controls src="/v.mp4"></video> Watch</a> <iframe src="/maps/embed/a"></iframe><iframe width="0" src="/video/ad"></iframe>',
    '[Watch](/watch) [Embedded content](/maps/embed/a)',
    'Watch',
  ],
  ['<p><span style="font-weight:700">A</span> <span style="font-style: italic">b</span>', '**A** *b*', 'A b'],
  [
    '<p><b style="font-weight:normal">Pasted</b> <span style="font-weight:400">text</span>',
    'Pasted text',
    'Pasted text',
  ],
  ['<div style="white-space: pre-wrap">One\nTwo\n\nThree</div>', 'One  \nTwo\n\nThree', 'One\nTwo\n\nThree'],
  [
    '<p class="whitespace-pre-line">One\nTwo</p><p style="white-space:nowrap">A\nB',
    'One  \nTwo\n\nA B',
    'One\nTwo\n\nA B',
  ],
  ['<p><input readonly value="npm i bees"> <input value="Your name">', '`npm i bees`', 'npm i bees'],
  ['<textarea readonly>cd hive\nmake</textarea>', '```\ncd hive\nmake\n```', 'cd hive\nmake'],
  [`<textarea readonly>${'Republish this. '.repeat(30)}</textarea>`, '', ''],
  ['<p>I <img alt="❤️" src="/h.svg"> it <img alt="1" src="/1.png">', 'I ❤️ it ![1](/1.png)', 'I ❤️ it'],
  [
    '<p><span role="img" aria-label="4.5 out of 5"><i></i></span><svg role="img" aria-label="Logo"></svg>',
    '4.5 out of 5',
    '4.5 out of 5',
  ],
  ['<p><span class="counter" data-count="250">0</span> hives', '250 hives', '250 hives'],
  ['<p><span class="count" data-count="9">7</span> and <b data-count="9">0</b>', '7 and **0**', '7 and 0'],
  ['<p>Ends <span class="countdown" data-end="1735689600"></span>', 'Ends', 'Ends'],
  ['<p>Yours <span class="account" data-number="4711"></span>', 'Yours', 'Yours'],
  ['<p><span data-to-value="1 200">0</span> hives', '1 200 hives', '1 200 hives'],
  [
    '<div class="whitespace-pre-wrap"><span>One\nTwo</span> <span style="white-space:normal">A\nB</span></div>',
    'One  \nTwo A B',
    'One\nTwo A B',
  ],
  ['<p><span aria-hidden="true">T</span><span class="sr-only">T</span>he hive', 'The hive', 'The hive'],
  ['<div role="heading" aria-level="3">Damp</div><p>It kills.', '### Damp\n\nIt kills.', 'Damp\n\nIt kills.'],
  [
    '<p>Who lays?</p><ul><li><label><input type="radio" name="q">The queen</label></ul>',
    'Who lays?\n\n- The queen',
    'Who lays?\n\nThe queen',
  ],
  [
    `<video controls><source src="/a.mp4"></video><iframe src="/embed/b" title="How [to]"></iframe>
    <video autoplay src="/backdrop.mp4"></video><iframe src="/advert"></iframe><iframe src="javascript:/embed/"></iframe>`,
    '[Video](/a.mp4) [How \\[to\\]](/embed/b)',
    '',
  ],
])('%s', ([html, markdown, text]) => {
  expect(contentOf(html)).toEqual([markdown, text]);
});

// Quadratic work on these would take minutes.
test.for([
  ['boxes in one item', '<ul><li>', '<p><input type=checkbox> x</p>', 50_000],
  ['labels in one group', '<fieldset>', '<label><input type=checkbox name=a></label>', 50_000],
  ['buttons in one row', '<table><tr>', '<td><button>a</button>', 50_000],
  ['blank lines that are kept', '', `<div style="white-space:pre-wrap">a${'\n'.repeat(30_000)}</div>`, 60],
])('a page with very many %s is read', ([, start, piece, count]) => {
  expect(read(`${p('A')}${start}${piece.repeat(count)}`).text).toContain(SENTENCE);
});
