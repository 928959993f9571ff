import { BLOCK, names, UNSHOWN } from '../../html/tags.ts';
import type { Element } from '../../html/tree.ts';
import { isAnchor, namesMember } from '../../page/anchors.ts';
import {
  ADMONITION,
  BODY,
  BY_CLASS,
  BY_ROLE,
  BY_TAG,
  BY_WORD,
  CAPTION,
  DETAILS,
  HIDDEN,
  MATH,
  PANEL,
  PERMALINK,
  REVIEWS,
  SIGNATURE,
  UNREAD,
} from './labels.ts';
import { isWordedForEye } from './screen-readers.ts';

/** What follows such a word tells of something else, as in `has-sidebar`, `tag-social` and `anchorTargetStickyNavbar`. */
const QUALIFIERS = names('has no not with without is tag category format type status show hide enable admonition');
/** WordPress ends an entry's classes with its tags and categories, as in `product_cat-filter`. */
const WORDPRESS_TOPICS = / status-publish\b.*/;
const HASH = /\d[a-z]|[A-Z][a-z]?[A-Z]/;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** Tailwind and Bootstrap hide an element, and show it again on wider screens. */
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl|tablet|desktop)[:-]!?(?:tw-)?(?:block|flex|grid|inline|table|contents)/;
const MAX_NAMES_LENGTH = 500;
const MAX_KNOWN = 20_000;
const ONLY_BY_CLASS = UNREAD | HIDDEN | SIGNATURE | MATH | ADMONITION | PERMALINK;

const isSmall = (code: number): boolean => code >= 0x61 && code <= 0x7a;
const isCapital = (code: number): boolean => code >= 0x41 && code <= 0x5a;

/** The end of the word that starts at `from`, in a name such as `top-nav`, `topNav` or `TOPNav`. */
function wordEnd(name: string, from: number): number {
  let at = from;
  while (at < name.length && isCapital(name.charCodeAt(at))) at++;
  if (at === name.length || !isSmall(name.charCodeAt(at))) return at;
  if (at > from + 1) return at - 1;
  while (at < name.length && isSmall(name.charCodeAt(at))) at++;
  return at;
}

function labelsOfName(name: string): number {
  // The variants and values of utility classes.
  if (/[:[(]/.test(name)) return BY_CLASS.get(name) ?? 0;
  const lower = name.toLowerCase();
  let labels = BY_CLASS.get(lower) ?? 0;
  let previous = '';
  for (let at = 0; at < name.length; ) {
    const end = wordEnd(name, at);
    const word = lower.slice(at, end);
    at = end > at ? end : at + 1;
    if (word === '') continue;
    if (QUALIFIERS.has(word) || (word === 'target' && previous === 'anchor')) break;
    // A hash may spell a short word by chance.
    const own = BY_WORD.get(word);
    if (own !== undefined && (word.length > 3 || !HASH.test(name))) labels |= own;
    if (previous.length > 1) labels |= BY_WORD.get(previous + word) ?? 0;
    previous = word;
  }
  return labels;
}

/** Labels the elements of one page, most of which share their classes with others. */
export class Labeller {
  readonly #known = new Map<string, number>();

  labelsOf(element: Element): number {
    const { name, attributes, flags } = element;
    let labels = flags & UNSHOWN ? UNREAD : name === 'span' ? 0 : (BY_TAG.get(name) ?? 0);
    for (let at = 0; at < attributes.length; at += 2) {
      const value = attributes[at + 1] as string;
      switch (attributes[at]) {
        case 'class':
          labels |= this.#ofNames(value);
          break;
        case 'itemprop':
          labels |= this.#ofNames(value) & (BODY | DETAILS | CAPTION | REVIEWS);
          break;
        case 'data-testid':
        case 'data-component':
          labels |= this.#ofNames(value) & ~ONLY_BY_CLASS;
          break;
        case 'id':
          if (flags & BLOCK) labels |= this.#ofId(element, value);
          break;
        case 'role':
          labels |= BY_ROLE.get(value) ?? 0;
          break;
        case 'hidden':
          labels |= value === 'until-found' ? PANEL : HIDDEN;
          break;
        case 'aria-hidden':
          if (value === 'true' && !isWordedForEye(element)) labels |= HIDDEN;
          break;
        case 'style':
          if (HIDING_STYLE.test(value)) labels |= HIDDEN;
          break;
      }
    }
    return labels;
  }

  #ofId(element: Element, id: string): number {
    if (namesMember(element, id)) return 0;
    const labels = this.#ofNames(id) & ~ONLY_BY_CLASS;
    return labels === 0 || isAnchor(element, id) ? 0 : labels;
  }

  #ofNames(list: string): number {
    if (list.length < 2) return 0;
    let labels = this.#known.get(list);
    if (labels === undefined) {
      labels = 0;
      if (!/\s/.test(list)) labels = labelsOfName(list.slice(0, MAX_NAMES_LENGTH));
      else
        for (const name of list.slice(0, MAX_NAMES_LENGTH).replace(WORDPRESS_TOPICS, '').split(/\s+/))
          labels |= this.#ofNames(name);
      if (labels & HIDDEN && SHOWN_WHEN_WIDE.test(list)) labels &= ~HIDDEN;
      if (this.#known.size < MAX_KNOWN) this.#known.set(list, labels);
    }
    return labels;
  }
}
