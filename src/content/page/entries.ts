// Whether a page is a blog's index: entries that each have a linked headline and a date, and little text besides.
import type { Page } from './page.ts';
import { type Block, isOwnParagraph, type Link, type Mark } from './parts.ts';
import { isTagLink } from './tags.ts';
import { COMMENTS, HEADING, NOT_OWN, OVERLAY } from './zones.ts';

const FOREIGN = NOT_OWN | COMMENTS | OVERLAY;
const MIN_ENTRIES = 3;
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

const isDate = ({ kind, zone }: Mark): boolean =>
  (kind === 'time' || kind === 'date' || kind === 'published') && !(zone & FOREIGN);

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

export function isListOfEntries({ blocks, heading, marks }: Page): boolean {
  const dated = new Set(marks.filter(isDate).map(({ block }) => block));
  if (dated.size < MIN_ENTRIES) return false;
  // Above the page's own heading, dated headlines are a ticker.
  const isHeaded = heading?.isLinked === false;
  const top = isHeaded ? heading.block : 0;
  const entries = entriesOf(blocks, dated, top);
  const [first] = entries;
  // The posts of a thread have dates and linked headings too, but all repeat one subject.
  if (!first || new Set(entries.map(({ headline }) => headline.label)).size < MIN_ENTRIES) return false;
  // A date between the heading and the entries is that of a brief story.
  if (isHeaded && [...dated].some((at) => at >= top && at < first.from)) return false;
  if (textIn(blocks.slice(top, first.from)) > MAX_INTRODUCTION) return false;
  // A story whose byline looks like an entry has far more text than the teasers under it.
  const texts = entries.map(({ from }, at) => textIn(blocks.slice(from, entries[at + 1]?.from)));
  const [longest = 0, ...others] = texts.sort((a, b) => b - a);
  return longest <= MAX_INTRODUCTION + 2 * others.reduce((sum, text) => sum + text, 0);
}
