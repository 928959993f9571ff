import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

/** Its content is made only when it is opened, so a schema may hold itself. */
export function Disclosure({ summary, children }: { summary: ComponentChildren; children(): VNode }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children()}
    </details>
  );
}
