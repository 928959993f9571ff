// The names in a byline, without the words, roles and dates around them.
import { monthNumber } from '../months.ts';
import { setOf, squeeze } from '../page/words.ts';

const BY_WORDS = 'by|von|par|por|di|door|av|af|oleh|przez|od|από|בידי|מאת|بقلم';
const DEEDS =
  `written authored posted published story words text recipe reported reporting created submitted analysis opinion review
  geschrieben erstellt verfasst veröffentlicht publiziert gepostet rezept eingetragen eingestellt beitrag artikel
  kommentar kolumne gastbeitrag analyse bericht interview reportage écrit publié rédigé posté escrito publicado scritto
  pubblicato geschreven geplaatst skrevet skriven ditulis`.replace(/\s+/g, '|');
const LABELS =
  `authors? interview autor(?:in|en|innen|a|es|e|ka)? auteure?s? text(?:o|e| und \\p{L}+)? testo tekst redaktion yazar penulis
  автор[ыи]? текст 作者 文 著者 记者 記者 撰文 글`
    .replace(/ und /, '\\sund\\s')
    .replace(/\s+/g, '|');
/** As in the link to a writer's other work. */
const WORKS =
  /^(?:(?:view|see|read|show|zeige) )?(?:all |alle |more |mehr |weitere )?(?:posts |articles |beiträge |artikel )?(?:by|von) /i;
const SOURCE = /^(?:Quelle|Source): /;
const CREDIT = `(?:(?:(?:${DEEDS}) )?(?:${BY_WORDS})(?: ?: ?| )|(?:${LABELS}) ?[:：/／] ?|(?:author|autor(?:in|en)?|автор) )(?:\\| )?`;
const LEADING_CREDIT = new RegExp(`^(?:(?:\\p{L}+ ){1,3}(?=(?:${DEEDS}) ))?${CREDIT}`, 'iu');
/** After a date or a separator. */
const LATER_CREDIT = new RegExp(
  `(?:^(?:${DEEDS}) (?:in|on|am|unter) [^|]{1,60}? |\\d[.,]? |[ap]\\.?m\\.?(?: [a-z]{1,3}t)?,? |uhr,? |[|•·/–—-] )${CREDIT}`,
  'iu',
);
/** What is left of a line such as "Posted on 3 March". */
const DEED = new RegExp(`^(?:${DEEDS}|updated|aktualisiert)(?: \\p{Ll}+)?$`, 'iu');
/** Part of every credit, and much quicker to look for. */
const MAY_CREDIT = new RegExp(`(?:^| )(?:${BY_WORDS})[ :]|\\D[:：/／]|auth?or|автор`, 'i');
const FIELD_END = / ?[|•·⋅] ?| [-–—]+(?: |$)| \/\/ /;
const NAME_END =
  / (?:on|in|at|under|with|am|vor|um|à) | (?:le|el|em|il|op) (?=(?:\p{Ll}+,? )?\d)|,? (?:[Pp]ubli(?:shed|ziert|é|cado)|(?:[Ll]ast )?[Uu]pdated|[Pp]osted|[Vv]eröffentlicht|[Aa]ktualisiert|[Zz]uletzt|Stand|Datum|Date|Follow|View|More|Reviewed)(?!\p{L})|(?<=\p{L}) ?[(（](?!\p{Lu}\p{Ll}+\) \p{Lu})|(?<=\p{Ll}{4})\. |,? \S+@\S|,? @|(?<=\S \S+) (?:(?:Senior|Staff|Content|Contributing|Managing|Associate) )+(?:Editor|Writer|Reporter)| (?:[Ff]or|für|\/) \S+\.[a-zA-Z]{2,3}(?![\w.])/u;
const SEPARATOR = /( ?[,;、，/] ?(?:(?:and|und) )?| (?:and|und|et|y|e|og|och|en|и|&|\+) )/i;
/** Credits for something other than the writing. */
const OTHER_WORK =
  /©|^cc[ -]by\b|^\(c\)|^(?:photo(?:graph)?s?|fotos?|bild(?:er)?|images?|illustration(?:s|en)?|design|(?:medically )?reviewed|edited|fact.checked|updated|sponsored|translated|powered|zitat|originally posted)(?: by | von | ?:)|^фото[ :]/i;
