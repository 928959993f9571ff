import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isChallenge } from '../../src/content/html/challenge.ts';
import { pageLinks, scanRendered } from '../../src/content/html/page-links.ts';
import { gainOf, shellOf } from '../../src/content/html/shell.ts';
import { seedUrl, urlId } from '../../src/content/url/url.ts';

const PROSE = 'The tide comes in twice a day, and the ferry leaves with it. '.repeat(40);
const APP = '<script src=/app.js></script>';
const MENU = Array.from({ length: 200 }, (_, n) => `<a href="/${n}">Harbour number ${n}</a>`).join('');
const kindOf = (html) => (isChallenge(Buffer.from(html)) ? 'challenge' : shellOf(Buffer.from(html)) && 'shell');

test.for([
  ['shell', `<title>App</title><div id="root"></div>${APP}`],
  ['shell', '<app-root>Loading...</app-root><script type=module src=/a.js></script>'],
  ['shell', `<noscript>You need to enable JavaScript to run this app.</noscript><p>Acme</p>${APP}`],
  ['shell', '<!-- a long comment, which is no text --><script>start()</script>'],
  [
    'shell',
    `<header><img src=logo.png>${MENU}</header><div id=app></div><footer>${PROSE.slice(0, 900)}</footer>${APP}`,
  ],
  ['shell', `<div class="top">${PROSE.slice(0, 300)}</div><div id=__next><div class="spinner"></div></div>${APP}`],
  ['shell', `<h1>Harbour API</h1><div id="swagger-ui"></div>${APP}`],
  ['shell', `<redoc spec-url="api.json"></redoc>${APP}`],
  ['shell', '<p>Moved <a href=/new>here</a>.</p><script>location.replace("/new")</script>'],
  ['shell', `<h1>Sayings</h1><script>const all = "${PROSE}"; document.write(all)</script>`],
  ['shell', `<style>${'a{color:red}'.repeat(9000)}</style><div id=root></div>${APP}`],
  ['challenge', '<title>Just a moment...</title><p>Wait</p><script>window._cf_chl_opt={}</script>'],
  ['challenge', '<h1>Please verify you are a human</h1><form></form>'],
  [null, `<div id="root"><p>${PROSE}</p></div>${APP}`],
  [null, `<div id="app"></div><p>${PROSE}</p>${APP}`],
  [null, `<div class="page with-sidebar"><p>${PROSE}</p></div>${APP}`],
  [null, `<div class="page-navbar"><main><p>${PROSE.slice(0, 300)}</p></main></div><script>document.write(1)</script>`],
  [null, `<h1>Are you a robot?</h1><p>${PROSE}</p><script></script>`],
  [null, `<p>Closed on Mondays.</p>${APP}`],
  [null, `<div id="root"><p>Closed on Mondays.</p></div>${APP}`],
  [null, `<img src=a.png>${APP}`],
  [null, `<h1>Search</h1><p>Please activate JavaScript.</p><form></form><div id=results></div>${APP}`],
  [null, '<div id="root"></div><script type="application/ld+json">{}</script>'],
])('%s: %s', ([expected, html]) => {
  expect(kindOf(html)).toBe(expected);
});

test.for([
  ['gained', '<div id=root></div>', '<div id=root><p>Calm.</p></div>'],
  ['gained', '<div id=root>Loading, please wait</div>', '<div id=root>Calm.</div>'],
  ['gained', '<h1>Port</h1><div id=root></div>', '<h1>Port</h1><div id=root>海は穏やか</div>'],
  [
    'same',
    '<h1>Caf&eacute;</h1><div id=x></div>',
    '<h1>Café</h1><div id=x></div><div id=cookie-bar>We use cookies</div>',
  ],
  ['empty', '<div id=root></div>', '<div id=root><nav><a href=/>Home</a></nav>Loading…</div>'],
  ['empty', '<div id=root></div><footer>Made here</footer>', '<div id=root></div><footer>Made here</footer>'],
])('%s: %s becomes %s', ([expected, html, dom]) => {
  expect(gainOf(shellOf(Buffer.from(html + APP)), Buffer.from(dom))).toBe(expected);
});

test('any markup is judged, and prose in front of it makes it no shell', async () => {
  const piece = fc.constantFrom(
    '<div id=root>',
    '</div>',
    '<nav>',
    '</nav>',
    '<script>',
    '</script>',
    '<!--',
    '<',
    'a ',
  );
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
    shellOf(Buffer.from(pieces.join('')));
    return shellOf(Buffer.from(`<p>${PROSE}</p>${pieces.join('')}`)) === null;
  });
  await fc.assert(property, { seed: 1 });
});

test('on a rendered page, routes are pages and anchors are not', () => {
  const hrefs = ['#/tides', '#!/boats?a=1&amp;b=2', '#/tides#noon', '#top', '#/', '/other#/x', '#/moon?id=7'];
  const linksWith = (script) => {
    const dom = Buffer.from(script + hrefs.map((href) => `<a class="x" href="${href}">a</a>`).join(''));
    return [...new Set(pageLinks(scanRendered(dom), 'https://a.example/app#/here'))].map((url) => url.slice(17)).sort();
  };
  const routes = ['/app', '/app#!/boats?a=1&b=2', '/app#/moon?id=7', '/app#/tides', '/other', '/other#/x'];
  expect(linksWith('')).toEqual(routes);
  expect(linksWith('<script>window.$docsify = {}</script>')).toEqual(routes.map((url) => url.replace('?id=7', '')));
  const ids = ['', '#top', '#/', '#/tides'].map((hash) => urlId(seedUrl(`a.example/app${hash}`)));
  expect(ids.map((id) => id === ids[0])).toEqual([true, true, true, false]);
});
