// The objects that a PDF is made of (ISO 32000, 7.3). A name is a plain string.

export type Value = undefined | boolean | number | string | PdfString | Value[] | Dict | Ref;

/** PDFDocEncoding from 0x80 to 0xa0, where it differs from Latin-1. */
const DOC_ENCODING = '•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €';
const MAX_TEXT_BYTES = 20_000;

export class PdfString {
  #bytes: Uint8Array;
  #decrypt: ((bytes: Uint8Array) => Uint8Array) | undefined;

  constructor(bytes: Uint8Array, decrypt?: (bytes: Uint8Array) => Uint8Array) {
    this.#bytes = bytes;
    this.#decrypt = decrypt;
  }

  /** Most strings of a file are never looked at, so each is decrypted when it is. */
  get bytes(): Uint8Array {
    this.#bytes = this.#decrypt?.(this.#bytes) ?? this.#bytes;
    this.#decrypt = undefined;
    return this.#bytes;
  }

  /** For a string that is meant for people, as opposed to one that is shown in a font. */
  get text(): string {
    const bytes = this.bytes.subarray(0, MAX_TEXT_BYTES);
    const encoding = { 65279: 'utf-16be', 65534: 'utf-16le', 61371: 'utf-8' }[((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0)];
    if (encoding) return new TextDecoder(encoding).decode(bytes);
    return Array.from(bytes, (byte) => DOC_ENCODING[byte - 0x80] ?? String.fromCharCode(byte)).join('');
  }
}

export interface ObjectSource {
  object(number: number): Value;
}

export class Ref {
  readonly number: number;
  readonly source: ObjectSource | undefined;

  constructor(number: number, source: ObjectSource | undefined) {
    this.number = number;
    this.source = source;
  }
}

export function resolved(value: Value): Value {
  let found = value;
  for (let hops = 0; found instanceof Ref && hops < 8; hops++) found = found.source?.object(found.number);
  return found;
}

export const numberOf = (value: Value): number => (typeof value === 'number' ? value : 0);

export function asDict(value: Value): Dict | undefined {
  const found = resolved(value);
  return found instanceof Dict ? found : undefined;
}

/** A dictionary or a stream. Each getter follows references, and takes a value of another type for a missing one. */
export class Dict {
  readonly entries = new Map<string, Value>();
  /** For a stream: gives its decoded bytes, which count against the meter at each call. */
  read: (() => Uint8Array) | undefined;

  get(key: string): Value {
    return resolved(this.entries.get(key));
  }

  dict(key: string): Dict | undefined {
    return asDict(this.entries.get(key));
  }

  name(key: string): string | undefined {
    const value = this.get(key);
    return typeof value === 'string' ? value : undefined;
  }

  number(key: string): number | undefined {
    const value = this.get(key);
    return typeof value === 'number' ? value : undefined;
  }

  string(key: string): PdfString | undefined {
    const value = this.get(key);
    return value instanceof PdfString ? value : undefined;
  }

  /** A single value counts as a list of one. References in the list are not followed. */
  list(key: string): Value[] {
    const value = this.get(key);
    return Array.isArray(value) ? value : value === undefined ? [] : [this.entries.get(key)];
  }

  /** At most the first `count`. */
  numbers(key: string, count: number): number[] {
    return this.list(key).slice(0, count).map(resolved).map(numberOf);
  }
}
