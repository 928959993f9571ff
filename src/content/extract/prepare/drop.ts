// Removes elements from a measured tree, and keeps its sums true. What is marked as certain content stays.
import { type Element, isElement, type Node } from '../../html/tree.ts';
import * as Holds from './holds.ts';
import * as Label from './labels.ts';

const holdsCertain = ({ holds }: Element): boolean => (holds & Holds.CERTAIN) !== 0;

/**
 * Removes matching descendants, outermost first. It looks only at elements that hold one of the bits `within`, and not
 * into code or formulas. Of a match that holds certain content, that content stays. Gives the other matches.
 */
export function drop(root: Element, within: number, test: (element: Element) => boolean): Element[] {
  const matched: Element[] = [];
  dropWithin(root, within, test, matched);
  if (!holdsCertain(root)) return matched;
  matched.filter(holdsCertain).forEach(keepOnlyCertain);
  return matched.filter((element) => !holdsCertain(element));
}

function dropWithin(root: Element, within: number, test: (element: Element) => boolean, all: Element[]): void {
  let dropped: Set<Element> | undefined;
  let size = 0;
  let linked = 0;
  let prose = 0;
  const { children } = root;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as Node;
    if (typeof child === 'string' || !(child.holds & within) || child.labels & Label.UNREAD) continue;
    size += child.size;
    linked += child.linked;
    prose += child.prose;
    if (test(child)) {
      all.push(child);
      if (!holdsCertain(child)) {
        dropped ??= new Set();
        dropped.add(child);
        continue;
      }
    }
    if (!(child.labels & (Label.CODE_BLOCK | Label.MATH | Label.SIGNATURE))) dropWithin(child, within, test, all);
    size -= child.size;
    linked -= child.linked;
    prose -= child.prose;
  }
  if (dropped) root.children = root.children.filter((child) => typeof child === 'string' || !dropped.has(child));
  root.size -= size;
  root.linked -= linked;
  root.prose -= prose;
}

/** Leaves an element only some of what it holds, unless any of that is certain. */
export function keepOnly(element: Element, kept: readonly Element[]): void {
  if (!holdsCertain(element)) replaceChildren(element, kept);
}

/** Like `keepOnly`, whatever it holds. */
export function replaceChildren(element: Element, kept: readonly Element[]): void {
  const lost = (sum: 'size' | 'linked' | 'prose'): number => kept.reduce((left, one) => left - one[sum], element[sum]);
  const [size, linked, prose] = [lost('size'), lost('linked'), lost('prose')];
  element.children = kept.flatMap((one): Node[] => [one, ' ']);
  for (let at: Element | null = element; at; at = at.parent) {
    at.size -= size;
    at.linked -= linked;
    at.prose -= prose;
  }
}

function keepOnlyCertain(element: Element): void {
  if (element.labels & Label.CERTAIN) return;
  const kept = element.children.filter(isElement).filter(holdsCertain);
  replaceChildren(element, kept);
  kept.forEach(keepOnlyCertain);
}

/** Like `drop`, for elements that are known, without a walk of the tree. */
export function dropAll(elements: Iterable<Element>): void {
  const all = [...elements];
  remove(all.filter((element) => !holdsCertain(element)));
  all.filter(holdsCertain).forEach(keepOnlyCertain);
}

/** Unlike `dropAll`, it removes certain content too, so it is for text that the result has elsewhere. */
export function remove(elements: readonly Element[]): void {
  const dropped = new Set(elements);
  const parents = new Set<Element>();
  for (const element of dropped) {
    replaceChildren(element, []);
    if (element.parent) parents.add(element.parent);
  }
  for (const parent of parents)
    parent.children = parent.children.filter((child) => typeof child === 'string' || !dropped.has(child));
}
