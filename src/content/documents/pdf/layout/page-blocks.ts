// A page's lines as blocks: paragraphs, items of lists, code and tables.
import { escapeHtml, type Span, spansHtml } from '../../shared/markup.ts';
import { asLeader } from '../../shared/text-only.ts';
import { extendLine } from './lines.ts';
import { joinLines, LEADER, MARKER, type Paragraph, SENTENCE_END, toParagraphs } from './paragraphs.ts';
import { inReadingOrder, type Surroundings } from './reading-order.ts';
import { characterWidth, type Row, toGrid, toRows } from './rows.ts';
import { commonest, isLevel, type Line, overlaps, roundSize, widthOf } from './run.ts';
import { groupRows } from './table-bounds.ts';

const DEFAULT_STEP = 1.25;
const MAX_INDENT = 80;
const NO_LINES: Set<Line> = new Set();

export interface Block {
  kind: 'text' | 'code' | 'table';
  /** Without the tag around it, and without its marker. */
  html: string;
  /** The bullet or number that it starts with. */
  marker: string | undefined;
  /** Of its text, in characters. */
  length: number;
  lines: number;
  size: number;
  x: number;
  isBold: boolean;
  /** Whether it stops in the middle of a sentence, at the edge of its column. */
  isOpen: boolean;
  /** Whether it starts a page or a column. */
  isFirst: boolean;
  /** Whether it runs across the page's text, as a watermark or a stamp in the margin does. */
  isAside?: boolean;
}

/** The usual distance between two lines of a paragraph, in units of their size. */
function lineStep(lines: readonly Line[]): number {
  const steps = lines.flatMap((line, at) => {
    const last = lines[at - 1];
    if (!last || roundSize(last) !== roundSize(line) || !overlaps(last, line) || line.isCode) return [];
    const step = Math.round(((line.y - last.y) / line.size) * 20) / 20;
    // After the end of a sentence, the distance may be that between two paragraphs.
    const isWrapped = !SENTENCE_END.test(last.text) && (last.text.length > 20 || widthOf(last) > 10 * last.size);
    return isWrapped && step > 0.8 && step < 2.7 ? [{ step, weight: last.text.length }] : [];
  });
  return Math.max(
    commonest(
      steps,
      ({ step }) => step,
      ({ weight }) => weight,
    ) ?? DEFAULT_STEP,
    1.15,
  );
}

function codeOf(lines: readonly Line[]): string {
  const left = lines.reduce((least, { x }) => Math.min(least, x), Infinity);
  const rows = lines.map((line, at) => {
    const blank = at > 0 && line.y - (lines[at - 1] as Line).y > 1.9 * line.size ? '\n' : '';
    return blank + ' '.repeat(Math.min(MAX_INDENT, Math.round((line.x - left) / characterWidth(line)))) + line.text;
  });
  return escapeHtml(rows.join('\n'));
}

const inlineHtml = (spans: Span[], text: string): string =>
  LEADER.test(text) ? spansHtml(spans).replace(new RegExp(LEADER, 'g'), asLeader) : spansHtml(spans);

function withoutStart(spans: Span[], length: number): Span[] {
  let left = length;
  return spans.map((span) => {
    const cut = left;
    left = Math.max(0, left - span.text.length);
    return cut > 0 ? { ...span, text: span.text.slice(cut) } : span;
  });
}

function blockOf(kind: Block['kind'], html: string, lines: readonly Line[]): Block {
  const length = lines.reduce((sum, { text }) => sum + text.length, 0);
  const { x } = lines[0] as Line;
  const size = commonest(lines, roundSize, ({ text }) => text.length) as number;
  const isBold = lines.every((line) => line.isBold);
  return { kind, html, marker: undefined, length, lines: lines.length, size, x, isBold, isOpen: false, isFirst: false };
}

function paragraphBlock(paragraph: Paragraph): Block {
  const { lines, shortLines } = paragraph;
  const [first, last] = [lines[0] as Line, lines.at(-1) as Line];
  if (lines.every(({ isCode }) => isCode)) return blockOf('code', codeOf(lines), lines);
  const found = MARKER.exec(first.text)?.[0];
  const marker = found !== undefined && found.length < first.text.length ? found : undefined;
  const html = inlineHtml(withoutStart(joinLines(paragraph), marker?.length ?? 0), last.text);
  const isOpen = !shortLines.has(last) && !SENTENCE_END.test(last.text) && !LEADER.test(last.text);
  return { ...blockOf('text', html, lines), marker, isOpen };
}

function tableBlock(grid: Line[][][]): Block {
  const cellHtml = (lines: Line[]): string =>
    inlineHtml(joinLines({ lines, shortLines: NO_LINES }), lines.at(-1)?.text ?? '');
  const rows = grid.map((cells) => `<tr><td>${cells.map(cellHtml).join('<td>')}`);
  return blockOf('table', rows.join(''), grid.flat(2));
}

/** Cells that are no part of a table. Those on one baseline are one line, as a heading and its number are. */
function linesOf(row: Row): Line[] {
  const lines: Line[] = [];
  for (const [
    index,
    {
      lines: [first, ...rest],
    },
  ] of row.entries()) {
    const last = lines.at(-1) as Line;
    if (row[index - 1]?.lines.length === 1 && isLevel(last, first as Line)) extendLine(last, first as Line);
    else lines.push(first as Line);
    for (const line of rest) lines.push(line);
  }
  return lines;
}

function regionBlocks(region: Line[], step: number): Block[] {
  const blocks: Block[][] = [];
  let text: Line[][] = [];
  const endText = (): void => {
    blocks.push(toParagraphs(text.flat(), step).map(paragraphBlock));
    text = [];
  };
  for (const rows of groupRows(toRows(region))) {
    const grid = rows.length > 1 ? toGrid(rows) : null;
    if (grid) {
      endText();
      blocks.push([tableBlock(grid)]);
    } else for (const row of rows) text.push(linesOf(row));
  }
  endText();
  return blocks.flat();
}

/** A typewritten page has a font of fixed pitch throughout, but none of the signs that code has. */
function isTypewritten(lines: readonly Line[]): boolean {
  if (lines.filter(({ isCode }) => isCode).length < lines.length * 0.9) return false;
  const text = lines.map((line) => line.text).join('');
  return text.length > lines.length * 30 && text.split(/[{}=\\<>_|#$]/).length < text.length / 300 + 2;
}

export function pageBlocks(lines: Line[], around: Surroundings): Block[] {
  if (isTypewritten(lines)) for (const each of lines.flatMap((line) => [line, ...line.spans])) each.isCode = false;
  const regions = inReadingOrder(lines, around);
  const step = lineStep(regions.flat());
  return regions.flatMap((region) => {
    const blocks = regionBlocks(region, step);
    for (const [at, block] of blocks.entries())
      block.isFirst = at === 0 || Math.abs(block.x - (blocks[at - 1] as Block).x) > 8 * block.size;
    return blocks;
  });
}
