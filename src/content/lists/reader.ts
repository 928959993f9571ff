// Sitemaps and feeds, read as a stream.
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { LIMITS } from '../../platform/limits.ts';
import { decodeBody, detectStreamEncoding } from '../html/charset.ts';
import { plainBlocks, plainHead, TooManyBytes } from './bytes.ts';
import { Entries, type ListEntry } from './entries.ts';
import { formatOf, type ListFormat } from './format.ts';
import { JsonFeed } from './json-feed.ts';
import { TextList } from './text-list.ts';
import { XmlTokenizer } from './xml.ts';
import { XmlList } from './xml-list.ts';

export type { ListEntry, ListFormat };

export interface ListBatch {
  format: ListFormat;
  entries: ListEntry[];
}

export interface ListEnd {
  /** Null when it was no list after all. */
  format: ListFormat | null;
  entries: number;
  /** Names the limit that was met, or is `BREAKS_OFF`. */
  cutShort: string | null;
}

interface Parser {
  format: ListFormat;
  write(block: Uint8Array): void;
  /** False if the list's own end has not come. */
  end(): boolean;
}

/** As when the script that writes it fails halfway. */
export const BREAKS_OFF = 'the list breaks off before its end';
const TOO_MANY_URLS = `a list is read up to ${LIMITS.listUrls} URLs`;
const TOO_MANY_BYTES = `a list is read up to ${LIMITS.listBytes} bytes`;

/** From the body's first bytes (up to 4096; may be gzip). An HTML page is never a list, but a list may be served as text/html. */
export function looksLikeList(head: Uint8Array): boolean {
  const bytes = plainHead(head);
  return formatOf(decodeBody(bytes, detectStreamEncoding(bytes, null))) !== null;
}

/** Throws only for broken gzip, or what `chunks` throws. `chunks` is closed when the reading stops early. */
export async function* readList(
  chunks: AsyncIterable<Uint8Array>,
  url: string,
  contentType: string | null,
): AsyncGenerator<ListBatch, ListEnd> {
  const entries = new Entries();
  let parser: Parser | null = null;
  let cutShort: string | null = null;
  try {
    for await (const block of plainBlocks(chunks)) {
      parser ??= parserFor(block, url, contentType, entries);
      if (!parser) break;
      parser.write(block);
      yield* batchOf(parser, entries);
      if (entries.overflowed) break;
    }
    if (parser?.end() === false) cutShort = BREAKS_OFF;
  } catch (error) {
    if (!(error instanceof TooManyBytes)) throw error;
    cutShort = TOO_MANY_BYTES;
  }
  if (parser) yield* batchOf(parser, entries);
  if (entries.overflowed) cutShort = TOO_MANY_URLS;
  return { format: parser?.format ?? null, entries: entries.count, cutShort };
}

function* batchOf({ format }: Parser, found: Entries): Generator<ListBatch> {
  const entries = found.take();
  if (entries.length > 0) yield { format, entries };
}

function parserFor(head: Uint8Array, url: string, contentType: string | null, entries: Entries): Parser | null {
  const encoding = detectStreamEncoding(head, contentType);
  const format = formatOf(decodeBody(head, encoding));
  if (!format) return null;
  const decoder = new TextDecoder(encoding);
  const xml = format === 'text' || format === 'json' ? null : new XmlList(entries, url, format);
  const reader = xml ? new XmlTokenizer(xml) : new (format === 'json' ? JsonFeed : TextList)(entries, url);
  return {
    format,
    write: (block) => reader.write(decoder.decode(block, { stream: true }), false),
    end(): boolean {
      reader.write(decoder.decode(), true);
      xml?.endFile();
      return !(xml?.isOpen || (reader instanceof JsonFeed && reader.isOpen));
    },
  };
}
