// Content that shops, recipe cards and page builders put into controls, or hide from some of their readers.
import { expect, test } from 'vitest';
import { jsonLd, prose, read, SENTENCE, times } from '../support/extraction.ts';

const after = (article) => article.markdown.split('done.').at(-1).trim();
const product = (html) =>
  after(
    read(
      `${jsonLd({ '@type': 'Product' })}<h1>Rope</h1>${prose('A', 2)}${html}<button>Add to cart</button>`,
      true,
      'https://shop.example/products/rope',
    ),
  );
const front = (html) => after(read(`<h1>Harbour</h1>${prose('A', 2)}${html}`, true, 'https://shop.example/'));
const story = (html) =>
  read(
    `${jsonLd({ '@type': 'Article', datePublished: '2026-03-01' })}<main><h1>Bread</h1>${html}<div>${prose('A')}</div></main>`,
  ).text;

test.each([
  [
    'a reduced price that screen readers get in other words',
    `<p><del aria-hidden="true">$20</del> <span class="screen-reader-text">It was $20.</span>
    <ins aria-hidden="true">$12</ins><span class="screen-reader-text">It is $12.</span></p>`,
    '~~$20~~ $12',
  ],
  [
    'the choices of a list',
    '<div class="variations"><select><option value="">Choose<option>Small<option>Large</select></div>',
    'Small, Large',
  ],
  [
    'the choices of radio buttons',
    '<variant-selects><p><input type="radio" id="a"><label for="a">Red</label><input type="radio" id="b"><label for="b">Blue</label></p></variant-selects>',
    'Red Blue',
  ],
  ['the choices of a list that is named for them', '<select class="product-opt"><option>S<option>M</select>', 'S, M'],
  ['no “Sold out” beside the button that buys it', '<button disabled>Sold out</button>', ''],
  ['no list of quantities', '<div class="variations"><select name="quantity"><option>1<option>2</select></div>', ''],
  ['no list of countries', '<div><select name="country"><option>Chile<option>Peru</select></div>', ''],
  [
    'no offer of a newsletter',
    '<div class="newsletter"><h3>Get $10 off</h3><input type="email"><input type="radio"></div>',
    '',
  ],
])('a product has %s', (_, html, markdown) => expect(product(html)).toBe(markdown));

test.each([
  [
    'the words for a table’s icons',
    '<table><tr><th>Feature<th>Pro<tr><td>Tides<td><svg></svg><span class="sr-only">Yes</span></table>',
    '| Feature | Pro |\n| --- | --- |\n| Tides | Yes |',
  ],
  [
    'a short answer under its question',
    '<div><button>How do I pay?</button><div style="display:none"><p>You pay by card.</p></div></div>',
    'How do I pay?\n\nYou pay by card.',
  ],
  [
    'an answer that is written as a menu',
    '<div class="faq"><div>Why?</div><nav class="dropdown-list"><p>The tide is too low at noon.</p></nav></div>',
    'Why?\n\nThe tide is too low at noon.',
  ],
  [
    'the names of a page builder’s tabs',
    '<div><div class="w-tab-menu"><a>Day</a><a>Night</a></div><div><p class="w-tab-pane">Nine</p><p class="w-tab-pane">Two</p></div></div>',
    '**Day**\n\nNine\n\n**Night**\n\nTwo',
  ],
  ['the number that a counter ends on', '<p><span data-to-value="250">0</span> boats</p>', '250 boats'],
  ['words apart, with a dotted line between', '<p><span>Cut</span><span></span><span>$20</span></p>', 'Cut $20'],
  ['a clause apart from its number', '<p><span>(1)</span><span>Boats yield.</span></p>', '(1) Boats yield.'],
  ['no empty basket', '<div class="dropdown-menu"><p>Your cart</p><p>Total $0.00</p></div>', ''],
  [
    'no prefixed hint for screen readers',
    '<p><span class="govuk-visually-hidden">Warning</span>Mind it.</p>',
    'Mind it.',
  ],
])('a page has %s', (_, html, markdown) => expect(front(html)).toBe(markdown));

test('a field stays, although its class says that its label is hidden', () =>
  expect(front('<div class="field--label-visually-hidden"><p>Open daily.</p></div>')).toBe('Open daily.'));

