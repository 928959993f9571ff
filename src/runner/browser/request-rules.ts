// Which of a page's requests are made, and with which headers. The browser gets only what these rules let through.
import { originOf } from '../../content/url/url.ts';
import type { Resource } from './session-caches.ts';

/** A request that the browser has paused. */
export interface PausedRequest {
  requestId: string;
  /** Its id in the events that say when the page has it. */
  networkId?: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    urlFragment?: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
}

export type PageRequest = Pick<PausedRequest, 'resourceType' | 'request'>;

const FOR_CONTENT = new Set(['Script', 'Stylesheet', 'XHR', 'Fetch', 'Preflight', 'Other']);
const FOR_SCREENSHOT = new Set(['Image', 'Font']);
const STATIC = new Set(['Script', 'Stylesheet', ...FOR_SCREENSHOT]);
const KEPT_STATUSES = new Set([200, 301, 302, 307, 308, 404]);
const OWN_REQUEST_HEADER = /^(?:host|connection|content-length|accept-encoding|user-agent|sec-ch-.*|if-.*)$/;
/** These describe the bytes on the wire, make the browser connect by itself, or move the page to another process. */
const DROPPED_RESPONSE_HEADER =
  /^(?:content-(?:encoding|length|disposition)|transfer-encoding|link|alt-svc|nel|report-to|reporting-endpoints|refresh|speculation-rules|cross-origin-(?:opener|embedder)-policy)$/;
/** No pop-ups, downloads, dialogs, frames or WebSockets. Workers inherit it, and any browser enforces it. */
const POLICY =
  "sandbox allow-scripts allow-same-origin allow-forms; frame-src 'none'; object-src 'none'; connect-src http: https: data: blob:";

export function isWanted({ resourceType, request }: PausedRequest, hasScreenshot: boolean): boolean {
  // The browser asks for icons as "Other".
  if (!/^https?:/.test(request.url) || (resourceType === 'Other' && /^image\//.test(request.headers.Accept ?? '')))
    return false;
  return FOR_CONTENT.has(resourceType) || (hasScreenshot && FOR_SCREENSHOT.has(resourceType));
}

/** Whether the page may lack content without it. */
export function isEssential({ resourceType }: PageRequest): boolean {
  return resourceType === 'Script' || resourceType === 'XHR' || resourceType === 'Fetch';
}

export function isStatic({ resourceType, request }: PausedRequest): boolean {
  return request.method === 'GET' && STATIC.has(resourceType);
}

export function mayKeep({ status, headers }: Resource): boolean {
  return (
    KEPT_STATUSES.has(status) && !headers.some(([name, value]) => name === 'cache-control' && /no-store/i.test(value))
  );
}

/** `own` are the crawl's headers for this address. `Sec-Fetch-Site` lets a server, Skein's too, refuse a foreign page. */
export function requestHeaders(
  { request }: PausedRequest,
  page: string,
  own: Record<string, string>,
): Record<string, string> {
  const lowerCase = (given: Record<string, string>): [string, string][] =>
    Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]);
  const theirs = Object.fromEntries(lowerCase(request.headers).filter(([name]) => !OWN_REQUEST_HEADER.test(name)));
  const ours = Object.fromEntries(lowerCase(own).filter(([name]) => name !== 'accept' && name !== 'content-type'));
  const cookie = [ours.cookie, theirs.cookie].filter(Boolean).join('; ');
  const site = originOf(request.url) === originOf(page) ? 'same-origin' : 'cross-site';
  return { ...theirs, ...ours, ...(cookie && { cookie }), 'accept-encoding': 'gzip, br', 'sec-fetch-site': site };
}

export function responseHeaders(headers: Iterable<[string, string]>): [string, string][] {
  return [...[...headers].filter(([name]) => !DROPPED_RESPONSE_HEADER.test(name)), ['content-security-policy', POLICY]];
}
