// Elements whose text would spoil a title or a date, and which the outline therefore passes over.
import { hidingOf } from '../html/inline-style.ts';
import { type Element, isElement, isFilled, textOf } from '../html/tree.ts';

const PERMALINK_SIGN = /^\s*[¶#§🔗\u200b\ue000-\uf8ff]\s*$/u;

export const isPermalink = (link: Element): boolean =>
  link.name === 'a' && link.get('href')?.[0] === '#' && PERMALINK_SIGN.test(textOf(link));

/** Themes put the time of the last change before the date that they show, for search engines. */
export const isHiddenUpdate = (element: Element): boolean =>
  element.className.startsWith('updated') &&
  !element.className.includes('publish') &&
  (element.className.includes('hidden') || hidingOf(element.get('style')) !== undefined);

/** A button after the title's text, such as one that copies it, or one of TypeDoc's badges. */
export const endsTitle = (element: Element): boolean =>
  (element.name === 'button' || element.className.startsWith('tsd-tag')) &&
  element.parent?.name === 'h1' &&
  element.parent.children.findLast(isFilled) === element;

/** GitBook's template for a search, of which a script shows one half. */
export const isSearchTemplate = ({ className, children }: Element): boolean =>
  className === 'search-results' &&
  ['has-results', 'no-results'].every((name) => children.some((child) => isElement(child) && child.className === name));
