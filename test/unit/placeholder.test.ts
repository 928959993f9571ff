import { expect, test } from 'vitest';
import { ParsedPage } from '../../src/content/html/parsed-page.ts';
import { classifyPage } from '../../src/content/news/classify.ts';
import { readPage } from '../../src/content/page/page.ts';
import { placeholderOf } from '../../src/content/page/placeholder.ts';
import { PAGE_URL, prose, times } from '../support/extraction.ts';

const kindOf = (html: string) => placeholderOf(readPage(new ParsedPage(html), PAGE_URL))?.kind ?? null;
const MENU = `<nav>${times(20, (n) => `<a href="/s${n}">Section ${n}</a>`)}</nav>`;
const DATED = '<meta property="article:published_time" content="2026-03-01T08:00:00Z">';
const ASKS = '<p>We and our 140 partners use cookies to store and read information on your device.</p>';
const PURPOSES = times(
  9,
  (n) => `<p>Purpose ${n} is to show personalised advertising and to measure how it performs.</p>`,
);
const BANNER = `<div class="cookie-banner">${ASKS}<button>Accept all</button></div>`;
const HEADLINES = times(5, (n) => `<h2><a href="/story-${n}">Headline ${n} about the harbour and its ferries</a></h2>`);

test.each([
  ['maintenance', '<title>Back soon</title><h1>Back soon</h1>'],
  ['maintenance', `${MENU}<h1>We’ll be right back!</h1><p>Thanks for your patience.</p>`],
  ['maintenance', `${MENU}<h1>Harbour Post</h1><p>Our website is currently undergoing scheduled maintenance.</p>`],
  [
    'maintenance',
    '<title>Maintenance</title><h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>',
  ],
  ['maintenance', `${DATED}<title>Pier vote</title><h1>Maintenance</h1><p>This site is temporarily unavailable.</p>`],
  ['maintenance', '<h1>Wartungsarbeiten</h1><p>Bitte versuchen Sie es später noch einmal.</p>'],
  ['maintenance', '<h1>Harbour Post</h1><h2>Maintenance mode is on</h2><p>Thank you for your patience!</p>'],
  ['maintenance', '<h1>Sorry, we are doing some work on the site</h1>'],
  [null, '<h1>Pool</h1><p>The pool is down for maintenance, sorry. Each campsite will be available soon.</p>'],
  ['maintenance', '<p>Notre site est actuellement en maintenance.</p>'],
  ['maintenance', '<p>На сайте ведутся технические работы.</p>'],
  ['maintenance', '<h1>Error establishing a database connection</h1>'],
  ['maintenance', '<title>Welcome to nginx!</title><h1>Welcome to nginx!</h1><p>The web server is installed.</p>'],
  ['maintenance', `<title>Maintenance</title><p>We will be back shortly.</p><h2>Most read</h2>${HEADLINES}`],
  [null, `<title>Maintenance</title><h1>Maintenance</h1>${HEADLINES}`],
  ['maintenance', '<h1>We’re making some improvements</h1><p>Thank you for your patience.</p>'],
  ['maintenance', '<title>Request Rejected</title>The requested URL was rejected. Your support ID is 12.'],
  ['maintenance', '<title>Waiting Room</title><h1>You are now in line.</h1><p>Thank you for your patience.</p>'],
  [null, '<h1>Waiting room</h1><p>Please take a seat, and thank you for your patience.</p>'],
  [null, '<h1>Search</h1><p>We’re making some improvements to search. Stay tuned!</p>'],
  [null, `<title>Maintenance</title><p>We are performing scheduled maintenance in region 6.</p>${HEADLINES}`],
  ['maintenance', '<p>Webbplatsen är tillfälligt stängd.</p>'],
  ['consent', `<h1>Before you continue</h1>${ASKS}${PURPOSES}<button>Accept all</button>`],
  ['consent', `${DATED}<title>Pier vote</title><h1>Pier vote</h1>${ASKS}<form><button>I agree</button></form>`],
  ['consent', `<h1>Your privacy</h1>${ASKS}<form><input type="submit" value="Accept"></form>`],
  [
    'consent',
    '<h2>Willkommen</h2><p>Lesen Sie wie gewohnt mit Werbung und Tracking weiter, oder im Abo.</p><a href="/ok">Zustimmen</a>',
  ],
  ['consent', `<title>Pier vote</title>${MENU}${BANNER}`],
  ['not-found', `${MENU}<h1>Page not found</h1><p>Try the search.</p>`],
  ['empty', ''],
  ['empty', `${MENU}<main></main>`],
])('%s: %s', (kind, html) => expect(kindOf(html)).toBe(kind));

test.each([
  ['a story under a banner', `${BANNER}<h1>Pier vote</h1>${prose('Story', 1)}`],
  ['a video under a banner', `${BANNER}<h1>Pier vote</h1><video></video>`],
  [
    'a story under a banner with no class',
    `<div>${ASKS}<button>Accept</button></div><h1>Pier vote</h1>${prose('Story', 2)}`,
  ],
  ['a list under a banner with no class', `<div>${ASKS}<button>Accept</button></div>${HEADLINES}`],
  ['a list under a notice', `<p>Our site is down for maintenance tonight. Sorry!</p>${HEADLINES}`],
  ['a cookie policy', `<h1>Cookie policy</h1>${ASKS}${PURPOSES}<button>Accept all</button>`],
  ['a brief on an outage', `${DATED}<h1>Bank’s app is down for maintenance</h1><p>“We are sorry,” it said.</p>`],
  [
    'a brief on a bridge',
    '<h1>Bridge shuts</h1><p>The bridge is closed for maintenance until Monday, the council said.</p>',
  ],
  ['a manual’s chapter', `${MENU}<h1>Maintenance</h1><p>Oil the gauge each spring.</p>`],
  ['a manual’s page on an error', `<h1>Service unavailable</h1>${prose('Cause', 9)}`],
  [
    'a question that quotes a fatal error',
    `<h1>Help</h1><blockquote>Fatal error: no memory in /a.php on line 3</blockquote>`,
  ],
  [
    'a story with a fatal error after it',
    `<h1>Pier</h1>${prose('Story', 3)}Fatal error: no memory in /a.php on line 3`,
  ],
  ['a long story', `<h1>Back soon</h1>${prose('Story', 12)}`],
])('%s is a page of its own', (_, html) => expect(kindOf(html)).toBeNull());

test('a notice is no article, even where a feed lists it', () => {
  const entry = { isListed: true, title: 'Pier vote', author: null, publishedAt: 1e12 };
  expect(classifyPage('<h1>Back soon</h1>', PAGE_URL, entry)).toMatchObject({
    kind: 'other',
    why: expect.stringContaining('maintenance'),
  });
});
