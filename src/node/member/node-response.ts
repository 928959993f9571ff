import { pipeline } from 'node:stream';
import { createBrotliDecompress, createGunzip } from 'node:zlib';
import { type BodyReader, HeaderList, type HttpResponse } from '../../runner/download/http-response.ts';
import { type Body, bytesOf, streamOf } from '../http/body.ts';
import type { RawResponse } from '../http/connection.ts';

const NO_BODY: ReadonlySet<number> = new Set([204, 205, 304]);
const NOT_ASCII = /[^\t -~]/;

/** Node reads header bytes as Latin-1, and servers mean UTF-8. */
function asciiValue(value: string): string {
  if (!NOT_ASCII.test(value)) return value;
  return Buffer.from(value, 'latin1')
    .toString()
    .replace(/[^\t -~]+/gu, encodeURI);
}

/** Decodes what workerd would, and as strictly: a body that ends early is an error. */
export class NodeResponse implements HttpResponse {
  readonly status: number;
  readonly statusText: string;
  readonly ok: boolean;
  readonly headers: HeaderList;
  readonly #body: Body;

  constructor({ head, body }: RawResponse) {
    this.status = head.status;
    this.statusText = head.statusText;
    this.ok = this.status >= 200 && this.status < 300;
    this.headers = new HeaderList(head.fields.map(([name, value]) => [name, asciiValue(value)]));
    this.#body = body;
  }

  get #decoded(): Body {
    const coding = NO_BODY.has(this.status) ? null : this.headers.get('content-encoding');
    const decoder = coding === 'gzip' ? createGunzip() : coding === 'br' ? createBrotliDecompress() : null;
    return decoder ? pipeline(streamOf(this.#body), decoder, () => {}) : this.#body;
  }

  get body(): { getReader(): BodyReader } {
    return {
      getReader: () => {
        const chunks = streamOf(this.#decoded)[Symbol.asyncIterator]();
        return { read: () => chunks.next() };
      },
    };
  }

  bytes(): Promise<Uint8Array> {
    return bytesOf(this.#decoded);
  }
}
