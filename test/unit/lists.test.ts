import { Buffer } from 'node:buffer';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BLOCK_BYTES } from '../../src/content/lists/bytes.ts';
import { BREAKS_OFF, type ListEntry, looksLikeList, readList } from '../../src/content/lists/reader.ts';

const SITE = 'https://a.example';
const urlset = (inner: string) => `<urlset>${inner}</urlset>`;
const url = (loc: string) => `<url><loc>${loc}</loc></url>`;
const item = (inner: string) => `<rss><channel><link>/home</link><item>${inner}</item></channel></rss>`;
const entry = (inner: string) => `<feed><link href="/home"/><entry>${inner}</entry></feed>`;

async function read(body: string | Uint8Array, chunkBytes = 1 << 20, type: string | null = null) {
  const bytes = typeof body === 'string' ? Buffer.from(body) : body;
  let closed = false;
  async function* chunks() {
    try {
      for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
    } finally {
      closed = true;
    }
  }
  const reader = readList(chunks(), `${SITE}/lists/list.xml`, type);
  const found: ListEntry[] = [];
  for (;;) {
    const step = await reader.next();
    if (step.done) return { ...step.value, found, closed, paths: found.map((one) => one.url.replace(SITE, '')) };
    found.push(...step.value.entries);
  }
}

test.each([
  [
    'a prologue',
    `\ufeff\n\n<?xml version="1.0"?><?xml-stylesheet href="s"?><!-- <html> -->${urlset(url('/a'))}`,
    ['/a'],
  ],
  ['a PHP warning', `<br />\n<b>Warning</b>: oops<br />${urlset(url('/a'))}`, ['/a']],
  ['prefixes', '<s:urlset><s:url><i:image><i:loc>/i</i:loc></i:image><s:loc>/a</s:loc></s:url></s:urlset>', ['/a']],
  ['an image alone', urlset('<url><image:loc>/i</image:loc><image><loc>/j</loc></image></url>'), []],
  ['CDATA', urlset(url(' <![CDATA[/a?b=1&c]]>&amp;d#top ')), ['/a?b=1&c&d']],
  ['bare ampersands', urlset(url('/a?b&copy=1&#38;c')), ['/a?b&copy=1&c']],
  ['missing end tags', '<urlset><url><loc>/a</url><url><loc>/b</loc><url><loc>/c<lastmod></url>', ['/a', '/b', '/c']],
  ['a missing quote', `<urlset x="1>${url('/a')}`, ['/a']],
  ['a file cut in a URL', `<urlset>${url('/a')}<url><loc>/hal`, ['/a']],
  ['no scheme, or another', urlset(url('a.example/a') + url('javascript:x') + url('')), ['/a']],
  ['DTD entities', `<!DOCTYPE urlset [<!ENTITY x "${url('/x')}">]>${urlset(url('&x;') + url('/a'))}`, ['/a']],
  ['text', `# list\r\n${SITE}/a?b&amp;\r\n\r\noops\n${SITE}/b`, ['/a?b&amp;', '/b']],
  ['a guid', item(`<guid>${SITE}/a</guid>`), ['/a']],
  ['a guid that is no URL', item('<guid>123</guid><enclosure url="/e"/>'), []],
  ['a link before a guid', item(`<guid>${SITE}/g</guid><description><br><p>x</description><link>/a</link>`), ['/a']],
  ['FeedBurner', item('<link>/proxy</link><feedburner:origLink>/a</feedburner:origLink>'), ['/a']],
  ['RSS 1.0', `<rdf:RDF><channel><items><rdf:li/></items></channel><item rdf:about="${SITE}/a"/></rdf:RDF>`, ['/a']],
  ['Atom links', entry('<source><link href="/s"/></source><link rel="edit" href="/e"/><link href="/a">'), ['/a']],
  ['no alternate', entry('<link rel="self" href="/s"/><link rel="enclosure" href="/e"/>'), []],
  ['xml:base', '<feed xml:base="/x/"><entry xml:base="y/"><link href="a"/></entry></feed>', ['/x/y/a']],
])('a list with %s', async (_, body, paths) => {
  expect(looksLikeList(Buffer.from(body))).toBe(true);
  expect((await read(body)).paths).toEqual(paths);
});

test.each(['', '<!doctype html><feed>', '<html><urlset>', '<svg/>', '<rdf:RDF/>', `See\n${SITE}/\nfor more`, '{}'])(
  '%j is no list',
  async (body) => {
    expect(looksLikeList(Buffer.from(body))).toBe(false);
    expect(await read(body)).toMatchObject({ format: null, entries: 0 });
  },
);

