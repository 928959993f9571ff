import { hidingOf } from '../../html/inline-style.ts';
import { BLOCK, names, UNSHOWN } from '../../html/tags.ts';
import type { Element } from '../../html/tree.ts';
import { isAnchor, namesMember } from '../../page/anchors.ts';
import { labelsOfNames } from './class-names.ts';
import {
  ADMONITION,
  BODY,
  BY_ROLE,
  BY_TAG,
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

/** R Markdown and Quarto embed the source of the whole page, for a menu to offer. */
const SOURCE_COPIES = names('rmd-source-code quarto-embedded-source-code-modal');
const MAX_KNOWN = 20_000;
const ONLY_BY_CLASS = UNREAD | HIDDEN | SIGNATURE | MATH | ADMONITION | PERMALINK;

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
          // Pandoc hides a caption from screen readers where it repeats the picture's description.
          if (value === 'true' && name !== 'figcaption' && !isWordedForEye(element)) labels |= HIDDEN;
          break;
        case 'style':
          if (hidingOf(value)) labels |= HIDDEN;
          break;
      }
    }
    return labels;
  }

  #ofId(element: Element, id: string): number {
    if (SOURCE_COPIES.has(id)) return UNREAD;
    if (namesMember(element, id)) return 0;
    const labels = this.#ofNames(id) & ~ONLY_BY_CLASS;
    return labels === 0 || isAnchor(element, id) ? 0 : labels;
  }

  #ofNames(list: string): number {
    if (list.length < 2) return 0;
    let labels = this.#known.get(list);
    if (labels === undefined) {
      labels = labelsOfNames(list);
      if (this.#known.size < MAX_KNOWN) this.#known.set(list, labels);
    }
    return labels;
  }
}
