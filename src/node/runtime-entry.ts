// The module that the local runtime puts in front of the Worker.
import type { WorkerConfig } from './runtime-config.ts';

/**
 * Miniflare would pass each incoming request through two Workers that route assets, and each outgoing one through a
 * third. Cloudflare does that work outside the Worker's thread, and here it would take a good part of the only one.
 */
export function entryScript(assets: WorkerConfig['assets']): string {
  const patterns = Array.isArray(assets?.run_worker_first) ? assets.run_worker_first : [];
  const workersOwn = assets ? patterns.map((pattern) => pattern.replace(/\*$/, '')) : ['/'];
  return `
import { env } from 'cloudflare:workers';
import worker from './worker.js';
export * from './worker.js';

const WORKERS_OWN = ${JSON.stringify(workersOwn)};
globalThis.fetch = (input, init) => env.LOCAL_NETWORK.fetch(input, init);

function mayBeAsset({ method, url }) {
  const path = url.indexOf('/', 8);
  return (method === 'GET' || method === 'HEAD') && !WORKERS_OWN.some((prefix) => url.startsWith(prefix, path));
}

export default {
  ...worker,
  async fetch(request, env, context) {
    const asset = mayBeAsset(request) && (await env.LOCAL_ASSETS.fetch(request));
    if (asset && asset.status !== 404) return asset;
    const response = await worker.fetch(request, env, context);
    // workerd hangs up on a body that was not read, and the sender then sees a broken pipe in place of the refusal.
    if (request.body && !request.body.locked) await request.body.pipeTo(new WritableStream()).catch(() => {});
    return response;
  },
};`;
}
