// Doxygen shows the names of a project and of a page as plain lines, and keeps `h1` for the page's sections.
import type { Element } from '../html/tree.ts';

export const isProjectBanner = (element: Element): boolean => !element.isPlain && element.get('id') === 'titlearea';

export const isTitleLine = ({ className, parent }: Element): boolean =>
  className === 'title' && parent?.className === 'headertitle';

/** Badges such as "abstract", and the groups that the page is in. */
export const isBesideTitle = ({ className, parent }: Element): boolean =>
  (className === 'mlabels' || className === 'ingroups') && parent !== null && isTitleLine(parent);
