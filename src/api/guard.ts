import type { Context } from 'hono';
import { hostnameOf } from '../content/url.ts';
import type { Env } from '../env.ts';
import { InputError } from '../errors.ts';
import { permitsPrivate, privateKind } from '../hosts/addresses.ts';

/** Whether this request may name private addresses. Throws if it may not and one of `urls` is one. */
export function guardAddresses(c: Context<{ Bindings: Env }>, field: string, urls: Iterable<string>): boolean {
  if (permitsPrivate(c.env.SKEIN_ALLOW_PRIVATE?.toString(), new URL(c.req.url).hostname)) return true;
  for (const url of urls) {
    const host = hostnameOf(url);
    const kind = privateKind(host);
    if (kind) throw new InputError(`${field}: ${host} is ${kind}. The server's SKEIN_ALLOW_PRIVATE=true permits that.`);
  }
  return false;
}
