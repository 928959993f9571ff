import { BLOCK, HEADING, names } from '../../html/tags.ts';
import { collapse, type Element, isElement, isFilled, lineOf, type Node } from '../../html/tree.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, CODE_BLOCK, MATH, SIGNATURE, UNREAD } from '../prepare/labels.ts';
import { namesNextPanel } from '../prepare/tabs.ts';
import { isTaskBox, taskSigns } from '../prepare/tasks.ts';
import type { TexSigns } from '../prepare/tex-signs.ts';
import type { Addresses } from './addresses.ts';
import { alertOf, markTitle } from './admonitions.ts';
import type { Block, Inline } from './blocks.ts';
import { codeOf, isInlineCode, languageOf } from './code.ts';
import { emphasisOf } from './emphasis.ts';
import { equationsOf } from './equations.ts';
import { escapeText, inertTex } from './escape.ts';
import { InlineWriter } from './inline-writer.ts';
import { type Item, listOf } from './list-numbers.ts';
import { type Formula, formulaIn, formulaOf, isDrawnFormula, TEX_IN_TEXT } from './math.ts';
import { isApart, isApartFromText, lacksColon, scriptSign, visibleText } from './spacing.ts';
import { fillGrid, type Grid, gridOf, hasOnlyRowHeaders } from './tables.ts';

/** Each level of a list or quote lengthens every line within it. */
const MAX_NESTING = 8;
/** A longer cell of a layout table is a column of the page, and no part of a line. */
const MAX_CELL_IN_LINE = 300;
const MAX_TERM_SIZE = 300;
/** A longer heading has lost its end tag. */
const MAX_HEADING_SIZE = 1000;
const PLAYER_NAMES: Record<string, string> = { audio: 'Audio', video: 'Video' };
const TITLE_LINES = names('rubric topic-title sidebar-title blockquote-tag-title');
const ENDS_CLAUSE = /^[.,)](?:\s|$)/;

/** Reads a measured tree into blocks. */
export class BlockReader {
  readonly #addresses: Addresses;
  /** Finds the TeX in the text, where the page has a script that would set it. */
  readonly #texInText: RegExp | undefined;
  readonly #line = new InlineWriter();
  #blocks: Block[] = [];
  #nesting = 0;
  #isInTable = false;
  /** Whether a formula had neither TeX nor MathML to be read from. */
  lacksFormulas = false;

  constructor(addresses: Addresses, texSigns: TexSigns) {
    this.#addresses = addresses;
    this.#texInText = texSigns === 'none' ? undefined : TEX_IN_TEXT[texSigns];
  }

  read(nodes: readonly Node[]): Block[] {
    this.#endLine();
    const outer = this.#blocks;
    const blocks: Block[] = [];
    this.#blocks = blocks;
    this.#visitAll(nodes);
    this.#endLine();
    this.#blocks = outer;
    return blocks;
  }

