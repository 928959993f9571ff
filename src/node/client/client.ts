import type { Assignment } from '../../group/items/assignments.ts';
import type { GroupEvent, GroupView, MemberView } from '../../group/views.ts';
import type { HostView, ThroughputView, UrlExplanation } from '../../protocol/diagnostics.ts';
import type { SearchAnswer, SearchOptions } from '../../protocol/full-text/views.ts';
import type { BrokenLink, LinkCoverage, PageLinks } from '../../protocol/link-check/views.ts';
import type { CrawlInput } from '../../protocol/options.ts';
import type { TaskRecord } from '../../protocol/records.ts';
import type { ScrapedPage, ScrapeInput } from '../../protocol/scrape-request.ts';
import { type CrawlView, hasEnded, type Listing, type PageRecord, type TaskView } from '../../protocol/views.ts';
import { explain, PlainError } from '../shared/errors.ts';
import { ApiError } from './api-error.ts';
import { downloadExport } from './export-download.ts';
import { HostClient } from './host-client.ts';

import { LinkClient } from './link-client.ts';
import { ScheduleClient } from './schedule-client.ts';

export { ApiError };

/** Each is the extension of the route `export` or `items`. */
const RECORD_FORMATS = ['jsonl', 'csv', 'warc.gz'] as const;
export type ExportFormat = (typeof RECORD_FORMATS)[number] | 'llms.txt' | 'llms-full.txt' | 'chunks.jsonl';

export interface GroupSizes {
  runners?: number;
  backups?: number;
  /** Lets an edge group grow to this many runners with its backlog. */
  maxRunners?: number;
}

export interface ExportOptions {
  /** Adds each page's decoded body. */
  html?: boolean;
  /** Gives a row for each item in place of each page, as `jsonl` or `csv`. */
  items?: boolean;
  /** Makes a CSV file that Excel opens rightly. `semicolons` is for countries that write a decimal comma. */
  excel?: true | 'semicolons';
  /** In `jsonl`, gives an `article` to each web page that was stored without one. */
  extract?: boolean;
  /** In `chunks.jsonl`, the most characters in a chunk. The default is 2,000. */
  maxChars?: number;
  signal?: AbortSignal;
}

export type ItemRow = Record<string, unknown> & { pageUrl: string };

type Query = Record<string, string | number | undefined>;

interface Call {
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** For the answer's headers. */
  timeoutMs?: number;
}

/** The part of `fetch` that a client uses. */
export type Fetch = (
  url: URL,
  init: { method: string; headers: Record<string, string>; body?: string | Uint8Array; signal: AbortSignal },
) => Promise<Response>;

/** Longer than the server holds any answer, other than a scrape's. */
const ANSWER_TIMEOUT_MS = 30_000;
/** The longest `timeoutMs`, and the time to read a document. */
const SCRAPE_TIMEOUT_MS = 300_000;
const LONGEST_WAIT_MS = 20_000;
const LIST_LIMIT = 1000;

/**
 * The HTTP API, typed.
 *
 * @example
 * const client = new Client('http://127.0.0.1:8787');
 * const { id } = await client.createCrawl({ url: 'https://example.com/', maxPages: 100 });
 * await client.waitForCrawl(id);
 * for await (const page of client.pages(id)) console.log(page.url);
 */
export class Client {
  readonly url: string;
  readonly links: LinkClient = new LinkClient(this);
  readonly schedules: ScheduleClient = new ScheduleClient(this);
  readonly hostPauses: HostClient = new HostClient(this);
  readonly #token: string | undefined;
  readonly #fetch: Fetch | undefined;

  constructor(url: string, { token = process.env.SKEIN_TOKEN, fetch }: { token?: string; fetch?: Fetch } = {}) {
    if (token && /[^\x20-\x7e]/.test(token)) throw new PlainError('SKEIN_TOKEN may hold only printable ASCII');
    this.url = url.replace(/\/+$/, '');
    this.#token = token;
    this.#fetch = fetch;
  }

  /** The headers that authenticate a request. */
  get credentials(): Record<string, string> {
    return this.#token ? { authorization: `Bearer ${this.#token}` } : {};
  }

  /** Fetches one page or document, and gives its record with its content. Nothing is stored. */
  scrape(
    url: string,
    { signal, ...options }: Omit<ScrapeInput, 'url'> & { signal?: AbortSignal } = {},
  ): Promise<ScrapedPage> {
    return this.request('POST', '/api/scrape', { body: { url, ...options }, signal, timeoutMs: SCRAPE_TIMEOUT_MS });
  }

  /** Starts a crawl. A repeat with the same `idempotencyKey` gives the same crawl. */
  createCrawl(options: CrawlInput, { idempotencyKey }: { idempotencyKey?: string } = {}): Promise<CrawlView> {
    const headers = idempotencyKey ? { 'idempotency-key': idempotencyKey } : undefined;
    return this.request('POST', '/api/crawls', { body: options, headers });
  }

