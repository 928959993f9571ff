// What scripts hide only for a while: the slides and tabs that wait for their turn, and what fades in on scrolling.
import { hidingOf } from '../../html/inline-style.ts';
import { type Element, isElement, lineOf, siblingsOf } from '../../html/tree.ts';
import { isProse } from '../main/landmarks.ts';
import { LINK } from '../prepare/holds.ts';
import { isShown, startsLike } from './shown.ts';

const SLIDE_CLASS = /(?:slide|carousel[-_]+(?:item|cell)|(?:flickity|tns)-(?:cell|item))(?:\s|$)/i;
const SLIDES_CLASS = /(?:slides|slider[-_]+items)(?:\s|$)/i;
/** The members of a set differ by such classes, and by their numbers. */
const STATE_CLASS = /active|current|selected|open|visible|show|hid(?:e|den)|^(?:d-)?(?:none|block)$|\d/i;
/** Any two boxes may have these. */
const LAYOUT_CLASS = /^(?:row|col|container(?:-fluid)?|wrap(?:per)?|flex|grid|clearfix|section|content|inner)$/;
const ANIMATED_CLASS = /\b(?:wow|aos)\b|animat|fade-?in|reveal/i;
const ANIMATED_ATTRIBUTE = /^data-(?:aos|sr-id|wow-|scroll|screen-in|anim)/;

/** Whether it is one of a set of which only some are shown at a time. */
export function isShownInTurn(element: Element): boolean {
  const { className, parent, size, holds } = element;
  // Most sliders hold teasers for other pages.
  if (holds & LINK && !isProse(element)) return false;
  const isSlide =
    element.get('aria-roledescription') === 'slide' ||
    SLIDE_CLASS.test(className) ||
    SLIDES_CLASS.test(parent?.className ?? '');
  // A page may hold its text in each of its languages.
  if (!isSlide && (!isProse(element) || element.has('lang'))) return false;
  const { before = [], after = [] } = siblingsOf(element) ?? {};
  const shown = [...before, ...after].filter(isElement).filter(isShown);
  // A marquee repeats its slides.
  const isSame = (peer: Element): boolean => peer.size === size && lineOf(peer) === lineOf(element);
  if (isSlide) return ![...before.filter(isElement), ...shown].some(isSame);
  const peers = shown.filter((peer) => areOfOneSet(element, peer));
  return peers.length > 0 && !peers.some((peer) => startsLike(element, peer));
}

function areOfOneSet(hidden: Element, shown: Element): boolean {
  if (hidden.name !== shown.name || hidden.name === 'p') return false;
  // Alpine and sliders mark the member that is shown too.
  const isSwitched = (hidden.has('x-show') && shown.has('x-show')) || shown.get('aria-hidden') === 'false';
  if (hidden.name === 'li' || isSwitched) return true;
  const names = commonNames(hidden);
  return names !== '' && names === commonNames(shown);
}

/** Its classes that tell of no state or layout, or else its id without the number that ends it. */
function commonNames(element: Element): string {
  const classes = element.className
    .split(/\s+/)
    .filter((name) => name !== '' && !STATE_CLASS.test(name) && !LAYOUT_CLASS.test(name));
  return classes.join(' ') || (/^\D+(?=\d+$)/.exec(element.get('id') ?? '')?.[0] ?? '');
}

/** It keeps its room on the page, which a script fills once it comes into view. */
export function waitsForAnimation(element: Element): boolean {
  if (hidingOf(element.get('style')) !== 'invisible') return false;
  return (
    ANIMATED_CLASS.test(element.className) ||
    [...element.entries().keys()].some((name) => ANIMATED_ATTRIBUTE.test(name))
  );
}
