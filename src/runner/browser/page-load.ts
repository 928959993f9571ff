// One page in one tab: it is given the body that was fetched, its requests are answered, and its DOM is read.

import { hostKey, originOf, resolveLink, routeOf, withoutFragment } from '../../content/url/url.ts';
import { type Clock, sleep } from '../../platform/clock.ts';
import { messageOf } from '../../platform/errors.ts';
import { hasSteps, type RenderSettings } from '../../protocol/render.ts';
import type { SignedIn } from '../../protocol/session/session.ts';
import type { CookieJar } from '../download/cookie-jar.ts';
import { BrowserLostError } from './cdp.ts';
import { interact, type OpenPage } from './interact.ts';
import type { PageNetwork } from './page-network.ts';
import { PageRequests, type RequestEvent } from './page-requests.ts';
import { SERIALIZE, SNAPSHOT, stateScript } from './page-scripts.ts';
import { isEssential, isWanted, type PageRequest, type PausedRequest } from './request-rules.ts';
import type { RouteSwitch, Snapshot } from './route-switch.ts';
import { takeScreenshot } from './screenshot.ts';
import type { Resource } from './session-caches.ts';
import { BOUNDS, type Patience } from './settle.ts';
import { ScriptError, type Tab } from './tab.ts';
import { shareCookies, shareStorage } from './tab-session.ts';

const TICK_MS = 100;
const POLL_MS = 20;
/** Once its time is up, a page gets this much more to give its DOM and its screenshot. */
const GRACE_MS = 3000;
const SCREENSHOT_GRACE_MS = 15_000;
/** The most that the delays between a page's requests may add to its time. */
const MAX_DELAYED_MS = 300_000;
const MAX_RELOADS = 2;

export interface RenderJob {
  /** Pages of one session share cookies and storage. */
  session: string;
  url: string;
  document: Resource;
  /** Set where the page is a route of an app, and nothing is to be done with it but to read it. */
  app?: RouteSwitch;
  settings: RenderSettings;
  timeoutMs: number;
  maxBytes: number;
  jar?: CookieJar;
  storage?: SignedIn['storage'];
  /** What to do with the page, in place of what its settings ask for. */
  steps?(page: OpenPage): Promise<void>;
  /** Each attempt has its own. */
  openNetwork(): PageNetwork;
  /** Whether the DOM still shows nothing, so that a longer wait can only help. */
  isEmpty(dom: Uint8Array): boolean;
  isAbandoned(): boolean;
}

export interface Rendered {
  kind: 'rendered';
  dom: Uint8Array;
  screenshot?: Uint8Array;
  /** Why the page may not be whole. */
  problems: string[];
  /** The first script or data of another host that could not be had. */
  foreignFailure?: string;
}

export type RenderResult = Rendered | { kind: 'moved'; to: string | null } | { kind: 'unrendered'; problem: string };

/** The tab's last page was in the way, so a new tab is needed. */
export class StaleTabError extends Error {}

export class PageLoad implements OpenPage {
  readonly tab: Tab;
  navigations: OpenPage['navigations'] = 'redirect';
  readonly #job: RenderJob;
  readonly #clock: Clock;
  readonly #network: PageNetwork;
  readonly #requests: PageRequests;
  /** Settled by whatever ends the page before it has been read. */
  readonly #early = Promise.withResolvers<RenderResult>();
  readonly #problems = new Set<string>();
  #foreignFailure: string | undefined;
  #keepCookies: ((now: number) => Promise<void>) | undefined;
  #deadline: number;
  #delayedMs = 0;
  #documents = 0;
  #isOver = false;

