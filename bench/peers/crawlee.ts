import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { urlsInJsonl } from '../tools.ts';
import type { Crawler } from '../types.ts';

const HERE = import.meta.dirname;

export const crawlee: Crawler = {
  name: 'Crawlee',
  setup:
    'CheerioCrawler with `enqueueLinks`, at full concurrency from the start, its queue in memory and sessions off. ' +
    'Writes a JSONL record a page and keeps no bodies.',
  prepare() {
    if (existsSync(join(HERE, 'node_modules/.package-lock.json'))) return;
    console.error('Installing the peers in bench/peers');
    execFileSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: HERE, stdio: ['ignore', 'ignore', 'inherit'] });
  },
  command: ({ seedFile, concurrency, outDir }) => {
    return [
      process.execPath,
      join(HERE, 'crawlee-main.ts'),
      seedFile,
      String(concurrency),
      join(outDir, 'pages.jsonl'),
    ];
  },
  pages: ({ outDir }) => urlsInJsonl(join(outDir, 'pages.jsonl')),
};

export const crawleeByHost: Crawler = {
  ...crawlee,
  setup: `${crawlee.setup} It has no limit for each host, so one process runs a crawler for each.`,
};
