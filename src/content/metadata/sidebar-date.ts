// Some themes put a post's date into a sidebar, in a box with its writer and its category.
import type { Page } from '../page/page.ts';
import { type Block, isTime } from '../page/parts.ts';
import { isTagLink } from '../page/tags.ts';
import { UPDATED } from '../page/words.ts';
import { findDate } from '../page/written-dates.ts';
import { ASIDE, COMMENTS, MASTHEAD, MENU, OVERLAY } from '../page/zones.ts';
import { PROFILE_PATH } from './credits.ts';

const MAX_DATE_WEIGHT = 20;

const isBareDate = (block: Block): boolean =>
  (block.zone & (MENU | ASIDE)) !== 0 &&
  !(block.zone & (MASTHEAD | COMMENTS | OVERLAY)) &&
  block.linkWeight === 0 &&
  block.weight <= MAX_DATE_WEIGHT &&
  block.hasDigit &&
  /\d{4}/.test(block.text) &&
  findDate(block.text) !== null;

/** As in "Category: Walks". A menu's links have no label. */
const isLabelledField = ({ link, weight, linkWeight }: Block): boolean =>
  link !== null && weight > linkWeight && (isTagLink(link) || PROFILE_PATH.test(link.href));

/** The sidebars' only date, if such a field follows it. A second date right under it is that of a change. */
export function dateInSidebar({ blocks, marks, heading }: Page): string | undefined {
  // A breadcrumb repeats the headline, which may name a day.
  const isDate = (block: Block): boolean => isBareDate(block) && block.text !== heading?.text;
  const at = heading?.isLinked === false ? blocks.findIndex(isDate) : -1;
  if (at < 0) return undefined;
  const last = blocks.findLastIndex(isDate);
  const [above, own, field] = [blocks[at - 1], blocks[at] as Block, blocks[last + 1]];
  if (last > at + 1 || !field || !isLabelledField(field) || UPDATED.test(own.text)) return undefined;
  // Under a headline, it is a teaser's.
  if (above?.link && above.zone & (MENU | ASIDE)) return undefined;
  return marks.find((mark) => mark.block === at && isTime(mark))?.value ?? own.text;
}
