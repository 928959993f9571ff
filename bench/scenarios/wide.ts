import { serveFolder } from '../nginx.ts';
import { pathOfPage, writeSite } from '../pages.ts';
import { compare } from '../race.ts';
import { requestRateOf } from '../report.ts';
import type { Benchmark, Scenario } from '../types.ts';
import { siteOf } from './small-pages.ts';

const HOSTS = 10_000;
const PAGES = 3;
const ADDRESSES = Array.from({ length: HOSTS }, (_, host) => `127.1.${Math.floor(host / 250)}.${1 + (host % 250)}`);

const manyHosts: Scenario = {
  name: `${HOSTS} hosts`,
  title: '10,000 hosts of three such pages, each a loopback address of one nginx',
  pages: HOSTS * PAGES,
  concurrency: 24,
  peers: [],
  serve: (workDir) => serveFolder(writeSite(workDir, PAGES), pathOfPage(0), workDir, ADDRESSES),
};

export const wide: Benchmark = compare('wide', manyHosts, siteOf(5000), (many, one) => {
  const share = requestRateOf(many) / requestRateOf(one);
  const figure = `Requests a second, against the one site: ${(share * 100).toFixed(0)}%`;
  return [{ figure, target: '50%', isMet: share >= 0.5 }];
});