const WEEKDAY =
  /(?:^|,? )(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch),?$|^(?:mon|tue|wed|thu|fri|sat|sun)$/i;
const ROLE =
  /\b(?:editor|writer|correspondent|reporter|contributor|columnist|journalist|producer|director|manager|attorney|analyst|expert|specialist|consultant|strategist|educator|professor|founder|ceo|ph\.?d|m\.?d)\b|redakteur|korrespondent|leiter(?:in)?\b|sprecher/i;
const MAX_LENGTH = 250;
const PARTICLES = setOf('von van der den de del della da das dos do di du la le el al bin ibn ter ten zu af y e');

/** What a system or a template writes where nobody has filled the field in. */
const PLACEHOLDERS =
  setOf(`admin administrator administrador administrateur wordpress-admin wp-admin site-admin webmaster
  super-user root user guest author authors autor auteur no-author unknown unknown-author anonymous anonym anonyme
  unbekannt null undefined none n-a default name author-name your-name test by von posted written-by posted-by
  published about-the-author autor-in autoreninfo author-info author-bio deleted-member deleted-user archives home news
  nachrichten share follow view more nama agencies agenturen publisher owner system gast comments kommentare`);

/** The text after "By" or its like, at the start of a line or after a date. Null if it credits nobody. */
export function creditIn(line: string): string | null {
  if (!MAY_CREDIT.test(line)) return null;
  const match = LEADING_CREDIT.exec(line) ?? LATER_CREDIT.exec(line);
  return match && line.slice(match.index + match[0].length);
}

const CREDIT_WORD = new RegExp(
  `^(?:(?:(?:${DEEDS}) )?(?:${BY_WORDS})|authors?|autor(?:in|en)?|auteure?|text) ?:?$`,
  'iu',
);
export const isCreditWord = (line: string): boolean => CREDIT_WORD.test(line);

export const isRole = (text: string): boolean => ROLE.test(text);

export const creditsOtherWork = (line: string): boolean => OTHER_WORK.test(line);

/** The names in a field that holds an author. `isSite` tells the site's name, which may follow them. */
export function namesIn(byline: string, isSite: (text: string) => boolean): string | null {
  const [field = ''] = (creditIn(byline) ?? byline.replace(WORKS, '').replace(SOURCE, ''))
    .replace(/^[ |:]+/, '')
    .split(FIELD_END, 1);
  if (/^\S+@\S+$|https?:|^[/@]|www\.|[{}<>]/.test(field) || field.length > MAX_LENGTH || OTHER_WORK.test(field))
    return null;
  const parts = beforeDate(field.split(NAME_END, 1)[0] ?? '')
    .replace(/^(.{3,}) \1$/, '$1')
    .replace(/^([^(]*)\)$/, '$1')
    .replace(/ (?=[,;])/g, '')
    .replace(/[ ,;:/]+$|(?<=\p{L}{3})\.$/u, '')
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
  return isName &&
    !DEED.test(names) &&
    !PLACEHOLDERS.has(squeeze(names)) &&
    !/^\w*[_-]admin$|^admin[\d_-]\w*$/i.test(names)
    ? names
    : null;
}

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

/** Whether it is written as a person's name is: two to four words, with capitals. */
export function isFullName(text: string): boolean {
  const words = text.split(' ').filter((word) => !PARTICLES.has(word));
  return (
    words.length >= 2 && words.length <= 4 && words.every((word) => /^[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]*$/u.test(word))
  );
}

/** As opposed to "More by this writer", or a sentence that starts with "By". */
export const isWrittenAsName = (text: string): boolean =>
  !text.includes(' ') ||
  text
    .split(' ')
    .every(
      (word) => !/^\p{Ll}{3}[^.]*\.?$/u.test(word) || /^(?:and|und|och|for|the)$/.test(word) || PARTICLES.has(word),
    );
