// Which ids are made from the words of the content, which may be "Cookies" or "Dialogs", and so say nothing of the layout.
import { HEADING } from '../html/tags.ts';
import { type Element, isElement, textOf } from '../html/tree.ts';
import { squeeze } from './words.ts';

const SECTION_CLASS = /^(?:(?:sub)*section|(?:ref)?sect\d|chapter|refentry|appendix)(?: level\d)?$/;
const MEMBER_ID = /^(?:method|param|attribute|module|term|index|operations)-|[./]/;
/** A menu that needs no script opens by a link to itself too. */
const PERMALINK_CLASS = /anchor|permalink|headerlink/;
/** Longer than "Subscribe to our newsletter", which a layout's id may spell too. */
const MIN_SPELLED_LENGTH = 25;
const MAX_LAYOUT_ID_LENGTH = 12;
/** How many nodes at an element's start may come before its heading, and at its end after its permalink. */
const REACH = 6;

/** The id of a function, a field or a term in a reference manual. */
export const namesMember = ({ name }: Element, id: string): boolean => name === 'dt' || MEMBER_ID.test(id);

/** As opposed to the id `author` on a heading that holds the author's name. */
export const spellsHeading = (element: Element, id: string): boolean =>
  (element.flags & HEADING) !== 0 && squeeze(textOf(element)).endsWith(squeeze(id));

const openingHeading = ({ children }: Element): Element | undefined =>
  children.slice(0, REACH).find((child): child is Element => isElement(child) && (child.flags & HEADING) !== 0);

function repeatsHeading(element: Element, id: string): boolean {
  const own = openingHeading(element);
  const words = own ? squeeze(textOf(own)) : '';
  if (words.length >= MIN_SPELLED_LENGTH && squeeze(id).endsWith(words)) return true;
  if (own?.children.some((child) => isElement(child) && child.get('name') === id)) return true;
  // Org puts `outline-container-cookies` around the heading `cookies`, and `text-cookies` under it.
  const anchor = (own ?? (element.parent && openingHeading(element.parent)))?.get('id');
  return anchor !== undefined && (id === `outline-container-${anchor}` || id === `text-${anchor}`);
}

const endsWithPermalink = ({ children }: Element, id: string): boolean =>
  children
    .slice(-REACH)
    .some((child) => isElement(child) && child.get('href') === `#${id}` && PERMALINK_CLASS.test(child.className));

/** The id of a heading, a section or a signature. */
export function isAnchor(element: Element, id: string): boolean {
  const { name, flags, className } = element;
  if (flags & HEADING || name === 'dl' || SECTION_CLASS.test(className)) return true;
  // A row that lays out a page has a short name, such as `footer`.
  if (name === 'tr') return id.length > MAX_LAYOUT_ID_LENGTH;
  if (name === 'section' && id !== 'comments' && openingHeading(element)) return true;
  return repeatsHeading(element, id) || endsWithPermalink(element, id);
}
