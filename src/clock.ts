/** Time is handed in, so that a simulation can run the same code on a clock of its own. */
export interface Clock {
  now(): number;
  /** Calls back once, and returns the function that cancels the call. */
  after(ms: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** A condition variable: waiters wake when it is rung, or when their time is up. */
export class Bell {
  readonly #clock: Clock;
  readonly #waiters = new Set<() => void>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  wait(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.#waiters.delete(wake);
        resolve();
      };
      const cancel = this.#clock.after(ms, wake);
      this.#waiters.add(wake);
    });
  }

  ring(): void {
    for (const wake of [...this.#waiters]) wake();
  }
}
