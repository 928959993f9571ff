// What part of a page an element is, from its name, role and classes. An element inherits the flags of those around it.
import { HEADING as HEADING_TAG } from '../html/tags.ts';
import { type Element, isElement } from '../html/tree.ts';
import type { ClassHints } from './class-hints.ts';
import { isLineOfCode, isProjectBanner } from './doxygen.ts';

/** Menus and footers. */
export const MENU = 1;
/** Beside the page's own content: sidebars, related stories, comments. */
export const ASIDE = 2;
export const PAGER = 4;
export const HEADING = 8;
/** Inside `article` or `main`. */
export const CONTENT = 16;
/** The site's own header. */
export const MASTHEAD = 32;
/** Inside a microdata item that is not the page's subject, such as a comment or an image. */
export const OTHER_ITEM = 64;

export const PARAGRAPH = 128;
/** A dialog or a cookie banner, which lies over the page. */
export const OVERLAY = 256;
/** Readers' comments, which are in `ASIDE` too. */
export const COMMENTS = 512;
/** An element that is named as a paywall. */
export const PAYWALL = 1024;
/** A caption or a quotation. A name in it is a photographer's or a speaker's. */
export const CITED = 2048;
/** A block of code, whose names and dates are examples. */
export const CODE = 4096;

export const NOT_OWN = MENU | ASIDE | MASTHEAD;
/** Where a name or a date is not that of the page's own content. */
export const FOREIGN = NOT_OWN | COMMENTS | OVERLAY;

const OWN_ITEM = /Article|Posting|Report|Review|Recipe|WebPage|Blog\b|CreativeWork/;

const POST_PART = /(?:^|\s)(?:entry|post|article)[-_]+(?:header|footer|info|meta|title)(?:\s|$)/;

/** Outside `article`, only its class or that of its heading tells a post's header and footer from the site's. */
function isOfPost(element: Element): boolean {
  const { name, className, children } = element;
  if (name !== 'header' && name !== 'footer') return false;
  // Pandoc's.
  if (element.get('id') === 'title-block-header') return true;
  return POST_PART.test(className) || children.some((child) => isElement(child) && POST_PART.test(child.className));
}

export function zoneOf(element: Element, hints: ClassHints, around: number): number {
  const { name } = element;
  if (name === 'html' || name === 'body') return around;
  const role = element.get('role');
  let zone = around;
  if (name === 'main' || role === 'main') return CONTENT;
  if (name === 'article') zone |= CONTENT;
  else if (name === 'pre' || isLineOfCode(element)) zone |= CODE;
  else if (name === 'p') zone |= PARAGRAPH;
  else if (name === 'nav' || name === 'select' || role === 'navigation') zone |= MENU;
  else if (name === 'aside' || role === 'complementary') zone |= ASIDE;
  else if (name === 'dialog' || role === 'dialog' || role === 'alertdialog') zone |= OVERLAY;
  else if (name === 'figcaption' || name === 'blockquote') zone |= CITED;
  else if (element.flags & HEADING_TAG) zone |= HEADING;
  if (!(zone & CONTENT) && !isOfPost(element)) {
    zone |= hints.outerZone;
    if (name === 'footer' || role === 'contentinfo') zone |= MENU;
    if (name === 'header' || role === 'banner' || isProjectBanner(element)) zone |= MASTHEAD;
  }
  if (name !== 'article') zone |= hints.zone;
  const type = element.get('itemtype');
  if (type !== undefined) zone = OWN_ITEM.test(type) ? zone & ~OTHER_ITEM : zone | OTHER_ITEM;
  return zone;
}
