import { compare } from '../race.ts';
import { rateOf } from '../report.ts';
import type { Benchmark } from '../types.ts';
import { siteOf } from './small-pages.ts';

export const large: Benchmark = compare('large', siteOf(100_000), siteOf(10_000), (big, small) => {
  const rate = rateOf(big) / rateOf(small);
  const memory = big.peakBytes / small.peakBytes;
  return [
    { figure: `Rate of the larger crawl: ${(rate * 100).toFixed(0)}%`, target: '80%', isMet: rate >= 0.8 },
    { figure: `Its memory: ${memory.toFixed(2)}x`, target: 'at most 1.5x', isMet: memory <= 1.5 },
  ];
});
