// Markup as editors and highlighters write it, within a story.
import { expect, test } from 'vitest';
import { DECLARED, prose, read } from '../support/extraction.ts';

function inStory(html, after = prose('After')) {
  const body = `<h1>Pier shut</h1><div class="entry-content">${prose('Before', 8)}${html}${after}</div>`;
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
    fenced(' a\n-  b\n+  c'),
  ],
  [
    'a removed item of YAML beside one that stays',
    `<pre>${line('line', '- a')}${line('line', '')}${line('line diff remove', '- b')}</pre>`,
    fenced(' - a\n\n-- b'),
  ],
  [
    'changed lines in Expressive Code',
    `<pre>${ecLine('highlight del', 'a')}${ecLine('highlight ins', 'b')}${ecLine('highlight mark', 'c')}</pre>`,
    fenced('-a\n+b\n c'),
  ],
  [
    'struck code',
    '<pre>port = <del>80</del><ins>443</ins>\n<del>old\n</del>new</pre>',
    fenced('port = [-80-]443\n[-old-]\nnew'),
  ],
  [
    'a sound with buttons of its own',
    '<div><audio src="/a.mp3"></audio><div><button class="play"></button><input type="range"></div></div>',
    '[Audio](https://post.example/a.mp3)',
  ],
  ['a film that only decorates', '<div><video src="/a.mp4" autoplay muted loop></video><button></button></div>', ''],
  ['a sound that a script plays', '<audio src="/click.mp3"></audio><button></button>', ''],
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

const link = (href, words = 'Freight in the harbour, year by year') => `<a href="${href}">${words}</a>`;

test.for([
  [`<p>Contact: ${link('mailto:press@post.example', 'press@post.example')}</p>`, 'press@'],
  [`<p>Phone: ${link('tel:+441304240400', '+44 1304 240400')}</p>`, '240400'],
  [`<p>Download: ${link('/files/tool-1.2.tar.gz', 'tool-1.2.tar.gz')}</p>`, 'tool-1.2'],
  [`<p>Source: ${link('https://other.example/a?ref=post.example')}</p>`, 'Freight'],
  [`<p>Source: ${link('https://outpost.example/a')}</p>`, 'Freight'],
  ['<div>The pier carries 40 tonnes.<figure><img src="/a.png"></figure></div>', '40 tonnes'],
  [
    `<div><h3>Step 2</h3><p>Log in to ${link('https://other.example/', 'your router')} and create a key.</p></div>`,
    'create a key',
  ],
  [
    `<div>It is attached:<figure>${link('/times.pdf', '<figcaption>times.pdf</figcaption>')}</figure></div>`,
    'times.pdf',
  ],
  [
    `<div class="react-tweet-theme"><article>${link('https://social.example/port/1', '<img src="/a.png">')}<p>No crossings until 3 May.</p></article></div>`,
    'No crossings',
  ],
  [`<p>Source: ${link('https://archive.example/2020/https://post.example/a')}</p>`, 'Freight'],
  ['<noscript><pre>moor(ferry)</pre></noscript>', 'moor(ferry)'],
  [
    `<aside class="onebox"><h3>${link('https://other.example/a')}</h3><p>What the ships have carried.</p></aside>`,
    'Freight',
  ],
])('%s is part of the story', ([html, words]) => expect(inStory(html)).toContain(words));

test.for([
  `<p>Read also: ${link('https://www.post.example/news/freight')}</p>`,
  `<p>${link('https://social.example/share?u=https%3A%2F%2Fpost.example%2Fnews%2Fpier', 'Tell your friends')}</p>`,
  `<p>${link('https://chat.example/?text=Pier+shut+https%3A%2F%2Fpost.example%2Fa', 'Tell your friends')}</p>`,
  `<p>${link('https://social.example/post.example', 'Like our page')}</p>`,
  `<div><p>Please ${link('https://id.example/', 'log in')} to continue reading.</p></div>`,
  `<div><p>Please ${link('/account', 'log in')} to read the rest of what we wrote.</p></div>`,
  '<div><img src="/a.png">The pier at dawn</div>',
  `<div><article>${link('https://other.example/freight', '<img src="/a.png">')}<p>Freight is up again.</p></article></div>`,
])('%s is not', (html) => expect(inStory(html).replace(/^!\[\].*\)/, '')).toBe(''));

test.for([
  [`<p><em>Source: the port's office, ${link('https://other.example/a')}.</em></p>`, true],
  [`<p><em>Quill, M. (2020). ${link('https://doi.org/10.1000/1')}.</em></p>`, true],
  [`<p>To finish, ${link('https://other.example/', 'log in')} to your router and restart it.</p>`, true],
  ['<h2>Verdict</h2><h3>Score: 8/10</h3>', true],
  [`<p><em>Our writer is on ${link('https://social.example/quill', 'a network')}.</em></p>`, false],
  ['<h3>More stories</h3>', false],
])('at the end of a story, %s is kept: %s', ([html, isKept]) => expect(inStory(html, '') !== '').toBe(isKept));
