// The many ways in which a page writes its byline.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMetadata } from '../../src/content/news/classify.ts';

const NAME = 'Katrin Vogler';
const TEXT =
  'Der Gemeinderat hat am Abend beschlossen, die alte Brücke zu sanieren, weil die Schäden zu groß geworden sind.';

/** NAME in `under`, `after` or `head` stands for the writer. */
function authorOf({ under = '', after = '', head = '' }, name = NAME) {
  const story = `<h1>Die Brücke wird saniert</h1>${under}${`<p>${TEXT.replace('Abend', 'Montag')}</p>`.repeat(5)}${after}`;
  const html = `<title>Brücke – Flussblick</title>${head}<article>${story}</article>`;
  return readMetadata(html.replaceAll('NAME', name), 'https://flussblick.example/bruecke').author;
}

const lines = (text) => text.trim().split(/\n\s*/);

const CREDITS = lines(`
  Gespeichert von NAME am Mo, 03/05/2015 - 12:00
  Gespeichert von NAME am/um 22. März 2015
  Autorin/Autor NAME
  Autor / Redakteur: NAME
  Von NAME, ARD-Studio Rom
  Von NAME Stabsstelle Kommunikation
  Ein Beitrag von Rechtsanwältin NAME
  Bericht: NAME / Bilder: Peter Lang
  This is a guest post by NAME, a researcher
  Von unserer Redakteurin NAME
  Von unserem Korrespondenten NAME, Berlin
  From our correspondent NAME
  Eine Rezension von NAME
  Ein Gastkommentar von NAME
  Filmkritik von NAME
  A guest post by NAME
  Text and photos by NAME
  Propos recueillis par NAME
  Aus Berlin berichtet NAME
  Das Interview führte NAME.
  Text &amp; Foto: NAME
  Text und Interview: NAME
  Text: NAME / Foto: Peter Lang
  Text: NAME Fotos: Peter Lang
  Fotos: Peter Lang, Text: NAME
  (Text: NAME)
  Quelle: NAME (Text), Peter Lang (Bild)
  Contributors: NAME
  By NAME Political Correspondent
  Verfasserin: NAME
  Autor/in: NAME
  Autor:in: NAME
  Author(s): NAME
  Kategorie: Verkehr Autor: NAME
  Dieser Beitrag wurde am 3. Mai 2015 von NAME in Allgemein veröffentlicht.
  This entry was posted in News by NAME. Bookmark the permalink.
  In Verkehr von NAME
  vor 3 Jahren von NAME
  Mai 3, 2015 von NAME Kommentar verfassen
  May 3, 2015 By NAME Leave a Comment
  Von NAME Lesezeit: 3 Minuten
  von NAME » Di 3. Mai 2015
  von NAME ● Verkehr
  von NAME / Verkehr / 3. Mai 2015
  von NAME unter Verkehr
  Von <a href="/u">NAME</a> <a href="/c">Verkehr</a> <a href="/d">Bauen</a>
  Von <a href="/u">NAME</a><span>in Verkehr</span>
  by <a href="/u">NAME</a><a href="/t">@kvogler</a>`);

test.for(CREDITS)('the credit "%s" gives the name, under the heading or the story', (credit) => {
  const line = `<div>${credit}</div>`;
  expect([authorOf({ under: line }), authorOf({ after: line })]).toEqual([NAME, NAME]);
});

test.for(['Jane Doe and Prof. Mark Lee', 'Frederick vom Saal', 'Jürgen aus der Wiesche', 'Harold Share'])(
  'the name %s stays whole',
  (name) => expect(authorOf({ head: '<meta name="author" content="NAME">' }, name)).toBe(name),
);

test('a given name signs a post beside its date', () =>
  expect(authorOf({ after: '<p>Katrin<br>10. September 2017</p>' })).toBe('Katrin'));

