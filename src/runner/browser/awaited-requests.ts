// The scripts and data that a page waits for, by its own account.
//
// A page reports its requests and their responses in order with its answers to our scripts. Another process pauses a
// request and passes on its response, and on a busy machine either takes long enough for the page to look settled.
import { isEssential, type PageRequest } from './request-rules.ts';
import { Polls } from './settle.ts';

/** The parameters of `Network.requestWillBeSent`. Each step of a redirect has the same id. */
export interface SentRequest {
  requestId: string;
  /** Empty for a worker's script, whose response is reported to the worker. */
  loaderId: string;
  type: string;
  request: PageRequest['request'];
}

export class AwaitedRequests {
  readonly #awaited = new Map<string, PageRequest>();
  #polls = new Polls();
  #checked: string[] = [];

  /** Something was done to the page, so a request that it repeats is an answer to that, and no poll. */
  restart(): void {
    this.#polls = new Polls();
  }

  /** Whether the page waits for anything. What it waits for now is `overdue` until it comes. */
  check(): boolean {
    this.#checked = [...this.#awaited.keys()];
    return this.#checked.length > 0;
  }

  /** Those that had no response at the last check, and still have none. */
  get overdue(): PageRequest[] {
    return this.#checked.flatMap((id) => this.#awaited.get(id) ?? []);
  }

  start({ requestId, loaderId, type, request }: SentRequest): void {
    const sent = { resourceType: type, request };
    if (loaderId !== '' && isEssential(sent) && !this.#polls.count(request)) this.#awaited.set(requestId, sent);
  }

  end(networkId: string): void {
    this.#awaited.delete(networkId);
  }

  /** The requests of a document that was replaced may end without an event. */
  endAll(): void {
    this.#awaited.clear();
  }
}
