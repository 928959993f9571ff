// Pages and items as lines of JSONL or rows of CSV.

import { decodeBody, decodeInPieces } from '../content/html/charset.ts';
import { isBinary } from '../content/media.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import type { PageRecord } from '../protocol/views.ts';
import { cellOf } from './columns.ts';
import { csvRow, csvRowInPieces, type Excel } from './csv.ts';
import { itemLines } from './item-lines.ts';
import { isLongText, jsonPieces } from './long-text.ts';
import type { PackReader } from './packs.ts';
import { eachFullRecord, extractedMembers, READS_AT_ONCE, readMembers } from './page-reader.ts';
import { eachRecordWithContent } from './stored-content.ts';
import { readRecordBlock, readResponseRecord } from './warc.ts';

/** A larger body is decoded and escaped a piece at a time. Each whole copy could be several times its size. */
const PIECE_BYTES = 1_000_000;

/** The pieces of one line or row. */
export type Line = Iterable<string | Uint8Array>;

function line(record: PageRecord & { html?: string }, columns: string[] | null, excel?: Excel): string {
  return columns
    ? csvRow(
        columns.map((column) => cellOf(record, column)),
        excel,
      )
    : `${JSON.stringify(record)}\n`;
}

/** `html` is the last field or column. */
function* longLine(record: PageRecord, columns: string[] | null, html?: Generator<string>): Generator<string> {
  if (columns) {
    const cells = columns.map((column) => cellOf(record, column));
    return yield* csvRowInPieces(html ? [...cells.slice(0, -1), html] : cells);
  }
  yield* jsonPieces({ ...record, html });
  yield '\n';
}

/** Each entry's line of JSONL with no HTML. Its content is stored as JSON, so it is copied and not parsed. */
async function* copiedLines(entries: readonly PageEntry[], read: PackReader): AsyncGenerator<Line> {
  const members = extractedMembers(entries, read);
  try {
    for (const { record, digest } of entries) {
      const content = digest && readRecordBlock((await members.next()).value as Uint8Array);
      yield content && content.length > '{}'.length
        ? [`${JSON.stringify(record).slice(0, -1)},`, content.subarray(1), '\n']
        : [line(record, null)];
    }
  } finally {
    await members.return();
  }
}

/** For each entry, the pieces of its row of CSV, or with no `columns` of its line of JSONL. */
export async function* exportLines(
  entries: readonly PageEntry[],
  read: PackReader,
  columns: string[] | null,
  withHtml: boolean,
  excel?: Excel,
): AsyncGenerator<Line> {
  if (!columns && !withHtml) return yield* copiedLines(entries, read);
  const atOnce = withHtml && entries.some(({ digest }) => digest) ? READS_AT_ONCE / 2 : READS_AT_ONCE;
  const members = readMembers(withHtml ? entries : [], read, atOnce);
  let index = 0;
  try {
    for await (const record of eachFullRecord(entries, read, atOnce)) {
      const { encoding } = entries[index++] as PageEntry;
      const body = withHtml && readResponseRecord((await members.next()).value as Uint8Array).body;
      const html = body && !isBinary(record.contentType, body, encoding) ? body : undefined;
      const isLong = isLongText(record.article?.text) || (html?.length ?? 0) > PIECE_BYTES;
      if (isLong && !excel) yield longLine(record, columns, html && decodeInPieces(html, encoding, PIECE_BYTES));
      else if (!html) yield [line(record, columns, excel)];
      else yield [line({ ...record, html: decodeBody(html.subarray(0, PIECE_BYTES), encoding) }, columns, excel)];
    }
  } finally {
    await members.return();
  }
}

/** Like `exportLines`, for the formats that need each page's content. */
export async function* exportContentLines(
  entries: readonly PageEntry[],
  read: PackReader,
  linesOf: (page: PageRecord) => Iterable<string>,
): AsyncGenerator<Iterable<string>> {
  for await (const record of eachRecordWithContent(entries, read)) yield linesOf(record);
}

/** Like `exportLines`, for the items of each entry. */
export async function* exportItemLines(
  entries: readonly PageEntry[],
  read: PackReader,
  columns: string[] | null,
  excel?: Excel,
): AsyncGenerator<Iterable<string>> {
  for await (const record of eachFullRecord(entries, read)) yield itemLines(record, columns, excel);
}
