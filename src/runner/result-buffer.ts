import { warcinfoRecord } from '../archive/warc.ts';
import type { PageReferences } from '../protocol/link-check/references.ts';
import type { FetchedPage, FoundLinks, Outcome, Span } from '../protocol/report.ts';
import type { ByteBudget, Holding } from './download/budget.ts';
import type { LinkBatch } from './parse/link-batch.ts';
import type { PackedPage } from './parse/process-page.ts';

const FULL_PACK_BYTES = 4_000_000;
const FULL_LINK_BYTES = 2_000_000;

/** What a lease has collected and not yet reported: the buffer between the fetchers and the one pack writer. */
export class ResultBuffer {
  readonly outcomes: Outcome[] = [];
  readonly found: FoundLinks[] = [];
  packBytes = 0;
  /** When the first result came in. */
  since: number | undefined;
  #records: Uint8Array[] = [];
  /** They go behind all bodies, so that a list of articles is one small read. */
  #extracted: { record: Uint8Array; span: Span }[] = [];
  #bodyBytes = 0;
  #linkBytes = 0;
  readonly #budget: ByteBudget;
  readonly #holding: Holding;

  constructor(budget: ByteBudget, owner: string) {
    this.#budget = budget;
    this.#holding = budget.open(owner, 'pack');
  }

  get isFull(): boolean {
    return this.packBytes >= FULL_PACK_BYTES || this.#linkBytes >= FULL_LINK_BYTES;
  }

  #append(pieces: Uint8Array[]): Span {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const span = { offset: this.#bodyBytes, length };
    this.#records.push(...pieces);
    this.#bodyBytes += length;
    this.packBytes += length;
    this.#budget.add(this.#holding, length);
    return span;
  }

  addPage({ page, response, extracted, screenshot, links }: PackedPage, now: number): FetchedPage {
    if (this.packBytes === 0) this.#append([warcinfoRecord('pack.warc.gz', now)]);
    const stored: FetchedPage = { ...page, record: this.#append(response) };
    if (screenshot) stored.screenshot = this.#append([screenshot]);
    if (links) stored.links = this.#append([links]);
    if (extracted) stored.digest = this.#appendLater(extracted);
    return stored;
  }

  /** The span gets its offset when the pack is taken. */
  #appendLater(record: Uint8Array): Span {
    const span = { offset: 0, length: record.length };
    this.#extracted.push({ record, span });
    this.packBytes += record.length;
    this.#budget.add(this.#holding, record.length);
    return span;
  }

  addLinks({ found, bytes }: LinkBatch): void {
    // An empty sitemap or feed is still reported as one.
    if (bytes === 0 && !found.source) return;
    this.found.push(found);
    this.#linkBytes += bytes;
    this.#budget.add(this.#holding, bytes);
  }

  /** They travel in an outcome, and make the report larger. */
  countReferences(references: PageReferences): void {
    const bytes = JSON.stringify(references).length;
    this.#linkBytes += bytes;
    this.#budget.add(this.#holding, bytes);
  }

  /** Joins the records, and lets go of the pieces. */
  takePack(): Uint8Array {
    for (const { record, span } of this.#extracted.splice(0)) {
      span.offset = this.#bodyBytes;
      this.#bodyBytes += record.length;
      this.#records.push(record);
    }
    const pack = Buffer.concat(this.#records, this.packBytes);
    this.#records = [];
    return pack;
  }

  release(): void {
    this.#budget.release(this.#holding);
  }
}
