// The class's options and errors, and what it does on one coordinator only.
import { describe, expect } from 'vitest';
import {
  Client,
  ClusterCrawler,
  jsonConverter,
  serialAttribute,
  smallerElection,
  ValueError,
  ZookeeperCoordinator,
} from '../../src/node/index.ts';
import { crawlerOptionsSchema, runOptionsSchema } from '../../src/node/library/options.ts';
import { EMPTY_TASK, item, NO_FAILURES, onBoth, testOn } from './group.ts';
import { relayTo } from './relay.ts';

const onServer = testOn('the GroupState object');
const onZookeeper = testOn('ZooKeeper');

describe('options', () => {
  const test = onZookeeper;
  const read = (options) => crawlerOptionsSchema.parse({ runner: 1, backup: 0, ...options });

  test('have the defaults of SmoothCrawler', ({ group }) => {
    expect(read({})).toMatchObject({
      group: 'sc-crawler-cluster',
      indexSep: ['-', '_'],
      initial: true,
      ensureInitial: false,
      ensureTimeout: 3,
      ensureWait: 0.5,
      heartbeatUpdate: 0.5,
      heartbeatUpdateTimeout: 2,
      heartbeatDeadThreshold: 3,
      attribute: serialAttribute,
      electionStrategy: smallerElection,
    });
    expect(runOptionsSchema.parse({})).toEqual({
      interval: 0.5,
      timeout: Infinity,
      waitTaskTime: 2,
      standbyWaitTime: 0.5,
      waitToBeStandbyTime: 2,
      resetTimeoutThreshold: 10,
      unlimited: true,
    });
    const crawler = new ClusterCrawler({ ...group.address, runner: 1, backup: 0, initial: false });
    const { name, role, zookeeperHosts } = crawler;
    expect([name, role, zookeeperHosts]).toEqual(['sc-crawler_1', 'initial', group.address.zkHosts]);
  });

  test('take durations, and fall back from 0', () => {
    const seconds = ['2s', '2.5m', '2h'].map((itemTimeout) => read({ itemTimeout }).itemTimeout);
    expect(seconds).toEqual([2, 150, 7200]);
    const zeros = read({ heartbeatUpdate: 0, heartbeatUpdateTimeout: 0 });
    expect([zeros.heartbeatUpdate, zeros.heartbeatUpdateTimeout]).toEqual([1, 2]);
  });

  test('find the index behind the first separator that leaves one', () => {
    expect(serialAttribute('', ['-', '_'])).toEqual({ name: 'sc-crawler_1', index: 1 });
    expect(serialAttribute('sc_crawler-12', ['_', '-'])).toEqual({ name: 'sc_crawler-12', index: 12 });
  });

  test.for([
    [{ name: 'sc-crawler_1', indexSep: ['-'] }, ValueError, /must end in "-" and an index/],
    [{ name: '../owl_1' }, ValueError, /^name:/],
    [{ indexSep: 5 }, TypeError, /^indexSep:/],
    [{ heartbeatUpdate: '2i' }, ValueError, /^heartbeatUpdate:.*"2i"/],
    [{ heartbeatUpdateTimeout: 'test' }, ValueError, /^heartbeatUpdateTimeout:/],
    [{ heartbeatUpdate: 3, heartbeatUpdateTimeout: 2 }, ValueError, /must be longer/],
    [{ runner: 0 }, ValueError, /^runner:/],
    [{ backup: undefined }, ValueError, /^backup:/],
    [{ runners: 2 }, ValueError, /runners/],
    [{ zkHosts: 'zk.test:0' }, ValueError, /^zkHosts:/],
    [{ zkConverter: {} }, ValueError, /^zkConverter:/],
    [{ server: 'http://skein.test' }, ValueError, /only one of/],
    [{ factory: { sender: 'fetch' } }, TypeError, /^sender:/],
  ])('refuse %j', ([options, type, message], { group }) => {
    expect(() => group.member(1, options)).toThrow(type);
    expect(() => group.member(1, options)).toThrow(message);
  });

  test('that ensure the start can be set later', async ({ group }) => {
    const member = group.sized(2, 0).member(1);
    Object.assign(member, { ensureRegister: true, ensureTimeout: 2, ensureWait: 0.1 });
    expect(() => Object.assign(member, { ensureTimeout: 0 })).toThrow(ValueError);
    expect(() => Object.assign(member, { ensureRegister: 'no' })).toThrow(ValueError);
    await expect(member.initial()).rejects.toThrow('not complete after 2 attempts, 0.1 s apart');
  });
});

