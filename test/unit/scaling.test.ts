import { expect, test } from 'vitest';
import { activeSize } from '../../src/group/scaling.ts';

test.for([
  ['grows by half while offers wait', 10, 3, 0, 15],
  ['stops at its maximum', 30, 3, 0, 32],
  ['stays while none waits', 10, 0, 0, 10],
  ['stays while its thread is busy', 10, 3, 100, 10],
  ['rests runners while its thread is saturated', 12, 3, 500, 9],
  ['never rests more than its minimum allows', 6, 3, 500, 5],
])('a group %s', ([, active, unserved, lagMs, expected]) => {
  expect(activeSize({ min: 5, max: 32 }, active, unserved, lagMs)).toBe(expected);
});
