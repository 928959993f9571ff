// Plain text, Markdown and data. Such a file is its own text or its own Markdown, and only the other form is made.
import { decodeHTML } from 'entities/decode';
import { decodeBody } from '../../html/charset.ts';
import { scanHtml } from '../../html/scanner.ts';
import { flat } from '../../html/tree.ts';
import { bareLinks } from '../shared/bare-links.ts';
import { escapeHtml } from '../shared/markup.ts';
import { MAX_CHARACTERS, type Meter } from '../shared/meter.ts';
import { propertyOf, type Reading, shownProperty } from '../shared/reading.ts';
import { frontMatterOf } from './front-matter.ts';
import { markdownHtml, surveyFile } from './markdown-html.ts';
import { markdownPieces, textPieces } from './pieces.ts';

const MAX_TITLE_LENGTH = 120;
const TOO_LONG = `only the first ${MAX_CHARACTERS.toLocaleString('en')} characters of the file were read`;
/** Indents and aligned columns, which only a block of code keeps. */
const LAID_OUT = /\S {3,}\S|\S\t|\n(?: {2}|\t)/;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with ESC.
const COLOUR_CODE = /\x1b\[[\d;]{0,30}m/g;

function textOf(body: Uint8Array, encoding: string): { text: string; problems: string[] } {
  // No unit of a string takes more than three bytes.
  const start = body.subarray(0, 3 * MAX_CHARACTERS + 4);
  const whole = decodeBody(start, encoding);
  const text = whole
    .slice(0, MAX_CHARACTERS)
    .toWellFormed()
    .replace(/\r\n?|\v/g, '\n')
    .replace(COLOUR_CODE, '')
    .replace(/[^\P{Cc}\t\n\f\x80-\x9f]|[\ufdd0-\ufdd2]/gu, '');
  const problems = whole.length > MAX_CHARACTERS ? [TOO_LONG] : [];
  if (text.includes('\ufffd')) problems.push(`the file has characters that are lost, or are not valid in ${encoding}`);
  return { text: text.trimEnd(), problems };
}

async function blocksOf(pieces: Iterable<string>, meter: Meter, toHtml: (piece: string) => string): Promise<string[]> {
  const blocks: string[] = [];
  let length = 0;
  for (const piece of pieces) {
    blocks.push(flat(toHtml(piece)));
    length += (blocks.at(-1) as string).length;
    meter.add(40 * piece.length);
    if (meter.isPauseDue) await meter.pause();
    if (length > 2 * MAX_CHARACTERS || meter.isSpent) return [...blocks, ''];
  }
  return blocks;
}

/** `blocksOf` ends its result with an empty block where it had to stop. */
const cutShort = (blocks: string[], form: string): string[] =>
  blocks.at(-1) === '' && blocks.length > 1 ? [`the file has so much markup that its ${form} is cut short`] : [];

function firstLine(text: string): string | null {
  const [line = ''] = text.slice(0, 2000).trimStart().split('\n', 1);
  return line.trim().length <= MAX_TITLE_LENGTH ? propertyOf(line) : null;
}

export async function readPlainText(body: Uint8Array, encoding: string, meter: Meter): Promise<Reading> {
  const { text, problems } = textOf(body, encoding);
  const links = new Set<string>();
  const blocks = await blocksOf(textPieces(text), meter, (piece) => {
    for (const link of bareLinks(piece)) links.add(link);
    const paragraphs = piece
      .split(/\n[ \t\f]{0,100}\n/)
      .map((lines) => escapeHtml(lines.replace(/^\n+/, '').trimEnd()));
    return paragraphs
      .map((lines) => (LAID_OUT.test(lines) ? `<pre>${lines}</pre>` : `<p>${lines.replaceAll('\n', '<br>')}`))
      .join('');
  });
  return {
    metadata: { title: firstLine(text) },
    text,
    blocks,
    links: [...links],
    problems: [...problems, ...cutShort(blocks, 'Markdown')],
  };
}

/** JSON, XML, CSV and the like. Their Markdown is one block of code, and their addresses are data and not links. */
export function readData(body: Uint8Array, encoding: string, language: string): Reading {
  const { text, problems } = textOf(body, encoding);
  let fence = '```';
  for (const [ticks] of text.matchAll(/`{3,}/g)) if (ticks.length >= fence.length) fence = `${ticks}\``;
  return {
    metadata: {},
    text,
    markdown: text && `${fence}${language}\n${text}\n${fence}`,
    blocks: [],
    links: [],
    problems,
  };
}

/** One of a lower level counts only if it opens the file. */
function firstHeading(html: string): string | null {
  const [first, second] = html.matchAll(/<h([12])[ >].{0,8000}?<\/h\1>/gs).take(2);
  const wordsOf = (heading?: RegExpExecArray | null): string | null =>
    shownProperty(decodeHTML(heading?.[0].replace(/<[^<>]*>/g, '') ?? ''));
  if (!first) return wordsOf(/^\s*<h([3-6])[ >].{0,8000}?<\/h\1>/s.exec(html));
  // After a heading that is only a logo, one of the second level names a section.
  return wordsOf(first) ?? (second?.[1] === '1' ? wordsOf(second) : null);
}

export async function readMarkdown(body: Uint8Array, encoding: string, meter: Meter): Promise<Reading> {
  const { text, problems } = textOf(body, encoding);
  const { length, metadata } = frontMatterOf(text);
  const source = text.slice(length);
  const file = surveyFile(source);
  const links = new Set<string>();
  const blocks = await blocksOf(markdownPieces(source), meter, (piece) => {
    const html = markdownHtml(piece, file);
    for (const link of scanHtml(Buffer.from(html), 'utf-8', false).links) links.add(link);
    return html || ' ';
  });
  metadata.title ??= firstHeading(blocks[0] ?? '');
  return { metadata, markdown: text, blocks, links: [...links], problems: [...problems, ...cutShort(blocks, 'text')] };
}
