import * as fc from 'fast-check';
import { marked } from 'marked';
import { parseFragment } from 'parse5';
import { describe, expect, test } from 'vitest';
import { convertHtml } from '../../src/content/extract/read-content.ts';
import { PAGE_URL } from '../support/extraction.ts';

const convert = (html) => convertHtml(html, PAGE_URL);
const cases = (name, rows) =>
  describe(name, () => test.each(rows)('%s', (html, expected) => expect(convert(html).markdown).toBe(expected)));

cases('blocks and escapes', [
  ['<h2>A <i>b</i> #</h2><p>c<br>d', '## A *b* \\#\n\nc  \nd'],
  ['<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>', '9. a\n   - b\n   - c\n10. d\n\n    e'],
  ['<ul><li>a</li><ul><li>b</ul><li><pre>c\n\nd</pre></ul>', '- a\n  - b\n- ```\n  c\n\n  d\n  ```'],
  ['<ul><li><h3>Card</h3>Text</ul>', '### Card\n\nText'],
  ['<ul><li><input type=checkbox disabled checked>Done</ul>', '- [x] Done'],
  ['<blockquote><p>a</p><blockquote>b</blockquote></blockquote>', '> a\n> \n> > b'],
  ['<dl><dt>--force<dd>Overwrites.<dt>-q<dd>Quiet.</dl>', '**--force**\n\nOverwrites.\n\n**-q**\n\nQuiet.'],
  ['<details><summary>Why?</summary>Tides.</details>', '**Why?**\n\nTides.'],
  ['<p>&lt;img src=x> [a](b) *c* _d_ e_f &amp;lt;', '\\<img src=x> \\[a\\](b) \\*c\\* \\_d\\_ e_f \\&lt;'],
  ['<p># a<br>1. b<br>- c<br>===', '\\# a  \n1\\. b  \n\\- c  \n\\==='],
  ['<p>a\u001b[2Jb &amp; <i>c</i>', 'a\\[2Jb & *c*'],
]);

cases('links and emphasis', [
  ['<p>Use<code> `a` </code>or<b> this </b>one', 'Use `` `a` `` or **this** one'],
  ['<b>a</b><b>b</b> <b>Note:</b>text <code>c</code><code>d</code>', '**ab** Note:text `cd`'],
  ['<A HREF="c(1)/100%">d</A>', '[d](https://post.example/news/c%281%29/100%)'],
  ['<a href=" JavaScript:go()">a</a> <a href="data:,x">b</a><img src="javascript:go()">', 'a b'],
  ['<p>Look!<a href="/a">here</a>', 'Look\\![here](https://post.example/a)'],
  ['<code><a href="#b">b()</a></code>', '[`b()`](https://post.example/news/pier#b)'],
  ['<a href="/a"><h3>Card</h3><p>Text</p></a>', '### [Card](https://post.example/a)\n\nText'],
  ['<h2 id=v><a href="#/guide?id=v">Own</a></h2>', '## Own'],
  ['<span>Plan</span><span>$5</span> <span>T</span>he', 'Plan $5 The'],
  [
    '<h2>Use<a class="headerlink" href="#u">&#xf0c1;</a></h2><h2><a class="anchor" href="#v">Own</a></h2>',
    '## Use\n\n## [Own](https://post.example/news/pier#v)',
  ],
]);

cases('code', [
  ['<pre><code class="language-js">a\n```\n&lt;b></code></pre>', '````js\na\n```\n<b>\n````'],
  ['<pre data-lang="x&#10;<b>">a</pre>', '```\na\n```'],
  ['<pre class="rust"><span class="number">1</span><button>Copy</button></pre>', '```rust\n1\n```'],
  ['<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>b</pre>', '```\na\nb\n```'],
  ['<div class="highlight-c"><table><tr><td><pre>1\n2</pre><td><pre>a\n b</pre></table></div>', '```c\na\n b\n```'],
  [
    '<div class="fragment"><div class="line">a</div>\n<div class="line"></div><div class="line"> b</div><div class="ttc">Tip</div></div>',
    '```\na\n\n b\n```',
  ],
  ['<pre><span class="line">a</span><span class="line">b</span></pre>', '```\na\nb\n```'],
  ['<div class="language-sh"><span class="lang">sh</span><pre>a</pre></div>', '```sh\na\n```'],
  ['<div><code>a\n  b</code></div>', '```\na\n  b\n```'],
  [
    '<dl><dt class="sig"><em>class </em>Pier(<em>*</em>)<a class="headerlink" href="#p">¶</a><dd>A pier.</dl>',
    '`class Pier(*)`\n\nA pier.',
  ],
  ['<h4 class="code-header">fn open() -> <a href="p">Pier</a></h4>', '#### `fn open() -> Pier`'],
]);

