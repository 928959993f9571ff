// A diagram that is drawn in SVG has no address to link to, so its labels stand in for it.
import { createElement, type Element, findAll, isElement, lineOf } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { CODE_BLOCK, HIDDEN, MATH, UNREAD } from '../prepare/labels.ts';
import { namesOf } from './landmarks.ts';

/** With fewer, it is a logo or a badge. */
const MIN_LABELS = 3;
const DIAGRAM_MAKER = /mermaid|pikchr|railroad-diagram/;
const LABEL_OR_UNDRAWN = /^(?:text|foreignobject|defs|symbol)$/;

function labelsOf(drawing: Element): string[] {
  return findAll(drawing, ({ name }) => LABEL_OR_UNDRAWN.test(name), false)
    .filter(({ name }) => name === 'text' || name === 'foreignobject')
    .map(lineOf)
    .filter((label) => label !== '');
}

/** Puts a paragraph of its labels in the place of each diagram. Outside a manual, only those of known makers count. */
export function writeOutDiagrams(parent: Element, isManual: boolean): void {
  if (!(parent.holds & Holds.DRAWING)) return;
  parent.children = parent.children.map((child) => {
    if (!isElement(child) || child.labels & (CODE_BLOCK | MATH)) return child;
    if (!(child.labels & UNREAD)) writeOutDiagrams(child, isManual);
    const isDiagram = child.name === 'svg' && (isManual || DIAGRAM_MAKER.test(`${namesOf(child)} ${parent.className}`));
    const labels = isDiagram && !(child.labels & HIDDEN) ? labelsOf(child) : [];
    return labels.length < MIN_LABELS ? child : createElement('p', [labels.join(' · ')]);
  });
}
