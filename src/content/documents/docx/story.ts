// Reads one story of a Word document: its body, its footnotes, or a header. Tracked changes count as accepted.
import { isExponent } from '../../numerals.ts';
import { bareLinks } from '../shared/bare-links.ts';
import type { Span } from '../shared/markup.ts';
import { LimitError, MAX_CHARACTERS } from '../shared/meter.ts';
import { BlockWriter, plainText, TableWriter } from './block-writer.ts';
import { Field, hrefOfField } from './field.ts';
import { Formula } from './formula.ts';
import type { Numbering } from './numbering.ts';
import type { Attributes, PartHandler, Relationship } from './parts.ts';
import { type Format, readProperty } from './styles.ts';
import { symbolText, withSymbols } from './symbols.ts';

const MAX_DEPTH = 30;
const MAX_SPANS = 5000;
/** Deleted text, earlier formats, a second copy for older programs, and the readings above Japanese words. */
const SKIPPED = new Set('del movefrom pprchange rprchange tcprchange trprchange fallback rt tabs sdtpr'.split(' '));
/** An included file, an embedded object such as a spreadsheet or an old formula, a SmartArt diagram and a chart. */
const FOREIGN = new Set(['altchunk', 'oleobject', 'relids', 'chart']);
const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', nobreakhyphen: '-' }));
const NOTE_MARK = /\[\d+\]/g;
const REMOVED = new Set(['del', 'movefrom']);
const CONTAINERS = new Set(['tc', 'txbxcontent', 'footnote', 'endnote']);

/** What the stories of one document share. */
export interface Shared {
  formatOf(style: string): Format;
  numbering: Numbering;
  /** The number that each footnote and endnote is shown with. */
  notes: Map<string, number>;
  links: Set<string>;
  writtenLinks: Set<string>;
  /** The first paragraph in the style of a title, the first heading, and the first text of any kind. */
  titles: (string | undefined)[];
  characters: number;
  /** Whether it holds text in another format, or pictures. */
  hasForeignText: boolean;
  hasPictures: boolean;
}

interface Paragraph {
  spans: Span[];
  format: Format;
  /** Text boxes are anchored within a paragraph, and are written after it. */
  after: string[];
  /** Its end is deleted, or it is a drop cap, so the next paragraph goes on from it. */
  runsOn?: boolean;
  isClosed?: boolean;
}

export class Story implements PartHandler {
  readonly #shared: Shared;
  readonly #relationships: ReadonlyMap<string, Relationship>;
  readonly #body = new BlockWriter(true);
  readonly #containers: { writer: BlockWriter; columns: number; isMerged: boolean }[] = [];
  readonly #tables: TableWriter[] = [];
  readonly #paragraphs: Paragraph[] = [];
  readonly #fields: Field[] = [];
  readonly #formula = new Formula();
  #skipped: { name: string; depth: number } | undefined;
  #run: Format = {};
  #properties: 'paragraph' | 'run' | 'mark' | undefined;
  #isInRowProperties = false;
  #reading: 'text' | 'field' | undefined;
  #href: string | undefined;
  #noteMark = '';

  constructor(shared: Shared, relationships: ReadonlyMap<string, Relationship>) {
    this.#shared = shared;
    this.#relationships = relationships;
  }

