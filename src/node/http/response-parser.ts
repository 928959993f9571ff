// Reads one HTTP/1 response as its bytes arrive. Like a browser, it accepts sloppy lines, but no doubtful length.

import { HEADER_NAME } from '../../protocol/headers.ts';

export interface ResponseHead {
  status: number;
  statusText: string;
  /** Names are in lower case, and values are their bytes read as Latin-1. */
  fields: [string, string][];
}

/** The most that a response's heads, a chunk's size line or its trailers may take. */
export const MAX_HEAD_BYTES = 131_072;

const LF = 10;
const CR = 13;
const STATUS_LINE = /^HTTP\/(\d(?:\.\d)?) +([1-9]\d\d)(?:[ \t]+(.*))?$/is;
const MAY_BE_STATUS = /^(?:\r?$|H(?:T(?:TP?)?)?$|HTTP\/)/i;
const CHUNK_SIZE = /^[ \t]*0*([\da-f]{1,12})[ \t]*(?:;|$)/i;
const NO_BYTES = Buffer.alloc(0);

type State = 'status' | 'fields' | 'body' | 'chunk-size' | 'chunk' | 'chunk-end' | 'trailers' | 'until-close' | 'done';

function malformed(why: string): Error {
  return new Error(`its answer is not valid HTTP: ${why}`);
}

function isBlank(code: number): boolean {
  return code === 32 || code === 9;
}

/** `trim` would also take the byte A0, which can end a character of UTF-8. */
function trimmed(line: string, from: number): string {
  let [start, end] = [from, line.length];
  while (start < end && isBlank(line.charCodeAt(start))) start++;
  while (end > start && isBlank(line.charCodeAt(end - 1))) end--;
  return line.slice(start, end);
}

/** The items of a header that holds a list, in lower case. */
export function fieldItems({ fields }: ResponseHead, name: string): string[] {
  const items: string[] = [];
  for (const field of fields) {
    if (field[0] === name) for (const item of field[1].split(',')) items.push(item.trim().toLowerCase());
  }
  return items;
}

export class ResponseParser {
  /** Set once the final head is whole. Interim responses, such as 103, are passed over. */
  head: ResponseHead | undefined;
  /** Whether the connection may carry another request once this response is done. */
  isReusable = false;
  readonly #isHeadRequest: boolean;
  #state: State = 'status';
  #partial: ResponseHead = { status: 0, statusText: '', fields: [] };
  #version = 0;
  /** The start of a line whose end has not arrived. */
  #line = '';
  /** The bytes in lines since the last byte of the body. */
  #lineBytes = 0;
  /** What is still to come of the body or the chunk. */
  #leftBytes = 0;

  constructor(method: string) {
    this.#isHeadRequest = method === 'HEAD';
  }

  get isDone(): boolean {
    return this.#state === 'done';
  }

