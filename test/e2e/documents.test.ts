import { describe, expect, inject, test } from 'vitest';
import { Client } from '../../src/node/index.ts';
import { Api, parseLines, pathOf, until } from '../support/api.ts';
import { DOCX, docx, linkTo, PDF, paragraph, pdf, run, shown } from '../support/documents.ts';
import { client as firecrawlClient } from '../support/firecrawl.ts';
import { groupWhen, startGroup } from '../support/members.ts';
import { Schedule } from '../support/schedules.ts';
import { page, serve } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
const typed = (type: string, body: string | Uint8Array, headers = {}) => ({
  body,
  headers: { 'content-type': type, ...headers },
});
const tides = (text = 'High water is at noon.', info = '') =>
  pdf([shown(text)], { info: `/Title(Tide tables)${info}`, page: `/Annots[${linkTo('/from-pdf', '0 0 1 1')}]` });

const library = () =>
  serve({
    '/': page('Home', '/tides.pdf', '/download', '/notes.md', '/log.txt', '/broken.pdf', '/all.zip', '/archive'),
    '/tides.pdf': typed(PDF, tides()),
    '/download': typed(
      'application/octet-stream',
      docx(paragraph(`<w:hyperlink r:id="0">${run('Minutes')}</w:hyperlink>`), { links: ['/from-docx'] }),
    ),
    '/notes.md': typed('text/plain', '# Notes\n\nRead the [gauge](from-md).'),
    '/log.txt': typed('application/octet-stream', 'Calm sea.'),
    '/broken.pdf': typed(PDF, '%PDF-1.7\n'),
    '/archive': typed('application/zip', 'PK\x03\x04\0\0'),
    '/robots.txt': { status: 404 },
    '*': page('Leaf'),
  });
const STORED = '/ /broken.pdf /download /from-docx /from-md /from-pdf /log.txt /notes.md /tides.pdf'.split(' ');
const byPath = (records) => Object.fromEntries(records.map((record) => [pathOf(record.url), record]));

function expectContent(records) {
  expect(byPath(records)).toMatchObject({
    '/tides.pdf': { contentType: PDF, title: 'Tide tables', article: { markdown: 'High water is at noon.' } },
    '/download': { contentType: DOCX, title: 'Minutes', article: { text: 'Minutes' } },
    '/notes.md': { contentType: 'text/markdown', title: 'Notes', article: { text: 'Notes\n\nRead the gauge.' } },
    '/log.txt': { contentType: 'text/plain', article: { text: 'Calm sea.' } },
    '/broken.pdf': { note: expect.stringMatching(/^extraction: the PDF is damaged/), article: { text: null } },
  });
}

