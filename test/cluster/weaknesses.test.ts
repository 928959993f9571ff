// Fifteen ways in which a SmoothCrawler cluster loses work or hangs, and that ours does not.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CrawlerIsDeadError } from '../../src/node/index.ts';
import { until } from '../support/api.ts';
import { eventually, Group, item, NO_FAILURES, onBoth } from './group.ts';
import { relayTo } from './relay.ts';

function startSkewed(group: Group, index: number, hours: number, options: object, ...flags: string[]) {
  const settings = JSON.stringify({ ...group.options(index), factory: undefined, ...options });
  const args = [join(import.meta.dirname, 'skewed-member.ts'), String(hours), settings, ...flags];
  const child = spawn(process.execPath, args, { stdio: 'ignore', env: { ...process.env, TZ: 'Pacific/Chatham' } });
  group.defer(() => child.kill('SIGKILL'));
}

onBoth((test) => {
  test('1: a runner that wakes after its death records nothing, and is told', async ({ group }) => {
    const [runner] = await group.form(1, 1);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a', 'b'), fetch.reached()]);
    await runner.freeze();
    await group.hasDone(2, 'a', 'b');
    // Work in its Task again, so that a late result would find its item.
    await group.stop(2);
    await group.writeTask(1, { running_content: [item(0, 'a')] });
    const before = await group.task(1);
    fetch.release();
    runner.thaw();
    expect(await runner.outcome).toBeInstanceOf(CrawlerIsDeadError);
    const result = { task_id: 0, state: 'done', status_code: 200, response: 'late', error_msg: null };
    expect(await runner.records.finish(runner.who, item(0, 'a'), result)).toBe(false);
    expect((await runner.records.beat(runner.who)).role).toBe('dead-runner');
    expect(await group.task(1)).toEqual(before);
    expect((await group.heartbeat(1)).healthy_state).toBe('Asystole');
    expect(group.crawled).toEqual(['1 a', '2 a', '2 b']);
  });

  test('2: a fresh Task with the cursor "-1" is crawled from its first item', async ({ group }) => {
    await group.form(1, 0);
    await group.writeTask(1, { running_content: [item(0, 'a'), item(1, 'b'), item(2, 'c')], in_progressing_id: '-1' });
    await group.hasDone(1, 'a', 'b', 'c');
  });

  test('3: the heir resumes at the right item, whatever the ids', async ({ group }) => {
    await group.form(1, 1);
    const fetch = group.hold(1, 'b');
    await group.writeTask(1, { running_content: [item(40, 'a'), item(2, 'b'), item(0, 'c'), item(2, 'd')] });
    await fetch.reached();
    await group.stop(1);
    await group.hasDone(2, 'a', 'b', 'c', 'd');
    expect(group.crawled).toEqual(['1 a', '1 b', '2 b', '2 c', '2 d']);
  });

  test.for(['nothing', 'done'])(
    '4: work not yet started, in a Task that is "%s", is handed over',
    async (status, { group }) => {
      const [runner] = await group.form(1, 1);
      if (status === 'done') await group.give(1, 'earlier').then(() => group.hasDone(1, 'earlier'));
      await runner.pause();
      expect((await group.give(1, 'a', 'b')).running_status).toBe(status);
      await runner.freeze();
      await group.hasDone(2, 'a', 'b');
    },
  );

  test('5: items that are added during a batch are all crawled', async ({ group }) => {
    await group.form(1, 0);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a'), fetch.reached()]);
    await group.give(1, 'b');
    fetch.release();
    const more = [...'cdefghij'];
    await Promise.all(more.map((url) => group.give(1, url)));
    await eventually(async () => (await group.task(1)).running_result, { success_count: 10, fail_count: 0 });
    expect(group.crawled.toSorted()).toEqual(['a', 'b', ...more].map((url) => `1 ${url}`));
  });

  test('6: a takeover is one step, which needs nothing from an heir that crashes', async ({ group }) => {
    const [, standby] = await group.form(1, 2);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a'), fetch.reached()]);
    await standby.pause();
    const stopped = group.stop(1);
    // The first sign of the death comes with all of the rest.
    while ((await group.roles(1))[0] !== 'dead-runner');
    const [state, roles, task, heartbeat] = await Promise.all([
      group.records.groupState(),
      group.roles(2),
      group.task(2),
      group.heartbeat(1),
    ]);
    expect([state.current_runner, roles, task.running_content]).toEqual([[standby.name], ['runner'], [item(0, 'a')]]);
    expect(heartbeat.healthy_state).toBe('Asystole');
    await stopped;
    await standby.crash();
    await group.hasDone(3, 'a');
    await group.shows({ total: [3, 1, 0], standby: '0', current: [[3], [3], []], fail: [[1, 2], [1, 2], []] });
  });

  test('7: failover outlasts a dead standby, a gap in the indexes and the last backup', async ({ group }) => {
    const [one, two, three] = await group.form(2, 2, [1, 2, 3, 9]);
    await three.freeze();
    await group.shows({ total: [4, 2, 1], standby: '9', current: [[1, 2, 9], [1, 2], [9]], fail: [[3], [], [3]] });
    expect(await group.roles(3)).toEqual(['dead-backup-runner']);
    await one.freeze();
    await group.shows({ total: [4, 2, 0], standby: '0', current: [[2, 9], [2, 9], []], fail: [[3, 1], [1], [3]] });
    await two.freeze();
    await group.shows({ total: [4, 2, 0], standby: '0', current: [[9], [9], []], fail: [[3, 1, 2], [1, 2], [3]] });
  });

  test('8: a dead member that is started again is a backup, and can take over', async ({ group }) => {
    const [first] = await group.form(1, 2);
    await first.crash();
    await group.shows({ total: [3, 1, 1], standby: '3', current: [[2, 3], [2], [3]], fail: [[1], [1], []] });
    expect(await (await group.join(1)).isReadyForRun()).toBe(true);
    await group.shows({ total: [3, 1, 2], standby: '1', current: [[2, 3, 1], [2], [3, 1]], fail: [[1], [1], []] });
    await group.stop(2);
    await group.give(2, 'a');
    await group.hasDone(1, 'a');
  });

  test('8: with `rejoin`, a dead member comes back by itself', async ({ group }) => {
    await group.sized(1, 1).join(1, { rejoin: true });
    await group.join(2);
    await group.stop(1);
    await group.shows({ total: [2, 1, 1], standby: '1', current: [[2, 1], [2], [1]], fail: [[1], [1], []] });
    await group.stop(2);
    await group.give(1, 'a');
    await group.hasDone(1, 'a');
  });

  test('8: a restart before the death is noticed keeps the work, and lists the name once', async ({ group }) => {
    const [first] = await group.form(1, 0);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a', 'b'), fetch.reached()]);
    await first.crash({ lateMs: 2000 });
    // A server sees the connection end before a real process could be up again.
    if (group.address.server)
      await until('the hang-up', async () => (await group.heartbeat(1)).healthy_state !== 'Healthy');
    fetch.release();
    await group.join(1);
    await group.hasDone(1, 'a', 'b');
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[1], [1], []], fail: [[1], [1], []] });
  });

  test('9: neither a missing nor a surplus member blocks the start', async ({ group }) => {
    await group.sized(2, 1).member(2, { startTimeout: 0.3 }).initial();
    await group.shows({ total: [3, 2, 0], standby: '0', current: [[2], [2], []], fail: NO_FAILURES });
    for (const index of [3, 4, 1]) await group.member(index).initial();
    await group.shows({
      total: [3, 2, 2],
      standby: '1',
      current: [
        [2, 3, 4, 1],
        [2, 3],
        [4, 1],
      ],
      fail: NO_FAILURES,
    });
  });

  test('9: the records of an earlier run do not break the next', async ({ group }) => {
    const [old] = await group.form(1, 0);
    await old.crash();
    await group.sized(1, 0).join(5);
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[5], [5], []], fail: [[1], [1], []] });
    await group.give(5, 'a');
    await group.hasDone(5, 'a');
  });

  test('10: a slow clock kills nobody, and a fast one saves nobody', async ({ group }) => {
    await group.sized(1, 1).join(2);
    startSkewed(group, 1, -5, {});
    await group.shows({ total: [2, 1, 1], standby: '2', current: [[2, 1], [1], [2]], fail: NO_FAILURES });
    startSkewed(group, 3, 5, { heartbeatUpdateTimeout: 1 }, 'stop');
    await group.shows({ total: [2, 1, 1], standby: '2', current: [[2, 1], [1], [2]], fail: [[3], [], [3]] });
  });

  test('11: a hung fetch is given up, and the next item is crawled', async ({ group }) => {
    await group.join(1, { itemTimeout: 0.3 });
    group.hold(1, 'a');
    await group.give(1, 'a', 'b');
    await eventually(
      async () => (await group.task(1)).result_detail,
      [
        { task_id: 0, state: 'error', status_code: 500, response: null, error_msg: 'the item took longer than 0.3 s' },
        { task_id: 1, state: 'done', status_code: 200, response: 'page b', error_msg: null },
      ],
    );
  });

  test('11: the beats outlast a broken connection', async ({ group }) => {
    const relay = await relayTo(group);
    await group.join(1, relay.address);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a'), fetch.reached()]);
    relay.cut();
    const cutAt = Date.now();
    fetch.release();
    await until('a later beat', async () => Date.parse(`${(await group.heartbeat(1)).heart_rhythm_time}Z`) > cutAt);
    await group.hasDone(1, 'a');
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[1], [1], []], fail: NO_FAILURES });
  });

  test('12: a name or an index that is in use is refused', async ({ group }) => {
    await group.form(1, 0);
    await expect(group.register(1)).rejects.toMatchObject({
      code: 'duplicate',
      message: expect.stringContaining('already running'),
    });
    await expect(group.register('other_1')).rejects.toThrow(/index 1 .* is taken/);
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[1], [1], []], fail: NO_FAILURES });
  });

  test("12: a namesake in another group never shares a member's records", async ({ group }) => {
    const [{ name }] = await group.form(1, 0);
    await group.give(1, 'a');
    await group.hasDone(1, 'a');
    const other = new Group(group.keeper);
    group.defer(() => other.close());
    const namesake = other.member(1, { name });
    if (group.keeper === 'ZooKeeper') await expect(namesake.initial()).rejects.toThrow(`the group "${group.name}"`);
    else expect((await namesake.register.task()).result_detail).toEqual([]);
    expect(await group.records.nodeState(name)).toEqual({ group: group.name, role: 'runner' });
    await group.hasDone(1, 'a');
  });

  test('13: a name keeps its middle pieces, and a zero-padded index can win', async ({ group }) => {
    await group.form(1, 2, ['my_web_10', 'my_web_002', 'my_web_03']);
    const current = [['my_web_10', 'my_web_002', 'my_web_03'], ['my_web_002'], ['my_web_10', 'my_web_03']];
    await group.shows({ total: [3, 1, 2], standby: '3', current, fail: NO_FAILURES });
  });

  test('14: a Task keeps only its latest results, and counts them all', async ({ group }) => {
    const member = await group.join(1);
    member.processingCrawlingTask = ({ task_id }) => 'x'.repeat(task_id < 105 ? 1 : 100_000);
    for (const [count, total, kept] of [
      [105, 105, 100],
      [20, 125, 18],
    ]) {
      await group.give(1, ...Array(count).fill('a'));
      await eventually(async () => (await group.task(1)).running_result.success_count, total);
      const task = await group.task(1);
      expect([task.result_detail.length, task.result_detail.at(-1).task_id]).toEqual([kept, total - 1]);
      expect(JSON.stringify(task).length).toBeLessThan(310_000);
    }
  });

  test('15: `role` follows promotion and death', async ({ group }) => {
    const members = await group.form(1, 2);
    const roles = () => members.map(({ role }) => role);
    expect(roles()).toEqual(['runner', 'backup-runner', 'backup-runner']);
    await group.stop(1);
    await eventually(roles, ['dead-runner', 'runner', 'backup-runner']);
    await group.stop(3);
    await eventually(roles, ['dead-runner', 'runner', 'dead-backup-runner']);
  });
});
