// Finds the headers and footers that a document repeats on its pages.
import type { MarginRow } from './margin-rows.ts';
import type { Line } from './run.ts';

export class RunningHeads {
  readonly #counts = new Map<string, number>();
  readonly #shown = new Set<string>();
  /** For each label, its latest wording, how many it has had, and whether one came back after another. */
  readonly #values = new Map<string, { latest: string; count: number; hasReturned: boolean }>();
  #textBefore = '';

  count(rows: readonly MarginRow[]): void {
    for (const { wording, numberings, words, longNumbers, label = wording } of rows) {
      const { latest = wording, count = 0, hasReturned = false } = this.#values.get(label) ?? {};
      const isNew = !this.#counts.has(wording);
      this.#values.set(label, {
        latest: wording,
        count: count + Number(isNew),
        hasReturned: hasReturned || (!isNew && latest !== wording),
      });
      const ofNumbers = longNumbers.flatMap(({ word, key }) => [word, key]);
      for (const key of new Set([wording, label, ...numberings, ...words, ...ofNumbers]))
        this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    }
  }

  /** Of a page's rows, the lines to leave out. Words that are repeated with no page number are kept the first time. */
  unwanted(rows: readonly MarginRow[], lines: readonly Line[], pageCount: number): Set<Line> {
    const inMargins = new Set(rows.flatMap((row) => row.lines));
    const text = lines.flatMap((line) => (inMargins.has(line) ? [] : line.text.toLowerCase())).join(' ');
    // A header names the document or a section. One with words of its own is data, as on a batch of numbered invoices.
    const isKnown = (word: string): boolean =>
      (this.#counts.get(word) ?? 0) > 1 || text.includes(word) || this.#textBefore.includes(word);
    const isRepeated = (key: string): boolean => (this.#counts.get(key) ?? 0) >= (pageCount > 3 ? 3 : 2);
    const repeated = rows.filter(({ wording, numberings, words, longNumbers, label = wording }) => {
      const wasShown = this.#shown.has(wording);
      if (isRepeated(wording) && !this.#isData(label)) this.#shown.add(wording);
      const hasOwnNumber = longNumbers.some(({ word, key }) => !isRepeated(key) && !isKnown(word));
      return wasShown || (numberings.some(isRepeated) && words.every(isKnown) && !hasOwnNumber);
    });
    this.#textBefore = text;
    return new Set(repeated.flatMap(({ lines }) => lines));
  }

  /** A total may be the same on some statements. A chapter's number changes seldom, and never comes back. */
  #isData(label: string): boolean {
    const { count = 0, hasReturned = false } = this.#values.get(label) ?? {};
    return hasReturned || count > Math.max(1, (this.#counts.get(label) ?? 0) / 2);
  }
}
