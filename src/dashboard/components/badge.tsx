import type { VNode } from 'preact';
import { capital } from '../lib/format.ts';

const TONES = {
  good: ['done', 'active', 'stored', 'healthy', 'new'],
  live: ['starting', 'crawling', 'exporting', 'working', 'running', 'fetching', 'pending', 'changed'],
  warn: ['paused', 'skipped', 'retrying', 'expired', 'absent'],
  bad: ['failed', 'failing', 'gone'],
};

export function Badge({ state }: { state: string }): VNode {
  const [tone] = Object.entries(TONES).find(([, states]) => states.includes(state)) ?? ['plain'];
  return <span class={`badge ${tone}`}>{capital(state)}</span>;
}
