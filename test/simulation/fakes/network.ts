import { fault, isFault, type Journal } from './journal.ts';
import type { Process } from './process.ts';
import type { Random } from './random.ts';
import type { Time } from './time.ts';

/** Longer than a lease, and than it takes to be declared dead. */
const LONGEST_DELAY_MS = 8000;

export interface Endpoint<Service> {
  name: string;
  /** Starts it if it is not running. */
  reach(): { process: Process; service: Service };
}

/** Calls between processes. Each request and each reply meets its own fate, so they also overtake each other. */
export class Network {
  /** The chance of each mishap, for each message. */
  rates = { lost: 0, repeated: 0, delayed: 0 };
  /** Names of those that can neither call nor be called. */
  readonly cutOff = new Set<string>();
  readonly #time: Time;
  readonly #random: Random;
  readonly #journal: Journal;
  readonly #delayed = new Set<() => void>();

  constructor(time: Time, random: Random, journal: Journal) {
    this.#time = time;
    this.#random = random;
    this.#journal = journal;
  }

  /** Whatever is held up arrives now. */
  heal(): void {
    this.rates = { lost: 0, repeated: 0, delayed: 0 };
    this.cutOff.clear();
    for (const arrive of this.#delayed) this.#time.after(0, arrive);
  }

  #strikes(mishap: keyof Network['rates'], what: string, label: string): boolean {
    const strikes = this.#random.chance(this.rates[mishap]);
    if (strikes) this.#journal.count(`${what} ${mishap}`, label);
    return strikes;
  }

  #hold(ms: number, then: () => void): void {
    const arrive = (): void => void (this.#delayed.delete(arrive) && then());
    this.#delayed.add(arrive);
    this.#time.after(ms, arrive);
  }

  #travel(what: string, label: string, then: () => void): void {
    if (this.#strikes('delayed', what, label)) this.#hold(this.#random.between(20, LONGEST_DELAY_MS), then);
    else this.#time.after(this.#random.between(1, 15), then);
  }

  /** A loss shows as an error, sooner or later. So does the death of the callee. */
  call<Service, Result>(
    from: Process,
    to: Endpoint<Service>,
    method: string,
    handle: (service: Service) => Result | Promise<Result>,
  ): Promise<Result> {
    const label = `${from.name} > ${to.name} ${method}`;
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const send = (what: string, then: () => void): void => {
      if (this.cutOff.has(from.name) || this.cutOff.has(to.name) || this.#strikes('lost', what, label)) {
        const noticeMs = this.#random.between(1, this.#random.pick([20, 2000]));
        this.#hold(noticeMs, () => from.run(() => reject(fault(`a ${what} was lost`))));
      } else this.#travel(what, label, then);
    };
    const serve = (reply: (settle: () => void) => void): void => {
      const { process, service } = to.reach();
      const onDeath = (): void => reply(() => reject(fault(`${to.name} was reset`)));
      process.onDeath.add(onDeath);
      process.run(async () => {
        try {
          const result = structuredClone(await handle(service));
          this.#journal.note(label, result);
          reply(() => resolve(result));
        } catch (error) {
          if (!isFault(error)) this.#journal.surprises.push(error);
          reply(() => reject(error));
        }
        process.onDeath.delete(onDeath);
      });
    };
    send('request', () => serve((settle) => send('reply', () => from.run(settle))));
    if (this.#strikes('repeated', 'request', label)) {
      this.#hold(this.#random.between(1, this.#random.pick([30, LONGEST_DELAY_MS])), () => serve(() => {}));
    }
    return promise;
  }
}
