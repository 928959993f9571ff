// Where the links of an element lead.

import { closest, type Element } from '../../html/tree.ts';
import { isTagLink } from '../../page/tags.ts';
import { domainOf } from '../../url/domain.ts';
import { linksIn } from './landmarks.ts';

const DOCUMENT =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|epub|gpx|zip|7z|t?gz|xz|bz2|exe|msi|dmg|deb|rpm|apk)(?:[?#]|$)/i;
const CONTACT = /^(?:mailto|tel):[^?]/i;
const ABSOLUTE = /^https?:/i;
/** Some systems add the site's name to each link that leaves it. */
const REFERRAL = /[?&](?:ref|source|src|via|from|utm_\w+)=[^&]*/gi;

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

function isOnSite(href: string, site: string): boolean {
  if (!ABSOLUTE.test(href)) return !CONTACT.test(href);
  if (!href.includes(site)) return false;
  // A link that shares a page has its address in the query, and the site's page on a network has its name.
  const { pathname = '', search = '' } = URL.parse(href) ?? {};
  return domainOf(href) === site || search.replace(REFERRAL, '').includes(site) || pathname.split('/')[1] === site;
}

/** `site` is the page's domain. Links to other sites are sources or goods, and links within the site other stories. */
export function linksToSite(element: Element, site: string): boolean {
  const hrefs = linksOf(element).map((link) => link.get('href') ?? '');
  return hrefs.filter((href) => isOnSite(href, site)).length * 2 >= hrefs.length;
}

export const linksToTag = (link: Element): boolean =>
  isTagLink({ href: link.get('href') ?? '', rel: link.get('rel') ?? '' });

export const isSponsored = (link: Element): boolean => link.get('rel')?.includes('sponsored') ?? false;
