// A PDF's numbered objects. Each is parsed when it is first asked for, and is kept until `dropCaches`.
import { bufferOf } from '../../../html/charset.ts';
import { LimitError, type Meter } from '../../shared/meter.ts';
import type { Encryption } from './encryption.ts';
import { decodeStream } from './filters.ts';
import { END, isSpace, KEYWORD, Lexer } from './lexer.ts';
import { asDict, Dict, type ObjectSource, type Value } from './objects.ts';

const MAX_OBJECTS = 1_000_000;
/** The place of an object that was deleted. No object starts within the file's first bytes. */
export const FREE = 1;

interface ObjectStream {
  bytes: Uint8Array;
  offsets: Map<number, number>;
}

export class ObjectStore implements ObjectSource {
  readonly bytes: Buffer;
  readonly meter: Meter;
  encryption: Encryption | undefined;
  /** Whether a stream that was read gave bytes that may not be those which were written. */
  hasDamagedStream = false;
  readonly #onDamage = (): void => {
    this.hasDamagedStream = true;
  };
  /** By object number: its offset in the file, minus the number of the object stream that holds it, or 0. */
  #places = new Int32Array(1024);
  readonly #objects = new Map<number, Value>();
  readonly #objectStreams = new Map<number, ObjectStream>();
  readonly #parsing = new Set<number>();

  constructor(bytes: Uint8Array, meter: Meter) {
    this.bytes = bufferOf(bytes);
    this.meter = meter;
  }

  /** Above every object's number. */
  get size(): number {
    return this.#places.length;
  }

  placeOf(number: number): number {
    return this.#places[number] ?? 0;
  }

  place(number: number, place: number): void {
    if (!(number >= 0 && number < MAX_OBJECTS)) return;
    if (number >= this.#places.length) {
      const larger = new Int32Array(Math.min(MAX_OBJECTS, Math.floor(number) * 2));
      larger.set(this.#places);
      this.#places = larger;
    }
    this.#places[number] = place;
  }

  dropCaches(): void {
    this.#objects.clear();
    this.#objectStreams.clear();
    this.meter.releaseAll();
  }

  /** Undefined for one that is missing. Throws if it is not where the file says. */
  object(number: number): Value {
    const place = this.placeOf(number);
    this.meter.spend(4);
    if (this.#objects.has(number) || place === 0 || place === FREE) return this.#objects.get(number);
    // A stream's length or filter may refer to the stream itself.
    if (this.#parsing.has(number) || this.#parsing.size > 20) return undefined;
    this.#parsing.add(number);
    try {
      const value = place > 0 ? this.objectAt(place, number) : this.#packedObject(number, -place);
      this.#objects.set(number, value);
      return value;
    } finally {
      this.#parsing.delete(number);
    }
  }

  /** Counts the time and memory of what `read` takes from a lexer, whether or not that ends well. */
  parse<Result>(bytes: Uint8Array, at: number, read: (lexer: Lexer) => Result): Result {
    const lexer = new Lexer(bytes, at, this);
    try {
      return read(lexer);
    } finally {
      this.meter.spend(100 + 2 * Math.max(0, lexer.at - at));
      this.meter.hold(lexer.weight + 50);
    }
  }

  objectAt(offset: number, expected?: number): Value {
    return this.parse(this.bytes, offset, (lexer) => {
      const [number, generation] = lexer.values() as [number, number];
      // Some programs write nothing between the keyword and a number.
      if (!lexer.keyword.startsWith('obj') || (expected ?? number) !== number)
        throw new Error('an object is not where the file says');
      lexer.at -= lexer.keyword.length - 3;
      const { encryption } = this;
      lexer.decrypt = encryption && ((bytes) => encryption.string(bytes, number, generation));
      const [value] = lexer.values();
      if (value instanceof Dict && lexer.keyword === 'stream') {
        const { at } = lexer;
        value.read = () => {
          const raw = this.#rawStream(at, value.number('Length') ?? -1);
          if (!encryption) return decodeStream(raw, value, this.meter, this.#onDamage);
          this.meter.spend(5000 + raw.length);
          this.meter.hold(raw.length);
          return decodeStream(encryption.stream(raw, number, generation), value, this.meter, this.#onDamage);
        };
      }
      return value;
    });
  }

  /** The objects in an object stream, with their offsets in its decoded bytes. */
  objectStream(number: number): ObjectStream {
    const known = this.#objectStreams.get(number);
    if (known) return known;
    const stream = asDict(this.object(number));
    if (!stream?.read) throw new Error('an object stream is missing');
    const bytes = stream.read();
    const first = stream.number('First') ?? 0;
    const pairs = this.parse(bytes.subarray(0, first), 0, (lexer) => lexer.values()) as number[];
    const offsets = new Map<number, number>();
    for (let at = 0; at + 1 < pairs.length; at += 2) offsets.set(pairs[at] as number, first + Number(pairs[at + 1]));
    this.#objectStreams.set(number, { bytes, offsets });
    return { bytes, offsets };
  }

  #packedObject(number: number, holder: number): Value {
    const { bytes, offsets } = this.objectStream(holder);
    const value = this.parse(bytes, offsets.get(number) || bytes.length, (lexer) => lexer.next());
    return value === KEYWORD || value === END ? undefined : value;
  }

  /** The stated length is often wrong, so it counts only if the stream's end is there. */
  #rawStream(afterKeyword: number, length: number): Uint8Array {
    const { bytes } = this;
    let start = afterKeyword;
    for (const byte of [0x20, 0x0d, 0x0a]) if (bytes[start] === byte) start++;
    let after = start + length;
    while (isSpace(bytes[after]) && after < start + length + 4) after++;
    if (length >= 0 && bytes.toString('latin1', after, after + 9) === 'endstream')
      return bytes.subarray(start, start + length);
    const end = bytes.indexOf('endstream', start, 'latin1');
    this.meter.spend(((end < 0 ? bytes.length : end) - start) / 2);
    return bytes.subarray(start, end < 0 ? bytes.length : end);
  }
}

/** The result of `read`, or undefined if the file is damaged there. A limit still ends the work. */
export function unlessDamaged<Result>(read: () => Result, meter: Meter): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof LimitError) throw error;
    // Making an error takes this long.
    meter.spend(1000);
    return undefined;
  }
}
