// The pages of a story that is spread over several.
import { hasIdInQuery } from '../page/address.ts';
import type { Page } from '../page/page.ts';
import type { Block, Link } from '../page/parts.ts';
import { NEXT_LABELS, PAGE_WORDS, squeeze } from '../page/words.ts';
import { COMMENTS, OVERLAY } from '../page/zones.ts';
import { hostKey, resolveLink, urlKey } from '../url/url.ts';

/** `url` is null where the page says that more follows, and has no link to it. */
export type NextPage = { url: string | null };

const PAGE_PARAMETER = new RegExp(
  `^(?:${PAGE_WORDS}|page_?(?:no|num|number|index)|pn|p|pp|parte?|teil|(?:limit)?start)$`,
  'i',
);
/** These may as well number stories, or the parts of a series. */
const UNSURE_PARAMETER = /^(?:p|parte?|teil)$/i;
/** Drupal has a number for each pager of the page, and the story's is the last. */
const PAGE_NUMBER = /^(?:0,)*\d\d?$/;
/** In /turning-the-page/2, the word belongs to the story's name. */
const NAMED_NUMBER = new RegExp(`(?:/(?:${PAGE_WORDS})/|[/_,;.-](?:${PAGE_WORDS})[_=-]?)(\\d\\d?)$`);
const BARE_NUMBER = /([/_,-])p?(\d\d?)$/;
/** A path that ends in several words, in a long number that is no date, or in a word after a date. */
const NAMES_STORY = /[^/-]+-[^/]+$|\/(?!20\d\d[01]\d(?:\d\d)?$)\d{5,}$|\/\d{4}\/\d\d\/(?:\d\d\/)?[a-z]+$/;
/** It says where the reader came from. With a number or a slug, it may name the story. */
const REFERRAL = /^\?(?:ref|src|source|from|via|rss)(?:=[a-z_]*)?$/i;
const PAGE_LABEL = new RegExp(`(?<!\\p{L})(?:${PAGE_WORDS})(?!\\p{L})|页|頁|ページ`, 'iu');
const COUNTER = new RegExp(
  `^\\P{L}*(?:${PAGE_WORDS}) (\\d\\d?) ?(?:of|von|de|sur|di|van|z|из|/) ?(\\d\\d?)(?!\\d)`,
  'iu',
);

/** One reading of an address. `isSure` is false for "-2", which may also be the end of another story's name. */
type Reading = { story: string; number: number | null; isSure: boolean };

/** The address as a story's first page, and then as a numbered one. */
function readingsOf(url: string): Reading[] {
  const { pathname, searchParams } = new URL(urlKey(url));
  const path = pathname.toLowerCase().replace(/(?:\/index)?\.\w{2,5}$|\/$/, '');
  const query = [...searchParams];
  const storyOf = (stem: string, rest: typeof query): string => `${hostKey(url)}${stem}?${rest.toSorted().join('&')}`;
  const readings: Reading[] = [{ story: storyOf(path, query), number: null, isSure: true }];
  const numbers = query.filter(([key, value]) => PAGE_PARAMETER.test(key) && PAGE_NUMBER.test(value));
  // In WordPress's `?p=15&page=2`, the first number is the story's.
  const parameter = numbers.find(([key]) => key !== 'p') ?? numbers[0];
  const [named, bare] = [NAMED_NUMBER.exec(path), BARE_NUMBER.exec(path)];
  if (parameter) {
    const story = storyOf(
      path,
      query.filter((one) => one !== parameter),
    );
    readings.push({
      story,
      // Joomla counts the pages before this one.
      number: Number(parameter[1].split(',').at(-1)) + Number(/start$/i.test(parameter[0])),
      isSure: !UNSURE_PARAMETER.test(parameter[0]),
    });
  } else if (named)
    readings.push({ story: storyOf(path.slice(0, named.index), query), number: Number(named[1]), isSure: true });
  else if (bare) {
    // In /story/2, the number is a page's. In /node/2, it is the story's.
    const stem = path.slice(0, bare.index);
    const isSure = bare[1] === '/' && NAMES_STORY.test(stem);
    readings.push({ story: storyOf(stem.replace(/\.html?$/, ''), query), number: Number(bare[2]), isSure });
  }
  return readings;
}

type Candidate = { url: string; label: string; isNext: boolean; block: number };

