import { Readable } from 'node:stream';

/** A response's body. One that came whole with its head needs no stream. */
export type Body = Buffer | Readable;

export function streamOf(body: Body): Readable {
  return body instanceof Readable ? body : Readable.from(body.length > 0 ? [body] : []);
}

/** Node's `buffer` would go through a Blob, which copies the bytes twice more. */
export async function bytesOf(body: Body): Promise<Buffer> {
  return body instanceof Readable ? Buffer.concat(await body.toArray()) : body;
}
