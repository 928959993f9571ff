// Elements whose text would spoil a title or a date, and which the outline therefore passes over.
import { hidingOf } from '../html/inline-style.ts';
import { type Element, isFilled, textOf } from '../html/tree.ts';

const PERMALINK_SIGN = /^\s*[¶#§🔗\u200b\ue000-\uf8ff]\s*$/u;
const BADGE = /(?:^|\s)(?:badge|tsd-tag)(?:\s|$)/;

export const isPermalink = (link: Element): boolean =>
  link.name === 'a' && link.get('href')?.[0] === '#' && PERMALINK_SIGN.test(textOf(link));

/** Themes put the time of the last change before the date that they show, for search engines. */
export const isHiddenUpdate = (element: Element): boolean =>
  element.className.startsWith('updated') &&
  !element.className.includes('publish') &&
  (element.className.includes('hidden') || hidingOf(element.get('style')) !== undefined);

/** A button or a badge after the title's text, such as one that copies it or one that says "beta". */
export function endsTitle(element: Element): boolean {
  const { name, className, parent } = element;
  if (parent?.name !== 'h1' || parent.children.findLast(isFilled) !== element) return false;
  return name === 'button' || (BADGE.test(className) && !/\d/.test(textOf(element)));
}
