import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGE_MS, patchOf } from '../../../src/dashboard/views/schedules/patch.ts';
import { merged } from '../../../src/schedules/plan.ts';

const value = fc.oneof(
  fc.constantFrom(true, false, 0, 'always', ['/a']),
  fc.dictionary(fc.constantFrom('x', 'y'), fc.constantFrom(1, 2, { z: 1 }, { w: 1 }), { noNullPrototype: true }),
);
const options = fc.dictionary(fc.constantFrom('a', 'b', 'c'), value, { noNullPrototype: true });

test("the dashboard's patch turns the options that were shown into those that were entered", async () => {
  const agrees = (before, after) => {
    const { crawl = {} } = patchOf({ timezone: 'UTC', crawl: before }, { crawl: after });
    expect(merged(before, crawl)).toEqual(after);
  };
  await fc.assert(fc.property(options, options, agrees), { seed: 1 });
});

test('it holds nothing that was left alone, and a changed option whole', () => {
  const plan = { cron: '@daily', timezone: 'UTC' };
  const before = { ...plan, name: 'a', crawl: { url: 'a.test', maxPages: 5, render: { when: 'always' } } };
  const after = { ...plan, crawl: { urls: ['a.test'], maxPages: 5, render: { when: 'always', scroll: true } } };
  expect(patchOf(before, after)).toEqual({ name: null, crawl: { render: after.crawl.render } });
});

test('an age is shown as a text that means the same, and months are not taken for minutes', async () => {
  await fc.assert(
    fc.property(fc.nat({ max: 1e11 }), (ms) => AGE_MS.read(AGE_MS.write(ms)) === ms),
    { seed: 1 },
  );
  expect(() => AGE_MS.read('3 months')).toThrow('must be an age');
});
