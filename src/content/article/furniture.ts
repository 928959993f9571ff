import { BLOCKS, type Element, findAll, HEADINGS, isElement, isWithin, lineOf, names, prune } from './tree.ts';

const TAGS = names('nav button figcaption');
const ROLES = names('navigation search menu menubar dialog alertdialog');
const CAPTION = /\b(?:captions?|credits?|copyright)\b/;
const FURNITURE =
  /\b(?:nav|navigation|breadcrumbs?|share|sharing|related|newsletter|subscribe|subscription|signup|promo|advert|advertisement|ads?|byline|tags)\b/;

interface Size {
  text: number;
  linked: number;
  /** Code blocks and table headers, which furniture does not have. */
  data: number;
}

/** The size of every element, in one pass. White space is not counted. */
export function measure(root: Element): (element: Element) => Size {
  const sizes = new Map<Element, Size>();
  const visit = (element: Element): Size => {
    const size = { text: 0, linked: 0, data: element.name === 'pre' || element.name === 'th' ? 1 : 0 };
    for (const child of element.children) {
      if (!isElement(child)) size.text += child.replace(/\s+/g, '').length;
      else {
        const inner = visit(child);
        size.text += inner.text;
        size.linked += inner.linked;
        size.data += inner.data;
      }
    }
    if (element.name === 'a' && 'href' in element.attributes) size.linked = size.text;
    sizes.set(element, size);
    return size;
  };
  visit(root);
  return (element) => sizes.get(element) ?? visit(element);
}

/** An element's class, id and itemprop as lower-case words. */
export const labelOf = ({ attributes }: Element): string =>
  `${attributes.class ?? ''} ${attributes.id ?? ''} ${attributes.itemprop ?? ''}`
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_\d]/g, ' ')
    .toLowerCase();

export const isControl = (element: Element): boolean =>
  element.name === 'nav' || element.name === 'button' || ROLES.has(element.attributes.role ?? '');

/** Drops what the markup itself names as something other than the story. */
export function dropLabelled(root: Element): void {
  const sizeOf = measure(root);
  prune(root, (element) => {
    const { text, data } = sizeOf(element);
    if (data > 0 || text > sizeOf(root).text / 2) return false;
    if (TAGS.has(element.name) || isControl(element)) return true;
    const label = labelOf(element);
    return text > 0 && text < 400 && (CAPTION.test(label) || FURNITURE.test(label));
  });
}

/** Drops from a story what only its place and shape give away. */
export function dropLeftovers(story: Element): void {
  const sizeOf = measure(story);
  prune(story, (element) => {
    const { text, linked, data } = sizeOf(element);
    if (!BLOCKS.has(element.name) || data > 0 || text > sizeOf(story).text / 2) return false;
    return linked > text * 0.8 && !isWithin(element, ({ name }) => name === 'table');
  });
}

/** The title has a field of its own. */
export function dropTitle(story: Element, title: string | null): void {
  const [first] = findAll(story, ({ name }) => HEADINGS.has(name));
  if (first && lineOf(first).toLowerCase() === title?.toLowerCase()) prune(story, (element) => element === first);
}
