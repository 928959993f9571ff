import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { memberFlags } from '../../src/node/runtime/member-flags.ts';

test('the project’s Node.js gets the compiler’s flags, and starts with them', () => {
  expect(memberFlags().length).toBeGreaterThan(memberFlags('99.0.1').length);
  const { status, stderr } = spawnSync(process.execPath, [...memberFlags(), '-e', ''], { encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('another V8 gets only the sizes of its heap', () =>
  expect(memberFlags('99.0.1').filter((flag) => !/space-size|no-warnings/.test(flag))).toEqual([]));
