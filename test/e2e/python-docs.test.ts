import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { Api, parseLines, pathOf } from '../support/api.ts';
import { serve } from '../support/site.ts';
import { readWarc } from '../support/warc.ts';

const DOCS = '/usr/share/doc/python3.11/html';
const MISSING = `${DOCS} is missing: install Debian's python3.11-doc`;
const api = new Api(inject('serverUrl'));
const fileOf = (path: string) => readFile(join(DOCS, new URL(path, 'http://docs').pathname));

test("Python 3.11's documentation gives its 526 pages, each once, and warcio reads them back", async ({ skip }) => {
  skip(!existsSync(DOCS) && !process.env.CI, MISSING);
  expect(existsSync(DOCS), MISSING).toBe(true);
  const site = await serve(async ({ path }) => {
    const body = await fileOf(path).catch(() => undefined);
    return body && { body, headers: { 'content-type': path.endsWith('.html') ? 'text/html' : 'text/plain' } };
  });

  const crawl = await api.crawl({ url: `${site.url}/index.html`, concurrency: 24 });
  expect(crawl).toMatchObject({ state: 'done', pages: 526, counts: { new: 0, working: 0 } });
  expect(new Set(crawl.paths).size).toBe(526);
  expect(site.peak).toBeLessThanOrEqual(24);
  const lines = parseLines(await api.text(`/crawls/${crawl.id}/export.jsonl`));
  expect(lines.map(({ url }) => pathOf(url)).sort()).toEqual(crawl.paths);

  const archived = await readWarc(await api.ok('GET', `/crawls/${crawl.id}/export.warc.gz`));
  expect(archived.map(({ url }) => pathOf(url)).sort()).toEqual(crawl.paths);
  for (const { url, body } of archived) expect(body.equals(await fileOf(url)), url).toBe(true);
});
