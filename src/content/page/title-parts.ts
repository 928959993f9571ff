// A window's title is the page's name and the site's, in either order. The page's own lines tell which is which.
import { type Block, isOwnParagraph, type Link, type Mark, type Outline } from './parts.ts';
import { squeeze } from './words.ts';
import { findDate } from './written-dates.ts';
import { CONTENT, HEADING, MENU, NOT_OWN } from './zones.ts';

export const TITLE_SEPARATOR = / [-–—·•»«›/:~]{1,2} |: | ?[|｜] ?/;
const SIGN = TITLE_SEPARATOR.source;
const SEPARATOR = new RegExp(`${SIGN}| (?=\\()`);
const AT_FIRST_SIGN = new RegExp(`^(.+?)(?:${SIGN})(.+)`);
const AT_LAST_SIGN = new RegExp(`^(.*\\S)(?:${SIGN})(.+)`);
const NUMBERING = /^(?:(?:chapter|section|part|appendix) )?(?:\d+|[A-Z](?=\.))(?:\.\d+)*[.:]? /i;
const MAX_PARTS = 6;
const MAX_BLOCKS = 2000;
/** The link to the front page is among the first. */
const MAX_LINKS = 12;

function endIn(line: string, ends: Set<string>): string | undefined {
  const forms = NUMBERING.test(line) ? [line, line.replace(NUMBERING, '')] : [line];
  return forms.map(squeeze).find((form) => ends.has(form));
}

/** mdBook shows the book's name above each chapter, with no link. A restaurant's menu has no second `h1`. */
function nameInMenuBar(marks: Mark[]): string | undefined {
  const [bar, ...rest] = marks.filter(({ kind }) => kind === 'h1');
  const isBar = bar?.names.startsWith('menu-title ') && !(bar.zone & CONTENT);
  return isBar && rest.some(({ zone }) => zone & CONTENT) ? bar?.text : undefined;
}

/** A title's two halves, where a link to the front page or a menu bar shows which of them is the site's name. The other may be empty. */
export type SplitTitle = { site: string; own: string };

export function splitTitleOf({ title, links, marks }: Outline, leadsHome: (link: Link) => boolean): SplitTitle | null {
  const [, start = '', afterStart = ''] = AT_FIRST_SIGN.exec(title) ?? [];
  const [, beforeEnd = '', end = ''] = AT_LAST_SIGN.exec(title) ?? [];
  // GitBook's toolbar links the page's own name to the front page.
  const namesPage = ({ zone, label }: Link): boolean =>
    (zone & (HEADING | MENU)) === (HEADING | MENU) &&
    label === start &&
    marks.some((mark) => mark.kind === 'h1' && mark.text === label && !mark.isLinked && !(mark.zone & NOT_OWN));
  const link = links
    .slice(0, MAX_LINKS)
    .find((one) => one.weight > 0 && [title, start, end].includes(one.label) && leadsHome(one) && !namesPage(one));
  if (!link) return end !== '' && nameInMenuBar(marks) === end ? { site: end, own: beforeEnd } : null;
  if (link.label === title) return { site: title, own: '' };
  return { site: link.label, own: link.label === end ? beforeEnd : afterStart };
}

/** The index of the block that shows one end of the title, as the page's name. -1 if there is none. */
export function blockOfTitlePart(title: string, blocks: Block[]): number {
  const parts = title.split(SEPARATOR, MAX_PARTS).map(squeeze);
  const ends = new Set(
    parts.slice(1).flatMap((_, at) => [parts.slice(0, at + 1).join(''), parts.slice(at + 1).join('')]),
  );
  ends.delete('');
  const shortest = Math.min(...[...ends].map(({ length }) => length));
  let found: { at: number; text: string; isHeading: boolean } | undefined;
  let isInText = false;
  for (let at = 0; ends.size > 0 && at < Math.min(blocks.length, MAX_BLOCKS); at++) {
    const block = blocks[at] as Block;
    isInText ||= found !== undefined && isOwnParagraph(block);
    if (isInText && found?.isHeading) break;
    if (block.zone & NOT_OWN || block.weight > title.length * 2.5 || block.linkWeight * 2 > block.weight) continue;
    const text = block.weight < shortest ? undefined : endIn(block.text, ends);
    if (text === undefined) continue;
    const isHeading = (block.zone & HEADING) !== 0;
    // The later wins, since the site's name comes first on the page. A line beats a heading only as the title's start, above a date.
    const isLead = text === parts[0] && findDate(blocks[at + 1]?.text ?? '') !== null;
    const isLater = !isInText && (isHeading === found?.isHeading || isLead) && !found?.text.includes(text);
    if (!found || isLater || (isHeading && !found.isHeading)) found = { at, text, isHeading };
  }
  return found?.at ?? -1;
}
