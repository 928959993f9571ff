import { fork } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LocalMembers } from '../../src/node/runtime/local-members.ts';

vi.mock('node:child_process', () => ({ fork: vi.fn(() => new EventEmitter()) }));
beforeEach(() => {
  vi.mocked(fork).mockClear();
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] });
});
afterEach(() => vi.useRealTimers());

test.each([
  ['while its member ends', 50, 2],
  ['only while its member starts', 5000, 1],
])('a group asks %s', async (_, msBeforeEnd, starts) => {
  const members = new LocalMembers({ startsAtOnce: true }, {});
  members.start('default');
  await vi.advanceTimersByTimeAsync(msBeforeEnd);
  vi.mocked(fork).mock.results[0].value.emit('exit', 0);
  await vi.advanceTimersByTimeAsync(0);
  expect(fork).toHaveBeenCalledTimes(starts);
});
