// A whole schedule on a fake clock: its real engine, and a real crawl and runner for each run.
import { setImmediate } from 'node:timers/promises';
import { packKey } from '../../src/archive/packs.ts';
import { readLinks } from '../../src/archive/page-reader.ts';
import { urlId } from '../../src/content/url/url.ts';
import { CrawlEngine } from '../../src/crawl/engine.ts';
import { compactRun, readCompactRun, saveCompactRun } from '../../src/crawl/objects/compact-run.ts';
import { listPages, pageEntry } from '../../src/crawl/page-listing.ts';
import { crawlView } from '../../src/crawl/queries/status.ts';
import { listTaskResults } from '../../src/crawl/recrawl/run-results.ts';
import { crawlSummary } from '../../src/crawl/summary.ts';
import { ExportScheduler } from '../../src/exporters/scheduler.ts';
import { HostTable } from '../../src/hosts/politeness/host-table.ts';
import { splitOptions } from '../../src/protocol/options.ts';
import { parseReason } from '../../src/protocol/reasons.ts';
import { ByteBudget } from '../../src/runner/download/budget.ts';
import { Runner } from '../../src/runner/runner.ts';
import { ScheduleEngine } from '../../src/schedules/engine.ts';
import { patchedTemplate } from '../../src/schedules/plan.ts';
import { listSources, scheduleView } from '../../src/schedules/status.ts';
import { ScheduleStore } from '../../src/schedules/store.ts';
import { cronStateFrom } from '../../src/schedules/ticks.ts';
import { Disk } from '../simulation/fakes/disk.ts';
import { Time } from '../simulation/fakes/time.ts';
import { fakeResponse, SITE } from './fake-crawl.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const HOOK = { type: 'webhook', url: 'https://hook.example/' };

/** As a Durable Object counts its size: without the pages that are free. */
class SizedDisk extends Disk {
  bytes(): number {
    const [pages, free, size] = ['page_count', 'freelist_count', 'page_size'].map(
      (name) => this.all(`PRAGMA ${name}`)[0][name],
    );
    return (pages - free) * size;
  }
}

interface Run {
  disk: SizedDisk;
  engine?: CrawlEngine;
}

/** `site` is as for `FakeCrawl`, and robots.txt is a 404 unless `robots` gives another answer. */
export class FakeSchedule {
  readonly time = new Time();
  readonly disk = new SizedDisk();
  readonly crawls = new Map<string, Run>();
  readonly packs = new Map<string, Uint8Array>();
  /** The requests of the latest run. */
  log: { url: string; path: string; headers: Record<string, string> }[] = [];
  /** The paths of the pages that the webhook has accepted. */
  readonly delivered: string[] = [];
  engine: ScheduleEngine;
  robots = (_hit) => undefined;
  /** The webhook's status. */
  hookStatus = 204;
  /** Changes each report on its way, as an older member would have sent it. */
  rewrite = (report) => report;
  readonly #hosts = new HostTable(new Disk());
  readonly #runner: Runner;
  readonly #offers = [];
  #isWoken = false;

