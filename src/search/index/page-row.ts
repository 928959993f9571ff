// What the index keeps of one page.

import { isHtml } from '../../content/sniff.ts';
import type { PageEntry } from '../../protocol/page-entry.ts';
import { fold } from '../text/fold.ts';
import { addressColumns } from './filters.ts';
import type { PageText, ReadText } from './page-text.ts';
import { TEXT_COLUMNS } from './ranking.ts';

/** A character takes at most three bytes, and a value or a row may have 2 MB. */
const VALUE_CHARACTERS = 600_000;
/** Of the text and of the headings that the index itself keeps for snippets. */
const OWN_CHARACTERS = { text: 250_000, headings: 1000 };
const TITLE_CHARACTERS = 2000;

/** `unread`: only its title is indexed. `full`: nothing is, for lack of room. `cut`: the end of its text is not. */
export type Flaw = 'unread' | 'full' | 'cut';

/** What a result is made from. The keys are stored. */
export interface IndexedPage extends Pick<PageEntry, 'crawl' | 'digest'> {
  url: string;
  title: string | null;
  publishedAt: string | null;
  fetchedAt: string;
  note?: string;
  /** Where its HTML is, for the anchors. */
  html?: Pick<PageEntry, 'pack' | 'span' | 'encoding'>;
}

export interface PageRow {
  id: string;
  host: string;
  path: string;
  datedAt: number;
  flaw: Flaw | null;
  version: string;
  /** Null without room. */
  page: IndexedPage | null;
  /** The folded title, headings and text, as columns. */
  words: string[];
  own?: Pick<PageText, 'text' | 'headings'>;
}

/** Stored records never change, so a page is the same for as long as their places are. */
export function versionOf({ crawl, pack, span, digest }: PageEntry): string {
  return [crawl, pack, span.offset, digest?.pack, digest?.span.offset].join(' ');
}

/** Folded text in pieces that each fit a value, cut between words. */
function columnsOf(folded: string): string[] {
  const columns: string[] = [];
  for (let from = 0; from < folded.length; ) {
    const end = from + VALUE_CHARACTERS;
    const gap = end < folded.length ? Math.max(folded.lastIndexOf('\n', end), folded.lastIndexOf(' ', end)) : end;
    const to = gap > from ? gap : end;
    columns.push(folded.slice(from, to));
    from = to;
  }
  return columns;
}

/** `content` is null for a page that could not be read. */
export function pageRow(entry: PageEntry, content: ReadText | null): PageRow {
  const { record, crawl, pack, span, encoding, digest } = entry;
  const { text = '', headings = [], names = [], publishedAt = null, isStored = false } = content ?? {};
  const { id, url, fetchedAt } = record;
  const { note } = content ?? record;
  const titles = [record.title, content?.title].flatMap((title) => title?.slice(0, TITLE_CHARACTERS).normalize() || []);
  const [title = null, headline = ''] = titles;
  const html = content && isHtml(record.contentType) ? { pack, span, encoding } : undefined;
  const columns = columnsOf(fold(text));
  return {
    id,
    ...addressColumns(url),
    datedAt: Date.parse(publishedAt ?? fetchedAt),
    flaw: content === null ? 'unread' : columns.length > TEXT_COLUMNS.length ? 'cut' : null,
    version: versionOf(entry),
    page: { crawl, url, title, publishedAt, fetchedAt, note, digest: isStored ? digest : undefined, html },
    words: [
      fold(title?.includes(headline) ? title : titles.join('\n')),
      fold([...headings, ...new Set(names)].join('\n')).slice(0, VALUE_CHARACTERS),
      ...columns.slice(0, TEXT_COLUMNS.length),
    ],
    own: isStored || text === '' ? undefined : ownText(text, headings),
  };
}

function ownText(text: string, headings: string[]): PageRow['own'] {
  return {
    text: text.slice(0, OWN_CHARACTERS.text),
    headings: headings.slice(0, OWN_CHARACTERS.headings).map((heading) => heading.slice(0, 300)),
  };
}

/** A row that only counts the page. */
export function rowWithoutRoom({ record }: PageEntry): PageRow {
  return { id: record.id, host: '', path: '', datedAt: 0, flaw: 'full', version: '', page: null, words: [] };
}
