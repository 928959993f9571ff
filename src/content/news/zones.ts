// What part of a page an element is, from its name, role and classes. An element inherits the flags of those around it.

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

export const NOT_OWN = MENU | ASIDE | MASTHEAD;

const MENU_CLASS =
  /(?:^| )(?:(?:site|main|top|global|primary)[-_]?)?(?:nav|navbar|navigation|menu|breadcrumbs?)(?: |$)/;
const ASIDE_CLASS =
  /(?:^| )(?:[a-z]{1,3}-)?(?:related|recommend|trending|popular|most-?(?:read|popular|viewed)|read-?next|more-stories|comments?(?:list|-list|-body|-meta|s-area| |$)|sidebar(?: |$))/;
const PAGER_CLASS = /pagina|pager|paging|page-?nav|nav-links/;
const OWN_ITEM = /Article|Posting|Report|Review|Recipe|WebPage|Blog\b|CreativeWork/;

/** `names` is the element's classes and id in lower case. */
export function zoneOf(name: string, names: string, attributes: ReadonlyMap<string, string>, around: number): number {
  if (name === 'html' || name === 'body') return around;
  const role = attributes.get('role');
  let zone = around;
  if (name === 'main' || role === 'main') return CONTENT;
  if (name === 'article') zone |= CONTENT;
  else if (name === 'p') zone |= PARAGRAPH;
  else if (name === 'nav' || name === 'select' || role === 'navigation') zone |= MENU;
  else if (name === 'aside' || role === 'complementary') zone |= ASIDE;
  else if (/^h[1-6]$/.test(name)) zone |= HEADING;
  if (!(zone & CONTENT)) {
    if (name === 'footer' || role === 'contentinfo' || /(?:^| )(?:site-?)?footer(?: |$)/.test(names)) zone |= MENU;
    if (name === 'header' || role === 'banner' || /masthead|top-?bar|site-?header/.test(names)) zone |= MASTHEAD;
  }
  if (names && name !== 'article') {
    if (MENU_CLASS.test(names)) zone |= MENU;
    if (ASIDE_CLASS.test(names)) zone |= ASIDE;
    if (PAGER_CLASS.test(names)) zone |= PAGER;
  }
  const type = attributes.get('itemtype');
  if (type !== undefined) zone = OWN_ITEM.test(type) ? zone & ~OTHER_ITEM : zone | OTHER_ITEM;
  return zone;
}
