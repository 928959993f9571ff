// Web servers list a directory as preformatted text. As a block of code it would lose its links, and long names are cut.
import { createElement, type Element, isElement, lineOf, type Node } from '../../html/tree.ts';

const asLines = (node: Node): Node[] =>
  isElement(node)
    ? [node]
    : node.split('\n').flatMap((line, at) => (at > 0 ? [createElement('br', []), line] : [line]));

/** Makes such a listing plain lines. */
export function unfenceListing(body: Element): void {
  const heading = body.children.find(isElement);
  if (heading?.name !== 'h1' || !lineOf(heading).startsWith('Index of /')) return;
  body.children = body.children.map((child) => {
    if (!isElement(child) || child.name !== 'pre') return child;
    return Object.assign(createElement('div', child.children.flatMap(asLines)), { parent: body });
  });
}
