// How a page numbers an ordered list. Text refers to items by these numbers, and a ranking may count down.
import { createElement, type Element } from '../../html/tree.ts';
import { type NumberStyle, numeral } from '../../numerals.ts';
import { taskSigns } from '../prepare/tasks.ts';
import type { Block } from './blocks.ts';

const BY_TYPE = new Map<string, NumberStyle>(
  Object.entries({ a: 'lowerLetter', A: 'upperLetter', i: 'lowerRoman', I: 'upperRoman' } as const),
);
const IN_STYLE = /list-style(?:-type)?: ?(?:(lower|upper)-(alpha|latin|roman)|none|decimal)/;
/** As Docutils and AsciiDoc name them. */
const IN_CLASS = /\b(lower|upper)(alpha|roman)\b/;
/** Quill writes a nested list as a flat one. */
const INDENT = /\bql-indent-(\d)/;
const UNNUMBERED: ReadonlySet<string> = new Set(['bullet', 'checked', 'unchecked']);

export interface Item {
  /** The `li`, unless the item is something else that lies in the list. */
  element: Element | undefined;
  blocks: Block[];
}

const numberIn = (text: string | undefined): number | undefined =>
  /^-?\d{1,8}$/.test(text ?? '') ? Number(text) : undefined;

const isUnmarked = (item: Element | undefined): boolean => /list-style(?:-type)?: ?none/.test(item?.get('style') ?? '');

function styleOf(list: Element, first: Element | undefined): NumberStyle | undefined {
  const [stated, size, signs] =
    IN_STYLE.exec(`${first?.get('style')};${list.get('style')}`) ?? IN_CLASS.exec(list.className) ?? [];
  if (size) return `${size as 'lower' | 'upper'}${signs === 'roman' ? 'Roman' : 'Letter'}`;
  return stated ? undefined : BY_TYPE.get(list.get('type') ?? '');
}

function labelled(blocks: Block[], label: string, markdown: string = label): Block[] {
  const [first, ...rest] = blocks;
  if (!first || !('text' in first)) return [{ kind: 'paragraph', text: label, markdown }, ...blocks];
  return [{ ...first, text: `${label} ${first.text}`, markdown: `${markdown} ${first.markdown}` }, ...rest];
}

/** Editors put an inner list in an item of its own, which shows no marker. Lexical gives it the number of the next. */
function withInnerLists(all: Item[]): Item[] {
  const items: Item[] = [];
  all.forEach((item, at) => {
    const value = item.element?.get('value');
    const isWrapper = (value !== undefined && value === all[at + 1]?.element?.get('value')) || isUnmarked(item.element);
    const outer = isWrapper && item.blocks[0]?.kind === 'list' ? items.at(-1) : undefined;
    if (outer) outer.blocks.push(...item.blocks);
    else items.push(item);
  });
  return items;
}

const indentOf = ({ element }: Item): number => Number(INDENT.exec(element?.className ?? '')?.[1] ?? 0);

/** Moves the items that are indented further than the first into the item before them. */
function withIndentedLists(list: Element, all: Item[]): Item[] {
  const level = indentOf(all[0] as Item);
  const groups: Item[][] = [];
  for (const item of all) {
    if (indentOf(item) > level) groups.at(-1)?.push(item);
    else groups.push([item]);
  }
  return groups.map(([outer, ...inner]) => {
    if (inner.length > 0) outer?.blocks.push(listOf(createElement(list.name, []), inner));
    return outer as Item;
  });
}

/** Quill writes every list as `ol`, and says of each item what it is. */
const quillKindOf = ({ element }: Item): string => element?.get('data-list') ?? '';

/** Editors give the state of a task in an attribute of its item. */
function withState(item: Item): Block[] {
  const { element, blocks } = item;
  const state = element?.get('aria-checked') ?? element?.get('data-checked') ?? quillKindOf(item);
  const [first] = blocks;
  if (!first || ('text' in first && /^[☒☐]/.test(first.text))) return blocks;
  if (state === 'true' || state === 'checked') return labelled(blocks, ...taskSigns(true));
  return state === 'false' || state === 'unchecked' ? labelled(blocks, ...taskSigns(false)) : blocks;
}

export function listOf(list: Element, all: Item[]): Block {
  const items = withInnerLists(all.some(indentOf) ? withIndentedLists(list, all) : all);
  if (list.name === 'ol' && !items.some((item) => UNNUMBERED.has(quillKindOf(item)))) return orderedList(list, items);
  let number = 0;
  const bullets = items
    .filter(({ blocks }) => blocks.length > 0)
    .map((item) => (quillKindOf(item) === 'ordered' ? labelled(item.blocks, `${++number}.`) : withState(item)));
  return { kind: 'list', start: null, items: bullets };
}

/** Markdown can only count up by one, in digits. Any other list gets bullets, and its numbers as text. */
function orderedList(list: Element, items: Item[]): Block {
  const step = list.has('reversed') ? -1 : 1;
  let number = (numberIn(list.get('start')) ?? (step < 0 ? items.length : 1)) - step;
  const numbered = items.flatMap(({ element, blocks }) => {
    number = numberIn(element?.get('value')) ?? number + step;
    return blocks.length > 0 ? [{ number, blocks }] : [];
  });
  const start = numbered[0]?.number ?? 1;
  const style = styleOf(list, items.find(({ element }) => !isUnmarked(element))?.element);
  if (!style && start >= 0 && numbered.every((item, at) => item.number === start + at))
    return { kind: 'list', start, items: numbered.map(({ blocks }) => blocks) };
  const labelOf = (count: number): string => `${style ? numeral(count, style) : count}.`;
  return { kind: 'list', start: null, items: numbered.map((item) => labelled(item.blocks, labelOf(item.number))) };
}
