// When a page is ready: no request of it is open and its text has stopped changing, within bounds.
import type { PageRequest } from './request-rules.ts';

/** `patient` is for a page that still shows nothing, which can only gain by a longer wait. */
export type Patience = 'normal' | 'patient';

interface Bounds {
  /** The least time with no change. */
  quietMs: number;
  /** A timer that is set for longer is not waited for. */
  timerMs: number;
  /** A request that stays open for longer, while nothing else happens, is taken for a long poll. */
  openMs: number;
}

export const BOUNDS: Record<Patience, Bounds> = {
  normal: { quietMs: 40, timerMs: 1500, openMs: 5000 },
  patient: { quietMs: 700, timerMs: 5000, openMs: Infinity },
};
/** Text that keeps changing with no request behind it is a ticker or an animation. */
const MAX_CHANGING_MS = 5000;
/** Digits that change again this soon are a number that counts up, and no clock. */
const COUNTING_MS = 500;
/** A page that repeats a request this often is polling. */
const POLL_COUNT = 3;

/** What the page says of itself. */
export interface PageState {
  textHash: number;
  digitsHash: number;
  /** The delay of its slowest timer that is worth waiting for. */
  timerMs: number;
  isLoaded: boolean;
  /** It has asked for a script or data, and has no response yet. */
  isWaiting: boolean;
  /** It shows nothing that happened after this time. */
  askedAt: number;
}

export class Polls {
  readonly #asked = new Map<string, number>();

  /** Counts a request, and says whether it is a poll by now. Polls often differ by a time. */
  count({ url, postDataEntries }: PageRequest['request']): boolean {
    const key = `${url} ${postDataEntries?.[0]?.bytes ?? ''}`.replace(/\d[\d.]{9,}/g, '');
    const count = (this.#asked.get(key) ?? 0) + 1;
    this.#asked.set(key, count);
    return count >= POLL_COUNT;
  }
}

export class Activity {
  #polls = new Polls();
  #open = 0;
  #requestedAt: number;
  #changedAt: number;
  #textHash: number | undefined;
  #digits = { hash: Number.NaN, changedAt: 0, seenAt: Infinity, isCounting: false };

  constructor(now: number) {
    this.#requestedAt = now;
    this.#changedAt = now;
  }

  /** Something was done to the page, so what it asks for now is an answer to that. */
  restart(now: number): void {
    this.#polls = new Polls();
    this.#requestedAt = now;
  }

  /** Gives the function to call when the request has ended, or null for a poll. */
  startRequest(request: PageRequest['request'], now: number): ((endedAt: number) => void) | null {
    if (this.#polls.count(request)) return null;
    this.#open++;
    this.#requestedAt = now;
    return (endedAt) => {
      this.#open--;
      this.#requestedAt = endedAt;
    };
  }

  isSettled(page: PageState, patience: Patience, now: number): boolean {
    const { textHash, timerMs, isLoaded, isWaiting, askedAt } = page;
    this.#watchDigits(page.digitsHash, textHash === this.#textHash, now);
    const { quietMs, openMs } = BOUNDS[patience];
    if (textHash !== this.#textHash) this.#changedAt = now;
    this.#textHash = textHash;
    if (this.#open > 0 || isWaiting || !isLoaded) return isLoaded && now - this.#requestedAt > openMs;
    if (now - this.#requestedAt > MAX_CHANGING_MS + timerMs) return true;
    if (this.#digits.isCounting && now - this.#digits.changedAt < COUNTING_MS) return false;
    // A timer that has had time to fire, and has changed nothing, is a poll or a clock.
    return askedAt - Math.max(this.#changedAt, this.#requestedAt) >= quietMs + 1.2 * timerMs;
  }

  /** Digits that come with other text are no count. */
  #watchDigits(hash: number, isAlone: boolean, now: number): void {
    const { hash: before, changedAt, seenAt } = this.#digits;
    if (hash === before) this.#digits.seenAt = now;
    else this.#digits = { hash, changedAt: now, seenAt: now, isCounting: isAlone && seenAt - changedAt < COUNTING_MS };
  }
}
