import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RouteSwitch } from '../../src/runner/browser/route-switch.ts';

const route = (hash, kept = [1], hasNew = true) => ({ hash, kept, hasNew });

function trusted() {
  const app = new RouteSwitch();
  for (const hash of [10, 11, 12]) {
    expect(app.accepts(route(hash))).toBe(false);
    app.compare(route(hash), route(hash));
  }
  return app;
}

test('after three routes that are the same both ways, one in twenty is still compared', () => {
  const app = trusted();
  expect(Array.from({ length: 40 }, (_, at) => app.accepts(route(at))).filter(Boolean)).toHaveLength(38);
});

test('a route that shows nothing new, or keeps what no compared route has kept, is loaded afresh', () => {
  const app = trusted();
  expect([app.accepts(route(5, [1], false)), app.accepts(route(5, [1, 2]))]).toEqual([false, false]);
  app.compare(route(5, [1, 2], false), route(5));
  expect(app.accepts(route(6, [1, 2]))).toBe(false);
  app.compare(route(6, [1, 2]), route(6));
  expect(app.accepts(route(7, [1, 2]))).toBe(true);
});

test('after one difference, no route is ever accepted', async () => {
  const later = fc.array(fc.record({ hash: fc.nat(3), kept: fc.array(fc.nat(3)), hasNew: fc.boolean() }));
  await fc.assert(
    fc.property(later, (routes) => {
      const app = trusted();
      app.compare(route(1), route(2));
      for (const each of routes) {
        app.compare(each, each);
        expect([app.isWorthTrying, app.accepts(each)]).toEqual([false, false]);
      }
    }),
    { seed: 1 },
  );
});