test.each([
  urlset(`<url><loc>/a</loc><lastmod>2024-02-02</lastmod><image:image><image:title>No</image:title></image:image>
    <n:news><n:publication_date>2024-01-01</n:publication_date><n:title>A &amp; B</n:title></n:news>
    <author>Ann</author></url>`),
  item(`<link>/a</link><title><![CDATA[<b>A</b> &amp; B]]></title><author>ann@a.example (Ann)</author>
    <pubDate>Mon, 01 Jan 2024 00:00 GMT</pubDate><atom:updated>2024-02-02</atom:updated>`),
  entry(`<link href="/a"/><title type="xhtml"><div>A <i>&amp;</i> B</div></title><published>2024-01-01</published>
    <updated>2024-02-02</updated><author><uri>/u</uri><name>Ann</name></author>`),
])('details are read (%#)', async (body) => {
  const dates = { publishedAt: Date.UTC(2024, 0, 1), modifiedAt: Date.UTC(2024, 1, 2) };
  expect((await read(body)).found).toEqual([
    { url: `${SITE}/a`, type: 'page', title: 'A & B', author: 'Ann', ...dates },
  ]);
});

test.each(['<sitemapindex><sitemap><loc>/2</loc></sitemap>', '<rss><channel><atom:link rel="next" href="/2"/>'])(
  '%s leads to a list',
  async (body) => expect((await read(body)).found).toMatchObject([{ url: `${SITE}/2`, type: 'list' }]),
);

