// The process that `startRuntime` forks. It runs the server of `wrangler dev` through Wrangler's API, because the
// command can neither stop watching source files nor take secrets except from a file or its arguments.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { explain, PlainError } from './errors.ts';

export interface HostRequest {
  port: number;
  dataDir: string;
  config: string;
  vars: Record<string, string>;
}

export type HostReply = { url: string } | { error: string; isPlain: boolean };

const HOSTNAME = '127.0.0.1';
/** Long enough for a runtime that was just stopped or killed to let go of its folder. */
const LOCK_WAIT_MS = 2500;
const DISPOSE_WAIT_MS = 2000;
const SQLITE_BUSY = 5;

let lock: DatabaseSync | undefined;
let dispose: (() => Promise<void>) | undefined;

/** SQLite's file lock belongs to the process, so no crash can leave a stale one. */
function lockFolder(dataDir: string): void {
  try {
    lock = new DatabaseSync(join(dataDir, 'lock'), { timeout: LOCK_WAIT_MS });
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    const isBusy = error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY;
    const cause = isBusy ? 'another Skein process is using it' : explain(error);
    throw new PlainError(`cannot open the data folder ${dataDir}: ${cause}`);
  }
}

async function checkPort(port: number): Promise<void> {
  const server = createServer().listen(port, HOSTNAME);
  try {
    await once(server, 'listening');
  } catch (error) {
    throw new PlainError(`cannot listen on port ${port}: ${explain(error)}`);
  }
  await once(server.close(), 'close');
}

/**
 * Wrangler hands out any object of a local bucket under /cdn-cgi/local/r2/public/BUCKET, before the Worker is asked,
 * and has no switch for that. So the bucket gets a name that only a reader of the data folder can know.
 */
function privateBucketName(dataDir: string): string {
  const file = join(dataDir, 'bucket');
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, `skein-${randomUUID()}`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, 'utf8');
}

async function start({ port, dataDir, config, vars }: HostRequest): Promise<string> {
  lockFolder(dataDir);
  if (port !== 0) await checkPort(port);
  enableCompileCache();
  const { unstable_DevEnv: DevEnv } = await import('wrangler');
  const devEnv = new DevEnv();
  const loaded = new Promise((resolve, reject) => {
    devEnv.on('reloadComplete', resolve);
    for (const event of ['error', 'buildFailed']) devEnv.on(event, (details) => reject(details.cause ?? details));
  });
  const listening = devEnv
    .startWorker({
      config,
      bindings: {
        ...Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, { type: 'secret_text', value }])),
        PACKS: { type: 'r2_bucket', bucket_name: privateBucketName(dataDir) },
      },
      dev: { server: { hostname: HOSTNAME, port }, persist: dataDir, inspector: false, watch: false },
    })
    .then((worker) => worker.url);
  const [{ origin }] = await Promise.all([listening, loaded]);
  dispose = () => devEnv.teardown();
  flushCompileCache();
  return origin;
}

async function stop(): Promise<void> {
  await Promise.race([dispose?.().catch(() => {}), sleep(DISPOSE_WAIT_MS)]);
  process.exit(0);
}

function reply(message: HostReply): void {
  if (process.connected) process.send?.(message);
}

// workerd would outlive a SIGKILL of this process. The shell sees its input close, and ends the process group.
spawn('/bin/sh', ['-c', 'read _; kill -KILL 0'], { stdio: ['pipe', 'ignore', 'ignore'] });

// The parent asks for a stop by closing the channel, which also happens when it dies.
process.on('disconnect', stop);
if (!process.connected) await stop();
process.once('message', (request: HostRequest) => {
  start(request).then(
    (url) => reply({ url }),
    (error) => reply({ error: explain(error), isPlain: error instanceof PlainError }),
  );
});
