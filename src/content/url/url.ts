// Only seedUrl and resolveLink parse. The rest take a serialised http(s) URL or a bare origin and slice it,
// because they run for every link and `new URL` is slow on workerd.
import { pathSpelling, querySpelling } from './spelling.ts';

export const MAX_URL_LENGTH = 8192;

const MAX_QUOTED_LENGTH = 200;
/** A scheme, as opposed to the `host:` of `host:8080/x` or the `user:` of `user:password@host`. */
const SCHEME = /^(?:https?:|mailto:|tel:|[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$)|[^/?#]*@))/i;
const LOCAL_OR_IP = /^(?:(?:.*\.)?localhost\.?|[\d.]+|\[.*\])$/;
const PLAIN_URL = /^https?:\/\/[\w.-]*[\w-](?::\d+)?\/[\w.~!$&()*+,=:@/-]*$/;
const PATH_SESSION = /;(?:jsessionid|phpsessid)=[^/;]*/gi;
const TRACKING_PREFIX = /^(?:utm_|mtm_|hsa_|aspsessionid)/;
const TRACKING_NAMES = new Set(
  `fbclid gclid gclsrc gad_source gad_campaignid gbraid wbraid dclid srsltid msclkid yclid ysclid twclid ttclid
   igshid igsh li_fat_id mibextid rdt_cid irclickid epik _ga _gl mc_cid mc_eid mkt_tok _hsenc _hsmi __hssc __hstc
   __hsfp hsctatracking _openstat oly_anon_id oly_enc_id vero_id vero_conv s_kwcid ef_id pk_campaign pk_kwd
   pk_source pk_medium pk_content jsessionid phpsessid cfid cftoken oscsid zenid`.split(/\s+/),
);

function parse(text: string, base?: string): URL | null {
  try {
    return new URL(text, base);
  } catch {
    return null;
  }
}

function isHttp(url: string): boolean {
  return url.startsWith('https://') || url.startsWith('http://');
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** The fragment, if it starts with `#/` or `#!` and so names a page of an app. The app's first page has none. */
export function routeOf(url: string): string {
  const hash = url.indexOf('#');
  const route = hash < 0 ? '' : `#${withoutFragment(url.slice(hash + 1))}`;
  return /^#[/!]/.test(route) && !/^#!?\/?$/.test(route) ? route : '';
}

function badSeed(text: string, cause: string): Error {
  // The message reaches logs and terminals, so it carries no credentials and no control characters.
  const shown = text
    .slice(0, MAX_URL_LENGTH)
    .replace(/^(?!mailto:)([a-z]+:\/\/)?[^/?#]*@/i, '$1***@')
    .replace(/\p{Cc}/gu, ' ');
  const cut = shown.length > MAX_QUOTED_LENGTH ? `${shown.slice(0, MAX_QUOTED_LENGTH)}…` : shown;
  return new Error(`"${cut}" ${cause}`);
}

/** Reads `example.com/x` as an address bar would. A lone word or a file's path is more likely a mistake. */
function parseSchemeless(text: string): URL | null {
  const rest = text.replace(/^\/\//, '');
  if (!/^(?:localhost(?:[/?#]|$)|[^/\\?#.][^/\\?#]*?[.:])/i.test(rest)) return null;
  const secure = parse(`https://${rest}`);
  return secure && LOCAL_OR_IP.test(secure.hostname) ? parse(`http://${rest}`) : secure;
}

/** The URL that a user means by `text`. Throws an error that quotes the text and names the cause. */
export function seedUrl(text: string): string {
  const trimmed = text.trim();
  const url = SCHEME.test(trimmed) ? parse(trimmed) : parseSchemeless(trimmed);
  if (!url) throw badSeed(trimmed, 'is not a valid URL; write it like https://example.com/');
  if (!isHttp(url.href)) throw badSeed(trimmed, 'is not an http or https URL');
  if (url.username || url.password) {
    throw badSeed(trimmed, 'has credentials in it; send them as Authorization in the `headers` option');
  }
  const href = withoutFragment(url.href) + routeOf(url.href);
  if (href.length > MAX_URL_LENGTH) throw badSeed(trimmed, `is too long: the limit is ${MAX_URL_LENGTH} characters`);
  return href;
}

/** Where a link leads, without fragment or credentials; null when that is not an http(s) URL. */
export function resolveLink(href: string, base: string): string | null {
  const url = parse(href, base);
  if (!url) return null;
  const resolved = withoutFragment(url.href);
  if (!isHttp(resolved)) return null;
  const at = resolved.indexOf('@');
  return at < 0 || at > pathStart(resolved)
    ? resolved
    : resolved.slice(0, hostStart(resolved)) + resolved.slice(at + 1);
}

function hostStart(url: string): number {
  return url.indexOf(':') + 3;
}

function pathStart(url: string): number {
  const slash = url.indexOf('/', hostStart(url));
  return slash < 0 ? url.length : slash;
}

/** Scheme, host and port, with no trailing slash. */
export function originOf(url: string): string {
  return url.slice(0, pathStart(url));
}

/** Path and query. */
export function targetOf(url: string): string {
  return withoutFragment(url.slice(pathStart(url))) || '/';
}

function hostOf(url: string): string {
  return url.slice(hostStart(url), pathStart(url));
}

/** The host without its port. An IPv6 address keeps its brackets. */
export function hostnameOf(url: string): string {
  const host = hostOf(url);
  const colon = host.lastIndexOf(':');
  return colon < 0 || host.endsWith(']') ? host : host.slice(0, colon);
}

/** A host as sockets and IP parsers want it. A URL has an IPv6 address in brackets. */
export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

function withoutRootDot(hostOrOrigin: string): string {
  const mayHaveOne = hostOrOrigin.endsWith('.') || hostOrOrigin.includes('.:');
  return mayHaveOne ? hostOrOrigin.replace(/\.(?=(?::\d+)?$)/, '') : hostOrOrigin;
}

/** What counts as one host for scope and politeness: the name without `www.`, and any explicit port. */
export function hostKey(url: string): string {
  const host = withoutRootDot(hostOf(url));
  return host.startsWith('www.') && host.length > 4 ? host.slice(4) : host;
}

function queryKey(query: string): string {
  const kept: { name: string; parameter: string }[] = [];
  for (const parameter of querySpelling(query).split('&')) {
    const equals = parameter.indexOf('=');
    const name = equals < 0 ? parameter : parameter.slice(0, equals);
    const lower = name.toLowerCase();
    if (parameter && !TRACKING_NAMES.has(lower) && !TRACKING_PREFIX.test(lower)) kept.push({ name, parameter });
  }
  // The sort is stable: the order of values under one name can matter to the server.
  kept.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  return kept.length === 0 ? '' : `?${kept.map(({ parameter }) => parameter).join('&')}`;
}

/** Equal for URLs that name the same page. It is for comparing only: a request keeps the link's own spelling. */
export function urlKey(url: string): string {
  if (PLAIN_URL.test(url)) return url;
  const target = targetOf(url);
  const mark = target.indexOf('?');
  const path = pathSpelling(mark < 0 ? target : target.slice(0, mark)).replace(PATH_SESSION, '');
  const query = mark < 0 ? '' : queryKey(target.slice(mark + 1));
  return withoutRootDot(originOf(url)) + path + query + routeOf(url);
}

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Two 32-bit hashes of the text. */
export function textHashes(key: string): [number, number] {
  let left = 0x243f6a88;
  let right = 0x13198a2e;
  for (let i = 0; i < key.length; i++) {
    // The halves feed each other and each step can be undone, so all 64 bits of state count.
    left = Math.imul(left ^ key.charCodeAt(i), 0x9e3779b1);
    right = Math.imul(right ^ left ^ (left >>> 15), 0x27d4eb2f);
    right ^= right >>> 13;
    left = (left + right) | 0;
  }
  const high = scramble(left ^ scramble(right));
  const low = scramble(right ^ high);
  return [high, low];
}

/**
 * A 62-bit hash of `urlKey(url)` in 19 digits, which fits an SQLite integer. It does not resist forgery.
 * Ids are stored, so a change here or in `urlKey` needs a migration.
 */
export function urlId(url: string): string {
  return keyId(urlKey(url));
}

/** The same hash of any text. */
export function keyId(key: string): string {
  const [high, low] = textHashes(key);
  return `${1e9 + high}${String(low % 1e9).padStart(9, '0')}`;
}

export function withoutQuery(url: string): string {
  return url.includes('#') ? url.replace(/\?[^#]*/g, '') : (url.split('?', 1)[0] as string);
}

/** The path of `url` in the spelling of its key, so that `/%7Ea/` lies under `/~a/`. */
export function pathOf(url: string): string {
  return withoutQuery(targetOf(urlKey(url)));
}
