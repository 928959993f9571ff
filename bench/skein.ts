import { join } from 'node:path';
import { urlsInJsonl } from './tools.ts';
import type { Crawler, Job } from './types.ts';

const BIN = join(import.meta.dirname, '../bin/skein.js');

export function crawlCommand(bin: string, { seedFile, pages, concurrency, outDir }: Job): string[] {
  const flags = ['--out', join(outDir, 'pages.jsonl'), '--concurrency', String(concurrency)];
  return [process.execPath, bin, 'crawl', '--urls', seedFile, '--max-pages', String(pages * 2), ...flags];
}

export const skein: Crawler = {
  name: 'Skein',
  setup: '`skein crawl` with its local runtime. Stores every body in R2, then writes a JSONL record a page.',
  command: (job) => [
    ...crawlCommand(BIN, job),
    job.hasContent ? '--extract' : '--no-extract',
    ...(job.hasIndex ? ['--search'] : []),
  ],
  pages: ({ outDir }) => urlsInJsonl(join(outDir, 'pages.jsonl')),
};
