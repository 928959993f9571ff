// What text and Markdown are both written from.

/** A run of text with its links and emphasis, in both forms. In each, a line break is a plain `\n`. */
export interface Inline {
  text: string;
  markdown: string;
}

export type Block =
  | ({ kind: 'paragraph' } & Inline)
  | ({ kind: 'heading'; level: number } & Inline)
  | { kind: 'code'; language: string; code: string }
  | { kind: 'formula'; tex: string }
  /** `alert` is the kind of a note or warning that has no title of its own. */
  | { kind: 'quote'; alert: string | null; blocks: Block[] }
  | { kind: 'list'; start: number | null; items: Block[][] }
  | { kind: 'table'; rows: Block[][][]; hasOnlyRowHeaders: boolean }
  | { kind: 'rule' };