cases('numbers that keep their meaning', [
  ['<pre>x = <span class="any-number">255</span>;\n<span class="tok-number">7</span></pre>', '```\nx = 255;\n7\n```'],
  ['<pre><span class="any-number">1</span>a\n<span class="any-number">2</span>b</pre>', '```\na\nb\n```'],
  ['<pre>10<sup>6</sup></pre>', '```\n10^6\n```'],
  ['2<sup>2<sup>n</sup></sup> A<sup><sup>®</sup></sup>', '2<sup>2<sup>n</sup></sup> A<sup>®</sup>'],
  ['<span class="NormalTextRun">Up by 1</span><span class="NormalTextRun">5% now</span>', 'Up by 15% now'],
  ['<span lang="en">10 m</span><span lang="de">Ah</span>', '10 mAh'],
  ['<del>20,00 €</del><ins>15,00 €</ins> or <s>$20</s>$15', '~~20,00 €~~ 15,00 € or ~~$20~~ $15'],
  ['原价<del>¥199</del>现价¥99', '原价<del>¥199</del>现价¥99'],
  ['<p class="line-through">$99<p><b style="text-decoration: line-through">$50</b>', '~~$99~~\n\n**~~$50~~**'],
  ['<span lang="en">English</span><span lang="de">Deutsch</span>', 'English Deutsch'],
  ['<math-renderer>$`\\sqrt{3}`$</math-renderer>', '$\\sqrt{3}$'],
  ['<math-renderer>$x_{1} * \\alpha$</math-renderer>', '$x_{1} * \\alpha$'],
]);

cases('items of lists', [
  ['<ol type=a><li style="list-style-type: none"><ul><li>x</ul><li>b</ol>', '- a.\n  - x\n- b. b'],
  ['<ol><li>a</li><div><div><li>b</li></div></div><li>c</ol>', '1. a\n2. b\n3. c'],
  ['<ul class=task-list><li class=line-through><input type=checkbox checked> Milk</ul>', '- [x] ~~Milk~~'],
  ['<ol><li>a<li style="list-style-type: none"><ol><li>b</ol><li>c</ol>', '1. a\n   1. b\n2. c'],
  ['<ol><li>a</li><p>b</p><li>c</ol>', '1. a\n\n   b\n2. c'],
  ['<ol><div>a</div><div>b</div></ol>', '1. a\n2. b'],
  [
    '<ol><li>a<li class="ql-indent-1">b<li class="ql-indent-2" data-list="bullet">c<li class="ql-indent-1">d<li>e</ol>',
    '1. a\n   1. b\n      - c\n   2. d\n2. e',
  ],
  ['<ol><li style="list-style-type:lower-alpha">x</ol>', '- a. x'],
  ['<ol class="upperroman simple"><li>x<li>y</ol>', '- I. x\n- II. y'],
  ['<ul><li><p><input type=checkbox disabled checked> Done</p></ul>', '- [x] Done'],
]);

cases('bare addresses', [
  ['https://a.example/my_<wbr>page', 'https://a.example/my\\_page'],
  [
    'See https://a.example/~bob/_x[]=1. Or https://a.example/b_c',
    'See <https://a.example/~bob/_x[]=1>. Or https://a.example/b_c',
  ],
  ['<a href="/c">https://a.example/~bob</a>', '[https://a.example/\\~bob](https://post.example/c)'],
]);

