import type { Span, Story } from './report.ts';
import type { RecordLocation, UrlHistory } from './url-history.ts';
import type { PageRecord, TextDiff } from './views.ts';

/** A page's record without its extracted content, and where that content and the body are stored. */
export interface PageEntry {
  record: PageRecord;
  crawl: string;
  /** Where the extracted article and fields are stored. */
  digest?: { pack: number; span: Span };
  /** In a list of pages, the cursor that goes on after this one. */
  cursor?: string;
  /** For the run of a schedule. `listedAt` is an article's time as its place in a list suggests it. */
  run?: {
    source: string;
    change: 'new' | 'changed';
    memo: UrlHistory;
    story?: Story;
    listedAt?: number;
    diff?: TextDiff;
  };
  /** The `store` of a re-extraction keeps it out of the page list and the exports. */
  isLeftOut?: boolean;
  /** The columns of what hooks have added. */
  columns?: string[];
  pack: number;
  span: Span;
  encoding: string;
  screenshot?: Span;
}

export function entryLocation({ record, crawl, pack, span, encoding }: PageEntry): RecordLocation {
  return { crawl, url: record.url, pack, span, contentType: record.contentType, encoding, rendered: record.rendered };
}

/** Compressed bytes. This bounds the memory of one answer once its articles are added. */
const MAX_EXTRACTED_BYTES = 1_500_000;

/** Asked for each entry of an answer in turn, it says whether that still fits. The first always does. */
export function answerBudget(): (entry: PageEntry | undefined) => boolean {
  let count = 0;
  let bytes = 0;
  return (entry) => {
    bytes += entry?.digest?.span.length ?? 0;
    return count++ === 0 || bytes <= MAX_EXTRACTED_BYTES;
  };
}
