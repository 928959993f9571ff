// The parts of a page that its outline records.
import { HEADING, NOT_OWN } from './zones.ts';

/** Where something is on the page. */
export type Place = {
  zone: number;
  /** The index of its block. */
  block: number;
};

export const LABEL_LENGTH = 40;

export type Link = Place & {
  href: string;
  rel: string;
  /** Its classes, in lower case. */
  names: string;
  /** The start of its text, up to `LABEL_LENGTH`. */
  label: string;
  weight: number;
};

/** A block with this much text outside links is a paragraph, and no byline. */
const PARAGRAPH_WEIGHT = 80;

/** A run of text with no break in it, such as a paragraph or a heading. */
export type Block = {
  zone: number;
  weight: number;
  linkWeight: number;
  /** Its heaviest link. */
  link: Link | null;
  /** Kept only where the block is short enough to be a byline or a date. */
  text: string;
};

export const isOwnParagraph = ({ zone, weight, linkWeight }: Block): boolean =>
  !(zone & (NOT_OWN | HEADING)) && weight - linkWeight >= PARAGRAPH_WEIGHT;

/** An element that says what its text is. */
export type Mark = Place & {
  kind: 'h1' | 'headline' | 'time' | 'date' | 'published' | 'author' | 'authorName' | 'byline';
  text: string;
  /** Its `datetime` or `content`, or else its text. */
  value: string;
  /** Its classes and `itemprop`, in lower case. */
  names: string;
  isLinked: boolean;
};

/** The least element around a time that also holds a link that stands alone. `to` is past the last link. */
export type Teaser = { from: number; to: number; times: Mark[] };

/** All that the survey needs of a page. No string in it keeps the page alive. */
export type Outline = {
  title: string;
  language: string;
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
