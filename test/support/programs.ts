// Provides the programs that tests run, on a machine that may not have them.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const run = promisify(execFile);
const CONDA_DIR = join(import.meta.dirname, '../../node_modules/.cache/programs');
const INSTALL_ATTEMPTS = 3;

export interface Program {
  /** A command, or the absolute path of a file that Debian's package brings. */
  file: string;
  /** Debian's packages. */
  apt: string[];
  /** conda-forge's package, if it has one that brings the command. */
  conda?: string;
}

function locate(file: string, folders = (process.env.PATH ?? '').split(delimiter)) {
  return (file.startsWith('/') ? [file] : folders.map((folder) => join(folder, file))).find(existsSync);
}

async function installWithApt(packages: string[]) {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  const [command, ...args] = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  const install = ['install', '-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=100', ...packages];
  await run(command, [...args, 'update']);
  await run(command, [...args, ...install]);
}

async function installWithConda(name: string) {
  await run('micromamba', [
    'create',
    '-qy',
    '-p',
    join(CONDA_DIR, name),
    '--override-channels',
    '-c',
    'conda-forge',
    name,
  ]);
}

/** The program's path. If it is missing, it is installed by apt (as root, or by sudo with no password) or micromamba. */
export async function provide({ file, apt, conda }: Program): Promise<string> {
  const find = () => locate(file) ?? (conda && locate(file, [join(CONDA_DIR, conda, 'bin')]));
  const installers = new Map<string, () => Promise<void>>();
  if (locate('apt-get')) installers.set('apt-get', () => installWithApt(apt));
  if (conda && locate('micromamba')) installers.set('micromamba', () => installWithConda(conda));
  const failures: string[] = [];
  for (const [name, install] of installers) {
    for (let attempt = 1; attempt <= INSTALL_ATTEMPTS && !find(); attempt++) {
      const failure = await install().catch((error) => String(error.stderr || error.message).trim());
      if (!failure) break;
      failures.push(`${name}: ${failure}`);
      // Another test file may be installing at this moment.
      if (!/\block\b/i.test(failure)) break;
      await sleep(5000);
    }
  }
  const path = find();
  if (path) return path;
  const advice = `Install it with "sudo apt-get install ${apt.join(' ')}"${conda ? `, or conda-forge's ${conda}` : ''}.`;
  throw new Error([`These tests need ${file}, which could not be installed. ${advice}`, ...failures].join('\n'));
}

/** For a program that cannot pick a port itself. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as { port: number };
  await new Promise((resolve) => server.close(resolve));
  return port;
}
