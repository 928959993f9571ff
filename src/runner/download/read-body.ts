// Reads a 2xx response: as a list, as a page, or not at all.

import { isDecoded, withoutCodings } from '../../content/codings.ts';
import { detectEncoding } from '../../content/html/charset.ts';
import { scanPage } from '../../content/html/page-links.ts';
import { looksLikeList } from '../../content/lists/reader.ts';
import { DOCUMENT_TYPES, documentType, isAccepted, mayBeMistyped } from '../../content/media.ts';
import { mediaTypeOf, sniffType } from '../../content/sniff.ts';
import { type ReasonCode, reason } from '../../protocol/reasons.ts';
import type { DownloadOptions, FetchedResponse, ListResponse } from './downloader.ts';
import type { Missed } from './http-errors.ts';
import { type HttpRequest, knownLength } from './http-request.ts';
import type { HttpResponse } from './http-response.ts';

const PEEK_BYTES = 4096;
/** Lists are served under all of these. */
const LIST_TYPE = /^text\/|xml$|json$|rss|atom|gzip|octet-stream/;

export async function readBody(
  request: HttpRequest,
  response: HttpResponse,
  url: string,
  { task, maxBytes, accept: named, mayBeList }: DownloadOptions,
): Promise<FetchedResponse | ListResponse | Missed> {
  const { status, headers } = response;
  const skipped = (code: ReasonCode, text: string): Missed => ({
    kind: 'skipped',
    status,
    reason: reason(code, text),
  });
  const unwanted = (type: string): Missed =>
    skipped('content-type', task.type === 'list' ? `this ${type} is no sitemap or feed` : `${type} is not in accept`);
  const tooLarge = (): Missed => skipped('maxBytes', `the body is over ${maxBytes} bytes`);

  const accept = task.isSeed ? [...named, ...DOCUMENT_TYPES] : named;
  const declared = mediaTypeOf(headers.get('content-type'));
  const typeOf = (bytes: Uint8Array, isHead: boolean): string => {
    const sniffed = sniffType(declared, bytes);
    const type = documentType(sniffed, bytes, url, headers.get('content-disposition'), isHead);
    return isAccepted(type, accept) ? type : sniffed;
  };
  if (
    mayBeList(declared) &&
    LIST_TYPE.test(declared ?? 'text/') &&
    looksLikeList(await request.peek(response, PEEK_BYTES))
  ) {
    return { kind: 'list-response', url, response, request };
  }
  if (declared === null || (!isAccepted(declared, accept) && mayBeMistyped(declared, url, accept))) {
    const type = typeOf(await request.peek(response, PEEK_BYTES), true);
    if (!isAccepted(type, accept) && isDecoded(headers.get('content-encoding'))) return unwanted(type);
  } else if (!isAccepted(declared, accept)) return unwanted(declared);
  if ((knownLength(response) ?? 0) > maxBytes) return tooLarge();

  const read = await request.read(response, maxBytes);
  request.stopTimeout();
  const body = read.length > maxBytes ? null : withoutCodings(read, headers.get('content-encoding'), maxBytes);
  const contentType = typeOf(body ?? read, body === null);
  if (!isAccepted(contentType, accept)) return unwanted(contentType);
  if (body === null) return tooLarge();
  request.count(body.length);
  const encoding = detectEncoding(body, headers.get('content-type'), !DOCUMENT_TYPES.includes(contentType));
  return { kind: 'response', url, response, body, contentType, encoding, scan: scanPage(body, contentType, encoding) };
}