  get #writer(): BlockWriter {
    return this.#containers.at(-1)?.writer ?? this.#body;
  }

  open(name: string, attribute: Attributes): void {
    if (this.#skipped) this.#skipped.depth += Number(name === this.#skipped.name);
    else if (SKIPPED.has(name)) this.#skip(name);
    else if (name === 'ppr') this.#properties = 'paragraph';
    else if (name === 'rpr') this.#properties = this.#properties ? 'mark' : 'run';
    else if (this.#properties) this.#readProperty(name, attribute);
    else if (name === 'r' || name === 'm:r') {
      const { isCode, isHidden } = this.#paragraphs.at(-1)?.format ?? {};
      this.#run = { isCode, isHidden };
    } else if (name === 't' || name === 'm:t') this.#reading = 'text';
    else if (name === 'instrtext') this.#reading = 'field';
    else if (name === 'p') this.#startParagraph();
    else if (name.startsWith('m:')) {
      this.#count(10);
      this.#formula.open(name, () => attribute('val'));
    } else this.#openInline(name, attribute) || this.#openContainer(name, attribute);
    if (this.#paragraphs.length + this.#containers.length + this.#tables.length + this.#fields.length > 4 * MAX_DEPTH)
      throw new Error('elements are nested too deeply');
  }

  close(name: string): void {
    if (this.#skipped) {
      if (name === this.#skipped.name && --this.#skipped.depth === 0) this.#skipped = undefined;
      return;
    }
    this.#reading = undefined;
    if (CONTAINERS.has(name)) this.#endClosedParagraph();
    if (name === 'ppr' || name === 'rpr') this.#properties = this.#properties === 'mark' ? 'paragraph' : undefined;
    else if (name === 'hyperlink' || name === 'fldsimple') this.#href = undefined;
    else if (name === 'trpr') this.#isInRowProperties = false;
    else if (name === 'p') this.#closeParagraph();
    else if (name === 'tbl') for (const block of this.#tables.pop()?.finish() ?? []) this.#writer.add(block);
    else if (name === 'tc' || name === 'txbxcontent') {
      const { writer, columns = 1, isMerged = false } = this.#containers.pop() ?? {};
      if (name === 'tc') this.#tables.at(-1)?.addCell(writer?.finish() ?? [], columns, isMerged);
      else for (const block of writer?.finish() ?? []) this.#paragraphs.at(-1)?.after.push(block);
    } else if (/^m:(?![rt]$)/.test(name)) this.#closeInFormula();
  }

  text(text: string, reading = this.#reading): void {
    const field = this.#fields.at(-1);
    if (reading === 'text')
      this.#add(
        withSymbols(text, this.#run.font)
          .replace(/[\r\n]/g, ' ')
          .replace(/[^\P{Cc}\t]|[\u00ad\ufdd0-\ufdd2]/gu, ''),
      );
    else if (reading === 'field') field?.addCode(text, this.#run.isHidden);
  }

  /** Closes what is still open, as in a file that is damaged or too long. */
  finish(): string[] {
    this.#skipped = undefined;
    while (this.#paragraphs.length + this.#containers.length + this.#tables.length > 0) {
      if (this.#paragraphs.length > 0) this.#endParagraph();
      else if (this.#tables.length === 0) this.#containers.pop();
      else this.close(this.#containers.length >= this.#tables.length ? 'tc' : 'tbl');
    }
    return this.#body.finish();
  }

  /** Among properties, a deletion is that of the paragraph's end or of the whole row. */
  #skip(name: string): void {
    const isRow = REMOVED.has(name) && this.#isInRowProperties;
    const paragraph = this.#paragraphs.at(-1);
    this.#skipped = { name: isRow ? 'tr' : name, depth: 1 };
    this.#isInRowProperties &&= !isRow;
    if (isRow) this.#tables.at(-1)?.dropRow();
    else if (REMOVED.has(name) && this.#properties === 'mark' && paragraph) paragraph.runsOn = true;
  }

  #readProperty(name: string, attribute: Attributes): void {
    const paragraph = this.#paragraphs.at(-1);
    const format = this.#properties === 'run' ? this.#run : paragraph?.format;
    if (!format || this.#properties === 'mark') return;
    if (name === 'pstyle' || name === 'rstyle') Object.assign(format, this.#shared.formatOf(attribute('val') ?? ''));
    else if (name === 'framepr' && paragraph) paragraph.runsOn = /drop|margin/.test(attribute('dropcap') ?? '');
    else readProperty(format, name, attribute);
  }

  #openInline(name: string, attribute: Attributes): boolean {
    const { notes } = this.#shared;
    const character = CHARACTERS.get(name);
    if (character !== undefined) this.#add(character);
    else if (name === 'sym' || name === 'symex')
      this.#add(symbolText(attribute('font') ?? '', Number(`0x${attribute('char')}`) & 0xfffff));
    // The words of WordArt.
    else if (name === 'textpath') this.text(` ${attribute('string') ?? ''} `, 'text');
    else if (name === 'hyperlink') {
      const [target, anchor] = [this.#relationships.get(attribute('id') ?? '')?.target, attribute('anchor')];
      this.#href = this.#link(target && anchor ? `${target}#${anchor}` : target);
    } else if (name === 'hlinkclick') this.#link(this.#relationships.get(attribute('id') ?? '')?.target);
    else if (name === 'fldsimple') this.#href = this.#link(hrefOfField(attribute('instr') ?? ''));
    else if (name === 'fldchar') {
      const [type, field] = [attribute('fldchartype'), this.#fields.at(-1)];
      if (type === 'begin') {
        field?.dropDrawnText();
        this.#fields.push(new Field());
      } else if (type === 'end') this.text(this.#fields.pop()?.shown ?? '', 'text');
      else if (field) field.href = this.#link(hrefOfField(field.code));
    } else if (name === 'footnotereference' || name === 'endnotereference') {
      const key = `${name.slice(0, -'reference'.length)} ${Number(attribute('id'))}`;
      notes.set(key, notes.get(key) ?? notes.size + 1);
      this.#run = {};
      this.#count(30);
      this.#add(`[${notes.get(key)}]`);
    } else return this.#fields.at(-1)?.readChoice(name, attribute) ?? false;
    return true;
  }

  #openContainer(name: string, attribute: Attributes): void {
    const container = this.#containers.at(-1);
    if (name === 'tbl' || name === 'tr' || name === 'tc') this.#count(20);
    if (name === 'tbl') {
      this.#endClosedParagraph();
      this.#tables.push(new TableWriter());
    } else if (name === 'tr') this.#tables.at(-1)?.startRow();
    else if (name === 'trpr') this.#isInRowProperties = true;
    else if (name === 'tc' || name === 'txbxcontent')
      this.#containers.push({ writer: new BlockWriter(name !== 'tc'), columns: 1, isMerged: false });
    else if (name === 'gridbefore') this.#tables.at(-1)?.addCell([], spanOf(attribute), false);
    else if (name === 'gridspan' && container) container.columns = spanOf(attribute);
    else if (name === 'vmerge' && container) container.isMerged = attribute('val') !== 'restart';
    else if (FOREIGN.has(name)) this.#shared.hasForeignText = true;
    else if (name === 'blip' || name === 'imagedata') this.#shared.hasPictures = true;
    else if (name === 'footnote' || name === 'endnote') {
      const number = this.#shared.notes.get(`${name} ${Number(attribute('id'))}`);
      if (number === undefined) this.#skipped = { name, depth: 1 };
      else this.#noteMark = `[${number}] `;
    }
  }

  #link(href: string | undefined): string | undefined {
    if (href && !this.#shared.links.has(href)) {
      this.#count(href.length + 20);
      this.#shared.links.add(href);
    }
    return href || undefined;
  }

  #count(characters: number): void {
    this.#shared.characters += characters;
    if (this.#shared.characters > MAX_CHARACTERS) throw new LimitError('its text is too long');
  }

  #add(given: string): void {
    const paragraph = this.#paragraphs.at(-1);
    if (!paragraph || this.#run.isHidden || given === '') return;
    if (this.#formula.isOpen) {
      this.#count(given.length + 10);
      return void this.#formula.add({ text: structuredClone(given), isStruck: this.#run.isStruck });
    }
    if (this.#noteMark) paragraph.spans.push({ text: this.#noteMark });
    this.#noteMark = '';
    this.#fields.at(-1)?.dropDrawnText();
    const { isBold, isItalic, isStruck, isCode, script } = this.#run;
    const href = this.#href ?? this.#fields.findLast((field) => field.href)?.href;
    // A copy, since a slice would keep the whole piece of the part alive.
    const text = given.length > 12 ? structuredClone(given) : given;
    const span: Span = { text, isBold, isItalic, isStruck, isCode, script, href };
    const last = paragraph.spans.at(-1);
    const isSame =
      last && last.text.length < 500 && STYLE_KEYS.every((key) => (last[key] || false) === (span[key] || false));
    this.#count(text.length + (isSame ? 0 : 10 + (href?.length ?? 0)));
    if (isSame) last.text += text;
    else if (paragraph.spans.push(span) > MAX_SPANS) {
      this.#endParagraph();
      this.#paragraphs.push({ spans: [], format: {}, after: [] });
    }
  }

  /** The format of a formula's last run is not that of the whole. */
  #closeInFormula(): void {
    const formula = this.#formula.close();
    if (!formula) return;
    this.#run = { isStruck: formula.isStruck };
    this.#add(formula.text);
  }

  #startParagraph(): void {
    const { spans = [], after = [] } = (this.#paragraphs.at(-1)?.isClosed && this.#paragraphs.pop()) || {};
    this.#paragraphs.push({ spans, format: {}, after });
  }

  #closeParagraph(): void {
    while (this.#formula.isOpen) this.#closeInFormula();
    const paragraph = this.#paragraphs.at(-1);
    if (paragraph?.runsOn) paragraph.isClosed = true;
    else this.#endParagraph();
  }

  /** For one that would run on, where no paragraph follows it. */
  #endClosedParagraph(): void {
    if (this.#paragraphs.at(-1)?.isClosed) this.#endParagraph();
  }

  #endParagraph(): void {
    const { spans = [], format = {}, after = [], runsOn } = this.#paragraphs.pop() ?? {};
    const { numbering, notes, titles, writtenLinks } = this.#shared;
    const text = plainText(spans);
    const isUnshown = runsOn || format.isHidden || this.#containers.at(-1)?.isMerged;
    const label = isUnshown && text === '' ? null : numbering.next(format);
    if (text.trim() !== '') titles[format.isTitle ? 0 : format.heading ? 1 : 2] ??= titleOf(spans, notes.size > 0);
    if (text.includes('://'))
      for (const link of bareLinks(plainText(spans.filter(({ href }) => !href)))) writtenLinks.add(link);
    this.#shared.characters += text === '' ? 1 : 20 + (label?.text.length ?? 0);
    this.#writer.addParagraph(spans, format, label);
    for (const block of after) this.#writer.add(block);
  }
}

function titleOf(spans: readonly Span[], hasNotes: boolean): string {
  const pieces = spans.map(({ text, script }, at) => {
    const before = spans[at - 1];
    return script === 'sup' && before?.script !== 'sup' && isExponent(before?.text ?? '', text) ? `^${text}` : text;
  });
  return hasNotes ? pieces.join('').replace(NOTE_MARK, '') : pieces.join('');
}

const STYLE_KEYS = ['isBold', 'isItalic', 'isStruck', 'isCode', 'script', 'href'] as const;

const spanOf = (attribute: Attributes): number => Math.min(63, Number(attribute('val')) >>> 0 || 1);
