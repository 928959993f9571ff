// A forgiving XML tokenizer that holds back at most one tag. General parsers buffer a whole tag, comment or CDATA
// section and a stack of any depth, all of which the site controls. A DTD is skipped, so no entity of it is known.

export interface XmlHandler {
  /** Names are in lower case. `attributes` is the tag's unparsed rest. */
  open(name: string, attributes: string): void;
  close(name: string): void;
  /** A piece of text, with entities not yet decoded. */
  text(raw: string): void;
}

const MAX_TAG_LENGTH = 16_384;
/** Enough of a block's end to hold the start of a section's terminator. */
const TAIL_LENGTH = 16;
/** A `<` ends any tag, so that a missing quote or `>` costs one tag and not the rest of the file. */
const TAG = /<(\/?)([a-z_][\w:.-]*)(?![^\s<>/])((?:"[^"<]*"|'[^'<]*'|[^<>])*)>?/iy;
const SECTION = /<(?:(!\[CDATA\[)|(!--)|(!DOCTYPE[^<>[]*\[)|[!?])/iy;
const ATTRIBUTE = /([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|["']?(\S*)))?/g;
const CDATA_END = /\]\]>/g;
const COMMENT_END = /-->/g;
const DTD_END = /\]\s*>/g;
const DECLARATION_END = />/g;

/** Values keep their entities. */
export function readAttributes(text: string): Map<string, string> {
  const attributes = new Map<string, string>();
  for (const [, name = '', double, single, bare] of text.matchAll(ATTRIBUTE)) {
    attributes.set(name.toLowerCase(), double ?? single ?? bare ?? '');
  }
  return attributes;
}

export class XmlTokenizer {
  readonly #handler: XmlHandler;
  #held = '';
  /** What ends the section that is open. */
  #terminator: RegExp | null = null;

  constructor(handler: XmlHandler) {
    this.#handler = handler;
  }

  write(block: string, isLast: boolean): void {
    const text = this.#held + block;
    const lastTag = text.lastIndexOf('<');
    const stop = isLast || lastTag < 0 || text.length - lastTag > MAX_TAG_LENGTH ? text.length : lastTag;
    let at = 0;
    while (at < text.length) {
      if (this.#terminator) {
        at = this.#readSection(text, at, this.#terminator);
        if (this.#terminator) break;
      } else if (at === stop) break;
      else at = text[at] === '<' ? this.#readMarkup(text, at) : this.#readText(text, at);
    }
    this.#held = text.slice(at);
  }

  #readText(text: string, at: number): number {
    const next = text.indexOf('<', at + 1);
    const end = next < 0 ? text.length : next;
    this.#handler.text(text.slice(at, end));
    return end;
  }

  #readMarkup(text: string, at: number): number {
    TAG.lastIndex = at;
    const tag = TAG.exec(text);
    if (tag) {
      const [whole, slash, spelling = '', rest = ''] = tag;
      const name = spelling.toLowerCase();
      if (!slash) this.#handler.open(name, rest);
      if (slash || rest.endsWith('/')) this.#handler.close(name);
      return at + whole.length;
    }
    SECTION.lastIndex = at;
    const section = SECTION.exec(text);
    if (!section) return this.#readText(text, at);
    const [opening, cdata, comment, dtd] = section;
    this.#terminator = (cdata && CDATA_END) || (comment && COMMENT_END) || (dtd && DTD_END) || DECLARATION_END;
    return at + opening.length;
  }

  #readSection(text: string, at: number, terminator: RegExp): number {
    terminator.lastIndex = at;
    const found = terminator.exec(text);
    const end = found?.index ?? Math.max(at, text.length - TAIL_LENGTH);
    if (terminator === CDATA_END) this.#handler.text(text.slice(at, end).replaceAll('&', '&amp;'));
    if (found) this.#terminator = null;
    return end + (found?.[0].length ?? 0);
  }
}
