import type { Mark } from './parts.ts';

/** What an element says its text is. `classes` is in lower case, and `around` holds the marks that it lies in. */
export function markKind(
  name: string,
  classes: string,
  attributes: ReadonlyMap<string, string>,
  around: Mark[],
): Mark['kind'] | null {
  const property = attributes.get('itemprop')?.toLowerCase() ?? '';
  if (name === 'h1') return 'h1';
  if (property.includes('datepublished') || attributes.has('pubdate')) return 'published';
  if (name === 'time') return 'time';
  if (property.includes('headline')) return 'headline';
  if (/\b(?:author|creator)\b/.test(property)) return 'author';
  const isInAuthor = around.some(({ kind }) => kind === 'author' || kind === 'byline');
  if (isInAuthor && (property === 'name' || /(?:\b|_)(?:fn|name)\b/.test(classes))) return 'authorName';
  if (name === 'a' && /\bauthor\b/.test(attributes.get('rel') ?? '')) return 'authorName';
  if (!classes || /^(?:html|body|main|article|section|img|input)$/.test(name)) return null;
  if (/author[-_]{0,2}name/.test(classes)) return 'authorName';
  if (
    /(?<![a-z])(?:date|datum|fecha|time|timestamp|published|posted)(?![a-z])|(?:pub|post|publish|article)date/.test(
      classes,
    )
  )
    return 'date';
  return /byline|(?:author|autor|auteur|writer)s?(?: |$)/.test(classes) ? 'byline' : null;
}
