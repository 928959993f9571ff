import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { describe, expect, inject, test } from 'vitest';
import { Api, parseLines, pathOf, until } from '../support/api.ts';
import { receive } from '../support/receiver.ts';
import { page, redirect, serve } from '../support/site.ts';
import { treePage, treePaths } from '../support/trees.ts';

const api = new Api(inject('serverUrl'));
const SIZE = 12;
const paths = (pages) => pages.map(({ url }) => pathOf(url)).sort();
const hook = ({ url }, more = {}) => ({ type: 'webhook', url, ...more });
const viewWhen = (id, what, holds) => until(what, () => api.read(id).then((crawl) => holds(crawl) && crawl));

/** A tree of pages, whose last one waits for `gate`. */
async function start(exporters, options = {}, gate = undefined) {
  const site = await serve(async ({ path }) => {
    if (path === `/p/${SIZE - 1}`) await gate;
    return treePage(path, SIZE);
  });
  return api.start({ url: `${site.url}/p/0`, exporters, ...options });
}

describe.concurrent('a webhook', () => {
  test('gets signed batches while the crawl runs, and then its summary', async () => {
    const secret = `whsec_${randomBytes(24).toString('base64')}`;
    const [receiver, plain] = [await receive(), await receive()];
    const gate = Promise.withResolvers();
    const first = hook(receiver, { secret, batchSize: 2, include: 'html', headers: { 'x-key': 'hush-header' } });
    const id = await start([first, hook(plain, { secret: 'hush words' })], { select: { name: 'title' } }, gate.promise);
    await until('pages before the end', () => receiver.pages().length > 0 && plain.pages().length > 0);
    expect((await api.read(id)).state).toBe('crawling');
    gate.resolve();

    const crawl = await api.ended(id);
    expect(crawl).toMatchObject({
      state: 'done',
      exporters: Array(2).fill({ state: 'done', pages: SIZE, error: null }),
    });
    expect(receiver.pages()).toEqual(parseLines(await api.text(`/crawls/${id}/export.jsonl?include=html`)));
    expect(receiver.pages()[0].fields).toEqual({ name: receiver.pages()[0].title });
    for (const { body, headers, data } of receiver.log) {
      expect(new Webhook(secret).verify(body, headers).data.crawl).toBe(id);
      expect(headers['x-key']).toBe('hush-header');
      if (Array.isArray(data.pages)) expect(data.pages.length).toBeLessThanOrEqual(2);
    }
    for (const { body, headers } of plain.log) new Webhook('hush words', { format: 'raw' }).verify(body, headers);
    expect(new Set(receiver.log.map((delivery) => delivery.id)).size).toBe(receiver.log.length);
    expect(receiver.log.at(-1)).toMatchObject({ type: 'crawl.ended', data: { state: 'done', pages: SIZE } });
    expect(JSON.stringify(crawl)).not.toMatch(/hush|whsec/);
  });

  test('that is down for a while loses nothing, and gets the same delivery again', async () => {
    const elsewhere = await serve();
    const faults = ['drop', redirect(elsewhere.url, 307), { status: 503, headers: { 'retry-after': '3' } }];
    const receiver = await receive(() => faults.shift());
    const id = await start([hook(receiver)], { maxDurationMs: 60_000 });
    const waiting = await viewWhen(id, 'the 503', ({ exporters }) => exporters[0].error?.includes('503'));
    expect(waiting.exporters[0]).toMatchObject({ state: 'retrying', pages: 0 });

    expect(await api.ended(id)).toMatchObject({ state: 'done', reason: null });
    expect(paths(receiver.pages())).toEqual(treePaths(SIZE));
    const tries = receiver.log.slice(0, 4);
    expect(new Set(tries.map(({ id, body }) => id + body)).size).toBe(1);
    expect(tries[3].atMs - tries[2].atMs).toBeGreaterThanOrEqual(2990);
    expect(elsewhere.log).toEqual([]);
  });

  test('gets batches bounded by bytes, and smaller ones after a 413', async () => {
    const links = Array.from({ length: 8 }, (_, n) => `/${n}`);
    const site = await serve(() => page('big', ...links) + 'x'.repeat(200_000));
    const gate = Promise.withResolvers();
    const receiver = await receive(async ({ body }) => {
      await gate.promise;
      return body.length > 300_000 ? { status: 413 } : undefined;
    });
    const id = await api.start({ url: `${site.url}/0`, exporters: [hook(receiver, { include: 'html' })] });
    await viewWhen(id, 'the end of the crawling', ({ state }) => state === 'exporting');
    gate.resolve();
    expect((await api.ended(id)).state).toBe('done');
    expect(paths(receiver.pages())).toEqual(links);
    expect(receiver.log.filter(({ isAccepted }) => !isAccepted).map(({ data }) => data.pages.length)).toEqual([4, 2]);
  });

  test('gets what a cancelled crawl had stored only when asked', async () => {
    const receiver = await receive(() => ({ status: 500 }));
    const id = await start([hook(receiver), { type: 'file', format: 'jsonl' }], {}, new Promise(() => {}));
    await viewWhen(id, 'a failure', ({ exporters }) => exporters[0].error);
    const { pages, exporters } = await api.post(`/crawls/${id}/cancel`);
    expect(exporters).toMatchObject([{ state: 'stopped' }, { state: 'stopped' }]);
    receiver.answer = () => undefined;
    for (const index of [1, 0]) {
      await api.post(`/crawls/${id}/exporters/${index}/retry`);
      const crawl = await viewWhen(id, 'the exporter', ({ exporters }) => exporters[index].state === 'done');
      expect([crawl.state, crawl.exporters[0].state]).toEqual(['cancelled', index === 1 ? 'stopped' : 'done']);
    }
    expect(receiver.pages()).toHaveLength(pages);
    expect(receiver.pages()).toEqual(parseLines(await api.text(`/crawls/${id}/exporters/1/file`)));
    expect(receiver.ends()).toMatchObject([{ data: { state: 'cancelled', pages } }]);
  });
});

