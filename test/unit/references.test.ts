import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scanReferences, srcsetUrls } from '../../src/content/html/references.ts';
import { scanHtml } from '../../src/content/html/scanner.ts';
import { anchorOf, hasAnchor } from '../../src/content/url/fragment.ts';

const bytes = (html) => new TextEncoder().encode(html);
const scan = (html) => scanReferences(bytes(html), 'utf-8');
const found = (html) =>
  scan(html).references.map(({ kind, href, fragment }) => `${kind} ${href}${fragment && `#${fragment}`}`);

describe("a page's references", () => {
  test.for([
    ['<a href=" a?x=1&amp;y#caf&eacute; "><a href="#own"><a href="#"><a href="">', ['link a?x=1&y#café', 'link #own']],
    [
      '<IMG SRC=a.png srcset="b.png 2x, c,d.png 3x"><picture><source srcset=e.webp>',
      ['image a.png', 'image b.png', 'image c,d.png', 'image e.webp'],
    ],
    ['<script src=a.js>"<img src=no.png>"</script><!-- <img src=no.png> -->', ['script a.js']],
    [
      '<link rel="Shortcut Icon" href=a.ico><link rel=stylesheet href=a.css><link rel=preconnect href=//b.test>',
      ['image a.ico', 'style a.css'],
    ],
    ['<video src=a.mp4#t=3 poster=a.jpg><track src=a.vtt></video>', ['media a.mp4', 'image a.jpg', 'media a.vtt']],
    [
      '<svg><use href="#own"/><use xlink:href="icons.svg#x"/></svg><template><img src=no.png></template>',
      ['image icons.svg'],
    ],
    ['<constructor name=x href=no><noscript><img src=a.gif></noscript>', ['image a.gif']],
  ])('%s', ([html, expected]) => expect(found(html)).toEqual(expected));

  test('include its anchors, which a fragment names as it is written or decoded', () => {
    const { anchors } = scan('<h1 id="é"><a name=old><input name=no><svg><g id="a%20b"/></svg><template><p id=no>');
    expect([...anchors]).toEqual(['é', 'old', 'a%20b']);
    expect(['%C3%A9', 'é', 'a%20b', 'Old', '%E0'].map((name) => hasAnchor(anchors, name))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
    expect(['Top', 'topic', '/route', '!x', ':~:text=a', 'a:~:text=b'].map(anchorOf)).toEqual([
      '',
      'topic',
      '',
      '',
      '',
      'a',
    ]);
  });

  test('hold exactly the links that a crawl follows, whatever the markup', async () => {
    const pieces = `<a href="a">|<a href=b#c>|<area href='d'>|<iframe src=e>|</iframe>|<svg>|</svg>|<a xlink:href=f href=f>|<script>|</script>|<template>|</template>|<!--|-->|<math>|<p>|<title>|</title>|<img src=g>|<|"|x`;
    const html = fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 25 }).map((some) => some.join(''));
    const linksOf = (text) => scan(text).references.flatMap(({ kind, href }) => (kind === 'link' ? [href] : []));
    await fc.assert(
      fc.property(
        html,
        (text) => void expect([...new Set(linksOf(text))]).toEqual(scanHtml(bytes(text), 'utf-8').links),
      ),
      { seed: 16, numRuns: 1000 },
    );
  });

  test('a srcset gives back the addresses that it was made of', async () => {
    const candidate = fc.tuple(
      fc.stringMatching(/^[a-z][a-z,/]{0,6}[a-z]$/),
      fc.constantFrom(', ', ' 2x,', ' 100w , ', ' ,'),
    );
    await fc.assert(
      fc.property(
        fc.array(candidate),
        (all) => void expect(srcsetUrls(all.flat().join(''))).toEqual(all.map(([url]) => url)),
      ),
      { seed: 16 },
    );
  });
});