  constructor(crawl, site, plan = {}) {
    const { time } = this;
    const call =
      (id, method) =>
      (who, first, ...rest) => {
        const sent = method === 'complete' ? this.rewrite(first) : first;
        return new Promise((done) => time.after(1, () => done(this.crawls.get(id).engine[method](who, sent, ...rest))));
      };
    const ports = {
      owner: 'runner',
      clock: time,
      budget: new ByteBudget(24_000_000, time),
      newId: () => crypto.randomUUID(),
      source: (id) =>
        Object.fromEntries(['claim', 'renew', 'addLinks', 'render', 'complete'].map((m) => [m, call(id, m)])),
      transport: (url, { headers, signal }) => {
        const hit = { url, path: url.replace(new URL(url).origin, ''), headers };
        this.log.push(hit);
        return fakeResponse(time, (hit.path === '/robots.txt' ? this.robots : site)(hit), signal);
      },
      putPack: async (id, lease, pack) => void this.packs.set(packKey(id, lease), pack),
    };
    this.#runner = new Runner({ member: 'runner', incarnation: 1 }, ports);
    const template = patchedTemplate({ crawl: {}, seeds: [] }, { crawl: { urls: [`${SITE}/`], ...crawl } });
    const defaults = { id: 's', cron: '*/15 * * * *', timezone: 'UTC', name: null, keepRunsMs: null, feedKey: null };
    const whole = { ...defaults, ...plan, createdAt: time.now(), mayBePrivate: false, crawl: template.crawl };
    const store = new ScheduleStore(this.disk, { plan: whole, pulse: cronStateFrom(whole, time.now()) });
    this.engine = new ScheduleEngine(store, this.port, time);
    this.engine.patch({ addUrls: template.seeds }, false);
  }

  readonly #read = async (id, pack, { offset, length }) =>
    this.packs.get(packKey(id, pack)).subarray(offset, offset + length);

