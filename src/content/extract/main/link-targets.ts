// Where the links of an element lead.

import { closest, type Element } from '../../html/tree.ts';
import { isTagLink } from '../../page/tags.ts';
import { linksIn } from './landmarks.ts';

const DOCUMENT = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|zip)(?:[?#]|$)/i;

/** The link that it is or lies in, or else the links within it. */
export function linksOf(element: Element): Element[] {
  const outer = element.name === 'a' ? element : closest(element, ({ name }) => name === 'a');
  return outer ? [outer] : linksIn(element);
}

/** A file to download belongs to the story, although it lies on the same site. */
export function linksToDocument(element: Element): boolean {
  const links = linksOf(element);
  return links.length > 0 && links.every((link) => DOCUMENT.test(link.get('href') ?? ''));
}

/** `site` is the page's domain. Links to other sites are sources or goods, and links within the site other stories. */
export function linksToSite(element: Element, site: string): boolean {
  const hrefs = linksOf(element).map((link) => link.get('href') ?? '');
  return hrefs.filter((href) => !/^https?:/i.test(href) || href.includes(site)).length * 2 >= hrefs.length;
}

export const linksToTag = (link: Element): boolean =>
  isTagLink({ href: link.get('href') ?? '', rel: link.get('rel') ?? '' });
