// What a status or an error means for a task.

import { isChallenge, isChallengeHeader } from '../../content/html/challenge.ts';
import { hostKey, resolveLink } from '../../content/url/url.ts';
import { AddressError } from '../../hosts/addresses.ts';
import { messageOf } from '../../platform/errors.ts';
import { type Reason, reason } from '../../protocol/reasons.ts';
import type { HttpResponse, ResponseHeaders } from './http-response.ts';

/** A task that ends with no page. */
export interface Missed {
  kind: 'failed' | 'skipped';
  status?: number;
  reason: Reason;
  /** The page that came with a 403, which may be a login form. */
  body?: Uint8Array;
}

/** A request that a member's proxies did not pass on, which is no fault of the site. */
export class ProxyError extends Error {
  override name = 'ProxyError';
  /** No proxy works at all. Otherwise they refuse only this site. */
  readonly isOutage: boolean;

  constructor(message: string, isOutage: boolean) {
    super(message);
    this.isOutage = isOutage;
  }
}

const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

/** On Cloudflare, a connection that fails comes back as a response that Cloudflare made. */
const NETWORK_STATUSES: Readonly<Record<number, string>> = {
  520: 'its answer was empty or malformed',
  521: 'it refused the connection',
  522: 'it did not accept the connection in time',
  523: 'it cannot be reached',
  524: 'it did not answer in time',
  525: 'the TLS handshake failed',
  526: 'its certificate is not valid',
  527: 'the connection broke',
  530: 'its name does not resolve',
};

/** Only its body tells a bot challenge from another error, so that is worth a wait. */
export const CHALLENGE_WAIT_MS = 10_000;

export const CHALLENGE: Reason = reason(
  'challenge',
  'the site answered with a bot challenge, which Skein does not try to pass',
);

/** Repeated headers arrive joined by ", ". One address may have that too, so it is cut only where another clearly starts. */
const JOINED_LOCATIONS = /^(.+?), (?:\.{0,2}\/|https?:|\1(?:,|$)).*/i;

export function isRedirect(status: number): boolean {
  return REDIRECTS.has(status);
}

/** Where a redirect leads, or null if it names nothing that can be fetched. */
export function redirectTarget(response: HttpResponse, url: string): string | null {
  const location = response.headers.get('location')?.replace(JOINED_LOCATIONS, '$1');
  return location === undefined ? null : resolveLink(location, url);
}

export function isThrottle(status: number): boolean {
  return status === 429 || status === 503;
}

/** A date in Retry-After is compared with the server's Date header, if there is one. */
export function retryAfterMs(headers: ResponseHeaders, now: number): number {
  const value = headers.get('retry-after')?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Math.min(Number(value), 1e7) * 1000;
  const ms = Date.parse(value) - (Date.parse(headers.get('date') ?? '') || now);
  return Math.max(ms || 0, 0);
}

function networkFailure(url: string, cause: string): Missed {
  return {
    kind: 'failed',
    reason: reason('network', `the connection to ${hostKey(url)} failed: ${cause}`),
  };
}

/** The statuses under which bot challenges are served. */
export function mayBeChallenge(status: number): boolean {
  return status === 401 || status === 403 || status === 405 || isThrottle(status);
}

/** `body` is that of an error, where it was read. */
export function challengeFailure({ status, headers }: HttpResponse, body: Uint8Array | null): Missed | null {
  const isChallenged = isChallengeHeader(headers) || (mayBeChallenge(status) && body !== null && isChallenge(body));
  return isChallenged ? { kind: 'failed', status, reason: CHALLENGE } : null;
}

export function statusFailure({ status, statusText }: HttpResponse, url: string): Missed {
  const cause = NETWORK_STATUSES[status];
  if (cause) return { ...networkFailure(url, `${cause} (${status})`), status };
  return { kind: 'failed', status, reason: reason('http', `${status} ${statusText.slice(0, 60)}`.trim()) };
}

export function errorFailure(error: unknown, url: string, timeoutMs: number | null): Missed {
  if (error instanceof AddressError) return { kind: 'failed', reason: reason('address', error.message) };
  // The local runtime passes one to the Worker by its name.
  if ((error as Error | null)?.name === 'ProxyError')
    return { kind: 'failed', reason: reason('proxy', messageOf(error)) };
  if (timeoutMs !== null) {
    return {
      kind: 'failed',
      reason: reason('timeout', `no whole answer from ${hostKey(url)} in ${timeoutMs} ms`),
    };
  }
  const cause = messageOf((error as Error | null)?.cause ?? error).replace(/\.$/, '');
  // This is all that workerd says of a name that does not resolve, or of a bad certificate.
  const text = /^internal error/i.test(cause) ? 'its name does not resolve, or its certificate is not valid' : cause;
  return networkFailure(url, text);
}
