import { existsSync } from 'node:fs';
import { serveFolder } from '../nginx.ts';
import { crawlee, crawleeWithReadability } from '../peers/crawlee.ts';
import { firstRelease } from '../peers/first-release.ts';
import { spider, spiderWithMdream } from '../peers/spider.ts';
import { wget } from '../peers/wget.ts';
import type { Scenario } from '../types.ts';

const DOCS = '/usr/share/doc/python3.11/html';

export const pythonDocs: Scenario = {
  name: 'python-docs',
  title: "Python 3.11's documentation from nginx on loopback",
  pages: 526,
  concurrency: 24,
  peers: [
    { crawler: crawlee, target: 10 },
    { crawler: wget, target: 1 },
    { crawler: spider },
    { crawler: firstRelease, target: 1 },
  ],
  serve(workDir) {
    if (!existsSync(DOCS)) throw new Error(`${DOCS} is missing. On Debian 12: apt-get install python3.11-doc`);
    return serveFolder(DOCS, '/index.html', workDir);
  },
};

export const markdown: Scenario = {
  ...pythonDocs,
  name: 'markdown',
  title: `${pythonDocs.title}, to Markdown`,
  hasContent: true,
  peers: [
    { crawler: spiderWithMdream, target: 1 },
    { crawler: crawleeWithReadability, target: 25 },
  ],
};
