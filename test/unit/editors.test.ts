// Markup as editors and highlighters write it, within a story.
import { expect, test } from 'vitest';
import { DECLARED, prose, read } from '../support/extraction.ts';

function inStory(html) {
  const body = `<h1>Pier shut</h1><div class="entry-content">${prose('Before')}${html}${prose('After')}</div>`;
  const { markdown } = read(`<title>Pier shut</title>${DECLARED}<main><article>${body}</article></main>`);
  return markdown.replace(/^(?:Before|After) .*/gm, '').trim();
}

const fenced = (code) => `\`\`\`\n${code}\n\`\`\``;
const line = (names, code) => `<span class="${names}">${code}</span>\n`;
const ecLine = (names, code) =>
  `<div class="ec-line ${names}"><div class="gutter"><div class="ln">7</div></div><div class="code">${code}</div></div>`;
const SAID = 'The engine fails at 300 rpm, as the film shows.';
const VIDEO = '<figure><video controls src="/a.mp4"></video></figure>';
const tab = (n, name) =>
  `<input id="t${n}" name="t" type="radio"><label for="t${n}">${name}</label><div class="tabbed-content"><p>Open the settings and set the port to 808${n}.</p></div>`;

test.for([
  [
    'changed lines in Shiki',
    `<pre>${line('line', 'a')}${line('line diff remove', '  b')}${line('line diff add', '  c')}</pre>`,
    fenced('a\n-  b\n+  c'),
  ],
  [
    'changed lines in Expressive Code',
    `<pre>${ecLine('highlight del', 'a')}${ecLine('highlight ins', 'b')}${ecLine('highlight mark', 'c')}</pre>`,
    fenced('-a\n+b\nc'),
  ],
  [
    'struck code',
    '<pre>port = <del>80</del><ins>443</ins>\n<del>old\n</del>new</pre>',
    fenced('port = [-80-]443\n[-old-]\nnew'),
  ],
  ['a struck negative number', '<pre>a = <del>-1</del><ins>3</ins></pre>', fenced('a = [--1-]3')],
  [
    'a form with choices that are named tabs',
    '<div class="amount-tabs"><input type="radio" id="a"><label for="a">Once</label><div><p>Every gift keeps us afloat.</p></div><button>Continue</button></div>',
    '',
  ],
  [
    'a numbered step after a list',
    '<div><ul><li>Rope</ul><img src="/a.jpg"><p>Step 1: tie the rope to the post.</p></div>',
    '- Rope\n\n![](https://post.example/a.jpg)\n\nStep 1: tie the rope to the post.',
  ],
  ['struck code with a sign of its own', '<pre><del>-a\n</del><ins>+b</ins><del></del></pre>', fenced('-a\n+b')],
  [
    'lines of code that hold only a number',
    `<pre>${['x = (', '  100', ')'].map((code) => line('code-line line-number', code)).join('')}</pre>`,
    fenced('x = (\n  100\n)'),
  ],
  [
    'an address as all the code',
    '<pre><code class="language-none line-numbers">10.0.0.1</code></pre>',
    fenced('10.0.0.1'),
  ],
  [
    "Twoslash's tooltips",
    '<pre>let <span class="twoslash-hover"><span class="twoslash-popup-container"><code>let a: 1</code></span>a</span></pre>',
    fenced('let a'),
  ],
  [
    "Quill's mixed list",
    '<ol><li data-list="bullet">Gulls<li data-list="ordered">Moor<li data-list="ordered">Land</ol>',
    '- Gulls\n- 1\\. Moor\n- 2\\. Land',
  ],
  ["Quill's tasks", '<ol><li data-list="checked">Moor<li data-list="unchecked">Land</ol>', '- [x] Moor\n- [ ] Land'],
  [
    "Lexical's tasks",
    '<ul><li role="checkbox" aria-checked="true">Moor<li role="checkbox" aria-checked="false">Land</ul>',
    '- [x] Moor\n- [ ] Land',
  ],
  [
    "Tiptap's tasks",
    '<ul><li data-checked="true"><label><input type="checkbox" checked></label><div><p>Moor</p></div></ul>',
    '- [x] Moor',
  ],
  [
    'a task that says its state twice',
    '<ul><li data-checked="true"><input type="checkbox" checked disabled> Moor</ul>',
    '- [x] Moor',
  ],
  [
    "Asciidoctor's menus and buttons",
    '<p>Choose <span class="menuseq"><b class="menu">File</b>&#160;<i class="fa caret"></i> <b class="menuitem">Save</b></span> <b class="button">OK</b>.</p>',
    'Choose **File** › **Save** **OK**.',
  ],
  [
    'a sentence in a column beside a film',
    `<div class="wp-block-columns"><div><p>${SAID}</p></div><div>${VIDEO}</div></div>`,
    `${SAID}\n\n[Video](https://post.example/a.mp4)`,
  ],
  [
    "a player's own message",
    '<div><video src="/a.mp4"></video><p class="error">This film cannot be played here.</p></div>',
    '',
  ],
  [
    'a list beside a picture',
    '<div><ul><li>Rope<li>Oars</ul><figure><img src="/a.jpg"></figure></div>',
    '- Rope\n- Oars\n\n![](https://post.example/a.jpg)',
  ],
  [
    "Ghost's card for a source",
    '<figure><a href="https://other.example/silt"><div>The silt study</div><div><img src="/a.jpg"></div></a></figure>',
    '[The silt study](https://other.example/silt)\n\n![](https://post.example/a.jpg)',
  ],
])('%s', ([, html, markdown]) => expect(inStory(html)).toBe(markdown));

test('short tabs that radio buttons choose keep their names and their text', () => {
  const markdown = inStory(`<div class="tabbed-set">${tab(1, 'Windows')}${tab(2, 'Linux')}</div>`);
  expect(markdown.match(/Windows|Linux|808\d/g)).toEqual(['Windows', '8081', 'Linux', '8082']);
});
