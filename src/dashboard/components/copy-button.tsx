import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

export function CopyButton({ text }: { text: string }): VNode {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    if (outcome === undefined) return undefined;
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      setOutcome('Cannot copy here');
    }
  };
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {outcome ?? 'Copy'}
    </button>
  );
}