describe.concurrent('the end of a crawl', () => {
  test('reaches each exporter in turn, after the one before has answered', async () => {
    const gates = [Promise.withResolvers(), Promise.withResolvers()];
    const [first, last] = await Promise.all(
      gates.map((gate) => receive(({ type }) => (type === 'crawl.ended' ? gate.promise : undefined))),
    );
    const id = await start([hook(first), { type: 'file', format: 'csv' }, hook(last)]);
    const states = async () => {
      const { state, exporters } = await api.read(id, 500);
      return [state, ...exporters.map((exporter) => exporter.state)];
    };
    await until('the first end signal', () => first.ends().length > 0);
    await viewWhen(id, 'all pages at the last', ({ exporters }) => exporters[2].pages === SIZE);
    expect(await states()).toEqual(['exporting', 'working', 'waiting', 'waiting']);
    expect(last.ends()).toEqual([]);
    expect(await api.status('GET', `/crawls/${id}/exporters/1/file`)).toBe(409);

    gates[0].resolve();
    await until('the last end signal', () => last.ends().length > 0);
    expect(await states()).toEqual(['exporting', 'done', 'done', 'working']);
    expect(await api.text(`/crawls/${id}/exporters/1/file`)).toBe(await api.text(`/crawls/${id}/export.csv`));

    gates[1].resolve();
    expect((await api.ended(id)).state).toBe('done');
    expect([first.ends().length, last.ends().length]).toEqual([1, 1]);
  });

  test('passes over exporters that give up, which can be run again with nothing lost', async () => {
    const broken = await receive(() => (broken.log.length > 1 ? { status: 500, body: broken.url } : undefined));
    const silent = await receive(() => new Promise(() => {}));
    const sound = await receive();
    const id = await start([
      hook(broken, { batchSize: 1, giveUpAfterMs: 700 }),
      hook(silent, { timeoutMs: 5000, giveUpAfterMs: 0 }),
      hook(sound),
    ]);
    const failed = await api.ended(id);
    expect(failed).toMatchObject({
      state: 'failed',
      reason: expect.stringMatching(/exporter 0 .* answered 500; exporter 1 .* did not answer within 5000 ms/),
      exporters: [{ state: 'failed', pages: 1 }, { state: 'failed', pages: 0 }, { state: 'done' }],
    });
    expect(JSON.stringify(failed)).not.toContain('hush');

    for (const [index, receiver] of [broken, silent].entries()) {
      receiver.answer = () => undefined;
      expect((await api.post(`/crawls/${id}/exporters/${index}/retry`)).state).toBe('exporting');
      expect((await api.ended(id)).state).toBe(index === 0 ? 'failed' : 'done');
      expect(paths(receiver.pages())).toEqual(treePaths(SIZE));
    }
    expect(await api.post(`/crawls/${id}/exporters/2/retry`)).toMatchObject({ state: 'done', reason: null });
    expect(sound.ends()).toHaveLength(1);
    expect(await api.status('POST', `/crawls/${id}/exporters/3/retry`)).toBe(404);
  });

  test('by maxDurationMs leaves the exporters their time', async () => {
    const receiver = await receive(({ type }) => (type === 'crawl.ended' ? sleep(1500) : undefined));
    const crawl = await api.ended(await start([hook(receiver)], { maxDurationMs: 1000 }, new Promise(() => {})));
    expect(crawl).toMatchObject({ state: 'done', reason: expect.stringContaining('maxDurationMs') });
    expect(receiver.ends()).toMatchObject([{ isAccepted: true, data: { reason: crawl.reason, pages: crawl.pages } }]);
  });

  test('with no seed read is still told, and leaves an empty file', async () => {
    const receiver = await receive();
    const exporters = [{ type: 'file', format: 'jsonl' }, hook(receiver)];
    const crawl = await api.ended(await api.start({ url: (await serve()).url, exporters }));
    expect(crawl).toMatchObject({ state: 'failed', reason: expect.stringContaining('no seed') });
    expect(receiver.log).toMatchObject([{ data: { state: 'failed', reason: crawl.reason } }]);
    expect(await api.text(`/crawls/${crawl.id}/exporters/0/file`)).toBe('');
  });
});

test.for([
  [{ type: 'webhook', url: 'ftp://127.0.0.1/hush' }, 'exporters[0].url: expected an http'],
  [{ type: 'webhook', url: 'http://a:hush@127.0.0.1/' }, 'exporters[0].url: has credentials'],
  [{ type: 'webhook', url: 'http://127.0.0.1/', secret: 'whsec_hush!' }, 'exporters[0].secret'],
  [{ type: 'webhook', url: 'http://127.0.0.1/', headers: { 'Webhook-Id': 'hush' } }, 'exporters[0].headers'],
  [{ type: 'file', format: 'xml' }, 'exporters[0].format: must be one of'],
  [{ type: 'mail' }, 'exporters[0].type: expected the type "webhook" or "file"'],
])('%j is refused by name', async ([exporter, message]) => {
  const response = await api.request('POST', '/crawls', { url: (await serve()).url, exporters: [exporter] });
  const { error } = await response.json();
  expect([response.status, error.message]).toEqual([400, expect.stringContaining(message)]);
  expect(error.message).not.toContain('hush');
});
