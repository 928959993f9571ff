// A slider that goes round puts copies of its last slides before the first, and of its first after the last.
import { type Element, isElement, lineOf } from '../../html/tree.ts';

const CLONE_CLASS = /(?:cloned?|slide-duplicate)(?:\s|$)/;
const MAX_SLIDERS = 50;

export const mayBeClone = (element: Element): boolean =>
  element.has('data-clone') || (element.className.length >= 5 && CLONE_CLASS.test(element.className));

/** Removes those of `clones` whose text one of their siblings has. The tree must not have been measured. */
export function removeClones(clones: Element[]): void {
  const sliders = new Set(clones.map(({ parent }) => parent as Element));
  for (const slider of [...sliders].slice(0, MAX_SLIDERS)) {
    const slides = slider.children.filter(isElement).filter((slide) => !mayBeClone(slide));
    const texts = new Set(slides.map(lineOf));
    slider.children = slider.children.filter(
      (node) => !isElement(node) || !mayBeClone(node) || !texts.has(lineOf(node)),
    );
  }
}
