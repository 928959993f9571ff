// A machine member's requests. Node's fetch could not check the address that it connects to.
import { lookup } from 'node:dns/promises';
import { isIPv6, type LookupFunction } from 'node:net';
import { AddressError, nameRefusal, PUBLIC_ONLY, type Resolver, resolveWithin } from '../../hosts/addresses.ts';
import type { AddressPolicy } from '../../protocol/lease.ts';
import type { Transport } from '../../runner/download/http-request.ts';
import type { RawResponse } from '../http/connection.ts';
import { ConnectionPool } from '../http/connection-pool.ts';
import type { ProxyPool } from '../proxy/pool.ts';
import { NodeResponse } from './node-response.ts';

const systemResolver: Resolver = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
function guardedLookup(reach: AddressPolicy, resolve: Resolver): LookupFunction {
  return (host, { all }, done) => {
    resolveWithin(host, reach, resolve).then(
      (found) => {
        const addresses = found.map((address) => ({ address, family: isIPv6(address) ? 6 : 4 }));
        done(null, all ? addresses : (found[0] ?? ''), addresses[0]?.family);
      },
      (error) => done(error, []),
    );
  };
}

export interface Network {
  resolve?: Resolver;
  proxies?: ProxyPool;
}

/** With `mayBePrivate` false, this machine's own network is out of reach whatever a crawl is permitted. */
export function nodeTransport(
  mayBePrivate: boolean,
  { resolve = systemResolver, proxies }: Network,
): (...request: Parameters<Transport>) => Promise<RawResponse> {
  const connections = new ConnectionPool();
  return async (url, { method, body, headers, signal, reach: given }) => {
    const reach = mayBePrivate ? given : PUBLIC_ONLY;
    const target = new URL(url);
    const { hostname } = target;
    if (proxies?.serves(target)) {
      // Only the proxy knows where a name leads.
      const refusal = nameRefusal(hostname, reach);
      if (refusal !== null) throw new AddressError(refusal);
      return proxies.send(target, { method, body, headers, signal });
    }
    // Sockets look up no literal address.
    if (/^[\d.]+$|^\[/.test(hostname))
      await resolveWithin(hostname, reach, async (host) => (host === hostname ? [host] : resolve(host)));
    // A connection that one crawl was allowed to open must not serve another.
    const route = { key: `${reach.own === hostname} ${reach.anchor}`, lookup: guardedLookup(reach, resolve) };
    return connections.send(target, { method, body, headers, signal }, route);
  };
}

export function machineTransport(mayBePrivate: boolean, network: Network = {}): Transport {
  const send = nodeTransport(mayBePrivate, network);
  return async (url, init) => new NodeResponse(await send(url, init));
}
