// Every way to a page's content goes through here, so that each tells of the same shortfalls.
import type { Extracted, ExtractOptions } from '../extract/extract.ts';
import type { Document } from './document.ts';
import { HtmlDocument } from './html.ts';

export interface CheckedExtraction {
  extracted: Extracted;
  /** Why the text may be only the start of a paid story. */
  paywall: string | null;
  /** What the extraction missed or doubts. */
  problem: string | null;
}

export function extractWithShortfalls(document: Document, options: ExtractOptions): CheckedExtraction {
  const paywall = options.extract && document instanceof HtmlDocument ? document.paywall : null;
  const { problem, ...extracted } = document.extract(options);
  const isCut = paywall !== null && (extracted.article?.text?.length ?? 0) < paywall.wholeLength;
  return { extracted, problem, paywall: isCut ? paywall.why : null };
}
