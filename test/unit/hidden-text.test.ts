import { describe, expect, test } from 'vitest';
import { DECLARED, p, prose, read, SENTENCE, times } from '../support/extraction.ts';

const NONE = 'style="display: none"';
const slide = (n) => `<h3>Keep${n}a</h3>${p(`Keep${n}b`)}`;
const slides = (attributes, tag = 'div') => times(3, (n) => `<${tag} ${attributes(n)}>${slide(n)}</${tag}>`);
const pageWith = (html, head, count) =>
  read(
    `<title>Pier shut</title>${head}<main><h1>Pier shut</h1><div>${prose('A', count)}${html}${prose('B', count)}</div></main>`,
  );

/** Each word that starts with "Keep" must come out once and in order, and none that starts with "Drop". */
const CASES = [
  [
    'the rest of a paragraph',
    `<p>${SENTENCE}<span>...</span><span ${NONE}> Keep1 ${SENTENCE}</span></p><button>Read more</button>`,
  ],
  ['a rest above its link', `<div ${NONE}>${p('Keep1')}</div><a href="#">Show more Drop</a>`],
  ['a rest under its link', `<a href="javascript:void(0)">Mehr anzeigen</a><div class="hidden">${p('Keep1')}</div>`],
  [
    'the later items of a list',
    `<ul><li>Keep1 ${SENTENCE}<li hidden>Keep2<li hidden>Keep3</ul><button>Show all</button>`,
  ],
  ['a text in place of its preview', `<p>Keep1 ${SENTENCE}…</p><div hidden><p>Keep1 ${SENTENCE} Keep2</p></div>`],
  ['a short rest that is named "read more"', `<p class="read-more-wrap">Keep1 ${SENTENCE}</p>`],
  ['a spoiler', `<div class="spoiler"><input type="button" value="Show"><div ${NONE}>Keep1 did it</div></div>`],
  [
    'a section that a script opens by its id',
    `<div><span onclick="showContent(this, 'c7')">Keep1</span><br><div id="c7" ${NONE}>Keep2 was changed</div></div>`,
  ],
  [
    'an abstract that a link opens by its id',
    `<div><p>Keep1 ${SENTENCE} <a href="javascript:toggle('a3')">Abstract</a></p><p id="a3" ${NONE}>Keep2</p></div>`,
  ],
  [
    'no dialog that a script opens by its id',
    `<div><span onclick="show('m')">Keep1</span><br><div id="m" class="modal" ${NONE}>Drop</div></div>`,
  ],
  ['folded footnotes', `<div id="footnote_references" ${NONE}><ol><li>Keep1, page 4</ol></div>`],
  [
    'answers in a definition list',
    `<dl>${times(2, (n) => `<dt><a href="#">Keep${n}a is about the long crossing to the island</a><dd ${NONE}>Keep${n}b is how it is done.`)}</dl>`,
  ],
  [
    'questions that are links',
    `<div>${times(3, (n) => `<div><h5><a href="#">Keep${n}a: why would the ferry stop for so long?</a></h5>${p(`Keep${n}b`)}</div>`)}</div>`,
  ],
  ['a text under its title', `<div><div class="title">Keep1</div><div ${NONE}>${p('Keep2')}</div></div>`],
  ['a text under its button', `<div><button>Keep1</button><div ${NONE}>${p('Keep2')}</div></div>`],
  [
    'a section before Alpine has run',
    `<div><button @click="open = !open">Keep1</button><div x-show="open">${p('Keep2')}</div></div>`,
  ],
  ['tabs with one class', slides((n) => (n > 1 ? 'class="city hidden"' : 'class="city is-active"'))],
  ['tabs with numbered ids', slides((n) => `id="t${n}" ${n > 1 ? NONE : ''}`)],
  [
    'slides that are hidden from screen readers',
    `<div><div>${slides((n) => `aria-hidden="${n > 1}"`)}</div><button>›</button></div>`,
  ],
  [
    'a presentation',
    `<div class="slides">${slides((n) => (n > 1 ? 'hidden class="future"' : 'class="present"'), 'section')}</div>`,
  ],
  [
    'a slider that goes round',
    `<div><div class="item cloned">${slide(3)}</div>${slides(() => 'class="item"')}<div class="item cloned">${slide(1)}</div></div>`,
  ],
  ['how to clone a repository', `<div>${p('Keep1')}<p class="git-clone">Keep2 ${SENTENCE}</p></div>`],
  ['boxes that fade in', slides(() => 'class="wow fadeInUp" style="visibility: hidden; animation-name: none"')],
  [
    'a table that a script has wrapped',
    '<div class="dt-container dt-empty-footer"><table><tr><th>Keep1<th>Keep2<tr><td>Keep3<td>Keep4</table></div>',
  ],

  [
    'the other wording of a button',
    `<details><summary>Keep1 <span hidden>Drop fewer of the features of this plan</span><span>Show more</span></summary>${p('Keep2')}</details>`,
  ],
  [
    'words that only read like a button',
    `<p>Keep1 and choose <b>View details Keep2</b></p><div ${NONE}>${p('Drop')}</div>`,
  ],
  ['a price beside a button', `<p><button>View details</button> <b>Keep1</b></p><div hidden>${p('Drop')}</div>`],
  [
    'a text in place of a preview with no element',
    `<p>Keep1 The ferry comp... <span hidden>Keep1 ${SENTENCE} Keep2</span></p>`,
  ],
  ['a text above its preview', `<p hidden>Keep1 ${SENTENCE} Keep2</p><p>Keep1 The ferry company […]</p>`],
  [
    'a box that only starts like a hidden one',
    `<div><p>${SENTENCE}</p><p>Keep1…</p></div><div hidden><p>${SENTENCE} Drop ${SENTENCE}</p></div>`,
  ],
  ['a description for sharing', `<p>Keep1 ${SENTENCE}…</p><div class="share-text" hidden>Keep1 ${SENTENCE} Drop</div>`],
  ['the text of a chart for screen readers', `<h2>Keep1</h2><div class="sr-only">${p('Keep2')}</div>`],
  ['an error under a button', `<button>Add</button><div role="alert" hidden>${p('Drop')}</div>`],
  ['a row that tells of an outage', `<div class="row">${p('Keep1')}</div><div class="row d-none">${p('Drop')}</div>`],
  ['the template of an item', `<ul><li>Keep1 ${SENTENCE}<li hidden>{{ item.title }} Drop ${SENTENCE}</ul>`],
  ['a copy for search engines', `<div hidden>Keep1 ${SENTENCE} Drop ${SENTENCE}</div>${p('Keep1')}`],
  [
    'a section whose name is like that of a message',
    `<h3>Keep1</h3><div class="order-status" ${NONE}>${p('Keep2')}</div>`,
  ],
  [
    'a whole text with a link',
    `<p>Keep1 The ferry company…</p><div class="read-more-content" ${NONE}>Keep1 ${SENTENCE} <a href="/town">Keep2</a></div>`,
  ],
  ['a marquee', `<div><div class="slide">Keep1</div><div class="slide" aria-hidden="true">Keep1</div></div>`],
  ['a teaser with a link to its story', `<div hidden>${p('Drop')}</div><a href="/other">Read more</a>`],
  ['a form under its button', `<button>Write to us</button><div hidden>${p('Drop')}<input></div>`],
  ['a dialog under its button', `<button>Terms</button><div class="modal" hidden>${p('Drop')}</div>`],
  ['a translation', `<div class="text">${p('Keep1')}</div><div class="text" lang="de" hidden>${p('Drop')}</div>`],
  [
    'a hidden copy',
    `<div class="part"><p>${SENTENCE} Keep1</p></div><div class="part" hidden><p>${SENTENCE} Drop</p></div>`,
  ],
  [
    'a template among rows',
    `<div class="row speakers">${p('Keep1')}</div><div class="row sponsors" ${NONE}>${p('Drop')}</div>`,
  ],
  ['a teaser in a slider', '<div class="slide" aria-hidden="true"><a href="/other">Drop is another story</a></div>'],
  [
    'a table under its button',
    `<button aria-expanded="false">Keep1 sizes</button><div ${NONE}><table><tr><th>Keep2<th>Keep3<tr><td>Keep4<td>Keep5</table></div>`,
  ],
  [
    'a table that a script would fill in',
    '<h3>Keep1</h3><div hidden><table><tr><th>Drop<th>Drop<tr><td>0.00<td>0.00</table></div><p>Keep2 comes next.</p>',
  ],
  [
    'a table that nothing opens',
    `${p('Keep1')}${p('Keep2 and more words than a title would ever have, by far.')}<div hidden><table><tr><th>Drop<th>Drop<tr><td>Drop<td>Drop</table></div>`,
  ],
  [
    'a calendar',
    '<button aria-expanded="false">Drop</button><div class="datepicker" hidden><table><tr><th>Drop<th>Tu<tr><td>1<td>2</table></div>',
  ],
  [
    'a table under a toggle',
    '<h3 class="toggle">Keep1</h3><div hidden><table><tr><th>Keep2<th>Keep3<tr><td>Keep4<td>Keep5</table></div>',
  ],
  ['the choices of a drop-down', '<button aria-expanded="false">Drop</button><ul hidden><li>Drop one<li>Drop two</ul>'],
  ['a box that no animation shows', `<div style="visibility: hidden">${p('Drop')}</div>`],
];

