import { Buffer } from 'node:buffer';
import { type Element, flat } from '../../html/tree.ts';
import type { TexSigns } from '../prepare/tex-signs.ts';
import { Addresses } from './addresses.ts';
import { BlockReader } from './block-reader.ts';
import { toMarkdown } from './markdown.ts';
import { toText } from './text.ts';

/** Of text and Markdown together, in memory or as UTF-8. Reading them back takes twice as much again. */
const MAX_BYTES = 24_000_000;
/** One such character makes V8 keep a whole string at two bytes a character. */
const WIDE = /[^\0-\xff]/;

export interface Converted {
  text: string;
  markdown: string;
  /** What was left out, for the user. */
  problems: string[];
}

/** Unlike `join`, this leaves the copying until the result is first read, when the page's HTML has been freed. */
const concatenated = (pieces: string[]): string =>
  pieces.reduce((whole, piece) => (whole === '' ? piece : `${whole}\n\n${piece}`), '');

/** Writes content as text and as Markdown, a part of the page at a time. Where memory runs short, the text comes first. */
export class Converter {
  readonly #base: string;
  readonly #wantsText: boolean;
  readonly #text: string[] = [];
  readonly #markdown: string[] = [];
  #length = 0;
  #bytes = 0;
  #isWide = false;
  #texSigns: TexSigns = 'none';
  #cut: 'nothing' | 'markdown' | 'text' = 'nothing';
  #lacksLinks = false;
  #lacksFormulas = false;

  /** `base` is what relative addresses are resolved against. */
  constructor(base: string, wants: 'both' | 'markdown' = 'both') {
    this.#base = base;
    this.#wantsText = wants === 'both';
  }

  /** `content` must have been through `prepare`, which also gives `texSigns`. A part with none has those of the part before. */
  add(content: readonly Element[], texSigns: TexSigns): void {
    if (this.#cut === 'text') return;
    if (texSigns !== 'none') this.#texSigns = texSigns;
    const addresses = new Addresses(this.#base);
    const reader = new BlockReader(addresses, this.#texSigns);
    const blocks = content.length === 1 ? reader.read(content) : content.flatMap((element) => reader.read([element]));
    if (this.#wantsText) this.#keep(this.#text, toText(blocks));
    if (this.#cut === 'nothing') this.#keep(this.#markdown, toMarkdown(blocks));
    this.#lacksLinks ||= addresses.isFull;
    this.#lacksFormulas ||= reader.lacksFormulas;
    while (this.#isOver()) {
      this.#cut = this.#markdown.length > 0 ? 'markdown' : 'text';
      this.#count(this.#markdown.pop() ?? this.#text.pop() ?? '', -1);
    }
  }

  /** Whether anything was left out for want of memory. */
  get isCut(): boolean {
    return this.#cut !== 'nothing' || this.#lacksLinks;
  }

  finish(): Converted {
    const text = concatenated(this.#text.splice(0));
    const markdown = concatenated(this.#markdown.splice(0));
    const problems = [];
    if (this.#cut !== 'nothing') {
      const upTo = (name: string, { length }: string): string =>
        length > 0 ? `its ${name} ends after ${length.toLocaleString('en')} characters` : `it has no ${name}`;
      const ofText = this.#cut === 'text' ? `${upTo('text', text)} and ` : '';
      problems.push(`the page is so long that ${ofText}${upTo('Markdown', markdown)}`);
    }
    if (this.#lacksLinks) problems.push('the addresses of its links are so long that the Markdown leaves some out');
    if (this.#lacksFormulas) problems.push('some formulas are drawn without their source, and may be wrong or missing');
    return { text, markdown, problems };
  }

  #keep(pieces: string[], piece: string): void {
    if (piece !== '') pieces.push(flat(piece));
    this.#count(piece, 1);
  }

  #count(piece: string, sign: 1 | -1): void {
    this.#length += sign * piece.length;
    this.#bytes += sign * Buffer.byteLength(piece);
  }

  #isOver(): boolean {
    if (this.#bytes > MAX_BYTES) return true;
    if (this.#length * 2 <= MAX_BYTES) return false;
    this.#isWide ||= [...this.#text, ...this.#markdown].some((piece) => WIDE.test(piece));
    return this.#isWide;
  }
}
