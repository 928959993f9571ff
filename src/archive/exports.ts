// A crawl's pages as JSONL, CSV or WARC, a piece at a time.
import { decodeBody } from '../content/charset.ts';
import type { PageEntry } from '../crawl/page-listing.ts';
import type { Span } from '../crawl/protocol.ts';
import type { PageRecord } from '../crawl/views.ts';
import { csvRow } from './csv.ts';
import { readResponseRecord, warcinfoRecord } from './warc.ts';

export const EXPORT_TYPES = {
  jsonl: 'application/x-ndjson; charset=utf-8',
  csv: 'text/csv; charset=utf-8',
  'warc.gz': 'application/gzip',
} as const;

export type ExportFormat = keyof typeof EXPORT_TYPES;

const CSV_COLUMNS: readonly (keyof PageRecord)[] = [
  'id',
  'url',
  'requestedUrl',
  'status',
  'contentType',
  'depth',
  'parent',
  'fetchedAt',
  'bytes',
  'hash',
  'title',
  'runner',
  'note',
];
/** Neighbouring records are fetched in one range read, up to this size. */
const READ_BYTES = 4_000_000;
const BROKEN_MEMBER_BYTES = 40;

export interface ExportSource {
  batches(): AsyncIterable<PageEntry[]>;
  read(pack: number, span: Span): Promise<Uint8Array>;
}

/** Pairs each page with its WARC record. */
async function* withRecords(
  entries: readonly PageEntry[],
  source: ExportSource,
): AsyncGenerator<[PageEntry, Uint8Array]> {
  for (let start = 0; start < entries.length; ) {
    const { pack, span: first } = entries[start] as PageEntry;
    const reach = ({ span }: PageEntry): number => span.offset + span.length - first.offset;
    const isNear = (entry?: PageEntry): boolean =>
      entry?.pack === pack && entry.span.offset >= first.offset && reach(entry) <= READ_BYTES;
    let end = start + 1;
    while (isNear(entries[end])) end++;
    const near = entries.slice(start, end);
    const bytes = await source.read(pack, { offset: first.offset, length: Math.max(...near.map(reach)) });
    for (const entry of near) yield [entry, bytes.subarray(entry.span.offset - first.offset, reach(entry))];
    start = end;
  }
}

function line(format: 'jsonl' | 'csv', record: PageRecord, html?: string): string {
  if (format === 'jsonl') return `${JSON.stringify(html === undefined ? record : { ...record, html })}\n`;
  return csvRow([...CSV_COLUMNS.map((column) => record[column]), ...(html === undefined ? [] : [html])]);
}

async function* pieces(
  source: ExportSource,
  format: ExportFormat,
  withHtml: boolean,
  now: number,
): AsyncGenerator<Uint8Array> {
  if (format === 'warc.gz') yield warcinfoRecord('export.warc.gz', now);
  if (format === 'csv') yield Buffer.from(csvRow([...CSV_COLUMNS, ...(withHtml ? ['html'] : [])]));
  for await (const entries of source.batches()) {
    if (format !== 'warc.gz' && !withHtml) {
      yield Buffer.from(entries.map((entry) => line(format, entry.record)).join(''));
      continue;
    }
    for await (const [entry, record] of withRecords(entries, source)) {
      if (format === 'warc.gz') yield record;
      else yield Buffer.from(line(format, entry.record, decodeBody(readResponseRecord(record).body, entry.encoding)));
    }
  }
}

/** An unclosed string, cell or gzip member, at which a strict reader of the format stops with an error. */
function brokenEnd(format: ExportFormat, now: number): Uint8Array {
  if (format === 'warc.gz') return warcinfoRecord('export.warc.gz', now).subarray(0, BROKEN_MEMBER_BYTES);
  return Buffer.from(`${format === 'jsonl' ? '{"error":' : ''}"this export is incomplete`);
}

/**
 * Throws if a page cannot be read, after a last piece that spoils the file: a proxy may end a broken response
 * cleanly, and a script may not look at how its download ended.
 */
export async function* exportPages(
  source: ExportSource,
  format: ExportFormat,
  withHtml: boolean,
  now: number,
): AsyncGenerator<Uint8Array> {
  try {
    yield* pieces(source, format, withHtml, now);
  } catch (error) {
    yield brokenEnd(format, now);
    throw error;
  }
}
