import { Random } from '../../simulation/fakes/random.ts';
import { count } from './ledger.ts';

/** Chances run from 0 to 1. The seed fixes which of its turns each fault strikes on, but not which call takes that turn. */
export interface Faults {
  seed?: number;
  /** A queue message is accepted and never delivered. */
  lost?: number;
  /** A queue message is delivered twice. */
  repeated?: number;
  /** A queue message is delivered a second or two late. */
  delayed?: number;
  /** A delivery is held back, overtaken by later ones, and then consumed by two consumers at once. */
  reordered?: number;
  /** A call to an object, R2 or a queue throws without having taken effect. */
  failBefore?: number;
  /** A call to an object, R2 or a queue takes effect, and then throws. */
  failAfter?: number;
  /** Every call to an object's method of this name throws. */
  brokenMethod?: string;
  /** Added to every R2 put, so that fetched pages pile up behind it. */
  putDelayMs?: number;
}

export let faults: Faults = {};
const streams = new Map<string, Random>();

export function setFaults(next: Faults): void {
  faults = next;
  streams.clear();
}

/** Each use has a stream of its own, so that its draws do not depend on how the others are timed. */
export function randomFor(use: string): Random {
  const seed = [...use].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), faults.seed ?? 1);
  const stream = streams.get(use) ?? new Random(seed);
  streams.set(use, stream);
  return stream;
}

export function strikes(fault: Exclude<keyof Faults, 'seed' | 'putDelayMs' | 'brokenMethod'>, kind = 'queue'): boolean {
  const name = `fault.${kind}.${fault}`;
  if (!randomFor(name).chance(faults[fault] ?? 0)) return false;
  count(name);
  return true;
}

export async function unreliably<T>(kind: 'object' | 'r2' | 'queue', call: () => Promise<T>): Promise<T> {
  const failure = (): Error => Object.assign(new Error(`Injected ${kind} fault`), { retryable: true });
  if (strikes('failBefore', kind)) throw failure();
  const result = await call();
  if (strikes('failAfter', kind)) throw failure();
  return result;
}
