import type { Element } from '../html/tree.ts';
import type { ClassHints } from './class-hints.ts';
import { isTitleLine } from './doxygen.ts';
import type { Mark } from './parts.ts';

/** The title of the link from a post to its writer's other posts, as WordPress and others word it. */
const POSTS_BY =
  /^(?:view all |alle |zeige alle )?(?:posts|articles|beiträge|artikel) (?:by|von) |^(?:author|autor|作者)$/i;
const CREATED = /\bdc(?:terms)?:(?:created|issued)/;

function matches(element: Element, attribute: string, pattern: RegExp): boolean {
  const value = element.get(attribute);
  return value !== undefined && pattern.test(value);
}

/** What an element says its text is. `around` holds the marks that it lies in. */
export function markKind(element: Element, hints: ClassHints, around: Mark[]): Mark['kind'] | null {
  const { name } = element;
  if (name === 'h1') return 'h1';
  if (isTitleLine(element)) return 'title';
  const property = element.get('itemprop')?.toLowerCase();
  if (property?.includes('datepublished') || element.has('pubdate')) return 'published';
  if (name === 'time' || (element.has('datetime') && name !== 'ins' && name !== 'del')) return 'time';
  if (property === 'datecreated' || matches(element, 'property', CREATED)) return 'date';
  if (property?.includes('headline')) return 'headline';
  if (property && /\b(?:author|creator)\b/.test(property)) return 'author';
  const isName = property === 'name' || hints.isName;
  if (isName && around.some(({ kind }) => kind === 'author' || kind === 'byline')) return 'authorName';
  if (name === 'a' && (matches(element, 'rel', /\bauthor\b/) || matches(element, 'title', POSTS_BY)))
    return 'authorName';
  return hints.mark && !/^(?:html|body|main|article|section|img|input)$/.test(name) ? hints.mark : null;
}
