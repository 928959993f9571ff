/** The one source of chance in a run: a Weyl sequence through the MurmurHash3 finaliser. */
export class Random {
  #state: number;
  #ids = 0;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  #next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.#next() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.#next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  newId = (): string => `id${++this.#ids}`;
}
