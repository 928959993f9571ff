// Finds the pages that are gone after a run in site mode, by merging the history with the run's results in id order.
// It goes through them twice: first to count what each site has lost, and then to conclude.

import { isNotice } from '../content/documents/hollow.ts';
import { urlId } from '../content/url/url.ts';
import { redirectHistory } from '../crawl/recrawl/redirects.ts';
import { hasCode } from '../protocol/reasons.ts';
import type { TaskResult } from '../protocol/url-history.ts';
import type { Listing } from '../protocol/views.ts';
import type { ChangeRow } from './history/change-log.ts';
import { isGone, isSuddenLoss } from './history/history-rules.ts';
import { LAST_ID } from './history/history-table.ts';
import type { Losses, Run, ScheduleStore } from './store.ts';
import { siteKey, sourceKey, talliesIn } from './tallies.ts';

const KNOWN_PER_STEP = 2000;

interface Verdict {
  id: string;
  site: string;
  /**
   * `missing`: it answers 404 or 410. `unreached`: its seed does. `doubted`: it or its seed seems to have been
   * replaced, or a list is missing. `awaited`: what has replaced it or its seed is a notice. `hidden`: it may have moved
   * behind a page whose links are unknown.
   */
  fate: 'kept' | 'gone' | 'missing' | 'unreached' | 'doubted' | 'awaited' | 'hidden';
}

/** A site's key, with the way in which it has lost its pages. Two runs agree only if that is the same. */
const keyOfLoss = ([site, [, lost, , missing]]: [string, Losses]): string =>
  2 * missing > lost ? `${site} 404` : site;

/** The keys of the sites that seem to have lost most of their pages in the run, unless the run before found the same. */
export function heldSites({ status }: ScheduleStore, { losses = {} }: Run): Set<string> {
  const earlier = new Set(status.lostSites);
  const lost = Object.entries(losses).filter(([, [known, lost]]) => isSuddenLoss(known, lost));
  return new Set(lost.filter((loss) => !earlier.has(keyOfLoss(loss))).map(([site]) => site));
}

/** The losses that the next run may confirm. A site that says it is out of order has lost nothing yet. */
export function lossesToConfirm({ losses = {} }: Run): string[] {
  return Object.entries(losses)
    .filter(([, [known, lost, awaited]]) => isSuddenLoss(known, lost - awaited))
    .map(keyOfLoss);
}

/** What the run says of a seed's pages that it did not reach. Nothing, if it lacked the seed or could not read its lists. */
function fateOfUnreached(
  { seeds, status }: ScheduleStore,
  { number, end, lists }: Run,
  source: string,
): Verdict['fate'] {
  const row = seeds.get(source);
  if (!row || row.firstRun > number) return 'kept';
  const trouble = row.health.trouble?.run === number ? row.health.trouble : undefined;
  if (trouble?.seemsLost) {
    const code = trouble.failures.find(({ isSeed }) => isSeed)?.code ?? '';
    return code.startsWith('http') ? 'unreached' : isNotice(code) ? 'awaited' : 'doubted';
  }
  if (!end?.isWhole || trouble?.hidesPages) return 'kept';
  const [listsRead = 0] = lists?.[sourceKey(source)] ?? [];
  if (listsRead < (row.health.lists ?? 0)) return 'doubted';
  // Only one run is waited, because every run may have a new address that fails.
  const hasNewUnseen = trouble?.unseen !== undefined && trouble.unseen !== trouble.unseenBefore;
  return hasNewUnseen && !status.last?.hadHidden ? 'hidden' : 'gone';
}

function verdictsOn(store: ScheduleStore, run: Run, listing: Listing<TaskResult>): Listing<Verdict> {
  const results = new Map(listing.items.map((result) => [result.id, result]));
  const known = store.history.urlsBetween(run.cursor ?? '0', listing.next ?? LAST_ID, KNOWN_PER_STEP);
  const items = [...Map.groupBy(known, ({ source }) => source)].flatMap(([source, own]) => {
    if (source === null) return [];
    const [site, unreached] = [siteKey(source), fateOfUnreached(store, run, source)];
    const seedId = urlId(source);
    const isFeed = store.history.lookUp([seedId], run.startedAt)[seedId]?.source === 'feed';
    return own.map(({ id }): Verdict => {
      // A page with only `nofollow` links has a task, but was not reached.
      const found = results.get(id);
      const result = hasCode(found?.reason, 'nofollow') ? undefined : found;
      if (result?.end === 'unconfirmed') return { id, site, fate: isNotice(result.hollow) ? 'awaited' : 'doubted' };
      // A feed lists only the latest pages.
      if (isFeed && !result) return { id, site, fate: 'kept' };
      if (isGone(result, unreached === 'gone' || (unreached === 'hidden' && result !== undefined)))
        return { id, site, fate: result?.end === 'missing' ? 'missing' : 'gone' };
      return { id, site, fate: result ? 'kept' : unreached };
    });
  });
  return { items, next: known.length === KNOWN_PER_STEP ? (known.at(-1)?.id as string) : listing.next };
}

/** One step of the first pass. Gives the cursor of the next. */
export function countLosses(store: ScheduleStore, run: Run, listing: Listing<TaskResult>): string | null {
  const { items, next } = verdictsOn(store, run, listing);
  run.losses ??= {};
  const countsOf = talliesIn<Losses>(run.losses, () => [0, 0, 0, 0]);
  for (const { site, fate } of items) {
    const counts = countsOf(site);
    counts[0]++;
    if (fate === 'kept') continue;
    counts[1]++;
    if (fate === 'awaited') counts[2]++;
    if (fate === 'missing' || fate === 'unreached') counts[3]++;
    run.hasLosses = true;
  }
  return next;
}

/** One step of the second pass. */
export function logGone(store: ScheduleStore, run: Run, listing: Listing<TaskResult>, now: number): string | null {
  const { history, log, runs, status } = store;
  const { items, next } = verdictsOn(store, run, listing);
  const held = heldSites(store, run);
  const copies: ChangeRow[] = [];
  for (const { id, site, fate } of items) {
    if (fate === 'hidden') run.hasHidden = true;
    if (fate === 'doubted' || fate === 'awaited' || fate === 'hidden' || (fate !== 'kept' && held.has(site)))
      run.unconfirmed = (run.unconfirmed ?? 0) + 1;
    else if (fate === 'gone' || fate === 'missing') copies.push(...[log.copyOf(id) ?? []].flat());
  }
  const targets = new Map(listing.items.map(({ id, target }) => [id, target]));
  for (const copy of copies) {
    log.add({ ...copy, kind: 'gone', at: now, datedAt: now, run: run.number, crawl: run.crawl, diff: undefined });
    history.forget(copy.id);
    // Links may still lead this way, and the next run may find it failing.
    const target = targets.get(copy.id);
    if (target) history.update([[copy.id, redirectHistory(target, now)]], now);
    log.release(copy);
  }
  runs.countCopies(
    copies.map((copy) => copy.run),
    -1,
  );
  status.pages -= copies.length;
  run.gone += copies.length;
  return next;
}
