// Some themes put a post's date into a sidebar, in a box with its writer and its category.
import type { Page } from '../page/page.ts';
import { type Block, isTime } from '../page/parts.ts';
import { isTagLink } from '../page/tags.ts';
import { UPDATED } from '../page/words.ts';
import { findDate } from '../page/written-dates.ts';
import { ASIDE, COMMENTS, CONTENT, HEADING, MASTHEAD, MENU, OVERLAY } from '../page/zones.ts';
import { PROFILE_PATH } from './credits.ts';

const MAX_DATE_WEIGHT = 20;
/** From the date to the page's heading: a day of change, a category and a time to read. */
const MAX_BOX_BLOCKS = 5;

const isBareDate = (block: Block): boolean =>
  (block.zone & (MENU | ASIDE)) !== 0 &&
  !(block.zone & (MASTHEAD | COMMENTS | OVERLAY)) &&
  block.linkWeight === 0 &&
  block.weight <= MAX_DATE_WEIGHT &&
  block.hasDigit &&
  /\d{4}/.test(block.text) &&
  findDate(block.text) !== null;

/** As in "Category: Walks". A menu's links have no label, though a count may follow them. */
const isLabelledField = ({ link, text }: Block): boolean =>
  link !== null && text.indexOf(link.label) > 0 && (isTagLink(link) || PROFILE_PATH.test(link.href));

/**
 * The sidebars' only date, if such a field follows it. A second date right under it is that of a change. Since events
 * and teasers have such boxes too, the date must head its box, or be a `time` in the content just before the heading.
 */
export function dateInSidebar({ blocks, marks, heading }: Page): string | undefined {
  if (heading?.isLinked !== false) return undefined;
  // A breadcrumb repeats the headline, which may name a day.
  const isDate = (block: Block): boolean => isBareDate(block) && block.text !== heading.text;
  const at = blocks.findIndex(isDate);
  if (at < 0) return undefined;
  const last = blocks.findLastIndex(isDate);
  const [above, own, field] = [blocks[at - 1], blocks[at] as Block, blocks[last + 1]];
  if (last > at + 1 || !field || !isLabelledField(field) || UPDATED.test(own.text)) return undefined;
  // Under a headline, it is a teaser's or an event's.
  if (above && above.zone & (MENU | ASIDE) && (above.link || above.zone & HEADING)) return undefined;
  const time = marks.find((mark) => mark.block === at && isTime(mark))?.value;
  if (own.zone & HEADING) return time ?? own.text;
  return own.zone & CONTENT && at < heading.block && heading.block - at <= MAX_BOX_BLOCKS ? time : undefined;
}
