// Doxygen writes its banner, a page's name and its code as plain `div` elements, and keeps `h1` for sections.
import { type Element, findFirst } from '../html/tree.ts';

export const isProjectBanner = (element: Element): boolean =>
  !element.isPlain &&
  element.get('id') === 'titlearea' &&
  findFirst(element, (part) => part.get('id')?.startsWith('project') === true) !== undefined;

export const isTitleLine = ({ className, parent }: Element): boolean =>
  className === 'title' && parent?.className === 'headertitle' && parent.parent?.className === 'header';

/** Badges such as "abstract", and the groups that the page is in. */
export const isBesideTitle = ({ className, parent }: Element): boolean =>
  (className === 'mlabels' || className === 'ingroups') && parent !== null && isTitleLine(parent);

export const isLineOfCode = ({ className, parent }: Element): boolean =>
  className === 'line' && parent?.className === 'fragment';

export const isByDoxygen = (metas: ReadonlyMap<string, string>): boolean =>
  /^doxygen/i.test(metas.get('generator') ?? '');
