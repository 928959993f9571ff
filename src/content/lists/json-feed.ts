// JSON Feed, one item at a time. Items hold whole articles, so long strings are dropped as they stream by.
import { ABSOLUTE, type Entries, MAX_FIELD_LENGTH } from './entries.ts';

type Fields = Record<string, unknown>;

/** What is kept of one item, or of the feed's own fields. */
const MAX_KEPT_LENGTH = 200_000;
const MARK = /["[\]{}]/g;
const STRING_MARK = /["\\]/g;
const OPENS_ITEMS = /"items"\s*:\s*\[$/;

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function parse(json: string): Fields {
  try {
    return JSON.parse(json);
  } catch {
    // A damaged item costs only itself.
    return {};
  }
}

function authorOf({ authors, author }: Fields): string | undefined {
  const names = [authors ?? author].flat().flatMap((one) => textOf((one as Fields | null)?.name) ?? []);
  return names.join(', ') || undefined;
}

export class JsonFeed {
  readonly #entries: Entries;
  readonly #url: string;
  /** The feed's text without its items, and the text of the item that is open. */
  #feed = '';
  #item = '';
  #depth = 0;
  #isInItems = false;
  #author: string | undefined;
  /** The string that is open, or null. */
  #string: string | null = null;
  #isEscaped = false;

  constructor(entries: Entries, url: string) {
    this.#entries = entries;
    this.#url = url;
  }

  get isOpen(): boolean {
    return this.#depth > 0;
  }

  write(block: string, isLast: boolean): void {
    for (let at = 0; at < block.length; )
      at = this.#string === null ? this.#readMark(block, at) : this.#readString(block, at);
    const next = isLast ? textOf(parse(this.#feed).next_url) : undefined;
    if (next) this.#entries.add(next, this.#url, 'list');
  }

  #keep(text: string): void {
    if (!this.#isInItems) this.#feed += this.#feed.length < MAX_KEPT_LENGTH ? text : '';
    else if (this.#depth > 2 && this.#item.length < MAX_KEPT_LENGTH) this.#item += text;
  }

  #readString(block: string, from: number): number {
    STRING_MARK.lastIndex = from + Number(this.#isEscaped);
    const end = STRING_MARK.exec(block)?.index ?? block.length;
    let text = this.#string as string;
    if (text.length < MAX_FIELD_LENGTH) text += block.slice(from, end + 1);
    this.#isEscaped = block[end] === '\\';
    this.#string = block[end] === '"' ? null : text;
    if (this.#string === null) this.#keep(text.length < MAX_FIELD_LENGTH ? `"${text}` : 'null');
    return end + 1;
  }

  #readMark(block: string, from: number): number {
    MARK.lastIndex = from;
    const end = MARK.exec(block)?.index ?? block.length;
    const mark = block[end];
    this.#keep(block.slice(from, end));
    if (mark === '"') this.#string = '';
    else if (mark === '{' || mark === '[') this.#open(mark);
    else if (mark) this.#close(mark);
    return end + 1;
  }

  #open(mark: string): void {
    this.#depth++;
    this.#keep(mark);
    if (this.#depth !== 2 || !OPENS_ITEMS.test(this.#feed.slice(-100))) return;
    this.#isInItems = true;
    this.#author ??= authorOf(parse(`${this.#feed}]}`)) ?? '';
  }

  #close(mark: string): void {
    if (this.#depth === 2) this.#isInItems = false;
    this.#keep(mark);
    if (--this.#depth !== 2 || !this.#isInItems) return;
    const item = parse(this.#item);
    this.#item = '';
    const id = textOf(item.id) ?? '';
    // Entries take text as XML has it.
    const [published, modified, title, author] = [
      item.date_published,
      item.date_modified,
      item.title,
      authorOf(item) ?? this.#author,
    ].map((value) => textOf(value)?.replaceAll('&', '&amp;'));
    const href = textOf(item.url) || (ABSOLUTE.test(id) ? id : (textOf(item.external_url) ?? ''));
    this.#entries.add(href, this.#url, 'page', { published, modified, title, author });
  }
}
