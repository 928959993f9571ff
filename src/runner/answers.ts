// What a status or an error means for a task.
import { hostKey, resolveLink } from '../content/url.ts';
import type { Verdict } from '../crawl/protocol.ts';
import { reason } from '../crawl/reasons.ts';
import { messageOf } from '../errors.ts';

export type Failure = Extract<Verdict, { kind: 'failed' }>;

const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

export function isRedirect(status: number): boolean {
  return REDIRECTS.has(status);
}

/** Where a redirect leads, or null if it names nothing that can be fetched. */
export function redirectTarget(response: Response, url: string): string | null {
  const location = response.headers.get('location');
  return location === null ? null : resolveLink(location, url);
}

export function isThrottle(status: number): boolean {
  return status === 429 || status === 503;
}

/** A date is read against the server's own clock, where it shows it. */
export function retryAfterMs(headers: Headers, now: number): number {
  const value = headers.get('retry-after')?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Math.min(Number(value), 1e7) * 1000;
  const ms = Date.parse(value) - (Date.parse(headers.get('date') ?? '') || now);
  return Math.max(ms || 0, 0);
}

export function statusFailure({ status, statusText }: Response): Failure {
  const mayPass = (status >= 500 && status !== 501) || status === 408 || status === 425 || status === 429;
  return { kind: 'failed', status, mayPass, reason: reason('http', `${status} ${statusText.slice(0, 60)}`.trim()) };
}

export function errorFailure(error: unknown, url: string, timeoutMs: number | null): Failure {
  if (timeoutMs !== null) {
    return {
      kind: 'failed',
      mayPass: true,
      reason: reason('timeout', `no whole answer from ${hostKey(url)} in ${timeoutMs} ms`),
    };
  }
  const cause = messageOf((error as Error | null)?.cause ?? error).replace(/\.$/, '');
  // This is all that workerd says of a name that does not resolve, or of a bad certificate.
  const text = /^internal error/i.test(cause) ? 'its name does not resolve, or its certificate is not valid' : cause;
  return {
    kind: 'failed',
    mayPass: true,
    reason: reason('network', `the connection to ${hostKey(url)} failed: ${text}`),
  };
}
