// Marks a box as certain content, which no later rule can drop for its names or its place.
import { type Element, isElement, siblingsOf } from '../../html/tree.ts';
import { elementsOf, headingsIn, isHeading, withAncestors } from '../main/landmarks.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY, CERTAIN, HIDDEN, OF_WRITING, PANEL, UNREAD } from '../prepare/labels.ts';

const HARMLESS = OF_WRITING | PANEL | BODY | CERTAIN;
/** The text from a box's heading to the box, as in "Ingredients, for four people". */
const MAX_LEAD_SIZE = 60;

/** Whether a rule may take it for boilerplate by its tag or its names. */
export const mayBeBoilerplate = ({ labels, name }: Element): boolean =>
  (labels & ~HARMLESS) !== 0 || name === 'label' || name === 'form';

/** A box holds controls and adverts too, so what may be one is marked only if it `isPart` of the content. */
export function markCertain(box: Element, isPart: (element: Element) => boolean): void {
  const mark = (element: Element): void => {
    element.labels |= CERTAIN;
    element.holds |= Holds.CERTAIN;
    for (const child of elementsOf(element)) {
      const { labels, name } = child;
      // A label's whole text may be hidden from screen readers alone.
      const isShown =
        !(labels & HIDDEN) || (child.has('aria-hidden') && name === 'span' && child.size === element.size);
      if (labels & UNREAD || !isShown || name === 'button' || name === 'noscript') continue;
      if (!mayBeBoilerplate(child) || isPart(child)) mark(child);
    }
  };
  const heading = headingAbove(box);
  const marked = heading && !(heading.labels & HIDDEN) ? [heading, box] : [box];
  marked.forEach(mark);
  for (const outer of withAncestors(marked)) outer.holds |= Holds.CERTAIN;
}

function headingAbove(box: Element): Element | undefined {
  let room = MAX_LEAD_SIZE;
  for (const inner of withAncestors([box])) {
    for (const node of siblingsOf(inner)?.before.toReversed() ?? []) {
      if (!isElement(node) || node.size === 0) continue;
      room -= node.size;
      if (room < 0 || node.labels & HIDDEN) return undefined;
      if (node.holds & Holds.HEADING) return isHeading(node) ? node : headingsIn(node).at(-1);
    }
  }
  return undefined;
}
