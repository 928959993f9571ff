import { monthNumber } from './months.ts';

const MAX_LENGTH = 100;
/** Minutes east of UTC. Of names with several meanings, RFC 822's wins, and then the one commonest in feeds. */
const ZONES = new Map(
  Object.entries({
    ...{ z: 0, ut: 0, utc: 0, gmt: 0, wet: 0, west: 60, bst: 60, cet: 60, cest: 120, mez: 60, mesz: 120 },
    ...{ eet: 120, eest: 180, msk: 180, wat: 60, sast: 120, eat: 180, pkt: 300, ist: 330, wib: 420, ict: 420 },
    ...{ hkt: 480, sgt: 480, pht: 480, awst: 480, jst: 540, kst: 540, acst: 570, acdt: 630, aest: 600, aedt: 660 },
    ...{ nzst: 720, nzdt: 780, brt: -180, art: -180, nst: -210, ndt: -150, ast: -240, adt: -180, est: -300 },
    ...{ edt: -240, cst: -360, cdt: -300, mst: -420, mdt: -360, pst: -480, pdt: -420, akst: -540, akdt: -480 },
    hst: -600,
  }),
);
/** American papers write these all year, whether daylight saving time is on or not. */
const REGIONS = new Map(
  Object.entries({ et: 'America/New_York', ct: 'America/Chicago', mt: 'America/Denver', pt: 'America/Los_Angeles' }),
);

const YEAR_FIRST = /^(?<year>\d{4})(?:[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?)(?<rest>\D.*)?)?)?$/;
const COMPACT = /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?<rest>t.*)?$/;
const DAY_FIRST =
  /^(?:[\p{L}\p{M}-]+\.?,? ?)?(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?(?<month>[\p{L}\p{M}]{3,})\.?,?[ -](?:de )?(?<year>\d{4}|\d\d)(?<rest>\D.*)?$/u;
const MONTH_FIRST =
  /^(?:\p{L}+\.?,? )?(?<month>\p{L}{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})(?<rest>\D.*)?$/u;
/** As C and Java print a time. */
const YEAR_LAST = /^[a-z]{3} (?<month>[a-z]{3}) (?<day>\d\d?)(?<rest> \d\d:\d\d:\d\d(?: \S+)?) (?<year>\d{4})$/;
const TIME = /^(?:t|,? (?:at |- )?)(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(?: ?([ap])\.?m\b\.?)?/;
const OFFSET = /^(?:gmt|utc?)? ?([+-])(\d\d?):?(\d\d)?(?:z| [a-z]+)?$/;

/** A W3C, ISO 8601 or RFC 822 date, with its month in any common language. No zone means UTC. Null for nonsense and for 01/02/2024. */
export function parseDate(text: string): number | null {
  const trimmed = text.trim();
  if (trimmed.length > MAX_LENGTH) return null;
  const plain = trimmed
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?(?:\([^()]*\)|\[[^[\]]*\])$/, '');
  const parts = (
    YEAR_FIRST.exec(plain) ??
    COMPACT.exec(plain) ??
    DAY_FIRST.exec(plain) ??
    MONTH_FIRST.exec(plain) ??
    YEAR_LAST.exec(plain)
  )?.groups;
  if (!parts) return null;
  const midnight = startOfDay(parts.year ?? '', parts.month ?? '1', Number(parts.day ?? 1));
  return midnight === null ? null : timeOn(midnight, parts.rest ?? '');
}

function startOfDay(yearText: string, monthText: string, day: number): number | null {
  let year = Number(yearText);
  if (yearText.length === 2) year += year < 50 ? 2000 : 1900;
  const month = (/^\d/.test(monthText) ? Number(monthText) : (monthNumber(monthText) ?? 0)) - 1;
  const date = new Date(Date.UTC(year, month, day));
  // The year 1 is how some systems write "no date".
  return year >= 1000 && date.getUTCMonth() === month && date.getUTCDate() === day ? date.getTime() : null;
}

/** `text` is what follows the day. */
function timeOn(midnight: number, text: string): number | null {
  const [clock = '', hourText = 0, minute = 0, second = 0, fraction = '', half] = TIME.exec(text) ?? [];
  let hour = Number(hourText);
  if (half && hour <= 12) hour = (hour % 12) + (half === 'p' ? 12 : 0);
  const minutes = hour * 60 + Number(minute);
  const offset = zoneOffset(text.slice(clock.length).trim(), midnight + minutes * 60_000);
  if (offset === null || minutes > 24 * 60 || Number(minute) > 59 || Number(second) > 60) return null;
  return midnight + (minutes - offset) * 60_000 + Number(second) * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

/** `local` is the time on the zone's clocks, read as UTC. */
function zoneOffset(zone: string, local: number): number | null {
  if (zone === '') return 0;
  const timeZone = REGIONS.get(zone);
  if (timeZone) return regionOffset(timeZone, local - regionOffset(timeZone, local) * 60_000);
  const [, sign, hours, minutes = 0] = OFFSET.exec(zone) ?? [];
  if (!sign) return ZONES.get(zone) ?? null;
  if (Number(hours) > 23 || Number(minutes) > 59) return null;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function regionOffset(timeZone: string, time: number): number {
  const offset = new Date(time).toLocaleString('en', { timeZone, timeZoneName: 'shortOffset' }).split('GMT')[1];
  return Number.parseInt(offset ?? '', 10) * 60;
}