  /** With `waitMs`, the answer comes when the crawl ends or that time has passed. */
  getCrawl(id: string, { waitMs, signal }: { waitMs?: number; signal?: AbortSignal } = {}): Promise<CrawlView> {
    return this.request('GET', crawlPath(id), { query: { waitMs }, signal });
  }

  /** Resolves when the crawl is done, has failed or is cancelled. */
  async waitForCrawl(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<CrawlView> {
    for (;;) {
      const crawl = await this.getCrawl(id, { waitMs: LONGEST_WAIT_MS, signal });
      if (hasEnded(crawl.state)) return crawl;
    }
  }

  /** Opens an ended crawl again for its failed tasks. */
  retryCrawl(id: string): Promise<CrawlView> {
    return this.request('POST', `${crawlPath(id)}/retry`);
  }

  pauseCrawl(id: string): Promise<CrawlView> {
    return this.request('POST', `${crawlPath(id)}/pause`);
  }

  resumeCrawl(id: string): Promise<CrawlView> {
    return this.request('POST', `${crawlPath(id)}/resume`);
  }

  cancelCrawl(id: string): Promise<CrawlView> {
    return this.request('POST', `${crawlPath(id)}/cancel`);
  }

  /** Retries an exporter from where it stopped. `index` is its place in the crawl's list. */
  retryExporter(id: string, index: number): Promise<CrawlView> {
    return this.request('POST', `${crawlPath(id)}/exporters/${index}/retry`);
  }

  async deleteCrawl(id: string): Promise<void> {
    await this.send('DELETE', crawlPath(id));
  }

  /** Adds seeds to a crawl that has not ended. */
  async addSeeds(id: string, urls: NonNullable<CrawlInput['urls']>): Promise<void> {
    await this.request('POST', `${crawlPath(id)}/tasks`, { body: { urls } });
  }

  crawls(): AsyncGenerator<CrawlView> {
    return this.list('/api/crawls', {});
  }

  tasks(id: string, { state, url }: { state?: TaskView['state']; url?: string } = {}): AsyncGenerator<TaskView> {
    return this.list(`${crawlPath(id)}/tasks`, { state, url });
  }

  /** The pages stored so far, in order. `q` filters by address or title, and `brief` omits articles and fields. */
  pages(id: string, { q, brief }: { q?: string; brief?: boolean } = {}): AsyncGenerator<PageRecord> {
    return this.list(`${crawlPath(id)}/pages`, { q, brief: brief ? 'true' : undefined });
  }

  /** The pages whose text matches, best first. The first search of a crawl with no index starts one. */
  searchCrawl(
    id: string,
    query: string,
    { signal, ...options }: SearchOptions & { signal?: AbortSignal } = {},
  ): Promise<SearchAnswer> {
    return this.request('GET', `${crawlPath(id)}/search`, { query: { q: query, ...options }, signal });
  }

  /** The items of the pages stored so far, each with its page's address. */
  async *items(id: string): AsyncGenerator<ItemRow> {
    for await (const { url, items = [] } of this.pages(id)) for (const item of items) yield { ...item, pageUrl: url };
  }

  brokenLinks(id: string): AsyncGenerator<BrokenLink> {
    return this.list(`${crawlPath(id)}/broken-links`, {});
  }

  /** The links that were found neither to work nor to be broken, each with the reason. */
  uncheckedLinks(id: string): AsyncGenerator<BrokenLink> {
    return this.list(`${crawlPath(id)}/unchecked-links`, {});
  }

  /** What `brokenLinks` covers, and what it says nothing about. */
  async linkCoverage(id: string): Promise<LinkCoverage> {
    for (;;) {
      const path = `${crawlPath(id)}/broken-links`;
      const { complete, checked, notChecked } = await this.request<LinkCoverage>('GET', path, { query: { limit: 1 } });
      if (!notChecked.some(({ code }) => code === 'report')) return { complete, checked, notChecked };
    }
  }

  /** The link graph of a crawl with `checkLinks`: each page, with all that it links to. */
  pageLinks(id: string): AsyncGenerator<PageLinks> {
    return this.list(`${crawlPath(id)}/links`, {});
  }

  /** The hosts for which a running crawl has work, and what each waits for. */
  hosts(id: string): AsyncGenerator<HostView> {
    return this.list(`${crawlPath(id)}/hosts`, {});
  }

  /** Pages stored over time. */
  pace(id: string): Promise<ThroughputView> {
    return this.request('GET', `${crawlPath(id)}/pace`);
  }

  /** Why a URL is or is not in the crawl. */
  why(id: string, url: string): Promise<UrlExplanation> {
    return this.request('GET', `${crawlPath(id)}/why`, { query: { url } });
  }

  /** Every stored page, as the bytes of a file. A download that breaks off is resumed, and throws if it cannot be. */
  exportCrawl(id: string, format: ExportFormat, options: ExportOptions = {}): Promise<AsyncIterable<Uint8Array>> {
    return this.exportFrom(crawlPath(id), format, options);
  }

  /** The export of the crawl or schedule at `path`. */
  exportFrom(
    path: string,
    format: ExportFormat,
    { html, items, excel, extract, maxChars, signal }: ExportOptions = {},
  ): Promise<AsyncIterable<Uint8Array>> {
    const query = {
      include: html ? 'html' : undefined,
      excel: excel && String(excel),
      extract: extract ? 'true' : undefined,
      maxChars,
    };
    const isOfRecords = RECORD_FORMATS.some((own) => own === format);
    const file = isOfRecords || items ? `${items ? 'items' : 'export'}.${format}` : format;
    return downloadExport(
      this.url,
      (paging, signal) => this.send('GET', `${path}/${file}`, { query: { ...query, ...paging }, signal }),
      signal,
    );
  }

  groups(): AsyncGenerator<GroupView> {
    return this.list('/api/groups', {});
  }

  getGroup(name: string): Promise<GroupView> {
    return this.request('GET', groupPath(name));
  }

  createGroup(group: GroupSizes & { name: string; runners: number; edge?: boolean }): Promise<GroupView> {
    return this.request('POST', '/api/groups', { body: group });
  }

  resizeGroup(name: string, sizes: GroupSizes): Promise<GroupView> {
    return this.request('PATCH', groupPath(name), { body: sizes });
  }

  async deleteGroup(name: string): Promise<void> {
    await this.send('DELETE', groupPath(name));
  }

  /** Newest first. */
  groupEvents(name: string): AsyncGenerator<GroupEvent> {
    return this.list(`${groupPath(name)}/events`, {});
  }

  getMember(group: string, member: string): Promise<MemberView> {
    return this.request('GET', memberPath(group, member));
  }

  /** Declares a member dead, to test failover. */
  stopMember(group: string, member: string): Promise<GroupView> {
    return this.request('POST', `${memberPath(group, member)}/stop`);
  }

  getTask(group: string, member: string): Promise<TaskRecord> {
    return this.request('GET', `${memberPath(group, member)}/task`);
  }

  assignTask(group: string, member: string, assignment: Assignment): Promise<TaskRecord> {
    return this.request('POST', `${memberPath(group, member)}/task`, { body: assignment });
  }

  /** Every item of any list, or those after the cursor `from`. */
  async *list<Item>(path: string, query: Query, from?: string): AsyncGenerator<Item> {
    let cursor = from;
    do {
      const call = { query: { ...query, limit: LIST_LIMIT, cursor } };
      const { items, next } = await this.request<Listing<Item>>('GET', path, call);
      yield* items;
      cursor = next ?? undefined;
    } while (cursor !== undefined);
  }

  /** Calls any route that answers with JSON. */
  async request<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    const response = await this.send(method, path, call);
    try {
      return (await response.json()) as Answer;
    } catch (error) {
      call.signal?.throwIfAborted();
      throw error instanceof SyntaxError ? this.#notSkein(response) : this.#unreachable(error);
    }
  }

