// The text of stored pages, for the index and for snippets.

import type { PackReader } from '../../archive/packs.ts';
import { readMembers } from '../../archive/page-reader.ts';
import { extractStored } from '../../archive/stored-content.ts';
import { readExtractedRecord } from '../../archive/warc.ts';
import { extractorFor } from '../../content/documents/extractor.ts';
import type { Article } from '../../content/extract/extract.ts';
import type { Clock } from '../../platform/clock.ts';
import type { PageEntry } from '../../protocol/page-entry.ts';

export interface PageText {
  title: string | null;
  publishedAt: string | null;
  text: string;
  headings: string[];
  /** The names that it defines, as a reference of an API does. */
  names: string[];
}

/** A heading, the line that opens or closes a block of code, or a line that is only code, up to its parameters. */
const LANDMARK = /^(?:#{1,6} (.{1,2000})|(`{3,}|~{3,}).*|`([^`(\n]{1,200})(?:\([^`\n]*)?`)$/gm;
/** Images, the addresses of links, tags, marks of emphasis and code, and escapes. */
const MARKUP = /!\[[^\]]*\]\([^)]*\)|\]\((?:\\.|[^)\\])*\)|<\/?su[bp]>|(`+) ?(.+?) ?\1|\\(.)|[[*]|~~/g;

function landmarksIn(markdown: string): Pick<PageText, 'headings' | 'names'> {
  const [headings, names]: [string[], string[]] = [[], []];
  let open: string | undefined;
  for (const [, heading, fence, name] of markdown.matchAll(LANDMARK)) {
    if (open !== undefined) open = fence?.startsWith(open) ? undefined : open;
    else if (name !== undefined) names.push(name.normalize('NFC'));
    else if (heading === undefined) open = fence;
    else headings.push(heading.replace(MARKUP, '$2$3').trim().normalize('NFC'));
  }
  return { headings, names };
}

export function textOfArticle(article: Article | undefined): PageText {
  return {
    title: article?.title ?? null,
    publishedAt: article?.publishedAt ?? null,
    text: article?.text?.normalize('NFC') ?? '',
    ...landmarksIn(article?.markdown ?? ''),
  };
}

/** `isStored` is false where the crawl stored no article, so that it was extracted here. That may add to its note. */
export type ReadText = PageText & { isStored: boolean; note: string | undefined };

/** Each page's text, in order. */
export async function* readTexts(
  entries: readonly PageEntry[],
  read: PackReader,
  clock: Clock,
): AsyncGenerator<ReadText, void> {
  const readable = new Set(entries.filter(({ record }) => extractorFor(record.contentType)));
  const members = readMembers(
    [...readable].map(({ crawl, pack, span, digest }) => ({ crawl, ...(digest ?? { pack, span }) })),
    read,
    // One connection is left for a page whose stored result has no article.
    5,
  );
  try {
    for (const entry of entries) {
      const { crawl, pack, span, digest } = entry;
      const member = readable.has(entry) ? ((await members.next()).value as Uint8Array) : undefined;
      const stored = member && digest ? readExtractedRecord(member).article : undefined;
      const { article, note } =
        member && !stored
          ? await extractStored(entry, digest ? await read(crawl, pack, span) : member, clock)
          : { article: stored, note: entry.record.note };
      yield { ...textOfArticle(article), isStored: stored !== undefined, note };
    }
  } finally {
    await members.return();
  }
}
