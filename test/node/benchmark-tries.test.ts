import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { race } from '../../bench/race.ts';
import { skein } from '../../bench/skein.ts';
import { urlsInJsonl } from '../../bench/tools.ts';

const WHOLE = ['/a', '/b'];

/** A crawler's command that writes the next of these lists of pages each time it is run. */
const writing = (...runs) =>
  vi.fn(({ outDir }) => [
    process.execPath,
    '-e',
    'fs.writeFileSync(...process.argv.slice(1))',
    join(outDir, 'pages.jsonl'),
    runs
      .shift()
      .map((url) => `${JSON.stringify({ url, status: 200 })}\n`)
      .join(''),
  ]);

function raceAgainst(command) {
  const crawler = { name: 'Peer', setup: '', command, pages: ({ outDir }) => urlsInJsonl(join(outDir, 'pages.jsonl')) };
  const site = { urls: [], takeTraffic: async () => ({ firstMs: 0, requests: 2 }), stop: async () => {} };
  const scenario = { name: 'two', title: 'Two', pages: 2, concurrency: 1, peers: [{ crawler }] };
  return race({ ...scenario, serve: async () => site }).run(1, false);
}

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks());

test('a peer that drops or repeats a page gets two more tries, and the log says so', async () => {
  vi.spyOn(skein, 'command').mockImplementation(writing(WHOLE));
  const { text } = await raceAgainst(writing(['/a'], ['/a', '/a'], WHOLE));
  expect(text).toMatch(/^Peer +2 /m);
  expect(console.error.mock.calls.filter(([line]) => line.includes('is repeated'))).toHaveLength(2);
});

test('a peer that fails three times ends the benchmark', async () => {
  vi.spyOn(skein, 'command').mockImplementation(writing(WHOLE));
  await expect(raceAgainst(writing(['/a'], ['/a'], ['/a'], WHOLE))).rejects.toThrow('Peer wrote 1 pages');
});

test('Skein gets no second try', async () => {
  vi.spyOn(skein, 'command').mockImplementation(writing(['/a'], WHOLE));
  await expect(raceAgainst(writing(WHOLE))).rejects.toThrow('Skein wrote 1 pages');
});
