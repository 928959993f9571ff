// When a page was published. Each source votes for a day, and the day's most exact time is taken.
import { DAY_MS, periodInAddress } from '../page/address.ts';
import type { FeedEntry, Page } from '../page/page.ts';
import { PUBLISHED, UPDATED } from '../page/words.ts';
import { type DateContext, findDate, hasZone } from '../page/written-dates.ts';
import { CONTENT, OTHER_ITEM } from '../page/zones.ts';
import { creditIn } from './credit-phrases.ts';
import type { Credits, Line, Position } from './credits.ts';

const DATE_METAS =
  `article:published_time og:article:published_time og:published_time article:published article.published
  datepublished published_time published_at publishdate publish-date publish_date publication_date pubdate pub_date
  parsely-pub-date sailthru.date citation_publication_date citation_date dc.date.issued dcterms.issued og:pubdate
  cxenseparse:publishtime cxenseparse:recs:publishtime article:published_date originalpublicationdate`.split(/\s+/);
/** These may as well be the time of the last change, or of the request. */
const VAGUE_DATE_METAS = ['dcterms.created', 'dc.date.created', 'dc.date', 'dcterms.date', 'date'];
/** As in "Bonn, 11.10.2021 – The board met". */
const OPENING_DATE =
  /^(?:[\p{L} /.-]{2,30}, |[\p{L} /.-]{0,30}\()?\(?(\d\d?\.? ?[\p{L}\d]+\.? ?\d{4}|\p{L}+\.? \d\d?, \d{4})(?:\)|\.| ?[-–—:|/] | [„"“«\p{Lu}])/u;
const DAY_IN_PATH = /\/(\d\d-\d\d-20\d\d)(?:[/?]|$)/;
/** Many newsrooms number a story by the minute when it was begun, as in A202403140930001. */
const MINUTE_IN_ID = /\/[a-z]*(20[0-3]\d)(\d\d)(\d\d)(?:[01]\d|2[0-3])[0-5]\d+(?:\.html?)?(?:[?#]|$)/i;
const MARK_WEIGHTS: Record<Position, number> = { head: 3.5, above: 3, foot: 2, body: 0, aside: 0 };
const LINE_WEIGHTS: Record<Position, number> = { head: 3, above: 2.5, foot: 1.5, body: 0, aside: 0 };
const MAX_MARKS = 30;
/** Where the zone is unknown, two statements of one moment can be this far apart. */
const SAME_DAY_MS = DAY_MS;

type Source = 'json-ld' | 'meta' | 'microdata' | 'shown' | 'feed' | 'address';
/** `exactness` is 0 for a day, 1 for a time, and 2 for a time with a zone. */
type Candidate = { source: Source; weight: number; time: number; exactness: number };

/** The date that the page's markup gives as that of its publication. */
export function declaredDate({ linkedData, metas }: Page): number | null {
  const texts = [linkedData.published, ...DATE_METAS.map((name) => metas.get(name))];
  return texts.reduce<number | null>((time, text) => time ?? (text ? findDate(text) : null), null);
}

function orderOf(language: string | null): DateContext['order'] {
  if (language === null || language === 'en' || /^(?:zh|ja|ko|hu)|-(?:CA|PH)$/.test(language)) return undefined;
  // Templates say en-US wherever the site is, so it proves nothing.
  return language.endsWith('-US') ? undefined : 'day-first';
}

export function publishedAtOf(page: Page, credits: Credits, language: string | null, feed?: FeedEntry): number | null {
  const { linkedData, metas } = page;
  const order = orderOf(language);
  const candidates: Candidate[] = [];
  const add = (source: Source, weight: number, text: string | null | undefined, isMarked = true): void => {
    const time = text && weight > 0 ? findDate(text, { order, isMarked }) : null;
    if (time === null) return;
    candidates.push({ source, weight, time, exactness: hasZone(text ?? '') ? 2 : Number(time % DAY_MS !== 0) });
  };
  add('json-ld', 6, linkedData.published);
  add('json-ld', 4, linkedData.pagePublished);
  for (const name of DATE_METAS) add('meta', 5.5, metas.get(name));
  for (const name of VAGUE_DATE_METAS) add('meta', 1.2, metas.get(name));
  for (const { kind, block, value } of page.marks)
    if (kind === 'published' && block === 0) add('microdata', 4.2, value);
  // Where the markup agrees with itself on an exact time, nothing that is shown can outweigh it.
  const [first] = candidates;
  const isSettled =
    first?.exactness === 2 && candidates.some(({ source, time }) => source !== first.source && time === first.time);
  if (!isSettled) addShown(page, credits, add);
  const listed = feed?.publishedAt ?? null;
  if (listed !== null) candidates.push({ source: 'feed', weight: 1.1, time: listed, exactness: 1.5 });
  const period = periodInAddress(page.url);
  if (period && period.to - period.from === DAY_MS)
    candidates.push({ source: 'address', weight: 1, time: period.from, exactness: -1 });
  else
    add(
      'address',
      1,
      DAY_IN_PATH.exec(page.url)?.[1]?.replaceAll('-', '.') ?? MINUTE_IN_ID.exec(page.url)?.slice(1).join('-'),
    );
  return choose(candidates);
}

type Add = (source: Source, weight: number, text: string | undefined, isMarked?: boolean) => void;

const beforeChange = (text: string): string => text.split(UPDATED, 1)[0] ?? '';

function addShown({ blocks }: Page, { marks, lines, openings }: Credits, add: Add): void {
  const times = marks.filter((mark) => {
    const line = blocks[mark.block]?.text;
    if (mark.kind === 'published') return !(mark.zone & OTHER_ITEM);
    if ((mark.kind !== 'time' && mark.kind !== 'date') || mark.zone & OTHER_ITEM || line === '') return false;
    const words = `${mark.names} ${line?.slice(0, Math.max(0, line.indexOf(mark.text)))} ${mark.text}`;
    return !UPDATED.test(words) || PUBLISHED.test(words);
  });
  const inBody = times.slice(0, MAX_MARKS).filter(({ position }) => position === 'body');
  const isLone = new Set(inBody.map(({ value }) => Math.floor((findDate(value) ?? 0) / DAY_MS))).size === 1;
  for (const { kind, position, value, names, text, zone } of times.slice(0, MAX_MARKS)) {
    if (kind === 'published') add('microdata', position === 'aside' ? 1 : 4.5, value);
    else if (position !== 'body')
      add('shown', MARK_WEIGHTS[position] * (kind === 'time' ? 1 : 0.95), beforeChange(value));
    else if (isLone && (zone & CONTENT ? kind === 'time' || PUBLISHED.test(names + text) : PUBLISHED.test(names)))
      add('shown', 1.4, value);
  }
  for (const line of lines)
    if (isDateline(line)) add('shown', LINE_WEIGHTS[line.position], beforeChange(line.text), false);
  for (const { kind, position, text } of marks.slice(0, MAX_MARKS))
    if (kind === 'byline' && text.length < 100 && position !== 'aside') add('shown', 1.3, beforeChange(text), false);
  for (const opening of openings) add('shown', 1.6, OPENING_DATE.exec(opening)?.[1]);
}

/** A line that is little more than a date, as opposed to a sentence or a caption that has one in it. */
function isDateline({ text, position }: Line): boolean {
  if (!/[\d٠-٩]/.test(text)) return false;
  if (PUBLISHED.test(text.slice(0, 40)) || creditIn(text) !== null) return true;
  const isBare = (field: string): boolean =>
    field.replace(/\P{L}/gu, '').length <= (position === 'foot' ? 20 : 40) &&
    !/\p{L}{3}[.。]$|\p{L} \d{4}\.$/u.test(field);
  return (
    isBare(text) ||
    (position !== 'foot' && text.split(/ [|·•⋅/–-] /).some((field) => /\d{4}/.test(field) && field.length < 24))
  );
}

function choose(candidates: Candidate[]): number | null {
  const middle = ({ time, exactness }: Candidate): number => time + (exactness > 0 ? 0 : DAY_MS / 2);
  const agrees = (a: Candidate, b: Candidate): boolean =>
    Math.abs(middle(a) - middle(b)) < SAME_DAY_MS * (a.exactness > 0 && b.exactness > 0 ? 0.6 : 1);
  const score = (one: Candidate): number => {
    const others = Map.groupBy(
      candidates.filter((other) => other.source !== one.source && agrees(one, other)),
      ({ source }) => source,
    );
    return [...others.values()].reduce(
      (sum, group) => sum + Math.max(...group.map(({ weight }) => weight)) / 2,
      one.weight,
    );
  };
  const [best] = candidates.map((one) => ({ one, score: score(one) })).sort((a, b) => b.score - a.score);
  if (!best) return null;
  const same = candidates.filter((other) => agrees(best.one, other) && other.exactness > best.one.exactness);
  // The page's own time is not displaced by a feed's, which is that of the listing.
  const exact = same.filter(({ source }) => source !== 'feed' || best.one.exactness < 1);
  return (exact.sort((a, b) => b.exactness - a.exactness || b.weight - a.weight)[0] ?? best.one).time;
}
