import { type Element, isElement, type Node } from '../../html/tree.ts';
import { squeeze } from '../../page/words.ts';
import { HIDDEN, UNREAD } from '../prepare/labels.ts';

const SHARED_LETTERS = 30;

export const isShown = (node: Node): boolean =>
  isElement(node) ? node.size > 0 && !(node.labels & (HIDDEN | UNREAD)) : node.trim() !== '';

/** Whether one is likely a copy of the other, or of its start. */
export function startAlike(one: Element, other: Element): boolean {
  const start = startOf(one);
  return start.length === SHARED_LETTERS && start === startOf(other);
}

function startOf({ children }: Element): string {
  let start = '';
  for (const child of children) {
    if (start.length >= SHARED_LETTERS) break;
    if (!isShown(child)) continue;
    start += isElement(child) ? startOf(child) : squeeze(child.trimStart().slice(0, 4 * SHARED_LETTERS));
  }
  return start.slice(0, SHARED_LETTERS);
}
