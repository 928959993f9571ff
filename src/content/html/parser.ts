// The HTML standard's tokenizer, made for speed: it cuts no string out of the page but text and attribute values.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { NameTable, nextHash } from './name-table.ts';
import { after, afterComment, rawTextEnd } from './raw-text.ts';
import { endsName, isLetter, isSpace } from './tag-reader.ts';
import { interned, RAW_TEXT, type Tag, tagNamed } from './tags.ts';
import { flat } from './tree.ts';
import { type Document, TreeBuilder } from './tree-builder.ts';

const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const SINGLE_QUOTE = 0x27;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;

/** XHTML may declare entities within its doctype, which then has more than one `>`. */
const DOCTYPE_WITH_DECLARATIONS = /<!DOCTYPE [^>[]{1,200}\[[^\]]{0,2000}\]\s*>/y;

function hasDeclarations(html: string, at: number): boolean {
  DOCTYPE_WITH_DECLARATIONS.lastIndex = at;
  return DOCTYPE_WITH_DECLARATIONS.test(html);
}

const MAX_ATTRIBUTES = 256;
/** Longer text becomes several nodes, since decoding takes tens of bytes for each character reference. */
const MAX_TEXT = 32_768;
const CLASS_SLOTS = 512;
const MAX_SHARED_CLASS = 48;
const CUT_RANGE = 1000;

const TAGS = new NameTable(tagNamed);
const ATTRIBUTES = new NameTable((name) => ({ name: interned(name) }));
const MARKUP = /<[a-z/!?]/gi;
const XML_DECLARATION = /^\s{0,100}<\?xml\s/;
const XHTML = /<html[^<>]+xmlns=/i;

/**
 * Parses a page in linear time and bounded memory. A page that is too large for one tree comes in parts, each a
 * document of its own that starts within copies of the elements in which the part before it ended.
 */
export class HtmlParser {
  readonly #html: string;
  readonly #builder: TreeBuilder;
  /** Whether `<a/>` is an empty element, and whether `<script/>` is. */
  readonly #isXml: boolean;
  readonly #isXhtml: boolean;
  readonly #attributes: string[] = [];
  #attributeCount = 0;
  readonly #classes = new Array<['class', string] | undefined>(CLASS_SLOTS);
  #lastClass: ['class', string] = ['class', ''];
  #at = 0;
  /** The next `&`, which spares searching each piece of text for one. */
  #ampersand = -1;
  /** Up to here the page is known to hold only text. */
  #textEnd = 0;
  #textKind: 'text' | 'literal' = 'text';

  constructor(html: string) {
    this.#html = html;
    this.#builder = new TreeBuilder(html.length);
    this.#isXml = XML_DECLARATION.test(html);
    this.#isXhtml = this.#isXml || XHTML.test(html.slice(0, 1000));
  }

  get isDone(): boolean {
    return this.#at >= this.#html.length;
  }

  nextPart(): Document {
    const html = this.#html;
    const builder = this.#builder;
    while (this.#at < html.length && !builder.isFull) {
      const at = this.#at;
      if (at < this.#textEnd) this.#readText();
      else if (html.charCodeAt(at) === 0x3c) this.#readMarkup(at);
      else this.#findText(at);
    }
    return builder.finish();
  }

  #findText(from: number): void {
    const open = this.#html.indexOf('<', from);
    this.#textEnd = open < 0 ? this.#html.length : open;
    this.#textKind = 'text';
  }