  #endLine(): void {
    const inline = this.#line.take();
    if (inline) this.#blocks.push({ kind: 'paragraph', text: inline.text, markdown: inline.markdown });
  }

  #add(block: Block): void {
    this.#endLine();
    this.#blocks.push(block);
  }

  #visitAll(nodes: readonly Node[]): void {
    let previous: Element | null = null;
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] as Node;
      if (typeof node === 'string') {
        // A link may end with a space and an icon, and the icon is left out.
        if (previous?.name === 'a' && ENDS_CLAUSE.test(node)) this.#line.dropSpace();
        else if (previous && isApartFromText(previous, this.#line.last, node)) this.#line.addSpace();
        if (this.#texInText) this.#addTextWithTex(node, this.#texInText);
        else this.#line.addText(node);
        previous = null;
      } else if (!(node.labels & UNREAD)) {
        if (lacksColon(node, this.#line.last)) this.#line.addText(' : ');
        else if (this.#line.isInWord && isApart(previous, node, this.#line.last)) this.#line.addSpace();
        this.#visit(node);
        if (node.size > 0 || node.name !== 'span') previous = node;
      } else if (node.holds & Holds.PLAYER) this.#addPlayer(node);
    }
  }

  #visit(element: Element): void {
    if (element.labels & (CODE_BLOCK | MATH | SIGNATURE | ADMONITION) && this.#visitLabelled(element)) return;
    if (element.flags & BLOCK) this.#visitBlock(element);
    else this.#visitInline(element);
  }

  /** False where the element is to be read like any other. */
  #visitLabelled(element: Element): boolean {
    const { labels } = element;
    if (labels & MATH) {
      const formula = formulaOf(element);
      if (formula) this.#addFormula(formula);
      else this.lacksFormulas ||= isDrawnFormula(element);
      return formula !== null;
    }
    if (labels & CODE_BLOCK) {
      const code = codeOf(element);
      if (code !== '') this.#add({ kind: 'code', language: languageOf(element), code });
    } else if (labels & SIGNATURE) this.#addSignature(element);
    else if (this.#nesting < MAX_NESTING) {
      this.#addQuote(element, markTitle(element) ? null : alertOf(element));
    } else return false;
    return true;
  }

  #visitInline(element: Element): void {
    const { name, children } = element;
    const emphasis = emphasisOf(element);
    if (emphasis !== undefined) this.#marked(element, emphasis, emphasis);
    else if (name === 'a') {
      const address = linksToOwnHeading(element) ? null : this.#addresses.link(element.get('href'));
      if (address === null) this.#visitAll(children);
      else this.#marked(element, '[', `](${address})`);
    } else if (isInlineCode(element)) this.#addCode(element);
    else if (name === 'br') this.#line.addBreak();
    else if (name === 'img') this.#addImage(element);
    else if (name === 'sup' || name === 'sub') this.#addScript(element);
    else if (name === 'input') this.#addCheckbox(element);
    else if (name === 'label' && namesNextPanel(element)) this.#marked(element, '**', '**');
    else if (name === 'q') this.#visitAll(['“', ...children, '”']);
    else this.#visitAll(children);
  }

  #visitBlock(element: Element): void {
    const { name, children } = element;
    // The short cells of a row that lays out a page make one line.
    if ((name === 'td' || name === 'th') && element.size <= MAX_CELL_IN_LINE) {
      this.#line.addSpace();
      this.#visitAll((this.#isInTable && soleParagraph(element)?.children) || children);
      this.#line.addSpace();
      return;
    }
    this.#endLine();
    const mayNest = this.#nesting < MAX_NESTING;
    const level = levelOf(element);
    const equations = name === 'table' ? equationsOf(element) : null;
    const grid = (name === 'table' || name === 'div') && !equations && !this.#isInTable ? gridOf(element) : null;
    if (equations) for (const equation of equations) this.#addFormula(equation);
    else if (grid) this.#addTable(grid);
    else if (level && element.size <= MAX_HEADING_SIZE) this.#addHeading(element, level);
    else if (name === 'hr') {
      if (this.#blocks.length > 0 && this.#blocks.at(-1)?.kind !== 'rule') this.#add({ kind: 'rule' });
    } else if (mayNest && name === 'blockquote') this.#addQuote(element, null);
    else if (mayNest && isList(element)) this.#addList(element);
    else if ((name === 'dt' || name === 'summary' || isTitleLine(element)) && isTerm(element))
      this.#marked(element, '**', '**');
    else this.#visitAll(children);
    this.#endLine();
  }

  #addQuote({ children }: Element, alert: string | null): void {
    const blocks = this.#readNested(children);
    if (blocks.length > 0) this.#add({ kind: 'quote', alert, blocks });
  }

  #addTable(grid: Grid): void {
    this.#visitAll(grid.loose);
    this.#isInTable = true;
    const rows = fillGrid(grid, (cell) => this.read(cell.children)).filter((row) =>
      row.some((cell) => cell.length > 0),
    );
    this.#isInTable = false;
    if (rows.length > 0) this.#add({ kind: 'table', rows, hasOnlyRowHeaders: hasOnlyRowHeaders(grid) });
  }

  #addImage(image: Element): void {
    const source = this.#addresses.image(image);
    if (source) this.#line.add('', `![${escapeText(collapse(image.get('alt')?.slice(0, 1000) ?? ''))}](${source})`);
  }

  #addPlayer(player: Element): void {
    const address = this.#addresses.player(player);
    if (!address) return;
    const title =
      collapse(player.get('title')?.slice(0, 200) ?? '') || (PLAYER_NAMES[player.name] ?? 'Embedded content');
    this.#line.addSpace();
    this.#line.add('', `[${escapeText(title)}](${address})`);
    this.#line.addSpace();
  }

  /** Only the box of a task list says anything. */
  #addCheckbox(box: Element): void {
    if (isTaskBox(box)) this.#line.add(...taskSigns(box.has('checked')));
    this.#line.addSpace();
  }

  #marked(element: Element, open: string, close: string): void {
    const mark = this.#line.open(open, close);
    this.#visitAll(element.children);
    this.#line.close(mark);
  }

  #readNested(nodes: readonly Node[]): Block[] {
    this.#nesting++;
    const blocks = this.read(nodes);
    this.#nesting--;
    return blocks;
  }

  #addHeading({ children }: Element, level: number): void {
    this.#line.renewLink();
    const blocks = this.read(children);
    const lines = blocks.filter((block): block is Block & Inline => 'text' in block);
    const joined = (form: keyof Inline): string => collapse(lines.map((line) => line[form]).join(' '));
    if (lines.length > 0) this.#add({ kind: 'heading', level, text: joined('text'), markdown: joined('markdown') });
    for (const block of blocks) if (!('text' in block)) this.#add(block);
  }

  #addList(list: Element): void {
    const { children } = list;
    const items: Item[] = [];
    const startsItem = children.some(isItem) ? isOrHoldsItem : isBlockInList;
    for (let from = 0, to = 1; from < children.length; to++) {
      if (to < children.length && !startsItem(children[to] as Node)) continue;
      const first = children[from];
      const blocks = this.#readNested(children.slice(from, to));
      if (blocks.length > 1 && isMarker(blocks[0] as Block, items.length + 1)) blocks.shift();
      const element = isElement(first) ? first : undefined;
      if (blocks.length > 0 || isEmptyItem(element)) items.push({ element, blocks });
      from = to;
    }
    if (items.some(({ blocks }) => blocks.length > 0)) this.#add(listOf(list, items));
  }

  #addCode(element: Element): void {
    if (element.holds & (Holds.CODE | Holds.MATH | Holds.HEADING)) {
      this.#visitAll(element.children);
      return;
    }
    const [only] = element.children;
    const href = element.children.length === 1 && isElement(only) && only.name === 'a' ? only.get('href') : undefined;
    const address = this.#addresses.link(href);
    const mark = address === null ? null : this.#line.open('[', `](${address})`);
    this.#line.addCode(visibleText(element));
    this.#line.close(mark);
  }

  #addSignature(element: Element): void {
    this.#endLine();
    const code = collapse(visibleText(element));
    this.#line.addCode(code);
    const inline = element.flags & HEADING ? this.#line.take() : null;
    if (inline) this.#add({ kind: 'heading', level: Number(element.name[1]), ...inline });
    this.#endLine();
  }

  #addScript(element: Element): void {
    if (element.holds & Holds.BLOCK || element.size === 0) {
      this.#visitAll(element.children);
      return;
    }
    const [before, after] = this.#line.isInWord ? scriptSign(element, lineOf(element), this.#line.last) : ['', ''];
    this.#line.addSign(before);
    this.#marked(element, `<${element.name}>`, `</${element.name}>`);
    this.#line.addSign(after);
  }

  #addFormula({ tex, isDisplayed }: Formula): void {
    if (isDisplayed) this.#add({ kind: 'formula', tex });
    else this.#line.add(tex, `$${inertTex(tex)}$`);
  }

  #addTextWithTex(text: string, pattern: RegExp): void {
    let from = 0;
    for (const { 0: source, index } of /[\\$]/.test(text) ? text.matchAll(pattern) : []) {
      const formula = formulaIn(source, false);
      if (!formula) continue;
      this.#line.addText(text.slice(from, index));
      this.#addFormula(formula);
      from = index + source.length;
    }
    this.#line.addText(text.slice(from));
  }
}

