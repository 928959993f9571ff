// Web servers list a directory as preformatted text. As a block of code it would lose its links, and long names are cut.
import { createElement, type Element, isElement, lineOf, type Node, setChildren } from '../../html/tree.ts';
import { withBreaks } from './shown-text.ts';

/** Makes such a listing plain lines. */
export function unfenceListing(body: Element): void {
  const heading = body.children.find(isElement);
  if (heading?.name !== 'h1' || !lineOf(heading).startsWith('Index of /')) return;
  const unfenced = (child: Node): Node =>
    isElement(child) && child.name === 'pre' ? createElement('div', child.children.flatMap(withBreaks)) : child;
  setChildren(body, body.children.map(unfenced));
}
