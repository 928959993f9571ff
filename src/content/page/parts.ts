// The parts of a page that its outline records.
import { tidy } from './text.ts';
import { HEADING, NOT_OWN } from './zones.ts';

/** Where something is on the page. */
export type Place = {
  zone: number;
  /** The index of its block. */
  block: number;
};

export const LABEL_LENGTH = 40;
/** A link with this much text may be a teaser's headline, although it is in no heading. */
export const TEASER_LINK_WEIGHT = 20;

/** An `aria-label` this long says more than the link's text. */
const MIN_ARIA_LABEL = 20;
const MAX_LINE_WEIGHT = 140;
const START_LENGTH = 300;
const END_LENGTH = 60;
/** A block with this much text outside links is a paragraph, and no byline. */
const PARAGRAPH_WEIGHT = 80;

/** Stands where one element's text meets another's with no space. Like the next, it keeps a string to one byte a character. */
export const SEAM = '\x1f';
/** Stands for `br`, and is white space. */
export const LINE_BREAK = '\v';
const FIELD_BREAK = new RegExp(
  String.raw`(?<=\p{L}${SEAM}?,)${SEAM}(?=\d)|(?<=[\p{L}\d])${SEAM}(?=\d|\p{Lu}\P{Lu}|@\w+(?![\w.]))|(?<=\d)${SEAM}(?=\p{L}{3})|${LINE_BREAK}`,
  'gu',
);

export const withBars = (raw: string): string =>
  raw.includes(SEAM) || raw.includes(LINE_BREAK) ? raw.replace(FIELD_BREAK, ' | ').replaceAll(SEAM, '') : raw;

// The text of few links and blocks is ever read, so it is tidied only then.

export class Link implements Place {
  readonly href: string;
  readonly rel: string;
  /** Its classes, in lower case. */
  readonly names: string;
  zone: number;
  block: number;
  weight = 0;
  #raw: string;
  #label: string | undefined;

  constructor(href: string, rel: string, names: string, ariaLabel: string | undefined, zone: number, block: number) {
    this.href = href;
    this.rel = rel;
    this.names = names;
    this.zone = zone;
    this.block = block;
    this.#raw = ariaLabel !== undefined && ariaLabel.length >= MIN_ARIA_LABEL ? ariaLabel : '';
  }

  /** The start of its text, up to `LABEL_LENGTH`. */
  get label(): string {
    this.#label ??= tidy(this.#raw.trimStart(), LABEL_LENGTH);
    return this.#label;
  }

  add(text: string, weight: number): void {
    if (this.weight < 2 * LABEL_LENGTH) this.#raw += text;
    this.weight += weight;
  }
}

/** A run of text with no break in it, such as a paragraph or a heading. */
export class Block {
  zone = 0;
  weight = 0;
  linkWeight = 0;
  /** Its heaviest link. */
  link: Link | null = null;
  #raw = '';
  #start: string | undefined;
  #line: string | undefined;
  #isInWord = false;
  #previousPiece = '';
  #lastPiece = '';

  /** Its first few sentences. */
  get start(): string {
    this.#start ??= tidy(this.#raw.replaceAll(SEAM, '').trimStart(), START_LENGTH);
    return this.#start;
  }

  /** Like `start`, with a bar between fields that only styles or a line break set apart. */
  get line(): string {
    this.#line ??= tidy(withBars(this.#raw.trimStart()), START_LENGTH);
    return this.#line;
  }

  /** Its last few words. */
  get end(): string {
    return tidy((this.#previousPiece + this.#lastPiece).trimEnd().slice(-END_LENGTH));
  }

  /** Whether it could be a byline or a date. */
  get isShort(): boolean {
    return this.weight <= MAX_LINE_WEIGHT;
  }

  get hasDigit(): boolean {
    return /\d/.test(this.#raw);
  }

  /** Empty unless the block is short. */
  get text(): string {
    return this.isShort ? this.start : '';
  }

  add(text: string, weight: number): void {
    if (this.weight + weight > 0 && this.weight < START_LENGTH && this.#raw.length < 2000) {
      this.#raw += this.#isInWord && text.charCodeAt(0) > 32 ? SEAM + text : text;
      this.#isInWord = text.charCodeAt(text.length - 1) > 32;
    }
    if (weight === 0) return;
    this.#previousPiece = this.#lastPiece;
    this.#lastPiece = text;
    this.weight += weight;
  }
}

export const isOwnParagraph = ({ zone, weight, linkWeight }: Pick<Block, 'zone' | 'weight' | 'linkWeight'>): boolean =>
  !(zone & (NOT_OWN | HEADING)) && weight - linkWeight >= PARAGRAPH_WEIGHT;

/** The first heading of the page's own content, unless a paragraph comes before it. */
export function openingHeading(blocks: Block[]): Block | undefined {
  const first = blocks.find((block) => isOwnParagraph(block) || (block.zone & (HEADING | NOT_OWN)) === HEADING);
  return first && first.zone & HEADING ? first : undefined;
}

/** An element that says what its text is. */
export type Mark = Place & {
  /** A `title` is the line in which a generator names the page. */
  kind: 'h1' | 'title' | 'headline' | 'time' | 'date' | 'published' | 'author' | 'authorName' | 'byline' | 'bio';
  text: string;
  /** Its `datetime` or `content`, or else its text. */
  value: string;
  /** Its classes and `itemprop`, in lower case. */
  names: string;
  isLinked: boolean;
};

export const isTime = ({ kind }: Mark): boolean => kind === 'time' || kind === 'published' || kind === 'date';

/** The least element around a time that also holds a link that stands alone. `from` and `to` are indexes of links, the second past the last. */
export type Teaser = { from: number; to: number; times: Mark[]; blocks: { from: number; to: number } };

/** All that classification and metadata need of a page. */
export type Outline = {
  title: string;
  language: string;
  /** Whether its body has the class that WordPress gives to a post's own page. */
  isSinglePost: boolean;
  /** Whether it has the form that WordPress shows in place of a post with a password. */
  asksForPassword: boolean;
  /** Whether its microdata says that it is not free. */
  isPaid: boolean;
  base: string | null;
  /** By `name`, `property` or `http-equiv`, in lower case. */
  metas: Map<string, string>;
  related: { rel: string; type: string; href: string; title: string }[];
  jsonLd: string[];
  itemTypes: string[];
  links: Link[];
  blocks: Block[];
  marks: Mark[];
  teasers: Teaser[];
  /** The blocks of each `article` element, inner ones first. */
  articles: { from: number; to: number }[];
};

/** The blocks of the innermost `article` element that holds the block `at`. */
export const articleAround = ({ articles }: Outline, at: number): Outline['articles'][number] | undefined =>
  articles.find(({ from, to }) => from <= at && at < to);

export const isHeadingMark = ({ kind }: Mark): boolean => kind === 'h1' || kind === 'title' || kind === 'headline';
