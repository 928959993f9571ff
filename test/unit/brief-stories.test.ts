// Stories that have less prose than the blurb beside them.
import { describe, expect, test } from 'vitest';
import { prose, read, SENTENCE, times } from '../support/extraction.ts';

const H = '<h1>Ferries stop</h1>';
const DECLARED = '<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2026-03-01"}</script>';
const CARDS = times(4, (n) => `<div><img src="/${n}.jpg"><h3><a href="/p${n}">Oak chair ${n}</a></h3></div>`);
const LINKS = `<ul>${times(36, (n) => `<li><a href="/s${n}">More about the harbour, number ${n}</a>`)}</ul>`;
const box = (count) => `<div class="b"><div>${prose('About', count)}</div></div>`;

describe('a story of one sentence', () => {
  const BRIEF = '<p>Keep off the pier on Monday.</p>';
  test.each([
    ['above a blurb', `${H}<div class="a">${BRIEF}</div>${box(1)}`],
    ['in a body, above a long blurb', `${H}<div class="entry-content">${BRIEF}</div>${box(6)}`],
    ['in an article, above a long blurb', `<article>${H}<div>${BRIEF}</div></article>${box(6)}`],
    ['in a wrapper that is named for its buttons', `${H}<div class="entry share">${BRIEF}</div>${box(1)}`],
    ['beside teasers', `${H}<div>${BRIEF}${CARDS}</div>${box(3)}<div>${LINKS}</div>`],
    ['beside a link to the next', `${H}<div>${BRIEF}<a rel="next" href="/n">Tides</a></div>${box(1)}`],
  ])('is kept %s', (_, html) => {
    expect(read(DECLARED + html).text).toContain('Keep off the pier on Monday.');
  });
});

test.each([
  ['a poem', times(9, (n) => `<p>Keep the sea, line ${n}</p>`)],
  ['a poem in plain boxes', times(9, (n) => `<div>Keep the sea, line ${n}</div>`)],
  ['a list', `<ul>${times(9, (n) => `<li>Keep ${n}00 g of flour`)}</ul>`],
  ['a table', `<table>${times(9, (n) => `<tr><td>Keep pier<td>${n}:30`)}</table>`],
  ['pictures', times(9, (n) => `<figure><img src="${n}.jpg"><figcaption>Keep ${SENTENCE}</figcaption></figure>`)],
])('a story with no paragraphs is whole: %s', (_, story) => {
  const html = `${DECLARED}<div>${H}${box(2)}</div><div class="a">${story}</div>`;
  expect(read(html).text.match(/Keep/g)).toHaveLength(9);
});
