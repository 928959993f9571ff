// A page's content with its shortfalls, so that a crawl, an export and a later extraction tell of the same ones.
import type { Extracted, ExtractOptions } from '../extract/extract.ts';
import { whyCut } from '../news/paywall.ts';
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
  return { extracted, problem, paywall: whyCut(paywall, extracted.article?.text ?? '') };
}
