// A stored page as one of Firecrawl's documents. The same page always gives the same JSON, as the SDK's watcher needs.

import { bufferOf, decodeBody } from '../content/html/charset.ts';
import { storedPageLinks } from '../content/html/page-links.ts';
import { TooLargeError } from '../content/html/tree.ts';
import { isHtml } from '../content/sniff.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import { htmlWriters, textWriters, WRITING_ORDER, type Writers } from './formats.ts';
import type { Document } from './responses.ts';
import type { DocumentOptions } from './translate.ts';

/** With its metadata, a document then fits Firecrawl's page of 10 MiB. */
const MAX_DOCUMENT_BYTES = 9_000_000;

/** No less than the value's size as JSON, without making that of a long text. */
function jsonBytes(value: unknown): number {
  if (typeof value !== 'string') return Buffer.byteLength(JSON.stringify(value));
  let bytes = Buffer.byteLength(value);
  for (let at = 0; at < value.length; at++) {
    const code = value.charCodeAt(at);
    if (code === 0x22 || code === 0x5c || code === 0x0a || code === 0x09 || code === 0x0d) bytes++;
    else if (code < 0x20) bytes += 5;
  }
  return bytes;
}

/** A format that the page is too large for is left out, and named in `warning`. */
export function toDocument(
  { record, crawl, encoding }: Pick<PageEntry, 'record' | 'crawl' | 'encoding'>,
  body: Uint8Array,
  options: DocumentOptions,
  sourceURL: string,
  { file, image }: { file?: Partial<Writers>; image?: Uint8Array } = {},
): Document {
  const { url, contentType, title, note, rendered } = record;
  const text = file?.markdown ? '' : decodeBody(body, encoding);
  const warnings = [options.warning, note && `${note}.`];
  const warn = (problem: string): void => {
    if (!note?.includes(problem)) warnings.push(`${problem}.`);
  };
  const writers = isHtml(contentType)
    ? htmlWriters(text, url, options, () => storedPageLinks(url, body, { contentType, encoding, rendered }), warn)
    : { ...textWriters(text, contentType, options), ...file };
  const all = { ...writers, screenshot: () => image && `data:image/png;base64,${bufferOf(image).toString('base64')}` };
  const parts: Partial<Document> = {};
  let remaining = MAX_DOCUMENT_BYTES;
  for (const name of WRITING_ORDER) {
    if (name !== 'metadata' && !options.formats.includes(name)) continue;
    try {
      const value = all[name]();
      if (value === undefined) {
        warnings.push(`${name} is left out, since no browser has shown the page.`);
        continue;
      }
      const bytes = jsonBytes(value);
      if (bytes > remaining) throw new TooLargeError('the document would have over 9 MB');
      remaining -= bytes;
      Object.assign(parts, { [name]: value });
    } catch (error) {
      const cause =
        error instanceof TooLargeError ? error.message : `it could not be made (${String(error).slice(0, 200)})`;
      warnings.push(`${name} is left out, since ${cause}.`);
    }
  }
  const { metadata, ...formats } = parts;
  const fetched = { sourceURL, url, statusCode: record.status, contentType, scrapeId: `${crawl}-${record.id}` };
  return {
    ...formats,
    warning: warnings.filter(Boolean).join(' ') || undefined,
    metadata: { ...metadata, ...(title !== null && { title }), ...fetched },
  };
}
