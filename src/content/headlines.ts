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
