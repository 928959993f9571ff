// Cuts a text into pieces that are each parsed in one step. Markdown's worst cases take time by the square of its length.
import { Lexer, type Token } from 'marked';
import { isTractable } from './markdown-html.ts';

const PIECE_LENGTH = 16_000;
const MAX_HEADER_LENGTH = 2000;
const FENCE = /^( {0,8}(?:(?:[-*+]|\d{1,9}[.)]) )?)(`{3,99}|~{3,99})(.*)/gm;

/** It ends at a blank line if it has one, or else at the end of a line. */
function pieceAt(text: string, at: number): string {
  const piece = text.slice(at, at + PIECE_LENGTH);
  const ends = at + PIECE_LENGTH < text.length ? ['\n\n', '\n', ' '].map((end) => piece.lastIndexOf(end)) : [];
  return piece.slice(0, (ends.find((end) => end > PIECE_LENGTH / 4) ?? piece.length - 1) + 1);
}

export function* textPieces(text: string): Generator<string> {
  for (let at = 0; at < text.length; ) {
    const piece = pieceAt(text, at);
    yield piece;
    at += piece.length;
  }
}

function lastBlockOf(piece: string): Token | undefined {
  if (!isTractable(piece)) return undefined;
  try {
    return new Lexer({ gfm: true }).blockTokens(piece, []).findLast(({ type }) => type !== 'space');
  } catch {
    // Blocks can be nested until the parser's stack runs out.
    return undefined;
  }
}

/** The fence of the code that is still open at the end of `text`. */
function openFenceOf(text: string): string | undefined {
  let open: { fence: string; column: number } | undefined;
  for (const [, indent = '', fence = '', rest = ''] of text.matchAll(FENCE)) {
    if (!open) open = rest.includes('`') ? undefined : { fence, column: indent.length };
    else if (fence.startsWith(open.fence) && `${indent}${rest}`.trim() === '' && indent.length < open.column + 4)
      open = undefined;
  }
  return open?.fence;
}

/** Where the last block starts. Of a list that fills the piece, that is its last item. */
function startOf(block: Token, piece: string): number {
  const start = piece.lastIndexOf(block.raw.trimEnd());
  return start < 2 && block.type === 'list' ? startOf(block.items.at(-1), piece) : start;
}

/** What the next piece must start with, where one block fills a whole piece and goes on. */
function openingOf({ type, raw }: Pick<Token, 'type' | 'raw'>, isAtBlankLine: boolean): string {
  const fence = ['code', 'list'].includes(type) ? openFenceOf(raw) : undefined;
  if (fence) return `${type === 'list' ? '- ' : ''}${fence}\n`;
  const [first = '', ...rest] = raw.trimEnd().split('\n');
  if (type === 'html') return first.trimStart().startsWith('<!--') && !raw.includes('-->') ? '<!--' : '';
  const header = `${first}\n${rest[0]}\n`;
  return type === 'table' && !isAtBlankLine && header.length < MAX_HEADER_LENGTH ? header : '';
}

/** A piece's last block may go on, so it starts the next piece. */
export function* markdownPieces(source: string): Generator<string> {
  let opening = '';
  for (let at = 0; at < source.length; ) {
    const piece = opening + pieceAt(source, at);
    const end = at + piece.length - opening.length;
    const block = end < source.length ? lastBlockOf(piece) : undefined;
    const start = block ? startOf(block, piece) : 0;
    const isHeldBack = start > opening.length;
    at = isHeldBack ? end - (piece.length - start) : end;
    // A piece that cannot be parsed counts as code, so that a fence left open in it is still carried over.
    const last = block ?? { type: 'code', raw: piece };
    opening = end < source.length && !isHeldBack ? openingOf(last, source[end] === '\n') : '';
    yield isHeldBack ? piece.slice(0, start) : opening === '<!--' ? `${piece}-->` : piece;
  }
}
