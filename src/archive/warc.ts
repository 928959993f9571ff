// WARC 1.1 records, each a gzip member of its own, so that one page of a pack is one range read.
import { Buffer } from 'node:buffer';
import { constants, crc32, createGzip, deflateRawSync, gunzipSync, gzipSync, type ZlibOptions } from 'node:zlib';
import type { Extracted } from '../content/extract/extract.ts';
import { escapeBytes } from '../content/url/spelling.ts';
import { VERSION } from '../platform/version.ts';
import { HEADER_NAME } from '../protocol/headers.ts';
import { isLongText, jsonPieces } from './long-text.ts';

export type ArchivedPage = {
  url: string;
  fetchedAt: number;
  status: number;
  statusText: string;
  headers: Iterable<[string, string]>;
  /** With any content coding already undone. */
  body: Uint8Array;
  /** Of the body, in hex. */
  sha256: string;
};

export type ArchivedResponse = { url: string; status: number; headers: Headers; body: Uint8Array };

const PACK_VERSION = 1;
const BLANK_LINE = '\r\n\r\n';
const MIN_GZIP_CHUNK_BYTES = 4096;
/** A larger body is compressed in pieces of this size. */
const PIECE_BYTES = 1_048_576;
/** A smaller body is compressed in less time than handing it to another thread takes. */
const BACKGROUND_BYTES = 16_384;
/** Deflate, with no name and no time. */
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
/** The first three describe the bytes on the wire, not the stored body; cookies can be secrets. */
const DROPPED_HEADER = /^(?:content-encoding|transfer-encoding|content-length|set-cookie2?)$/i;

/** One line of ASCII, the rest percent-encoded: runtimes and WARC readers disagree on any other byte in a header. */
function headerText(text: string): string {
  return text.replace(/[^\t -~]+/g, (run) => escapeBytes(Buffer.from(run)));
}

/** `fields` and `blockHead` are ASCII. */
function recordHead(type: string, time: number, fields: string, blockHead: string, bodyBytes: number): string {
  return (
    `WARC/1.1\r\nWARC-Type: ${type}\r\nWARC-Record-ID: <urn:uuid:${crypto.randomUUID()}>\r\n` +
    `WARC-Date: ${new Date(time).toISOString()}\r\n${fields}` +
    `Content-Length: ${blockHead.length + bodyBytes}${BLANK_LINE}${blockHead}`
  );
}

/** One gzip member in pieces, with no whole copy of the body. Flushed deflate streams, joined, are one stream. */
function gzipInPieces(head: string, body: Iterable<Uint8Array | string>): Uint8Array[] {
  const pieces: Uint8Array[] = [GZIP_HEADER];
  let checksum = 0;
  let length = 0;
  const add = (input: Uint8Array | string, finishFlush: number): void => {
    const bytes = typeof input === 'string' ? Buffer.from(input) : input;
    checksum = crc32(bytes, checksum);
    length += bytes.length;
    pieces.push(deflateRawSync(bytes, { level: 1, finishFlush }));
  };
  add(head, constants.Z_SYNC_FLUSH);
  for (const input of body) add(input, constants.Z_SYNC_FLUSH);
  add(BLANK_LINE, constants.Z_FINISH);
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(checksum, 0);
  trailer.writeUInt32LE(length, 4);
  return [...pieces, trailer];
}

function* piecesOf(body: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < body.length; at += PIECE_BYTES) yield body.subarray(at, at + PIECE_BYTES);
}

/** What gzip needs to make one member of a record. The body is copied once. */
function gzipArguments(head: string, body: Uint8Array): [Uint8Array, ZlibOptions] {
  const bytes = Buffer.allocUnsafe(head.length + body.length + BLANK_LINE.length);
  bytes.write(head, 0, 'latin1');
  bytes.set(body, head.length);
  bytes.write(BLANK_LINE, head.length + body.length, 'latin1');
  // Most pages compress into one chunk of this size, which spares zlib from joining several.
  const chunkSize = MIN_GZIP_CHUNK_BYTES + (bytes.length >> 2);
  // Clearing zlib's tables takes longer than compressing a small page, so they are no larger than it needs.
  const windowBits = Math.max(9, Math.min(15, 32 - Math.clz32(bytes.length)));
  return [bytes, { level: 1, chunkSize, windowBits, memLevel: windowBits - 7 }];
}

/** Its headers describe the body as it is stored. */
function responseHead(page: ArchivedPage): string {
  let http = `HTTP/1.1 ${page.status} ${headerText(page.statusText)}\r\n`;
  for (const [name, value] of page.headers) {
    if (HEADER_NAME.test(name) && !DROPPED_HEADER.test(name)) http += `${name}: ${headerText(value)}\r\n`;
  }
  http += `content-length: ${page.body.length}${BLANK_LINE}`;
  const uri = headerText(page.url).replaceAll(' ', '%20');
  const fields =
    `WARC-Target-URI: ${uri}\r\nWARC-Payload-Digest: sha256:${page.sha256}\r\n` +
    'Content-Type: application/http; msgtype=response\r\n';
  return recordHead('response', page.fetchedAt, fields, http, page.body.length);
}

/** The pieces of the record of one fetched page. */
export function responseRecord(page: ArchivedPage): Uint8Array[] {
  const head = responseHead(page);
  const { body } = page;
  return body.length > PIECE_BYTES ? gzipInPieces(head, piecesOf(body)) : [gzipSync(...gzipArguments(head, body))];
}

