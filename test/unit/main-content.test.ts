import { describe, expect, test } from 'vitest';
import { jsonLd, prose, read, SENTENCE, times } from '../support/extraction.ts';

const H = '<h1>Ferries stop</h1>';
const DECLARED = jsonLd({ '@type': 'NewsArticle', headline: 'Ferries stop', datePublished: '2026-03-01' });
const MANUAL = '<meta name="generator" content="Docutils 0.19">';
const PAGER = '<div><a href="a">← prev</a> Drop <a href="b">next →</a></div>';
const links = (word) =>
  `<ul>${times(4, (n) => `<li><a href="/s${n}">${word} about the harbour, number ${n}</a>`)}</ul>`;
const cards = (word) =>
  `<div>${times(4, (n) => `<div><img src="/${n}.jpg"><h3><a href="/p${n}">${word} chair ${n}</a></h3><p>$${n}9</p></div>`)}</div>`;

/** In each page, every word that starts with Keep is content, and none that starts with Drop is. */
function pages(name, kind, rows) {
  describe(name, () =>
    test.each(rows)('%s', (_, html, url) => {
      const article = read(html, true, url);
      expect(article.text.match(/(?:Keep|Drop)\w*/g)).toEqual(
        html.replace(/<(script|title).*?<\/\1>|<[^>]*>/g, ' ').match(/Keep\w*/g),
      );
      expect(article.problem).toBeNull();
      if (kind) expect(article.kind).toBe(kind);
    }),
  );
}

pages('on any page', null, [
  [
    'a summary of links between the first paragraph and a section’s h1',
    `${MANUAL}<title>Data.Ferry</title>${links('Drop')}<p>Data.Ferry</p>${prose('Keep', 1)}${links('Keep')}${times(2, (n) => `<h1>Keep ${n}</h1>${prose('Keep', 10)}`)}`,
  ],
  ['a wrapper that is named after the footer too', `${H}<div class="bodyAndFooter">${prose('Keep', 30)}</div>`],
  [
    'menus, header and footer',
    `<header><a href="/">Drop</a></header><nav>Drop</nav>${H}${prose('Keep')}<footer>Drop</footer>`,
  ],
  [
    'a short page is not its footer',
    `<div>${H}<p><a href="/t">Keep</a></p></div><div class="footer">${prose('Drop')}</div>`,
  ],
  ['a long consent notice', `<div>${H}${prose('Keep', 1)}</div><div id="ot-pc-content">${prose('Drop', 9)}</div>`],
  ['a section about cookies', `${H}${prose('Keep')}<div id="cookies"><h2>Keep</h2>${prose('Keep', 1)}</div>`],
  ['a wrapper named after the sidebar', `<div class="has-sidebar nav-open">${H}${prose('Keep')}</div>`],
  ['a hash that spells "ad"', `${DECLARED}${H}${prose('Keep')}<p id="block-13ad4-ad">Keep</p>${prose('Keep')}`],
  ['an unnamed menu above the heading', `<div>${links('Drop')}</div><div>${H}${prose('Keep')}</div>`],
  [
    'hidden text, but not a collapsed answer',
    `${H}${prose('Keep')}<p hidden>Drop</p><button aria-controls="a">Keep</button><div id="a" hidden>${prose('Keep', 1)}</div>`,
  ],
  ['a page that is hidden until a script has run', `<div style="display: none">${H}${prose('Keep')}</div>`],
  ['text that only readers without scripts get', `<div id="app"></div><noscript>${H}${prose('Keep')}</noscript>`],
  [
    'a part that is there twice',
    `${H}${prose('Keep')}<div class="hidden md:block">${prose('Keep', 1)}</div><div class="md:hidden">${prose('K&#101;ep', 1)}</div>`,
  ],
  ['a marked pager', `<table><tr><td><a accesskey="p" href="a">Drop</a><th>Drop</table>${H}${prose('Keep')}`],
  [
    'a short answer that its question opens',
    `${H}${prose('Keep')}<div class="faq"><h3>Keep dogs?</h3><div hidden>Keep them on a lead.</div></div><div><h3>Keep this?</h3><p hidden>Drop it, thanks.</p></div>`,
  ],
  [
    'a list of links after a short main column',
    `${MANUAL}<div id="main-content">${H}${prose('Keep', 1)}</div><div><h2>Keep</h2>${times(9, () => links('Keep'))}</div>`,
  ],
  ['an unmarked pager', `${H}${prose('Keep')}${PAGER}`],
  [
    'a short page between two pagers',
    `${MANUAL}${times(3, () => links('Keep'))}<div>${PAGER}<p>Keep joins two ropes.</p>${PAGER}</div>`,
  ],
  [
    'a short page beside a long table of contents',
    `${MANUAL}<div>${times(9, () => links('Drop'))}</div><div class="maincolumn">${H}<p>Keep joins two ropes.</p></div>`,
  ],
  [
    'an iterator’s methods are no pager',
    `${H}${prose('Keep')}<p>Keep to <a href="b">next</a>() and <a href="c">previous</a>().</p>`,
  ],
  ['a passage about footers', `${H}${prose('Keep')}<div id="footer-margin">${prose('Keep', 1)}</div>${prose('Keep')}`],
  [
    'a row whose id is a setting’s name',
    `${H}${prose('Keep')}<table><tr><th>Keep<tr id="Attributes_maxCookieCount"><td>${prose('Keep', 1)}</table>`,
  ],
  [
    'a footnote that is mostly a link',
    `${MANUAL}${H}${prose('Keep')}<aside class="footnote"><p>Keep <a href="/g">a guide to the tides</a>.</p></aside>`,
  ],
  [
    'a remark whose class spells its title',
    `${H}${prose('Keep')}<div class="admonition-make-toast admonition"><p>Keep</p></div>`,
  ],
  [
    'a comment in code that is no pre',
    `${DECLARED}${H}${prose('Keep')}<p><span class="comment"># Keep the window’s title</span><br><b>tide</b></p>${prose('Keep')}`,
  ],
  [
    'a link in a sentence is no pager',
    `${H}${prose('Keep')}<p>Keep to the <a href="b">next</a> page, and go <a href="c">up</a> from there, where the ferry waits for the tide to turn.</p>`,
  ],
]);

