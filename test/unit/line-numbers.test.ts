// Line numbers as highlighters write them, and numbers that only look like those.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertHtml } from '../../src/content/extract/read-content.ts';
import { PAGE_URL } from '../support/extraction.ts';

const codeIn = (html) => convertHtml(html, PAGE_URL).markdown.replace(/^```\n|\n```$/g, '');
const pre = (rows) => `<pre>${rows.join('')}</pre>`;
const table = (rows) => `<table>${rows.join('')}</table>`;
const padded = (number, width, sign = ' ') => String(number).padStart(width, sign);

const STYLES = [
  [
    'Hugo',
    (n, line) =>
      `<span style="display:flex"><span style="user-select:none">${padded(n, 2)}</span><span>${line}\n</span></span>`,
  ],
  ['Pygments without classes', (n, line) => `<span style="padding-left: 5px">${padded(n, 2)}</span>${line}\n`],
  ['Tailwind', (n, line) => `<span class="select-none">${n}</span>${line}\n`],
  ['Javadoc', (n, line) => `<span class="sourceLineNo">${padded(n, 3, '0')}</span><span>${line}</span>\n`],
  ['Highlight', (n, line) => `<span class="hl lin">${padded(n, 5)} </span>${line}\n`],
  ['Highlight without classes', (n, line) => `<span style="color:#555">${padded(n, 5)} </span>${line}\n`],
  ['Source-highlight', (n, line) => `<font color="#000">${padded(n, 2, '0')}:</font> ${line}\n`],
  ['Source-highlight with classes', (n, line) => `<span class="linenum">${n}:</span> ${line}\n`],
  ['code2html', (n, line) => `<a name="line${n}">${padded(n, 2)}</a> ${line}\n`],
  ['Rouge', (n, line) => `<tr class="lineno"><td class="rouge-gutter"><pre>${n}</pre><td><pre>${line}\n</pre>`, table],
];

test.for(STYLES)('code comes without the line numbers of %s', async ([, row, wrap = pre]) => {
  const line = fc.constantFrom('', 'ferry()', '    return 7', '12', '3 + tide', ' x');
  const property = fc.property(fc.array(line, { maxLength: 14 }), fc.integer({ min: 1, max: 95 }), (rest, first) => {
    const lines = ['import tide', ...rest, 'end'];
    expect(codeIn(wrap(lines.map((text, at) => row(first + at, text))))).toBe(lines.join('\n'));
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test.each([
  ['<span style="color:#a0f">01</span> May\n<span style="color:#a0f">02</span> June', '01 May\n02 June'],
  ['<span class="hljs-attr">1:</span> one\n<span class="hljs-attr">2:</span> two', '1: one\n2: two'],
  ['<span style="margin:0 2px">127</span>.0.0.1', '127.0.0.1'],
  ['<span style="margin:0;padding:0px;color:#123">1</span> + 2', '1 + 2'],
  ['<span>01 </span>4 * * * a\n<span>02 </span>4 * * * b', '01 4 * * * a\n02 4 * * * b'],
  ['<a href="/bug/101">101</a> Crash\n<a href="/bug/102">102</a> Docs', '101 Crash\n102 Docs'],
  ['<a href="#a">1</a> Hosts\n<a href="#b">7</a> Links', '1 Hosts\n7 Links'],
  ['No. Title\n<a href="#a">1</a> Hosts\n<a href="#b">2</a> Links', 'No. Title\n1 Hosts\n2 Links'],
  ['<a href="#a">1</a>\n<a href="#b">2</a>', '1\n2'],
  ['<span class="linenos">1</span>    a\n<span class="linenos">2</span>      b', '    a\n      b'],
])('%j keeps its data and indents', (html, code) => expect(codeIn(pre([html]))).toBe(code));

test('numbered steps are no code, though the first is a command', () => {
  const step = (n, html) => `<tr><td class="step-number">${n}<td>${html}`;
  const steps = table([step(1, '<pre>moor</pre>'), step(2, '<p>Open the <a href="/log">log</a>.</p>')]);
  expect(convertHtml(steps, PAGE_URL).markdown).toContain('Open the [log]');
});
