// Extraction run again on an ended crawl's stored pages. Each step writes one pack of results, then records it.

import { pageColumnsOf, withColumns } from '../archive/columns.ts';
import { storedBodies } from '../archive/stored-content.ts';
import { extractedRecord, readExtractedRecord, warcinfoRecord } from '../archive/warc.ts';
import { isWhole } from '../content/documents/document.ts';
import { type Extractor, extractorFor } from '../content/documents/extractor.ts';
import { extractWithShortfalls } from '../content/documents/shortfalls.ts';
import type { Extracted, ExtractOptions } from '../content/extract/extract.ts';
import type { StoreOption } from '../content/url/patterns.ts';
import type { Clock } from '../platform/clock.ts';
import { JsonRow } from '../platform/json-row.ts';
import { formatReason, hasCode, type Reason, reason, splitNote, withShortfalls } from '../protocol/reasons.ts';
import { namesPart, type ReextractRequest } from '../protocol/reextract-request.ts';
import type { Span } from '../protocol/report.ts';
import { type CrawlView, isoTime } from '../protocol/views.ts';
import type { StoredPage, Task } from './frontier/task.ts';
import { listPages } from './page-listing.ts';
import { optionsFinder } from './reextract-scope.ts';
import type { CrawlStore } from './store.ts';

const STEP_PAGES = 50;
/** Bytes of page bodies. With `STEP_PAGES`, it keeps a step to a few seconds of CPU. */
const STEP_BYTES = 4_000_000;
/** A small file can take long to read. The clock moves while it is read, since that has pauses. */
const STEP_MS = 5000;
/** After a step has failed, pages are taken one at a time, and a page that fails this often is skipped. */
const MAX_TRIES = 5;
const UNREAD = reason('extraction', 'the stored page could not be read again, so its earlier result is kept');

export interface Reextraction {
  startedAt: number;
  endedAt: number | null;
  cursor?: string;
  seen: number;
  extracted: number;
  problems: number;
  /** The latest `store` that was asked for, and how many pages it has left out. */
  store?: StoreOption;
  leftOut?: number;
  /** Steps begun at this cursor. */
  tries: number;
}

export interface ReextractPorts {
  clock: Clock;
  readPack(pack: number, span: Span): Promise<Uint8Array>;
  writePack(pack: number, bytes: Uint8Array): Promise<void>;
}

export const isReextracting = ({ status }: CrawlStore): boolean => status.extraction?.endedAt === null;

export function extractionView({ status: { extraction } }: CrawlStore): CrawlView['extraction'] {
  if (!extraction) return undefined;
  const { seen, extracted, problems, leftOut, startedAt, endedAt } = extraction;
  const times = { startedAt: isoTime(startedAt), endedAt: endedAt === null ? null : isoTime(endedAt) };
  return { state: endedAt === null ? 'running' : 'done', seen, extracted, problems, leftOut, ...times };
}

const storedRequest = ({ sql }: CrawlStore): JsonRow<{ orders: ReextractRequest }> =>
  new JsonRow(sql, 'extraction', { orders: {} });

/** False while another is under way. A repeat of that one changes nothing. */
export function startReextraction(store: CrawlStore, request: ReextractRequest, now: number): boolean {
  const kept = storedRequest(store);
  if (isReextracting(store)) return JSON.stringify(kept.value.orders) === JSON.stringify(request);
  const { status } = store;
  store.change(() => {
    kept.value.orders = request;
    kept.save();
    const counts = { seen: 0, extracted: 0, problems: 0, tries: 0 };
    status.extraction = { startedAt: now, endedAt: null, ...counts, store: request.store ?? status.extraction?.store };
    const own = Object.keys(request).length === 0 ? store.settings : request;
    if (own.items) status.columns = pageColumnsOf(status.columns);
    for (const options of [own, ...(request.urls ?? [])]) status.columns = withColumns(options, status.columns);
  });
  return true;
}

/** The note on a field, on the items or on the JSON-LD starts with its name. */
function isOfKeptPart(note: string, kept: Extracted, options: ExtractOptions): boolean {
  if (Object.keys(kept.fields ?? {}).some((name) => note.startsWith(`${name}: `))) return options.select === undefined;
  const part = (['items', 'jsonLd'] as const).find((name) => note.startsWith(`${name}: `));
  return part ? options[part] === undefined : kept.article !== undefined;
}