const storyWith = (middle, end = '') => `${DECLARED}${H}<div>${prose('Keep')}${middle}${prose('Keep')}${end}</div>`;
const ON_SUBSCRIBERS =
  'Keep in mind that the line lost 4,000 subscribers last year, by <a href="https://o.example/">its report</a>.';

pages('an article', 'article', [
  ['that is about subscribers', storyWith(`<div>${ON_SUBSCRIBERS}</div>`, `<p>${ON_SUBSCRIBERS}</p>`)],
  [
    'that ends with a request',
    storyWith(
      '',
      '<p>Drop everything and get the news of the harbour each morning in your inbox: <a href="/s">subscribe</a>.</p>',
    ),
  ],
  [
    'above teasers that have captions',
    `${DECLARED}<main><article>${H}${prose('Keep')}</article><div>${times(6, (n) => `<div><img src="${n}.jpg"><div class="caption"><h3><a href="/t${n}">Drop tides</a></h3>${prose('Drop', 1)}</div></div>`)}</div></main>`,
  ],
  [
    'that a paywall cuts short',
    `${DECLARED}${H}<div class="a">${prose('Keep', 2)}</div><div class="b"><p>Drop in and subscribe now.</p></div>`,
  ],
  ['that ends with a correction', storyWith('', '<p><em>Correction: Keep is 41. See <a href="/c">why</a>.</em></p>')],
  ['that ends with a sentence in a plain box', storyWith('', '<div>Keep agreed with them.</div><div>Drop 12</div>')],
  [
    'with text beside one picture, and a caption under another',
    storyWith(
      `<div class="wp-block-media-text"><img src="a.jpg">${prose('Keep', 1)}</div><div><img src="b.jpg">${prose('Drop', 1)}</div>`,
    ),
  ],
  [
    'with a list beside its paragraphs',
    `${DECLARED}<div>${H}<div class="needs"><ul>${times(6, () => '<li>Keep 250 g of flour')}</ul></div><div>${prose('Keep')}</div></div>`,
  ],
  [
    'shorter than the note on its writer',
    `${DECLARED}${H}<div class="entry-content">${prose('Keep', 2)}</div><div class="author-bio">${prose('Drop')}</div>`,
  ],
  [
    'split by adverts',
    `${DECLARED}${H}${times(3, (n) => `<div class="row"><div class="text">${prose(`Keep${n}`, n * n)}</div></div><div class="ad">Drop</div>`)}`,
  ],
  [
    'streamed in a hidden element',
    `${DECLARED}<main>${H}<template id="B:1"></template><p>Loading Drop</p></main><div hidden id="S:1">${prose('Keep1')}<template id="P:2"></template></div><div hidden id="S:2">${prose('Keep2')}</div>`,
  ],
  [
    'with longer comments',
    `${DECLARED}<article>${H}${prose('Keep')}</article><div id="comments">${prose('Drop', 12)}</div>`,
  ],
  [
    'under a longer ticker',
    `${DECLARED}<div class="ticker">${prose('Drop', 2)}</div><div>${H}<div>${prose('Keep', 9)}</div></div>`,
  ],
  [
    'with pointers to other stories, and sources',
    `${DECLARED}${H}${prose('Keep')}<p>Drop too: <a href="/b">The bridge opens at last</a></p>${links('Drop')}<p><a href="https://other.example/">Keep the report</a></p>${prose('Keep')}`,
  ],
  [
    'with a request, a caption and a remark',
    `${DECLARED}${H}${prose('Keep')}<div><p>Drop in for our newsletter.</p><a href="/n">Go</a></div><div><img src="a.jpg"><i>Drop</i></div><aside>${prose('Keep', 1)}</aside>${prose('Keep')}`,
  ],
  [
    'with its introduction and questions apart',
    `${DECLARED}<div>${H}<div class="intro">${prose('Keep', 1)}</div><div>${prose('Keep', 20)}</div><div class="faq">${prose('KeepAnswer', 1)}</div></div>`,
  ],
  [
    'in a column named after the sidebar',
    `${DECLARED}${H}<div class="sidebar-content">${prose('Keep', 12)}</div><div class="sidebar">${links('Drop')}${prose('Drop', 2)}</div>`,
  ],
  [
    'with prose that Readability leaves out too',
    `${DECLARED}<div>${H}<div class="text">${prose('Keep', 8)}</div><div class="extra">${prose('Drop', 3)}</div></div>`,
  ],
]);