/** zlib's own `gzip` goes to its thread twice, once for the bytes and once for their end. */
function gzipInBackground(bytes: Uint8Array, options: ZlibOptions): Promise<Uint8Array[]> {
  const pieces: Uint8Array[] = [];
  const stream = createGzip({ ...options, flush: constants.Z_FINISH }).on('data', (piece) => pieces.push(piece));
  return new Promise((resolve, reject) => {
    stream.on('error', reject).write(bytes, () => {
      resolve(pieces);
      stream.close();
    });
  });
}

/** Like `responseRecord`, but zlib compresses on a thread of its own. That gains nothing in a Worker, which has none. */
export async function responseRecordInBackground(page: ArchivedPage): Promise<Uint8Array[]> {
  if (page.body.length < BACKGROUND_BYTES) return responseRecord(page);
  return gzipInBackground(...gzipArguments(responseHead(page), page.body));
}

function record(type: string, time: number, fields: string, body: Uint8Array): Uint8Array {
  return gzipSync(...gzipArguments(recordHead(type, time, fields, '', body.length), body));
}

function fieldsAbout(url: string, contentType: string): string {
  return `WARC-Target-URI: ${headerText(url).replaceAll(' ', '%20')}\r\nContent-Type: ${contentType}\r\n`;
}

/** What was extracted from the page at `url`. */
export function extractedRecord(url: string, extracted: MetadataRecord, now: number): Uint8Array {
  const fields = fieldsAbout(url, 'application/json');
  if (!isLongText(extracted.article?.text) && !isLongText(extracted.article?.markdown))
    return record('metadata', now, fields, Buffer.from(JSON.stringify(extracted)));
  let bytes = 0;
  for (const piece of jsonPieces(extracted)) bytes += Buffer.byteLength(piece);
  return Buffer.concat(gzipInPieces(recordHead('metadata', now, fields, '', bytes), jsonPieces(extracted)));
}

/** The DOM that a browser made of the page. It directly follows the page's response. */
export function renderedRecord(url: string, dom: Uint8Array, now: number): Uint8Array {
  return record('conversion', now, fieldsAbout(url, 'text/html; charset=utf-8'), dom);
}

export function screenshotRecord(url: string, image: Uint8Array, now: number): Uint8Array {
  return record('resource', now, fieldsAbout(`urn:screenshot:${url}`, 'image/png'), image);
}

/** What was extracted from a page or, in a record of their own, the links of a file. */
export type MetadataRecord = Extracted & { links?: string[] };

/** The record that opens a WARC file and says what wrote it. */
export function warcinfoRecord(filename: string, now: number): Uint8Array {
  const fields = `WARC-Filename: ${headerText(filename)}\r\nContent-Type: application/warc-fields\r\n`;
  const info = `software: Skein/${VERSION}\r\nformat: WARC File Format 1.1\r\nskein-pack-version: ${PACK_VERSION}\r\n`;
  return record('warcinfo', now, fields, Buffer.from(info));
}

function readHead(bytes: Buffer, start: number): { firstLine: string; fields: [string, string][]; end: number } {
  const blank = bytes.indexOf(BLANK_LINE, start, 'latin1');
  if (blank < 0) throw new Error('The WARC record is damaged: its headers do not end');
  const [firstLine = '', ...lines] = bytes.toString('latin1', start, blank).split('\r\n');
  const fields = lines.map((line): [string, string] => {
    const colon = line.indexOf(':');
    return [line.slice(0, colon), line.slice(colon + 2)];
  });
  return { firstLine, fields, end: blank + BLANK_LINE.length };
}

/** What a record holds between its headers and its end. */
export function readRecordBlock(member: Uint8Array): Buffer {
  const bytes = gunzipSync(member);
  return bytes.subarray(readHead(bytes, 0).end, -BLANK_LINE.length);
}

export function readExtractedRecord(member: Uint8Array): MetadataRecord {
  return JSON.parse(readRecordBlock(member).toString());
}

/**
 * Reads back what `responseRecord` wrote, with the rendered DOM as the body if one follows. Further responses are the
 * later pages of its story. Throws on anything else.
 */
export function readResponseRecord(member: Uint8Array): ArchivedResponse & { later?: ArchivedResponse[] } {
  const bytes = gunzipSync(member);
  const responses: ArchivedResponse[] = [];
  for (let at = 0; at === 0 || at < bytes.length; ) {
    const warc = readHead(bytes, at);
    const fields = new Map(warc.fields);
    const [url, type, last] = [fields.get('WARC-Target-URI'), fields.get('WARC-Type'), responses.at(-1)];
    if (url === undefined || (type !== 'response' && !(last && type === 'conversion')))
      throw new Error('Not a WARC response record');
    const end = warc.end + Number(fields.get('Content-Length'));
    at = end + BLANK_LINE.length;
    if (end < warc.end || bytes.toString('latin1', end, at) !== BLANK_LINE)
      throw new Error('The WARC record is damaged: its length is wrong');
    if (last && type === 'conversion') last.body = bytes.subarray(warc.end, end);
    else {
      const http = readHead(bytes, warc.end);
      const status = Number(http.firstLine.split(' ')[1]);
      responses.push({ url, status, headers: new Headers(http.fields), body: bytes.subarray(http.end, end) });
    }
  }
  const [first, ...later] = responses as [ArchivedResponse, ...ArchivedResponse[]];
  return later.length > 0 ? { ...first, later } : first;
}
