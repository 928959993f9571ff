import { codeAt, isCapital } from '../../html/characters.ts';

/** Looks up a stretch of a text without cutting it out, which would cost far more than the lookup. Keys are ASCII. */
export class Trie {
  /** The bits of the key that ends here, or 0. */
  bits = 0;
  readonly #next = new Map<number, Trie>();

  /** The keys must be in lower case. */
  constructor(entries: Iterable<[key: string, bits: number]> = []) {
    for (const [key, bits] of entries) this.#add(key, bits);
  }

  /** The keys that go on with the text between `from` and `to`, in which capital letters count as small ones. */
  after(text: string, from: number, to: number): Trie | undefined {
    let node: Trie | undefined = this;
    for (let at = from; node !== undefined && at < to; at++) {
      const code = codeAt(text, at);
      node = node.#next.get(isCapital(code) ? code | 0x20 : code);
    }
    return node;
  }

  #add(key: string, bits: number): void {
    if (key === '') this.bits |= bits;
    else {
      const next = this.#next.get(codeAt(key, 0)) ?? new Trie();
      this.#next.set(codeAt(key, 0), next);
      next.#add(key.slice(1), bits);
    }
  }
}