/** That of a heading, or else 0. */
function levelOf(element: Element): number {
  if (element.flags & HEADING) return Number(element.name[1]);
  if (element.isPlain || element.get('role') !== 'heading' || element.holds & Holds.HEADING) return 0;
  const level = element.get('aria-level') ?? '';
  return /^[1-6]$/.test(level) ? Number(level) : 2;
}

/** Many generators wrap a heading's or a term's text in its permalink, and Docutils in a link to the contents. */
function linksToOwnHeading(link: Element): boolean {
  const { className, parent } = link;
  if (className === 'toc-backref') return true;
  const id = parent && (parent.flags & HEADING || parent.name === 'dt') ? parent.get('id') : undefined;
  return id !== undefined && /^#(?:.*\?id=)?(.*)$/.exec(link.get('href') ?? '')?.[1] === id;
}

/** Items with headings are sections or cards, whose bullets no style sheet shows. */
const isList = ({ name, holds }: Element): boolean =>
  name === 'ol' || ((name === 'ul' || name === 'menu') && !(holds & Holds.HEADING));

/** A list written straight inside a list belongs to the item before it. */
const isBlockInList = (node: Node): node is Element =>
  isElement(node) && (node.flags & BLOCK) !== 0 && node.name !== 'ul' && node.name !== 'ol';

const isItem = (node: Node): boolean => isElement(node) && (node.name === 'li' || node.get('role') === 'listitem');

/** Between real items, a remark takes no number. */
const isOrHoldsItem = (node: Node): boolean =>
  isBlockInList(node) && (isItem(node) || node.children.some(isOrHoldsItem));

/** It takes a number all the same, as a clause that was repealed does. */
const isEmptyItem = (item: Element | undefined): boolean =>
  item?.name === 'li' && item.isPlain && item.className === '' && !item.children.some(isFilled);

/** Some generators write out an item's bullet or number, in place of the browser's. */
const isMarker = (block: Block, number: number): boolean =>
  block.kind === 'paragraph' && (block.markdown === '•' || block.markdown === `${number}.`);

/** Docutils and mdBook write the title of a box, and a heading that is not in the contents, as a paragraph. */
const isTitleLine = ({ name, className }: Element): boolean =>
  name === 'p' && className !== '' && TITLE_LINES.has(className);

const isTerm = ({ size, holds }: Element): boolean => size <= MAX_TERM_SIZE && !(holds & (Holds.HEADING | Holds.CODE));

/** Word puts the text of each cell in a paragraph. */
function soleParagraph({ children }: Element): Element | undefined {
  const [first, ...rest] = children.filter(isFilled);
  return rest.length === 0 && isElement(first) && first.name === 'p' ? first : undefined;
}
