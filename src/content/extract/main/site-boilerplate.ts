// What surrounds the content on every kind of page. A label alone is seldom enough: sites name wrappers after what lies
// beside them, so each rule also asks what the element holds and where it lies.
import { closest, type Element, isElement, lineOf, type Node, named, siblingsOf, textOf } from '../../html/tree.ts';
import { CONSENT_REQUEST } from '../../page/notices.ts';
import { drop, dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import * as Label from '../prepare/labels.ts';
import { MIN_STORY } from './brief.ts';
import {
  elementsAbove,
  elementsOf,
  holdsSentence,
  isHeading,
  isParagraph,
  isProse,
  linksIn,
  namesOf,
  total,
  withAncestors,
} from './landmarks.ts';
import { keepPriceList, PRICE } from './prices.ts';

/** With more prose than this and than the rest of the page, what is named as a footer holds the content too. */
const MAX_FOOTER_PROSE = 2000;
const MIN_DETAILS = 3;
const OF_SITE = Label.NAVIGATION | Label.HEADER | Label.FOOTER | Label.CONSENT | Label.DIALOG;
/** Within a line, the sign credits a picture or a map. */
const COPYRIGHT_LINE = /^[ \t]*(?:copyright )?©/im;
const POLICY_TITLE = /cookie|privacy|privacidad|datenschutz|confidentialit/i;
const BANNER_NAMES = /banner|(?<!side)bar|popup/i;
const POLICY_NAMES = /policy|declaration|statement|document|table|list/i;
const NOTICE_NAMES = /consent|gdpr|trust|\bot-|banner|notice|bar|law|popup|policy/i;

export function isInSentence(element: Element): boolean {
  if (element.holds & Holds.BLOCK) return false;
  const siblings = siblingsOf(element);
  const isWords = (node: Node | undefined): boolean => typeof node === 'string' && /\p{L}/u.test(node);
  if (!siblings || isWords(siblings.before.at(-1)) || isWords(siblings.after[0])) return true;
  const { parent } = element;
  if (!parent) return false;
  // An instruction names a menu in a wrapper with its items.
  const isName = (element.labels & Label.NAVIGATION) !== 0 && parent.name === 'span' && !(parent.holds & Holds.LINK);
  if (isName && parent.size > element.size && element.name === 'b') return true;
  const isWrapped =
    element.size > 0 &&
    !(element.labels & (Label.ADVERT | Label.SHARING)) &&
    (parent.size === element.size || parent.name === 'cite');
  return (isName || isWrapped) && isInSentence(parent);
}

/** Drops the site's menus, header, footer, dialogs and consent notices. */
export function dropSiteBoilerplate(body: Element, heading: Element | undefined): Element[] {
  const titled = withAncestors([heading]);
  const { size, prose } = body;
  let isAboveHeading = heading !== undefined;
  /** Cards, posts and sections have headers and footers too. */
  const isOfSite = (element: Element): boolean =>
    (element.name === 'footer' && element.get('id') === 'footer') ||
    !closest(element, (outer) => {
      if (/^(?:article|blockquote|figure)$/.test(outer.name) || outer.labels & Label.BODY) return true;
      if (element.name === 'footer' && outer.prose * 2 > prose && lineOf(element).startsWith('©')) return false;
      // A short page's `main` is as small as a card.
      if (element.name === 'footer' && outer.holds & Holds.MAIN && COPYRIGHT_LINE.test(textOf(element))) return false;
      const isEdgeOfPage = outer.parent === body && outer.prose < 300;
      return outer.size < size * 0.5 && outer.size > element.size * 1.5 + 20 && !isEdgeOfPage;
    });
  // Each of very many siblings may ask, so their parent is searched once.
  const searched = new Map<Element, boolean>();
  const holdsParagraph = (parent: Element): boolean => {
    const holds = searched.get(parent) ?? parent.children.some(isParagraph);
    searched.set(parent, holds);
    return holds;
  };
  return drop(body, Holds.LABELLED | Holds.HEADING, (element) => {
    const { labels, holds } = element;
    if (element === heading) isAboveHeading = false;
    if (!(labels & OF_SITE) || titled.has(element) || isHeading(element) || holds & (Holds.MAIN | Holds.CODE))
      return false;
    if (element.size > size * (heading ? 1 : 0.97) || isInSentence(element)) return false;
    const isStated = (labels & Label.STATED) !== 0;
    if (!isStated && isPassage(element, holdsParagraph)) return false;
    const isBlock = (holds & Holds.BLOCK) !== 0;
    const isPastHeading = heading !== undefined && !isAboveHeading;
    const isMostProse = element.prose > Math.max(200, prose * 0.5);
    if (labels & Label.CONSENT && isBlock) {
      if (isPastHeading && isPolicyText(element, heading, isMostProse)) return false;
      if (isConsentNotice(element)) return true;
    }
    if (labels & Label.NAVIGATION && !isStated && !isAboveHeading && keepPriceList(element)) return false;
    if (labels & Label.FOOTER && isBlock && isOfSite(element))
      return isStated || !isMostProse || (isPastHeading && element.prose < MAX_FOOTER_PROSE);
    if (labels & Label.DIALOG && isBlock && !fillsPanel(element) && !opensDialog(element))
      return !isMostProse || (isStated && (heading !== undefined || prose - element.prose > MIN_STORY));
    if (isMostProse && (!isStated || isProse(element))) return false;
    const isLinks = element.linked * 2 >= element.size;
    if (labels & Label.NAVIGATION) {
      // A box that opens under a question may be written as a menu.
      if (isPastHeading && linksIn(element).length === 0 && holdsSentence(element)) return false;
      const isFragment = isAboveHeading || (element.size < 100 && !(holds & Holds.HEADING) && !holdsSentence(element));
      return isStated || isLinks || (element.prose === 0 && isFragment && !(isPastHeading && holdsOwnCode(element)));
    }
    if (!(labels & Label.HEADER) || isPastHeading || !isBlock || !isOfSite(element)) return false;
    if (!isStated && (isRepeated(element) || isTableOfDetails(element))) return false;
    return isLinks || (isStated && (isAboveHeading || (element.prose === 0 && !heading && element.linked > 0)));
  });
}

/** Such as the line that imports a package, above the links to its page's sections. */
const holdsOwnCode = (box: Element): boolean =>
  named(box, 'code').some((code) => !closest(code, ({ name }) => name === 'a') && linksIn(code).length === 0);

/** A collapsed section may offer its text in a larger window too, and so be named as one. */
function fillsPanel({ labels, parent, size }: Element): boolean {
  return (labels & Label.PANEL) !== 0 || (!!parent && (parent.labels & Label.PANEL) !== 0 && size > parent.size * 0.8);
}

/** A card may be named for the dialog that a click on it opens. */
const opensDialog = (element: Element): boolean =>
  !(element.labels & Label.STATED) &&
  (element.name === 'a' || /(?:modal|popup|dialog|lightbox)[-_]?trigger(?:\s|$)/i.test(element.className));

/** A site has one header, and a list has one for each entry. */
function isRepeated(header: Element): boolean {
  const { before = [], after = [] } = siblingsOf(header) ?? {};
  const isLike = (node: Node): boolean => isElement(node) && node.className === header.className;
  return header.className !== '' && [...before, ...after].some(isLike);
}

/** Several rows that each start with a name, such as those above a message or a commit. */
function isTableOfDetails(table: Element): boolean {
  const rows = table.name === 'table' ? named(table, 'tr').map(elementsOf) : [];
  return rows.filter(([name, value]) => name?.linked === 0 && name.size > 0 && value).length >= MIN_DETAILS;
}

/** Prose that lies between paragraphs and has an id such as `footer-margin` is about that thing. */
function isPassage(element: Element, holdsParagraph: (parent: Element) => boolean): boolean {
  if (element.prose * 2 < element.size || element.holds & (Holds.BUTTON | Holds.FIELD) || !element.has('id'))
    return false;
  const siblings = siblingsOf(element);
  if (!siblings) return holdsParagraph(element.parent as Element);
  return siblings.before.some(isParagraph) && siblings.after.some(isParagraph);
}

/** The page that explains a site's cookies names its own text after them, and may have the buttons to choose them. */
function isPolicyText(element: Element, heading: Element, isMostProse: boolean): boolean {
  const names = namesOf(element);
  if (element.labels & Label.DIALOG || BANNER_NAMES.test(names) || !POLICY_TITLE.test(lineOf(heading))) return false;
  return isMostProse || (POLICY_NAMES.test(names) && !(element.holds & (Holds.BUTTON | Holds.FIELD)));
}

/** A notice may state the price of reading without cookies. */
const isForSale = (text: string): boolean =>
  PRICE.test(text) && !CONSENT_REQUEST.test(text) && !/accept|akzept/i.test(text);

/** A section of a manual or a recipe may be named for cookies too, but has a heading and offers no choice. */
function isConsentNotice(element: Element): boolean {
  const { holds, labels } = element;
  if (labels & Label.DIALOG || (holds & (Holds.BUTTON | Holds.FIELD) && !isForSale(lineOf(element)))) return true;
  return (
    NOTICE_NAMES.test(namesOf(element)) ||
    !(holds & Holds.HEADING || element.name === 'p' || element.name === 'section')
  );
}

/** Drops the lists of links above the heading, which are menus even where nothing names them so. */
export function dropMenusAbove(region: Element, heading: Element | undefined, isTitle: boolean): void {
  const above = heading ? elementsAbove(heading, region) : [];
  // A heading that comes late does not start the content.
  if (total(above, 'prose') > 300 || total(above, 'size') > region.size * 0.8) return;
  if (heading && !isTitle && [heading, ...above].filter((one) => isNumberedLike(one, heading)).length > 1) return;
  const isMenu = (element: Element): boolean => {
    const { holds, prose, linked, size } = element;
    return (
      (holds & Holds.BLOCK) !== 0 && prose === 0 && linked > size * 0.3 && total(linksIn(element), 'size') > size * 0.75
    );
  };
  // Where the heading is a section's, the page's text has begun with its first paragraph.
  const isInText = (element: Element): boolean =>
    !isTitle && (siblingsOf(element)?.before.some((node) => isElement(node) && node.prose > 0) ?? false);
  const isUnwanted = (element: Element): boolean =>
    (isTitle && isMasthead(element)) || (isMenu(element) && !isInText(element) && !statesStatus(element));
  dropAll(above.filter(isUnwanted));
}

/** A ticket's number, status and type each link to a search. */
const statesStatus = (line: Element): boolean =>
  isHeading(line) && elementsOf(line).some(({ className }) => className.includes('status'));

/** A heading of the same rank that starts with a section's number. */
const isNumberedLike = (element: Element, heading: Element): boolean =>
  element.name === heading.name && /^\d+\. /.test(lineOf(element));

/** The site's name as a linked `h1`, with no more than a motto. */
function isMasthead(box: Element): boolean {
  if (!(box.holds & Holds.H1) || box.prose > 0) return false;
  const [name, other] = box.name === 'h1' ? [box] : named(box, 'h1');
  return name !== undefined && !other && name.size > 0 && name.linked === name.size;
}
