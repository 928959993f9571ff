import { expect, test } from 'vitest';
import { Activity } from '../../src/runner/browser/settle.ts';

/** When a page with no requests counts as ready, if it is asked every `stepMs`. */
function readyAt(digitsAt, timerMs = 0, stepMs = 20) {
  const activity = new Activity(0);
  for (let now = 0; ; now += stepMs) {
    const page = { textHash: 1, digitsHash: digitsAt(now), timerMs, isLoaded: true, isWaiting: false, askedAt: now };
    if (activity.isSettled(page, 'normal', now)) return now;
  }
}

test('a page whose digits stand still is ready at once', () => {
  expect(readyAt(() => 7)).toBe(40);
});

test('a clock holds a page up no longer than its timer does', () => {
  expect(readyAt((now) => Math.floor(now / 1000), 1000)).toBe(readyAt(() => 7, 1000));
});

test.each([20, 700])('a number that counts up for two seconds is waited for, when asked every %i ms', (stepMs) => {
  const ready = readyAt((now) => Math.min(now, 2000), 0, stepMs);
  expect(ready).toBeGreaterThan(2000);
  expect(ready).toBeLessThan(3000);
});

test('a stopwatch holds a page up for five seconds', () => {
  expect(readyAt((now) => now)).toBe(5020);
});