/** A part that `options` does not name is kept as it was. */
async function extractAgain(
  task: Task,
  extractor: Extractor,
  options: ExtractOptions,
  ports: ReextractPorts,
): Promise<{ extracted: Extracted; note: Reason | null }> {
  const { pack, record, digest: last, encoding, contentType } = task.page as StoredPage;
  // This comes first, since the old and the new article of a long page do not fit in memory together.
  const kept = last
    ? readExtractedRecord(await ports.readPack(last.pack ?? pack, { offset: last.offset, length: last.length }))
    : {};
  if (options.extract !== undefined) delete kept.article;
  if (options.jsonLd !== undefined) delete kept.jsonLd;
  const { body, later } = storedBodies(await ports.readPack(pack, record));
  const source = { url: task.url, body, encoding, later, entry: task.hint?.entry, isWhole: isWhole(options) };
  const { extracted, paywall, problem } = extractWithShortfalls(
    await extractor.open(source, contentType, ports),
    options,
  );
  const earlier = splitNote(task.reason ? formatReason(task.reason) : undefined);
  const others = earlier.filter(({ code }) => code !== 'extraction' && (code !== 'paywall' || kept.article));
  const problems = new Set([
    ...earlier
      .flatMap(({ code, detail }) => (code === 'extraction' ? detail.split('; ') : []))
      .filter((one) => isOfKeptPart(one, kept, options)),
    ...(problem?.split('; ') ?? []),
  ]);
  const note = withShortfalls(others, { paywall, problem: [...problems].join('; ') || null });
  return { extracted: { ...kept, ...extracted }, note: note ?? null };
}

/** Safe to cut short anywhere: a pack that is written and not recorded is only removed with the crawl. */
export async function reextractSome(store: CrawlStore, ports: ReextractPorts): Promise<void> {
  const job = store.status.extraction as Reextraction;
  const optionsOf = optionsFinder(store, storedRequest(store).value.orders);
  const pack = store.change(() => {
    job.tries++;
    return store.frontier.nextSerial();
  });
  const { items, next } = listPages(store, job.cursor, job.tries > 1 ? 1 : STEP_PAGES);
  const records = [warcinfoRecord('pack.warc.gz', ports.clock.now())];
  const changes = new Map<string, { note: Reason | null } & Pick<StoredPage, 'digest'>>();
  let offset = records[0]?.length ?? 0;
  let bytes = 0;
  let seen = 0;
  const endsAt = ports.clock.now() + STEP_MS;
  for (const { record } of items) {
    if (bytes >= STEP_BYTES || offset >= STEP_BYTES || (seen > 0 && ports.clock.now() > endsAt)) break;
    seen++;
    const task = store.frontier.tasks.get(record.id) as Task;
    const options = optionsOf(task);
    const extractor = extractorFor(record.contentType);
    if (!extractor || !namesPart(options)) continue;
    if (job.tries > MAX_TRIES) {
      changes.set(task.id, { note: UNREAD });
      continue;
    }
    const { extracted, note } = await extractAgain(task, extractor, options, ports);
    const member = extractedRecord(task.url, extracted, ports.clock.now());
    changes.set(task.id, { digest: { pack, offset, length: member.length }, note });
    records.push(member);
    offset += member.length;
    bytes += record.bytes;
  }
  if (records.length > 1) await ports.writePack(pack, Buffer.concat(records));

  store.change(() => {
    for (const [id, change] of changes) {
      const task = store.frontier.tasks.get(id) as Task;
      const page = {
        ...(task.page as StoredPage),
        ...change,
        note: change.note ? formatReason(change.note) : undefined,
      };
      store.frontier.tasks.put({ ...task, reason: change.note, page }, task);
      if (change.digest) job.extracted++;
      if (splitNote(page.note).some((note) => hasCode(note, 'extraction'))) job.problems++;
    }
    job.seen += seen;
    if (job.store) job.leftOut = (job.leftOut ?? 0) + items.slice(0, seen).filter(({ isLeftOut }) => isLeftOut).length;
    job.tries = 0;
    job.cursor = items[seen - 1]?.cursor;
    if (next === null && seen === items.length) job.endedAt = ports.clock.now();
  });
}
