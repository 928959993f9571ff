// How the candidates for an author and a date are weighed.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nameIn } from '../../src/content/metadata/names.ts';
import { readMetadata } from '../../src/content/news/classify.ts';
import { findDate } from '../../src/content/page/written-dates.ts';

const P =
  '<p>The harbour board met on a wet morning and agreed to mend the old pier, and these are the key points of it.</p>';
const H = '<h1>Old pier</h1>';
const story = (under = '', after = '') => `<article>${H}${under}${P.repeat(6)}${after}</article>`;
const meta = (name, content) => `<meta name="${name}" content="${content}">`;
const jsonLd = (fields) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'NewsArticle', ...fields })}</script>`;
const SITE = meta('og:site_name', 'Bay Courier');
const BYLINE = '<p>By Mara Quill</p>';
const LINKS = '<p>Tags</p>'.repeat(8);
const ANNA = '<p>Anna Quill</p>';
const named = (name) => `<a rel="author" href="/a">${name}</a>`;
const read = (html, path = '/x') => readMetadata(SITE + html, `https://bay.example${path}`);

describe('the author', () => {
  test.each([
    ['over the site in a meta tag', meta('author', 'Bay Courier') + story(BYLINE)],
    ['over the site in JSON-LD', jsonLd({ author: 'bay.example' }) + story(BYLINE)],
    ['over a role in JSON-LD', jsonLd({ author: 'Staff Writer' }) + story(BYLINE)],
    ['over a placeholder in another language', jsonLd({ author: 'Администратор' }) + story(BYLINE)],
    ['without the site that it writes for', story('<p>By Mara Quill for The Bay Courier</p>')],
    ['over an e-mail address', meta('author', 'mq@bay.example') + story(BYLINE)],
    ['over a login', jsonLd({ author: 'editor2' }) + story(BYLINE)],
    ['over a first name', jsonLd({ author: 'Mara' }) + meta('author', 'Mara') + story(BYLINE)],
    ['over the same in capitals', jsonLd({ author: 'Mara Quill' }) + story('<p class="byline">MARA QUILL</p>')],
    ['above the heading', `${BYLINE}${story()}`],
    ['in an aside', story('<aside><a class="author-name" href="/a/mq">Mara Quill</a></aside>')],
    ['after a date', story('<p>14.03.2024 09:30 von Mara Quill</p>')],
    ['beside a date', story('<div><span>Mara Quill</span><span>3.11.2023</span></div>')],
    ['before a date', story('<p>By Mara Quill March 3, 2026</p>')],
    ['after a section', story('<p>Posted in Harbour by Mara Quill on 3 March 2026</p>')],
    ['where its markup ends', story('<p>By <a rel="author" href="/a">Mara Quill</a> <a href="/c">No Comments</a></p>')],
    ['before a role', story('<p class="byline">By Mara Quill, Harbour Correspondent</p>')],
    ['before the site', story('<p>By Mara Quill, Bay Courier</p>')],
    ['under the story', story('', '<p>Autorin: Mara Quill</p>')],
    ['as the first line of a dated story', jsonLd({ datePublished: '2026-03-01' }) + story('<p>Mara Quill</p>')],
    ['beside a date with a short year', story('<p>Mara Quill | 06.11.23</p>')],
    ['on the line before a date', story('<div>Mara Quill</div><div>3 March 2026</div>')],
    ['on the line after its label', story('<div>Written by</div><div>Mara Quill</div>')],
    ['after a time with a zone', story('<p class="byline">Monday March 2, 2026 7:45 am PST by Mara Quill</p>')],
    ['before a slash and a date', story('<p>By Mara Quill/June 12, 2020</p>')],
    ['before a role in its own element', story('<p class="author-name"><a>Mara Quill</a><i>Tech Reporter</i></p>')],
    ['before a role with no comma', story('<p class="author-name">Mara Quill Staff Writer</p>')],
    ['before a domain', story('<p>By Mara Quill For Baypost.com</p>')],
    ['in a link to more of the writer’s work', story('<p class="author">View all posts by Mara Quill</p>')],
    ['in an element named for it', story('<dd class="createdby">Mara Quill</dd>')],
    ['in the only link to a writer’s page', story('', `${LINKS}<a href="/?author=2">Mara Quill</a>`)],
    ['over the site and its town', meta('author', 'Bay Courier, Kiel, Germany') + story('', '<p>Text: Mara Quill</p>')],
    ['over the newsroom', jsonLd({ author: 'Redaktion' }) + story('', '<p>Text: Mara Quill</p>')],
    ['before a section', meta('author', 'Mara Quill') + story('<p>by Mara Quill Harbour Life 3 March 2026</p>')],
    ['before a profession', story('<p>Written by: Mara Quill, Senior Analyst</p>')],
    ['before a domain and a date', story('<p>By Mara Quill / BAYPOST.COM / Mar 3, 2026</p>')],
    ['before whoever updated the story', story('<p class="byline">By Mara Quill, Updated by Tom Reed</p>')],
    ['before a reviewer', story(`<p>By ${named('Mara Quill')}</p><p>Reviewed by ${named('Tom Reed')}</p>`)],
    ['in brackets', story('', '<p>(last edited 2026-03-01 by Mara Quill)</p>')],
    ['after a date and a comma', story('<p>1. Februar 2022 , Mara Quill</p>')],
    ['in a sentence that credits the writer', story('<p>This post was written by Mara Quill, Head of Moorings</p>')],
    ['in a box under the heading', story('<div class="author-box"><p>Mara Quill</p><p>Former Pilot</p></div>')],
    [
      'under a post’s heading, where its text has an h1',
      `<title>Old pier | Bay Courier</title><h2><a href="/x">Old pier</a></h2>${BYLINE}${P.repeat(6)}<h1>Costs</h1>${P}`,
    ],
  ])('is found %s', (_, html) => expect(read(html).author).toBe('Mara Quill'));

  test.each([
    'Uwe zur Nieden',
    'Ali al-Rashid',
    'Anna d’Arc',
    'Jan Montag',
    'Thomas More',
    'Prof. Dr. med. Anna Quill',
    'Dipl.-Ing. Tom Reed',
  ])('%s is a whole name, in markup and in a plain line', (name) => {
    const pages = [jsonLd({ author: name }) + story(), story(`<p>Von ${name}</p>`)];
    expect(pages.map((html) => read(html).author)).toEqual([name, name]);
  });

  test.each([
    ['a name before an institution', story('<p class="byline">By Mara Quill, Haus des Sports</p>'), 'Mara Quill'],
    ['a first name before a time', story('<p class="byline">By Anna Monday at 3pm</p>'), 'Anna'],
    ['a line that is no byline', story('<p>Von der Idee zum Produkt</p>'), null],
    ['a first name before a weekday', story('<p>Von Jan Montag, 3. März 2026</p>'), 'Jan'],
    ['a short name in a blog’s footer', story('', '<p>Veröffentlicht in Hafen von Anna. Permanentlink</p>'), 'Anna'],
    ['initials', story('<p>Von R. R. am 07.08.2013</p>'), 'R. R.'],
    ['a given name with an accent', story('', '<p>Sérgio Quill</p>'), 'Sérgio Quill'],
    ['a list with loose commas', story('<p>By Mara Quill , Tom Reed</p>'), 'Mara Quill, Tom Reed'],
    [
      'a paper with a tag for each writer',
      ['Mara Quill', 'Tom Reed', 'Mara Quill'].map((name) => meta('citation_author', name)).join('') + story(),
      'Mara Quill, Tom Reed',
    ],
    [
      'tags with the family name first',
      meta('citation_author', 'Quill, Mara') + meta('citation_author', 'Reed, Tom') + story(),
      'Quill, Mara; Reed, Tom',
    ],
    [
      'a blog that is named after its writer',
      jsonLd({ author: 'Anna Quill', publisher: { name: 'Anna Quill' } }) +
        story('', '<p itemprop="author">Follow Anna</p>'),
      'Anna Quill',
    ],
  ])('is read from %s', (_, html, author) => expect(read(html).author).toBe(author));

  test.each([
    ['a box about the writer', story('', `${LINKS}<div class="author-box"><h4>About Anna Quill</h4></div>`)],
    ['a credit far under the story', story('', `${LINKS}<p>Text: Anna Quill</p>`)],
    ['a name alone under the story', story('', ANNA)],
    ['the site’s copyright notice', `${story()}<footer>© 2006–2026 by Anna Quill. All rights reserved.</footer>`],
    ['the markup of a thread', jsonLd({ '@type': 'DiscussionForumPosting', headline: 'Pier', author: 'Anna Quill' })],
    [
      'a meta tag, where the blog has the same name',
      `<title>Pier | Anna Quill</title>${meta('author', 'Anna Quill')}${story()}`,
    ],
  ])('of a story with no byline is found in %s', (_, html) => expect(read(html).author).toBe('Anna Quill'));

  test.each([
    [story(P.replace('The', 'Kiel (dpa/lno) – The')), 'dpa/lno'],
    [story('', '<p>(mq/AFP)</p>'), 'mq/AFP'],
    [story('<p>JIJI</p><p>Feb 18, 2020</p>'), 'JIJI'],
    [story('', '<p>Quelle: bay.example/mq</p>'), 'bay.example/mq'],
    [
      jsonLd({ author: 'Bay Courier' }) + story('', P.replace('it.', `${'it and '.repeat(60)}more. <i>(dpa)</i>`)),
      'dpa',
    ],
    [jsonLd({ author: 'Redaktion' }) + story('', P.replace('it.', 'it. (BC mit dpa)')), 'BC mit dpa'],
  ])('is the news agency where nobody else signs', (html, agency) => expect(read(html).author).toBe(agency));

  test.each([
    ['the site', meta('author', 'Bay Courier') + story()],
    ['the site’s maker', meta('author', 'Webworks GmbH') + story()],
    ['an e-mail address', jsonLd({ author: 'mq@bay.example' }) + story()],
    ['a placeholder', meta('author', 'No Author') + story('<p>By admin</p>')],
    ['a template’s field', meta('author', '{{author}}') + story()],
    ['the words before a date', story('<p class="byline">Veröffentlicht am 19.10.19</p>')],
    ['a subheading', jsonLd({ datePublished: '2026-03-01' }) + story('<p>Key Points</p>')],
    ['a comment’s writer', story('', '<div class="comments"><p class="author">By Tom Reed</p></div>')],
    ['a login in a meta tag', meta('author', 'jdoe') + story()],
    ['an administrator’s login', jsonLd({ author: 'bay_admin' }) + story()],
    ['a weekday', story('<p class="byline">Sat 14 March 2026</p>')],
    ['a rubric beside a date', story('<p>Press Release | 14.03.2024</p>')],
    ['a photographer', story('<p class="author">© Tom Reed</p><p class="byline">Photo by Tom Reed</p>')],
    ['a name in a caption', story('', `<figure><figcaption>${ANNA}</figcaption></figure>`)],
    ['someone who is quoted', story('<p class="quote-author">Tom Reed</p>')],
    ['a word for agencies', jsonLd({ author: 'Agencies' }) + story()],
    ['a placeholder after its credit', story('<p class="author">Eingestellt von Unknown</p>')],
    ['the site’s makers', meta('author', 'content: Bay, design: Tom Reed, code: Li Wu') + story()],
    ['a byline in a caption', story('<figure><figcaption><i class="author">Tom Reed</i></figcaption></figure>')],
    ['a quoted post’s writer', story('<p class="posted-by">Zitat von TomReed</p>')],
    ['a topic under the story', story('', '<p><a href="/topics/7">Anna Quill</a></p>')],
    ['an agency that a sentence names', story('', P.replace('it.', 'it, says the agency (AFP)'))],
    ['a company that is named after someone', `${story()}<footer>© 2026 Anna Quill Inc</footer>`],
    ['whoever holds the rights to a picture', story('', '<p>© Anna Quill</p>')],
    ['a person in the title', `<title>Anna Quill | Bay Courier</title>${story()}`],
    ['a contact', story('', `<h3>Press contact</h3>${ANNA}`)],
    ['whom the story is about', meta('description', 'A talk with Anna Quill') + story('', ANNA)],
    ['one of two bare names', story('', `${ANNA}<p>Tom Reed</p>`)],
    ['the writer of a book under review', story('<p>Autor: Tom Reed</p><p>Verlag: Pier Books</p>')],
    [
      'the writer of another story',
      story('', LINKS + ['Tom', 'Ann', 'Li'].map((name) => `<p class="author">${name} Reed</p>`).join('')),
    ],
  ])('is not %s', (_, html) => expect(read(html).author).toBeNull());

  test('has all writers where the markup names only one', () =>
    expect(read(jsonLd({ author: 'Mara Quill' }) + story('<p>By Mara Quill and Tom Reed</p>')).author).toBe(
      'Mara Quill and Tom Reed',
    ));

  test('is the publisher only where the story credits it and nobody else', () =>
    expect(read(jsonLd({ author: 'Bay Courier' }) + story()).author).toBe('Bay Courier'));

  test('is the publisher and not the agency where the byline says so', () =>
    expect(read(jsonLd({ author: 'bay' }) + story('<p>Von</p><p>bay</p>', '<p>(SID)</p>')).author).toBe('bay'));

  test('is the person whom both the title and the host name', () =>
    expect(readMetadata(`<title>Pier – Dr. Anna Quill</title>${story()}`, 'https://anna-quill.example/x').author).toBe(
      'Anna Quill',
    ));

  test('comes whole out of any byline', () => {
    const name = fc.constantFrom(
      'Mara Quill',
      'J.R. Ångström',
      'Ana de la Peña',
      'Nour el Amin',
      'Piet op de Beek',
      'Иван Примеров',
      'Li Wu and Tom O’Reed',
    );
    const before = fc.constantFrom('', 'By ', 'Written by: ', 'Von ', '3 March 2026 | by ', 'Text: ');
    const after = fc.constantFrom('', ' | 5 min', ' on March 3, 2026', ', 14.03.24', ' (@mq)', ' Updated 9:30');
    const property = fc.property(before, name, after, fc.string(), (a, b, c, noise) => {
      expect(nameIn(a + b + c)).toBe(b);
      expect(nameIn(a + noise)).toMatch(/^$|\p{L}/u);
    });
    return fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('the date', () => {
  const ZONED = meta('article:published_time', '2024-03-14T23:30:00+02:00');
  test.each([
    ['just above the heading', `<div><time datetime="2024-03-14">Thursday</time></div>${story()}`, '2024-03-14'],
    [
      'with a short year beside the hour',
      story('<div class="date"><span>14.03.20</span><span>12:44</span></div>'),
      '2020-03-14',
    ],
    ['with a zone', jsonLd({ datePublished: '2024-03-14 23:30:00' }) + ZONED + story(), '2024-03-14T21:30Z'],
    [
      'that most sources give',
      jsonLd({ datePublished: '2019-01-01' }) + ZONED + story('<p>14 March 2024</p>'),
      '2024-03-14T21:30Z',
    ],
    ['that opens the story', story(P.replace('The', 'Bonn, 14.03.2024 – The')), '2024-03-14'],
    ['in the order of the page’s language', `<html lang="fr">${story('<p>02/03/2024</p>')}`, '2024-03-02'],
    ['in neither order for English', `<html lang="en-US">${story('<p>02/03/2024</p>')}`, null],
    ['in no version number', story('<p>Release 2.4.10</p>'), null],
    ['in no time of a change', story('<p>Updated 14 March 2024</p>'), null],
  ])('is found %s', (_, html, date) => expect(read(html).publishedAt).toBe(date && Date.parse(date)));

  test('is found in an address with a month’s name', () =>
    expect(read(story(), '/2024/marzo/14/muelle').publishedAt).toBe(Date.UTC(2024, 2, 14)));

  test('is found in a story’s number that starts with a day and a time', () => {
    expect(read(story(), '/article/A202403140930001').publishedAt).toBe(Date.UTC(2024, 2, 14));
    expect(read(story(), '/article/202403147730001').publishedAt).toBeNull();
  });

  test('is read back from the way each common language writes it', () => {
    const language = fc.constantFrom(
      ...'en en-GB de fr es pt it nl sv da fi ru uk pl cs tr id ro hu el vi ja ko zh hi he'.split(' '),
    );
    const property = fc.property(language, fc.integer({ min: 11_000, max: 22_000 }), (tag, days) => {
      const text = new Intl.DateTimeFormat(tag, { dateStyle: 'long', timeZone: 'UTC' }).format(days * 86_400_000);
      expect(findDate(`· ${text}`), text).toBe(days * 86_400_000);
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('the title is the heading that the reader sees, without its ruby', () => {
  const stated = meta('og:title', 'Repairs 2024: cost, dates and more');
  expect(read(`${stated}<h1>The old pier will be mended</h1>${P}`).title).toBe('The old pier will be mended');
  expect(read('<h1><ruby>港<rt>みなと</rt></ruby>の話</h1>').title).toBe('港の話');
});

describe('a manual or an application', () => {
  test.each([
    ['a function’s id', story('<dl><dt id="mail.author">mail.author</dt></dl>')],
    ['a type that ends in "writer"', story('<div id="streamwriter">StreamWriter</div>')],
    ['a section’s id', story('<h2 id="_mapping_authors">Mapping Authors</h2>')],
    ['an order of sorting', story('<ul><li>By Inheritance</li></ul>')],
    ['the credit for a picture', story('<p>Photo added by Joe Bloggs</p>')],
    ['an example', story('<pre>Author: Mara Quill</pre>')],
    ['the software’s copyright', `${story()}<footer>Powered by Tracker © 2026 Anna Quill</footer>`],
  ])('has no author in %s', (_, html) => expect(read(html).author).toBeNull());

  test.each([
    '© 2026 Anna Quill | Powered by Tracker',
    'Powered by Tracker. © 2026 Anna Quill',
    '© Anna Quill. Theme © Joe Bloggs',
  ])('has its owner in %s', (footer) => expect(read(`${story()}<footer>${footer}</footer>`).author).toBe('Anna Quill'));

  test('has the title that a post’s address spells', () =>
    expect(read(`<title>Notes from the harbour - The old pier</title>${P}`, '/the-old-pier/').title).toBe(
      'The old pier',
    ));

  test('keeps its title where the address only ends in the site’s name', () =>
    expect(read(`<title>Install guide - Harbour</title>${P}`, '/harbour/').title).toBe('Install guide'));

  test('has the author whose link runs on into a time', () =>
    expect(
      read(story('<p>Added by <a href="/u/1">Mara Quill</a> <a href="/log">about one month</a> ago</p>')).author,
    ).toBe('Mara Quill'));

  test.each([
    ['an example', story('<pre>2026-03-01 10:00</pre>')],
    ['the time of its build', story('', '<p>Generated: 2026-03-01</p>')],
    ['the time of its revision', story('', '<p>Last revised: 2026-03-01</p>')],
  ])('has no date in %s', (_, html) => expect(read(html).publishedAt).toBeNull());

  test.each([
    ['without a button’s label', '<h1>Struct Pier <button>Copy path</button></h1>', 'Struct Pier'],
    ['with a button among its words', '<h1>The <button>old</button> pier</h1>', 'The old pier'],
    ['from a heading that is a button', '<h1><button>Struct Pier</button></h1>', 'Struct Pier'],
    ['that follows the manual’s name', '<title>Harbour manual - pier(5)</title>', 'pier(5)'],
  ])('has its title %s', (_, html, title) => expect(read(html + P, '/pier.5.html').title).toBe(title));
});

test('the date that is shown wins over a hidden time of change before it', () => {
  const line =
    '<p><span class="updated rich-snippet-hidden">2024-04-02T10:00:00+02:00</span><span>12 March 2024</span></p>';
  expect(read(story(line)).publishedAt).toBe(Date.UTC(2024, 2, 12));
});

describe('on the pages of real blogs', () => {
  const byline = (...parts) => parts.map((part) => `<div class="byline">${part}</div>`).join('');
  const day = (html) => new Date(read(html).publishedAt ?? Number.NaN).toJSON()?.slice(0, 10) ?? null;
  const TIME = '<time datetime="2026-03-04">4 March 2026</time>';

  test.each([
    [byline('Appears in the May issue'), null],
    [byline('By', 'Bay Courier', 'on', '4 March 2026'), 'Bay Courier'],
    [`${BYLINE}<h2>Author Notes</h2>`, 'Mara Quill'],
    ['<h2>Author Notes</h2>', null],
    ['<p>2 di uova</p>', null],
    ['<p>Mar</p><p>12 by Mara Quill</p>', 'Mara Quill'],
    ['<p>By <span class="sr-only">Author </span>Mara</p>', 'Mara'],
    ['<p>By Mara Quill (CNN) Washington</p>', 'Mara Quill'],
    [byline('Reuters in Paris'), 'Reuters'],
    [byline('Mara (M.J.) Quill'), 'Mara (M.J.) Quill'],
    [
      `<p>Words by</p><p>${named('Mara Quill')}</p><p>Photography by</p><p><span class="author-name">Ben Lens</span></p>`,
      'Mara Quill',
    ],
    ['<p>4 March 2026</p><div class="caption">Ben Lens</div>', null],
  ])('the author of %s is %s', (under, author) => expect(read(story(under)).author).toBe(author));

  test('a byline counts in a caption that holds the heading too', () => {
    const html = `<div class="hero-caption">${H}<span class="author-name">Mara</span></div>${P.repeat(6)}`;
    expect(read(html).author).toBe('Mara');
  });

  test.each([
    [
      'links that share the page',
      `<div><p>${TIME}</p><p><a href="https://share.example/?u=x">Click to share this on some network</a></p></div>`,
    ],
    [
      'a long category',
      `<div><a href="/harbour">The harbour and all the boats in it</a> / ${named('Mara')} / ${TIME}</div>`,
    ],
    ['a long notice', `<p>${TIME} · ${'This post may hold paid links. '.repeat(9)}</p>`],
    ['a date that settles its order', '<p>Posted: 03/04/2026</p><p>Updated: 03/16/2026</p>'],
    ['a dash of two hyphens', P.replace('The', 'March 4, 2026 -- The')],
  ])('the date is found beside %s', (_, under) => expect(day(story(under))).toBe('2026-03-04'));

  test.each([
    [
      'a sentence that starts with it',
      P.replace('The', `${TIME} was when, after a long and weary winter of talk and of gales, the`),
    ],
    [
      'a link to the story before',
      `<div><a href="/the-story-before">Previously: the storm and what it did</a> ${TIME}</div>`,
    ],
  ])('the date is not taken from %s', (_, under) => expect(day(story(under))).toBeNull());

  test('the one line that states the publication counts however far down it is', () => {
    const stated = (n) => `<p>Published on March ${n}, 2026</p>`;
    expect(day(story('', LINKS + stated(4)))).toBe('2026-03-04');
    expect(day(story('', LINKS + stated(4) + stated(9)))).toBeNull();
    expect(day(story('', `${LINKS}<h3><a href="/o">Another story</a></h3>${stated(4)}`))).toBeNull();
  });

  test('a post whose wrapper is named after the sidebar has its byline', () => {
    const html = `<title>Old pier - Bay Courier</title>${LINKS}<div class="wrap sidebar"><h1><a href="/x">Old pier</a></h1>${BYLINE}${P.repeat(6)}</div>`;
    expect(read(html).author).toBe('Mara Quill');
  });

  test('a later heading that the title starts with does not displace the first', () =>
    expect(
      read(`<title>The dear old pier | Notes</title>${story(BYLINE, `<h2>The dear old pier</h2>${P}`)}`),
    ).toMatchObject({ author: 'Mara Quill' }));

  test.each([
    ['<title>Pier & quay | Bay Courier</title><meta property="og:title" content="2">'],
    [jsonLd({ headline: 'Pier &amp;amp; quay' })],
  ])('the heading wins over a broken title: %s', (head) =>
    expect(read(`${head}<h1>Pier &amp; quay</h1>${P.repeat(6)}`).title).toBe('Pier & quay'),
  );
});

test.each([
  ['14 d’abril del 2026', 3],
  ['14 मई 2026', 4],
  ['14 अक्टूबर 2026', 9],
])('%s is read', (text, month) => expect(findDate(`· ${text}`)).toBe(Date.UTC(2026, month, 14)));

test.each([
  ['adds the zone to the page’s', '2026-03-02T04:20:31.000Z', '2026-03-02T04:20:31.000Z'],
  ['is another moment', '2026-03-01T20:27:00.000Z', '2026-03-01T20:20:00.000Z'],
])('a feed’s time that %s', (_, listed, expected) => {
  const html = story('<time datetime="2026-03-01T20:20">1 March 2026</time>');
  const entry = { isListed: true, title: null, author: null, publishedAt: Date.parse(listed) };
  expect(new Date(readMetadata(html, 'https://bay.example/x', entry).publishedAt).toJSON()).toBe(expected);
});

test.for([
  'By Anna Quill in New York and John Reed in Paris',
  'By Anna Quill, Political Editor and John Reed, Chief Reporter',
  'By Anna Quill (AFP) and John Reed (AP)',
])('both writers are read from "%s"', (byline) =>
  expect(read(story(`<p class="byline">${byline}</p>`)).author).toBe('Anna Quill and John Reed'),
);

test.for([
  [{ name: ['Anna Quill', 'John Reed'] }, 'Anna Quill, John Reed'],
  ['Yang Yang', 'Yang Yang'],
])('the author %j in JSON-LD is whole', ([author, names]) => expect(read(jsonLd({ author })).author).toBe(names));

test.for([
  ['fr', '<p>Dernière mise à jour : 9 mars 2024</p><p>Publié le 5 mars 2024</p>', '/x'],
  ['sv', '<p>Uppdaterad 9 mars 2024 | Publicerad 5 mars 2024</p>', '/x'],
  ['en', '<p>Medically reviewed on March 9, 2024</p><p>Published March 5, 2024</p>', '/x'],
  ['ko', '<p>입력 24.03.05</p>', '/x'],
  ['en-GB', '<p>03/05/2024</p>', '/2024/03/05/pier'],
])('a page in %s with %s dates from 5 March', ([language, lines, path]) => {
  const { publishedAt } = readMetadata(`<html lang="${language}">${story(lines)}`, `https://bay.example${path}`);
  expect(publishedAt).toBe(Date.parse('2024-03-05'));
});

test.for([
  ['Board backs the old pier after a long row', 'Board backs the old pier after…'],
  ['议会批准港口计划引发争议', '港口计划获批'],
])('the heading "%s" wins over the stated "%s"', ([shown, headline]) =>
  expect(read(`${jsonLd({ headline })}<h1>${shown}</h1>${P}`).title).toBe(shown),
);

test.for(['Why 2^32 is too few', 'Why 232 is too few', 'Why 2³² is too few', 'Bay Courier'])(
  'an exponent in the heading stays apart from its number, with the title "%s"',
  (title) => {
    const html = `<title>${title}</title><h1>Why 2<sup>32</sup> is too few</h1>${P}`;
    expect(read(html).title).toBe('Why 2^32 is too few');
  },
);
