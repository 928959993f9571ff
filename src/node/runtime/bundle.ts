// The Worker as one script, and its assets. The package has both built; a checkout builds them when they are needed.
import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { OWN_CONFIG, type WorkerConfig } from './config.ts';

export interface Bundle {
  script: string;
  /** Every file that went into it. */
  inputs: string[];
}

interface CachedBundle extends Bundle {
  version: 1;
  main: string;
  startedAt: number;
}

const ROOT = dirname(OWN_CONFIG);
const CACHE = join(ROOT, 'node_modules/.cache/skein/worker.json');
/** File times are coarser than the clock. */
const CLOCK_SLACK_MS = 50;

/** Resolves packages as Wrangler does. */
export async function bundleWorker(main: string): Promise<Bundle> {
  const { build, stop } = await import('esbuild');
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [main],
      absWorkingDir: ROOT,
      bundle: true,
      format: 'esm',
      target: 'es2024',
      conditions: ['workerd', 'worker', 'browser'],
      external: ['node:*', 'cloudflare:*'],
      // Every start copies and parses the whole script. Names are kept for stack traces.
      minifyWhitespace: true,
      lineLimit: 200,
      write: false,
      metafile: true,
      logLevel: 'silent',
    });
    const inputs = Object.keys(metafile.inputs).filter((path) => !path.startsWith('(disabled):'));
    // A JSON module is listed with its import attributes.
    return {
      script: outputFiles[0]?.text ?? '',
      inputs: inputs.map((path) => resolve(ROOT, path.replace(/ with \{.*\}$/, ''))),
    };
  } finally {
    await stop();
  }
}

/** The time of the last change counts, which no tool can set back. */
function isFresh({ inputs, startedAt }: CachedBundle): boolean {
  return [...inputs, import.meta.filename].every(
    (file) => (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) < startedAt - CLOCK_SLACK_MS,
  );
}

/** Starts may race, so the file appears whole. One that cannot be written only costs the next start a build. */
async function store(cacheFile: string, bundle: CachedBundle): Promise<void> {
  const temporary = `${cacheFile}.${randomUUID()}`;
  try {
    await mkdir(dirname(cacheFile), { recursive: true });
    await writeFile(temporary, JSON.stringify(bundle));
    await rename(temporary, cacheFile);
  } catch {
    await rm(temporary, { force: true }).catch(() => {});
  }
}

export async function workerScript({ main, no_bundle }: WorkerConfig, cacheFile = CACHE): Promise<string> {
  if (no_bundle) return readFile(main, 'utf8');
  const cached: CachedBundle | undefined = await readFile(cacheFile, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (cached?.version === 1 && cached.main === main && isFresh(cached)) return cached.script;
  const startedAt = Date.now();
  const bundle = await bundleWorker(main);
  await store(cacheFile, { version: 1, main, startedAt, ...bundle });
  return bundle.script;
}

/** Runs the configuration's own build command, in the folder that it lies in. */
export async function buildAssets({ build }: WorkerConfig, configFile: string): Promise<void> {
  if (!build?.command) return;
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  await promisify(exec)(build.command, { cwd: dirname(configFile), env: { ...process.env, PATH } });
}
