// How a page numbers an ordered list. Text refers to items by these numbers, and a ranking may count down.
import type { Element } from '../../html/tree.ts';
import { type NumberStyle, numeral } from '../../numerals.ts';
import type { Block } from './blocks.ts';

const BY_TYPE = new Map<string, NumberStyle>(
  Object.entries({ a: 'lowerLetter', A: 'upperLetter', i: 'lowerRoman', I: 'upperRoman' } as const),
);
const IN_STYLE = /list-style(?:-type)?: ?(?:(lower|upper)-(alpha|latin|roman)|none|decimal)/;

export interface Item {
  /** The `li`, unless the item is something else that lies in the list. */
  element: Element | undefined;
  blocks: Block[];
}

const numberIn = (text: string | undefined): number | undefined =>
  /^-?\d{1,8}$/.test(text ?? '') ? Number(text) : undefined;

function styleOf(list: Element): NumberStyle | undefined {
  const [stated, size, signs] = IN_STYLE.exec(list.get('style') ?? '') ?? [];
  if (size) return `${size as 'lower' | 'upper'}${signs === 'roman' ? 'Roman' : 'Letter'}`;
  return stated ? undefined : BY_TYPE.get(list.get('type') ?? '');
}

function labelled(label: string, blocks: Block[]): Block[] {
  const [first, ...rest] = blocks;
  if (!first || !('text' in first)) return [{ kind: 'paragraph', text: label, markdown: label }, ...blocks];
  return [{ ...first, text: `${label} ${first.text}`, markdown: `${label} ${first.markdown}` }, ...rest];
}

/** Editors such as Lexical put an inner list in an item of its own, which shows no number and so has that of the next. */
function withInnerLists(all: Item[]): Item[] {
  const items: Item[] = [];
  all.forEach((item, at) => {
    const value = item.element?.get('value');
    const isInner =
      value !== undefined && value === all[at + 1]?.element?.get('value') && item.blocks[0]?.kind === 'list';
    const outer = isInner ? items.at(-1) : undefined;
    if (outer) outer.blocks.push(...item.blocks);
    else items.push(item);
  });
  return items;
}

/** Markdown can only count up by one, in digits. Any other list gets bullets, and its numbers as text. */
export function orderedList(list: Element, items: Item[]): Block {
  const step = list.has('reversed') ? -1 : 1;
  let number = (numberIn(list.get('start')) ?? (step < 0 ? items.length : 1)) - step;
  const numbered = withInnerLists(items).flatMap(({ element, blocks }) => {
    number = numberIn(element?.get('value')) ?? number + step;
    return blocks.length > 0 ? [{ number, blocks }] : [];
  });
  const start = numbered[0]?.number ?? 1;
  const style = styleOf(list);
  if (!style && start >= 0 && numbered.every((item, at) => item.number === start + at))
    return { kind: 'list', start, items: numbered.map(({ blocks }) => blocks) };
  const labelOf = (count: number): string => `${style ? numeral(count, style) : count}.`;
  return { kind: 'list', start: null, items: numbered.map((item) => labelled(labelOf(item.number), item.blocks)) };
}