test('a recipe keeps ingredients that have boxes to tick', () => {
  const items = times(3, (n) => `<li><input type="checkbox">${n} cups of flour`);
  const html = `${jsonLd({ '@type': 'Recipe' })}<article><h1>Bread</h1>${prose('A')}<div><button>2x</button><ul>${items}</ul></div>${prose('B')}</article>`;
  expect(read(html).text.match(/flour/g)).toHaveLength(3);
});

test('a story keeps the files beside it', () =>
  expect(story('<section><h2>Files</h2><p><a href="/a.pdf">The report on the pier</a></p></section>')).toContain(
    'report on',
  ));

test.each(['Event', 'JobPosting'])('the page of an item of the type %s keeps its facts', (type) => {
  const html = `${jsonLd({ '@type': type, name: 'Harbour work' })}<meta property="article:published_time" content="2026-03-01">
    <article><h1>Harbour work</h1><ul class="item-meta"><li>North pier<li>$40</ul>${prose('A', 6)}</article>`;
  expect(read(html).text).toContain('North pier\n$40');
});

test('a cookie policy keeps its text, although it has the buttons to choose', () => {
  const html = `<h1>Cookie policy</h1><div class="cookie-statement">${prose('Keep')}<button>Manage</button></div>
    <div class="cookie-consent"><p>Drop this.</p><a href="#">OK</a></div>`;
  expect(read(html, true, 'https://shop.example/cookies').text.match(/Keep|Drop/g)).toEqual(Array(4).fill('Keep'));
});

test('a story stays one, although its site describes an event', () => {
  const html = `${jsonLd({ '@type': 'Event', name: 'Summer fair' })}<meta property="article:published_time" content="2026-03-01">
    <article><h1>Harbour work</h1>${prose('A', 6)}</article>`;
  expect(read(html).kind).toBe('article');
});

test.each([
  ['the text in a picture’s box', `<div class="separator"><img src="/a.png">Keep. ${SENTENCE}</div>`, ['Keep']],
  [
    'no offer that lists its merits',
    '<div><ul><li>Drop adverts<li>Drop out any time</ul><button>Try it</button></div>',
    null,
  ],
])('a post has %s', (_, block, words) => {
  const html = `${jsonLd({ '@type': 'Article' })}<article><h1>Bread</h1>${prose('A')}${block}${prose('B')}</article>`;
  expect(read(html).text.match(/Keep|Drop/g)).toEqual(words);
});

const inPost = (html) =>
  read(`${jsonLd({ '@type': 'Article' })}<article><h1>Bread</h1>${prose('A')}${html}${prose('B')}</article>`).text;

test.each([
  [
    'a note on baking',
    '<div><p>Keep: you can freeze these cookies in <a href="https://x.example">a tin</a> for weeks.</p></div>',
  ],
  [
    'a note on a suspension',
    '<div><p>Keep: we suspended <a href="https://x.example">the ferry</a> on Monday last.</p></div>',
  ],
  [
    'a step beside its picture',
    '<div class="wp-block-columns"><div><img src="a.jpg"></div><div><p>Keep stirring.</p></div></div>',
  ],
  ['steps with a button', '<div><ol><li>Keep it warm.<li>Knead it well.</ol><button>Print</button></div>'],
  ['what "read more" opens', `<div id="read-more">${prose('Keep', 7)}</div>`],
])('a post keeps %s', (_, html) => expect(inPost(html)).toContain('Keep'));

test('a heading loses the buttons that choose its units', () =>
  expect(inPost('<h2>Flour <span><button>1x</button><button>2x</button></span></h2>')).toContain('\nFlour\n'));

test('a post loses a request to accept cookies', () =>
  expect(inPost('<div><p>Drop: please <a href="/c">accept</a> our cookies to see this video.</p></div>')).not.toContain(
    'Drop',
  ));

test('the story above a card stays, where the card has the title and the heading has more words', () => {
  const html = `${jsonLd({ '@type': 'Recipe', name: 'Rye bread' })}<article><h1>Rye bread (Roggenbrot)</h1>${prose('Keep', 3)}
    <div><h2>Rye bread</h2><div>${prose('B', 9)}</div></div></article>`;
  expect(read(html).text.match(/Keep/g)).toHaveLength(3);
});

