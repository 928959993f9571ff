import { parseDate } from '../dates.ts';
import { monthNumber } from '../months.ts';
import { DAY_MS } from './address.ts';

const ISO = /(?<!\d)\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|[+-]\d\d:?\d\d))?/;
/** ET and its like count only after "am" or "pm", since "et" is a French word too. */
const ZONED_CLOCK =
  /^[ ,|·@-]{0,3}(?:at )?(\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)? (?:[a-z]{3,4}|(?<=m\.? )[ecmp]t)(?:[+-]\d\d?(?::?\d\d)?)?)(?![a-z])/;
const HAS_ZONE = /\d:\d\d.*?(?:z|[+-]\d\d?:?(?:\d\d)?|\b(?:[a-z]{2,3}|[ecmp])t|utc)(?: \d{4})?$/i;
/** Each names a `year`, and a `month` and a `day` or two numbers that may be either. */
const FORMS = [
  /(?<!\d)(?<year>\d{4}) ?[-/.年년] ?(?<month>\d\d?) ?[-/.月월] ?(?<day>\d\d?)(?!\d)/g,
  /(?<!\d:?)(?<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?[ ./-](?:de |d['’]|of )?(?<month>[\p{L}\p{M}]{3,12}|\p{sc=Deva}{2})[.,،]{0,2}[ ./-](?:de |del )?(?<year>\d{4}|['’]?[0-39]\d(?![,.:h]\d|,? \d{4}| ?\p{L}))(?!\d)/gu,
  /(?<!\p{L})(?<month>[\p{L}\p{M}]{3,12})\.? (?<day>\d\d?)(?:st|nd|rd|th)?(?:[,،] ?| )(?<year>\d{4}|['’]\d\d)(?!\d)/gu,
  /(?<!\d)(?<year>\d{4})(?:\. |[ -])(?<month>\p{L}{3,12})(?:\.? |-)(?<day>\d\d?)(?!\d|,? \d{4})/gu,
  /(?<!\d)(?<day>\d\d?) tháng (?<month>\d\d?)(?:,| năm)? (?<year>\d{4})(?!\d)/g,
  /(?<!\d)(?<first>\d\d)(?<mark> [|·/] )(?<second>\d\d)\k<mark>(?<year>\d{4})(?!\d)/g,
  /(?<!\d\.?|\bv|version )(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)\k<mark>(?<year> ?\d{4}|[0-39]\d(?![-/.]\d))(?!\d)/g,
];

/** What is known of a text beside its words. */
export interface DateContext {
  /** How the page's language writes 01/02/2024. */
  order?: 'day-first' | 'month-first' | 'year-first';
  /** The markup calls it a date, so 2.4.10 is no version. */
  isMarked?: boolean;
}

export function orderOf(language: string | null): DateContext['order'] {
  if (language === null || language === 'en' || /-(?:CA|PH|HK|MO|SG)$/.test(language)) return undefined;
  if (/^(?:zh|ja|ko|hu)\b/.test(language)) return 'year-first';
  // Templates say en-US wherever the site is, so it proves nothing.
  return language.endsWith('-US') ? undefined : 'day-first';
}

/** The first date in a short text, in any common language. Null for 01/02/2024, unless its order is known. */
export function findDate(text: string, context: DateContext = {}): number | null {
  if (!/[\d٠-٩۰-۹]/.test(text)) return null;
  const time = parseDate(/^\s*\d{4}(?:-\d\d)?\s*$/.test(text) ? '' : text) ?? search(text.slice(0, 300), context);
  // Systems write the start of their epoch for "no date".
  return time !== null && Math.abs(time) > DAY_MS && time > Date.UTC(1800, 0) && time < Date.UTC(2100, 0) ? time : null;
}

function search(original: string, context: DateContext): number | null {
  if (/^1\d{9}(?:\d{3})?$/.test(original)) return Number(original.padEnd(13, '0'));
  const iso = ISO.exec(original);
  if (iso) return parseDate(iso[0]);
  const text = original
    .toLowerCase()
    .replaceAll('\u200b', '')
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/(?<=\d) \| (?=\p{L})|(?<=\p{L}(?: \| \d\d?)?) \| (?=\d)/gu, ' ');
  let first: { index: number; time: number } | undefined;
  for (const form of FORMS) {
    for (const match of text.matchAll(form)) {
      const day = dayOf(match.groups ?? {}, context);
      if (day === null || match.index >= (first?.index ?? Infinity)) continue;
      const clock = ZONED_CLOCK.exec(text.slice(match.index + match[0].length))?.[1];
      const time = (clock ? parseDate(`${day} ${clock}`) : null) ?? parseDate(day);
      if (time !== null) first = { index: match.index, time };
    }
  }
  return first?.time ?? null;
}

/** As year, month and day in numbers. */
function dayOf(parts: Record<string, string | undefined>, { order, isMarked }: DateContext): string | null {
  const { month = '', day, first, second = '', mark } = parts;
  const digits = parts.year?.replace(/\D/, '') ?? '';
  const year = digits.length === 2 ? `${digits < '50' ? 20 : 19}${digits}` : digits;
  if (first === undefined) {
    const number = Number(month) || monthNumber(month);
    return number ? `${year}-${number}-${day}` : null;
  }
  // With a short year, it may be a version or a score, or start with its year.
  if (digits.length === 2 && !isMarked && (mark === '-' || (mark === '.' && first.length + second.length < 4)))
    return null;
  if (digits.length === 2 && order === 'year-first' && first.length === 2 && Number(second) <= 12)
    return `20${first}-${second}-${digits}`;
  const isDayFirst = mark === '.' || Number(first) > 12 || Number(first) === Number(second) || order === 'day-first';
  if (Number(second) > 12 || (!isDayFirst && order === 'month-first')) return `${year}-${first}-${second}`;
  return isDayFirst ? `${year}-${second}-${first}` : null;
}

/** Whether a written time says which zone it is in. */
export const hasZone = (text: string): boolean => /^\d{10,}$/.test(text) || HAS_ZONE.test(text.slice(0, 100));

/** A day ends this much later in the last time zone than in UTC. */
export const ZONE_SLACK_MS = DAY_MS / 2;

/** The later of the two days that 01/02/2024 can mean. */
function laterReading(text: string): number | null {
  const [dayFirst, monthFirst] = [findDate(text, { order: 'day-first' }), findDate(text, { order: 'month-first' })];
  return dayFirst === null || monthFirst === null ? null : Math.max(dayFirst, monthFirst);
}

/** The latest moment that a written time can mean. */
export function latestMeaning(text: string, context?: DateContext): number | null {
  const time = findDate(text, context) ?? laterReading(text);
  if (time === null || /^\d{10,}$/.test(text)) return time;
  const hasClock = /\d:\d\d/.test(text) && parseDate(text) !== null;
  if (hasClock) return HAS_ZONE.test(text.slice(0, 100)) ? time : time + ZONE_SLACK_MS;
  return time + DAY_MS + ZONE_SLACK_MS;
}