  /** Calls any route. A body is sent as JSON unless it is bytes. */
  async send(method: string, path: string, call: Call = {}): Promise<Response> {
    const { query = {}, body, headers, signal, timeoutMs = ANSWER_TIMEOUT_MS } = call;
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    // The limit is on the headers alone, since an export may stream for a long time.
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error('it did not answer in time')), timeoutMs);
    const isJson = body !== undefined && !(body instanceof Uint8Array);
    let response: Response;
    try {
      response = await (this.#fetch ?? fetch)(url, {
        method,
        headers: {
          ...this.credentials,
          ...(isJson && { 'content-type': 'application/json' }),
          // On loopback, compression only takes time from the thread that crawls.
          ...(url.hostname === '127.0.0.1' && { 'accept-encoding': 'identity' }),
          ...headers,
        },
        body: isJson ? JSON.stringify(body) : (body as Uint8Array | undefined),
        signal: AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]),
      });
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#unreachable(error);
    } finally {
      clearTimeout(timer);
    }
    if (!response.ok) throw await this.#errorOf(response);
    return response;
  }

  async #errorOf(response: Response): Promise<ApiError> {
    const answer = (await response.json().catch(() => null)) as { error?: { code?: string; message?: string } } | null;
    const { code, message } = answer?.error ?? {};
    if (!code || !message) return this.#notSkein(response);
    const hint = response.status === 401 ? ` (set SKEIN_TOKEN to the token of ${this.url})` : '';
    return new ApiError(response.status, code, message + hint);
  }

  #notSkein({ status }: Response): ApiError {
    return new ApiError(status, 'bad_answer', `${this.url} did not answer like a Skein server (HTTP ${status})`);
  }

  #unreachable(error: unknown): ApiError {
    return new ApiError(0, 'unreachable', `cannot reach the server ${this.url}: ${explain(error)}`);
  }
}

function crawlPath(id: string): string {
  return `/api/crawls/${encodeURIComponent(id)}`;
}

function groupPath(name: string): string {
  return `/api/groups/${encodeURIComponent(name)}`;
}

function memberPath(group: string, member: string): string {
  return `${groupPath(group)}/members/${encodeURIComponent(member)}`;
}
