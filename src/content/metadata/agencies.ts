// The credit of a story that a news agency or a desk wrote, as in "dpa/lno" or "Courier with AFP".
import type { Page } from '../page/page.ts';
import { findDate } from '../page/written-dates.ts';
import { CITED } from '../page/zones.ts';
import type { Credits } from './credits.ts';

const NAMES =
  'dpa AFP APA AP Reuters rtr sda epd KNA SID EFE ANSA ANP AAP PTI IANS Belga Lusa Jiji Kyodo Yonhap Xinhua';
const AGENCY = `(?:${NAMES.split(' ')
  .flatMap((name) => [name, name.toUpperCase(), name.toLowerCase()])
  .join('|')})`;
/** Those of a desk or an editor. */
const INITIALS = '[a-z]{2,4}';
const PARTNER = String.raw`[\p{L}.]{2,20} (?:mit|with|avec|con) `;
const AGENCIES = `((?:${INITIALS} ?[/,] ?|${PARTNER}){0,4}${AGENCY}(?: ?[/,] ?(?:${AGENCY}|${INITIALS})){0,6})`;
const OPENING = new RegExp(String.raw`^[\p{L} ,./-]{0,40}\(${AGENCIES}\) ?[-–—.:]`, 'u');
const CLOSING = new RegExp(String.raw`[.!?"“”«»] \(${AGENCIES}\)$`, 'u');
const LINE = new RegExp(String.raw`^(?:(?:Quelle|Source): |\()?${AGENCIES}\)?$`, 'u');
const NEWSROOM = new RegExp(String.raw`^Quelle: ([\p{L}. -]{2,30}/${INITIALS})$`, 'u');

/** The agency in a story's opening or beside its date. It may only be one of the story's sources. */
export function openingAgency({ blocks }: Page, { lines, openings }: Credits): string | undefined {
  const dated = lines.filter(
    ({ position, zone, block, text }) =>
      position === 'head' && !(zone & CITED) && LINE.test(text) && findDate(blocks[block + 1]?.text ?? '') !== null,
  );
  return [...openings.map((text) => OPENING.exec(text)), ...dated.map(({ text }) => LINE.exec(text))].find(
    Boolean,
  )?.[1];
}

/** The agency or the desk that signs a story, after its last sentence or on a line under it. */
export function signingAgency({ blocks }: Page, { lines, last }: Credits): string | undefined {
  const foot = lines.filter(({ position, zone }) => position === 'foot' && !(zone & CITED));
  const ends = blocks.slice(Math.max(0, last - 2), last + 2).filter(({ zone }) => !(zone & CITED));
  return [
    ...ends.map(({ end }) => CLOSING.exec(end)),
    ...foot.map(({ text }) => LINE.exec(text) ?? NEWSROOM.exec(text)),
  ].find(Boolean)?.[1];
}
