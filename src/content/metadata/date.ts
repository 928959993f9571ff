// When a page was published. Each source votes for a day, and the day's most exact time is taken.
import { DAY_MS, periodInAddress } from '../page/address.ts';
import type { FeedEntry, Page } from '../page/page.ts';
import type { Block } from '../page/parts.ts';
import { PUBLISHED, UPDATED } from '../page/words.ts';
import { type DateContext, findDate, hasZone, orderOf } from '../page/written-dates.ts';
import { CITED, CODE, CONTENT, FOREIGN, HEADING, OTHER_ITEM } from '../page/zones.ts';
import { creditIn, isAboutPost } from './credit-phrases.ts';
import type { Credits, Line, Position } from './credits.ts';
import { dateInSidebar } from './sidebar-date.ts';
import { isOfBook } from './signature.ts';

/** Under any prefix and in any spelling, as in `article:published_time` and `parsely-pub-date`. */
const DATE_META =
  /^(?!.*(?:(?<![a-z])(?:un|re)|last[-_.]?)pub).*(?:publi(?:shed|sh|cation)[-_.]?(?:time|date|at)|pub[-_]?date|date[-_.]?(?:published|issued|original)|[:.]published|^dcterms\.issued|^citation_date|^sailthru\.date)$/;
/** It decides where tags disagree. */
const STANDARD_META = 'article:published_time';
/** These may as well be the time of the last change, or of the request. */
const VAGUE_DATE_META = /^(?:(?:dc(?:terms)?|article)\.)?(?:date|(?:date\.)?created|creation[-_]date)$/;
const PLACE = String.raw`[\p{L} /.()-]`;
const WRITTEN_DAY = String.raw`\d\d?\.? ?[\p{L}\d]+\.? ?\d{4}|\d\d\.\d\d\.\d\d|\p{L}+\.? \d\d?, \d{4}`;
/** As in "Bonn, 11.10.2021 – The board met". */
const OPENING_DATE = new RegExp(
  String.raw`^(?:${PLACE}{2,30}, (?:den )?|${PLACE}{0,30}\()?[([]?(${WRITTEN_DAY})(?:[)\].]| ?(?:--|[-–—:|/]) | [„"“«(/\p{Lu}])`,
  'u',
);
/** As in "… next year. (mq, 11.10.2021)". */
const CLOSING_DATE = /[.!?"“”«»] \((?:[^(),]{2,30}, )?(\d\d?\.\d\d?\.\d{4})\)$/;
/** The date of an event, of a later note, or of the request. */
const OTHER_DATE =
  /^(?:\D*\b(?:urteil|beschluss) vom|(?:\d+ )?vgl\.|termin|wann|when|beginn|deadline|heute ist|today is|nachtrag|abgerufen|retrieved|accessed|gültig|valid|(?:.*[.|] )?generated:|\S*(?:schluss|frist|start):)|^\d[\d.]+ ?(?:[-–]|bis) ?\d\d?\.\d\d?\.\d{4}$/i;
/** The day on which a program built the site. */
const GENERATED = /(?:document|page|site) (?:was )?generated\b/i;
const RELEASED = /^(?:\S*(?:meldung|mitteilung)\b.* vom |.*\berschien(?:en)? (?:zuerst |erstmals )?am )\d/i;
const SLASHED_DATE = /(?<![\d/])([0-3]?\d)\/([0-3]?\d)\/(?:20)?\d\d(?![\d/])/g;
const NUMERIC_DATE = /(?<![\d./-])\d\d?[./]\d\d?[./]\d\d/;
const STATES_PUBLICATION =
  /^(?:originally |first )?(?:published|(?<=ly )posted|veröffentlicht|publié|publicado|pubblicato|gepubliceerd)(?: (?:on|am|le|el|em|il|op))?:? (?:\| )?(?:\p{L}+\.? )?\d/iu;
const DAY_IN_PATH = /\/(\d\d-\d\d-20\d\d)(?:[/?]|$)/;
/** Many newsrooms number a story by the minute when it was begun, as in A202403140930001. */
const MINUTE_IN_ID = /\/[a-z]*(20[0-3]\d)(\d\d)(\d\d)(?:[01]\d|2[0-3])[0-5]\d+(?:\.html?)?(?:[?#]|$)/i;
const MARK_WEIGHTS: Record<Position, number> = { head: 3.5, above: 3, foot: 2, body: 0, aside: 0 };
const LINE_WEIGHTS: Record<Position, number> = { head: 3, above: 2.5, foot: 1.5, body: 0, aside: 0 };
/** Under the story, a date that is called that of publication outweighs a bare one. */
const STATED_BELOW_WEIGHT = 1.9;
const MAX_MARKS = 30;
/** Where the zone is unknown, two statements of one moment can be this far apart. */
const SAME_DAY_MS = DAY_MS;

type Source = 'json-ld' | 'meta' | 'microdata' | 'shown' | 'feed' | 'address';
/** `exactness` is 0 for a day, 1 for a time, and 2 for a time with a zone. */
type Candidate = { source: Source; weight: number; time: number; exactness: number };

const valuesOf = (metas: Page['metas'], pattern: RegExp): string[] =>
  [...metas].flatMap(([name, value]) => (pattern.test(name) ? [value] : []));

/** The date that the page's markup gives as that of its publication. */
export function declaredDate({ linkedData, metas }: Page): number | null {
  const texts = [linkedData.published, ...valuesOf(metas, DATE_META)];
  return texts.reduce<number | null>((time, text) => time ?? (text ? findDate(text) : null), null);
}

/** One date such as 12/16/2022 tells how to read 02/05/2022 beside it. */
function shownOrder({ lines }: Credits): DateContext['order'] {
  const dates = lines.flatMap(({ text }) => (text.includes('/') ? [...text.matchAll(SLASHED_DATE)] : []));
  const [isDayFirst, isMonthFirst] = [1, 2].map((at) => dates.some((date) => Number(date[at]) > 12));
  if (isDayFirst === isMonthFirst) return undefined;
  return isDayFirst ? 'day-first' : 'month-first';
}

/** Swaps the day and the month of `time`, if that gives the day which another source names. */
function inOrderOf(known: number | null, time: number): number {
  const date = new Date(time);
  const swapped = Date.UTC(date.getUTCFullYear(), date.getUTCDate() - 1, date.getUTCMonth() + 1);
  return known !== null && date.getUTCDate() <= 12 && swapped === known - (known % DAY_MS)
    ? swapped + (time % DAY_MS)
    : time;
}

export function publishedAtOf(page: Page, credits: Credits, language: string | null, feed?: FeedEntry): number | null {
  const { linkedData, metas } = page;
  const order = orderOf(language) ?? shownOrder(credits);
  const listed = feed?.publishedAt ?? null;
  const period = periodInAddress(page.url) ?? (page.canonical ? periodInAddress(page.canonical) : null);
  const dayInAddress = period && period.to - period.from === DAY_MS ? period.from : null;
  const candidates: Candidate[] = [];
  const add = (source: Source, weight: number, text: string | null | undefined, isMarked = true): void => {
    const found = text && weight > 0 ? findDate(text, { order, isMarked }) : null;
    if (found === null) return;
    const time = NUMERIC_DATE.test(text ?? '') ? inOrderOf(dayInAddress ?? listed, found) : found;
    candidates.push({ source, weight, time, exactness: hasZone(text ?? '') ? 2 : Number(time % DAY_MS !== 0) });
  };
  add('json-ld', 6, linkedData.published);
  add('json-ld', 4, linkedData.pagePublished);
  for (const [name, value] of metas) if (DATE_META.test(name)) add('meta', name === STANDARD_META ? 5.6 : 5.5, value);
  for (const value of valuesOf(metas, VAGUE_DATE_META)) add('meta', 1.2, value);
  for (const { kind, block, value } of page.marks)
    if (kind === 'published' && block === 0) add('microdata', 4.2, value);
  // Where the markup agrees with itself on an exact time, nothing that is shown can outweigh it.
  const [first] = candidates;
  const isSettled =
    first?.exactness === 2 && candidates.some(({ source, time }) => source !== first.source && time === first.time);
  // The dates that an index shows are those of its entries.
  if (!isSettled && !page.isIndex) addShown(page, credits, add);
  if (listed !== null) candidates.push({ source: 'feed', weight: 1.1, time: listed, exactness: 1.5 });
  if (dayInAddress !== null) candidates.push({ source: 'address', weight: 1, time: dayInAddress, exactness: -1 });
  else
    add(
      'address',
      1,
      DAY_IN_PATH.exec(page.url)?.[1]?.replaceAll('-', '.') ?? MINUTE_IN_ID.exec(page.url)?.slice(1).join('-'),
    );
  if (candidates.length === 0 && !page.isIndex) add('shown', 1, statedFarBelow(page, credits));
  // It yields to a feed or an address that names another day.
  if (!page.isIndex && candidates.every(({ source }) => source === 'feed' || source === 'address'))
    add('shown', 0.9, dateInSidebar(page));
  return choose(candidates);
}

/**
 * The one line under the story that says when it was published, however far down. A review says so of its book, and a
 * teaser of its story.
 */
function statedFarBelow({ blocks }: Page, { last }: Credits): string | undefined {
  const isStatement = (block: Block, at: number): boolean =>
    at > last &&
    !(block.zone & (FOREIGN | OTHER_ITEM | CITED | CODE)) &&
    block.hasDigit &&
    /\d{4}/.test(block.text) &&
    STATES_PUBLICATION.test(block.text) &&
    !isOfBook(blocks, at) &&
    !blocks.slice(Math.max(0, at - 2), at).some((above) => above.zone & HEADING && above.linkWeight > 0);
  const [line, ...others] = new Set(blocks.filter(isStatement).map(({ text }) => withoutChange(text)));
  return others.length === 0 ? line : undefined;
}

type Add = (source: Source, weight: number, text: string | undefined, isMarked?: boolean) => void;

/** What a line says before it tells of a change, or else what it says of the publication after that. */
function withoutChange(text: string): string {
  const [before = '', ...rest] = text.split(UPDATED);
  const after = rest.at(-1) ?? '';
  return /\d/.test(before) || !PUBLISHED.test(after) ? before : after.slice(after.search(PUBLISHED));
}

/** Within a long line, a time is part of a sentence, unless it leads the line or is named as that of publication. */
function isInSentence({ position, names, text }: Credits['marks'][number], start: string): boolean {
  if (position === 'body') return true;
  const [before, after = ''] = start.split(text);
  return !PUBLISHED.test(names) && !(before === '' && /^ ?(?:[|·•–—-]|by |von )/i.test(after));
}

function addShown({ blocks }: Page, { marks, lines, openings, last }: Credits, add: Add): void {
  const times = marks.filter((mark) => {
    const line = blocks[mark.block]?.text;
    if (mark.kind === 'published') return !(mark.zone & OTHER_ITEM);
    if ((mark.kind !== 'time' && mark.kind !== 'date') || mark.zone & OTHER_ITEM) return false;
    if (/current[-_]?(?:time|date)/.test(mark.names)) return false;
    if (line === '' && isInSentence(mark, blocks[mark.block]?.start ?? '')) return false;
    const words = `${mark.names} ${line?.slice(0, Math.max(0, line.indexOf(mark.text)))} ${mark.text}`;
    return !GENERATED.test(words) && (!UPDATED.test(words) || PUBLISHED.test(words));
  });
  const inBody = times.slice(0, MAX_MARKS).filter(({ position }) => position === 'body');
  const isLone = new Set(inBody.map(({ value }) => Math.floor((findDate(value) ?? 0) / DAY_MS))).size === 1;
  for (const { kind, position, value, names, text, zone } of times.slice(0, MAX_MARKS)) {
    if (kind === 'published') add('microdata', position === 'aside' ? 1 : 4.5, value);
    else if (position !== 'body')
      add('shown', MARK_WEIGHTS[position] * (kind === 'time' ? 1 : 0.95), withoutChange(value));
    else if (isLone && (zone & CONTENT ? kind === 'time' || PUBLISHED.test(names + text) : PUBLISHED.test(names)))
      add('shown', 1.4, value);
  }
  for (const line of lines) if (isDateline(line)) add('shown', weightOfLine(line), withoutChange(line.text), false);
  for (const { kind, position, text } of marks.slice(0, MAX_MARKS))
    if (kind === 'byline' && text.length < 100 && position !== 'aside') add('shown', 1.3, withoutChange(text), false);
  for (const opening of openings) add('shown', 1.6, OPENING_DATE.exec(opening)?.[1]);
  for (const block of blocks.slice(Math.max(0, last), last + 2)) {
    if (isAboutPost(block.start)) add('shown', LINE_WEIGHTS.foot, withoutChange(block.start));
    add('shown', LINE_WEIGHTS.foot, CLOSING_DATE.exec(block.end)?.[1]);
  }
  for (const [at, { position, text }] of lines.entries()) {
    // A calendar's leaf has a line for each part.
    const leaf = text.length <= 4 ? lines.slice(at, at + 3).map((line) => line.text) : [];
    if (/^\d{4}$/.test(leaf[2] ?? '')) add('shown', LINE_WEIGHTS[position], leaf.join(' '));
  }
}

const weightOfLine = ({ position, text }: Line): number =>
  position === 'foot' && startsWithPublication(text) ? STATED_BELOW_WEIGHT : LINE_WEIGHTS[position];

/** After other words, it may be the publication of a source or a photo. */
const startsWithPublication = (text: string): boolean =>
  /^(?:published|posted|veröffentlicht|erstellt|eingestellt am|online seit)\b/i.test(text) || isAboutPost(text);

/** A line that is little more than a date, as opposed to a sentence or a caption that has one in it. */
function isDateline({ text, position }: Line): boolean {
  if (!/[\d٠-٩]/.test(text)) return false;
  if (PUBLISHED.test(text.slice(0, 40)) || creditIn(text) !== null) return true;
  if (isAboutPost(text) || RELEASED.test(text)) return true;
  if (OTHER_DATE.test(text)) return false;
  const isBare = (field: string): boolean =>
    field.replace(/\P{L}/gu, '').length <= (position === 'foot' ? 20 : 40) &&
    !/\p{L}{3}[.。]$|\p{L} \d{4}\.$/u.test(field);
  return (
    isBare(text) ||
    (position !== 'foot' && text.split(/ [|·•⋅/–-] /).some((field) => /\d{4}/.test(field) && field.length < 24))
  );
}

/** Zones are whole quarters of an hour apart, and either time may lack its seconds. */
const differByZone = (a: number, b: number): boolean => (Math.floor(a / 60_000) - Math.floor(b / 60_000)) % 15 === 0;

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
  // A feed's time is that of the listing, so it displaces the page's own only where it adds the zone to that.
  const exact = same.filter(
    ({ source, time }) => source !== 'feed' || best.one.exactness < 1 || differByZone(time, best.one.time),
  );
  return (exact.sort((a, b) => b.exactness - a.exactness || b.weight - a.weight)[0] ?? best.one).time;
}