describe.each([
  ['an article', DECLARED, 5],
  ['a plain page', '', 1],
])('in %s', (_, head, count) => {
  test.each(CASES)('%s', (_, html) => {
    const wanted = [...new Set(html.match(/Keep\w+/g))].sort();
    expect(pageWith(html, head, count).text.match(/Keep\d[ab]?|Drop/g) ?? []).toEqual(wanted);
  });
});

test('a sentence that a script has cut short is whole again, with no ellipsis', () => {
  const cut = `<p>The pier has stood since<span>…</span><span ${NONE}> the war.</span></p>`;
  expect(pageWith(cut, DECLARED, 5).text).toContain('The pier has stood since the war.');
});

test('boxes named as calls to action are content only where they are most of the page', () => {
  const boxes = times(4, (n) => `<div class="widget cta"><h2>Trail${n}</h2>${p('It')}<a href="/${n}">Map</a></div>`);
  expect(pageWith(boxes, DECLARED, 1).text.match(/Trail\d/g)).toHaveLength(4);
  expect(pageWith(boxes, DECLARED, 8).text).not.toContain('Trail');
});

test('an illustrated list of links is kept where it leads to other sites', () => {
  const list = (origin) =>
    `<ul>${times(2, (n) => `<li><a href="${origin}/${n}"><img src="a.png">Torque wrench ${n}</a>`)}</ul>`;
  expect(pageWith(list('https://shop.example'), DECLARED, 5).text).toContain('Torque wrench 2');
  expect(pageWith(list(''), DECLARED, 5).text).not.toContain('Torque wrench');
});

