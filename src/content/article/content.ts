import { dropLabelled, dropLeftovers, isControl, measure } from './furniture.ts';
import { fitsDom, readable } from './readable.ts';
import { isHidden } from './tidy.ts';
import { type Element, findAll, named, prune, Shortfall } from './tree.ts';

/** The part of a tidied page that is its story or its documentation. Changes `body`. */
export function findContent(body: Element): Element | null {
  const sizeOf = measure(body);
  // Some pages hide everything until a script has run.
  prune(body, (element) => isHidden(element) && sizeOf(element).text < sizeOf(body).text * 0.8);
  const main = landmark(body);
  if (main && isDocumentation(main)) return whole(main);
  dropLabelled(body);
  if (!fitsDom(body)) {
    if (main) return whole(main);
    throw new Shortfall('the page is too large to search for its article; name it with extract.content');
  }
  const story = readable(body);
  if (story) dropLeftovers(story);
  return story;
}

function landmark(body: Element): Element | null {
  const mains = findAll(body, ({ name, attributes }) => name === 'main' || attributes.role === 'main', false);
  return mains.length === 1 ? (mains[0] ?? null) : null;
}

const isDocumentation = (main: Element): boolean => named(main, 'pre').length > 0 || named(main, 'code').length >= 5;

function whole(region: Element): Element {
  prune(region, (element) => isControl(element) || element.name === 'footer');
  return region;
}
