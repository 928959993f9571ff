// Decodes a stream (ISO 32000, 7.4). The filters for images are missing, since no image is ever read.
import { brotliDecompressSync, constants, inflateRawSync, inflateSync } from 'node:zlib';
import { LimitError, type Meter } from '../../shared/meter.ts';
import { Lexer } from './lexer.ts';
import { asDict, type Dict, resolved } from './objects.ts';

/** zlib needs twice as much while it joins its output. */
const MAX_STREAM_BYTES = 16_000_000;
const FLUSH_MARK = Buffer.of(0, 0, 0xff, 0xff);
const NO_CHECKSUM = Buffer.alloc(4);

type Filter = (
  input: Uint8Array,
  maxOutputLength: number,
  parameters: Dict | undefined,
  onDamage: () => void,
) => Uint8Array;

/** A growing array of bytes, which throws a `RangeError` at its limit as zlib does. */
class Output {
  bytes = new Uint8Array(1024);
  length = 0;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  push(byte: number): void {
    if (this.length === this.bytes.length) {
      if (this.length >= this.#limit) throw new RangeError('too large');
      const larger = new Uint8Array(Math.min(this.length * 2, this.#limit));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes[this.length++] = byte;
  }

  finish(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }
}

/**
 * Some programs leave out the checksum, write zero for it, or only flush the stream. Any other wrong checksum, and an
 * end within a block, is damage.
 */
const flate: Filter = (input, maxOutputLength, _, onDamage) => {
  try {
    return inflateSync(input, { maxOutputLength });
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const raw = input.subarray(2);
    const isWrong = String(error).includes('data check') && !hasAtEnd(raw, NO_CHECKSUM);
    if (isWrong || isCutOff(raw, maxOutputLength)) onDamage();
    return inflateRawSync(raw, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  }
};

/** A line break may follow the mark. */
const hasAtEnd = (bytes: Uint8Array, mark: Buffer): boolean => Buffer.from(bytes.subarray(-6)).includes(mark);

function isCutOff(raw: Uint8Array, maxOutputLength: number): boolean {
  if (raw.length === 0 || hasAtEnd(raw, FLUSH_MARK)) return false;
  try {
    inflateRawSync(raw, { maxOutputLength });
    return false;
  } catch {
    return true;
  }
}

const lzw: Filter = (input, limit, parameters) => {
  const early = parameters?.number('EarlyChange') ?? 1;
  const out = new Output(limit);
  // Each entry of the table is a piece of the output so far.
  const starts: number[] = [];
  const lengths: number[] = [];
  let [bits, held, next, lastLength] = [0, 0, 258, 0];
  for (const byte of input) {
    bits = ((bits << 8) | byte) & 0xffffff;
    held += 8;
    const width = Math.min(12, 32 - Math.clz32(next + early));
    if (held < width) continue;
    held -= width;
    const code = (bits >> held) & ((1 << width) - 1);
    if (code === 257) break;
    if (code === 256) {
      [next, lastLength] = [258, 0];
      continue;
    }
    if (lastLength > 0 && next < 4096) {
      starts[next] = out.length - lastLength;
      lengths[next++] = lastLength + 1;
    }
    if (code >= next) throw new Error('an LZW code is not in its table');
    lastLength = code < 256 ? 1 : (lengths[code] as number);
    for (let at = 0; at < lastLength; at++)
      out.push(code < 256 ? code : (out.bytes[(starts[code] as number) + at] as number));
  }
  return out.finish();
};

const ascii85: Filter = (input, limit) => {
  const out = new Output(limit);
  let [group, digits] = [0, 0];
  const flush = (count: number): void => {
    for (let at = 0; at < count; at++) out.push(group >>> (24 - 8 * at));
    [group, digits] = [0, 0];
  };
  for (const byte of input.subarray(input[0] === 0x3c && input[1] === 0x7e ? 2 : 0)) {
    if (byte === 0x7e) break;
    if (byte === 0x7a) flush(4);
    else if (byte >= 0x21 && byte <= 0x75) {
      group = group * 85 + byte - 0x21;
      if (++digits === 5) flush(4);
    }
  }
  for (let at = digits; at < 5; at++) group = group * 85 + 84;
  flush(digits - 1);
  return out.finish();
};

const runLength: Filter = (input, limit) => {
  const out = new Output(limit);
  for (let at = 0; at < input.length && input[at] !== 128; at++) {
    const code = input[at] as number;
    if (code > 128) at++;
    for (let left = code > 128 ? 257 - code : code + 1; left > 0; left--) out.push(input[code > 128 ? at : ++at] ?? 0);
  }
  return out.finish();
};

const FILTERS = new Map<unknown, Filter>([
  ['FlateDecode', flate],
  ['Fl', flate],
  ['LZWDecode', lzw],
  ['ASCII85Decode', ascii85],
  ['A85', ascii85],
  ['ASCIIHexDecode', (input) => new Lexer(input).hex()],
  ['RunLengthDecode', runLength],
  ['BrotliDecode', (input, maxOutputLength) => brotliDecompressSync(input, { maxOutputLength })],
  ['Crypt', (input) => input],
]);

function predicted(type: number | undefined, left: number, up: number, corner: number): number {
  if (type !== 4) return type === 1 ? left : type === 2 ? up : type === 3 ? (left + up) >> 1 : 0;
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** Undoes PNG's predictors, which tables of cross-references use. */
function withoutPredictor(input: Uint8Array, parameters: Dict): Uint8Array {
  const pixel = Math.max(1, Math.floor(parameters.number('Colors') ?? 1));
  const width = Math.max(1, Math.floor(parameters.number('Columns') ?? 1)) * pixel;
  const out = new Uint8Array(Math.floor(input.length / (width + 1)) * width);
  for (let at = 0, from = 0; at < out.length; ) {
    const type = input[from++];
    for (let column = 0; column < width; column++, at++) {
      const left = column < pixel ? 0 : (out[at - pixel] as number);
      const up = at < width ? 0 : (out[at - width] as number);
      const corner = column < pixel || at < width ? 0 : (out[at - width - pixel] as number);
      out[at] = (input[from++] as number) + predicted(type, left, up, corner);
    }
  }
  return out;
}

export function decodeStream(raw: Uint8Array, stream: Dict, meter: Meter, onDamage: () => void): Uint8Array {
  let bytes = raw;
  const allParameters = stream.list('DecodeParms');
  for (const [index, name] of stream.list('Filter').entries()) {
    const filter = FILTERS.get(resolved(name));
    if (!filter || index > 4) throw new Error('a stream has an unknown filter');
    const parameters = asDict(allParameters[index]);
    const limit = Math.max(1, Math.min(MAX_STREAM_BYTES, meter.freeBytes));
    meter.spend(2000 + bytes.length);
    try {
      bytes = filter(bytes, limit, parameters, onDamage);
    } catch (error) {
      // Deflate unpacks a byte to at most 1,032, and the failure may have come at the very end.
      meter.spend(error instanceof RangeError ? limit : Math.min(limit, bytes.length * 1000));
      throw error instanceof RangeError ? new LimitError('it would take too much memory') : error;
    }
    if (parameters && (parameters.number('Predictor') ?? 1) >= 10) bytes = withoutPredictor(bytes, parameters);
    meter.spend(bytes.length / 2);
    // zlib gives a small result as a part of a larger buffer.
    meter.hold(bytes.buffer === raw.buffer ? 0 : bytes.buffer.byteLength);
  }
  return bytes;
}
