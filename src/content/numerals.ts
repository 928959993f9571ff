// The numbers of a list's items, in letters and in Roman numerals.

export type NumberStyle = `${'lower' | 'upper'}${'Letter' | 'Roman'}`;

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
export const MAX_NUMERAL = 3999;

function roman(count: number): string {
  let [text, left] = ['', count];
  for (const [digits, value] of ROMAN) for (; left >= value; left -= value) text += digits;
  return text;
}

/** After z come aa and ab. */
const letters = (count: number): string =>
  count < 1 ? '' : letters(Math.floor((count - 1) / 26)) + String.fromCharCode(97 + ((count - 1) % 26));

/** In digits, if the style has no form for the count. */
export function numeral(count: number, style: NumberStyle): string {
  if (count < 1 || count > MAX_NUMERAL) return String(count);
  const text = style.endsWith('Roman') ? roman(count) : letters(count);
  return style.startsWith('upper') ? text.toUpperCase() : text;
}

/** Whether raised text would run into the number before it, as 2³² would into 232. Plain text puts `^` between them. */
export const isExponent = (before: string, raised: string): boolean =>
  /^\d[\d−-]/.test(before.slice(-1) + raised.slice(0, 1));
