// Cookie jars as plain data, which can be stored and can travel with a lease. tough-cookie applies RFC 6265.
import { getDomain } from 'tldts';
import { CookieJar, domainMatch, pathMatch } from 'tough-cookie';
import { hostnameOf, pathOf, withoutBrackets } from '../url/url.ts';

export type Cookie = {
  name: string;
  value: string;
  domain: string;
  hostOnly: boolean;
  path: string;
  secure: boolean;
  /** Milliseconds since the epoch. Null lasts as long as the jar, and a past time deletes the cookie. */
  expiresAt: number | null;
  httpOnly?: boolean;
  /** The user gave it, or a login did. A full jar never drops it. */
  isCredential?: boolean;
};

const MAX_COOKIES = 50;
/** Servers refuse a Cookie header of much more than this. */
const MAX_HEADER_LENGTH = 7500;
/** A site sets its session's cookie early, so a full jar drops these last. */
const FIRST_COOKIES = 10;
const MAX_COOKIE_LENGTH = 4096;
const MAX_PATH_LENGTH = 1024;
const MAX_AGE_MS = 400 * 86_400_000;
/** Anything else cannot be sent in a header. */
const HEADER_TEXT = /^[\t -~\u0080-\u00ff]*$/;

/** The registrable domain of a host. No cookie reaches beyond it. */
export function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true, validateHostname: false }) ?? withoutBrackets(host);
}

export function cookieKey({ name, domain, path }: Cookie): string {
  return `${name};${domain};${path}`;
}

export function isLive({ expiresAt }: Cookie, now: number): boolean {
  return expiresAt === null || expiresAt > now;
}

export function isSendable({ name, value, path }: Cookie): boolean {
  const pair = name + value;
  return name !== '' && pair.length <= MAX_COOKIE_LENGTH && path.length <= MAX_PATH_LENGTH && HEADER_TEXT.test(pair);
}

/** The cookies that a response from `url` may set, out of its Set-Cookie headers. */
export function parseSetCookies(url: string, headers: readonly string[], now: number): Cookie[] {
  if (headers.length === 0) return [];
  const jar = new CookieJar(undefined, { enforceSecureOriginOnStorage: false });
  return headers.flatMap((header) => {
    const parsed = jar.setCookieSync(header, url, { ignoreError: true });
    if (!parsed) return [];
    const expiry = parsed.expiryTime(new Date(now)) ?? Infinity;
    const cookie: Cookie = {
      name: parsed.key,
      value: parsed.value,
      domain: withoutBrackets(parsed.domain ?? ''),
      hostOnly: parsed.hostOnly ?? true,
      path: parsed.path ?? '/',
      secure: parsed.secure,
      expiresAt: expiry === Infinity ? null : Math.max(0, Math.min(expiry, now + MAX_AGE_MS)),
      ...(parsed.httpOnly && { httpOnly: true }),
    };
    return isSendable(cookie) ? [cookie] : [];
  });
}

function bounded(cookies: Cookie[]): Cookie[] {
  const lengthOf = ({ name, value }: Cookie): number => name.length + value.length + 3;
  const droppable = cookies.filter(({ isCredential }) => !isCredential);
  const dropped = new Set<Cookie>();
  let length = droppable.reduce((sum, cookie) => sum + lengthOf(cookie), 0);
  const older = droppable.slice(0, -1);
  for (const cookie of [...older.slice(FIRST_COOKIES), ...older.slice(0, FIRST_COOKIES).reverse()]) {
    if (droppable.length - dropped.size <= MAX_COOKIES && length <= MAX_HEADER_LENGTH) break;
    dropped.add(cookie);
    length -= lengthOf(cookie);
  }
  return cookies.filter((cookie) => !dropped.has(cookie));
}

/** The jar after these cookies were set, without what has expired. A cookie that is replaced keeps its place. */
export function withCookies(jar: readonly Cookie[], changes: readonly Cookie[], now: number): Cookie[] {
  const cookies = new Map(jar.map((cookie) => [cookieKey(cookie), cookie]));
  for (const cookie of changes) {
    const key = cookieKey(cookie);
    cookies.set(key, cookies.get(key)?.isCredential ? { ...cookie, isCredential: true } : cookie);
  }
  return bounded([...cookies.values()].filter((cookie) => isLive(cookie, now)));
}

/** The cookies for a request to `url`, in the order in which they are sent. */
export function cookiesFor(jar: readonly Cookie[], url: string, now: number): Cookie[] {
  if (jar.length === 0) return [];
  const host = withoutBrackets(hostnameOf(url));
  const path = pathOf(url);
  const isSecure = url.startsWith('https:') || host === 'localhost';
  return jar
    .filter(({ domain, hostOnly }) => (hostOnly ? host === domain : domainMatch(host, domain, false)))
    .filter((cookie) => pathMatch(path, cookie.path) && (isSecure || !cookie.secure) && isLive(cookie, now))
    .sort((a, b) => b.path.length - a.path.length);
}

export function cookieHeader(cookies: readonly Cookie[]): string {
  return cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
}