test('a credit needs no name that is known', async () => {
  const word = fc.stringMatching(/^[QXZ][aeiou][b-df-hj-np-t][a-z]{1,6}$/);
  await fc.assert(
    fc.property(fc.constantFrom(...CREDITS), word, word, (credit, given, family) => {
      expect(authorOf({ under: `<div>${credit}</div>` }, `${given} ${family}`)).toBe(`${given} ${family}`);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.for(
  lines(`
  <div>NAME am 3. Mai 2015</div>
  <div>NAME on May 3, 2015</div>
  <div>03.05.2015, 12:00 Uhr, NAME</div>
  <div>3. Mai 2015 ~ NAME</div>
  <div>3. Mai 2015 NAME Schreibe einen Kommentar</div>
  <div>3. Mai 2015 <a href="/u">NAME</a> <a href="/c">Kultur</a></div>
  <div>Abgelegt unter: Verkehr — NAME @ 12:00</div>
  <a href="/u" title="View all posts by NAME">NAME</a>
  <div class="byline"><a href="/p">Print</a> <a href="/e">Email</a><div class="author">NAME</div></div>
  <div>Gespeichert von kv7 am 3. Mai 2015</div><div>Ein Beitrag von NAME</div>
  <p><b>Von NAME</b><br><br>${TEXT} ${TEXT}</p>
  <p>${TEXT} ${TEXT} Ein Kommentar von NAME.</p>`),
)('the writer is found under the heading in %s', (under) => expect(authorOf({ under })).toBe(NAME));

test.for(
  lines(`
  <p>${TEXT} (NAME, 3.5.2020)</p>
  <p>${TEXT} <em>NAME</em></p>
  <p>Der Beitrag wurde am Montag, den 3. Mai 2010 um 12:00 Uhr von NAME veröffentlicht. ${TEXT}</p>
  <p>NAME is a freelance writer who lives in Bonn.</p>
  <h3>Über die Autorin</h3><p>NAME lebt in Bonn.</p>
  <div class="authorbox">NAME is our expert on bridges.</div>
  <p>Alles Liebe,<br>eure NAME</p>`),
)('the story is signed in %s', (after) => expect(authorOf({ after })).toBe(NAME));

test.for(
  lines(`
  <meta name="article_author" content="NAME">
  <meta name="DC.Creator.PersonalName" content="NAME">
  <meta itemprop="author" content="NAME">
  <meta name="twitter:creator" content="NAME">
  <meta name="author" content="kv@flussblick.example (NAME)">
  <meta name="author" content="NAME &lt;kv@flussblick.example>">`),
)('the writer is read from %s', (head) => expect(authorOf({ head })).toBe(NAME));

test.for([
  'Autor folgen',
  'Alle Artikel',
  'Über den Autor',
  'Keine Kommentare',
  'View Comments',
  'Read More',
  'Allgemein',
])('"%s" in a byline’s element is no name', (text) =>
  expect(authorOf({ under: `<span class="byline">${text}</span>` })).toBeNull(),
);

test.for([
  { head: '<meta name="author" content="Lang Webdesign">' },
  { head: '<meta name="author" content="kv@flussblick.example (admin)">' },
  { head: '<html lang="en">', under: '<div>Door Lock Sensor</div>' },
  { under: '<p>This post was sponsored by Acme Travel</p>' },
  { after: '<p>Dieser Artikel wurde übersetzt von NAME</p>' },
  { under: '<p>Reisebericht von Gran Canaria</p><p>Bericht: Neue Brücke</p><p>(by Appointment Only)</p>' },
  { under: '<p>From our blog Latest Stories</p><p>Related article by NAME</p>' },
  { after: `<p>${TEXT} Es gab nur eine Siegerin. NAME.</p>` },
  { after: '<p>Sofia, 12.05.2021</p>' },
  { after: '<p>NAME, a reporter for the Times, was arrested.</p>' },
  { head: '<meta name="template_author" content="NAME">' },
  { under: '<div>last post by NAME</div>' },
  { under: '<div>Scharfe Kritik von NAME</div>' },
  { under: '<div>Ein Film von NAME</div>' },
  { after: '<p>Titelbild von NAME</p>' },
  { after: `<p>${TEXT} „Es wird Zeit.“ NAME</p>` },
  { after: `<p>${TEXT} Mehr dazu: <a href="/v">Was nun? – NAME</a></p>` },
  { after: '<p>NAME ist Bürgermeisterin von Bonn.</p>' },
  { head: '<meta name="description" content="Ein Gespräch mit NAME">', after: '<p>NAME ist Journalistin.</p>' },
  { after: '<p>Eure Meinung</p>' },
])('nobody is credited in %j', (parts) => expect(authorOf(parts)).toBeNull());

test.each([
  ['Di Wang', 'Di Wang'],
  ['Von Miller', 'Von Miller'],
  ['Von Anna', 'Anna'],
  ['Von Redaktion', null],
  ['Von Katrin Vogler', NAME],
])('the name %s in the meta tag of an English page', (name, author) => {
  expect(authorOf({ head: '<html lang="en"><meta name="author" content="NAME">' }, name)).toBe(author);
});

test('the venue beside a date and a street is no author', () => {
  expect(authorOf({ under: '<p>3. März 2027 | Altes Zollhaus | Hafenstraße 4</p>' })).toBeNull();
  expect(authorOf({ under: '<p>3. März 2027 | NAME</p>' })).toBe(NAME);
});

test.for(['Flussblick Staff', 'The Flussblick Team', 'Redaktion Flussblick', 'Flussblick-Redaktion'])(
  '"%s" in the markup yields to a byline, and stands where there is none',
  (name) => {
    const head = `<script type="application/ld+json">{"@type":"Article","author":{"name":"${name}"}}</script>`;
    const lines = ['<p>Von NAME</p>', '<p>By Chidi Okonkwo</p>', '<p class="byline">Breaking News</p>', ''];
    expect(lines.map((under) => authorOf({ head, under }))).toEqual([NAME, 'Chidi Okonkwo', name, name]);
  },
);

test('a guest wins over the account that put the story online', () => {
  const head = '<script type="application/ld+json">{"@type":"Article","author":{"name":"Susi Mai"}}</script>';
  expect(authorOf({ head, under: '<p>Von Susi Mai</p><p>Gastartikel von NAME</p>' })).toBe(NAME);
});

test.for([
  { under: '<p>Antwort auf den Gastbeitrag von Susi Mai</p><p class="byline">Von NAME</p>' },
  { head: '<meta name="author" content="NAME, Media Correspondent">' },
])('the writer is found in %j', (parts) => expect(authorOf(parts)).toBe(NAME));

test.for([{ under: '<p>Von Gastautor</p>' }, { under: '<p>This is a great article by NAME</p>' }])(
  'nobody is named by %j',
  (parts) => expect(authorOf(parts)).toBeNull(),
);

test('a byline under the story adds the second writer to the one that the feed names', () => {
  const html = `<article><h1>Die Brücke</h1>${`<p>${TEXT}</p>`.repeat(5)}<p>Von ${NAME} und Peter Lang</p></article>`;
  const entry = { isListed: true, title: null, author: NAME, publishedAt: null };
  expect(readMetadata(html, 'https://flussblick.example/bruecke', entry).author).toBe(`${NAME} und Peter Lang`);
});

test.for(['Bad Homburg', 'Associated Press'])('%s under the story is no second writer beside the feed’s', (tail) => {
  const html = `<article><h1>Die Brücke</h1>${`<p>${TEXT}</p>`.repeat(5)}<p>Von ${NAME}, ${tail}</p></article>`;
  const entry = { isListed: true, title: null, author: NAME, publishedAt: null };
  expect(readMetadata(html, 'https://flussblick.example/bruecke', entry).author).toBe(NAME);
});
