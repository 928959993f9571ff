// Pages as text for a language model: the files of llmstxt.org, and chunks for an embedding pipeline.
import { createHash } from 'node:crypto';
import { escapeLineStarts, escapeText } from '../content/extract/convert/escape.ts';
import { blocksOf, headingOf, plainText } from '../content/markdown/blocks.ts';
import { type Chunk, chunksOf } from '../content/markdown/chunks.ts';
import type { PageRecord } from '../protocol/views.ts';

const TITLE_CHARS = 300;
const SUMMARY_CHARS = 200;
const NOTE_CHARS = 500;
/** A shorter paragraph is more likely a date, a byline or a label. */
const LEAST_SUMMARY_CHARS = 30;
const SEARCHED_CHARS = 20_000;

/** What was crawled. `url` is the first seed. */
export interface Site {
  url: string;
  seeds: number;
  name?: string | null;
}

function shortened(text: string, maxChars: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (line.length <= maxChars) return line;
  const start = line.slice(0, maxChars - 1);
  return `${start.replace(/ \S{0,30}$|[\ud800-\udbff]$/, '')}…`;
}

const titleOf = ({ article, title, url }: PageRecord): string => shortened(article?.title || title || url, TITLE_CHARS);
const addressOf = (url: string): string =>
  url.replace(/[\s()<>\\`]/g, (mark) => `%${Buffer.from(mark).toString('hex').toUpperCase()}`);

/** The start of the page's first paragraph. */
function summaryOf({ article }: PageRecord): string | undefined {
  for (const { kind, lines } of blocksOf(article?.markdown?.slice(0, SEARCHED_CHARS) ?? '')) {
    if (kind !== 'line' || /^(?:[ >]|- |\d+[.)] |!\[|```)/.test(lines[0] as string)) continue;
    const text = plainText(lines[0] as string);
    if (text.length >= LEAST_SUMMARY_CHARS) return escapeText(shortened(text, SUMMARY_CHARS));
  }
  return undefined;
}

/** `first` is the export's first page. It speaks for the site only if it is the only seed. */
export function llmsHead({ url, seeds, name }: Site, first: PageRecord | undefined, isIndex: boolean): string {
  const home = seeds === 1 && first?.depth === 0 ? first : undefined;
  const hosts = new URL(url).host + (seeds > 1 ? ` and ${seeds - 1} more` : '');
  const title = escapeText(shortened(name || (home && (home.title || home.article?.title)) || hosts, TITLE_CHARS));
  const summary = (home && summaryOf(home)) ?? `The pages that were crawled from ${escapeText(hosts)}.`;
  return `# ${title}\n\n> ${escapeLineStarts(summary)}\n${isIndex ? '\n## Pages\n\n' : ''}`;
}

const noteOf = (note: string): string => `Note: ${escapeText(shortened(note, NOTE_CHARS))}`;

export function llmsLine(page: PageRecord): string {
  const about = [summaryOf(page), page.note && `(${noteOf(page.note)})`].filter(Boolean).join(' ');
  return `- [${escapeText(titleOf(page))}](${addressOf(page.url)})${about && `: ${about}`}\n`;
}

export function llmsSection(page: PageRecord): string {
  const markdown = page.article?.markdown?.trimEnd() ?? '';
  const title = titleOf(page);
  const [first = ''] = markdown.split('\n', 1);
  const repeatsTitle = first.startsWith('# ') && headingOf(first).text === title;
  const body = repeatsTitle ? markdown.slice(first.length).replace(/^\n+/, '') : markdown;
  const note = page.note ?? (markdown === '' && 'no text was extracted from this page');
  const notes = note ? `${noteOf(note)}\n` : '';
  return `\n---\n\n# ${escapeText(title)}\n\nSource: ${addressOf(page.url)}\n${notes}${body && `\n${body}\n`}`;
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A chunk's id follows from its page, its headings and its place under them, so an edit elsewhere leaves it alone. */
export function* chunkLines(page: PageRecord, maxChars: number): Generator<string> {
  const counts = new Map<string, number>();
  const title = titleOf(page);
  let index = 0;
  for (const { headings, text } of chunksOf(page.article?.markdown ?? '', maxChars)) {
    const path = digestOf(JSON.stringify(headings)).slice(0, 12);
    const place = counts.get(path) ?? 0;
    counts.set(path, place + 1);
    const id = `${page.id}-${path}-${place}`;
    const { url, note } = page;
    const chunk: Chunk = {
      id,
      pageId: page.id,
      url,
      title,
      headings,
      index: index++,
      text,
      hash: digestOf(text),
      note,
    };
    yield `${JSON.stringify(chunk)}\n`;
  }
}