cases('tables', [
  [
    '<table><tr><td>Plan<th>Free<th>Pro<tr><td>Disk<td colspan=2>Yes<tr><td>Fee<td colspan=2>$5</table>',
    '| Plan | Free | Pro |\n| --- | --- | --- |\n| Disk | Yes | Yes |\n| Fee | $5 |  |',
  ],
  [
    '<table><tr><td><td><p><b>Free</b><td><strong>Pro</strong><tr><td>Disk<td colspan=2>Yes</table>',
    '|  | **Free** | **Pro** |\n| --- | --- | --- |\n| Disk | Yes | Yes |',
  ],
  [
    '<table><thead><tr><td>Plan<td>Free<td>Pro<tbody><tr><td>Disk<td colspan=2>Yes</table>',
    '| Plan | Free | Pro |\n| --- | --- | --- |\n| Disk | Yes | Yes |',
  ],
  [
    '<table><tr><td><b>Name</b><td>Ann<td>Lee<tr><td><b>Town</b><td colspan=2>Hull</table>',
    '| **Name** | Ann | Lee |\n| --- | --- | --- |\n| **Town** | Hull |  |',
  ],
  [
    '<table><tr><th colspan=2>Group<th colspan=2>Count<tr><td>&nbsp;<td colspan=2>Men<td>5</table>',
    '| Group |  | Count |  |\n| --- | --- | --- | --- |\n|  | Men |  | 5 |',
  ],
  [
    '<table><tr><td><th>Mon<th>Tue<tr><td><td colspan=2>Shut<tr><td>Pier<td>9<td>8</table>',
    '|  | Mon | Tue |\n| --- | --- | --- |\n|  | Shut | Shut |\n| Pier | 9 | 8 |',
  ],
  [
    '<table><tr><th>Item<th>Count<th>Sum<tr><td>Nuts<td colspan=2>10</table>',
    '| Item | Count | Sum |\n| --- | --- | --- |\n| Nuts | 10 |  |',
  ],
  ['<table><tr><td><td><tr><td><h3>A</h3><td>x<tr><td><h3>B</h3><td>y</table>', '### A\n\nx\n\n### B\n\ny'],
  [
    '<table><tr><th colspan=4>Item<th>Count<th>Price<tr><td colspan=2>Nut<td colspan=3>5<td>9</table>',
    '| Item | Count | Price |\n| --- | --- | --- |\n| Nut | 5 | 9 |',
  ],
  [
    '<table><tr><th>Plan<th>Free<th>Pro<tr><td>Login<td colspan=2>No<tr><td colspan=100>Extras</table>',
    '| Plan | Free | Pro |\n| --- | --- | --- |\n| Login | No | No |\n| Extras |  |  |',
  ],
  [
    '<table><tr><th>A<th>B<th>C<tr><td>1<td>2<td rowspan=2>x<tr><td>3</table>',
    '| A | B | C |\n| --- | --- | --- |\n| 1 | 2 | x |\n| 3 |  | x |',
  ],
  [
    '<table><tr><td><h4>Size</h4><td><h4>Chest</h4><tr><td>S<td>28<tr><td>M<td>38</table>',
    '| Size | Chest |\n| --- | --- |\n| S | 28 |\n| M | 38 |',
  ],
  [
    '<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>x|y<td><code>|</code><tr><td>2<td>3</table>',
    '| A |  | B |\n| --- | --- | --- |\n| 1 | x\\|y | `\\|` |\n| 1 | 2 | 3 |',
  ],
  [
    '<table><tr><th>Weight<td>2 kg<tr><th>Length<td>3 m</table>',
    '|  |  |\n| --- | --- |\n| Weight | 2 kg |\n| Length | 3 m |',
  ],
  [
    '<table><caption>Use</caption><tr><th>A<th>B<tr><td><pre>a\n b</pre><td><ul><li>c<li>d</ul></table>',
    'Use\n\n| A | B |\n| --- | --- |\n| `a`<br>` b` | - c<br>- d |',
  ],
  ['<table>Stray<tr><td>a<td>b<tr><td>c<td>d</table>', 'Stray\n\n| a | b |\n| --- | --- |\n| c | d |'],
  ['<table><tr><td><p>Only layout</table>', 'Only layout'],
  ['<table><tr><td><h2>Menu</h2><td>a<tr><td>b<td>c</table>', '## Menu\n\na\n\nb c'],
  [
    '<div role=table><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div><div role=row><i role=cell>a</i><i role=cell>b</i></div></div>',
    '| A | B |\n| --- | --- |\n| a | b |',
  ],
  [
    '<div class="summary-table"><div class="table-header">A</div><div class="table-header">B</div><div>a</div><div>b</div></div>',
    '| A | B |\n| --- | --- |\n| a | b |',
  ],
]);

