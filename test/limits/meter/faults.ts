import { count } from './ledger.ts';

/** Chances run from 0 to 1. The seed fixes the run of draws; which call meets which draw still depends on timing. */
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
let state = 1;

export function setFaults(next: Faults): void {
  faults = next;
  state = next.seed ?? 1;
}

/** A 32-bit linear congruential generator; only its high bits matter here. */
export function random(): number {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

export function strikes(fault: Exclude<keyof Faults, 'seed' | 'putDelayMs' | 'brokenMethod'>, kind = 'queue'): boolean {
  if (random() >= (faults[fault] ?? 0)) return false;
  count(`fault.${kind}.${fault}`);
  return true;
}

export async function unreliably<T>(kind: 'object' | 'r2' | 'queue', call: () => Promise<T>): Promise<T> {
  const failure = (): Error => Object.assign(new Error(`Injected ${kind} fault`), { retryable: true });
  if (strikes('failBefore', kind)) throw failure();
  const result = await call();
  if (strikes('failAfter', kind)) throw failure();
  return result;
}