  #crawlPorts(id: string, sql: Disk) {
    const { time: clock } = this;
    let cancelAlarm = () => {};
    const fetch = async (_, { body }) => {
      const { type, data } = JSON.parse(body);
      const pages = type === 'crawl.pages' ? data.pages : [];
      if (this.hookStatus < 300) this.delivered.push(...pages.map(({ url }) => url.replace(SITE, '')));
      return new Response(null, { status: this.hookStatus });
    };
    return {
      sql,
      clock,
      newId: () => crypto.randomUUID(),
      log() {},
      setAlarm: (at) => {
        cancelAlarm();
        const ring = () => this.crawls.get(id)?.engine?.dispatcher.onAlarm();
        if (at !== null) cancelAlarm = clock.after(Math.max(1, at - clock.now()), ring);
      },
      sendOffers: (offers) => clock.after(5, () => this.#offers.push(...offers)),
      permits: async (crawl, asks) => this.#hosts.exchange(crawl, asks, clock.now()),
      register: async () => ({ epoch: 1, runners: 1 }),
      removePacks: async (leases) => void leases.map((lease) => this.packs.delete(packKey(id, lease))),
      readLinks: (page) => readLinks(page, this.#read),
      readAnyPack: this.#read,
      lookUpHistory: async (_, ids) => this.store.history.lookUp(ids, clock.now()),
      runEnded: async () => {
        this.#isWoken = true;
      },
      openExporters: (...args) => new ExportScheduler({ sql, clock, read: this.#read, fetch }, ...args),
    };
  }

  /** What the Schedule object reaches through its bindings. */
  readonly port = {
    idOf: (key) => key.replace(/.* /, 'run-'),
    create: async (options, mayBePrivate, key, { schedule, carried, ...run }) => {
      const id = this.port.idOf(key);
      const { seeds, settings } = splitOptions(options, this.time.now());
      const spec = { id, url: seeds[0].url, settings: { ...settings, schedule }, mayBePrivate, ...run };
      const ids = [...seeds, ...carried].map(({ url }) => urlId(url));
      const start = { carried: structuredClone(carried), known: this.store.history.lookUp(ids, this.time.now()) };
      const disk = new SizedDisk();
      this.crawls.set(id, { disk, engine: CrawlEngine.create(this.#crawlPorts(id, disk), spec, seeds, start) });
    },
    view: async (id) => this.runView(id),
    pages: async (id, cursor, limit) => listPages(this.crawls.get(id).engine.store, cursor, limit),
    results: async (id, cursor, limit) => {
      const { items, next } = listTaskResults(this.crawls.get(id).engine.store, cursor, limit, this.time.now());
      return { items: items.map((item) => ({ ...item, reason: item.reason && parseReason(item.reason) })), next };
    },
    pagesOf: async (id, pages) => {
      const { store } = this.crawls.get(id).engine;
      return [...store.frontier.tasks.getMany(pages).values()].map((task) => pageEntry(store, task));
    },
    read: (...place) => this.#read(...place),
    summary: async (id) => crawlSummary(this.crawls.get(id).engine.store),
    noteGone: async (id, gone, unconfirmed) => {
      const { store } = this.crawls.get(id).engine;
      store.change(() => Object.assign(store.status.tally, { gone, unconfirmed }));
    },
    compact: async (id) => {
      const { engine, disk } = this.crawls.get(id) ?? {};
      const run = engine && compactRun(engine);
      if (!run) return;
      engine.dispatcher.stop();
      disk.close();
      this.crawls.set(id, { disk: new SizedDisk() });
      saveCompactRun(this.crawls.get(id).disk, run);
    },
    retryExporters: async (id) => this.crawls.get(id).engine.retryExporters(),
    remove: async (id) => {
      const { engine, disk } = this.crawls.get(id);
      await engine?.shutDown();
      disk.close();
      this.crawls.delete(id);
      for (const key of this.packs.keys()) if (key.startsWith(`crawls/${id}/`)) this.packs.delete(key);
    },
  };

  get store() {
    return this.engine.store;
  }

  get now() {
    return this.time.now();
  }

  get view() {
    return scheduleView(this.store);
  }

  get sources() {
    return listSources(this.store, 0, 1000).items;
  }

  /** All that the schedule and its runs have stored. */
  get bytes() {
    const sizes = [...this.crawls.values()].map(({ disk }) => disk.bytes());
    return [...sizes, ...[...this.packs.values()].map(({ length }) => length)].reduce(
      (a, b) => a + b,
      this.disk.bytes(),
    );
  }

  runView(id: string) {
    const run = this.crawls.get(id);
    return run ? (run.engine ? crawlView(run.engine) : readCompactRun(run.disk).view) : null;
  }

  /** Such as `changed /a`, sorted. */
  changesOf({ id }): string[] {
    const query = "SELECT kind || ' ' || (record ->> 'url') AS line FROM changes WHERE crawl = ?";
    return this.disk
      .all(query, id)
      .map(({ line }) => line.replace(SITE, ''))
      .sort();
  }

  hits(path: string) {
    return this.log.filter((hit) => hit.path === path);
  }

  /** Loses all that the schedule holds in memory. */
  restart() {
    this.engine = new ScheduleEngine(ScheduleStore.open(this.disk), this.port, this.time);
  }

  async advance() {
    this.#isWoken = false;
    while (await this.engine.advance());
  }

  /** Lets time pass, with no tick. */
  async until(isDone: () => boolean) {
    await setImmediate();
    for (const limit = this.now + 400 * DAY; ; await this.time.step()) {
      if (this.#isWoken) await this.advance();
      if (isDone()) return;
      if (this.#runner.free > 0 && this.#offers[0]) void this.#runner.take(this.#offers.shift());
      if (this.time.isIdle || this.now > limit) throw new Error(`the schedule is stuck: ${JSON.stringify(this.view)}`);
    }
  }

  wait(ms: number) {
    let isOver = false;
    this.time.after(ms, () => {
      isOver = true;
    });
    return this.until(() => isOver);
  }

  /** Waits for the next scheduled time, and sends its tick. */
  async tick() {
    await this.wait(this.store.status.pulse.nextAt - this.now);
    this.log = [];
    this.engine.tick({ at: this.now, now: this.now });
    await this.advance();
  }

  /** The next run, once it has been taken in, with its changes as `lines`. */
  async run() {
    await this.tick();
    const { crawl: id } = this.store.status.run;
    await this.until(() => this.store.status.run?.crawl !== id);
    return { ...this.runView(id), lines: this.changesOf({ id }) };
  }

  /** The changes of several runs. */
  async runs(count: number): Promise<string[]> {
    const lines = [];
    for (let run = 0; run < count; run++) lines.push(...(await this.run()).lines);
    return lines;
  }
}
