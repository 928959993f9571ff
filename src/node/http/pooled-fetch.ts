import type { Fetch } from '../client/client.ts';
import { bytesOf } from './body.ts';
import { ConnectionPool } from './connection-pool.ts';

/** A `fetch` for a server on this machine, which neither redirects nor compresses. Node's own copies each body twice. */
export function pooledFetch(): Fetch {
  const connections = new ConnectionPool();
  return async (url, request) => {
    const { head, body } = await connections.send(url, request, { key: '' });
    const bytes = await bytesOf(body);
    return new Response(bytes.length > 0 ? bytes : null, { status: head.status, headers: head.fields });
  };
}
