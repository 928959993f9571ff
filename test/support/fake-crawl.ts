// A whole crawl on a fake clock: the real engine, politeness rules and runner, against a site that is a function.
import { setImmediate } from 'node:timers/promises';
import { packKey } from '../../src/archive/packs.ts';
import { readExtractedRecord, readResponseRecord } from '../../src/archive/warc.ts';
import { storedPageLinks } from '../../src/content/html/page-links.ts';
import { CrawlEngine } from '../../src/crawl/engine.ts';
import { listPages } from '../../src/crawl/page-listing.ts';
import { explainUrl } from '../../src/crawl/queries/explain-url.ts';
import { crawlView } from '../../src/crawl/queries/status.ts';
import { ExportScheduler } from '../../src/exporters/scheduler.ts';
import { HostTable } from '../../src/hosts/politeness/host-table.ts';
import { parseCrawlOptions, splitOptions } from '../../src/protocol/options.ts';
import { hasEnded } from '../../src/protocol/views.ts';
import { ByteBudget } from '../../src/runner/download/budget.ts';
import { Runner } from '../../src/runner/runner.ts';
import { Disk } from '../simulation/fakes/disk.ts';
import { Process } from '../simulation/fakes/process.ts';
import { START, Time } from '../simulation/fakes/time.ts';

export const SITE = 'https://site.example';

export function html(text: string, ...links: string[]) {
  return `<title>${text}</title><p>${text}</p>${links.map((link) => `<a href="${link.replaceAll('&', '&amp;')}">link</a>`).join('')}`;
}

export const moved = (location: string) => ({ status: 301, headers: { location } });

/** `answer` is what a `site` gives. */
export function fakeResponse(time: Time, answer = { status: 404 }, signal: AbortSignal): Promise<Response> {
  const { status = 200, body = '', delayMs = 20, ...rest } = typeof answer === 'string' ? { body: answer } : answer;
  const bytes = new TextEncoder().encode(body);
  const init = {
    status,
    headers: { 'content-type': 'text/html', 'content-length': `${bytes.length}`, ...rest.headers },
  };
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(new Error('aborted')));
    time.after(delayMs, () =>
      answer === 'reset'
        ? reject(new Error('connection reset'))
        : // A body with no stream behind it keeps the run off the real event loop.
          resolve(Object.assign(new Response(null, init), { bytes: async () => bytes })),
    );
  });
}

/**
 * `site({url, path, ms, headers})` gives HTML, `{status, headers, body, delayMs}`, or `'reset'`. Nothing is a 404.
 * robots.txt is a 404 unless `robots` gives another answer.
 */
export class FakeCrawl {
  readonly time = new Time();
  readonly log: { url: string; path: string; ms: number; headers: Record<string, string> }[] = [];
  engine: CrawlEngine;
  isStorageDown = false;
  readonly #disk = new Disk();
  readonly #hosts = new HostTable(new Disk());
  readonly #packs = new Map<string, Uint8Array>();
  readonly #runners: Runner[];
  readonly #offers = [];
  #process = new Process('crawl', this.time);
  #cancelAlarm = () => {};

  constructor(options, site, robots = (_hit) => undefined, runnerClock = (time) => time) {
    const { time } = this;
    const call =
      (method) =>
      (...args) =>
        new Promise((resolve) => time.after(1, () => resolve(this.engine[method](...args))));
    const source = Object.fromEntries(
      ['claim', 'renew', 'addLinks', 'complete'].map((method) => [method, call(method)]),
    );
    const ports = {
      owner: 'runner',
      clock: runnerClock(time),
      budget: new ByteBudget(24_000_000, time),
      newId: () => crypto.randomUUID(),
      source: () => source,
      transport: (url, init) => this.#fetch(url, init, url.endsWith('/robots.txt') ? robots : site),
      putPack: async (crawl, lease, pack) => {
        if (this.isStorageDown) throw new Error('R2 is down');
        this.#packs.set(packKey(crawl, lease), pack);
      },
    };
    this.#runners = [1, 2].map((n) => new Runner({ member: `runner_${n}`, incarnation: 1 }, ports));
    const { seeds, settings } = splitOptions(
      parseCrawlOptions({ ...(!options.urls && { url: `${SITE}/` }), ...options }),
      START,
    );
    this.engine = CrawlEngine.create(this.#ports(), { id: 'c', url: seeds[0].url, settings, fingerprint: '' }, seeds);
  }

  #ports() {
    const clock = this.#process;
    return {
      sql: this.#disk,
      clock,
      newId: () => crypto.randomUUID(),
      log() {},
      setAlarm: (at) => {
        this.#cancelAlarm();
        if (at !== null)
          this.#cancelAlarm = this.time.after(Math.max(1, at - clock.now()), () => this.engine.dispatcher.onAlarm());
      },
      sendOffers: (offers) => this.time.after(5, () => this.#offers.push(...offers)),
      permits: async (crawl, asks) => this.#hosts.exchange(crawl, asks, clock.now()),
      register: async () => ({ epoch: 1, runners: 2 }),
      removePacks: async () => {},
      readLinks: async (page) => {
        const member = this.#packs
          .get(packKey('c', page.pack))
          .subarray(page.span.offset, page.span.offset + page.span.length);
        return storedPageLinks(page.url, readResponseRecord(member).body, page);
      },
      openExporters: (...args) => new ExportScheduler({ sql: this.#disk, clock }, ...args),
    };
  }

  #fetch(url, { headers, signal }, site): Promise<Response> {
    const { pathname, search } = new URL(url);
    const hit = { url, path: pathname + search, ms: this.ms, headers };
    this.log.push(hit);
    return fakeResponse(this.time, site(hit), signal);
  }

  get ms() {
    return this.time.now() - START;
  }

  get view() {
    return crawlView(this.engine);
  }

  /** The paths of the stored pages, sorted. */
  get paths() {
    return listPages(this.engine.store, undefined, 100_000)
      .items.map(({ record }) => record.url.replace(SITE, ''))
      .sort();
  }

  /** A stored page's record, with what was extracted from it and its responses. */
  page(path) {
    const { record, pack, span, digest } = listPages(this.engine.store, undefined, 100_000).items.find(
      (entry) => entry.record.url === SITE + path,
    );
    const read = ({ offset, length }) => this.#packs.get(packKey('c', pack)).subarray(offset, offset + length);
    return { ...record, ...(digest && readExtractedRecord(read(digest.span))), stored: readResponseRecord(read(span)) };
  }

  hits(path) {
    return this.log.filter((hit) => hit.path === path);
  }

  why(url) {
    return explainUrl(this.engine.parts, new URL(url, SITE).href);
  }

  /** Loses all that the crawl holds in memory. */
  restart() {
    this.engine.dispatcher.stop();
    this.#process.kill();
    this.#process = new Process('crawl', this.time);
    this.engine = CrawlEngine.open(this.#ports());
    this.engine.dispatcher.wake();
  }

  /** Runs until the crawl has ended, or until `isDone`. */
  async run(isDone = () => false) {
    await setImmediate();
    while (!hasEnded(this.engine.store.status.life.state) && !isDone()) {
      if (this.time.isIdle || this.ms > 7_200_000) throw new Error(`the crawl is stuck: ${JSON.stringify(this.view)}`);
      for (const runner of this.#runners)
        if (runner.free > 0 && this.#offers[0]) void runner.take(this.#offers.shift());
      await this.time.step();
    }
    return this;
  }
}

export const runCrawl = (options, site, robots?) => new FakeCrawl(options, site, robots).run();
