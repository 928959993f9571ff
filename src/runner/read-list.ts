import { readList } from '../content/lists/reader.ts';
import type { Verdict } from '../crawl/protocol.ts';
import { reason } from '../crawl/reasons.ts';
import type { LinkBatch } from './link-batch.ts';
import type { ListArrival } from './receive.ts';

/** Streams a sitemap's or a feed's entries into `batch`. Throws if the body breaks off. */
export async function readListInto(batch: LinkBatch, { url, response, exchange }: ListArrival): Promise<Verdict> {
  const { status, headers } = response;
  const reading = readList(exchange.stream(response), url, headers.get('content-type'));
  let step = await reading.next();
  for (; !step.done; step = await reading.next()) {
    const { format, entries } = step.value;
    batch.found.source = format === 'rss' || format === 'atom' ? 'feed' : 'sitemap';
    for (const entry of entries) {
      batch.addLead({ url: entry.url, type: entry.type });
      if (batch.isFull) await exchange.offTheClock(() => batch.send());
    }
  }
  const { format, cutShort } = step.value;
  if (format === null) return { kind: 'skipped', status, reason: reason('content-type', 'it is no sitemap or feed') };
  return { kind: 'list', url, status, note: cutShort === null ? undefined : reason('cut-short', cutShort) };
}
