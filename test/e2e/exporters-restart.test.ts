import { hash, randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Api, pathOf, until } from '../support/api.ts';
import { receive } from '../support/receiver.ts';
import { serve } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';
import { readWarc } from '../support/warc.ts';
import { wranglerDev } from '../support/wrangler-dev.ts';

const SIZE = 40;

test('a SIGKILL while pages stream, and one in the middle of each file, lose nothing', async () => {
  // It does not compress, so that each file has several parts.
  const filler = randomBytes(450_000).toString('base64');
  const site = await serve(({ path }) => treePage(path, SIZE) + filler);
  site.routes['/robots.txt'] = { status: 404 };
  const receiver = await receive(() => (receiver.log.length === 3 ? new Promise(() => {}) : undefined));
  const dataDir = await mkdtemp(join(tmpdir(), 'skein-restart-'));
  let server = await wranglerDev(dataDir);
  const api = () => new Api(server.url);
  const restart = async () => {
    await server.kill();
    server = await wranglerDev(dataDir);
  };
  onTestFinished(async () => {
    await server.kill();
    await rm(dataDir, { recursive: true, force: true });
  });

  // Each holds back the file after it, so that the test is watching when that file begins.
  const gates = { 1: Promise.withResolvers(), 3: Promise.withResolvers() };
  const keepers = {};
  for (const index of [1, 3])
    keepers[index] = await receive(({ type }) => (type === 'crawl.ended' ? gates[index].promise : undefined));
  const exporters = [
    { type: 'webhook', url: receiver.url, batchSize: 5 },
    { type: 'webhook', url: keepers[1].url },
    { type: 'file', format: 'jsonl', include: 'html' },
    { type: 'webhook', url: keepers[3].url },
    { type: 'file', format: 'warc.gz' },
  ];
  const id = await api().start({ url: `${site.url}/p/0`, exporters });
  await until('a delivery that is not answered', () => receiver.log.length === 3);
  await restart();
  await until('that delivery again, with no request to the API', () => receiver.log.length > 3);
  expect([receiver.log[3].id, receiver.log[3].body]).toEqual([receiver.log[2].id, receiver.log[2].body]);

  for (const keeper of [1, 3]) {
    const index = keeper + 1;
    await until(`the turn of exporter ${keeper}`, () => keepers[keeper].ends().length > 0);
    gates[keeper].resolve();
    const pagesWritten = async () => (await api().read(id)).exporters[index].pages;
    const before = await until(`a part of file ${index}`, pagesWritten);
    await restart();
    const after = await pagesWritten();
    expect(after).toBeGreaterThanOrEqual(before);
    expect(before).toBeLessThan(SIZE);
  }

  const crawl = await api().ended(id);
  expect(crawl).toMatchObject({ state: 'done', exporters: Array(5).fill({ state: 'done', pages: SIZE }) });
  expect(
    receiver
      .pages()
      .map(({ url }) => pathOf(url))
      .sort(),
  ).toEqual(treePaths(SIZE));
  const digest = async (path) => hash('sha256', await api().text(`/crawls/${id}/${path}`));
  expect(await digest('exporters/2/file')).toBe(await digest('export.jsonl?include=html'));
  const archived = await readWarc(await api().ok('GET', `/crawls/${id}/exporters/4/file`));
  expect(archived.map(({ url }) => pathOf(url)).sort()).toEqual(treePaths(SIZE));
  for (const { url, body } of archived) expect(body.toString() === treePage(pathOf(url), SIZE) + filler).toBe(true);
});
