import { type Clock, sleep } from '../clock.ts';
import { logFailure } from '../log.ts';
import { withRetries } from '../retry.ts';
import { idPrefix, type Visit, type VisitMessage } from './visit.ts';

const GATHER_MS = 1000;
/** A queue charges for each 64 kB. */
const MESSAGE_BYTES = 56_000;

type Send = (message: VisitMessage) => Promise<unknown>;

const PLAIN = /^[ !#-[\]-~]*$/;
/** The names and numbers of a visit as JSON. */
const FRAME_BYTES = 140;

/** Text that needs no escapes is as long as it looks, which spares most visits being serialised twice. */
function sizeOf(visit: Visit): number {
  const { code, host, ip, country, region, city, agent, referrer } = visit;
  const text = code + host + ip + country + region + city + agent + referrer;
  return PLAIN.test(text) ? FRAME_BYTES + text.length : Buffer.byteLength(JSON.stringify(visit));
}

/** Gathers an isolate's visits for a second, so that many share one queue message. */
export class VisitBuffer {
  readonly #clock: Clock;
  #visits: Visit[] = [];
  #bytes = 0;
  #dueAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Gives work that the request must keep alive past its response, if there is any. */
  add(visit: Visit, send: Send): Promise<void> | null {
    this.#visits.push(visit);
    this.#bytes += sizeOf(visit);
    if (this.#bytes >= MESSAGE_BYTES) return this.#flush(send);
    // Past that time, the request that was to send them has done so or has died.
    if (this.#clock.now() < this.#dueAt) return null;
    this.#dueAt = this.#clock.now() + GATHER_MS;
    return sleep(this.#clock, GATHER_MS).then(() => {
      this.#dueAt = 0;
      return this.#flush(send);
    });
  }

  async #flush(send: Send): Promise<void> {
    const visits = this.#visits;
    if (visits.length === 0) return;
    this.#visits = [];
    this.#bytes = 0;
    const id = idPrefix(this.#clock.now()) + crypto.randomUUID().slice(-12);
    await withRetries(() => send({ version: 1, id, visits }), this.#clock).catch((error) =>
      logFailure('visits-lost', error, { visits: visits.length }),
    );
  }
}
