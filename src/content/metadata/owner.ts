// Whose site it is, where that is one person. A personal blog often has no bylines, since it has only one writer.
import type { Page } from '../page/page.ts';
import { squeeze } from '../page/words.ts';
import { CITED, CODE, COMMENTS, CONTENT } from '../page/zones.ts';
import { isPerson, withoutTitles } from './names.ts';

/** How many blocks at the page's end may hold its copyright notice, and at its start its name. */
const REACH = 12;
const COPYRIGHT = /(?:©|\(c\)|\bcopyright\b)(?:[ ©\d,–-]|since|seit)*(?:by |von )?(.+)/i;
/** The copyright that follows is that of the software, the theme or a logo. */
const OF_OTHER_WORK = /^[^©]*\b(?:powered by|theme|template|logos?|icons)(?:(?![.,] | [-–—] )[^|•·©]){0,40}©/i;
/** Of several holders, the first is not the writer any more than the others are. */
export const SEVERAL_HOLDERS = /©[^©|]*\| (?:copyright )?©|©[^©|]* and (?:\w+ ){0,2}contributors\b/i;
const FIELD_END = / ?[|•·] ?| [-–—] |[,:] |(?<=\p{Ll}{3})\.(?: |$)| \d| All(?:e)? [Rr]| Powered /u;

export function ownerOf({ blocks, title, url, metas }: Page): string | undefined {
  const host = squeeze(URL.parse(url)?.hostname ?? '');
  const named = [title, metas.get('og:site_name') ?? '', ...blocks.slice(0, REACH).map(({ text }) => text)]
    .flatMap((text) => text.split(FIELD_END, 6))
    .map(withoutTitles)
    .find((name) => host.includes(squeeze(name)) && isPerson(name));
  const holders = blocks
    .slice(-REACH)
    .filter(({ zone, line }) => !(zone & (CITED | CODE | COMMENTS | CONTENT)) && !OF_OTHER_WORK.test(line))
    .filter(({ line }) => !SEVERAL_HOLDERS.test(line))
    .map(({ line }) => COPYRIGHT.exec(line)?.[1]?.split(FIELD_END, 1)[0] ?? '');
  return named ?? holders.find((name) => isPerson(name) && name.split(' ').length <= 3);
}
