// A crawl's pages as JSONL, CSV, WARC or text: as one stream, or in parts that can each be asked for again.

import { PAGE_URL } from '../content/extract/items.ts';
import { CHUNK_CHARS } from '../content/markdown/chunks.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import type { Listing, PageRecord } from '../protocol/views.ts';
import { itemFieldsOf, pageColumnsOf } from './columns.ts';
import { BYTE_ORDER_MARK, csvRow, type Excel } from './csv.ts';
import { exportContentLines, exportItemLines, exportLines, type Line } from './export-lines.ts';
import type { PackReader } from './packs.ts';
import { readMembers } from './page-reader.ts';
import { eachRecordWithContent } from './stored-content.ts';
import { chunkLines, llmsHead, llmsLine, llmsSection, type Site } from './text-exports.ts';
import { warcinfoRecord } from './warc.ts';

export const EXPORT_TYPES = {
  jsonl: 'application/x-ndjson; charset=utf-8',
  csv: 'text/csv; charset=utf-8',
  'warc.gz': 'application/gzip',
  'llms.txt': 'text/plain; charset=utf-8',
  'llms-full.txt': 'text/plain; charset=utf-8',
  'chunks.jsonl': 'application/x-ndjson; charset=utf-8',
} as const;

export type ExportFormat = keyof typeof EXPORT_TYPES;

const BATCH_PAGES = 500;
/** Lines are joined into pieces of about this size. */
const PIECE_BYTES = 250_000;
/** This much of a record, a row or a gzip member is not yet a valid one. */
const OPENING_BYTES = 12;
/** A part is held in memory. A larger page has a part to itself. */
const PART_BYTES = 8_000_000;
/** About how much larger an article is than its gzip member. */
const EXTRACTED_RATIO = 5;

export interface ExportSource {
  /** Each entry has its `cursor`. A list may be empty and still have a `next`. */
  list(cursor: string | undefined, limit: number): Promise<Listing<PageEntry>>;
  /** The columns of a CSV file. New ones are only ever added at the end. */
  columns(): Promise<string[]>;
  read: PackReader;
}

/** Where an export goes on: after a cursor of its source, and with as many columns as its header has. */
export interface ExportCursor {
  after: string;
  columns: number | undefined;
}

export interface ExportRequest {
  format: ExportFormat;
  withHtml: boolean;
  /** A row for each item, and not for each page. */
  isOfItems?: boolean;
  excel?: Excel;
  /** In JSONL with no HTML, a web page that has no `article` gets one. */
  extracts?: boolean;
  /** For the head of an llms.txt file. */
  site?: Site;
  /** The size of a chunk. */
  maxChars?: number;
  /** With one, the file's head is left out. */
  cursor?: ExportCursor;
  now: number;
}

/** What a file begins with. Only CSV has `columns`. */
export function exportHead(format: ExportFormat, columns: string[] | null, now: number, excel?: Excel): Uint8Array {
  if (format === 'warc.gz') return warcinfoRecord('export.warc.gz', now);
  return Buffer.from(columns ? (excel ? BYTE_ORDER_MARK : '') + csvRow(columns, excel) : '');
}

/** How a page is written, in the exports that need its content. */
function contentWriter(request: ExportRequest): ((page: PageRecord) => Iterable<string>) | undefined {
  const { format, extracts, maxChars = CHUNK_CHARS.usual } = request;
  if (format === 'chunks.jsonl') return (page) => chunkLines(page, maxChars);
  if (format === 'llms.txt') return (page) => [llmsLine(page)];
  if (format === 'llms-full.txt') return (page) => [llmsSection(page)];
  return extracts ? (page) => [`${JSON.stringify(page)}\n`] : undefined;
}

async function headOf(source: ExportSource, request: ExportRequest, columns: string[] | null): Promise<Uint8Array[]> {
  const { format, cursor, site, now, excel } = request;
  if (cursor || format.endsWith('jsonl')) return [];
  if (!format.endsWith('.txt')) return [exportHead(format, columns, now, excel)];
  const [first] = await Array.fromAsync(eachRecordWithContent((await source.list(undefined, 1)).items, source.read));
  return [Buffer.from(llmsHead(site as Site, first, format === 'llms.txt'))];
}