pages('a page that only looks like an article', 'article', [
  [
    'keeps the comments on its members',
    `${H}<div>${prose('Keep', 20)}<div class="comment">${prose('Keep', 1)}</div></div>`,
  ],
  [
    'loses its readers’ comments',
    `${H}<div>${prose('Keep', 20)}<div class="comment">3 days ago ${prose('Drop', 1)}</div></div>`,
  ],
  [
    'keeps the headings and sentences before its longest passage',
    `<div>${H}<h2>Keep</h2><p>Keep <a href="/a">the harbour’s charts</a> dry.</p><div>${prose('Keep', 20)}</div></div>`,
  ],
]);

pages('a manual', 'documentation', [
  [
    'keeps the labels of a diagram, and not those of a logo or a sprite',
    `${MANUAL}${H}${prose('Keep')}<div><svg><defs><text>Drop</text></defs><g><text>KeepA</text><text><tspan>KeepB</tspan></text></g>
    <foreignObject><p>KeepC</p></foreignObject></svg></div><svg><text>Drop</text></svg>
    <svg style="display: none">${times(3, () => '<text>Drop</text>')}</svg>`,
  ],
  [
    'keeps the sections before one that has its name',
    `${MANUAL}<title>Edit</title><div><h2>Name</h2><p>Keep</p></div><div><h2>Edit</h2>${prose('Keep')}</div>`,
  ],
  [
    'keeps its abstract, where each section has an h1',
    `${MANUAL}<title>Tide tables</title><div>Tide tables</div><div>Keep</div>${times(2, (n) => `<h1>Part ${n}</h1>${prose('Keep')}`)}`,
  ],
  [
    'is known by its cross-references',
    `${H}${times(8, (n) => `<p><a href="tide.html#m${n}">Keep</a> ${SENTENCE}</p>`)}${prose('Keep', 12)}`,
  ],
  [
    'loses the contents beside its main column',
    `${MANUAL}<title>Gauge</title><div class="tocset">${links('Drop')}</div><div class="maincolumn"><h2>Keep</h2>${prose('Keep')}</div>`,
  ],
  [
    'loses its banner, and a title that is no heading',
    `${MANUAL}<title>Gauge: Drop Struct</title><div>Drop 3.4</div><div class="title">Drop Struct</div><div class="contents">${prose('Keep')}</div>`,
  ],
  [
    'keeps sections whose ids are the words of boilerplate',
    `${MANUAL}${H}${prose('Keep')}<div class="section" id="dialog-boxes"><h2>Keep</h2>${prose('Keep', 1)}</div><div id="method-i-cookies">Keep</div>`,
  ],
  [
    'keeps captions, boxed remarks and folded rows',
    `${MANUAL}${H}<p class="caption">Keep</p><div class="sidebar">${prose('Keep', 1)}</div><table><tr><td>Keep<tr style="display:none"><td>Keep</table>${prose('Keep')}`,
  ],
  [
    'keeps its lists of links, but not its sidebar',
    `${MANUAL}<div class="body">${H}${links('Keep')}</div><div class="sphinxsidebar">${links('Drop')}</div>`,
  ],
  [
    'loses the pager of each section',
    `${MANUAL}${H}${times(3, () => `${prose('Keep')}<p>Next: <a rel="next" href="#b">Drop</a></p>`)}${prose('Keep')}`,
  ],
  ['is known by its script', `<script src="haddock-bundle.js"></script>${H}${prose('Keep')}`],
  ['is known by its sections', `<title>tide(1)</title><h1>NAME</h1><p>Keep</p><h1>SYNOPSIS</h1>${prose('Keep')}`],
]);

