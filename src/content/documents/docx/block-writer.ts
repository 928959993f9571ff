// Writes a Word document's paragraphs and tables as HTML.
import { escapeHtml, type ListItem, listHtml, type Span, spansHtml } from '../shared/markup.ts';
import type { Label } from './numbering.ts';
import type { Format } from './styles.ts';

/** A longer list, table or piece of code is written in parts, so that each can be converted in one short step. */
const MAX_BLOCK_LENGTH = 200_000;

export const plainText = (spans: readonly Span[]): string => spans.map(({ text }) => text).join('');

/** The blocks of the body, of a cell or of a footnote. */
export class BlockWriter {
  readonly #blocks: string[] = [];
  readonly #hasHeadings: boolean;
  readonly #items: ListItem[] = [];
  readonly #code: string[] = [];
  /** By numbering, the depth that a style gave to its top level in the current list. */
  readonly #topDepths = new Map<string | undefined, number>();
  #heldLength = 0;

  constructor(hasHeadings: boolean) {
    this.#hasHeadings = hasHeadings;
  }

  addParagraph(spans: Span[], format: Format, given: Label | null): void {
    const { heading, isQuote, isTerm } = format;
    const depth = given ? this.#depthOf(format) : 0;
    const label = given?.isBlank ? null : given;
    const shown = spans.filter(({ text }) => text.trim() !== '');
    const isCode =
      !label && !heading && shown.every((span) => span.isCode && !span.script) && shown.length + this.#code.length > 0;
    if (shown.length === 0 && !isCode) {
      // A heading may be only "Article 1", and a table's first column only its numbers.
      const isLabelAlone = label?.text && (heading || !this.#hasHeadings);
      if (isLabelAlone) this.addParagraph([{ text: label.text }], { heading }, null);
      return;
    }
    const prefix = label?.text ? `${escapeHtml(label.text)} ` : '';
    const html = isCode ? escapeHtml(plainText(spans)) : spansHtml(spans);
    const isItem = label !== null && !heading;
    if (this.#heldLength > MAX_BLOCK_LENGTH || (isCode ? this.#items : this.#code).length > 0) this.#flush();
    this.#heldLength += html.length + 20;
    const last = this.#items.at(-1);
    if (isCode) this.#code.push(html);
    else if (given?.isBlank && !heading && last?.depth === depth) last.html += `<p>${html}</p>`;
    else if (isItem)
      this.#items.push({ depth, number: label.number, html: label.number === null ? prefix + html : html });
    else if (heading && this.#hasHeadings) {
      const tag = `h${Math.min(heading, 6)}`;
      this.add(`<${tag}>${prefix}${html.replace(/<\/?b>/g, '')}</${tag}>`);
    } else if (isTerm && !shown.some(({ isBold }) => isBold)) this.add(`<dt>${html}</dt>`);
    else this.add(isQuote ? `<blockquote>${html}</blockquote>` : `<p>${prefix}${html}</p>`);
  }

  add(html: string): void {
    this.#flush();
    this.#topDepths.clear();
    this.#blocks.push(html);
  }

  finish(): string[] {
    this.#flush();
    return this.#blocks;
  }

  #depthOf({ list, level, depth = 0 }: Format): number {
    if (level) return level + (this.#topDepths.get(list) ?? 0);
    this.#topDepths.set(list, depth);
    return depth;
  }

  #flush(): void {
    if (this.#items.length > 0) this.#blocks.push(listHtml(this.#items.splice(0)));
    if (this.#code.length > 0) this.#blocks.push(`<pre>${this.#code.splice(0).join('\n').trimEnd()}</pre>`);
    this.#heldLength = 0;
  }
}

export interface Cell {
  blocks: string[];
  columns: number;
  rows: number;
}

export class TableWriter {
  #rows: Cell[][] = [];
  /** By column, the cell that a merged one below it would be part of. */
  #above: Cell[] = [];
  #column = 0;

  startRow(): void {
    this.#rows.push([]);
    this.#column = 0;
  }

  dropRow(): void {
    this.#rows.pop();
  }

  addCell(blocks: string[], columns: number, continuesAbove: boolean): void {
    const above = continuesAbove && blocks.length === 0 ? this.#above[this.#column] : undefined;
    if (above) above.rows++;
    else {
      this.#above[this.#column] = { blocks, columns, rows: 1 };
      if (this.#rows.length === 0) this.#rows.push([]);
      this.#rows.at(-1)?.push(this.#above[this.#column] as Cell);
    }
    this.#column += columns;
  }

  /** The first row is taken for the header, and is repeated in each part of a very long table. */
  finish(): string[] {
    const lengthOf = (row: Cell[]): number =>
      row.flatMap(({ blocks }) => blocks).reduce((sum, { length }) => sum + length, 0);
    // Such a table only frames or lays out its text.
    if (this.#rows.every(({ length }) => length < 2) || this.#rows.some((row) => lengthOf(row) > MAX_BLOCK_LENGTH / 10))
      return this.#rows.flat().flatMap(({ blocks }) => blocks);
    const [header = '', ...rows] = this.#rows.map((row, at) => {
      const cells = row.map(({ blocks, columns, rows }) => {
        const spans = (columns > 1 ? ` colspan=${columns}` : '') + (rows > 1 ? ` rowspan=${rows}` : '');
        return `<${at === 0 ? 'th' : 'td'}${spans}>${blocks.join('')}`;
      });
      return `<tr>${cells.join('')}`;
    });
    const parts = [''];
    for (const row of rows)
      parts.push(...((parts.at(-1) as string).length > MAX_BLOCK_LENGTH ? [row] : [parts.pop() + row]));
    return parts.map((part) => `<table>${header}${part}</table>`);
  }
}
