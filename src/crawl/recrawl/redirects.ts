// In site mode, a page's copy is kept under the address where its redirects ended. The history of the address that is
// linked says where that was, so that a fault on the way there does not make the page seem gone.
import { urlId } from '../../content/url/url.ts';
import type { Outcome } from '../../protocol/report.ts';
import type { RecordLocation, UrlHistories, UrlHistory } from '../../protocol/url-history.ts';

const KEPT_MS = 90 * 86_400_000;

export const redirectHistory = (target: string, now: number): UrlHistory => ({
  kind: 'redirect',
  target,
  expiresAt: now + KEPT_MS,
});

/** The copy of the page that a task gave in the last run. */
export function lastCopyOf(task: string, known: UrlHistories): RecordLocation | undefined {
  const target = known[task]?.target;
  return known[target === undefined ? task : urlId(target)]?.copy;
}

/** Where the redirects of a task that gave no page ended, if it had any. */
export const failedTargetOf = ({ kind, via }: Outcome): string | undefined =>
  kind === 'failed' || kind === 'skipped' ? via?.at(-1) : undefined;