const cafe = urlset(url('/café'));
test.each([
  ['UTF-16LE', Buffer.from(`\ufeff${cafe}`, 'utf16le')],
  ['UTF-16BE without a BOM', Buffer.from(cafe, 'utf16le').swap16()],
  ['declared Latin-1', Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${cafe}`, 'latin1')],
  ['UTF-8 that claims UTF-16', Buffer.from(`<?xml version="1.0" encoding="utf-16"?>${cafe}`)],
  ['gzip', gzipSync(cafe)],
  ['gzip twice', gzipSync(gzipSync(cafe))],
  ['two gzip members', Buffer.concat([gzipSync(cafe.slice(0, 20)), gzipSync(cafe.slice(20))])],
  ['gzip and a comment', Buffer.concat([gzipSync(cafe), Buffer.from('<!-- cached -->')])],
  ['gzip and a newline', Buffer.concat([gzipSync(cafe), Buffer.from('\n')])],
])('%s is read', async (_, bytes) => {
  expect(looksLikeList(bytes)).toBe(true);
  expect((await read(bytes, 7)).paths).toEqual(['/caf%C3%A9']);
});

test.for([
  ['a sitemap', urlset(url('/a') + url('/b'))],
  ['a sitemap with a prefix', '<s:urlset xmlns:s="x"><s:url><s:loc>/a</s:loc></s:url></s:urlset>'],
  ['RSS', item('<link>/a</link>')],
  ['Atom', entry('<link href="/a"/>')],
  ['a JSON Feed', '{"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "/a"}], "title": "The Post"}'],
])('%s that breaks off says so, and gives the entries before that', async ([, whole]) => {
  expect((await read(`${whole}\n<!-- cached -->`)).cutShort).toBeNull();
  const { cutShort, paths } = await read(`${whole.slice(0, -12)}<b>Fatal error</b>`);
  expect([cutShort, paths[0]]).toEqual([BREAKS_OFF, '/a']);
});

describe('limits', { timeout: 60_000 }, () => {
  const many = (count: number) => urlset(Array.from({ length: count }, (_, n) => url(`/${n}`)).join(''));

  test('gzip that ends early is known as a list, and fails', async () => {
    const head = gzipSync(many(5000)).subarray(0, 4096);
    expect(looksLikeList(head)).toBe(true);
    await expect(read(head)).rejects.toThrow('gzip');
  });

  test('50,000 URLs are read, and no more', async () => {
    expect(await read(gzipSync(many(50_000)))).toMatchObject({ entries: 50_000, cutShort: null });
    const cut = await read(many(60_000), 1000);
    expect([cut.entries, cut.cutShort, cut.closed]).toEqual([50_000, expect.stringContaining('50000 URLs'), true]);
  });

  test('bytes are counted after unpacking', async () => {
    const megabyte = gzipSync('x'.repeat(1 << 20));
    const bomb = Buffer.concat([gzipSync(`<urlset>${url('/a')}<url><loc>`), ...Array(500).fill(megabyte)]);
    expect(await read(bomb)).toMatchObject({ paths: ['/a'], cutShort: expect.stringContaining('52428800 bytes') });
  });

  test.each(['x', '<a>', '<', '<a b="', '"', '</a>', '&', '<a '])(
    'a long run of %j costs only its entry',
    async (run) => {
      const { paths } = await read(urlset(`<url><x ${run.repeat(200_000)}</url>${url('/a')}`));
      expect(paths).toEqual(['/a']);
    },
  );
});

describe('properties', { timeout: 60_000 }, () => {
  const pieces = '<url> </url> <loc> </loc> <item> <entry> <link href=" <![CDATA[ ]]> <!-- --> < > " & /a é \n'.split(
    ' ',
  );
  const soup = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { size: 'medium' });

  test('no input throws, and chunking changes nothing', async () => {
    const root = fc.constantFrom('', '{"feed_url":"","items":[{', '<urlset>', '<rss>', '<feed>', `${SITE}/\n${SITE}/`);
    const property = fc.asyncProperty(
      root,
      soup,
      fc.uint8Array(),
      fc.integer({ min: 1, max: 9 }),
      async (a, b, c, size) => {
        const bytes = Buffer.concat([Buffer.from(` ${a}${b.join('')}`), c]);
        looksLikeList(c);
        expect(await read(bytes, size)).toEqual(await read(bytes));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('a JSON Feed’s items make a round trip, wherever a block ends', async () => {
    const title = fc.stringMatching(/^[a-zé😀&;"\\{}[\]]{1,12}$/u).filter((text) => !/&[a-z]+;/.test(text));
    const property = fc.asyncProperty(
      fc.array(title, { minLength: 1 }),
      fc.nat(300),
      fc.jsonValue(),
      async (titles, room, extra) => {
        const items = titles.map((text, n) => ({ _extra: extra, title: text, url: `/${n}?a&copy=1` }));
        const start = '{"version":"https://jsonfeed.org/version/1.1","authors":[{"name":"Mara"}],';
        const { found } = await read(
          `${start.padEnd(BLOCK_BYTES - room)}"items":${JSON.stringify(items)},"next_url":"/more"}`,
        );
        expect(found).toMatchObject([
          ...items.map((one) => ({ url: SITE + one.url, title: one.title, author: 'Mara' })),
          { url: `${SITE}/more`, type: 'list' },
        ]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('a long or damaged item of a JSON Feed costs no other', async () => {
    const long = JSON.stringify({ content_html: '"\\'.repeat(300_000), id: `${SITE}/a` });
    expect((await read(`{"items":[${long},{"url":oops},{"url":"/b"},{"url":"/hal`)).paths).toEqual(['/a', '/b']);
    expect(looksLikeList(Buffer.from('{"items":[{"url":"/a"}]}'))).toBe(false);
  });

  test('entries make a round trip, wherever a block ends', async () => {
    const words = fc.stringMatching(/^[a-zé😀<>"\]]{1,12}$/u).filter((text) => !/<(?:br|img)/.test(text));
    const property = fc.asyncProperty(fc.array(words, { minLength: 1 }), fc.nat(300), async (titles, room) => {
      const paths = titles.map((_, n) => `/${n}?a&b`);
      const entries = titles.map(
        (title, n) =>
          `<entry><!-- c --><link title="a>b" href="/${n}?a&amp;b"/><title><![CDATA[é]]>${title.replaceAll('<', '&lt;')}</title></entry>`,
      );
      const result = await read('<feed>'.padEnd(BLOCK_BYTES - room) + entries.join(''));
      expect([result.paths, result.found.map(({ title }) => title?.slice(1))]).toEqual([paths, titles]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test('an entry has all its writers, and a date in a form of its own', async () => {
  const writers = '<dc:creator>Ann Lee</dc:creator><dc:creator>Bob Roe</dc:creator>';
  const { found } = await read(item(`<link>/a</link>${writers}<pubDate>Fri, 03/15/2024 - 10:00</pubDate>`));
  expect(found).toMatchObject([{ author: 'Ann Lee, Bob Roe', publishedAt: Date.parse('2024-03-15') }]);
});

test('an item of a JSON Feed without its own address is known by its id or by what it is about', async () => {
  const items = [
    { url: '', id: `${SITE}/a` },
    { id: '2', external_url: `${SITE}/b` },
  ];
  const { paths } = await read(JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items }));
  expect(paths).toEqual(['/a', '/b']);
});

test.for([
  ['<dc:creator>Ann Lee</dc:creator><dc:creator>Ann Lee</dc:creator>'],
  ['<author>ann@bay.example (Ann Lee)</author><author>bob@bay.example (Bob Roe)</author>'],
])('%s names one writer, and a short year gives no date', async ([writers]) => {
  const { found } = await read(item(`<link>/a</link>${writers}<pubDate>24.03.15</pubDate>`));
  expect(found).toMatchObject([{ author: 'Ann Lee', publishedAt: null }]);
});

test('a writer whose name starts another’s is named too', async () => {
  const { found } = await read(
    item('<link>/a</link><dc:creator>Jan Petersen</dc:creator><dc:creator>Jan Peters</dc:creator>'),
  );
  expect(found).toMatchObject([{ author: 'Jan Petersen, Jan Peters' }]);
});