function candidatesOf(page: Page, isWanted: (link: Link) => boolean): Candidate[] {
  const inHead = page.related
    .filter(({ rel }) => /\bnext\b/.test(rel))
    .map(({ href }) => ({ href, label: '', isNext: true, block: -1 }));
  const inBody = page.links
    .filter((link) => !(link.zone & (COMMENTS | OVERLAY)) && isWanted(link) && !/comment-page|#comment/.test(link.href))
    .map(({ href, label, rel, names, block }) => ({
      href,
      label,
      block,
      isNext: /\bnext\b/.test(rel) || /next/.test(names) || NEXT_LABELS.has(squeeze(label)),
    }));
  return [...inBody, ...inHead].flatMap(({ href, ...rest }) => {
    const url = resolveLink(href, page.baseUrl);
    return url ? [{ ...rest, url }] : [];
  });
}

const ENDS_IN_NUMBER = /(?<!\d)\d\d?(?:\.\w{2,5}|\/)?(?:[?&#]|$)/;
const namesPage = (label: string, number: number): boolean =>
  squeeze(label) === String(number) || PAGE_LABEL.test(label);

/** What the page says of its place in its story, as in "Page 1 of 3". */
function counterOf({ blocks }: Page): { number: number; count: number; block: number } | null {
  for (let block = 0; block < blocks.length; block++) {
    const line = blocks[block] as Block;
    const match = line.weight < 60 && !(line.zone & COMMENTS) && line.hasDigit ? COUNTER.exec(line.text) : null;
    if (match) return { number: Number(match[1]), count: Number(match[2]), block };
  }
  return null;
}

/** A pager may leave out a query such as `?ref=rss`, which does not name the story. */
function hasNeedlessQuery({ href, pathname, search, searchParams }: URL): boolean {
  if (search === '') return false;
  if (REFERRAL.test(search)) return true;
  const isNamedByPath = !/\.(?:php|aspx?)$/.test(pathname) && NAMES_STORY.test(pathname.replace(/\/$/, ''));
  return isNamedByPath && !hasIdInQuery(href) && !searchParams.has('slug');
}

/** Where the story goes on, or null on its last page. */
export function nextPageOf(page: Page): NextPage | null {
  const own = readingsOf(page.url);
  const address = new URL(page.url);
  const { origin, pathname } = address;
  if (own.length === 1 && hasNeedlessQuery(address)) own.push(...readingsOf(origin + pathname));
  const follows = ({ url, label, isNext }: Candidate): boolean => {
    const { story, number, isSure } = readingsOf(url)[1] ?? {};
    return own.some((reading) => {
      if (reading.story !== story || typeof number !== 'number') return false;
      // Some systems count pages from 0.
      const isSecond =
        reading.number === null &&
        number === 1 &&
        (squeeze(label) === '2' || (isNext && /=(?:0(?:,|%2C))*1/i.test(url)));
      return isSecond || (number === (reading.number ?? 1) + 1 && (isSure || namesPage(label, number)));
    });
  };
  // Reading an address is slow, and another page of the story is relative or repeats the longest word of this one.
  const [word = ''] = (pathname.match(/[a-z]+|\d{3,}/gi) ?? [])
    .filter((one) => !PAGE_LABEL.test(one) && !/^(?:index|s?html?|php|aspx?)$/.test(one))
    .sort((a, b) => b.length - a.length);
  const mayBeOwn = (href: string): boolean => !/^(?:https?:)?\//.test(href) || href.includes(word);
  const numbered = candidatesOf(page, ({ href }) => ENDS_IN_NUMBER.test(href) && mayBeOwn(href)).find(follows);
  if (numbered) return { url: numbered.url };
  const counter = counterOf(page);
  if (!counter || counter.number >= counter.count) return null;
  const beside = candidatesOf(page, ({ block }) => Math.abs(block - counter.block) <= 2);
  return { url: beside.find(({ isNext, block }) => isNext && block >= 0)?.url ?? null };
}

/** How many pages the story says that it has. */
export const pageCountOf = (page: Page): number | null => counterOf(page)?.count ?? null;

/** The first page of the story of which this is a later one. Null if it is the first, or has no link to that. */
export function firstPageOf(page: Page): string | null {
  const { story, number, isSure } = readingsOf(page.url)[1] ?? {};
  if (typeof number !== 'number' || number < 2) return null;
  const firsts = candidatesOf(page, ({ weight }) => weight < 20).filter(({ url, label }) => {
    const isFirst = readingsOf(url).some(
      (one) => one.story === story && (one.number === null || (one.number === 1 && one.isSure)),
    );
    return isFirst && (isSure || namesPage(label, 1));
  });
  return firsts.sort((a, b) => a.url.length - b.url.length)[0]?.url ?? null;
}

/** Whether a line only says which page this is. "Page 2 of 3 is missing." is a sentence. */
export const isCounter = (line: string): boolean =>
  COUNTER.test(line) &&
  line.replace(/\]\(.*?\)/g, '').length < 60 &&
  !/\d \p{L}+ .*\p{L}\.$/u.test(line.replace(COUNTER, '0'));