const post = (
  n,
) => `<article class="message"><div class="user"><a class="username">KeepName${n}</a><dl><dt>Drop<dd>${n}0</dl></div>
  <div><time>KeepTime${n}</time><div class="message-body">${prose(`Keep${n}`, 1)}</div><div class="signature">Drop</div><a href="/r">Drop</a></div></article>`;

pages('a thread', 'forum', [
  ['keeps each post with its writer and time', `${H}<div>${times(4, post)}</div><div>${links('Drop')}</div>`],
  [
    'keeps replies that are named comments',
    `<main>${H}${times(3, (n) => `<div class="${n > 1 ? 'comment' : 'post'}">${prose(`Keep${n}`)}</div>`)}</main>`,
  ],
  [
    'keeps answers',
    `${jsonLd({ '@type': 'QAPage' })}${H}${prose('Keep')}<div itemprop="suggestedAnswer">${prose('Keep', 1)}</div>`,
  ],
]);

pages('a product', 'product', [
  [
    'keeps its price and details',
    `<meta property="og:type" content="product">${H}<form><p>Keep $49</p><input name="n"><button>Drop in basket</button></form>${prose('Keep', 6)}<table><tr><td>Keep<td>2 kg</table>${cards('Drop')}<div class="reviews">${prose('Drop', 1)}</div>`,
  ],
]);

