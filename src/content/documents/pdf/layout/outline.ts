// What only the whole document shows: which blocks go on across a page's end, and which are headings.
import { escapeHtml, type ListItem, listHtml } from '../../shared/markup.ts';
import { asMarker, hasLeader } from '../../shared/text-only.ts';
import type { Block } from './page-blocks.ts';
import { BREAK_HYPHEN, jointOf } from './paragraphs.ts';
import { commonest } from './run.ts';

const MAX_HEADING_LENGTH = 200;
const MAX_BOLD_HEADING_LENGTH = 90;
/** Footnotes and a figure's caption may stand between the two halves of a paragraph. */
const MAX_BLOCKS_BETWEEN = 6;
/** A longer block is not made longer, so that each can be converted in one short step. */
const MAX_JOINED_LENGTH = 50_000;
const MAX_LIST_ITEMS = 500;

/** Such as "Table 1:", in any language. */
const CAPTION = /^\p{Lu}\p{L}{2,}\.? \d+(?:\.\d+)?:/u;

const withoutTags = (html: string): string => html.replace(/<[^<>]*>/g, '');

const sectionDepth = (text: string): number => /^\d{1,2}(?:\.\d{1,2})*(?=\.? )/.exec(text)?.[0].split('.').length ?? 0;

const isCaption = ({ html }: Block): boolean => CAPTION.test(withoutTags(html.slice(0, 60)));
const isFloat = (block: Block): boolean => block.isAside || block.kind === 'table' || isCaption(block);

/** The paragraph that may go on in `block`, across the end of a page or a column and what floats there. */
function paragraphBefore(blocks: readonly Block[], block: Block, start: string): Block | undefined {
  const near = blocks.slice(-MAX_BLOCKS_BETWEEN);
  const at = near.findLastIndex((other) => other.size >= block.size && !isFloat(other));
  const floats = near.slice(at + 1).filter((other) => other.size >= block.size && !other.isAside);
  if (floats.length === 0) return block.isFirst ? near[at] : undefined;
  // With no caption, a table may be the paragraph's own lines with their numbers.
  const isFloating = floats.some(isCaption) && [block, ...floats].some(({ isFirst }) => isFirst);
  return isFloating && /^\p{Ll}/u.test(start) ? near[at] : undefined;
}

/** Adds a block to the document. A paragraph that a page or a column has cut in two becomes one again. */
export function addBlock(blocks: Block[], block: Block): void {
  const last = blocks.at(-1);
  if (
    block.kind === 'code' &&
    last?.kind === 'code' &&
    last.size === block.size &&
    last.html.length < MAX_JOINED_LENGTH
  ) {
    last.html += (block.isFirst ? '\n' : '\n\n') + block.html;
    return;
  }
  const start = withoutTags(block.html.slice(0, 300));
  const open =
    block.kind === 'text' && !block.marker && !isFloat(block) ? paragraphBefore(blocks, block, start) : undefined;
  const isSameText = open?.isOpen && open.size === block.size && open.isBold === block.isBold;
  if (!isSameText || open.html.length > MAX_JOINED_LENGTH || !(open.lines > 1 ? /^[\p{L}(]/u : /^\p{Ll}/u).test(start))
    return void blocks.push(block);
  const joint = jointOf(open.html, start);
  open.html = (joint === BREAK_HYPHEN ? open.html.slice(0, -1) : open.html) + joint + block.html;
  Object.assign(open, { isOpen: block.isOpen, length: open.length + block.length, lines: open.lines + block.lines });
}

/** Gives each block its level as a heading, or 0. Larger type is a higher level, and bold type the lowest. */
export function headingLevels(blocks: readonly Block[]): number[] {
  const prose = blocks.filter(({ kind }) => kind === 'text');
  const bodySize =
    commonest(
      prose,
      ({ size }) => size,
      ({ length }) => length,
    ) ?? 0;
  const isMostlyBold =
    commonest(
      prose,
      ({ isBold }) => Number(isBold),
      ({ length }) => length,
    ) === 1;
  const sizes = blocks.map((block) => {
    const { kind, size, length, lines, isBold, marker, html } = block;
    if (kind !== 'text' || block.isAside || length > MAX_HEADING_LENGTH || lines > 3 || hasLeader(html)) return 0;
    const text = withoutTags(html);
    if (!/\p{L}{2}|\p{Lo}/u.test(text) || (marker && !/\d/.test(marker))) return 0;
    if (size > bodySize * (isBold ? 1.05 : 1.15)) return isBold || length < 80 || !/[.,;。]$/.test(text) ? size : 0;
    const isBoldLine = isBold && !isMostlyBold && lines === 1 && length <= MAX_BOLD_HEADING_LENGTH;
    // A line that ends in a number is an entry in a table of contents.
    return isBoldLine && size >= bodySize && !/[.,;:。]$| \d+$|^\p{Ll}/u.test(text) ? bodySize : 0;
  });
  // A size that is seldom used, as on a cover, opens no level of its own. Only the largest does.
  const counts = [...Map.groupBy(sizes.filter(Boolean), Number)].sort(([a], [b]) => b - a);
  const least = sizes.filter(Boolean).length > 20 ? 3 : 1;
  const levels = new Map<number, number>();
  let next = 1;
  for (const [size, { length }] of counts) levels.set(size, Math.min(6, length >= least || next === 1 ? next++ : next));
  // Where sections and their parts have the same size, their numbers tell them apart.
  const depths = blocks.map(({ marker = '', html }, at) => (sizes[at] ? sectionDepth(marker + withoutTags(html)) : 0));
  const shallowest = new Map<number, number>();
  for (const [at, size] of sizes.entries())
    if (depths[at]) shallowest.set(size, Math.min(shallowest.get(size) ?? 9, depths[at]));
  return sizes.map((size, at) => {
    const deeper = depths[at] ? depths[at] - (shallowest.get(size) as number) : 0;
    return Math.min(6, (levels.get(size) ?? 0) + deeper);
  });
}

export function headingText({ marker = '', html }: Block): string {
  return escapeHtml(marker) + html.replace(/<\/?b>/g, '').replaceAll('<br>', ' ');
}

export function blocksHtml(blocks: readonly Block[], levels: readonly number[]): string[] {
  const written: string[] = [];
  const items: ListItem[] = [];
  const endList = (): void => {
    if (items.length > 0) written.push(listHtml(items.splice(0)));
  };
  for (const [at, block] of blocks.entries()) {
    const { kind, html, marker, x, size, isFirst } = block;
    const level = levels[at];
    if (marker === undefined || level || items.length >= MAX_LIST_ITEMS) endList();
    if (level) written.push(`<h${level}>${headingText(block)}</h${level}>`);
    else if (marker === undefined) {
      const tag = { text: 'p', code: 'pre', table: 'table' }[kind];
      written.push(`<${tag}>${html}</${tag}>`);
    } else {
      // Numbers are aligned at their right, and a new page or column has its own margin.
      const near =
        items.findLast(({ depth }) => Math.abs(depth - x) < size * 0.7) ?? (isFirst ? items.at(-1) : undefined);
      const number = /\d/.test(marker) ? Number.parseInt(marker, 10) : null;
      items.push({ depth: near?.depth ?? x, number, html: asMarker(marker.replace(/\p{Co}/u, '•')) + html });
    }
  }
  endList();
  return written;
}
