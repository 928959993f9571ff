// An object is billed for its time while it cannot hibernate: with a call under way, a timer set, or I/O pending.
import { count, current, type Holder } from './ledger.ts';

const awake = new Map<Holder, { holds: number; since: number }>();

function charge(object: Holder, spell: { since: number }): void {
  const now = Date.now();
  count('awake.ms', now - spell.since);
  count(`awake.ms.${object.className}`, now - spell.since);
  spell.since = now;
}

/** Counts the object as awake until the result is called. */
export function holdAwake(object: Holder | undefined): () => void {
  if (!object) return () => {};
  const spell = awake.get(object) ?? { holds: 0, since: Date.now() };
  awake.set(object, spell);
  spell.holds++;
  return () => {
    if (--spell.holds > 0) return;
    awake.delete(object);
    charge(object, spell);
  };
}

export async function whileAwake<T>(work: () => Promise<T>): Promise<T> {
  const release = holdAwake(current.getStore()?.object);
  try {
    return await work();
  } finally {
    release();
  }
}

/** Charges the time so far, and names the classes of the objects that are awake. */
export function settleAwake(): string[] {
  for (const [object, spell] of awake) charge(object, spell);
  return [...awake.keys()].map(({ className }) => className ?? '');
}

export function meterTimers(): void {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const releases = new Map<unknown, () => void>();
  const release = (timer: unknown): void => {
    releases.get(timer)?.();
    releases.delete(timer);
  };
  Object.assign(globalThis, {
    setTimeout(callback: () => void, ms?: number) {
      const timer = set(() => {
        release(timer);
        callback();
      }, ms);
      releases.set(timer, holdAwake(current.getStore()?.object));
      return timer;
    },
    clearTimeout(timer: Parameters<typeof clear>[0]) {
      release(timer);
      clear(timer);
    },
  });
}
