import type { ComponentChildren, VNode } from 'preact';
import { shortAddress } from '../lib/format.ts';

/** The only way in which a crawled address becomes a link. Anything but http(s) stays text. */
export function OutsideLink({ url, children }: { url: string; children?: ComponentChildren }): VNode {
  const text = children ?? shortAddress(url);
  if (!/^https?:\/\//i.test(url)) return <span>{text}</span>;
  return (
    <a href={url} target="_blank" rel="noopener noreferrer nofollow">
      {text}
    </a>
  );
}
