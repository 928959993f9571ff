// A word such as "comments" or "popular" in a class or an id may name the subject, and not the layout.
import { expect, test } from 'vitest';
import { jsonLd, prose, read, times } from '../support/extraction.ts';

const DECLARED = jsonLd({ '@type': 'Article', datePublished: '2026-03-01' });
const story = (html) => read(`${DECLARED}<article><h1>Piers</h1>${prose('A')}${html}${prose('B')}</article>`);
const front = (html) => read(`<h1>Harbour</h1>${prose('A', 1)}${html}`, true, 'https://shop.example/');

test.each([
  ['a cell', '<tr><td>North<td class="comments">12<td>open'],
  ['a row', '<tr class="sponsor"><td>North<td>12<td>open'],
  ['a value', '<tr><td>North<td><span class="date">12</span><td>open'],
])('a table keeps %s under its header', (_, row) => {
  const { markdown } = story(`<table><tr><th>Pier<th class="related">Boats<th>State${row}</table>`);
  expect(markdown).toContain('| Pier | Boats | State |\n| --- | --- | --- |\n| North | 12 | open |');
});

test('a table that lays out the page loses its menu', () => {
  const row = `<tr><td class="menu"><a href="/">Drop</a><td><h1>Piers</h1>${prose('A')}`;
  expect(read(`<table><tr><th colspan="2">Harbour${row}</table>`).text).not.toContain('Drop');
});

const plan = (name, more = '') =>
  `<div class="plan ${more}"><h3>${name}</h3><p class="price">$9 a month</p><ul><li>Ten boats<li>Two piers</ul></div>`;

test.each([
  ['side by side', (box) => box],
  ['each in a column', (box) => `<div class="column">${box}</div>`],
])('the popular plan stays among plans that stand %s', (_, wrap) => {
  const plans = [plan('Solo'), plan('Crew', 'plan--popular'), plan('Fleet')].map(wrap).join('');
  expect(front(`<div>${plans}</div>`).text.match(/Solo|Crew|Fleet/g)).toEqual(['Solo', 'Crew', 'Fleet']);
});

test('a box of popular links goes, although it has the class of the box beside it', () => {
  const links = times(2, (n) => `<li><a href="/${n}">Drop the pier ${n}</a>`);
  expect(front(`${plan('Solo')}<div class="plan popular"><h3>Popular</h3><ul>${links}</ul></div>`).text).not.toContain(
    'Drop',
  );
});

test('a shop keeps a product whose category has such a word', () => {
  const product = (name) =>
    `<li class="product status-publish product_cat-${name}"><a href="/p/${name}">Keep ${name}</a> $4`;
  const html = `<h1>Coffee</h1><ul>${['beans', 'filter', 'subscription', 'cups'].map(product).join('')}</ul>`;
  expect(read(html, true, 'https://shop.example/shop/').text.match(/Keep/g)).toHaveLength(4);
});

test('a post keeps its byline, although it has such a tag', () => {
  const post = `<div class="post tag-cookies"><p>By Mara Quill</p>${prose('A')}</div>`;
  expect(read(`<h1>Baking day</h1>${post}`).author).toBe('Mara Quill');
});

test('a section stays, although its id spells its heading', () => {
  const section = `<div id="2-how-popular-are-the-night-ferries"><h2>How popular are the night ferries?</h2>${prose('Keep', 1)}</div>`;
  expect(story(section).text).toContain('Keep 1');
});

test.each([
  [
    'a list',
    `<ul class="food-menu">${times(2, (n) => `<li class="menu-item"><i class="menu-dish">Soup ${n}</i> 4,50 €`)}</ul>`,
  ],
  ['a table', `<table class="menu">${times(2, (n) => `<tr><td>Soup ${n}<td>$4`)}</table>`],
])('a restaurant keeps its menu in %s', (_, menu) => expect(front(menu).text.match(/Soup \d/g)).toHaveLength(2));

test('a menu of links goes, although it names a price', () =>
  expect(front('<ul class="menu"><li><a href="/a">Drop gifts under $20</a></ul>').text).not.toContain('Drop'));

test('a product keeps its reduced price and its price by subscription, and loses the offer of a newsletter', () => {
  const html = `<meta property="og:type" content="product"><h1>Beans</h1>${prose('A', 2)}<div class="promo-price">$9</div>
    <div class="subscription"><label><input type="radio"> Monthly $8</label></div>
    <div class="newsletter">Get $5 off</div><button>Add to cart</button>`;
  expect(read(html, true, 'https://shop.example/products/beans').text.match(/\$\d/g)).toEqual(['$9', '$8']);
});

test('a cookie policy keeps its text, and loses the banner', () => {
  const html = `<h1>Cookie policy</h1>${prose('A', 1)}<div class="cookie-policy"><p>Keep the basket.</p></div>
    <div class="cookie-notice"><p>Drop this.</p></div>`;
  expect(read(html, true, 'https://shop.example/cookies').text.match(/Keep|Drop/g)).toEqual(['Keep']);
});