  /** Gives the part of the body that is in `bytes`. Throws if the response is malformed. */
  feed(bytes: Buffer): Buffer {
    const pieces: Buffer[] = [];
    let at = 0;
    while (at < bytes.length && !this.isDone) {
      if (this.#leftBytes === 0) {
        at = this.#readLine(bytes, at);
        continue;
      }
      const piece = bytes.subarray(at, Math.min(bytes.length, at + this.#leftBytes));
      pieces.push(piece);
      at += piece.length;
      this.#leftBytes -= piece.length;
      this.#lineBytes = 0;
      if (this.#leftBytes === 0) this.#state = this.#state === 'chunk' ? 'chunk-end' : 'done';
    }
    // What follows the end would be taken for the answer to the next request.
    if (at < bytes.length) this.isReusable = false;
    return pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? NO_BYTES);
  }

  /** The server has closed the connection. Throws unless that leaves the response whole. */
  end(): Buffer {
    this.isReusable = false;
    if (this.#state === 'until-close' || this.#state === 'trailers') this.#state = 'done';
    if (this.isDone) return NO_BYTES;
    throw new Error(this.head ? 'it was closed before the end of the body' : 'it was closed with no answer');
  }

  #readLine(bytes: Buffer, start: number): number {
    const lineFeed = bytes.indexOf(LF, start);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    this.#lineBytes += end - start + Number(lineFeed >= 0);
    if (this.#lineBytes > MAX_HEAD_BYTES) throw malformed(`its headers are over ${MAX_HEAD_BYTES} bytes`);
    const line = this.#line + bytes.toString('latin1', start, end);
    // A server of another protocol may never end its line.
    if (this.#state === 'status' && !MAY_BE_STATUS.test(line)) throw malformed('it has no status line');
    this.#line = lineFeed < 0 ? line : '';
    if (lineFeed >= 0) this.#takeLine(line.charCodeAt(line.length - 1) === CR ? line.slice(0, -1) : line);
    return end + 1;
  }

  #takeLine(line: string): void {
    if (this.#state === 'chunk-size') this.#takeChunkSize(line);
    else if (this.#state === 'chunk-end') {
      if (line !== '') throw malformed('a chunk is longer than its size');
      this.#state = 'chunk-size';
    } else if (line === '') {
      if (this.#state === 'fields') this.#endHead();
      else if (this.#state === 'trailers') this.#state = 'done';
    } else if (this.#state === 'fields') this.#takeField(line);
    else if (this.#state === 'status') this.#takeStatus(line);
  }

  #takeStatus(line: string): void {
    const match = STATUS_LINE.exec(line);
    if (!match) throw malformed('it has no status line');
    this.#version = Number(match[1]);
    this.#partial = { status: Number(match[2]), statusText: match[3] ?? '', fields: [] };
    this.#state = 'fields';
  }

  #takeField(line: string): void {
    const { fields } = this.#partial;
    const last = fields.at(-1);
    if (last && isBlank(line.charCodeAt(0))) {
      last[1] += `${last[1] && ' '}${trimmed(line, 0)}`;
      return;
    }
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0)).trim();
    if (HEADER_NAME.test(name)) fields.push([name.toLowerCase(), trimmed(line, colon + 1)]);
  }

  #takeChunkSize(line: string): void {
    const size = CHUNK_SIZE.exec(line)?.[1];
    if (size === undefined) throw malformed('a chunk has no size');
    this.#leftBytes = Number.parseInt(size, 16);
    this.#state = this.#leftBytes === 0 ? 'trailers' : 'chunk';
  }

  #endHead(): void {
    const head = this.#partial;
    if (head.status === 101) throw malformed('it switches to another protocol');
    if (head.status < 200) {
      this.#state = 'status';
      return;
    }
    const connection = fieldItems(head, 'connection');
    this.isReusable = !connection.includes('close') && (this.#version >= 1.1 || connection.includes('keep-alive'));
    this.#lineBytes = 0;
    if (this.#isHeadRequest || head.status === 204 || head.status === 304) this.#state = 'done';
    else this.#startBody(head);
    this.head = head;
  }

  /** RFC 9112, section 6.3. */
  #startBody(head: ResponseHead): void {
    const codings = fieldItems(head, 'transfer-encoding').filter((coding) => coding !== 'identity' && coding !== '');
    const lengths = fieldItems(head, 'content-length');
    const [length] = lengths;
    if (codings.at(-1) === 'chunked') {
      this.isReusable &&= length === undefined;
      this.#state = 'chunk-size';
    } else if (head.status === 205 && length === undefined) this.#state = 'done';
    else if (codings.length > 0 || length === undefined) {
      this.#leftBytes = Infinity;
      this.#state = 'until-close';
    } else {
      if (!/^\d{1,15}$/.test(length) || lengths.some((other) => other !== length))
        throw malformed('its Content-Length is not one number');
      this.#leftBytes = Number(length);
      this.#state = this.#leftBytes === 0 ? 'done' : 'body';
    }
  }
}
