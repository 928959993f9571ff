// Deaths and takeovers. Both coordinators must show the records that are written out here.
import { expect } from 'vitest';
import { CrawlerIsDeadError } from '../../src/node/index.ts';
import { until } from '../support/api.ts';
import { EMPTY_TASK, eventually, item, NO_FAILURES, onBoth } from './group.ts';

onBoth((test) => {
  test('1R/1B: the backup replaces a runner whose heartbeat is frozen', async ({ group }) => {
    const [runner] = await group.form(1, 1, [0, 1]);
    await group.shows({ total: [2, 1, 1], standby: '1', current: [[0, 1], [0], [1]], fail: NO_FAILURES });
    await runner.freeze();
    await group.shows({ total: [2, 1, 0], standby: '0', current: [[1], [1], []], fail: [[0], [0], []] });
    expect(await group.roles(0, 1)).toEqual(['dead-runner', 'runner']);
    expect((await group.heartbeat(0)).healthy_state).toBe('Asystole');
  });

  test('a member that stops its heartbeat dies by its own options, and is told', async ({ group }) => {
    await group.form(1, 0);
    const backup = await group.register(2, { heartbeatUpdateTimeout: 1, heartbeatDeadThreshold: 2 });
    await backup.start({ standbyWaitTime: 0.1 }).stopUpdateHeartbeat();
    expect(await backup.outcome).toBeInstanceOf(CrawlerIsDeadError);
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[1], [1], []], fail: [[2], [], [2]] });
    expect(await group.heartbeat(2)).toMatchObject({ update_timeout: '1s', heart_rhythm_timeout: '2' });
  });

  test("a waiting backup's loop ends when it becomes the standby", async ({ group }) => {
    await group.sized(1, 2).join(0);
    await group.join(1);
    const waiting = group.member(2);
    const looping = new Promise((resolve) => (waiting.preRunning = resolve));
    waiting.start({ unlimited: false });
    await looping;
    await group.shows({ total: [3, 1, 2], standby: '1', current: [[0, 1, 2], [0], [1, 2]], fail: NO_FAILURES });
    expect(await Promise.race([waiting.outcome, 'waiting'])).toBe('waiting');
    await group.stop(0);
    expect(await waiting.outcome).toBeNull();
    await group.shows({ total: [3, 1, 1], standby: '2', current: [[1, 2], [1], [2]], fail: [[0], [0], []] });
  });

  test('a Task in progress is handed over with its cursor, counts and results', async ({ group }) => {
    await group.form(1, 1);
    const [first, second] = [group.hold(1, 'b'), group.hold(2, 'b')];
    await group.give(1, 'a', 'b', 'c');
    await first.reached();
    await group.stop(1);
    await second.reached();
    expect(await group.task(2)).toEqual({
      ...EMPTY_TASK,
      running_content: [item(1, 'b'), item(2, 'c')],
      in_progressing_id: '1',
      running_result: { success_count: 1, fail_count: 0 },
      running_status: 'processing',
      result_detail: [{ task_id: 0, state: 'done', status_code: 200, response: 'page a', error_msg: null }],
    });
    expect(await group.task(1)).toMatchObject({ running_content: [], running_status: 'terminate' });
    second.release();
    await group.hasDone(2, 'a', 'b', 'c');
  });

  test('a Task in error is done again from its start, with new counts', async ({ group }) => {
    const [runner] = await group.form(1, 1);
    await runner.pause();
    await group.writeTask(1, {
      running_content: [item(0, 'a'), item(1, 'b')],
      in_progressing_id: '1',
      running_result: { success_count: 1, fail_count: 4 },
      running_status: 'error',
    });
    await group.stop(1);
    await group.hasDone(2, 'a', 'b');
    expect((await group.task(2)).running_result).toEqual({ success_count: 2, fail_count: 0 });
  });

  test.for(['nothing', 'terminate', 'done'])(
    'an empty Task that is "%s" hands over nothing',
    async (status, { group }) => {
      await group.form(1, 1);
      await group.writeTask(1, { running_status: status });
      await group.stop(1);
      await group.shows({ total: [2, 1, 0], standby: '0', current: [[2], [2], []], fail: [[1], [1], []] });
      expect(await group.task(2)).toEqual(EMPTY_TASK);
    },
  );

  test('2R/1B: runner 2 dies in mid-fetch, and 3 finishes its item', async ({ group }) => {
    const [, two] = await group.form(2, 1);
    await group.shows({ total: [3, 2, 1], standby: '3', current: [[1, 2, 3], [1, 2], [3]], fail: NO_FAILURES });
    const fetch = group.hold(2, 'b');
    await Promise.all([group.give(1, 'a'), group.give(2, 'b'), fetch.reached()]);
    await two.freeze();
    await group.shows({ total: [3, 2, 0], standby: '0', current: [[1, 3], [1, 3], []], fail: [[2], [2], []] });
    await Promise.all([group.hasDone(1, 'a'), group.hasDone(3, 'b')]);
    expect((await group.task(2)).result_detail).toEqual([]);
  });

  test('2R/2B: 3 starts late and takes over from 2, and 4 stays a backup', async ({ group }) => {
    const [, two] = [await group.sized(2, 2).join(1), await group.join(2), await group.join(4)];
    await group.shows({ total: [4, 2, 2], standby: '0', current: [[1, 2, 4], [], []], fail: NO_FAILURES });
    await group.join(3);
    await group.shows({
      total: [4, 2, 2],
      standby: '3',
      current: [
        [1, 2, 4, 3],
        [1, 2],
        [4, 3],
      ],
      fail: NO_FAILURES,
    });
    const fetch = group.hold(2, 'b');
    await Promise.all([group.give(1, 'a'), group.give(2, 'b'), fetch.reached()]);
    await two.crash();
    await group.shows({ total: [4, 2, 1], standby: '4', current: [[1, 4, 3], [1, 3], [4]], fail: [[2], [2], []] });
    await Promise.all([group.hasDone(1, 'a'), group.hasDone(3, 'b')]);
    expect(await group.task(4)).toEqual(EMPTY_TASK);
  });

  test('3R/3B: 1 and 2 die together, and 4 and 5 take over', async ({ group }) => {
    const [one, two] = await group.form(3, 3);
    const current = [
      [1, 2, 3, 4, 5, 6],
      [1, 2, 3],
      [4, 5, 6],
    ];
    await group.shows({ total: [6, 3, 3], standby: '4', current, fail: NO_FAILURES });
    const fetches = [group.hold(1, 'a'), group.hold(2, 'b')];
    await Promise.all([group.give(1, 'a'), group.give(2, 'b'), group.give(3, 'c')]);
    await Promise.all(fetches.map((fetch) => fetch.reached()));
    await Promise.all([one.freeze(), two.freeze()]);
    const { fail_runner } = await until('two deaths', async () => {
      const state = await group.records.groupState();
      return state.fail_runner.length === 2 && state;
    });
    // Either may be found first.
    const [dead, urls] = fail_runner[0] === one.name ? [[1, 2], 'ab'] : [[2, 1], 'ba'];
    await group.shows({
      total: [6, 3, 1],
      standby: '6',
      current: [[3, 4, 5, 6], [3, 4, 5], [6]],
      fail: [dead, dead, []],
    });
    await Promise.all([group.hasDone(3, 'c'), group.hasDone(4, urls[0]), group.hasDone(5, urls[1])]);
    expect(await group.task(6)).toEqual(EMPTY_TASK);
  });

  test("3R/0B: the survivors share a dead runner's work", async ({ group }) => {
    const [one] = await group.form(3, 0);
    await group.shows({ total: [3, 3, 0], standby: '0', current: [[1, 2, 3], [1, 2, 3], []], fail: NO_FAILURES });
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a', 'b', 'c', 'd'), fetch.reached()]);
    await one.crash();
    await group.shows({ total: [3, 3, 0], standby: '0', current: [[2, 3], [2, 3], []], fail: [[1], [1], []] });
    await Promise.all([group.hasDone(2, 'a', 'c'), group.hasDone(3, 'b', 'd')]);
  });

  test('with nobody left, work waits for the next member', async ({ group }) => {
    await group.form(1, 0);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a'), fetch.reached()]);
    await group.stop(1);
    await group.join(2);
    await group.hasDone(2, 'a');
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[2], [2], []], fail: [[1], [1], []] });
  });

  test('a runner that leaves hands its work over, and is no failure', async ({ group }) => {
    const stop = new AbortController();
    const runner = await group.sized(1, 1).join(1, {}, { signal: stop.signal });
    await group.join(2);
    const fetch = group.hold(1, 'a');
    await Promise.all([group.give(1, 'a'), fetch.reached()]);
    stop.abort();
    expect(await runner.outcome).toBeNull();
    await group.shows({ total: [2, 1, 0], standby: '0', current: [[2], [2], []], fail: NO_FAILURES });
    await group.hasDone(2, 'a');
    // Its own link to the records outlasts its seat.
    await eventually(async () => (await runner.records.heartbeat(runner.name)).healthy_state, 'Apparent Death');
  });
});
