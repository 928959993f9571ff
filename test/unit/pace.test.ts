import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_STEPS, throughputAt } from '../../src/crawl/throughput.ts';

test('every page stays in the step that holds its time, however often the steps double', async () => {
  const commit = fc.tuple(fc.oneof(fc.nat(200_000), fc.nat(1e10)), fc.nat(100));
  await fc.assert(
    fc.property(fc.array(commit, { minLength: 1 }), (commits) => {
      const { stepMs, pages } = commits.reduce((pace, [ageMs, added]) => throughputAt(pace, ageMs, added), undefined);
      const expected = pages.map(() => 0);
      for (const [ageMs, added] of commits) expected[Math.floor(ageMs / stepMs)] += added;
      expect(pages).toEqual(expected);
      expect(pages.length).toBeLessThanOrEqual(MAX_STEPS);
    }),
    { seed: 1 },
  );
});

test("a lease's pages are spread over its time", () => {
  expect(throughputAt(undefined, 3999, 30, 3000).pages).toEqual([0, 10, 10, 10]);
});