  constructor(tab: Tab, job: RenderJob, clock: Clock) {
    this.tab = tab;
    this.#job = job;
    this.#clock = clock;
    this.#network = job.openNetwork();
    this.#requests = new PageRequests({
      tab,
      clock,
      network: this.#network,
      onFailure: (request, cause) => this.#noteFailure(request, cause),
    });
    this.#deadline = clock.now() + job.timeoutMs;
  }

  get hasTime(): boolean {
    return !this.#isOver && this.#clock.now() < this.#deadline;
  }

  addProblem(problem: string): void {
    this.#problems.add(problem);
  }

  async sleep(ms: number, isExtra = false): Promise<void> {
    if (isExtra) this.#deadline += ms;
    const endsAt = this.#clock.now() + ms;
    while (!this.#isOver && this.#clock.now() < endsAt)
      await sleep(this.#clock, Math.min(TICK_MS, endsAt - this.#clock.now()));
  }

  async run(): Promise<RenderResult> {
    this.tab.listener = (method, params) => this.#onEvent(method, params);
    void this.#watch();
    let result: RenderResult | undefined;
    try {
      result = await Promise.race([this.#early.promise, this.#read()]);
      if (result.kind !== 'unrendered') await this.#keepCookies?.(this.#clock.now());
      return result;
    } catch (error) {
      if (error instanceof BrowserLostError || error instanceof StaleTabError) throw error;
      return { kind: 'unrendered', problem: messageOf(error) };
    } finally {
      this.#isOver = true;
      this.tab.listener = undefined;
      if (result?.kind !== 'rendered') this.tab.isBroken = true;
      await this.#network.close();
    }
  }

  async #watch(): Promise<void> {
    const { timeoutMs, settings, isAbandoned } = this.#job;
    const graceMs = settings.screenshot ? SCREENSHOT_GRACE_MS : GRACE_MS;
    while (!this.#isOver && !isAbandoned() && this.#clock.now() < this.#deadline + graceMs) {
      await sleep(this.#clock, TICK_MS);
      if (!this.#network.isDelayed || this.#delayedMs > MAX_DELAYED_MS) continue;
      this.#delayedMs += TICK_MS;
      this.#deadline += TICK_MS;
    }
    this.#early.resolve({ kind: 'unrendered', problem: `its scripts kept the browser busy for ${timeoutMs} ms` });
  }

  #onEvent(method: string, params: PausedRequest & RequestEvent): void {
    if (method === 'Browser.lost') this.#early.reject(new BrowserLostError());
    if (method === 'Inspector.targetCrashed')
      this.#early.resolve({ kind: 'unrendered', problem: 'it crashed its tab' });
    this.#requests.onEvent(method, params);
    if (method === 'Fetch.requestPaused') this.#onPaused(params);
  }

  #onPaused(paused: PausedRequest): void {
    if (paused.resourceType === 'Document' && paused.frameId === this.tab.id) this.#onNavigation(paused);
    else if (this.#documents > 0 && isWanted(paused, Boolean(this.#job.settings.screenshot)))
      void this.#requests.answer(paused);
    else this.tab.refuse(paused.requestId);
  }

  #onNavigation(paused: PausedRequest): void {
    const { requestId, request } = paused;
    const { url, document } = this.#job;
    const isSame = request.url === withoutFragment(new URL(url).href);
    if (this.#documents === 0 && isSame) {
      this.#documents++;
      this.#requests.fulfil(requestId, document);
      return;
    }
    const isOwn = originOf(request.url) === originOf(url);
    // A page may reload once it has set a cookie, or send a form by itself.
    const isStep = (isSame || request.method !== 'GET') && this.#documents <= MAX_RELOADS;
    const goesOn = this.#documents > 0 && this.navigations !== 'refuse';
    if (goesOn && isOwn && (isStep || this.navigations === 'follow')) {
      this.#documents++;
      void this.#requests.answer(paused);
      return;
    }
    this.tab.refuse(requestId);
    if (!goesOn || isSame) return;
    const to = resolveLink(request.url, url);
    this.#early.resolve({ kind: 'moved', to: to && to + routeOf(request.urlFragment ?? '') });
  }

  /** Most of what a page wants from other hosts is advertising and statistics, so that alone is no problem. */
  #noteFailure(paused: PageRequest, cause: string): void {
    if (!isEssential(paused) && paused.resourceType !== 'Document') return;
    const { url } = paused.request;
    const failure = `${url.split('?', 1)[0]?.slice(0, 150)} was not loaded (${cause})`;
    if (hostKey(url) !== hostKey(this.#job.url)) this.#foreignFailure ??= failure;
    else if (this.#problems.size < 2) this.addProblem(failure);
  }

  async settle(patience: Patience = 'normal'): Promise<number> {
    this.#requests.restart();
    for (let length = 0; ; await sleep(this.#clock, POLL_MS)) {
      const askedAt = this.#clock.now();
      // It fails while one document replaces another.
      const state = await this.tab.evaluate<number[]>(stateScript(BOUNDS[patience].timerMs)).catch(() => undefined);
      const [textHash = 0, textLength = length, digitsHash = 0, timerMs = 0, isLoaded = 0] = state ?? [];
      length = textLength;
      const page = { textHash, digitsHash, timerMs: timerMs || 0, isLoaded: isLoaded === 1, askedAt };
      if (this.#requests.isSettled(page, patience)) return length;
      if (this.hasTime) continue;
      this.addProblem(`it had not settled after ${this.#job.timeoutMs} ms`);
      return length;
    }
  }

  async #navigate(): Promise<void> {
    const { tab } = this;
    const { url } = this.#job;
    const isUsed = tab.url !== undefined;
    // With only another fragment, the last page would stay.
    if (isUsed && url.includes('#')) await tab.run("() => history.replaceState(null, '', '/?left')").catch(() => {});
    tab.url = url;
    const { errorText } = await tab.call<{ errorText?: string }>('Page.navigate', { url });
    if (errorText) throw new (isUsed ? StaleTabError : Error)(`the browser could not open it (${errorText})`);
  }

  async #dom(): Promise<Uint8Array> {
    const { url, maxBytes } = this.#job;
    const html = await this.tab.run<string | null>(SERIALIZE, url, maxBytes);
    const dom = html === null ? null : Buffer.from(html);
    if (dom === null || dom.length > maxBytes) throw new Error(`its DOM is over ${maxBytes} bytes`);
    return dom;
  }

  /** Switches the app in the tab to the page's route. */
  async #switchRoute(): Promise<Snapshot | undefined> {
    this.#documents = 1;
    await this.tab.call('Page.navigate', { url: this.#job.url });
    await this.settle();
    return this.tab.run<Snapshot>(SNAPSHOT).catch(() => undefined);
  }

  async #read(): Promise<Rendered> {
    const { tab } = this;
    const { app, url, jar, isEmpty, timeoutMs } = this.#job;
    this.#keepCookies = jar && (await shareCookies(tab, jar, url));
    const maySwitch = app?.isWorthTrying && tab.app === app && tab.url !== url;
    const switched = maySwitch ? await this.#switchRoute() : undefined;
    if (switched && this.#problems.size + this.#requests.unfinished.length === 0 && app?.accepts(switched)) {
      const dom = await this.#dom();
      tab.url = url;
      if (!isEmpty(dom)) return { kind: 'rendered', dom, problems: [], foreignFailure: this.#foreignFailure };
    }
    tab.app = undefined;
    this.#documents = 0;
    this.#problems.clear();
    this.#deadline = this.#clock.now() + timeoutMs;
    const rendered = await this.#load();
    const loaded = app?.isWorthTrying && (await tab.run<Snapshot>(SNAPSHOT).catch(() => undefined));
    if (loaded && switched) app.compare(switched, loaded);
    if (loaded && rendered.problems.length === 0) tab.app = app;
    return rendered;
  }

  async #load(): Promise<Rendered> {
    const { settings, isEmpty, storage } = this.#job;
    const endStorage = storage && (await shareStorage(this.tab, storage));
    await this.#navigate();
    await this.settle();
    endStorage?.();
    await this.#job.steps?.(this);
    let dom = await this.#dom();
    const wasEmpty = isEmpty(dom) && this.hasTime;
    if (wasEmpty) await this.settle('patient');

    await interact(this, settings).catch((error) => {
      if (!(error instanceof ScriptError)) throw error;
      this.addProblem(error.message);
    });
    if (wasEmpty || hasSteps(settings)) dom = await this.#dom();
    for (const request of this.#requests.unfinished) this.#noteFailure(request, 'it was still open');
    const addProblem = (problem: string): void => this.addProblem(problem);
    const screenshot = settings.screenshot ? await takeScreenshot(this.tab, settings, addProblem) : undefined;
    return { kind: 'rendered', dom, screenshot, problems: [...this.#problems], foreignFailure: this.#foreignFailure };
  }
}