  #readText(): void {
    const from = this.#at;
    const to = this.#textEnd - from > MAX_TEXT ? this.#pieceEnd(from + MAX_TEXT) : this.#textEnd;
    const raw = this.#html.slice(from, to);
    this.#at = to;
    this.#builder.addText(this.#textKind === 'text' && this.#hasReference(from, to) ? flat(decodeHTML(raw)) : raw);
  }

  /** A place at or shortly before `limit` that is within no character reference or surrogate pair, and if possible no line. */
  #pieceEnd(limit: number): number {
    const tail = this.#html.slice(limit - CUT_RANGE, limit);
    const cut = ['\n', ' ', '&'].map((mark) => tail.lastIndexOf(mark)).find((at) => at >= 0);
    if (cut !== undefined) return limit - CUT_RANGE + cut;
    return /[\ud800-\udbff]$/.test(tail) ? limit - 1 : limit;
  }

  #hasReference(from: number, to: number): boolean {
    if (this.#ampersand < from) this.#ampersand = after(this.#html, '&', from) - 1;
    return this.#ampersand < to;
  }

  #readMarkup(open: number): void {
    const html = this.#html;
    const code = html.charCodeAt(open + 1);
    if (isLetter(code)) this.#readTag(open + 1, false);
    else if (code === SLASH && isLetter(html.charCodeAt(open + 2))) this.#readTag(open + 2, true);
    else if (html.startsWith('!--', open + 1)) this.#at = afterComment(html, open + 4);
    else if (code === BANG && hasDeclarations(html, open)) this.#at = DOCTYPE_WITH_DECLARATIONS.lastIndex;
    else if (code === BANG || code === QUESTION || (code === SLASH && open + 2 < html.length))
      this.#at = after(html, '>', open);
    else {
      // A `<` that starts no markup is text.
      MARKUP.lastIndex = open + 1;
      this.#textEnd = MARKUP.exec(html)?.index ?? html.length;
      this.#textKind = 'text';
    }
  }

  #readTag(from: number, isEnd: boolean): void {
    const html = this.#html;
    const { length } = html;
    let at = from;
    let hash = 0;
    for (; at < length; at++) {
      const code = html.charCodeAt(at);
      if (endsName(code)) break;
      hash = nextHash(hash, code);
    }
    const tag = TAGS.find(html, from, at, hash);
    if (isEnd && html.charCodeAt(at) === GREATER) {
      this.#at = at + 1;
      this.#builder.end(tag);
      return;
    }
    let isSelfClosing = false;
    this.#attributeCount = 0;
    while (at < length) {
      const code = html.charCodeAt(at);
      if (code === GREATER) {
        this.#at = at + 1;
        if (isEnd) this.#builder.end(tag);
        else this.#start(tag, isSelfClosing);
        return;
      }
      isSelfClosing = code === SLASH;
      at = endsName(code) ? at + 1 : this.#readAttribute(at);
    }
    this.#at = length;
  }

  #start(tag: Tag, isSelfClosing: boolean): void {
    const builder = this.#builder;
    const attributes = this.#takeAttributes();
    const isEmpty = isSelfClosing && (tag.flags & RAW_TEXT ? this.#isXhtml : this.#isXml);
    const isHtml = builder.start(tag, attributes, isSelfClosing, isEmpty);
    if (!(tag.flags & RAW_TEXT) || !isHtml || isEmpty) return;
    const end = rawTextEnd(this.#html, tag.name, this.#at) as number;
    if (tag.name === 'script' || tag.name === 'style') {
      builder.addUnshownText(this.#html.slice(this.#at, end));
      this.#at = end;
    } else {
      this.#textEnd = end;
      this.#textKind = tag.name === 'title' || tag.name === 'textarea' ? 'text' : 'literal';
    }
  }

  #takeAttributes(): string[] | undefined {
    const count = this.#attributeCount;
    if (count === 0) return undefined;
    if (count > 2) return this.#attributes.slice(0, count);
    const name = this.#attributes[0] as string;
    const value = this.#attributes[1] as string;
    return name === 'class' && value === this.#lastClass[1] ? this.#lastClass : [name, value];
  }

  /** Most elements have the class of an earlier one. Sharing its string and its list spares memory, and later hashing. */
  #readClass(from: number, to: number): string {
    const html = this.#html;
    let hash = 0;
    for (let at = from; at < to; at++) hash = nextHash(hash, html.charCodeAt(at));
    const slot = hash & (CLASS_SLOTS - 1);
    let known = this.#classes[slot];
    if (known === undefined || known[1].length !== to - from || !html.startsWith(known[1], from)) {
      known = ['class', html.slice(from, to)];
      this.#classes[slot] = known;
    }
    this.#lastClass = known;
    return known[1];
  }

  #readAttribute(from: number): number {
    const html = this.#html;
    const { length } = html;
    let hash = nextHash(0, html.charCodeAt(from));
    let at = from + 1;
    for (; at < length; at++) {
      const code = html.charCodeAt(at);
      if (code === EQUALS || endsName(code)) break;
      hash = nextHash(hash, code);
    }
    const nameEnd = at;
    let start = at;
    let end = at;
    while (at < length && isSpace(html.charCodeAt(at))) at++;
    if (at < length && html.charCodeAt(at) === EQUALS) {
      at++;
      while (at < length && isSpace(html.charCodeAt(at))) at++;
      const quote = html.charCodeAt(at);
      if (quote === DOUBLE_QUOTE || quote === SINGLE_QUOTE) {
        start = at + 1;
        end = html.indexOf(quote === DOUBLE_QUOTE ? '"' : "'", start);
        if (end < 0) return length;
        at = end + 1;
      } else {
        start = at;
        while (at < length && html.charCodeAt(at) !== GREATER && !isSpace(html.charCodeAt(at))) at++;
        end = at;
      }
    }
    if (this.#attributeCount < 2 * MAX_ATTRIBUTES) {
      const name = ATTRIBUTES.find(html, from, nameEnd, hash).name;
      this.#attributes[this.#attributeCount++] = name;
      this.#attributes[this.#attributeCount++] =
        name === 'class' && end - start <= MAX_SHARED_CLASS && !this.#hasReference(start, end)
          ? this.#readClass(start, end)
          : this.#attributeValue(start, end);
    }
    return at;
  }

  #attributeValue(from: number, to: number): string {
    if (!this.#hasReference(from, to)) return this.#html.slice(from, to);
    this.#builder.countText(to - from);
    let value = '';
    for (let at = from; at < to; ) {
      const end = to - at > MAX_TEXT ? this.#pieceEnd(at + MAX_TEXT) : to;
      value += flat(decodeHTMLAttribute(this.#html.slice(at, end)));
      at = end;
    }
    return value;
  }
}
