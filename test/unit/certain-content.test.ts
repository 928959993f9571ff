// What a page's markup spells out, and lists of quantities, stay wherever the layout puts them.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classifyPage } from '../../src/content/news/classify.ts';
import { jsonLd, prose, read, times } from '../support/extraction.ts';

// None has a number, so only the markup speaks for them.
const INGREDIENTS = ['strong white flour', 'warm water', 'dried yeast', 'salt', 'olive oil for the tin'];
const STEPS = ['Mix everything to a soft dough.', 'Leave it to rise under a cloth.', 'Bake it until it sounds hollow.'];
const RECIPE = { '@type': 'Recipe', name: 'Bread', recipeIngredient: INGREDIENTS, recipeInstructions: STEPS };

const list = (lines, draw = (line) => line) => `<ul>${lines.map((line) => `<li>${draw(line)}</li>`).join('')}</ul>`;
const steps = `<h2>Method</h2>${list(STEPS)}`;
const own = list(INGREDIENTS) + steps;
const page = ({ inside = '', beside = '', outside = '', data = RECIPE }) =>
  `${jsonLd(data)}<main><h1>Bread</h1><div class="text">${prose('Story')}${inside}</div>${beside}</main>${outside}`;
const count = (text, line) => text.split('\n').filter((one) => one === line).length;

const WRAPPERS = [
  (html) => `<aside>${html}</aside>`,
  (html) => `<div class="sidebar">${html}</div>`,
  (html) => `<div class="whatsapp-text">${html}</div>`,
  (html) => `<div class="cookie-card"><button>Print</button>${html}</div>`,
  (html) => `<div id="drawer">${html}</div>`,
  (html) => `<div style="display: none">${html}</div>`,
  (html) => `<div><img src="a.jpg">${html}</div>`,
  (html) => `<form><input type="text">${html}</form>`,
];
const ITEMS = [
  (line) => line,
  (line) => `<a href="/food/${line.length}">${line}</a>`,
  (line) => `<label><input type="checkbox" name="i">${line}</label>`,
  (line) => `<label for="i"><span aria-hidden="true">${line}</span></label>`,
];

