import { serveFolder } from '../nginx.ts';
import { pathOfPage, writeSite } from '../pages.ts';
import { crawlee } from '../peers/crawlee.ts';
import { firstRelease } from '../peers/first-release.ts';
import { spider } from '../peers/spider.ts';
import { wget } from '../peers/wget.ts';
import type { Scenario } from '../types.ts';

/** One host with this many pages, crawled by Skein alone. */
export function siteOf(pages: number): Scenario {
  return {
    name: `${pages} pages`,
    title: `${pages.toLocaleString('en')} pages of 3 kB with 20 links each, from nginx on loopback`,
    pages,
    concurrency: 24,
    peers: [],
    serve: (workDir) => serveFolder(writeSite(workDir, pages), pathOfPage(0), workDir),
  };
}

export const smallPages: Scenario = {
  ...siteOf(5000),
  name: 'small-pages',
  peers: [
    { crawler: crawlee, target: 3 },
    { crawler: wget },
    { crawler: spider, target: 0.33 },
    { crawler: firstRelease, target: 1 },
  ],
};
