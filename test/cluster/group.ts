// One test's group, on either coordinator. Tests know a member by its index.
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import zookeeper from 'node-zookeeper-client';
import { test as base, describe, expect, inject, vi } from 'vitest';
import {
  type CrawlerOptions,
  type RunOptions,
  ServerCoordinator,
  type TaskRecord,
  ZookeeperCoordinator,
} from '../../src/node/index.ts';
import { until } from '../support/api.ts';
import { Member } from './member.ts';

export type Keeper = 'the GroupState object' | 'ZooKeeper';

/** A GroupState's ten fields. Totals, the living and the failed are each in the order crawler, runner, backup. */
export interface Expected {
  total: [number, number, number];
  standby: string;
  current: [number[], number[], number[]];
  fail: [number[], number[], number[]];
}

export const NO_FAILURES: Expected['fail'] = [[], [], []];

export const EMPTY_TASK = {
  running_content: [],
  cookie: {},
  authorization: {},
  in_progressing_id: '-1',
  running_result: { success_count: 0, fail_count: 0 },
  running_status: 'nothing',
  result_detail: [],
};

export function item(task_id: number, url: string) {
  return { task_id, url, method: 'GET', parameters: {}, header: {}, body: {} };
}

/** Waits until `probe` gives the value, and fails with the difference if it never does. */
export function eventually(probe: () => unknown, expected: unknown) {
  return vi.waitFor(async () => expect(await probe()).toEqual(expected), { timeout: 60_000 });
}

export class Group {
  readonly name = `g${randomBytes(5).toString('hex')}`;
  readonly keeper: Keeper;
  readonly address;
  readonly records;
  /** Every crawl that began, as `INDEX URL`. */
  readonly crawled: string[] = [];
  readonly #holds = new Map<string, Promise<void>>();
  readonly #cleanups: (() => unknown)[] = [];
  #sizes = { runner: 1, backup: 0 };
  #client;

  constructor(keeper: Keeper) {
    this.keeper = keeper;
    this.address = keeper === 'ZooKeeper' ? { zkHosts: inject('zkHosts') } : { server: inject('serverUrl') };
    const options = { ...this.address, group: this.name };
    this.records = keeper === 'ZooKeeper' ? new ZookeeperCoordinator(options) : new ServerCoordinator(options);
  }

  /** On ZooKeeper all groups share their members' names, so each test has its own. */
  nameOf(index: number | string) {
    return `${this.name}_${index}`;
  }

  sized(runner: number, backup: number) {
    this.#sizes = { runner, backup };
    return this;
  }

  options(index: number | string): CrawlerOptions {
    const sender = async ({ url }) => {
      this.crawled.push(`${index} ${url}`);
      await this.#holds.get(`${index} ${url}`);
      if (url === 'broken') throw new Error('the page is broken');
      return url;
    };
    return {
      ...this.address,
      ...this.#sizes,
      group: this.name,
      name: this.nameOf(index),
      initial: false,
      heartbeatUpdate: 0.25,
      heartbeatUpdateTimeout: 120,
      startTimeout: 600,
      factory: { sender, parser: (url) => `page ${url}`, dataHandler: (text) => text },
    };
  }

  /** A member that has not joined. */
  member(index: number | string, options: Partial<CrawlerOptions> = {}) {
    const member = new Member({ ...this.options(index), ...options });
    this.defer(() => {
      member.thaw();
      return member.leave();
    });
    return member;
  }

  async register(index: number | string, options?: Partial<CrawlerOptions>) {
    const member = this.member(index, options);
    await member.registerMetadata();
    return member;
  }

  async join(index: number | string, options?: Partial<CrawlerOptions>, run?: RunOptions) {
    return (await this.register(index, options)).start(run);
  }

  /** Runs members that come in this order, by default 1 to `runner + backup`, and waits until they have their roles. */
  async form(runner: number, backup: number, indexes = Array.from({ length: runner + backup }, (_, at) => at + 1)) {
    this.sized(runner, backup);
    const members: Member[] = [];
    for (const index of indexes) members.push(await this.join(index));
    await Promise.all(members.map((member) => member.isReadyForRun()));
    return members;
  }

  /** Waits for this GroupState. */
  shows({ total, standby, current, fail }: Expected) {
    const names = (indexes) => indexes.map((index) => this.nameOf(index));
    return eventually(() => this.records.groupState(), {
      total_crawler: total[0],
      total_runner: total[1],
      total_backup: total[2],
      standby_id: standby,
      current_crawler: names(current[0]),
      current_runner: names(current[1]),
      current_backup: names(current[2]),
      fail_crawler: names(fail[0]),
      fail_runner: names(fail[1]),
      fail_backup: names(fail[2]),
    });
  }

  roles(...indexes: number[]) {
    return Promise.all(indexes.map(async (index) => (await this.records.nodeState(this.nameOf(index)))?.role));
  }

  task(index: number): Promise<TaskRecord> {
    return this.records.task(this.nameOf(index));
  }

  heartbeat(index: number) {
    return this.records.heartbeat(this.nameOf(index));
  }

  stop(index: number) {
    return this.records.stopMember(this.nameOf(index));
  }

  give(index: number, ...urls: string[]) {
    return this.records.assign(this.nameOf(index), { running_content: urls.map((url) => ({ url })) });
  }

  /** Writes a whole Task as outside code would: to the route, or straight to the znode. */
  async writeTask(index: number, fields: object) {
    const task = { ...EMPTY_TASK, ...fields };
    if (this.keeper !== 'ZooKeeper') await this.records.assign(this.nameOf(index), task);
    else await this.writeZnode(`node/${this.nameOf(index)}/task`, JSON.stringify(task));
  }

  /** Waits until the member's Task is done and holds the results of these URLs, in this order. */
  hasDone(index: number, ...urls: string[]) {
    const progress = async () => {
      const { running_status, running_content, result_detail } = await this.task(index);
      return [running_status, running_content, result_detail.map(({ response }) => response)];
    };
    return eventually(progress, ['done', [], urls.map((url) => `page ${url}`)]);
  }

  /** Keeps this member's fetch of this URL open until `release`. */
  hold(index: number, url: string) {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#holds.set(`${index} ${url}`, promise);
    const reached = () => until(`the fetch of ${url}`, () => this.crawled.includes(`${index} ${url}`));
    return { reached, release: resolve };
  }

  #ask(method: string, path: string, ...args) {
    if (!this.#client) {
      this.#client = zookeeper.createClient(inject('zkHosts'));
      this.#client.connect();
      this.defer(() => this.#client.close());
    }
    return promisify(this.#client[method]).call(this.#client, `/smoothcrawler/${path}`, ...args);
  }

  async readZnode(path: string): Promise<string> {
    return String(await this.#ask('getData', path));
  }

  async writeZnode(path: string, text: string) {
    await this.#ask('mkdirp', path);
    await this.#ask('setData', path, Buffer.from(text));
  }

  defer(cleanup: () => unknown) {
    this.#cleanups.push(cleanup);
  }

  async close() {
    await Promise.all(this.#cleanups.map((cleanup) => cleanup()));
    await this.records.close();
  }
}

export function testOn(keeper: Keeper) {
  return base.extend<{ group: Group }>({
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    group: async ({}, use) => {
      const group = new Group(keeper);
      await use(group);
      await group.close();
    },
  });
}

/** Declares the same tests once for each coordinator. */
export function onBoth(declare: (test: ReturnType<typeof testOn>) => void) {
  for (const keeper of ['the GroupState object', 'ZooKeeper'] as const) {
    describe.concurrent(`on ${keeper}`, () => declare(testOn(keeper)));
  }
}
