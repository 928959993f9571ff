import { parse } from 'parse5';

// biome-ignore lint/suspicious/noControlCharactersInRegex: the URL parser trims control characters
const trim = (url) => url.replace(/^[\x00- ]+|[\x00- ]+$/g, '');

/** The links, base and title of a page, read from the tree that a standard parser builds. */
export function scanWithParse5(html) {
  const found = { links: new Set(), base: null, title: null };
  const visit = (node) => {
    const get = (name, prefix) => node.attrs.find((a) => a.name === name && (a.prefix || undefined) === prefix)?.value;
    const name = `${node.namespaceURI?.split('/').at(-1)}:${node.tagName}`;
    const addLink = (value = '') => {
      const link = trim(value.split('#')[0]);
      if (link) found.links.add(link);
    };
    if (['svg:script', 'svg:style', 'svg:title'].includes(name)) return;
    if (name === 'xhtml:a' || name === 'xhtml:area') addLink(get('href'));
    if (name === 'svg:a') addLink(get('href') ?? get('href', 'xlink'));
    if (name === 'xhtml:iframe' || name === 'xhtml:frame') addLink(get('src'));
    if (name === 'xhtml:base' && get('href') !== undefined) found.base ??= trim(get('href'));
    if (name === 'xhtml:title')
      found.title ??= (node.childNodes[0]?.value ?? '')
        .replace(/[\t\n\f\r ]+/g, ' ')
        .trim()
        .slice(0, 1000);
    node.childNodes?.forEach(visit);
  };
  visit(parse(html, { scriptingEnabled: false }));
  return { ...found, links: [...found.links] };
}