test('a title is no preview of the section that starts with its words', () => {
  const html = `<h3>Free delivery</h3><div ${NONE}>${p('Free delivery')}</div><button>Read more</button>`;
  expect(pageWith(html, DECLARED, 5).text).toContain(`Free delivery\n\nFree delivery ${SENTENCE}`);
});

describe('in a manual', () => {
  const markdownOf = (html) =>
    read(`<main><h1>Plans</h1>${prose('Before')}${html}</main>`, true, 'https://post.example/docs/plans').markdown;

  test.for([
    ['<th class="sr-only">Feature', '| Feature | Free | Pro |'],
    ['<th aria-hidden="true">Feature', '|  | Free | Pro |'],
    ['<th style="visibility: hidden">Feature', '|  | Free | Pro |'],
    ['<th><button>Feature</button> <i>▲</i>', '| Feature *▲* | Free | Pro |'],
    ['<th><button>Feature</button>', '| Feature | Free | Pro |'],
    ['<th>Feature <button>Sort</button>', '| Feature | Free | Pro |'],
    ['<th class="d-none" aria-hidden="true">Id<th>Feature', '| Feature | Free | Pro |'],
    ['<th hidden>Id<th>Feature', '| Feature | Free | Pro |'],
  ])('the header %s leaves each value in its column', ([first, header]) => {
    const table = `<table><tr>${first}<th>Free<th>Pro<tr><td>Users<td>1<td>10</table>`;
    expect(markdownOf(table)).toContain(`${header}\n| --- | --- | --- |\n| Users | 1 | 10 |`);
  });

  test('a stacked fraction keeps the signs that screen readers get', () => {
    const sign = (text) => `<span class="sr-only">${text}</span>`;
    const half = `<span class="tion"><span>1</span>${sign('/')}<span>2</span></span>`;
    expect(
      markdownOf(`<p>It is <span class="sfrac">1${sign('+')}${half}</span> inches${sign('.')} long.</p>`),
    ).toContain('It is 1 1/2 inches long.');
  });

  test('a picture that opens in a lightbox is kept, and the lightbox is not', () => {
    const markdown = markdownOf(`<figure class="wp-lightbox-container"><img src="/a.png"></figure>
      <div class="lightbox-wrapper"><a class="lightbox" href="/e.png"><img src="/b.png"></a></div>
      <div class="lightbox"><img src="/c.png"><p>Close this</p></div>
      <div class="lightbox"><a href="#"><img src="/d.png"></a><p>Close this</p></div>`);
    expect(markdown.match(/\w\.png|Close/g)).toEqual(['a.png', 'b.png', 'e.png']);
  });
});
