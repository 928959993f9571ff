// workerd undoes "gzip" and "br", which is all that we ask for. Some servers send other codings all the same.
import { gunzipSync, inflateRawSync, inflateSync, zstdDecompressSync } from 'node:zlib';

type Decoder = (body: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

function startsWith(body: Uint8Array, ...magic: number[]): boolean {
  return magic.every((byte, at) => body[at] === byte);
}

function decoderOf(body: Uint8Array, codings: string): Decoder | null {
  if (startsWith(body, 0x1f, 0x8b) && /x-gzip|,/.test(codings)) return gunzipSync;
  if (startsWith(body, 0x28, 0xb5, 0x2f, 0xfd) && codings.includes('zstd')) return zstdDecompressSync;
  if (!codings.includes('deflate') || body.length === 0) return null;
  const [first = 0, second = 0] = body;
  return (first & 0x0f) === 8 && (first * 256 + second) % 31 === 0 ? inflateSync : inflateRawSync;
}

/** Whether the runtime has undone the coding, or there was none. */
export const isDecoded = (header: string | null): header is null | 'gzip' | 'br' =>
  header === null || header === 'gzip' || header === 'br';

/** The body with any coding that is left undone; null if that is over `maxBytes`. Throws if it is damaged. */
export function withoutCodings(body: Uint8Array, header: string | null, maxBytes: number): Uint8Array | null {
  if (isDecoded(header)) return body;
  const isGzip = /^gzip$/i.test(header) && startsWith(body, 0x1f, 0x8b);
  const decode = isGzip ? gunzipSync : decoderOf(body, header.toLowerCase());
  try {
    return decode ? decode(body, { maxOutputLength: maxBytes }) : body;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw new Error(`the body is not valid ${header.slice(0, 40)}`);
  }
}