test.each([
  ['<span>3<i class="sr-only"> hours</i></span> <span aria-hidden="true">hrs</span>', '3 hrs'],
  ['$49<span aria-hidden="true">/mo</span><span class="visuallyhidden">per month</span>', '$49/mo'],
  ['<span aria-label="now $12, was $20"><span aria-hidden="true">$12</span></span>', '$12'],
  [
    '<span aria-label="Fast boats"><span aria-hidden="true">Fast</span><span aria-hidden="true">boats</span></span>',
    'Fast boats',
  ],
  ['Go<span class="material-icons" aria-hidden="true">east</span><span class="sr-only">on</span>', 'Go'],
  ['<span class="sr-only">$19.99</span><span aria-hidden="true">$19<span>99</span></span>', '$19.99'],
  ['Go<span hidden aria-hidden="true">away</span><span class="sr-only">on</span>', 'Go'],
])('text for the eye and text for screen readers are given once: %s', (html, text) =>
  expect(front(`<p>${html}</p>`)).toBe(text),
);

test.each([
  ['<span class="was">$145</span><span class="off">19% off</span>', '$145 19% off'],
  ['<span class="amount">1</span><span class="unit">serving</span>', '1 serving'],
  ['<span class="f">180 IU</span><span class="f">Iron</span>', '180 IU Iron'],
  ['<span class="c1">20</span><span class="c4">24</span>', '2024'],
  ['<span class="number">10</span><span class="unit">px</span>', '10px'],
  ['<span class="s1">IO</span><span>Error</span>', 'IOError'],
  ['<span>Step 2</span>Add sugar', 'Step 2 Add sugar'],
  ['<span class="c1">Built in 19</span><span class="c4">87 by hand</span>', 'Built in 1987 by hand'],
  ['<span class="mark">,</span><span class="name">version</span>', ',version'],
  ['Boats<span class="badge">14</span>', 'Boats 14'],
  ['<span class="digit">1</span><span class="digit">4</span>', '14'],
  ['<span class="initial">T</span><span class="rest">here</span>', 'There'],
])('elements that touch are set apart only where they are two fields: %s', (html, text) =>
  expect(front(`<p>${html}</p>`)).toBe(text),
);

test('an event with no markup keeps its time and place, and a post loses its details', () => {
  const textOf = (name) =>
    read(`<title>Harbour night</title><article><h1>Harbour night</h1>
      <div class="${name}"><time datetime="2027-03-03">3 March 2027</time> Customs House</div>${prose('Story', 8)}</article>`)
      .text;
  expect(textOf('event-meta')).toContain('3 March 2027 Customs House');
  expect(textOf('post-meta')).not.toContain('Customs House');
});

test('each row of a table within a cell is one line, also where its cells hold paragraphs', () => {
  const inner = '<table><tr><td><p>Month</p><td><p>$5</p><tr><td><p>Year</p><td><p>$50</p></table>';
  const { markdown } = read(`<table><tr><th>Plan<th>Prices<tr><td>Basic<td>${inner}</table>`);
  expect(markdown.replaceAll('\\', '')).toContain('| Basic | Month $5<br>Year $50 |');
});

test.each([
  ['<aside><p>From €120 a night</p><button>Book now</button></aside>', true],
  ['<div class="sidebar"><p>From €120 a night</p><a class="btn" href="/book">Book now</a></div>', true],
  ['<aside><p>Inn: €120</p><button>Book now</button><p>Barn: €80</p><button>Book now</button></aside>', false],
  [
    '<aside><p>A talk, only €120</p><a href="/talk">Register now</a><ul><li><a href="/news">News</a></ul></aside>',
    false,
  ],
  ['<aside><p>From €120</p><a href="/book">Book now</a><p>Or call <a href="tel:123">123</a></p></aside>', true],
  ['<aside><img src="/inn.jpg"><p>The inn, from €120</p><button>Book now</button></aside>', false],
])('the price in the column %s is content: %s', (column, isKept) => {
  const html = `<main><h1>Lake cabin</h1><div>${prose('A', 2)}</div>${column}</main>`;
  expect(read(html, true, 'https://inn.example/cabins/lake').text.includes('€120')).toBe(isKept);
});

test('a product that cannot be bought says so', () => {
  const page = `<meta property="og:type" content="product"><h1>Kettle</h1><p>£9.99</p><button disabled>Sold out</button>`;
  expect(read(page).text).toBe('£9.99\n\nSold out');
});
