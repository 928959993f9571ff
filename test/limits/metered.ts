import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { experimental_readRawConfig, unstable_startWorker } from 'wrangler';
import { Api } from '../support/api.ts';
import { Inspector, peakHeapBytes } from './heap.ts';
import type { Faults } from './meter/faults.ts';
import type { Ledger } from './meter/ledger.ts';

const ROOT = resolve(import.meta.dirname, '../..');

export interface Metered {
  url: string;
  api: Api;
  ledger(): Promise<Ledger>;
  /** Clears the ledger and switches all faults off. */
  reset(): Promise<void>;
  setFaults(faults: Faults): Promise<void>;
  /** Fires the cron trigger as of this time. */
  tick(at: number): Promise<void>;
  /** Puts messages on the queue of pages. */
  enqueue(bodies: unknown[]): Promise<void>;
  /** Every key in R2. */
  keys(): Promise<string[]>;
  /** Removes objects from R2 behind the Worker's back. */
  lose(keys: string[]): Promise<void>;
  peakHeapBytes(work: () => Promise<unknown>): Promise<number>;
  stop(): Promise<void>;
}

/** Runs the real wrangler.toml, with `overrides` on top, behind an entry that meters the Worker and all its objects. */
export async function startMetered(overrides: object = {}): Promise<Metered> {
  Object.assign(process.env, {
    X_LOCAL_OBSERVABILITY: 'false',
    CLOUDFLARE_CF_FETCH_ENABLED: 'false',
    WRANGLER_SEND_METRICS: 'false',
    WRANGLER_WRITE_LOGS: 'false',
    WRANGLER_LOG: 'warn',
    MINIFLARE_WORKERD_V8_FLAGS: '--expose-gc',
  });
  const dir = await mkdtemp(join(tmpdir(), 'skein-metered-'));
  const worker = await unstable_startWorker({
    config: await writeConfig(dir, overrides),
    dev: {
      server: { hostname: '127.0.0.1', port: 0 },
      inspector: { port: 0 },
      persist: join(dir, 'data'),
      watch: false,
      logLevel: 'warn',
    },
  });
  const { origin } = await worker.url;
  const control = async <T>(route: string, body: object = {}): Promise<T> =>
    (await fetch(`${origin}/__meter/${route}`, { method: 'POST', body: JSON.stringify(body) })).json() as T;
  let inspector: Inspector | undefined;
  return {
    url: origin,
    api: new Api(origin),
    ledger: () => control('ledger'),
    reset: () => control('faults').then(() => control('clear')),
    setFaults: (faults) => control('faults', faults),
    tick: (scheduledTime) => control('tick', { scheduledTime }),
    enqueue: (bodies) => control('enqueue', bodies),
    keys: () => control('keys'),
    lose: (keys) => control('lose', keys),
    async peakHeapBytes(work) {
      inspector ??= await Inspector.open(String(await worker.inspectorUrl));
      return peakHeapBytes(inspector, (isOn) => control('memory', { isOn }), work);
    },
    stop: async () => {
      inspector?.close();
      await worker.dispose();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

async function writeConfig(dir: string, overrides: object): Promise<string> {
  const config = { ...experimental_readRawConfig({ config: join(ROOT, 'wrangler.toml') }).rawConfig, ...overrides };
  const classes: string[] = config.durable_objects.bindings.map(({ class_name }: Record<string, string>) => class_name);
  const entry = [
    `import { meterObject, meterWorker } from ${JSON.stringify(join(import.meta.dirname, 'meter/wrap.ts'))};`,
    `import * as real from ${JSON.stringify(resolve(ROOT, config.main))};`,
    ...classes.map((name) => `export const ${name} = meterObject(real.${name}, '${name}');`),
    'export default meterWorker(real.default);',
  ];
  await writeFile(join(dir, 'entry.js'), entry.join('\n'));
  const vars = { ...config.vars, SKEIN_ALLOW_PRIVATE: 'true' };
  // The dashboard's files never reach the Worker, and building and routing them would only take time.
  const { assets: _assets, build: _build, ...rest } = config;
  await writeFile(join(dir, 'wrangler.json'), JSON.stringify({ ...rest, main: 'entry.js', vars }));
  return join(dir, 'wrangler.json');
}
