// Whether a page is a blog's index: entries that each have a linked headline and a date, and little text besides.
import { type Block, isOwnParagraph, isTime, type Link, type Mark, type Outline } from './parts.ts';
import { isTagLink } from './tags.ts';
import { findDate } from './written-dates.ts';
import { FOREIGN, HEADING } from './zones.ts';

const MIN_ENTRIES = 3;
const MAX_BLOCKS_ABOVE = 2;
const MIN_HEADLINE_WEIGHT = 12;
/** More text than this above the entries is a story, which they only follow. */
const MAX_INTRODUCTION = 300;

/** `from` is the block of its headline or of its date, whichever comes first. */
type Entry = { headline: Link; from: number };

const textIn = (blocks: Block[]): number =>
  blocks.reduce((sum, { zone, weight, linkWeight }) => sum + (zone & FOREIGN ? 0 : weight - linkWeight), 0);

const isHeadline = ({ link, zone, isShort }: Block): boolean =>
  link !== null &&
  isShort &&
  !(zone & FOREIGN) &&
  (link.weight >= MIN_HEADLINE_WEIGHT || (zone & HEADING) !== 0) &&
  !isTagLink(link);

/** `dated` are the indexes of the blocks that have a date. */
function entriesOf(blocks: Block[], dated: Set<number>, top: number): Entry[] {
  const entries: Entry[] = [];
  let headlineAt: number | undefined;
  let dateAt: number | undefined;
  for (let at = top; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (isHeadline(block)) headlineAt ??= at;
    // A date that comes first stands next to its headline.
    if (isOwnParagraph(block)) dateAt = undefined;
    if (dated.has(at)) dateAt = at;
    if (headlineAt === undefined || dateAt === undefined) continue;
    entries.push({ headline: blocks[headlineAt]?.link as Link, from: Math.min(headlineAt, dateAt) });
    headlineAt = dateAt = undefined;
  }
  // A story's own date may be followed by a link too, but not by one that is set like the teasers' headlines.
  const alike = Map.groupBy(entries, ({ headline }) => `${headline.zone} ${headline.names}`);
  return [...alike.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

/** A writer's name and a version's number are shorter. Chinese and Japanese have no spaces. */
const isWorded = ({ label }: Link): boolean => / .+ |[\u3040-\u9fff].{4}/.test(label);

/** `leadsToOtherPost` tells the site's other pages from this page's own parts and from other sites. */
export function isListOfEntries(
  { blocks, marks }: Outline,
  heading: Mark | null,
  leadsToOtherPost: (link: Link) => boolean,
): boolean {
  const dated = new Set(marks.filter((mark) => isTime(mark) && !(mark.zone & FOREIGN)).map(({ block }) => block));
  if (dated.size < MIN_ENTRIES) return false;
  // Above the page's own heading, dated headlines are a ticker.
  const isHeaded = heading?.isLinked === false;
  const top = isHeaded ? heading.block : 0;
  const entries = entriesOf(blocks, dated, top);
  const [first] = entries;
  if (!first || textIn(blocks.slice(top, first.from)) > MAX_INTRODUCTION) return false;
  // The posts of a thread have dates and links too, but to their writers, or under one subject.
  const headlines = entries.map(({ headline }) => headline).filter((link) => isWorded(link) && leadsToOtherPost(link));
  if (new Set(headlines.map(({ label }) => label)).size < MIN_ENTRIES) return false;
  // A date beside the heading is that of a brief story.
  const from = Math.max(0, top - MAX_BLOCKS_ABOVE);
  const hasDate = ({ zone, text }: Block, at: number): boolean =>
    dated.has(from + at) || (!(zone & FOREIGN) && findDate(text) !== null);
  if (isHeaded && blocks.slice(from, first.from).some(hasDate)) return false;
  // A story whose byline looks like an entry has far more text than the teasers under it.
  const texts = entries.map((entry, at) => textIn(blocks.slice(entry.from, entries[at + 1]?.from)));
  const [longest = 0, ...others] = texts.sort((a, b) => b - a);
  return longest <= MAX_INTRODUCTION + 2 * others.reduce((sum, text) => sum + text, 0);
}
