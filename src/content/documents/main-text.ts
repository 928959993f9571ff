// What a schedule compares of a page: its title, the text of its main content, and the fields that the user selects.
import { createHash } from 'node:crypto';
import type { Extracted, ExtractOptions } from '../extract/extract.ts';
import type { Document } from './document.ts';
import { FileDocument } from './file-document.ts';
import type { HollowKind } from './hollow.ts';
import { HtmlDocument } from './html.ts';

const HASH_LENGTH = 22;

export interface MainText {
  title: string;
  text: string;
  fields: Extracted['fields'];
  publishedAt: number | null;
  /** Part of a file was not read. */
  isPartial?: boolean;
}

/** `extracted` is what has been extracted from the document with these options already, if anything has. */
export function mainTextOf(document: Document, { select, extract }: ExtractOptions, extracted?: Extracted): MainText {
  const { article, fields } = extracted?.article ? extracted : document.extract({ select, extract: extract || true });
  const publishedAt = article?.publishedAt ? Date.parse(article.publishedAt) : null;
  // A file's title is not shown in it, and is often the name under which it was last saved.
  if (document instanceof FileDocument)
    return { title: '', text: document.text, fields: undefined, publishedAt, isPartial: document.problem !== null };
  return { title: article?.title ?? '', text: article?.text ?? '', fields, publishedAt };
}

/** Ask before `mainTextOf`, which gives up the parse. */
export function hollowKindOf(document: Document | undefined, isShell: boolean): HollowKind | undefined {
  if (isShell) return 'shell';
  const kind = document instanceof HtmlDocument ? document.placeholder?.kind : undefined;
  return kind === 'not-found' || kind === 'password' ? 'empty' : kind;
}

/** Whole lines, some at a time, since a copy of the longest text would not fit an isolate's memory. */
const SOME_LINES = /[\s\S]{1,65536}.*/g;

/** Markup decides where spaces fall, so they do not count. */
const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');
/** The borders of a table's cells and the indents of code do count. */
const withoutLooseSpaces = (text: string): string => text.replace(/(?<=\n)( +)(?=\S)|[^\S\t]/g, '$1');

function hashOfLines(text: string, edit: (lines: string) => string, length: number): string {
  const hash = createHash('sha256');
  for (const [lines] of text.matchAll(SOME_LINES)) hash.update(edit(lines));
  return hash.digest('base64url').slice(0, length);
}

export function hashOfWords(text: string, length = HASH_LENGTH): string {
  return hashOfLines(text, withoutSpaces, length);
}

/** As in "3 hours ago", "3h ago", "just now" and "vor 3 Stunden". */
const AGE =
  /\b(?:\d+|an?) (?:second|minute|min|hour|day|week|month|year)s? ago\b|\b\d+ ?(?:[smhdwy]|secs?|hrs?|mo) ago\b|\b(?:just now|gerade eben|(?:a few seconds|moments) ago)\b|\b(?:vor|il y a|hace|há) (?:\d+|eine[mr]|une?|una|uma?) (?:sekunde|seconde|segundo|minut[eo]|stunde|heure|hora|tage?|jour|d[ií]a|woche|semaine|semana|monate?|mois|m[eê]s|mese|jahre?|an|a[ñn]o)[ns]?\b(?! d[e'’])/gi;
const ENDS_SENTENCE = /\p{L}[.!?]\P{L}?$/u;
const MAX_DATELINE_LENGTH = 100;

/** The age of a post or a comment grows without any edit. A sentence that states one is left as it is. */
const withoutAges = (text: string): string =>
  text.replace(/^.*$/gm, (line) =>
    line.length > MAX_DATELINE_LENGTH || ENDS_SENTENCE.test(line) ? line : line.replace(AGE, ''),
  );

export function storyHashOf(text: string): string {
  return hashOfLines(text, (lines) => withoutSpaces(withoutAges(lines)), HASH_LENGTH);
}

/** Undefined where text is missing, since two such pages may differ in any way. */
export function contentHashOf({ title, text, fields, isPartial }: MainText): string | undefined {
  if (text === '' || isPartial) return undefined;
  const ofText = hashOfLines(text, (lines) => withoutLooseSpaces(withoutAges(lines)), HASH_LENGTH);
  return hashOfWords(`${ofText}${title}${JSON.stringify(fields ?? {})}`);
}
