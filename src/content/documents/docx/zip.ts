// The files of a ZIP archive, each unpacked a piece at a time.
import { crc32, createInflateRaw } from 'node:zlib';
import { bufferOf } from '../../html/charset.ts';

const PIECE_BYTES = 65_536;
const MAX_ENTRIES = 65_535;
const ENTRY = 0x02014b50;
const IN_ZIP64 = 0xffffffff;

interface Entry {
  isDeflated: boolean;
  /** Of its local header. */
  offset: number;
  packedBytes: number;
  checksum: number;
}

/** A value that is too large for its field is in the entry's ZIP64 field, which holds only such values, in order. */
function wideValues(extra: Buffer, values: number[]): number[] {
  let at = 0;
  while (at < extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  return values.map((value) => {
    if (value !== IN_ZIP64) return value;
    at += 8;
    return extra.readUIntLE(at - 4, 6);
  });
}

function* piecesOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

export class Zip {
  /** Whether a file that was read has failed its checksum. */
  isDamaged = false;
  readonly #bytes: Buffer;
  readonly #entries = new Map<string, Entry>();

  /** Throws if its directory is missing or damaged. */
  constructor(body: Uint8Array) {
    const bytes = bufferOf(body);
    const end = bytes.lastIndexOf('PK\x05\x06', undefined, 'latin1');
    let at = bytes.readUInt32LE(end < 0 ? -1 : end + 16);
    if (at === IN_ZIP64) at = bytes.readUIntLE(bytes.readUIntLE(end - 12, 6) + 48, 6);
    for (let count = 0; count < MAX_ENTRIES && bytes.readUInt32LE(at) === ENTRY; count++) {
      const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
      const extraEnd = nameEnd + bytes.readUInt16LE(at + 30);
      const stated = [24, 20, 42].map((field) => bytes.readUInt32LE(at + field));
      const [, packedBytes = 0, offset = 0] = stated.includes(IN_ZIP64)
        ? wideValues(bytes.subarray(nameEnd, extraEnd), stated)
        : stated;
      const name = bytes
        .toString('utf8', at + 46, Math.min(nameEnd, at + 146))
        .replaceAll('\\', '/')
        .toLowerCase();
      if (/\.(?:xml|rels)$/.test(name))
        this.#entries.set(name, {
          isDeflated: bytes.readUInt16LE(at + 10) !== 0,
          offset,
          packedBytes,
          checksum: bytes.readUInt32LE(at + 16),
        });
      at = extraEnd + bytes.readUInt16LE(at + 32);
    }
    this.#bytes = bytes;
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase());
  }

  /** Gives nothing for a file that is missing. Throws where it is damaged. */
  async *read(name: string): AsyncGenerator<Uint8Array> {
    const entry = this.#entries.get(name.toLowerCase());
    if (!entry) return;
    const { offset, packedBytes, isDeflated, checksum } = entry;
    const start = offset + 30 + this.#bytes.readUInt16LE(offset + 26) + this.#bytes.readUInt16LE(offset + 28);
    const packed = this.#bytes.subarray(start, start + packedBytes);
    let found = 0;
    for await (const piece of isDeflated
      ? createInflateRaw({ chunkSize: PIECE_BYTES }).end(packed)
      : piecesOf(packed)) {
      found = crc32(piece, found);
      yield piece;
    }
    this.isDamaged ||= found !== checksum;
  }
}