cases('notes and tabs', [
  ['<div class="admonition tip"><p class="admonition-title">Tip</p><p>Wait.</p></div>', '> **Tip**\n> \n> Wait.'],
  ['<aside class="admonition warning"><p>It deletes.</p></aside>', '> [!WARNING]\n> It deletes.'],
  [
    '<div role=tablist><button role=tab>A</button><button role=tab>B</button></div><div role=tabpanel>a</div><div role=tabpanel hidden>b</div>',
    '**A**\n\na\n\n**B**\n\nb',
  ],
  [
    '<ul class="nav-tabs"><li><a href="#b">B</a><li><a href="#a">A</a></ul><div id=a>a</div><div id=b>b</div>',
    '**A**\n\na\n\n**B**\n\nb',
  ],
  [
    '<div class="tabbed-labels"><label>A</label><label>B</label></div><div><div>a</div><div>b</div></div>',
    '**A**\n\na\n\n**B**\n\nb',
  ],
]);

cases('formulas', [
  [
    '<span class="katex"><math><mi>r</mi><annotation encoding="application/x-tex">r_1^2</annotation></math><span aria-hidden="true">r12</span></span>',
    '$r_1^2$',
  ],
  [
    '<math display="block"><mfrac><msup><mi>x</mi><mn>10</mn></msup><msqrt><mi>y</mi></msqrt></mfrac></math>',
    '$$\n\\frac{x^{10}}{\\sqrt{y}}\n$$',
  ],
  ['<p><span class="MathJax_Preview">ab</span><script type="math/tex">a<b</script>', '$a\\lt b$'],
  ['<span class="math inline">\\(a_1\\)</span> <img class="formulaInl" alt="$ b^2 $" src="f.png">', '$a_1$ $b^2$'],
  ['<script src="mathjax.js"></script><p>If \\(a_1\\), then \\[b*c\\]', 'If $a_1$, then\n\n$$\nb*c\n$$'],
  ['<p>Type \\(a\\) in <span class="math">class</span>', 'Type \\\\(a\\\\) in class'],
  ['<script src="mathjax.js"></script><p>Pay $a*b$ now', 'Pay $a\\*b$ now'],
  [
    `<script>MathJax = { tex: { inlineMath: [['$', '$']] } }</script><p>If $\\pi*r$, pay $5* or $6*`,
    'If $\\pi*r$, pay $5\\* or $6\\*',
  ],
  [
    '<script src="mathjax.js"></script><p>So \\begin{align}a&amp;=b\\end{align}',
    'So\n\n$$\n\\begin{align}a&=b\\end{align}\n$$',
  ],
  [
    `<script>MathJax = { tex: { inlineMath: [['$', '$']] } }</script><p>5$/day or 9$/week in $HOME/$USER`,
    '5$/day or 9$/week in $HOME/$USER',
  ],
  ['<table class="equations"><tr><th>Second law<td><math alttext="a"><mi>a</mi></math></table>', 'Second law $a$'],
  ['<p>If <code class="reqn">P[X] = p</code>', 'If $P[X] = p$'],
  [
    '<table class="ltx_equationgroup"><tr><td><td><math alttext="\\displaystyle a"><mi>a</mi></math><td><math alttext="=b"><mi>b</mi></math><td>(1.2)</table>',
    '$$\na =b \\tag{1.2}\n$$',
  ],
  ['<table class="equation"><tr><td><math alttext="a"><mi>a</mi></math><td>in metres</table>', '$a$ in metres'],
]);

