// The parts of its content that a page spells out for search engines, such as a recipe's ingredients and its steps.
import { decodeHTML } from 'entities/decode';
import { closest, type Element, findAll, lineOf } from '../../html/tree.ts';
import { INSTRUCTIONS_TYPE, type Instructions } from '../../page/json-ld.ts';
import type { Page } from '../../page/page.ts';
import { RELATED, SIDEBAR } from '../prepare/labels.ts';

/** Numbers stand apart from their units, and each character of a script without spaces is a token. */
const TOKEN = /\p{N}+|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+/gu;
/** A longer part is matched by its start, which bounds the memory that it takes. */
const MAX_PART_LENGTH = 20_000;
/** Pages word their quantities differently in the markup, so a part is missing only if most of its tokens are. */
const MIN_SHOWN_SHARE = 0.5;

export interface DeclaredPart {
  name: string;
  /** The tokens of each line. */
  lines: string[][];
  /** Each of them once. */
  known: ReadonlySet<string>;
}

/** They are given one by one, since a page may have millions. */
export function* tokensOf(text: string): Generator<string> {
  for (const [token] of text.matchAll(TOKEN)) yield token.toLowerCase();
}

/** Templates escape the HTML in their JSON once or twice. */
const plainText = (line: string): string => decodeHTML(decodeHTML(line).replace(/<[^<>]*>|https?:\S+/g, ' '));

function partOf(name: string, texts: string[]): DeclaredPart {
  let room = MAX_PART_LENGTH;
  const lines = texts.flatMap((line) => {
    const tokens = room > 0 ? [...tokensOf(plainText(line.slice(0, room)))] : [];
    room -= line.length;
    return tokens.length > 0 ? [tokens] : [];
  });
  return { name, lines, known: new Set(lines.flat()) };
}

/** A sidebar may show another page's recipe, with its markup. */
function isOfOtherPage(element: Element, body: Element): boolean {
  const item = closest(element, (outer) => INSTRUCTIONS_TYPE.test(outer.get('itemtype') ?? ''));
  const isBeside = ({ labels, size }: Element): boolean => (labels & (SIDEBAR | RELATED)) !== 0 && size * 2 < body.size;
  return item !== undefined && (isBeside(item) || closest(item, isBeside) !== undefined);
}

function microdataIn(body: Element): Instructions['parts'] {
  const linesOf = (property: RegExp): string[] =>
    findAll(body, (element) => property.test(element.get('itemprop') ?? ''), false)
      .filter((element) => !isOfOtherPage(element, body))
      .map((element) => element.get('content') ?? lineOf(element));
  return {
    ingredients: linesOf(/\b(?:recipeIngredient|ingredients)\b/),
    supplies: linesOf(/\bsupply\b/),
    steps: linesOf(/\b(?:recipeInstructions|step)\b/),
  };
}

/** A site may put one guide, such as how to order, into the markup of every page. */
function isAbout({ name }: Instructions, { title, heading }: Page): boolean {
  const own = new Set(tokensOf(`${title} ${heading?.text ?? ''}`));
  const telling = [...tokensOf(name ?? '')].filter((token) => token.length > 3 || /[^\0-\x7f]/.test(token));
  return own.size === 0 || telling.length === 0 || telling.some((token) => own.has(token));
}

export function declaredParts(body: Element, page: Page): DeclaredPart[] {
  const { linkedData, itemTypes } = page;
  if (![...itemTypes, ...linkedData.types].some((type) => INSTRUCTIONS_TYPE.test(type))) return [];
  const own = linkedData.instructions.filter((instructions) => isAbout(instructions, page));
  return [...own.map(({ parts }) => parts), microdataIn(body)]
    .flatMap((parts) => Object.entries(parts))
    .map(([name, lines]) => partOf(name, lines))
    .filter(({ lines }) => lines.length > 0);
}

/** The names of the parts that a text lacks. */
export function missingParts(parts: readonly DeclaredPart[], text: string): string[] {
  if (parts.length === 0) return [];
  const unseen = new Set(parts.flatMap(({ known }) => [...known]));
  for (const token of tokensOf(text)) if (unseen.delete(token) && unseen.size === 0) break;
  const isMissing = ({ known }: DeclaredPart): boolean => known.difference(unseen).size < known.size * MIN_SHOWN_SHARE;
  return [...new Set(parts.filter(isMissing).map(({ name }) => name))];
}
