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

/** Each piece is parsed in one step. Markdown's worst cases take time by the square of its length. */
const PIECE_LENGTH = 16_000;
const MAX_TITLE_LENGTH = 120;
const TOO_LONG = `only the first ${MAX_CHARACTERS.toLocaleString('en')} characters of the file were read`;
const FENCE = /^ {0,3}(?:`{3,9}|~{3,9})/gm;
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
    .replace(/\r\n?/g, '\n')
    .replace(COLOUR_CODE, '')
    .replace(/[\0\ufdd0-\ufdd2]/g, '');
  const problems = whole.length > MAX_CHARACTERS ? [TOO_LONG] : [];
  if (text.includes('\ufffd')) problems.push(`the file has characters that are lost, or are not valid in ${encoding}`);
  return { text: text.trimEnd(), problems };
}

/** Each ends at a blank line if it has one, or else at the end of a line. */
function* piecesOf(text: string): Generator<string> {
  for (let at = 0; at < text.length; ) {
    const piece = text.slice(at, at + PIECE_LENGTH);
    const ends = at + PIECE_LENGTH < text.length ? ['\n\n', '\n', ' '].map((end) => piece.lastIndexOf(end)) : [];
    const length = (ends.find((end) => end > PIECE_LENGTH / 4) ?? piece.length - 1) + 1;
    yield piece.slice(0, length);
    at += length;
  }
}

async function blocksOf(text: string, meter: Meter, toHtml: (piece: string) => string): Promise<string[]> {
  const blocks: string[] = [];
  let length = 0;
  for (const piece of piecesOf(text)) {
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
  const blocks = await blocksOf(text, meter, (piece) => {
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
  const [heading = ''] = /^\s*<h([3-6])[ >].{0,1000}?<\/h\1>/s.exec(html) ?? [];
  const [main = heading] = /<h([12])[ >].{0,1000}?<\/h\1>/s.exec(html) ?? [];
  return shownProperty(decodeHTML(main.replace(/<[^<>]*>/g, '')));
}

export async function readMarkdown(body: Uint8Array, encoding: string, meter: Meter): Promise<Reading> {
  const { text, problems } = textOf(body, encoding);
  const { length, metadata } = frontMatterOf(text);
  const source = text.slice(length);
  const file = surveyFile(source);
  const links = new Set<string>();
  let openFence = '';
  const blocks = await blocksOf(source, meter, (piece) => {
    const whole = openFence ? `${openFence}\n${piece}` : piece;
    for (const [found] of piece.matchAll(FENCE)) {
      const fence = found.trim();
      openFence = openFence === '' ? fence : fence.startsWith(openFence) ? '' : openFence;
    }
    const html = markdownHtml(whole, file);
    for (const link of scanHtml(Buffer.from(html), 'utf-8', false).links) links.add(link);
    return html || ' ';
  });
  metadata.title ??= firstHeading(blocks[0] ?? '');
  return { metadata, markdown: text, blocks, links: [...links], problems: [...problems, ...cutShort(blocks, 'text')] };
}
