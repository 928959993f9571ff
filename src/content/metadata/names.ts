// The names in a byline, without the words, roles and dates around them.
import { monthNumber } from '../months.ts';
import { setOf } from '../page/words.ts';
import { creditIn, isPhraseOnly } from './credit-phrases.ts';
import { isGivenName } from './given-names.ts';
import { beforeControls, isPlaceholder } from './no-names.ts';

/** As in the link to a writer's other work. */
const WORKS =
  /^(?:(?:view|see|read|show|zeige) )?(?:all |alles? |more |mehr |weitere )?(?:posts |articles |beiträge |artikel )?(?:by|von) /i;
/** German puts a calling before the name, as it does a title. */
const CALLING = /^(?:(?:Rechts|Fach)anw(?:alt|ältin)|Steuerberater(?:in)?|Pfarrer(?:in)?|Pastor(?:in)?) (?=\S+ \S)/;
const SOURCE = /^(?:Quelle|Source): /;
/** The two ways to write a name with its e-mail address. */
const MAILBOX = /^\S+@\S+ \((.+)\)$|^([^<]+) <\S+@\S+>$/;
const FIELD_END = / ?[|•·⋅●♦◆✦] ?| [-–—]+(?: |$)| (?:\/\/|::|[~»›]) | \/ (?=[^/]+ \/ \d)/;
const NAME_END =
  / (?:on|in|at|as|under|with|am|am\/um|vor|um|unter|à) |(?<=\S \S+) aus | vom (?=\d)|(?<=\S \S+)(?: ?\/|,)? \p{L}+: | (?:le|el|em|il|op) (?=(?:\p{Ll}+,? )?\d)|,? (?:[Pp]ubli(?:shed|ziert|é|cado)|(?:[Ll]ast )?[Uu]pdated|[Pp]osted|[Vv]eröffentlicht|[Aa]ktualisiert|[Zz]uletzt|Stand|Datum|Date|Reviewed|发[布表]于)(?!\p{L})|(?<=\p{L}) ?[(（](?!\p{Lu}(?:\p{Ll}+|\.(?:\p{Lu}\.){0,2})\) \p{Lu})|(?<=\p{Ll}{4}|\S (?!Prof|Dipl|Univ)\p{Lu}\p{Ll}{3})\. |\. (?=Perma|Bookmark|Setze )|,? \S+@\S|,? @|(?<=\S \S+) (?:(?:Senior|Staff|Content|Contributing|Managing|Associate|Political) )*(?:Editor|Writer|Reporter|Correspondent|Redakteur(?:in)?|Stabsstelle|Pressestelle|Abteilung|Referat)\b| (?:[Ff]or|für|\/) \S+\.[a-zA-Z]{2,3}(?![\w.])/u;
