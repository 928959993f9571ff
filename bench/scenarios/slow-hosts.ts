import { crawleeByHost } from '../peers/crawlee.ts';
import { firstRelease } from '../peers/first-release.ts';
import { rateOf } from '../report.ts';
import { serveSlowHosts } from '../slow-hosts.ts';
import type { Scenario } from '../types.ts';

const HOSTS = 40;
const PAGES = 200;
const LATENCY_MS = 200;
const IN_FLIGHT = 2;
const POLITE_RATE = (HOSTS * IN_FLIGHT * 1000) / LATENCY_MS;

export const slowHosts: Scenario = {
  name: 'slow-hosts',
  title: `${HOSTS} hosts of ${PAGES} pages that answer in ${LATENCY_MS} ms, with the default group`,
  pages: HOSTS * PAGES,
  concurrency: IN_FLIGHT,
  peers: [{ crawler: crawleeByHost }, { crawler: firstRelease, target: 1 }],
  serve: () => serveSlowHosts(HOSTS, PAGES, LATENCY_MS),
  checks(ours) {
    const share = rateOf(ours) / POLITE_RATE;
    return [
      {
        figure: `Share of the ${POLITE_RATE} pages/s that politeness allows: ${(share * 100).toFixed(0)}%`,
        target: '75%',
        isMet: share >= 0.75,
      },
      {
        figure: `Most requests that a host had open, in any run: ${ours.mostOpen}`,
        target: `${IN_FLIGHT}`,
        isMet: ours.mostOpen <= IN_FLIGHT,
      },
    ];
  },
};
