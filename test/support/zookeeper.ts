import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, provide } from './programs.ts';

const START_MS = 90_000;
const JAVA_FLAGS = ['-Xmx256m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];

export interface Zookeeper {
  hosts: string;
  /** Kills the server, and after `downMs` starts it on the same port and data. */
  restart(downMs?: number): Promise<void>;
  /** Holds the server still, with its connections open. */
  freeze(ms: number): Promise<void>;
  stop(): Promise<void>;
}

async function isServing(port: number) {
  const socket = connect(port, '127.0.0.1');
  socket.setTimeout(2000, () => socket.destroy());
  socket.write('srvr');
  const reply = await socket.toArray().catch(() => []);
  return reply.join('').includes('Mode: standalone');
}

/** Resolves once the server answers. */
async function launch(jar: string, config: string, port: number) {
  const main = 'org.apache.zookeeper.server.ZooKeeperServerMain';
  const child = spawn('java', [...JAVA_FLAGS, '-cp', jar, main, config]);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = (output + text).slice(-4000)));
  const signal = (name: NodeJS.Signals) => child.kill(name);
  const killNow = () => signal('SIGKILL');
  process.once('exit', killNow);
  let hasEnded = false;
  const ended = once(child, 'close')
    .catch((error) => (output += error.message))
    .finally(() => {
      hasEnded = true;
      process.off('exit', killNow);
    });
  const kill = async () => {
    killNow();
    await ended;
  };
  const deadline = Date.now() + START_MS;
  while (!(await isServing(port))) {
    if (hasEnded || Date.now() > deadline) {
      await kill();
      throw new Error(`ZooKeeper did not start:\n${output}`);
    }
    await sleep(50);
  }
  return { signal, kill };
}

/** A real ZooKeeper on loopback, with a data folder of its own. */
export async function startZookeeper(): Promise<Zookeeper> {
  const jar = await provide({ file: '/usr/share/java/zookeeper.jar', apt: ['zookeeper'] });
  const dataDir = await mkdtemp(join(tmpdir(), 'skein-zookeeper-'));
  const removeData = () => rm(dataDir, { recursive: true, force: true });
  const port = await freePort();
  const config = join(dataDir, 'zoo.cfg');
  const settings = {
    dataDir,
    clientPort: port,
    clientPortAddress: '127.0.0.1',
    tickTime: 500,
    maxClientCnxns: 0,
    forceSync: 'no',
    preAllocSize: 1024,
    'admin.enableServer': false,
  };
  await writeFile(
    config,
    Object.entries(settings).map(([key, value]) => `${key}=${value}\n`),
  );
  let server = await launch(jar, config, port).catch(async (error) => {
    await removeData();
    throw error;
  });
  return {
    hosts: `127.0.0.1:${port}`,
    async restart(downMs = 0) {
      await server.kill();
      await sleep(downMs);
      server = await launch(jar, config, port);
    },
    async freeze(ms) {
      server.signal('SIGSTOP');
      await sleep(ms);
      server.signal('SIGCONT');
    },
    stop: () => server.kill().finally(removeData),
  };
}
