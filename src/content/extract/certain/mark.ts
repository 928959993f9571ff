// Marks a box as certain content, which no later rule can drop for its names or its place.
import { closest, type Element, isElement, siblingsOf } from '../../html/tree.ts';
import { elementsOf, headingsIn, isHeading, withAncestors } from '../main/landmarks.ts';
import * as Holds from '../prepare/holds.ts';
import { BODY, CERTAIN, HEADER, HIDDEN, MAIN, OF_WRITING, PANEL, STATED, UNREAD } from '../prepare/labels.ts';

const HARMLESS = OF_WRITING | PANEL | BODY | CERTAIN;
/** The text from a box's heading to the box, as in "Ingredients, for four people". */
const MAX_LEAD_SIZE = 60;
/** A table or a list that has this much besides the box lays out the page. */
const MAX_REST_SIZE = 2000;

/** Whether a rule may take it for boilerplate by its tag or its names. */
export const mayBeBoilerplate = ({ labels, name }: Element): boolean =>
  (labels & ~HARMLESS) !== 0 || name === 'label' || name === 'form';

/** A box holds controls and adverts too, so `isContent` is asked of each element within it. */
export function markCertain(box: Element, isContent: (element: Element) => boolean): void {
  const mark = (element: Element): void => {
    element.labels |= CERTAIN;
    element.holds |= Holds.CERTAIN;
    for (const child of elementsOf(element)) {
      const { labels, name } = child;
      // A label's whole text may be hidden from screen readers alone.
      const isShown =
        !(labels & HIDDEN) || (child.has('aria-hidden') && name === 'span' && child.size === element.size);
      if (!(labels & UNREAD) && isShown && name !== 'button' && name !== 'noscript' && isContent(child)) mark(child);
    }
  };
  const whole = wholeOf(box);
  const marked = new Set([headingAbove(whole), whole, box].filter((element) => element !== undefined));
  marked.forEach(mark);
  for (const outer of withAncestors(marked)) outer.holds |= Holds.CERTAIN;
}

/** Rows mean little without their header, and items without the others. */
function wholeOf(box: Element): Element {
  if (!/^(?:tbody|tr|td|li|dd|dt)$/.test(box.name)) return box;
  const whole = closest(box, ({ name }) => /^(?:table|[uod]l)$/.test(name));
  return whole && whole.size - box.size < MAX_REST_SIZE ? whole : box;
}

function headingAbove(box: Element): Element | undefined {
  let room = MAX_LEAD_SIZE;
  for (const inner of withAncestors([box])) {
    if (inner.labels & MAIN) break;
    for (const node of siblingsOf(inner)?.before.toReversed() ?? []) {
      if (!isElement(node) || node.size === 0) continue;
      room -= node.size;
      if (room < 0) return undefined;
      if (!(node.holds & Holds.HEADING)) continue;
      // That of an advert or of the buttons to share is not the box's.
      if (node.labels & ~(HARMLESS | HEADER | STATED)) return undefined;
      return isHeading(node) ? node : headingsIn(node).at(-1);
    }
  }
  return undefined;
}