/** The place, agency or role of one writer, before the next is named. */
const BETWEEN_WRITERS =
  /(?: in \p{Lu}\p{L}+(?: \p{Lu}\p{L}+)?| \([^()]{1,20}\)|, ([\p{L}. ]{2,30}?)),?(?= (?:and|und) (\p{L}+ [\p{L}'’-]+))/gu;
const SEPARATOR = /( ?[,;、，/] ?(?:(?:and|und) )?| (?:and|und|et|y|e|og|och|en|и|&|\+) )/i;
/** Credits for something other than the writing. */
const OTHER_WORK =
  /©|^cc[ -]by\b|^\(c\)|^(?:photo(?:graph)?[sy]?|fotos?|bild(?:er)?|images?|illustration(?:s|en)?|design|(?:medically )?reviewed|edited|fact.checked|updated|sponsored|translated|powered|zitat|originally posted)(?: by | von | ?:)|^фото[ :]/i;
/** An address, a template, or a program with its version. */
const NO_PERSON = /^\S+@\S+\.\w|https?:|^[/@]|www\.|[{}<>]|^\S+ v\d+\.\d/;
const WEEKDAY =
  /(?:^|,? )(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch),?$|^(?:mon|tue|wed|thu|fri|sat|sun)$/i;
const ROLE =
  /\b(?:editor|writer|correspondent|reporter|contributor|columnist|journalist|producer|director|manager|attorney|analyst|expert|specialist|consultant|strategist|educator|professor|founder|ceo|ph\.?d|m\.?d)\b|redakteur|korrespondent|leiter(?:in)?\b|sprecher|studio |^klasse /i;
const MAX_LENGTH = 250;
const PARTICLES = setOf('von van der den de del della da das dos do di du la le el al bin ibn ter ten zu af y e');
/** These join the words of many a heading or institution too, so they count only after a given name. */
const RARE_PARTICLES = setOf(
  `vom zum zur dem te het 't ’t delle dei degli dal dalla des las los ben bint binti av ap i`,
);
const TITLES = /^(?:(?:Dr|Prof|PD|Priv|Dipl|Mag)(?:\.?-\p{L}+)?\.? (?:\p{Ll}{1,5}\. )*)+(?=\S+ \S)/u;
/** As in "d’Arc" and "al-Rashid". */
const JOINED_PARTICLE = /^(?:(?:d|l|de|dell|dall)['’]|(?:[ae][lnsz]|ben|bin|abu)-)(?=\p{Lu})/u;

export const withoutTitles = (name: string): string => name.replace(CALLING, '').replace(TITLES, '');

/** Much that is not a person is named after one. */
const NAMED_AFTER =
  /(?:stra(?:ß|ss)e|str\.|platz|weg|schule|stiftung|verlag|institute?|university|school|foundation|street|award|preis|blog|photography|fotografie|\b(?:corp|inc|ltd|llc|gmbh|group|company|media|home|studios?)\.?)$/i;

export const isLogin = (text: string): boolean => /^[\p{Ll}\d_.-]+$/u.test(text);

export const isRole = (text: string): boolean => ROLE.test(text);

export const creditsOtherWork = (line: string): boolean => OTHER_WORK.test(line);

/** As "Di Wang" and "Von Miller" do, whose first word means "by" in some language. "Von Anna" is a credit. */
export function startsLikeCredit(name: string): boolean {
  const surname = /^(?:Di|Von|Par) (\p{Lu}\p{Ll}+)$/u.exec(name)?.[1];
  return surname !== undefined && !isGivenName(surname) && !isPlaceholder(surname);
}

/** A byline without "By" or its like. */
export const withoutCredit = (byline: string): string =>
  creditIn(byline) ?? byline.replace(WORKS, '').replace(SOURCE, '');

/** The names that a text starts with. `isSite` tells the site's name, which may follow them. */
export function leadingNames(text: string, isSite: (text: string) => boolean): string | null {
  const [field = ''] = text
    .replace(MAILBOX, '$1$2')
    .replace(/^[ |:&]+/, '')
    .replace(CALLING, '')
    .replace(BETWEEN_WRITERS, (between, role = '', next) =>
      isPerson(next) && (!role || ROLE.test(role)) ? '' : between,
    )
    .replace(/ for ([^,]{3,40})$/, (credit, site) => (isSite(site) ? '' : credit))
    .split(FIELD_END, 1);
  if (NO_PERSON.test(field) || field.length > MAX_LENGTH || OTHER_WORK.test(field)) return null;
  const start = beforeControls(field.split(NAME_END, 1)[0] ?? '');
  // Montag and Friday are surnames too.
  const isWhole = !/\d/.test(field) && /^\S+ \S+$/.test(start) && isPerson(start);
  const parts = (isWhole ? start : beforeDate(start))
    .replace(/^(\S+ .+|.{5,}) \1$/, '$1')
    .replace(/^([^([]*)[)\]]$/, '$1')
    .replace(/ (?=[,;])/g, '')
    .replace(/^"([^"]+)"$/, '$1')
    .replace(/(?:[ ,;:/*]| and| und)+$|(?<=\p{L}{3})\.$/u, '')
    .split(SEPARATOR);
  // What follows the names is a role, a place or the site.
  const isTail = (part: string, at: number): boolean =>
    at > 0 &&
    at % 2 === 0 &&
    (isSite(part.split(' ', 1)[0] ?? '') ||
      isSite(part) ||
      ROLE.test(part) ||
      (parts[at - 1]?.trim() === ',' && isFullName(parts[0] ?? '') && !isFullName(part) && !/^[JS]r/.test(part)));
  const end = parts.findIndex(isTail);
  const names = (end < 0 ? parts : parts.slice(0, end - 1)).join('');
  const isName =
    /\p{L}.*\p{L}/u.test(names) &&
    !/[!?]|: .*: /.test(names) &&
    splitNames(names).every((name) => name.split(' ').length <= 8);
  return isName && !isPhraseOnly(names) && !isPlaceholder(names) ? names : null;
}

/** The names in a byline, which may include the site's. Empty where there are none. */
export const nameIn = (byline: string): string => leadingNames(withoutCredit(byline), () => false) ?? '';

function beforeDate(text: string): string {
  // As in "20 Minuten" or "Channel 4".
  if (/^(?:\d\d? ?\p{Lu}\p{L}+|\p{L}+ \d\d?)$/u.test(text) && !text.split(' ').some(monthNumber)) return text;
  const [, before = text, word = ''] = /^(.*?)(?:(?:^|[ /])(\p{L}+)\.?)?,?(?:^| )\d/u.exec(text) ?? [];
  const isMonth = word !== '' && monthNumber(word) !== undefined;
  return (isMonth ? before : text.slice(0, text.indexOf(word, before.length) + word.length))
    .trim()
    .replace(WEEKDAY, '');
}

export const splitNames = (names: string): string[] =>
  names.split(SEPARATOR).filter((name, at) => at % 2 === 0 && name !== '');

function wordsOfName(text: string): string[] {
  const words = withoutTitles(text).split(' ');
  const isParticle = (word: string): boolean =>
    PARTICLES.has(word) || (RARE_PARTICLES.has(word) && isGivenName(words[0] ?? ''));
  return words.flatMap((word) => (isParticle(word) ? [] : word.replace(JOINED_PARTICLE, '')));
}

/** Whether it is written as a person's name is: two to four words, with capitals. */
export function isFullName(text: string): boolean {
  const words = wordsOfName(text);
  return (
    words.length >= 2 && words.length <= 4 && words.every((word) => /^[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]*$/u.test(word))
  );
}

/** As opposed to "More by this writer", or a sentence that starts with "By". */
export const isWrittenAsName = (text: string): boolean =>
  !text.includes(' ') ||
  wordsOfName(text).every((word) => !/^\p{Ll}{3}[^.]*\.?$/u.test(word) || /^(?:and|und|och|for|the)$/.test(word));

/** Whether it is a full name that starts with a common given name. */
export function isPerson(text: string): boolean {
  const name = withoutTitles(text);
  return isGivenName(name.split(/[ -]/, 1)[0] ?? '') && isFullName(name) && !NAMED_AFTER.test(name);
}
