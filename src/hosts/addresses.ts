// The SSRF guard: which hosts a request may go to. Names come from parsed URLs, so `0x7f.1` is `127.0.0.1` here.

import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { withoutBrackets } from '../content/url/url.ts';
import type { AddressPolicy } from '../protocol/lease.ts';

export const PUBLIC_ONLY: AddressPolicy = { own: null, anchor: null };

/** A request was not sent, because of where it would have gone. */
export class AddressError extends Error {
  override name = 'AddressError';
}

/** Cloud metadata services live here, so not even a private crawl goes there unless a seed does. */
const METADATA = 'a link-local or metadata address';
const METADATA_HOSTS = new Set(['100.100.100.200', 'fd00:ec2::254', 'metadata', 'metadata.google.internal']);
const LOCAL_NAME = /^[^.]*$|\.(?:localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/;
const RANGES: Record<string, string | null> = {
  unicast: null,
  loopback: 'a loopback address',
  linkLocal: METADATA,
  private: 'a private address',
  uniqueLocal: 'a private address',
  carrierGradeNat: 'a private address',
};

const kinds = new LRUCache<string, string>({ max: 2000 });

function ipKind(address: ipaddr.IPv4 | ipaddr.IPv6): string | null {
  if (METADATA_HOSTS.has(address.toString())) return METADATA;
  const range = address.range();
  const bytes = address.toByteArray();
  // These forms of IPv6 carry an IPv4 address, which is where the packets go.
  if (range === 'ipv4Mapped' || (range === 'rfc6052' && bytes.slice(4, 12).every((byte) => byte === 0)))
    return ipKind(ipaddr.fromByteArray(bytes.slice(12)));
  if (range === '6to4') return ipKind(ipaddr.fromByteArray(bytes.slice(2, 6)));
  // Only 2000::/3 is given out for public use.
  const isUnassigned = range === 'unicast' && bytes.length === 16 && (bytes[0] as number) >> 5 !== 1;
  return Object.hasOwn(RANGES, range) && !isUnassigned ? (RANGES[range] as string | null) : 'a reserved address';
}

function kindOf(host: string): string | null {
  const bare = withoutBrackets(host).replace(/\.+$/, '');
  if (ipaddr.isValid(bare)) return ipKind(ipaddr.parse(bare));
  if (METADATA_HOSTS.has(bare)) return METADATA;
  return LOCAL_NAME.test(bare) ? 'a name of a local network' : null;
}

/** What makes a host name or an IP address private, in words; null for a public one. */
export function privateKind(host: string): string | null {
  let kind = kinds.get(host);
  if (kind === undefined) {
    kind = kindOf(host.toLowerCase()) ?? '';
    kinds.set(host, kind);
  }
  return kind || null;
}

function isForbidden(host: string, kind: string | null, { own }: AddressPolicy, isPrivateCrawl: boolean): boolean {
  return kind !== null && host !== own && (kind === METADATA || !isPrivateCrawl);
}

/** Why `host` is forbidden by its name alone, or null. */
export function nameRefusal(host: string, policy: AddressPolicy): string | null {
  const kind = privateKind(host);
  const isPrivateCrawl = kind !== null && policy.anchor !== null && privateKind(policy.anchor) !== null;
  return isForbidden(host, kind, policy, isPrivateCrawl) ? `${host} is ${kind}` : null;
}

export type Resolver = (host: string) => Promise<string[]>;

/** The addresses of `host`, which are then the only ones to connect to. Throws if any of them is forbidden. */
export async function resolveWithin(host: string, policy: AddressPolicy, resolve: Resolver): Promise<string[]> {
  const addresses = await resolve(host);
  if (host === policy.own || addresses.every((address) => privateKind(address) === null)) return addresses;
  const { anchor } = policy;
  const isPrivateCrawl =
    anchor !== null &&
    (privateKind(anchor) !== null || (await resolve(anchor)).every((address) => privateKind(address) !== null));
  for (const address of addresses) {
    const kind = privateKind(address);
    if (isForbidden(host, kind, policy, isPrivateCrawl)) throw new AddressError(`${host} resolves to ${kind}`);
  }
  return addresses;
}

/** The `anchor` of a crawl's address policy once `host` has joined its seeds. It is undefined before the first. */
export function nextPrivateSeedHost(anchor: string | null | undefined, host: string): string | null {
  if (anchor === undefined || anchor === host) return host;
  return anchor !== null && privateKind(anchor) !== null && privateKind(host) !== null ? anchor : null;
}

/** Whether private seeds are accepted. Without the setting, they are only if the server is addressed as localhost. */
export function permitsPrivate(setting: string | undefined, serverHost: string): boolean {
  if (setting) return /^(?:true|1|yes|on)$/i.test(setting.trim());
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(serverHost);
}
