// Plain JavaScript with no dependencies: this runs before anything is installed, on Node.js 20 too.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const NODE_MAJOR = 24;

/** The package has no lockfile. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'package-lock.json'));

/** Returns only under the Node.js of the `node` package, with every dependency installed. */
export async function bootstrap({ needsDevPackages }) {
  // Unless it is a package, and the user's own Node.js will do.
  if (!IS_CHECKOUT && Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) return;
  const mustInstall = IS_CHECKOUT && !isInstalled(ROOT, needsDevPackages);
  if (mustInstall) await install(needsDevPackages);
  const node = projectNode();
  if (!existsSync(node))
    fail(
      `the "node" package has no binary. Allow its install script and run "npm rebuild node", or use Node.js ${NODE_MAJOR}.`,
    );
  if (!mustInstall && realpathSync(node) === process.execPath) return;
  await replaceWith(node, process.argv.slice(1));
}

/** Whether `node_modules` holds what the lockfile lists. Versions are compared because Git changes file times freely. */
export function isInstalled(root, needsDevPackages) {
  const wanted = readPackages(join(root, 'package-lock.json'));
  // npm writes this file last, so an interrupted install lacks it.
  const present = readPackages(join(root, 'node_modules/.package-lock.json'));
  if (!wanted || !present) return false;
  return Object.entries(wanted).every(([path, { version, optional, dev, devOptional }]) => {
    const mayBeAbsent = optional || ((dev || devOptional) && !needsDevPackages);
    if (path === '' || (mayBeAbsent && !present[path])) return true;
    return present[path]?.version === version && existsSync(join(root, path, 'package.json'));
  });
}

/** Runs a program in place of this one: it gets our signals, and we end as it ends. */
export async function replaceWith(file, args) {
  process.execve?.(file, [file, ...args], process.env);
  const env = { ...process.env, SKEIN_LAUNCHER_PID: String(process.pid) };
  const { code, signal } = await run(file, args, { stdio: 'inherit', env });
  if (signal) dieOf(signal);
  process.exit(code);
}

function readPackages(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8')).packages;
  } catch {
    return undefined;
  }
}

function projectNode() {
  const manifest = createRequire(import.meta.url).resolve('node/package.json');
  return join(dirname(manifest), 'bin', 'node');
}

async function install(needsDevPackages) {
  const unlock = await lockInstall();
  if (isInstalled(ROOT, needsDevPackages)) return unlock();
  console.error('Installing dependencies with "npm ci"...');
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  const { code, signal } = await run('npm', args, { cwd: ROOT, stdio: ['ignore', 2, 2] });
  unlock();
  if (signal) dieOf(signal);
  if (code !== 0) fail(`"npm ci" failed in ${ROOT}`);
}

/** Two first commands at once would delete each other's `node_modules`. */
async function lockInstall() {
  const file = join(ROOT, '.skein', 'install.pid');
  for (;;) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, String(process.pid), { flag: 'wx' });
      return () => rmSync(file, { force: true });
    } catch (error) {
      if (error.code !== 'EEXIST') fail(`cannot install dependencies in ${ROOT}: ${error.message}`);
    }
    await sleep(200);
    if (isAbandoned(file)) rmSync(file, { force: true });
  }
}

function isAbandoned(lockFile) {
  try {
    const pid = Number(readFileSync(lockFile, 'utf8'));
    return !pid || pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

function run(file, args, options) {
  const child = spawn(file, args, options);
  const forward = (signal) => child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  return new Promise((resolve) => {
    child.on('error', (error) => fail(`cannot run ${file}: ${error.message}`));
    child.on('exit', (code, signal) => {
      for (const name of SIGNALS) process.off(name, forward);
      resolve({ code, signal });
    });
  });
}

function dieOf(signal) {
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

function fail(message) {
  console.error(`skein: ${message}`);
  process.exit(1);
}
