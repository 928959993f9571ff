/** Around a kicker, a site's name or a label such as "(AMP)". */
const PART_BORDER = /\s[^\p{L}\p{N}\s"'‘“„«]+\s?|[:|.!?)\]]\s|[|｜：]/u;
const MAX_PARTS = 8;

function words(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** Whether two titles can be one article's, as when one adds the site's name. An unknown title fits any. */
export function isSameHeadline(first: string | null, second: string | null): boolean {
  if (!first || !second) return true;
  const [a, b] = [` ${words(first)} `, ` ${words(second)} `];
  return a.includes(b) || b.includes(a);
}

/** Stricter than `isSameHeadline`: what one title has more is set off by a sign, and does not go on with its sentence. */
export function hasSameWording(first: string | null, second: string | null): boolean {
  if (!first || !second) return true;
  const holds = (title: string, wanted: string): boolean => {
    const parts = title.split(PART_BORDER, MAX_PARTS).map(words).filter(Boolean);
    return parts.some((_, from) => parts.some((__, to) => parts.slice(from, to + 1).join(' ') === wanted));
  };
  const [a, b] = [words(first), words(second)];
  return a === b || holds(first, b) || holds(second, a);
}

/** Shorter words are in any text. Of a longer one, the start is enough, since its ending may differ. */
const MIN_WORD = 4;
const STEM = 6;
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{2}/gu;

/** Whether the text has over a third of the headline's words. Null if the headline has too few to tell. */
export function isAboutHeadline(text: string, headline: string): boolean | null {
  const own = words(headline);
  const spaced = own.replace(DENSE_SCRIPT, ' ').split(' ');
  const stems = spaced.filter((word) => word.length >= MIN_WORD).map((word) => word.slice(0, STEM));
  const terms = [...stems, ...(own.match(DENSE_SCRIPT) ?? [])];
  if (terms.length < 2) return null;
  const all = words(text);
  return 3 * terms.filter((term) => all.includes(term)).length > terms.length;
}
