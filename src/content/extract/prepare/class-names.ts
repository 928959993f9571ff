// What a list of classes, or an id, says that an element is: by each whole name, and by the words within it.
import { codeAt, isCapital } from '../../html/characters.ts';
import { isSpace } from '../../html/tag-reader.ts';
import { names } from '../../html/tags.ts';
import { BY_CLASS, BY_WORD, HIDDEN } from './labels.ts';
import { Trie } from './trie.ts';

/** What follows such a word tells of something else, as in `has-sidebar`, `tag-social` and `anchorTargetStickyNavbar`. */
const QUALIFIERS = names(`has no not with without empty is tag category format type status show hide enable admonition
  anchortarget anchorskip agtheme`);
/** The footer of a table and the caption of a slide are content, unlike those of a page and of a picture. */
const COMPONENT_PARTS = names(`cardfooter tablefooter listfooter blockquotefooter tablecaption carouselcaption
  steppercaption textcaption typographycaption labelcaption timeline antcard antlist`);
/** It ends the reading of a name. No label has this bit. */
const QUALIFIER = 1 << 29;
const CLASSES = new Trie(BY_CLASS);
const WORDS = new Trie([
  ...BY_WORD,
  ...[...QUALIFIERS, ...COMPONENT_PARTS].map((word): [string, number] => [word, QUALIFIER]),
]);
/** WordPress ends an entry's classes with its tags and categories, as in `product_cat-filter`. */
const WORDPRESS_TOPICS = / status-publish\b/;
/** As in `item__adF2E` and `element-ad44488`. The size in `ad728` has fewer digits. */
const HASH = /\d[A-Za-z]|[A-Z][a-z]?[A-Z]|[a-z]\d{4}/;
/** Tailwind and Bootstrap hide an element, and show it again on wider screens. */
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl|tablet|desktop)[:-]!?(?:tw-)?(?:block|flex|grid|inline|table|contents)/;
const MAX_LENGTH = 500;
const MAX_CHANCE_LENGTH = 3;

const isSmall = (code: number): boolean => code >= 0x61 && code <= 0x7a;
/** A colon or a bracket, which marks the variant or the value of a utility class. */
const isUtilitySign = (code: number): boolean => code === 0x3a || code === 0x5b || code === 0x28;

export function labelsOfNames(list: string): number {
  const topics = list.search(WORDPRESS_TOPICS);
  const end = Math.min(topics < 0 ? list.length : topics, MAX_LENGTH);
  let labels = 0;
  for (let from = 0, to = 0; from < end; from = ++to) {
    let isUtility = false;
    for (; to < end && !isSpace(codeAt(list, to)); to++) isUtility ||= isUtilitySign(codeAt(list, to));
    labels |= CLASSES.after(list, from, to)?.bits ?? 0;
    if (!isUtility) labels |= labelsOfWords(list, from, to);
  }
  return labels & HIDDEN && SHOWN_WHEN_WIDE.test(list) ? labels & ~HIDDEN : labels;
}

/** Of the name that lies between `from` and `to`. */
function labelsOfWords(list: string, from: number, to: number): number {
  let labels = 0;
  let afterPrevious: Trie | undefined;
  for (let at = from; at < to; ) {
    const end = wordEnd(list, at, to);
    if (end === at) {
      at++;
      continue;
    }
    const afterWord = WORDS.after(list, at, end);
    const own = afterWord?.bits ?? 0;
    const joined = afterPrevious?.after(list, at, end)?.bits ?? 0;
    if ((own | joined) & QUALIFIER) break;
    // A hash may spell a short word by chance.
    if (own !== 0 && (end - at > MAX_CHANCE_LENGTH || !HASH.test(list.slice(from, to)))) labels |= own;
    labels |= joined;
    afterPrevious = end - at > 1 ? afterWord : undefined;
    at = end;
  }
  return labels;
}

/** The end of the word that starts at `from`, in a name such as `top-nav`, `topNav` or `TOPNav`. */
function wordEnd(list: string, from: number, to: number): number {
  let at = from;
  while (at < to && isCapital(codeAt(list, at))) at++;
  if (at === to || !isSmall(codeAt(list, at))) return at;
  if (at > from + 1) return at - 1;
  while (at < to && isSmall(codeAt(list, at))) at++;
  return at;
}
