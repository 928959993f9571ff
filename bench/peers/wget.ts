import { readdir } from 'node:fs/promises';
import { findTool } from '../tools.ts';
import type { Crawler } from '../types.ts';

export const wget: Crawler = {
  name: 'wget',
  setup: '`wget -r`, which makes one request at a time. Follows links to HTML only, and saves each page as a file.',
  prepare: () => void findTool('wget', 'wget'),
  command: ({ seedFile, outDir }) => {
    const flags = ['--recursive', '--level=inf', '--follow-tags=a,area', '--accept=html', '--no-proxy', '--quiet'];
    return ['wget', ...flags, `--directory-prefix=${outDir}`, `--input-file=${seedFile}`];
  },
  pages: async ({ outDir }) => (await readdir(outDir, { recursive: true })).filter((name) => name.endsWith('.html')),
};
