import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { until } from '../support/api.ts';
import { groupWhen, startGroup } from '../support/members.ts';
import { page, serve } from '../support/site.ts';
import { type Metered, startMetered } from './metered.ts';

let worker: Metered;

beforeAll(async () => {
  worker = await startMetered();
});
afterAll(() => worker?.stop());

/** Longer than it takes to be declared dead. */
const WATCHED_MS = 3500;

test('an idle group of edge members runs no alarm and writes no row', async () => {
  const site = await serve({ '/': page('Home') });
  expect((await worker.api.crawl({ url: site.url })).pages).toBe(1);
  await groupWhen(worker.api, 'default', ({ members }) => members.every(({ asleep }) => asleep));
  await until('the crawl to wind up', async () => {
    await worker.reset();
    await sleep(300);
    return Object.keys((await worker.ledger()).counts).length === 0;
  });
  await sleep(WATCHED_MS);
  // An alarm would count as a request.
  expect((await worker.ledger()).counts).toEqual({});
  expect(await worker.api.get('/groups/default')).toMatchObject({
    fail_crawler: [],
    epoch: 1,
    total_runner: 5,
    total_backup: 1,
  });
});

test('a heartbeat writes no row', async ({ onTestFinished }) => {
  const [member] = startGroup(worker.url, 'beating', 1, 0);
  onTestFinished(() => member.signal('SIGKILL'));
  const beatAt = ({ members }) => members[0].heartbeat.heart_rhythm_time;
  const first = await groupWhen(
    worker.api,
    'beating',
    ({ members }) => members[0]?.heartbeat.healthy_state === 'Healthy',
  );
  const second = await groupWhen(worker.api, 'beating', (group) => beatAt(group) > beatAt(first));
  await worker.reset();
  await sleep(WATCHED_MS);
  await groupWhen(worker.api, 'beating', (group) => beatAt(group) > beatAt(second));
  expect((await worker.ledger()).counts['rows.written'] ?? 0).toBe(0);
});
