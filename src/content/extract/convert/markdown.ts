import type { Block } from './blocks.ts';
import { codeSpan, escapeLineStarts, escapePipes, fenceFor, inertTex } from './escape.ts';

/** Indenting lengthens each line at each level, so longer code leaves its list or quote. */
const MAX_INDENTED_LINES = 20_000;

/** What starts each line within lists and quotes, and each blank line. Both begin with the line break. */
interface Margin {
  line: string;
  blank: string;
}

const NO_MARGIN: Margin = { line: '\n', blank: '\n' };

/** CommonMark, with GitHub's tables, alerts and formulas. */
export const toMarkdown = (blocks: Block[]): string => write(blocks, NO_MARGIN, false);

function write(blocks: Block[], margin: Margin, isItem: boolean): string {
  let markdown = '';
  let delimiter = '.';
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (block.kind === 'list') delimiter = delimiterAfter(blocks[at - 1], delimiter, block.start);
    const text = blockMarkdown(block, margin, delimiter);
    const isTight = isItem && block.kind === 'list' && (block.start ?? 1) === 1 && blocks[at - 1]?.kind === 'paragraph';
    markdown = markdown === '' ? text : markdown + (isTight ? '' : margin.blank) + margin.line + text;
  }
  return markdown;
}

/** Markdown counts on through two lists in a row, unless their numbers end in different signs. */
function delimiterAfter(previous: Block | undefined, last: string, start: number | null): string {
  if (previous?.kind !== 'list' || previous.start === null) return '.';
  if (start === previous.start + previous.items.length) return last;
  return last === '.' ? ')' : '.';
}

function indent(text: string, margin: Margin): string {
  if (margin === NO_MARGIN) return text;
  const lines = text.split('\n', MAX_INDENTED_LINES);
  if (lines.length === MAX_INDENTED_LINES) return `\n\n${text}`;
  return lines.reduce((all, line) => all + (line === '' ? margin.blank : margin.line) + line);
}

function blockMarkdown(block: Block, margin: Margin, delimiter: string): string {
  switch (block.kind) {
    case 'paragraph': {
      const lines = escapeLineStarts(block.markdown);
      return lines.includes('\n') ? indent(lines.replace(/(?<!\n)\n(?!\n)/g, '  \n'), margin) : lines;
    }
    case 'heading':
      return `${'#'.repeat(block.level)} ${block.markdown.replace(/(^| )(#+)$/, '$1\\$2')}`;
    case 'code': {
      const fence = fenceFor(block.code, 3);
      return indent(`${fence}${block.language}\n${block.code}\n${fence}`, margin);
    }
    case 'formula':
      return indent(`$$\n${inertTex(block.tex).replace(/^[#>+=*-]/, '{}$&')}\n$$`, margin);
    case 'quote': {
      const line = `${margin.line}> `;
      return `> ${block.alert ? `[!${block.alert}]${line}` : ''}${write(block.blocks, { line, blank: line }, false)}`;
    }
    case 'list':
      return list(block.start, delimiter, block.items, margin);
    case 'table':
      return indent(table(block.hasOnlyRowHeaders ? [[], ...block.rows] : block.rows), margin);
    case 'rule':
      return '***';
  }
}

function list(start: number | null, delimiter: string, items: Block[][], margin: Margin): string {
  let markdown = '';
  for (let at = 0; at < items.length; at++) {
    const marker = start === null ? '- ' : `${start + at}${delimiter} `;
    const inner = { line: margin.line + ' '.repeat(marker.length), blank: margin.blank };
    markdown += (at === 0 ? '' : margin.line) + marker + write(items[at] as Block[], inner, true);
  }
  return markdown;
}

function table(rows: Block[][][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const [header = [], ...rest] = rows.map((row) => row.map((cell) => escapePipes(cellLines(cell).join('<br>'))));
  const lines = [Array.from({ length: width }, (_, at) => header[at] ?? ''), Array(width).fill('---'), ...rest];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A cell can hold no blocks, so each becomes a line. */
function cellLines(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    switch (block.kind) {
      case 'paragraph':
      case 'heading':
        return block.markdown.replace(/\n+/g, '<br>');
      case 'code':
        return block.code.split('\n').map((line) => (line.trim() === '' ? '' : codeSpan(line.trimEnd())));
      case 'formula':
        return `$${inertTex(block.tex)}$`;
      case 'quote':
        return cellLines(block.blocks);
      case 'list':
        return block.items.map(
          (item, index) => `${block.start === null ? '-' : `${block.start + index}.`} ${cellLines(item).join('<br>')}`,
        );
      case 'table':
        return block.rows.map((row) => row.flatMap(cellLines).join(' '));
      default:
        return [];
    }
  });
}
