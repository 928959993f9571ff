import { isFeed } from '../../content/lists/format.ts';
import { BREAKS_OFF, type ListFormat, readList } from '../../content/lists/reader.ts';
import { formatReason, reason } from '../../protocol/reasons.ts';
import type { FoundLinks } from '../../protocol/report.ts';
import type { ListResponse } from '../download/downloader.ts';
import type { Missed } from '../download/http-errors.ts';
import type { LinkBatch } from './link-batch.ts';
import { type ParseContext, validatorsOf } from './parse-context.ts';
import type { ListLinks, ListRead } from './parser.ts';

const sourceOf = (format: ListFormat): FoundLinks['source'] => (isFeed(format) ? 'feed' : 'sitemap');

/** Streams a sitemap's or a feed's entries into `batch`. Throws if the body breaks off. */
export async function readListLinks(
  batch: LinkBatch,
  list: ListResponse,
  context: ParseContext,
  links: ListLinks,
): Promise<ListRead | Missed> {
  const { url, response, request } = list;
  const { status, headers } = response;
  const batches = readList(request.stream(response), url, headers.get('content-type'));
  let step = await batches.next();
  for (; !step.done; step = await batches.next()) {
    batch.found.source = sourceOf(step.value.format);
    for (const link of links.add(step.value)) {
      batch.addAnnotated(link);
      if (batch.isFull) await request.withTimeoutPaused(() => batch.send());
    }
  }
  for (const link of links.end()) batch.addAnnotated(link);
  const { format, cutShort } = step.value;
  if (format === null) return { kind: 'skipped', status, reason: reason('content-type', 'it is no sitemap or feed') };
  batch.found.source = sourceOf(format);
  const passedOver = links.passedOver ? `${links.passedOver} undated entries in its middle were taken for old` : null;
  const note = cutShort ?? passedOver;
  // A 304 would keep the missing entries from later runs too.
  const hasEnough = cutShort !== BREAKS_OFF && (batch.isWhole || !links.needsAllEntries);
  const validators = hasEnough ? validatorsOf(context, { url, response }) : undefined;
  return {
    kind: 'list',
    url,
    status,
    validators,
    note: note === null ? undefined : formatReason(reason('cut-short', note)),
  };
}
