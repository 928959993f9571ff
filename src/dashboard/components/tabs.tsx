import type { VNode } from 'preact';

interface Props {
  label: string;
  tabs: [label: string, href: string, isCurrent: boolean][];
}

export function Tabs({ label, tabs }: Props): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([text, href, isCurrent]) => (
        <a key={href} href={href} aria-current={isCurrent ? 'page' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}
