import type { Endpoint } from './network.ts';
import { Process } from './process.ts';
import type { Time } from './time.ts';

type Objects = Map<string, Uint8Array>;

/** R2. It never loses an object, but it is reached over the network like all else. */
export class Bucket implements Endpoint<Objects> {
  readonly name = 'r2';
  readonly objects: Objects = new Map();
  readonly #process: Process;

  constructor(time: Time) {
    this.#process = new Process(this.name, time);
  }

  reach(): { process: Process; service: Objects } {
    return { process: this.#process, service: this.objects };
  }
}
