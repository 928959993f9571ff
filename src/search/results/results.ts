// Turns the index's hits into results. Snippets and anchors are read from R2 only now, which keeps the index small
// and quick to build.

import type { PackReader } from '../../archive/packs.ts';
import { readExtractedRecord, readResponseRecord } from '../../archive/warc.ts';
import { decodeBody } from '../../content/html/charset.ts';
import { logFailure } from '../../platform/log.ts';
import type { SearchResult } from '../../protocol/full-text/views.ts';
import type { Hit } from '../index/index-store.ts';
import { textOfArticle } from '../index/page-text.ts';
import type { Query } from '../text/query.ts';
import { findAnchor } from './anchors.ts';
import { patternsOf } from './matcher.ts';
import type { Place } from './passages.ts';
import { type Snippet, snippetOf } from './snippet.ts';

/** An invocation may wait for six reads at a time. */
const HITS_AT_ONCE = 6;

type Excerpt = Pick<SearchResult, 'snippet' | 'matches' | 'heading' | 'anchor'>;

const NO_EXCERPT: Excerpt = { snippet: '', matches: [], heading: null, anchor: null };

// Both return copies, since V8 keeps a whole page alive for the sake of a slice of it.

async function readSnippet({ crawl, digest, own }: Hit, patterns: RegExp[], read: PackReader): Promise<Snippet> {
  const article = digest && readExtractedRecord(await read(crawl, digest.pack, digest.span)).article;
  const { text, headings } = own ?? textOfArticle(article);
  return structuredClone(snippetOf(text, headings, patterns));
}

async function readAnchor({ crawl, html }: Hit, place: Place, read: PackReader): Promise<string | null> {
  if (!html || (place.section === null && place.opening === '')) return null;
  const { body } = readResponseRecord(await read(crawl, html.pack, html.span));
  return structuredClone(findAnchor(decodeBody(body, html.encoding), place));
}

async function excerptOf(hit: Hit, patterns: RegExp[], read: PackReader): Promise<Excerpt> {
  const { place, ...snippet } = await readSnippet(hit, patterns, read);
  return { ...snippet, heading: place.section?.heading ?? null, anchor: await readAnchor(hit, place, read) };
}

/** A page that cannot be read is still a result. */
export async function resultsOf(
  hits: readonly Hit[],
  query: Query,
  read: PackReader,
): Promise<{ items: SearchResult[]; problems: string[] }> {
  const patterns = patternsOf(query);
  const items: SearchResult[] = [];
  const problems: string[] = [];
  const waiting = hits.entries();
  const work = async (): Promise<void> => {
    for (const [index, hit] of waiting) {
      const { id, crawl, url, title, publishedAt, fetchedAt, note } = hit;
      const excerpt = await excerptOf(hit, patterns, read).catch((error) => {
        logFailure('snippet-failed', error, { crawl });
        problems.push(`${url} has no snippet, because it could not be read from storage.`);
        return NO_EXCERPT;
      });
      items[index] = { id, crawl, url, title, ...excerpt, publishedAt, fetchedAt, note };
    }
  };
  await Promise.all(Array.from({ length: HITS_AT_ONCE }, work));
  return { items, problems };
}