async function* joined(lines: AsyncIterable<Line>): AsyncGenerator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const line of lines) {
    for (const piece of line) {
      const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
      const isLarge = bytes.length > PIECE_BYTES;
      if (!isLarge) pieces.push(bytes);
      length += bytes.length;
      if (length < PIECE_BYTES) continue;
      if (pieces.length > 0) yield Buffer.concat(pieces.splice(0));
      // A copy of a large piece could take more memory than an isolate has.
      if (isLarge) yield bytes;
      length = 0;
    }
  }
  if (length > 0) yield Buffer.concat(pieces);
}

async function openExport(
  source: ExportSource,
  request: ExportRequest,
): Promise<{ head: Uint8Array[]; ownColumns?: number; bytesOf(entries: PageEntry[]): AsyncGenerator<Uint8Array> }> {
  const { format, withHtml, isOfItems, excel, cursor } = request;
  const writer = contentWriter(request);
  const columnsOf = isOfItems ? itemFieldsOf : pageColumnsOf;
  const own = format === 'csv' ? columnsOf(await source.columns()).slice(0, cursor?.columns) : undefined;
  const last = isOfItems ? [PAGE_URL] : withHtml ? ['html'] : [];
  const columns = own ? [...own, ...last] : null;
  return {
    head: await headOf(source, request, columns),
    ownColumns: own?.length,
    bytesOf(entries) {
      const { read } = source;
      if (format === 'warc.gz') return readMembers(entries, read);
      if (writer) return joined(exportContentLines(entries, read, writer));
      if (isOfItems) return joined(exportItemLines(entries, read, columns, excel));
      return joined(exportLines(entries, read, columns, withHtml, excel));
    },
  };
}

/** Up to `limit` pages. The parts of an export, joined, are its file. */
export async function exportPart(
  source: ExportSource,
  request: ExportRequest,
  limit: number,
): Promise<{ pieces: Uint8Array[]; next: ExportCursor | null }> {
  const { items, next } = await source.list(request.cursor?.after, limit);
  const { head, ownColumns, bytesOf } = await openExport(source, request);
  const needsContent = contentWriter(request) !== undefined;
  const sizeOf = ({ span, record, digest }: PageEntry): number =>
    request.format === 'warc.gz'
      ? span.length
      : (request.withHtml || (needsContent && !digest) ? record.bytes : 0) +
        EXTRACTED_RATIO * (digest?.span.length ?? 0);
  let bytes = 0;
  const entries = items.filter((entry, index) => {
    bytes += sizeOf(entry);
    return index === 0 || bytes <= PART_BYTES;
  });
  const after = entries.length < items.length ? (entries.at(-1)?.cursor as string) : next;
  const pieces = [...head, ...(await Array.fromAsync(bytesOf(entries)))];
  return { pieces, next: after === null ? null : { after, columns: ownColumns } };
}

async function* allPieces(source: ExportSource, request: ExportRequest): AsyncGenerator<Uint8Array> {
  const { head, bytesOf } = await openExport(source, request);
  yield* head;
  for (let cursor: string | null | undefined = request.cursor?.after; cursor !== null; ) {
    const { items, next }: Listing<PageEntry> = await source.list(cursor, BATCH_PAGES);
    yield* bytesOf(items);
    cursor = next;
  }
}

/** An unclosed string, cell or gzip member, at which a strict reader of the format stops with an error. Text can only say it. */
function brokenEnd({ format, now }: ExportRequest): Uint8Array {
  if (format === 'warc.gz') return warcinfoRecord('export.warc.gz', now).subarray(0, OPENING_BYTES);
  if (format.endsWith('.txt')) return Buffer.from('\n\nThis export is incomplete.');
  return Buffer.from(`${format.endsWith('jsonl') ? '{"error":' : ''}"this export is incomplete`);
}

/**
 * All pages as one stream, which is no valid file until it is whole. A proxy may end a broken response cleanly, and a
 * script may not check how its download ended. Throws if a page cannot be read.
 */
export async function* exportPages(source: ExportSource, request: ExportRequest): AsyncGenerator<Uint8Array> {
  let rest: Uint8Array[] = [];
  try {
    // Cloudflare may end the invocation with no warning, so the next piece is always awaited in the middle of a record.
    for await (const piece of allPieces(source, request)) {
      yield* [...rest, piece.subarray(0, OPENING_BYTES)];
      rest = piece.length > OPENING_BYTES ? [piece.subarray(OPENING_BYTES)] : [];
    }
  } catch (error) {
    yield* [...rest, brokenEnd(request)];
    throw error;
  }
  yield* rest;
}
