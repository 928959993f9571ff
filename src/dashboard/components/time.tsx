import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { dateTime, relative } from '../lib/format.ts';

/** A time as its distance from now, which keeps itself current. */
export function Time({ at, none = 'Never' }: { at: string | null; none?: string }): VNode {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (at === null) return;
    const timer = setTimeout(() => setTick(tick + 1), Math.abs(Date.parse(at) - Date.now()) < 90_000 ? 1000 : 20_000);
    return () => clearTimeout(timer);
  }, [at, tick]);
  if (at === null) return <span class="muted">{none}</span>;
  return (
    <time dateTime={at} title={dateTime(at)}>
      {relative(at, Date.now())}
    </time>
  );
}
