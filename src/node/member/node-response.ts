import { pipeline } from 'node:stream';
import { createBrotliDecompress, createGunzip } from 'node:zlib';
import { escapeBytes } from '../../content/url/spelling.ts';
import { type BodyReader, HeaderList, type HttpResponse } from '../../runner/download/http-response.ts';
import { type Body, bytesOf, streamOf } from '../http/body.ts';
import type { RawResponse } from '../http/connection.ts';

const NO_BODY: ReadonlySet<number> = new Set([204, 205, 304]);
const NOT_ASCII = /[^\t -~]+/g;

/** Header bytes are read as Latin-1, and keep their values whatever the server meant by them. */
const asciiValue = (value: string): string =>
  value.replace(NOT_ASCII, (run) => escapeBytes(Buffer.from(run, 'latin1')));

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
