import type { ComponentChildren, VNode } from 'preact';

export function Figures({ items }: { items: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="figures">
      {items.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
