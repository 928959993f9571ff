// From registration to the first crawl. Both coordinators must show the records that are written out here.
import { expect } from 'vitest';
import { CrawlerIsDeadError, NotImplementedError, TimeoutError, ValueError } from '../../src/node/index.ts';
import { until } from '../support/api.ts';
import { EMPTY_TASK, eventually, item, NO_FAILURES, onBoth } from './group.ts';

onBoth((test) => {
  test('registration makes the four records, and a repeat changes nothing', async ({ group }) => {
    await group.shows({ total: [0, 0, 0], standby: '0', current: [[], [], []], fail: NO_FAILURES });
    expect([await group.task(1), await group.heartbeat(1), ...(await group.roles(1))]).toEqual([null, null, undefined]);
    const member = group.sized(2, 1).member(1);
    for (const _ of ['absent', 'present']) {
      await member.registerMetadata();
      await group.shows({ total: [3, 2, 1], standby: '0', current: [[1], [], []], fail: NO_FAILURES });
      expect(await member.register.groupState()).toEqual(await group.records.groupState());
      expect(await member.register.nodeState()).toEqual({ group: group.name, role: 'initial' });
      expect(await member.register.task()).toEqual(EMPTY_TASK);
      expect(await member.register.heartbeat()).toEqual({
        heart_rhythm_time: expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/),
        time_format: '%Y-%m-%d %H:%M:%S',
        update_time: '0.25s',
        update_timeout: '120s',
        heart_rhythm_timeout: '3',
        healthy_state: 'Healthy',
        task_state: 'nothing',
      });
    }
  });

  test('ensureInitial succeeds for a group of one', async ({ group }) => {
    await group.sized(1, 0).register(1, { ensureInitial: true });
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[1], [1], []], fail: NO_FAILURES });
  });

  test('ensureInitial gives up on a group that stays incomplete, and leaves it', async ({ group }) => {
    const member = group.sized(2, 1).member(1, { ensureInitial: true, ensureWait: 0.1, initial: true });
    await expect(member.started).rejects.toThrow(TimeoutError);
    await group.shows({ total: [3, 2, 1], standby: '0', current: [[], [], []], fail: NO_FAILURES });
  });

  test('one of three is not ready for the election, and would win it', async ({ group }) => {
    const member = await group.sized(2, 1).register(1);
    const startedAt = performance.now();
    expect(await member.isReadyForElection({ timeout: 0.5 })).toBe(false);
    expect(performance.now() - startedAt).toBeGreaterThan(490);
    expect(await member.elect()).toBe('Winner');
  });

  test('initial() waits for the others, and the group is then ready to run', async ({ group }) => {
    const first = group.sized(2, 1).member(1);
    const role = first.initial().then(() => first.role);
    await group.shows({ total: [3, 2, 1], standby: '0', current: [[1], [], []], fail: NO_FAILURES });
    await group.register(2);
    await group.shows({ total: [3, 2, 1], standby: '0', current: [[1, 2], [], []], fail: NO_FAILURES });
    expect(await first.isReadyForRun({ timeout: 0.1 })).toBe(false);
    expect(await Promise.race([role, 'waiting'])).toBe('waiting');
    await group.register(3);
    expect(await role).toBe('runner');
    expect([await first.isReadyForElection(), await first.isReadyForRun()]).toEqual([true, true]);
    await group.shows({ total: [3, 2, 1], standby: '3', current: [[1, 2, 3], [1, 2], [3]], fail: NO_FAILURES });
  });

  test('three that start together elect 1 and 2', async ({ group }) => {
    const members = [1, 2, 3].map((index) => group.sized(2, 1).member(index, { initial: true }));
    await Promise.all(members.map((member) => member.started));
    expect(await Promise.all(members.map((member) => member.elect()))).toEqual(['Winner', 'Winner', 'Loser']);
    expect(await group.roles(1, 2, 3)).toEqual(['runner', 'runner', 'backup-runner']);
    const state = await group.records.groupState();
    expect(state.standby_id).toBe('3');
    expect(state.current_crawler.toSorted()).toEqual(members.map(({ name }) => name));
    for (const index of [1, 2, 3]) {
      expect(await group.heartbeat(index)).toMatchObject({ healthy_state: 'Healthy', task_state: 'nothing' });
    }
  });

  test('lists keep the order of arrival, and the lowest backup is the standby', async ({ group }) => {
    const [four, two, three] = await group.form(2, 2, [4, 2, 3, 1]);
    await group.shows({
      total: [4, 2, 2],
      standby: '3',
      current: [
        [4, 2, 3, 1],
        [2, 1],
        [4, 3],
      ],
      fail: NO_FAILURES,
    });
    const loops = [two, three, four].map((member) => member.dispatcher.dispatch(member.role));
    expect(loops).toEqual(['runner', 'primary-backup', 'secondary-backup']);
    await expect(two.runningAsRole('dead-runner')).rejects.toThrow(CrawlerIsDeadError);
    await expect(two.runningAsRole('dead-backup-runner')).rejects.toThrow(CrawlerIsDeadError);
    await expect(two.runningAsRole('initial')).rejects.toThrow(NotImplementedError);
    await expect(two.runningAsRole('captain')).rejects.toThrow(NotImplementedError);
  });

  test('another election strategy picks the runners', async ({ group }) => {
    const electionStrategy = (candidates) => candidates.toSorted((a, b) => b.index - a.index).map(({ name }) => name);
    for (const index of [1, 2, 3]) await group.sized(2, 1).register(index, { electionStrategy });
    await group.shows({ total: [3, 2, 1], standby: '1', current: [[1, 2, 3], [2, 3], [1]], fail: NO_FAILURES });
  });

  test('other naming may leave the index to the group', async ({ group }) => {
    const attribute = (name) => ({ name, index: null });
    for (const name of ['ant', 'bee']) await group.sized(1, 1).register(name, { attribute });
    const current = [['ant', 'bee'], ['ant'], ['bee']];
    await group.shows({ total: [2, 1, 1], standby: '2', current, fail: NO_FAILURES });
  });

  test('the Heartbeat is newborn, then advances, then stands still once it is stopped', async ({ group }) => {
    const member = group.member(1);
    await member.pause();
    const registered = member.registerMetadata();
    expect((await until('a Heartbeat', () => group.heartbeat(1))).healthy_state).toBe('Newborn');
    member.thaw();
    await registered;
    const first = await group.heartbeat(1);
    expect(first.healthy_state).toBe('Healthy');
    await until('a later beat', async () => (await group.heartbeat(1)).heart_rhythm_time > first.heart_rhythm_time);
    await member.stopUpdateHeartbeat();
    const last = await group.heartbeat(1);
    expect(last).toEqual({ ...first, heart_rhythm_time: expect.any(String), healthy_state: 'Apparent Death' });
    await until('two seconds more', () => Date.now() > Date.parse(`${last.heart_rhythm_time}Z`) + 2000);
    expect(await group.heartbeat(1)).toEqual(last);
  });

  test('an error that ended the beats is thrown by stopUpdateHeartbeat', async ({ group }) => {
    const member = await group.register(1);
    member.records.beat = () => Promise.reject(new Error('a bug'));
    await eventually(() => member.role, 'dead-runner');
    await expect(member.stopUpdateHeartbeat()).rejects.toThrow('a bug');
  });

  test('an idle runner crawls an item', async ({ group }) => {
    await group.form(1, 0);
    const fetch = group.hold(1, 'a');
    await group.give(1, 'a');
    await fetch.reached();
    const busy = { running_content: [item(0, 'a')], in_progressing_id: '0', running_status: 'processing' };
    expect(await group.task(1)).toEqual({ ...EMPTY_TASK, ...busy });
    await eventually(async () => (await group.heartbeat(1)).task_state, 'processing');
    fetch.release();
    await eventually(() => group.task(1), {
      ...EMPTY_TASK,
      running_result: { success_count: 1, fail_count: 0 },
      running_status: 'done',
      result_detail: [{ task_id: 0, state: 'done', status_code: 200, response: 'page a', error_msg: null }],
    });
  });

  test('a crawl that throws is a failed item in a Task that is done', async ({ group }) => {
    await group.form(1, 0);
    await group.give(1, 'broken');
    await eventually(() => group.task(1), {
      ...EMPTY_TASK,
      running_result: { success_count: 0, fail_count: 1 },
      running_status: 'done',
      result_detail: [
        { task_id: 0, state: 'error', status_code: 500, response: null, error_msg: 'the page is broken' },
      ],
    });
  });

  test('missing components end run(), and the item goes to the next runner', async ({ group }) => {
    const member = await group.sized(1, 1).join(1, { factory: undefined });
    await group.join(2);
    await group.give(1, 'a');
    expect(await member.outcome).toBeInstanceOf(NotImplementedError);
    await group.hasDone(2, 'a');
    await group.shows({ total: [2, 1, 0], standby: '0', current: [[2], [2], []], fail: NO_FAILURES });
  });

  test('a runner that is marked dead leaves its next item untouched', async ({ group }) => {
    const [member] = await group.form(1, 0);
    await group.stop(1);
    await group.give(1, 'a');
    expect(await member.outcome).toMatchObject({ name: 'CrawlerIsDeadError', member: member.name, group: group.name });
    expect(await group.task(1)).toEqual({ ...EMPTY_TASK, running_content: [item(0, 'a')] });
    expect(group.crawled).toEqual([]);
    await group.shows({ total: [1, 1, 0], standby: '0', current: [[], [], []], fail: [[1], [1], []] });
  });

  test('run() times out before any hook, and refuses a timeout below -1', async ({ group }) => {
    const member = group.sized(2, 1).member(1);
    const hooks = [];
    member.preRunning = member.beforeDead = () => void hooks.push('called');
    await expect(member.run({ timeout: -2 })).rejects.toThrow(ValueError);
    await expect(member.isReadyForRun({ timeout: -2 })).rejects.toThrow(ValueError);
    await expect(member.run({ timeout: 0.3 })).rejects.toThrow(TimeoutError);
    expect(hooks).toEqual([]);
  });

  test("beforeDead gets a loop's error, and run() goes on if it returns", async ({ group }) => {
    const member = group.member(1, { factory: undefined });
    const calls = [];
    member.preRunning = () => void calls.push('preRunning');
    member.beforeDead = (error) => {
      calls.push(error.name);
      member.processingCrawlingTask = ({ url }) => `page ${url}`;
    };
    await member.start().isReadyForRun();
    await group.give(1, 'a');
    await group.hasDone(1, 'a');
    expect(calls).toEqual(['preRunning', 'NotImplementedError', 'preRunning']);
  });

  test('components get what the one before returned, and the credentials', async ({ group }) => {
    const member = await group.join(1);
    const saved = [];
    member.registerFactory({
      sender: ({ url, header }, { cookie }) => [url, header.accept, cookie.id],
      parser: (parts) => parts.join(' '),
      dataHandler: (text) => ({ text }),
      persistence: (data, context) => saved.push([context.item.task_id, data]),
    });
    const running_content = [{ task_id: 7, url: 'a', header: { accept: 'text' } }];
    await group.records.assign(member.name, { running_content, cookie: { id: 'secret' } });
    await eventually(async () => (await group.task(1)).result_detail[0]?.response, { text: 'a text secret' });
    expect(saved).toEqual([[7, { text: 'a text secret' }]]);
  });

  test('work for an unknown member, of the wrong shape or too large is refused', async ({ group }) => {
    await group.form(1, 0);
    await expect(group.give(2, 'a')).rejects.toThrow(group.nameOf(2));
    const refusal = (field) => ({ name: 'InputError', message: expect.stringContaining(field) });
    await expect(group.give(1, 5)).rejects.toMatchObject(refusal('url'));
    await expect(group.give(1, 'a'.repeat(600_000))).rejects.toMatchObject(refusal('at most 500000 bytes'));
    expect(await group.task(1)).toEqual(EMPTY_TASK);
  });
});
