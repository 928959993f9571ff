import { ABSOLUTE, type Entries, MAX_FIELD_LENGTH } from './entries.ts';

/** A text sitemap: one absolute URL on each line. */
export class TextList {
  readonly #entries: Entries;
  readonly #url: string;
  #held = '';

  constructor(entries: Entries, url: string) {
    this.#entries = entries;
    this.#url = url;
  }

  write(block: string, isLast: boolean): void {
    const lines = (this.#held + block).split(/[\r\n]+/);
    this.#held = isLast ? '' : (lines.pop() ?? '').trimStart().slice(0, MAX_FIELD_LENGTH);
    for (const line of lines) {
      if (ABSOLUTE.test(line) && line.length < MAX_FIELD_LENGTH) this.#entries.add(line, this.#url, 'page');
    }
  }
}
