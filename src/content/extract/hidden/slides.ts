// What scripts hide only for a while: the slides and tabs that wait for their turn, and what fades in on scrolling.
import { type Element, isElement, siblingsOf } from '../../html/tree.ts';
import { LINK } from '../prepare/holds.ts';
import { isShown, startAlike } from './shown.ts';

const SLIDE_CLASS = /(?:slide|carousel[-_]+(?:item|cell)|(?:flickity|tns)-(?:cell|item))(?:\s|$)/i;
const SLIDES_CLASS = /(?:slides|slider[-_]+items)(?:\s|$)/i;
/** The members of a set differ by such classes, and by their numbers. */
const STATE_CLASS = /active|current|selected|open|visible|show|hid(?:e|den)|^(?:d-)?(?:none|block)$|\d/i;
const ANIMATED_CLASS = /\b(?:wow|aos)\b|animat|fade-?in|reveal/i;
const ANIMATED_ATTRIBUTE = /^data-(?:aos|sr-id|wow-|scroll|screen-in|anim)/;

/** Whether it is one of a set of which only some are shown at a time. */
export function isShownInTurn(element: Element): boolean {
  const { className, parent, prose, size, holds } = element;
  const isProse = prose * 2 > size;
  // Most sliders hold teasers for other pages.
  if (holds & LINK && !isProse) return false;
  if (element.get('aria-roledescription') === 'slide') return true;
  if (SLIDE_CLASS.test(className) || SLIDES_CLASS.test(parent?.className ?? '')) return true;
  // A page may hold its text in each of its languages.
  const siblings = isProse && !element.has('lang') ? siblingsOf(element) : null;
  const shown = [...(siblings?.before ?? []), ...(siblings?.after ?? [])]
    .filter(isElement)
    .filter((peer) => isShown(peer) && areOfOneSet(element, peer));
  return shown.length > 0 && shown.every((peer) => !startAlike(peer, element));
}

function areOfOneSet(hidden: Element, shown: Element): boolean {
  if (hidden.name !== shown.name) return false;
  // Alpine and sliders mark the member that is shown too.
  const isSwitched = (hidden.has('x-show') && shown.has('x-show')) || shown.get('aria-hidden') === 'false';
  if (hidden.name === 'li' || isSwitched) return true;
  const names = commonNames(hidden);
  return names !== '' && names === commonNames(shown);
}

/** Its classes that tell of no state, or else its id without the number that ends it. */
function commonNames(element: Element): string {
  const classes = element.className.split(/\s+/).filter((name) => name !== '' && !STATE_CLASS.test(name));
  return classes.join(' ') || (/^\D+(?=\d+$)/.exec(element.get('id') ?? '')?.[0] ?? '');
}

/** It keeps its room on the page, which a script fills once it comes into view. */
export function waitsForAnimation(element: Element): boolean {
  const style = element.get('style') ?? '';
  if (!/visibility\s*:\s*hidden/i.test(style) || /display\s*:\s*none/i.test(style)) return false;
  return (
    ANIMATED_CLASS.test(element.className) ||
    [...element.entries().keys()].some((name) => ANIMATED_ATTRIBUTE.test(name))
  );
}
