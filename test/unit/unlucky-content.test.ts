// Content whose name or shape is also that of boilerplate.
import { expect, test } from 'vitest';
import { DECLARED, jsonLd, p, prose, read, SENTENCE, times } from '../support/extraction.ts';

const story = (html, head = DECLARED, after = '') =>
  read(`<title>Pier shut</title>${head}<main><article><h1>Pier shut</h1>
    <div class="entry-content">${prose('Before')}${html}</div></article>${after}</main>`);
const inStory = (html) => story(html + prose('After'));
const page = (path, html, head = '') =>
  read(`<title>Pier</title>${head}<main><h1>Pier</h1>${html}</main>`, true, `https://post.example${path}`);
const product = (html) => page('/products/oar', p('Oar') + html, jsonLd({ '@type': 'Product', name: 'Pier' }));
const manual = (html) => page('/docs/pier', prose('Before', 2) + html, '<meta name="generator" content="Docusaurus">');
const updates = times(7, (n) => `<article><time>1${n}:00</time><h2>Keep${n}a</h2>${p(`Keep${n}b`)}</article>`);
const card = (n, link = `/work/${n}`) =>
  `<img src="/${n}.png"><h3><a href="${link}">Keep${n}a the long oar</a></h3>${p(`Keep${n}b`)}`;

/** Each word that starts with "Keep" must come out once and in order, and none that starts with "Drop". */
test.for([
  ['the updates of a live blog', (html) => story('', DECLARED, `<div>${html}</div>`), updates],
  [
    'linked updates of a declared live blog',
    (html) => story('', jsonLd({ '@type': 'LiveBlogPosting', headline: 'Pier shut' }), html),
    updates.replaceAll('</p>', ' <a href="/more">More</a></p>'),
  ],
  [
    'short updates with a video',
    (html) => story('', jsonLd({ '@type': 'LiveBlogPosting', headline: 'Pier shut' }), `<div>${html}</div>`),
    updates.replace(/<p>(Keep[25]b).*?<\/p>/g, '<p>$1 is live.</p><video src="/a.mp4"></video>'),
  ],
  [
    'the picks of a round-up',
    inStory,
    `<div>${times(2, (n) => `<div>${card(n, `https://shop.example/${n}`)}</div>`)}</div>`,
  ],
  [
    'numbered headings that are links',
    inStory,
    `<h2><a href="/go/1">1. Keep1 is the best oar for a long crossing</a></h2>${p('Keep2')}
    <h2><a href="/news/tide">Drop is the headline of another story of ours</a></h2>`,
  ],
  [
    'steps with pictures',
    inStory,
    `<div><figure><img src="/a.png"></figure><p>Keep1 the bolts.</p></div><div><img src="/b.png"><p>Step 2: Keep2 it.</p></div>
    <div><img src="/c.png"><p>Drop shows the pier.</p></div>`,
  ],
  [
    'words of a sentence in two wrappers',
    inStory,
    `<p>${SENTENCE} On <b><span class="date">Keep1</span></b> see <cite><i class="author">Keep2</i>, 4</cite> too.</p>`,
  ],
  [
    'the speakers of a transcript',
    inStory,
    times(3, (n) => `<div><div class="author">Keep${n}</div>${p('Says')}</div>`),
  ],
  ['facts about credit', inStory, '<div class="credit-card"><ul><li>Keep1<li>Keep2</ul></div>'],
  ['a section that is named "popular"', inStory, `<div class="popular-oars"><h2>Keep1</h2>${p('Keep2')}</div>`],
  [
    'a last word on JavaScript',
    story,
    '<p>Keep1: you now know JavaScript, and <a href="https://b.example/">more</a> waits.</p>',
  ],
  [
    'a term that is a button',
    manual,
    '<p>It needs a <button>Keep1</button> to run.</p><p>Run <button>Drop</button></p>',
  ],
  [
    'a path through a menu',
    manual,
    '<ol><li><span><b class="menu">Keep1</b> <b class="menuitem">Keep2</b></span></ol>',
  ],
  ['a parameter that is named "cookie"', manual, '<div id="param-cookie"><div>Keep1</div><p>Keep2 is sent.</p></div>'],
  [
    'a table in an accordion',
    product,
    '<div class="accordion"><h3>Keep1</h3><div hidden><table><tr><td>Keep2</table></div></div>',
  ],
  ['the column in which it is bought', product, '<aside><p>Keep1 $20</p><button>Add to cart</button></aside>'],
  [
    'a column with two ways to buy',
    product,
    '<aside><p>Keep1 $20</p><button>Add to cart</button><button>Buy now</button></aside>',
  ],
  [
    'a last word on consent',
    story,
    '<p>Keep1: nobody may share it without your consent, as <a href="https://b.example/">the law</a> says.</p>',
  ],
  ['a term after a stressed word', manual, '<p>It needs <em>one</em> <button>Keep1</button> to run.</p>'],
  [
    'entries that are named for their filter',
    (html) => page('/category/work', `${p('Ours')}<div class="filters"><a href="?a">Drop</a></div><div>${html}</div>`),
    times(4, (n) => `<div class="item filter-app">${card(n).replace(SENTENCE, '')}</div>`),
  ],
  [
    'dishes with no sign for their price',
    (html) => page('/dinner', p('Ours') + html),
    times(3, (n) => `<div class="menu-item"><div>Keep${n}</div><span class="price">1${n}.50</span></div>`),
  ],
  [
    'cards that open a dialog',
    (html) => page('/team', p('Ours') + html),
    '<a class="popup-link" href="#a"><h3>Keep1</h3></a><div class="modal-trigger"><h3>Keep2</h3></div><div class="modal"><p>Drop</p></div>',
  ],
  [
    'cookies for sale',
    (html) => page('/range', p('Ours') + html),
    '<div class="cookie-card"><h3>Keep1</h3><p>$3</p><button>Add</button></div>',
  ],
  [
    "a council board's papers",
    (html) => page('/boards/planning', prose('Ours') + html),
    `<ul>${times(5, (n) => `<li><a href="/${n}.pdf">Keep${n} agenda of the meeting</a>`)}</ul>`,
  ],
  [
    'a last line that says "Next" and "Up"',
    (html) => page('/apply', prose('Ours') + html),
    '<p>Next Keep1 is on 4 May at 7 pm <a href="/b">Sign Up</a></p>',
  ],
  [
    "the writer in a post's signature",
    (html) => page('/questions/1/oars', html),
    times(
      2,
      (n) => `<div class="answer"><div itemprop="text">${prose('Oars', 2)}</div><div class="signature">Drop</div>
      <div class="post-signature"><time>Keep${n}a</time> <a href="/users/${n}">Keep${n}b</a></div></div>`,
    ),
  ],
])('keeps %s', ([, within, html]) => {
  expect(within(html).text.match(/Keep\w+|Drop/g)).toEqual(html.match(/Keep\w+/g));
});
