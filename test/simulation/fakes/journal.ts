import { createHash } from 'node:crypto';
import { START, type Time } from './time.ts';

/** An error that the simulation made on purpose. Any other is a bug. */
export function fault(text: string): Error {
  return new Error(`simulated: ${text}`);
}

export function isFault(error: unknown): boolean {
  return String(error).includes('simulated: ');
}

/** What happened in a run. Two runs are the same if their digests are. */
export class Journal {
  /** How often each fault struck and each rare path was taken. */
  readonly counts: Record<string, number> = {};
  /** Errors that no fault explains. */
  readonly surprises: unknown[] = [];
  readonly #hash = createHash('sha256');
  readonly #time: Time;
  readonly #print: ((line: string) => void) | undefined;

  constructor(time: Time, print?: (line: string) => void) {
    this.#time = time;
    this.#print = print;
  }

  note(text: string, detail?: unknown): void {
    const line = `${this.#time.now() - START} ${text}`;
    this.#hash.update(line);
    this.#print?.(detail === undefined ? line : `${line} ${JSON.stringify(detail).slice(0, 300)}`);
  }

  count(kind: string, subject: string): void {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    this.note(`! ${kind}: ${subject}`);
  }

  digest(): string {
    return this.#hash.digest('hex').slice(0, 16);
  }
}