describe('a declared recipe', () => {
  test('keeps each ingredient once, with its heading, in any box and any place', () =>
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 3 }),
        fc.constantFrom(...ITEMS),
        fc.constantFrom('inside', 'beside', 'outside'),
        (wrappers, item, place) => {
          const box = wrappers.reduce((html, wrap) => wrap(html), `<h2>You need</h2>${list(INGREDIENTS, item)}`);
          const { text, problem } = read(page({ beside: steps, [place]: box + (place === 'beside' ? steps : '') }));
          expect(['You need', ...INGREDIENTS, ...STEPS].map((line) => count(text, line))).toEqual(Array(9).fill(1));
          expect(problem).toBeNull();
        },
      ),
      { seed: 24, numRuns: 300 },
    ));

  test('loses the rest of the sidebar that holds its ingredients', () => {
    const beside = `<aside>${list(INGREDIENTS)}<div><h3>Drop</h3><p>Drop in at our shop.</p></div></aside>`;
    const { text } = read(page({ inside: steps, beside }));
    expect(text).toContain('dried yeast');
    expect(text).not.toContain('Drop');
  });

  test('loses the buttons and adverts among its ingredients', () => {
    const item = (line) => `<span>${line}</span><button>Drop</button>`;
    const beside = `<aside>${list(INGREDIENTS, item).replace('<li><span>salt', '<li class="ad">Drop</li>$&')}</aside>`;
    expect(read(page({ inside: steps, beside })).text.match(/yeast|Drop/g)).toEqual(['yeast']);
  });

  test('is taken from the page, and not from its copy in a dialog', () => {
    const outside = `<div class="modal">${list(INGREDIENTS)}</div>`;
    const html = outside + page({ inside: steps, beside: `<aside>${list(INGREDIENTS)}</aside>` });
    expect(count(read(html).text, 'dried yeast')).toBe(1);
  });

  test.each([
    ['for printing, before the content', (copy) => `<div class="print-only">${copy}</div>${page({ inside: own })}`],
    ['in a sidebar', (copy) => page({ inside: own }).replace('<h1>', `<aside>${copy}</aside>$&`)],
    [
      'that is hidden and more exact',
      (copy) =>
        page({ inside: `${own.replaceAll('</li>', ', as fresh as you can get</li>')}<div hidden>${copy}</div>` }),
    ],
  ])('is given once, although the page has a copy %s', (_, draw) =>
    expect(read(draw(list(INGREDIENTS))).text.match(/dried yeast/g)).toHaveLength(1),
  );

  test('takes nothing else with it from outside the main element', () => {
    const outside = `<div>Drop this. ${list(INGREDIENTS)}</div><div>${prose('Drop')}</div>`;
    expect(read(page({ inside: steps, outside })).text.match(/yeast|Drop/g)).toEqual(['yeast']);
  });

  test.each([
    [
      'a guide that the whole site declares',
      { '@type': 'HowTo', name: 'Ordering online', step: STEPS },
      `<div class="sidebar">${steps}</div>`,
    ],
    [
      'a recipe in the sidebar',
      {},
      `<aside><div itemscope itemtype="https://schema.org/Recipe"><p itemprop="recipeInstructions">${STEPS[0]}</p></div></aside>`,
    ],
    ['steps that are an address', { '@type': 'Recipe', recipeInstructions: 'https://food.example/mix-everything' }, ''],
  ])('is not %s', (_, data, beside) => {
    const { text, problem } = read(page({ data, beside }));
    expect([text.includes('Mix'), problem]).toEqual([false, null]);
  });

  test.each([
    [
      'a link between its steps',
      {
        inside:
          STEPS.map((step) => `<p>${step}</p>`)
            .join('<p>Read also: <a href="/a">Drop in on the best bakers in town</a></p>')
            .replace(/^.*$/, '<div>$&</div>') + list(INGREDIENTS),
      },
    ],
    [
      'the heading of the buttons above it',
      { inside: `${steps}<div class="share"><h3>Drop</h3></div>${list(INGREDIENTS)}` },
    ],
    [
      'a hidden copy in other units',
      { inside: `${own.replace('warm', 'hot')}<div hidden>${list([...INGREDIENTS, 'Drop'])}</div>` },
    ],
    ['loose text outside the main element', { inside: steps, outside: `<div>${list(INGREDIENTS)}</div> Drop` }],
  ])('does not bring %s', (_, parts) => expect(read(page(parts)).text.match(/yeast|Drop/g)).toEqual(['yeast']));

  test('is not missed where the caller removed it', () =>
    expect(read(page({ inside: own }), { remove: 'ul' }).problem).toBeNull());

  test('is found where the page words its lines differently', () => {
    const recipeIngredient = ['500 g white flour', '2 tsp dried yeast', '1 cup warm water'];
    const beside = `<aside><p>White flour <b>500g</b></p><p>Dried yeast <b>2 tsp</b></p></aside>`;
    expect(read(page({ inside: steps, beside, data: { ...RECIPE, recipeIngredient } })).text).toContain('Dried yeast');
  });

  test('is found in a script without spaces', () => {
    const recipeIngredient = ['強力粉', 'ぬるま湯', 'ドライイースト'];
    const beside = `<aside>${list(recipeIngredient, (line) => `★${line}少々`)}</aside>`;
    expect(read(page({ inside: steps, beside, data: { ...RECIPE, recipeIngredient } })).text).toContain('ぬるま湯');
  });

  test('may be declared in microdata', () => {
    const beside = `<aside>${list(INGREDIENTS, (line) => `<span itemprop="recipeIngredient">${line}</span>`)}</aside>`;
    const html = `<div itemscope itemtype="https://schema.org/Recipe">${page({ beside, data: {} })}</div>`;
    expect(read(html).text).toContain('dried yeast');
  });

  test('may be a guide, with its steps in sections', () => {
    const step = [{ '@type': 'HowToSection', itemListElement: STEPS.map((text) => ({ text: `<p>${text}</p>` })) }];
    expect(read(page({ beside: `<aside>${steps}</aside>`, data: { '@type': 'HowTo', step } })).text).toContain(
      STEPS[2],
    );
  });

  test('keeps the time and the note in its card, but not the links', () => {
    const note = 'The loaf keeps for three days in a tin, and its slices can be frozen for a month or more.';
    const beside = `<aside><p>Takes 90 minutes</p>${list(INGREDIENTS)}${steps}<p>${note}</p><p><a href="/p">Drop</a></p></aside>`;
    expect(read(page({ beside })).text.match(/90 minutes|three days|Drop/g)).toEqual(['90 minutes', 'three days']);
  });

  test.each([
    ['', 'ingredients and steps'],
    [steps, 'ingredients'],
    [list(INGREDIENTS), 'steps'],
  ])('gets a note for what its text lacks (%#)', (inside, names) =>
    expect(read(page({ inside })).problem).toBe(`the text lacks the ${names} that the page's markup declares`),
  );

  test('is an article to a news crawl, although it has no paragraph and many teasers', () => {
    const teasers = times(
      6,
      (n) => `<h3><a href="/recipes/another-good-loaf-${n}">Another good loaf, number ${n}</a></h3>`,
    );
    const html = `${jsonLd(RECIPE)}<main><h1>Bread</h1>${list(INGREDIENTS)}${steps}${teasers}</main>`;
    expect(classifyPage(html, 'https://food.example/recipes/bread').kind).toBe('article');
  });
});