describe.concurrent('on ZooKeeper', () => {
  const test = onZookeeper;

  test('registration replaces the znodes that the original left behind', async ({ group }) => {
    const node = `node/${group.nameOf(1)}`;
    await group.writeZnode(`group/${group.name}/state`, '');
    await group.writeZnode(`${node}/state`, JSON.stringify({ group: group.name, role: 'dead-runner' }));
    await group.writeZnode(`${node}/task`, JSON.stringify({ ...EMPTY_TASK, running_status: 'done' }));
    await group.writeZnode(`${node}/heartbeat`, '');
    await group.sized(2, 1).register(1);
    await group.shows({ total: [3, 2, 1], standby: '0', current: [[1], [], []], fail: NO_FAILURES });
    expect([await group.roles(1), await group.task(1)]).toEqual([['initial'], EMPTY_TASK]);
  });

  test('a runner whose NodeState is set to dead-runner ends, and crawls nothing more', async ({ group }) => {
    const [member] = await group.form(1, 0);
    await group.writeZnode(`node/${member.name}/state`, JSON.stringify({ group: group.name, role: 'dead-runner' }));
    await group.writeTask(1, { running_content: [item(0, 'a')] });
    expect(await member.outcome).toMatchObject({ name: 'CrawlerIsDeadError' });
    expect(group.crawled).toEqual([]);
  });

  test('zkConverter lays down the records', async ({ group }) => {
    const zkConverter = {
      serialize: (record, kind) => `${kind} ${jsonConverter.serialize(record, kind)}`,
      deserialize: (data, kind) => jsonConverter.deserialize(data.subarray(kind.length + 1), kind),
    };
    const member = await group.register(1, { zkConverter });
    expect(await group.readZnode(`node/${member.name}/state`)).toBe(
      `NodeState {"group":"${group.name}","role":"runner"}`,
    );
    expect(await member.register.task()).toEqual(EMPTY_TASK);
  });

  test('run() ends with a clear error when ZooKeeper is lost', async ({ group }) => {
    const relay = await relayTo(group);
    const coordinator = new ZookeeperCoordinator({ ...relay.address, group: group.name, lostAfterMs: 500 });
    const member = await group.join(1, { coordinator, zkHosts: undefined });
    relay.close();
    expect(await member.outcome).toMatchObject({
      code: 'lost',
      message: expect.stringContaining(relay.address.zkHosts),
    });
  });
});

describe.concurrent('on a server', () => {
  const test = onServer;

  test('only its member sees the credentials in a Task', async ({ group }) => {
    const { name } = await group.register(1);
    const running_content = [{ url: 'a', header: { 'x-key': 'secret' } }];
    await group.records.assign(name, { running_content, cookie: { id: 'secret' }, authorization: { token: 'secret' } });
    expect(JSON.stringify(await group.task(1))).not.toContain('secret');
  });

  test('run() ends when the group is deleted', async ({ group }) => {
    const [member] = await group.form(1, 0);
    await new Client(group.address.server).deleteGroup(group.name);
    expect(await member.outcome).toMatchObject({ code: 'lost', message: 'the group has been deleted' });
  });
});

onBoth((test) => {
  test('a first join that reaches nobody fails, and names the address', async ({ group }) => {
    const relay = await relayTo(group);
    relay.close();
    const member = group.member(1, { ...relay.address, initial: true });
    await expect(member.run()).rejects.toThrow(Object.values(relay.address)[0]);
  });
});
