// The parts of its content that a page spells out for search engines, such as a recipe's ingredients and its steps.
import { decodeHTML } from 'entities/decode';
import { type Element, findAll, lineOf } from '../../html/tree.ts';
import { INSTRUCTIONS_TYPE, type Instructions } from '../../page/json-ld.ts';
import type { Page } from '../../page/page.ts';

/** Numbers stand apart from their units, and each character of a script without spaces is a word. */
const WORD = /\p{N}+|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+/gu;
const MAX_LINES = 300;
const MAX_LINE_LENGTH = 10_000;
/** Pages word their quantities differently in the markup, so a part is missing only if most of its words are. */
const MIN_SHOWN_SHARE = 0.5;

export interface DeclaredPart {
  name: string;
  /** The words of each line. */
  lines: string[][];
}

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Templates escape the HTML in their JSON once or twice. */
const withoutMarkup = (line: string): string => decodeHTML(decodeHTML(line).replace(/<[^<>]*>/g, ' '));

function microdataIn(body: Element): Instructions {
  const linesOf = (property: RegExp): string[] =>
    findAll(body, (element) => property.test(element.get('itemprop') ?? ''), false).map(
      (element) => element.get('content') ?? lineOf(element),
    );
  return {
    ingredients: linesOf(/\b(?:recipeIngredient|ingredients)\b/),
    supplies: linesOf(/\bsupply\b/),
    steps: linesOf(/\b(?:recipeInstructions|step)\b/),
  };
}

export function declaredParts(body: Element, { linkedData, itemTypes }: Page): DeclaredPart[] {
  const mayHaveMicrodata = [...itemTypes, ...linkedData.types].some((type) => INSTRUCTIONS_TYPE.test(type));
  return [...linkedData.instructions, ...(mayHaveMicrodata ? [microdataIn(body)] : [])]
    .flatMap((instructions) => Object.entries(instructions))
    .map(([name, lines]) => ({
      name,
      lines: lines.slice(0, MAX_LINES).map((line) => wordsOf(withoutMarkup(line.slice(0, MAX_LINE_LENGTH)))),
    }))
    .filter(({ lines }) => lines.some((words) => words.length > 0));
}

/** The names of the parts that a text lacks. */
export function missingParts(parts: readonly DeclaredPart[], text: string): string[] {
  if (parts.length === 0) return [];
  const shown = new Set(wordsOf(text));
  const isMissing = ({ lines }: DeclaredPart): boolean => {
    const words = new Set(lines.flat());
    return words.intersection(shown).size < words.size * MIN_SHOWN_SHARE;
  };
  return [...new Set(parts.filter(isMissing).map(({ name }) => name))];
}
