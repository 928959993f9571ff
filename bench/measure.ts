import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { watchMemory } from './processes.ts';
import type { Crawler, Scenario, Site } from './types.ts';

export interface Measurement {
  pages: number;
  requests: number;
  mostOpen: number;
  /** From the first request that the site saw to the last change of an output file. */
  crawlMs: number;
  /** From the start of the command to its exit. */
  commandMs: number;
  /** 0 where it cannot be read. */
  peakBytes: number;
}

/** A crawler did not write each page exactly once. */
export class WrongPagesError extends Error {}

/** Runs one crawler once, from cold, and times it from outside: no crawler reports its own time. */
export async function measure(crawler: Crawler, scenario: Scenario, site: Site, workDir: string): Promise<Measurement> {
  const cwd = await mkdtemp(join(workDir, 'run-'));
  const job = { ...scenario, seedFile: join(cwd, 'seeds.txt'), outDir: join(cwd, 'out') };
  await writeFile(job.seedFile, site.urls.join('\n'));
  await mkdir(job.outDir);
  const [command = '', ...args] = crawler.command(job);

  const startedMs = Date.now();
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const errors = child.stderr.toArray();
  await once(child, 'spawn');
  const stopWatching = watchMemory(child.pid as number);
  const kill = (): boolean => child.kill();
  process.once('exit', kill);
  await once(child, 'exit');
  process.off('exit', kill);
  const commandMs = Date.now() - startedMs;
  const peakBytes = stopWatching() ?? 0;

  // The output is judged, not the exit code: wget reports a broken link as a failure.
  const pages = await crawler.pages(job).catch(() => []);
  const distinct = new Set(pages).size;
  const { firstMs, requests, mostOpen = 0 } = await site.takeTraffic();
  if (pages.length !== scenario.pages || distinct !== scenario.pages) {
    const found = `${pages.length} pages, ${distinct} of them distinct`;
    throw new WrongPagesError(
      `${crawler.name} wrote ${found}, not ${scenario.pages}\n${(await errors).join('').slice(-2000)}`,
    );
  }
  const crawlMs = (await lastChangeMs(job.outDir)) - firstMs;
  await rm(cwd, { recursive: true });
  return { pages: distinct, requests, mostOpen, crawlMs, commandMs, peakBytes };
}

async function lastChangeMs(dir: string): Promise<number> {
  let last = 0;
  // Not the modification time, which wget copies from the server.
  for (const name of await readdir(dir, { recursive: true }))
    last = Math.max(last, (await stat(join(dir, name))).ctimeMs);
  return last;
}
