import type { ComponentChildren, VNode } from 'preact';

/** A fact with no value is left out. */
export function Facts({ items }: { items: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {items
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