describe.concurrent('documents', () => {
  test('are stored with their content and their links are followed, and no binary body is exported as html', async () => {
    const site = await library();
    const { id, paths, records } = await api.crawl({ url: site.url, documents: true, extract: true });
    expect(paths).toEqual(STORED);
    expectContent(records);
    const exported = parseLines(await api.text(`/crawls/${id}/export.jsonl?include=html`));
    const withNone = exported.filter((record) => !('html' in record)).map(({ url }) => pathOf(url));
    expect(withNone.sort()).toEqual(['/broken.pdf', '/download', '/tides.pdf']);
    expect(await api.text(`/crawls/${id}/export.csv?include=html`)).not.toContain('%PDF');
  });

  test('are read by a machine member too', async ({ onTestFinished }) => {
    const [member] = startGroup(api.url, 'documents', 1, 0);
    onTestFinished(() => member.signal('SIGKILL'));
    await groupWhen(api, 'documents', ({ current_runner }) => current_runner.length === 1);
    const { paths, records } = await api.crawl({
      url: (await library()).url,
      documents: true,
      extract: true,
      group: 'documents',
    });
    expect(paths).toEqual(STORED);
    expectContent(records);
  });

  test('have a title and links with no extraction, and get their content from a later one', async () => {
    const { id, paths, records } = await api.crawl({ url: (await library()).url, documents: true });
    expect(paths).toEqual(STORED);
    expect(byPath(records)['/tides.pdf'].title).toBe('Tide tables');
    expect(records.filter(({ article }) => article)).toEqual([]);
    await api.post(`/crawls/${id}/extract`, { extract: true });
    await until('the extraction', async () => (await api.get(`/crawls/${id}`)).extraction.state === 'done');
    expectContent(await api.list(`/crawls/${id}/pages`));
  });

  test('are left out unless they are accepted, or are the seed', async () => {
    const site = await library();
    expect((await api.crawl({ url: site.url })).paths).toEqual(['/']);
    expect((await api.crawl({ url: `${site.url}/download` })).paths).toEqual(['/download', '/from-docx']);
    expect((await api.crawl({ url: site.url, accept: ['text/markdown'] })).paths).toEqual([
      '/',
      '/from-md',
      '/notes.md',
    ]);
  });

  test('are scraped, with no secret that was packed inside', async () => {
    const site = await serve({ '/echo': ({ headers }) => typed(PDF, tides(`Your key is ${headers['x-key']}.`)) });
    const scraped = await new Client(api.url).scrape(`${site.url}/echo`, {
      html: true,
      links: true,
      headers: { 'x-key': 'sea_level' },
    });
    expect(scraped).toMatchObject({ article: { text: 'Your key is *********.' }, links: [`${site.url}/from-pdf`] });
    expect(scraped.html).toBeUndefined();
  });

  test("are given by Firecrawl's scrape and crawl", async () => {
    const [site, firecrawl] = [await library(), firecrawlClient(api.url)];
    const formats = ['markdown', 'rawHtml', 'links'] as const;
    const expected = {
      markdown: 'High water is at noon.',
      rawHtml: '<html><body><p>High water is at noon.</p></body></html>',
      links: [`${site.url}/from-pdf`],
      metadata: { title: 'Tide tables', contentType: PDF },
    };
    expect(await firecrawl.scrape(`${site.url}/tides.pdf`, { formats: [...formats] })).toMatchObject(expected);
    const { data } = await firecrawl.crawl(site.url, {
      pollInterval: 1,
      sitemap: 'skip',
      scrapeOptions: { formats: [...formats] },
    });
    const documents = byPath(data.map((document) => ({ ...document, url: document.metadata.url })));
    expect(documents['/tides.pdf']).toMatchObject(expected);
    expect(documents['/broken.pdf'].warning).toContain('damaged');
    expect(documents['/notes.md'].links).toEqual([`${site.url}/from-md`]);
  });

  test("are compared by their text in a schedule, and an unchanged one's links are still followed", async () => {
    const site = await serve({
      '/': page('Home', '/stamped.pdf', '/edited.pdf', '/tagged.docx', '/scan.pdf'),
      '/stamped.pdf': ({ nth }) => typed(PDF, tides('The same text.', `/Subject(Copy ${nth})`)),
      '/edited.pdf': ({ nth }) => typed(PDF, tides(`Edition ${nth}.`)),
      '/scan.pdf': ({ nth }) => typed(PDF, pdf([`% Picture ${nth}`])),
      '/tagged.docx': ({ headers }) =>
        headers['if-none-match']
          ? { status: 304 }
          : typed(DOCX, docx(paragraph(`See ${site.url}/from-docx`)), { etag: '"1"' }),
      '/from-pdf': page('Leaf'),
      '/from-docx': page('Leaf'),
    });
    const schedule = await Schedule.create(api, { url: site.url, documents: true });
    expect((await schedule.run()).changes).toMatchObject({ new: 7 });
    expect((await schedule.run()).changes).toMatchObject({ new: 0, changed: 2, unchanged: 5, gone: 0 });
    const changed = (await schedule.changes()).filter(({ change }) => change === 'changed');
    expect(changed.map(({ url }) => pathOf(url)).sort()).toEqual(['/edited.pdf', '/scan.pdf']);
  });

  test('are not changed by an empty answer or an error that lasts for one run', async () => {
    const failingOnce =
      (body) =>
      ({ nth }) =>
        typed(PDF, nth === 2 ? body : pdf([shown('High water is at noon.')]));
    const site = await serve({
      '/': page('Home', '/empty.pdf', '/error.pdf', '/a', '/b'),
      '/empty.pdf': failingOnce(''),
      '/error.pdf': failingOnce('<h1>Error</h1>'),
      '/a': page('A'),
      '/b': page('B'),
    });
    const schedule = await Schedule.create(api, { url: site.url, documents: true });
    expect((await schedule.run()).changes).toMatchObject({ new: 5 });
    expect((await schedule.run()).changes).toMatchObject({ changed: 0, gone: 0, unconfirmed: 2 });
    expect((await schedule.run()).changes).toMatchObject({ changed: 0, unchanged: 5 });
  });
});