pages('a listing', 'listing', [
  [
    'keeps its cards',
    `<main>${H}<div class="filters">Drop</div>${cards('Keep')}</main>`,
    'https://shop.example/chairs',
  ],
  [
    'keeps the headers of its cards',
    `${H}<div>${times(4, (n) => `<div><header><h3><a href="/s${n}">Keep this story</a></h3></header><p>${SENTENCE}</p><footer>Keep</footer></div>`)}</div>`,
  ],
]);

pages('a plain page', 'page', [
  [
    'keeps its prices',
    `${H}<div>${times(3, (n) => `<div class="plan promo"><h2>Keep</h2><button>Keep $${n}9</button><ul><li>Keep</ul><a class="btn" href="/buy">Drop</a></div>`)}</div>`,
  ],
]);

test('every section of a page is kept beside its long text', () => {
  const sections = times(3, (n) => `<section><div><h2>Section ${n}</h2><ul><li>Hull wash</ul></div></section>`);
  expect(read(`<main>${H}<section><div>${prose('Care', 20)}</div></section>${sections}</main>`).text).toContain(
    'Section 3',
  );
});

test('a page gets a note where much prose was left out by its place alone', () => {
  const { text, problem } = read(
    `${DECLARED}<div class="a">${prose('Drop', 5)}</div><div>${H}${prose('Keep', 5)}</div>`,
  );
  expect(text).not.toContain('Drop');
  expect(problem).toBe("50% of the page's text was left out, and may be content; extract.whole keeps it");
});

test('a page gets a note where it may be a thread, and its comments were left out', () => {
  const html = `<article>${H}<time>1 March 2026</time>${prose('Keep', 5)}</article><div id="comments">${prose('Reply', 10)}</div>`;
  expect(read(html, true, 'https://post.example/ferries-stop-for-now').problem).toMatch(
    /^67% of the page's text was left out/,
  );
  expect(read(DECLARED + html).problem).toBeNull();
});

test('a page that is all navigation is given whole, with a note', () => {
  expect(read(`<nav>${links('Keep')}</nav><footer>Foot</footer>`)).toMatchObject({
    text: expect.stringContaining('Keep'),
    problem: 'no main content was found, so the whole page is given',
  });
});

test('a story that only the JSON-LD holds is taken from there', () => {
  const html = `${jsonLd({ '@type': 'NewsArticle', articleBody: 'One <two>\nThree' })}<div id="app"></div>`;
  expect(read(html)).toMatchObject({ text: 'One <two>\n\nThree', problem: null });
});

test('a permalink that shows an icon is left out', () => {
  const mark = '<span class="permalink"><a href="i.html#m"><img src="p.png" alt="Permalink"></a></span>';
  expect(read(`${MANUAL}${H}${mark}${prose('Keep')}`).markdown).toMatch(/^Keep 1/);
});

test('a section’s h1 is not the title of a page by Doxygen', () => {
  const head = '<meta name="generator" content="Doxygen 1.9.4"><title>Gauge: Tides</title>';
  const { title, text } = read(
    `${head}<div class="title">Tides</div>${prose('Keep', 1)}<h1>Units</h1>${prose('More')}`,
  );
  expect(title).toBe('Tides');
  expect(text).toMatch(/Keep 1.*Units/s);
});

test('a frameset gives a note, and not the source of what it has for browsers without frames', () => {
  const html = '<frameset><frame src="a.html"><noframes><body><p>This needs frames.</p></body></noframes></frameset>';
  expect(read(html)).toMatchObject({ text: null, problem: 'no article text was found in the page' });
});

test('characters that could not be decoded give a note, if they are in the content', () => {
  expect(read('<main><p>Viele Gr\ufffd\ufffde</p></main>').problem).toMatch(/could not be decoded/);
  expect(read('<main><p>Viele Grüße</p></main><!-- \ufffd -->').problem).toBeNull();
});
