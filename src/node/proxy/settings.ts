// Which proxies a machine uses, from `--proxy` or else from the usual environment variables.
import ipaddr from 'ipaddr.js';
import { withoutBrackets } from '../../content/url/url.ts';
import { InputError } from '../../platform/errors.ts';

/** The URLs hold passwords, so these must reach no command line or log. */
export interface ProxySettings {
  http: string[];
  https: string[];
  /** The entries of `NO_PROXY`. */
  bypass: string[];
}

const SCHEMES = new Set(['http:', 'https:', 'socks5:', 'socks5h:']);

function isEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

function parseProxy(text: string, source: string): string {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  const isBare = url?.hostname && url.pathname.length <= 1 && !url.search && !url.hash;
  if (!url || !isBare || !isEncoded(url.username + url.password)) {
    const form = 'http://host:3128 or socks5://name:password@host:1080';
    throw new InputError(`${source} must look like ${form}, with / ? # and % in a password percent-encoded`);
  }
  if (!SCHEMES.has(url.protocol)) throw new InputError(`${source} must start with http://, https:// or socks5://`);
  return url.href;
}

/** Undefined where there are none. `--proxy none` ignores the environment. */
export function proxySettings(given: readonly string[] = [], env = process.env): ProxySettings | undefined {
  if (given.join() === 'none') return undefined;
  const nameOf = (...names: string[]): string =>
    names.flatMap((name) => [name.toLowerCase(), name]).find((name) => env[name]?.trim()) ?? '';
  const listOf = (name: string): string[] => env[name]?.trim().split(/\s+/) ?? [];
  const proxiesFor = (variable: string): string[] => {
    if (given.length > 0) return given.map((text) => parseProxy(text.trim(), '--proxy'));
    const name = nameOf(variable, 'ALL_PROXY');
    return listOf(name).map((text) => parseProxy(text, name));
  };
  const [http, https] = [proxiesFor('HTTP_PROXY'), proxiesFor('HTTPS_PROXY')];
  const bypass = listOf(nameOf('NO_PROXY')).flatMap((part) => part.toLowerCase().split(','));
  return http.length + https.length > 0 ? { http, https, bypass: bypass.filter(Boolean) } : undefined;
}

function isBypassed(entry: string, { hostname, port, protocol }: URL): boolean {
  const host = withoutBrackets(hostname);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, ownPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (ownPort && ownPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
  const domain = name.replace(/^\*?\.|^\[|\]$/g, '');
  return name === '*' || host === domain || (!ipaddr.isValid(host) && host.endsWith(`.${domain}`));
}

/** The proxies for a request. With none, it goes directly. */
export function proxiesFor({ http, https, bypass }: ProxySettings, url: URL): string[] {
  if (bypass.some((entry) => isBypassed(entry, url))) return [];
  return url.protocol === 'https:' ? https : http;
}

/** A proxy as messages name it, without its credentials. */
export function proxyName(proxy: string): string {
  const { protocol, host } = new URL(proxy);
  return `${protocol}//${host}`;
}
