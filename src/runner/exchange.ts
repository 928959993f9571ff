// One request and its response, under one timeout and the shared budget of bytes.
import type { Clock } from '../clock.ts';
import type { ByteBudget, Holding } from './budget.ts';
import type { Gate } from './gate.ts';

const FIRST_CHUNK_BYTES = 32_768;
const MAX_CHUNK_BYTES = 1_048_576;
/** Cancelling a body drops its connection, so a small one is read to its end, if that is quick. */
const DRAINED_BYTES = 65_536;
const DRAIN_MS = 250;

/** What makes a request other than a GET. */
export interface Submission {
  method: string;
  body: string | undefined;
}

/** Sends one request and follows no redirect. */
export type Transport = (
  url: string,
  init: Partial<Submission> & { headers: Record<string, string>; signal: AbortSignal },
) => Promise<Response>;

export interface Wire {
  transport: Transport;
  clock: Clock;
  budget: ByteBudget;
  gate: Gate;
  owner: string;
  timeoutMs: number;
  /** Hears of each sign of life, so that a slow lease is not taken for a stuck one. */
  onProgress(): void;
}

type ChunkReader = (bytes: number) => Promise<Uint8Array | undefined>;

interface FillingReader {
  readAtLeast(bytes: number, into: Uint8Array): Promise<{ value?: Uint8Array }>;
}

/** workerd's default reader gives 4 kB at a time; its `readAtLeast` is several times as fast. */
function chunkReader(body: ReadableStream<Uint8Array>): ChunkReader {
  if (typeof ReadableStreamBYOBReader === 'function' && 'readAtLeast' in ReadableStreamBYOBReader.prototype) {
    const filling = body.getReader({ mode: 'byob' }) as unknown as FillingReader;
    return async (bytes) => {
      const { value } = await filling.readAtLeast(bytes, new Uint8Array(bytes));
      return value?.length ? value : undefined;
    };
  }
  const reader = body.getReader();
  return async () => (await reader.read()).value;
}

/** The body's length, where the headers say what it will be once decoded. */
export function knownLength(response: Response): number | null {
  const length = response.headers.get('content-length');
  const isFramed = !response.headers.has('content-encoding') && !response.headers.has('transfer-encoding');
  return length !== null && isFramed && /^\d+$/.test(length) ? Number(length) : null;
}

export class Exchange {
  timedOut = false;
  readonly #wire: Wire;
  readonly #abort = new AbortController();
  readonly #holding: Holding;
  #endsAt = 0;
  #cancelTimer: (() => void) | undefined;
  #isRead = false;

  constructor(wire: Wire) {
    this.#wire = wire;
    this.#holding = wire.budget.open(wire.owner, 'body');
  }

  #watch(): void {
    this.#cancelTimer?.();
    const leftMs = this.#endsAt - this.#wire.clock.now();
    this.timedOut = leftMs <= 0;
    if (this.timedOut) this.abort();
    else this.#cancelTimer = this.#wire.clock.after(leftMs, () => this.#watch());
  }

  /** The timeout starts once a connection is free. */
  send(url: string, headers: Record<string, string>, submission?: Submission): Promise<Response> {
    return this.#wire.gate.through(() => {
      this.#endsAt = this.#wire.clock.now() + this.#wire.timeoutMs;
      this.#watch();
      return this.#wire.transport(url, { ...submission, headers, signal: this.#abort.signal });
    });
  }

  /** Time spent waiting for memory is not the site's fault. */
  #reserve(bytes: number): Promise<void> {
    return this.#wire.budget.reserve(this.#holding, bytes, (ms) => {
      this.#abort.signal.throwIfAborted();
      this.#endsAt += ms;
      this.#wire.onProgress();
    });
  }

  /** Reads the body, but stops once it has more than `maxBytes`. */
  async read(response: Response, maxBytes: number): Promise<Uint8Array> {
    const length = knownLength(response);
    if (response.body === null || (length !== null && length <= maxBytes)) {
      await this.#reserve(length ?? 0);
      const whole = new Uint8Array(await response.arrayBuffer());
      this.#isRead = true;
      return whole;
    }
    const next = chunkReader(response.body);
    const chunks: Uint8Array[] = [];
    let total = 0;
    while (total <= maxBytes && !this.#isRead) {
      const wanted = Math.min(Math.max(FIRST_CHUNK_BYTES, Math.min(total * 2, MAX_CHUNK_BYTES)), maxBytes + 1 - total);
      if (this.#holding.bytes < total + wanted) await this.#reserve(total + wanted - this.#holding.bytes);
      const chunk = await next(wanted);
      if (chunk) chunks.push(chunk);
      total += chunk?.length ?? 0;
      this.#isRead = chunk === undefined;
    }
    return chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks, total);
  }

  /** Gets past a body that is of no use. */
  async discard(response: Response): Promise<void> {
    if ((knownLength(response) ?? 0) > DRAINED_BYTES) return;
    this.#endsAt = Math.min(this.#endsAt, this.#wire.clock.now() + DRAIN_MS);
    this.#watch();
    await this.read(response, DRAINED_BYTES).catch(() => undefined);
  }

  abort(): void {
    this.#abort.abort();
  }

  /** Stops the clock but keeps the body's bytes counted, for a caller that has more to do with them. */
  rest(): void {
    this.#cancelTimer?.();
    if (!this.#isRead) this.abort();
  }

  close(): void {
    this.rest();
    this.#wire.budget.release(this.#holding);
    this.#wire.onProgress();
  }
}
