// A PDF holds Hebrew and Arabic in the order in which they stand on the page, from left to right. This undoes that.
import type { Span } from '../../shared/markup.ts';
import { RIGHT_TO_LEFT } from './run.ts';

const BRACKETS = '()[]{}«»';
const PRESENTATION_FORM = /[\ufb1d-\ufdff\ufe70-\ufefc]/;

const ARABIC = /\p{sc=Arabic}/u;

/**
 * R for right-to-left letters, L for other letters, N for digits, a full stop for what may stand between digits, % for
 * what may stand beside them, and a space for the rest. In Arabic, a hyphen or a unit is no part of a number (UAX #9).
 */
function classOf(text: string, isArabic: boolean): string {
  if (RIGHT_TO_LEFT.test(text)) return 'R';
  if (/\p{L}/u.test(text)) return 'L';
  if (/\p{N}/u.test(text)) return 'N';
  if (/[.,:/٫٬]/.test(text) || (!isArabic && /[-+−]/.test(text))) return '.';
  return !isArabic && /[%‰°#\p{Sc}]/u.test(text) ? '%' : ' ';
}

const reversed = (letters: Span[]): Span[] => letters.reverse();

/** Programs disagree on whether a mirrored bracket stands for itself, so the spaces around it decide. */
function turnBrackets(letters: Span[]): void {
  for (const [at, letter] of letters.entries()) {
    const pair = BRACKETS.indexOf(letter.text) & ~1;
    if (pair < 0) continue;
    const startsWord = (letters[at - 1]?.text ?? ' ') === ' ';
    const endsWord = /[ .,:;!?،؛؟]/.test(letters[at + 1]?.text ?? ' ');
    if (startsWord !== endsWord) letter.text = BRACKETS[pair + Number(endsWord)] as string;
  }
}

/** Gives each stretch whose classes match `pattern` to `change`. */
function changeStretches(letters: Span[], pattern: RegExp, change: (stretch: Span[]) => Span[]): Span[] {
  const isArabic = letters.some(({ text }) => ARABIC.test(text));
  const classes = letters.map(({ text }) => classOf(text, isArabic)).join('');
  for (const { 0: stretch, index } of classes.matchAll(pattern)) {
    for (const [at, letter] of change(letters.slice(index, index + stretch.length)).entries())
      letters[index + at] = letter;
  }
  return letters;
}

/** Numbers and Latin words within right-to-left text still read from the left. */
const fromRight = (letters: Span[]): Span[] =>
  changeStretches(reversed(letters), /N*L(?:[^R]*[LN])?|%?N+(?:\.N+)*%?/g, reversed);

export function inLogicalOrder(spans: readonly Span[], isRightToLeft: boolean): Span[] {
  const letters = spans.flatMap((span) => Array.from(span.text, (text) => ({ ...span, text })));
  const ordered = isRightToLeft ? fromRight(letters) : changeStretches(letters, /R(?:[^L]*R)?/g, fromRight);
  turnBrackets(ordered);
  const joined: Span[] = [];
  for (const letter of ordered) {
    const last = joined.at(-1);
    if (PRESENTATION_FORM.test(letter.text)) letter.text = letter.text.normalize('NFKC');
    if (last && last.href === letter.href && last.isBold === letter.isBold && last.script === letter.script)
      last.text += letter.text;
    else joined.push(letter);
  }
  return joined;
}