test.each([
  ['<span class="katex"><span class="katex-html"><span>b</span><span>a</span></span></span>', 1],
  ['<mjx-container><mjx-math><mjx-c></mjx-c></mjx-math></mjx-container>', 1],
  ['<span class="katex"><math><mi>a</mi></math></span>', 0],
])('a formula that is drawn without its source gets a note: %s', (html, notes) =>
  expect(convert(html).problems).toHaveLength(notes),
);

cases('what generators write their own way', [
  [
    '<div class="code">\n<b>Section</b> A.<br/>\n&nbsp;&nbsp;<a href="b.html">Let</a> b.<br/>\n</div>',
    '```\nSection A.\n  Let b.\n```',
  ],
  ['<div class="cpp source-cpp"><pre>f();</pre></div>', '```cpp\nf();\n```'],
  ['<div class="functionHeader">def f(*a): <a class="sourceLink" href="f.py"> (source) </a></div>', '`def f(*a):`'],
  ['<ol><li><span class="ltx_tag ltx_tag_item">1.</span><div><p>Moor.</p></div></ol>', '1. Moor.'],
]);

test.each([
  ['2<sup>32</sup>', '2^32', '2<sup>32</sup>'],
  ['x<sup>n+1</sup>', 'x^(n+1)', 'x<sup>n+1</sup>'],
  ['H<sub>2</sub>O, 101<sub>2</sub>', 'H2O, 101_2', 'H<sub>2</sub>O, 101<sub>2</sub>'],
  ['1<sup>st</sup>', '1st', '1<sup>st</sup>'],
  ['in 1990<sup><a href="#n">4</a></sup>', 'in 1990[4]', `in 1990<sup>[4](${PAGE_URL}#n)</sup>`],
])('%s stays what it is, as text too', (html, text, markdown) => {
  expect(convert(html)).toEqual({ text, markdown, problems: [] });
});

test('a link around many blocks is not written for each, and very long addresses are left out with a note', () => {
  const around = convert(`<a href="/${'a'.repeat(1000)}">${'<h2>b</h2>'.repeat(1000)}`);
  expect(around.markdown.length).toBeLessThan(10_000);
  const { text, problems } = convertHtml('<a href="b">c</a> '.repeat(5000), `${PAGE_URL}/${'a'.repeat(2000)}/`);
  expect([text.length, problems]).toEqual([9999, [expect.stringContaining('leaves some out')]]);
});

test('a Markdown reader shows the text of any page, and nothing of it as markup', () => {
  const tag = fc.constantFrom(...'p b i s a code h2 ul ol li blockquote pre br table tr td dt'.split(' '));
  const piece = fc.oneof(
    tag.map((name) => `<${name}${name === 'a' ? ' href=/a' : ''}>`),
    tag.map((name) => `</${name}>`),
    fc.constantFrom('word', ' ', '\n', '1.', '&lt;u>', '&amp;', 'lt;', '](', ...'*_`\\[]!#-+=|~>:.'),
  );
  const nodesIn = (node) => [node, ...(node.childNodes ?? []).flatMap(nodesIn)];
  const property = fc.property(fc.array(piece, { maxLength: 25, size: 'max' }), (pieces) => {
    const { text, markdown } = convert(pieces.join(''));
    // The reader fails on a link whose code holds a backtick, which CommonMark allows.
    fc.pre(!(markdown.includes('`` ') && markdown.includes('](https')));
    const shown = nodesIn(parseFragment(marked.parse(markdown)));
    // The items of a list in a table's cell have their bullets as text.
    const squeezed = (all) => all.replace(markdown.includes('| ---') ? /[\s\d.-]/g : /\s/g, '');
    expect(squeezed(shown.map(({ value }) => value ?? '').join('')), markdown).toBe(squeezed(text));
    expect(shown.map(({ tagName }) => tagName)).not.toContain('u');
  });
  return fc.assert(property, { seed: 13, numRuns: 1000 });
});
