import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { until } from './api.ts';

const ROOT = resolve(import.meta.dirname, '../..');

export interface WranglerDev {
  url: string;
  /** SIGKILL for Wrangler, workerd and whatever else they started. */
  kill(): Promise<void>;
}

/** Runs the plain `wrangler dev` command, and sends it no request. */
export async function wranglerDev(dataDir: string): Promise<WranglerDev> {
  const flags = ['--ip', '127.0.0.1', '--port', '0', '--inspector-port', '0', '--persist-to', dataDir];
  const quiet = {
    X_LOCAL_OBSERVABILITY: 'false',
    CLOUDFLARE_CF_FETCH_ENABLED: 'false',
    WRANGLER_SEND_METRICS: 'false',
  };
  const child = spawn(process.execPath, ['node_modules/wrangler/bin/wrangler.js', 'dev', ...flags], {
    cwd: ROOT,
    env: { ...process.env, ...quiet, WRANGLER_WRITE_LOGS: 'false', WRANGLER_LOG: 'log' },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  const kill = async (): Promise<void> => {
    if (isRunning()) process.kill(-(child.pid as number), 'SIGKILL');
    await exited;
  };
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += stripVTControlCharacters(String(chunk));
    });
  }
  const address = (): string | undefined => {
    if (!isRunning()) throw new Error('wrangler dev ended');
    return /Ready on (http:\S+)\s/.exec(output)?.[1];
  };
  try {
    return { url: await until('wrangler dev to start', address), kill };
  } catch (cause) {
    await kill();
    throw new Error(`wrangler dev did not start:\n${output}`, { cause });
  }
}
