// The real crawl engine on SQLite, with a clock that the test moves and runners that the test plays.
import { expect, test } from 'vitest';
import { CrawlEngine } from '../../src/crawl/engine.ts';
import { parseCrawlOptions, splitOptions } from '../../src/crawl/options.ts';
import { LEASE_MS } from '../../src/crawl/protocol.ts';
import { crawlView } from '../../src/crawl/status.ts';
import { Disk } from '../simulation/fakes/disk.ts';

const who = { member: 'owl', incarnation: 1 };

async function crawlOfOnePage() {
  let now = 0;
  const ports = {
    sql: new Disk(),
    clock: { now: () => now, after: () => () => {} },
    newId: () => crypto.randomUUID(),
    log() {},
    setAlarm() {},
    sendOffers() {},
    permits: async (_, asks) =>
      asks.map(({ want }) => ({ granted: want, concurrency: 4, delayMs: 0, waitMs: 0, cause: null })),
    enlist: async () => ({ epoch: 1, runners: 1 }),
    removePacks: async () => {},
  };
  const { seeds, settings } = splitOptions(parseCrawlOptions({ url: 'https://site.example/' }));
  const engine = CrawlEngine.create(ports, { id: 'c', url: seeds[0].url, settings, fingerprint: '' }, seeds);
  const claim = () => engine.claim(who, { id: ports.newId(), width: 6 });
  const pass = (ms) => {
    now += ms;
    engine.dispatcher.onAlarm();
  };
  const robots = { robots: { rules: '', crawlDelayMs: 0, sitemaps: [] } };
  const slices = [{ origin: 'https://site.example', robots, unfinished: [] }];
  await engine.complete(who, { lease: (await claim()).id, packBytes: 0, outcomes: [], found: [], slices });

  /** Loses leases until the page is given up, and says how many that took. */
  const loseAll = async (afterLoss) => {
    let lost = 0;
    for (let lease = await claim(); lease; lease = await claim()) {
      pass(LEASE_MS);
      await afterLoss(lease.id);
      pass(60_000);
      lost++;
    }
    return lost;
  };
  return { engine, claim, pass, loseAll };
}

test('a page whose runners vanish fails after it has been lost three times alone', async () => {
  const { engine, loseAll } = await crawlOfOnePage();
  expect(await loseAll(() => {})).toBe(4);
  expect(crawlView(engine)).toMatchObject({ state: 'failed', reason: expect.stringContaining('crashed') });
});

test('a runner that was only late lets its page off, though not for ever', async () => {
  const { engine, loseAll } = await crawlOfOnePage();
  expect(await loseAll((lease) => engine.renew(who, lease, 0))).toBe(14);
});

test('a crawl that looks late gives a lease time for its renewal, once', async () => {
  const { engine, claim, pass } = await crawlOfOnePage();
  const { id } = await claim();
  pass(2 * LEASE_MS);
  expect((await engine.renew(who, id, 1)).order).toBe('go');
  pass(2 * LEASE_MS);
  pass(2 * LEASE_MS);
  expect((await engine.renew(who, id, 2)).order).toBe('drop');
});
