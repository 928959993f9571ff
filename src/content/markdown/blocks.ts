// Reads back the Markdown that Skein writes, whose headings start with `#` and whose code is always fenced.
import { decodeHTMLStrict } from 'entities';

export interface Block {
  kind: 'heading' | 'code' | 'formula' | 'table' | 'line';
  lines: string[];
  /** The line breaks between it and the block before. */
  gap: string;
}

/** Each may stand within lists and quotes. */
const FENCE = /^[ >\d.)-]*(`{3,}(?=[^`]*$)|\$\$$)/;
const TABLE_ROW = /^[ >\d.)-]*\| /;
const MAX_FORMULA_LINES = 200;
const HEADING = /^#{1,6} /;

/** An escaped character, a span of code, or the address of a link or an image. */
export const INLINE = /\\[\s\S]|(?<!(?<!\\)`)(`+)(?!`)(.*?)(?<!`)\1(?!`)|\]\(([^\s()]*)\)/g;
const MARKS = new RegExp(`${INLINE.source}|!?\\[|\\*+|~~|</?(?:sub|sup|br|kbd)>|&#?\\w+;`, 'g');

/** What stands before each later line of a block whose first line starts with `prefix`. */
const marginOf = (prefix: string): string => prefix.replace(/[^>]/g, ' ');

/** The line that would end the code or formula which `line` begins. */
export function closingOf(line: string): string | undefined {
  const [opening, fence] = FENCE.exec(line) ?? [];
  return fence && marginOf((opening as string).slice(0, -fence.length)) + fence;
}

/** A paragraph may be `$$` too, as a price range is. A formula is short, and has no blank line. */
function indexOfClosing(lines: string[], closing: string, from: number): number {
  if (!closing.endsWith('$')) return lines.indexOf(closing, from);
  const following = lines.slice(from, from + MAX_FORMULA_LINES);
  const at = following.findIndex((line) => line === closing || /^[ >]*$/.test(line));
  return following[at] === closing ? from + at : -1;
}

/** The blocks' gaps and lines, joined, are the text without the line breaks at its end. */
export function* blocksOf(markdown: string): Generator<Block> {
  const lines = markdown.split('\n');
  let gap = '';
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as string;
    const start = at++;
    if (line === '') {
      gap += '\n';
      continue;
    }
    const closing = closingOf(line);
    const end = closing === undefined ? -1 : indexOfClosing(lines, closing, at);
    let kind: Block['kind'] = HEADING.test(line) ? 'heading' : 'line';
    if (end >= 0) [kind, at] = [closing?.endsWith('$') ? 'formula' : 'code', end + 1];
    else if (TABLE_ROW.test(line)) {
      kind = 'table';
      while (TABLE_ROW.test(lines[at] ?? '')) at++;
    }
    yield { kind, lines: lines.slice(start, at), gap };
    gap = '\n';
  }
}

/** One line of Markdown without its marks. */
export function plainText(line: string): string {
  const unmarked = line.replace(MARKS, (mark, _, code?: string) => {
    if (code !== undefined) return code.trim();
    return mark[0] === '\\' ? mark.slice(1) : mark[0] === '&' ? decodeHTMLStrict(mark) : '';
  });
  return unmarked.replace(/\s+/g, ' ').trim();
}

/** The level of the heading that this line is, and its text. */
export function headingOf(line: string): { level: number; text: string } {
  const level = line.indexOf(' ');
  return { level, text: plainText(line.slice(level)) };
}
