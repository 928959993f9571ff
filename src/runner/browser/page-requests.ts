// Answers the requests of one page, and knows which of them it still waits for.
import { type Clock, withTimeout } from '../../platform/clock.ts';
import { messageOf } from '../../platform/errors.ts';
import { isRedirect } from '../download/http-errors.ts';
import { AwaitedRequests, type SentRequest } from './awaited-requests.ts';
import type { PageNetwork } from './page-network.ts';
import type { PageRequest, PausedRequest } from './request-rules.ts';
import type { Resource } from './session-caches.ts';
import { Activity, type PageState, type Patience } from './settle.ts';
import type { Tab } from './tab.ts';

const DELIVERY_MS = 1000;

/** Each event has only some of these. */
export type RequestEvent = SentRequest & { frame: { id: string } };

interface RequestPorts {
  tab: Tab;
  clock: Clock;
  network: PageNetwork;
  onFailure(request: PageRequest, cause: string): void;
}

export class PageRequests {
  readonly #ports: RequestPorts;
  readonly #activity: Activity;
  readonly #awaited = new AwaitedRequests();
  /** Requests that have no answer yet, polls apart. */
  readonly #open = new Set<PausedRequest>();
  /** By network id, what to call once the page has a response that it was given. */
  readonly #deliveries = new Map<string, () => void>();

  constructor(ports: RequestPorts) {
    this.#ports = ports;
    this.#activity = new Activity(ports.clock.now());
  }

  get unfinished(): PageRequest[] {
    return [...this.#open, ...this.#awaited.overdue];
  }

  restart(): void {
    this.#activity.restart(this.#ports.clock.now());
    this.#awaited.restart();
  }

  /** A response that the page waits for now, and never gets, leaves its request `unfinished`. */
  isSettled(page: Omit<PageState, 'isWaiting'>, patience: Patience): boolean {
    return this.#activity.isSettled({ ...page, isWaiting: this.#awaited.check() }, patience, this.#ports.clock.now());
  }

  onEvent(method: string, event: RequestEvent): void {
    if (method === 'Page.frameNavigated' && event.frame.id === this.#ports.tab.id) this.#awaited.endAll();
    if (method === 'Network.requestWillBeSent') this.#awaited.start(event);
    if (method === 'Network.responseReceived') this.#awaited.end(event.requestId);
    if (method !== 'Network.loadingFinished' && method !== 'Network.loadingFailed') return;
    this.#awaited.end(event.requestId);
    this.#deliveries.get(event.requestId)?.();
  }

  async answer(paused: PausedRequest): Promise<void> {
    const { tab, clock, network, onFailure } = this.#ports;
    const onEnd = this.#activity.startRequest(paused.request, clock.now());
    if (onEnd) this.#open.add(paused);
    try {
      const resource = await network.fetch(paused);
      if (resource.status >= 500 || resource.status === 429) onFailure(paused, `http: ${resource.status}`);
      await this.#deliver(paused, resource);
    } catch (error) {
      tab.refuse(paused.requestId);
      onFailure(paused, messageOf(error));
    }
    this.#open.delete(paused);
    onEnd?.(clock.now());
  }

  fulfil(requestId: string, { status, headers, base64 }: Resource): void {
    const { tab } = this.#ports;
    const responseHeaders = headers.map(([name, value]) => ({ name, value }));
    // The browser refuses a status that it has no phrase for, and a header that is not well formed.
    const response = { requestId, responseCode: status, responsePhrase: 'OK', responseHeaders, body: base64 };
    tab.call('Fetch.fulfillRequest', response).catch(() => tab.refuse(requestId));
  }

  /** On a busy machine the page may get its response much later, and must not be taken for settled before. */
  async #deliver({ requestId, networkId = requestId }: PausedRequest, resource: Resource): Promise<void> {
    const delivered = new Promise<void>((resolve) => this.#deliveries.set(networkId, resolve));
    this.fulfil(requestId, resource);
    // No event comes for a redirect, a worker's request, or a body that the page never reads.
    if (!isRedirect(resource.status)) await withTimeout(this.#ports.clock, DELIVERY_MS, delivered).catch(() => {});
    this.#deliveries.delete(networkId);
  }
}
