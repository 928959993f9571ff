// The main text of a stored page, as today's extractor reads it.

import { isWhole, type Source } from '../content/documents/document.ts';
import { extractorFor } from '../content/documents/extractor.ts';
import type { HollowKind } from '../content/documents/hollow.ts';
import { HtmlDocument } from '../content/documents/html.ts';
import { hollowKindOf, type MainText, mainTextOf } from '../content/documents/main-text.ts';
import type { ExtractOptions } from '../content/extract/extract.ts';
import { isBrokenOff } from '../content/html/broken-off.ts';
import { scanPage, scanRendered } from '../content/html/page-links.ts';
import { shellOf } from '../content/html/shell.ts';
import { textHash } from '../content/html/text-hash.ts';
import type { Clock } from '../platform/clock.ts';
import type { RecordLocation } from '../protocol/url-history.ts';
import type { PackReader } from './packs.ts';
import { readResponseRecord } from './warc.ts';

export interface StoredText extends MainText {
  /** How many links it has. */
  links: number;
  hollow: HollowKind | undefined;
  isBrokenOff: boolean;
  /** Only for a web page with no main text, which is compared by all of its text. */
  textHash: string | undefined;
}

export interface TextPorts {
  read: PackReader;
  clock: Clock;
}

/** Null for a type that has no extractor. */
export async function readStoredText(
  { crawl, pack, span, url, contentType, encoding, rendered }: RecordLocation,
  options: ExtractOptions & Pick<Source, 'redact'>,
  { read, clock }: TextPorts,
): Promise<StoredText | null> {
  const extractor = extractorFor(contentType);
  if (!extractor) return null;
  const { body } = readResponseRecord(await read(crawl, pack, span));
  const scan = rendered ? scanRendered(body) : scanPage(body, contentType, encoding);
  const links = (scan?.links.length ?? 0) + (scan?.routes?.length ?? 0);
  const document = await extractor.open(
    { url, body, encoding, isWhole: isWhole(options), redact: options.redact },
    contentType,
    { clock },
  );
  const hollow = hollowKindOf(document, scan !== null && !rendered && shellOf(body) !== null);
  const main = mainTextOf(document, options);
  const isTextless = main.text === '' && document instanceof HtmlDocument;
  return {
    ...main,
    links,
    hollow,
    isBrokenOff: scan !== null && isBrokenOff(body),
    textHash: isTextless ? textHash(document.html) : undefined,
  };
}
