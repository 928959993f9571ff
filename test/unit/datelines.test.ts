// The many ways in which a page writes the day of its publication.
import { expect, test } from 'vitest';
import { readMetadata } from '../../src/content/news/classify.ts';

const TEXT =
  'Der Gemeinderat hat am Abend beschlossen, die alte Brücke zu sanieren, weil die Schäden zu groß geworden sind.';
const DAY = '2015-05-03';

function dayOf({ under = '', after = '', head = '' }) {
  const story = `<h1>Die Brücke wird saniert</h1>${under}${`<p>${TEXT}</p>`.repeat(5)}${after}`;
  const html = `<html lang="de">${head}<article>${story}</article>`.replaceAll('TEXT', `${TEXT} ${TEXT}`);
  const { publishedAt } = readMetadata(html, 'https://flussblick.example/bruecke');
  return publishedAt && new Date(publishedAt).toJSON().slice(0, 10);
}

const lines = (text) => text.trim().split(/\n\s*/);

test.for(
  lines(`
  03/Mai/2015
  2015-May-03
  03 | 05 | 2015
  <div>03</div><div>Mai</div><div>2015</div>
  Pressemitteilung des Bundesministeriums für Verkehr vom 3. Mai 2015
  Zuletzt aktualisiert: 07.08.2019 | Veröffentlicht: 03.05.2015
  Updated August 7, 2019; originally published May 3, 2015
  [03.05.2015] TEXT
  Frankfurt (Oder), den 3. Mai 2015 – TEXT
  LONDON, 3 May 2015 (Reuters) - TEXT
  <span class="date" title="3. Mai 2015">vor 3 Jahren</span>
  <abbr class="timeago" title="2015-05-03T10:00:00Z">vor 3 Jahren</abbr>
  <span property="dc:date dc:created" content="2015-05-03T12:00:00+02:00">vor 3 Jahren</span>
  <relative-time datetime="2015-05-03T10:00:00Z">vor 3 Jahren</relative-time>`),
)('the date is found under the heading in %s', (line) => expect(dayOf({ under: `<div>${line}</div>` })).toBe(DAY));

test.for(
  lines(`
  TEXT (kv, 3.5.2015)
  Dieser Beitrag wurde am 3. Mai 2015 in Allgemein veröffentlicht.
  This entry was posted on Sunday, May 3rd, 2015 at 12:00 pm and is filed under News. TEXT
  Dieser Artikel erschien zuerst am 3. Mai 2015.`),
)('the date is found after the story in %s', (line) => expect(dayOf({ after: `<p>${line}</p>` })).toBe(DAY));

test.for(['rnews:datePublished', 'bt:pubDate', 'publish_time', 'govuk:first-published-at', 'creation_date'])(
  'the date is read from the meta tag %s',
  (name) => expect(dayOf({ head: `<meta name="${name}" content="${DAY}">` })).toBe(DAY),
);

test.for(['unpublish_date', 'lastPublishedDate', 'article:republished_time'])('the meta tag %s gives no date', (name) =>
  expect(dayOf({ head: `<meta name="${name}" content="${DAY}">` })).toBeNull(),
);

test('the date is read from the canonical address', () =>
  expect(dayOf({ head: '<link rel="canonical" href="/2015/05/03/bruecke/">' })).toBe(DAY));

test.for(
  lines(`
  Anmeldeschluss: 07.08.2019
  Termin: 07.08.2019, 19 Uhr
  07.08.2019 - 09.08.2019
  Abgerufen am 07.08.2019
  BAG, Urteil vom 07.08.2019
  zuletzt verändert: 07.08.2019
  This article was amended on 6 June 2025 to correct the name of the bridge.
  Heute ist Mittwoch, 07.08.2019
  <ins datetime="2019-08-07">Neu</ins>`),
)('%s is no date of publication', (line) => expect(dayOf({ under: `<div>${line}</div>` })).toBeNull());

test.for(['Essing, den 03.&#8203;05.&#8203;2015', '<span>Mai</span><span>3</span><span>2015</span>'])(
  'the date is read from the pieces of %s',
  (line) => expect(dayOf({ under: `<div>${line}</div>` })).toBe(DAY),
);

test.for([
  { after: '<p>03.05.2015</p><p>Quelle: Studie, veröffentlicht am 12.03.2009</p>' },
  { after: '<p>03.05.2015</p><p>Public hearing: 12 March 2016</p>' },
  { under: '<p>Wie KI die Arbeit verändert | 03.05.2015</p>' },
  { under: '<p>03.05.2015 - BGH, Urteil vom 01.02.2015</p>' },
])('the story’s own date is read in %j', (parts) => expect(dayOf(parts)).toBe(DAY));

