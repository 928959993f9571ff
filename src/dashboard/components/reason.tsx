import type { VNode } from 'preact';
import { splitReason } from '../lib/format.ts';

export function Reason({ text }: { text: string }): VNode {
  const [code, explanation] = splitReason(text);
  return (
    <span>
      {code && <code>{code}</code>} {explanation}
    </span>
  );
}
