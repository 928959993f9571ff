import { HtmlParser } from './parser.ts';
import { TooLargeError } from './tree.ts';
import type { Document } from './tree-builder.ts';

export interface Part extends Document {
  /** Whether it is the page's only part. */
  isWhole: boolean;
}

/** One parse for all who read a page. Nothing is parsed until it is asked for. */
export class ParsedPage {
  readonly html: string;
  /** For `PageMemo` alone. */
  readonly memos = new Map<object, unknown>();
  /** Kept only where the page fits one tree. */
  #whole: Part | undefined;

  constructor(html: string) {
    this.html = html;
  }

  static of(page: string | ParsedPage): ParsedPage {
    return typeof page === 'string' ? new ParsedPage(page) : page;
  }

  /** The page as one tree, which must not be changed. Throws a `TooLargeError` if it has several parts. */
  whole(): Document {
    const [first] = this.parts();
    if (!first?.isWhole) throw new TooLargeError('the page is too large to be held as one tree');
    return first;
  }

  /** The page's parts in turn, which must not be changed. All but the largest pages have one. */
  *parts(): Generator<Part, void> {
    if (this.#whole) return yield this.#whole;
    const parser = new HtmlParser(this.html);
    let isFirst = true;
    do {
      const part: Part = { ...parser.nextPart(), isWhole: isFirst && parser.isDone };
      if (part.isWhole) this.#whole = part;
      isFirst = false;
      yield part;
    } while (!parser.isDone);
  }

  /** Like `parts`, for a reader that changes them. Whoever comes later gets a new parse. */
  *takeParts(): Generator<Part, void> {
    for (const part of this.parts()) {
      this.#whole = undefined;
      yield part;
    }
  }
}

/**
 * What a reader keeps with a page for a later call. The values of a `WeakMap` outlive V8's quick collections, and with
 * them would the whole text of each page that they hold a slice of.
 */
export class PageMemo<Value> {
  get(page: ParsedPage): Value | undefined {
    return page.memos.get(this) as Value | undefined;
  }

  set(page: ParsedPage, value: Value | undefined): void {
    page.memos.set(this, value);
  }
}
