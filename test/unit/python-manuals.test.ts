// What Sphinx, MkDocs, Jupyter and their themes and extensions write.
import { expect, test } from 'vitest';
import { DECLARED, prose, read, times } from '../support/extraction.ts';

const MANUAL = '<meta name="generator" content="Docutils">';
const TITLE = '<title>Pier shut</title>';

const inTheme = (html) =>
  `<div class="rst-content style-external-links"><div role="main" class="document" itemscope itemtype="http://schema.org/Article"><div itemprop="articleBody">${html}</div></div></div>`;

test.for(['<h1>Pier shut</h1>', ''])('a theme that declares every page an article is still a manual', (heading) => {
  const figure = '<figure><img src="a.png"><figcaption>The old pier</figcaption></figure>';
  const { kind, text } = read(TITLE + inTheme(heading + prose('Lead') + figure));
  expect(kind).toBe('documentation');
  expect(text).toContain('The old pier');
});

test('a story in that theme may still be declared in JSON-LD', () => {
  expect(read(TITLE + DECLARED + inTheme(`<h1>Pier shut</h1>${prose('Lead', 8)}`)).kind).toBe('article');
});

test("pydoctor's pages are a manual's", () => {
  expect(read('<meta name="generator" content="pydoctor 24"><h1>piers</h1><p>Tools.</p>').kind).toBe('documentation');
});

test("the site's footer goes from the main element of a short page", () => {
  const menu = `<nav>${times(40, (n) => `<a href="/${n}">Chapter ${n} of the book</a>`)}</nav>`;
  const pager = '<nav><a href="/1">The chapter before this one</a><a href="/3">The chapter after this one</a></nav>';
  const main = `<main>${pager}<article><h1>Pier shut</h1><p>Row.</p></article><footer><p>By Ann Lee</p><p>© 2026, Ann Lee</p></footer></main>`;
  expect(read(`${MANUAL}${TITLE}<div>${menu}${main}</div>`).text).toBe('Row.');
});
