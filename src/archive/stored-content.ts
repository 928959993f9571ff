// The content of stored pages, also where the crawl did not extract it.
import type { Source } from '../content/documents/document.ts';
import { extractorFor } from '../content/documents/extractor.ts';
import { extractWithShortfalls } from '../content/documents/shortfalls.ts';
import { detectEncoding } from '../content/html/charset.ts';
import { MARKDOWN } from '../content/media.ts';
import { isHtml } from '../content/sniff.ts';
import { type Clock, systemClock } from '../platform/clock.ts';
import type { PageEntry } from '../protocol/page-entry.ts';
import { formatReason, splitNote, withShortfalls } from '../protocol/reasons.ts';
import type { PageRecord } from '../protocol/views.ts';
import type { PackReader } from './packs.ts';
import { eachFullRecord, READS_AT_ONCE, readMembers } from './page-reader.ts';
import { readResponseRecord } from './warc.ts';

/** The body in a page's gzip member, with the later pages of its story. */
export function storedBodies(member: Uint8Array): Pick<Source, 'body' | 'later'> {
  const { body, later } = readResponseRecord(member);
  return {
    body,
    later: later?.map((page) => ({ ...page, encoding: detectEncoding(page.body, page.headers.get('content-type')) })),
  };
}

/** The article in a page's gzip member, and the page's note with what that article lacks. */
export async function extractStored(
  { record, encoding }: Pick<PageEntry, 'record' | 'encoding'>,
  member: Uint8Array,
  clock: Clock,
): Promise<Pick<PageRecord, 'article' | 'note'>> {
  const source = { url: record.url, encoding, ...storedBodies(member) };
  const document = await extractorFor(record.contentType)?.open(source, record.contentType, { clock });
  if (!document) return { note: record.note };
  const { extracted, ...shortfalls } = extractWithShortfalls(document, { extract: true });
  const earlier = splitNote(record.note).filter(({ detail }) => detail !== shortfalls.problem);
  const note = withShortfalls(earlier, shortfalls);
  return { article: extracted.article, note: note && formatReason(note) };
}

/** A PDF or a Word document is too slow to read during an export, and data such as CSV is no prose. */
const isQuickToRead = ({ contentType }: PageRecord): boolean =>
  isHtml(contentType) || contentType === MARKDOWN || contentType === 'text/plain';

/** Each entry's record. A web page or a text file that has no `article` gets one now. */
export async function* eachRecordWithContent(
  entries: readonly PageEntry[],
  read: PackReader,
): AsyncGenerator<PageRecord, void> {
  const bare = entries.filter(({ digest, record }) => !digest && isQuickToRead(record));
  const members = readMembers(bare, read, READS_AT_ONCE / 2);
  let index = 0;
  try {
    for await (const record of eachFullRecord(entries, read, READS_AT_ONCE / 2 - 1)) {
      const { crawl, pack, span, digest, encoding } = entries[index++] as PageEntry;
      if (record.article || !isQuickToRead(record)) {
        yield record;
        continue;
      }
      const member = digest ? await read(crawl, pack, span) : ((await members.next()).value as Uint8Array);
      yield { ...record, ...(await extractStored({ record, encoding }, member, systemClock)) };
    }
  } finally {
    await members.return();
  }
}
