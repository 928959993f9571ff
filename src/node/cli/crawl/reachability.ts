import { once } from 'node:events';
import { connect } from 'node:net';
import { withoutBrackets } from '../../../content/url/url.ts';
import { errorCode, explain, PlainError } from '../../shared/errors.ts';
import { NETWORK_ADVICE } from './nothing-stored.ts';

const MAX_ORIGINS = 8;
const WAIT_MS = 1000;
const CERTAIN_FAILURES = new Set(['ECONNREFUSED', 'ENOTFOUND']);

/**
 * Fails before the runtime starts if every seed's host refuses connections or does not exist.
 * It sends no request, and leaves any other failure to the crawl.
 */
export async function checkReachable(seeds: string[]): Promise<void> {
  const origins = [...new Set(seeds.map((seed) => new URL(seed).origin))];
  if (origins.length > MAX_ORIGINS) return;
  await Promise.any(origins.map(probe)).catch(({ errors }: AggregateError) => {
    throw new PlainError(`${errors.map((error: Error) => error.message).join('; ')}. ${NETWORK_ADVICE}`);
  });
}

async function probe(origin: string): Promise<void> {
  const { hostname, port, protocol } = new URL(origin);
  const socket = connect(Number(port) || (protocol === 'https:' ? 443 : 80), withoutBrackets(hostname));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(WAIT_MS) });
  } catch (error) {
    if (CERTAIN_FAILURES.has(errorCode(error))) throw new Error(`cannot reach ${origin}: ${explain(error)}`);
  } finally {
    socket.destroy();
  }
}
