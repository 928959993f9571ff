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