describe('beside a story', () => {
  const textWith = (html) => read(page({ beside: `<aside>${html}</aside>`, data: { '@type': 'Article' } })).text;
  const linked = (line) => line.replace(/\w+$/, '<a href="/food">$&</a>');

  test.each([
    ['ingredients', list(['500 g flour', '½ cup water', '7g yeast', 'salt'], linked), 'salt'],
    ['measurements', '<table><tr><td>Length<td>4.2 m<tr><td>Beam<td>1.6 m<tr><td>Weight<td>90 kg</table>', 'Beam'],
    [
      'a short group after a long one',
      `${list(['1 kg figs', '4 limes', '2 l tea'])}<h3>To serve</h3>${list(['ice'])}`,
      'To serve\n\nice',
    ],
  ])('a list of %s stays', (_, html, kept) => expect(textWith(html)).toContain(kept));

  test('a table keeps its header and every row', () => {
    const rows = '<tr><td>Swift<td>200 kg<td>7 m<td>10 berths<tr><td>Tern<td>n/a<td>n/a<td>n/a';
    expect(textWith(`<table><thead><tr><th>Boat<th>Weight<th>Length<th>Sleeps<tbody>${rows}</table>`)).toMatch(
      /Boat.*Swift.*Tern/s,
    );
  });

  test.each([
    ['<p>3 maart 2026 14:10 uur, aangepast 16:05 uur</p>', false],
    ['<p>Subscribe now for $10</p>', false],
    ['<p>Prep 10 min</p><p>Cook 1 hr</p>', true],
    ['<p>North pier</p><p>Tickets $10</p>', true],
    ['<p>10 min ago</p><p>5 min read</p>', false],
  ])('details that say %s stay: %s', (details, isKept) => {
    const inside = `<div class="post-meta">${details}</div>${prose('More')}`;
    expect(/\b10\b/.test(read(page({ inside, data: { '@type': 'Article' } })).text)).toBe(isKept);
  });

  test.each([
    ['the most read stories', list(['1 Drop it', '2 Drop it', '3 Drop it'], linked)],
    ['dated stories', list(['4 May 2026 Drop', '9 May 2026 Drop', '2 June 2026 Drop'], linked)],
    [
      'headlines with numbers',
      list(['10 ways', '7 days', '5 tips'], (line) => `New: <a href="/a">${line} to Drop</a>`),
    ],
    ['counts', list(['Drop (12 posts)', 'Drop (4 posts)', 'Drop (9 posts)'])],
    ['recent stories', list(['2 hours ago', '3 hours ago', '7 hours ago'], (age) => `<a href="/a">Drop</a> ${age}`)],
    [
      'terms to choose from',
      list(['1 month', '6 months', '2 years'], (term) => `<input type="radio"> ${term} to Drop`),
    ],
    ['a ticker', list(['14h32', '13h05', '11h40'], (time) => `${time} <a href="/a">Drop it</a>`)],
    ['shares', `<div class="share">${list(['12 Drop', '4 Drop', '9 Drop'])}</div>`],
  ])('a list of %s goes', (_, html) => expect(textWith(html)).not.toContain('Drop'));
});
