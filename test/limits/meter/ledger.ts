import { AsyncLocalStorage } from 'node:async_hooks';

/** Cloudflare's limits on the paid plan. The emulator enforces few of them, and a caught error would hide those. */
export const LIMITS = {
  connections: 6,
  'object-connections': 6,
  subrequests: 10_000,
  // Of the 128,000 bytes, about 100 are the queue's own.
  'message-bytes': 127_900,
  'batch-messages': 100,
  'batch-bytes': 256_000,
  'row-bytes': 2_000_000,
  'rpc-bytes': 32 * 2 ** 20,
  'call-depth': 16,
  // An alarm that is set for the time of the running one may never fire.
  'repeated-alarms': 0,
};
export type Limit = keyof typeof LIMITS;

export interface Ledger {
  /** The first breach of each limit in each place. */
  violations: { limit: Limit; where: string; value: number }[];
  /** The highest value seen of everything that has a limit, and of `consumers` running at once. */
  peaks: Record<string, number>;
  /** Operations such as `r2.put` and `rows.written`, and injected faults such as `fault.queue.lost`. */
  counts: Record<string, number>;
  /** Every queue message, as JSON. */
  messages: string[];
  keysRead: string[];
  /** The classes of the objects that could not hibernate when the ledger was read. */
  awake?: string[];
}

/** Whatever has connections of its own: an invocation, or an object over all its invocations. */
export interface Holder {
  className?: string;
  waiting: number;
  /** Of an object's newest request. */
  depth?: number;
  /** The time for which an object's running alarm was set. */
  runningAlarmAt?: number;
}

export interface Invocation extends Holder {
  where: string;
  subrequests: number;
  object?: Holder;
}

const blank = (): Ledger => ({ violations: [], peaks: {}, counts: {}, messages: [], keysRead: [] });

/** Locally the Worker and all its objects share one isolate, so one ledger sees everything. */
export let ledger = blank();
export const current = new AsyncLocalStorage<Invocation | undefined>();

export function clearLedger(): void {
  ledger = blank();
}

export function count(name: string, amount = 1): void {
  ledger.counts[name] = (ledger.counts[name] ?? 0) + amount;
}

export function peak(name: string, value: number): void {
  ledger.peaks[name] = Math.max(ledger.peaks[name] ?? 0, value);
}

export function check(limit: Limit, value: number): void {
  peak(limit, value);
  if (value <= LIMITS[limit]) return;
  const where = current.getStore()?.where ?? 'outside any invocation';
  if (ledger.violations.some((seen) => seen.limit === limit && seen.where === where)) return;
  ledger.violations.push({ limit, where, value });
}

export function invoke<T>(where: string, work: () => T, object?: Holder): T {
  return current.run({ where, waiting: 0, subrequests: 0, object }, work);
}

export function subrequest(name: string): Invocation {
  const invocation = current.getStore();
  if (!invocation) throw new Error(`The meter cannot tell which invocation made this ${name}`);
  count(name);
  check('subrequests', ++invocation.subrequests);
  return invocation;
}

/** A subrequest that holds one of the six connections until its headers arrive. */
export async function connection<T>(name: string, open: () => Promise<T>): Promise<T> {
  const invocation = subrequest(name);
  const { object } = invocation;
  check('connections', ++invocation.waiting);
  if (object) check('object-connections', ++object.waiting);
  try {
    return await open();
  } finally {
    invocation.waiting--;
    if (object) object.waiting--;
  }
}

/** The bytes of a value's content: close to its serialized size, without the few bytes of framing. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (value === null || typeof value !== 'object') return 8;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.byteLength;
  const isList = Array.isArray(value) || value instanceof Map || value instanceof Set;
  const parts: unknown[] = isList ? [...value] : Object.entries(value);
  return parts.reduce<number>((sum, part) => sum + sizeOf(part), 0);
}