test('under the story, a date that is called that of publication wins over one in a note', () =>
  expect(dayOf({ after: '<div>Die Zeit, 12.3.2009</div><div>Online seit 3. Mai 2015</div>' })).toBe(DAY));

test.for(
  lines(`
  Previous: <a href="/a">Sommerfest</a> Next: <a href="/b">Protokoll vom 3. Mai 2015</a>
  <a href="/">alle</a> <span class="trailnext">| <a href="/b">Das Protokoll vom 3. Mai 2015</a> →</span>
`),
)('the headline of the next post does not date this one: %s', (line) =>
  expect(dayOf({ under: `<div>${line}</div>` })).toBeNull(),
);

test('a breadcrumb that repeats the title does not date the post', () => {
  const title = 'Protokoll vom 3. Mai 2015';
  const html = `<title>${title}</title><div><a href="/">Verein</a>/ ${title}</div><p>${TEXT}</p>`;
  expect(readMetadata(html, 'https://flussblick.example/protokoll').publishedAt).toBeNull();
});

test('a date between the links to other posts is the post’s own', () =>
  expect(
    dayOf({ under: '<div class="post-nav"><a href="/a">Zurück</a> <a href="/bruecke">3. Mai 2015</a></div>' }),
  ).toBe(DAY));

const FILED = '<li>in <a href="../../category/stadt/">Stadt</a></li>';
const WRITER = '<li>Author: <a href="../blog/author/katrin.html">Katrin</a></li>';
const BARE = '<h2>03.05.2015</h2>';
test.for([
  [DAY, `${BARE}${WRITER}`],
  [null, `<li>Heute: 3. Mai 2015</li>${FILED}`],
  [null, `<time datetime="2015-05-03">3. Mai 2015</time>${FILED}`],
  [null, `<h2>Nächstes Fest</h2>${BARE}${FILED}`],
  [null, `${BARE}<li><a href="/category/stadt/">Stadt</a> (12)</li>`],
  [null, `${BARE}<li><a href="/category/stadt/">Stadt</a></li>`],
  [null, `<a href="/fest">Das Sommerfest fällt aus</a>${BARE}${FILED}`],
  [null, `${BARE}${FILED}<h2>01.05.2015</h2>${FILED}`],
])('a sidebar gives the day %s with %s', ([day, box]) => expect(dayOf({ head: `<nav>${box}</nav>` })).toBe(day));

test('a menu that repeats the headline’s day does not hide the date in the sidebar', () => {
  const html = `<nav>Fest am 1.5.2014</nav><h1>Fest am 1.5.2014</h1><p>${TEXT}</p><nav>${BARE}${WRITER}</nav>`;
  expect(readMetadata(html, 'https://flussblick.example/fest').publishedAt).toBe(Date.parse(DAY));
});

test('a time in the content’s sidebar dates the post only just before its heading', () => {
  const box = `<nav><li><time datetime="${DAY}">3. Mai 2015</time></li><li>7. August 2019</li>${FILED}</nav>`;
  const post = `<h1>Die Brücke</h1>${`<p>${TEXT}</p>`.repeat(8)}`;
  const dateOf = (html: string) => readMetadata(`<main>${html}</main>`, 'https://flussblick.example/b').publishedAt;
  expect([dateOf(box + post), dateOf(post + box)]).toEqual([Date.parse(DAY), null]);
});

test.for(
  lines(`
  <div class="pagina-artigo"><a href="/c/hafen">Nachrichten aus dem alten Hafen</a> 3. Mai 2015</div>
  <div class="post-nav"><a href="/bruecke">Sonntag, 3. Mai 2015 um 10:30 Uhr</a></div>
  <div>Zurück zu: <a href="/c/hafen">Nachrichten aus dem Hafen</a> | 03.05.2015</div>
`),
)('a line that only looks like a pager dates the post: %s', (under) => expect(dayOf({ under })).toBe(DAY));

test('a date before the headline in a breadcrumb is the post’s own', () => {
  const html = `<h1>Die Brücke</h1><div>3. Mai 2015 / <a href="/stadt">Stadt</a> / Die Brücke</div><p>${TEXT}</p>`;
  expect(readMetadata(html, 'https://flussblick.example/bruecke').publishedAt).toBe(Date.parse(DAY));
});
