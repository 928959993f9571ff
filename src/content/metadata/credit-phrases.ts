// The words that introduce a writer's name, such as "By", "Text:" or "Das Interview führte".

const anyOf = (words: string): string => `(?:${words.trim().replace(/\s+/g, '|')})`;

const BY = anyOf('by von par por di door av af oleh przez od από בידי מאת بقلم');
const VERB = anyOf(`written authored posted published reported created submitted contributed compiled geschrieben
  erstellt verfasst veröffentlicht publiziert gepostet eingetragen eingestellt gespeichert aufgezeichnet protokolliert
  zusammengestellt getestet rezensiert écrit publié rédigé posté recueillis escrito publicado scritto pubblicato cura
  geschreven geplaatst skrevet skriven ditulis`);
const GENRE = anyOf(`story words text recipe reporting analysis opinion review article essay column commentary post
  rezept analyse interview reportage glosse nachruf rezension bericht
  [a-zäöüß]*(?:beitrag|artikel|kommentar|kolumne) (?:film|buch|theater|konzert)kritik`);
const AND_PICTURES = `(?: ?(?:[&/+,]|and|und) ?${anyOf('photo(?:graph)?s? pictures images fotos? bild(?:er)?')})?`;
const WORK = `(?:${VERB}|${GENRE}${AND_PICTURES})`;

const GERMAN_ENDING = String.raw`(?:[/*:_]?in(?:nen)?|en|\((?:in|en)\))?`;
const AUTHOR = String.raw`(?:author(?:s|\(s\))?|(?:gast)?(?:autor|verfasser)${GERMAN_ENDING})`;
const OTHER_LABEL = anyOf(`interview autor(?:a|es|e|ka) auteure?s? text[oe] testo tekst redaktion protokoll
  (?:redakteur|rezensent|reporter)${GERMAN_ENDING} writer contributors? words yazar penulis автор[ыи]? текст (?:本文|文章)?作者 文 著者 记者 記者 撰文 글`);
/** By itself, the word may as well start a headline. */
const REPORT = 'bericht(?=: [^:]+ (?:bilder|fotos?):)';
const LABEL = `(?:${AUTHOR}(?: ?/ ?(?:${AUTHOR}|redakteur(?:in)?))?|text(?: und [a-z]+|${AND_PICTURES})|${REPORT}|${OTHER_LABEL})`;
/** As in "our correspondent", where a name follows. */
const OUR_ROLE =
  '(?:unsere[mrn]|our|notre) [a-zäöü-]*(?:redak|[ck]orrespond|reporter|mitarbeit|autor|writer|editor)[a-z]* (?=[^|])';
const SENTENCE = `(?:das (?:interview|gespräch) führten?|die fragen stellten?|aus [^ |]+ berichte[tn]|from (?=${OUR_ROLE}))`;

const CREDIT = String.raw`(?:(?:${WORK} )?${BY}(?: ?: ?| )|${LABEL} ?[:：/／] ?(?!autor )|(?:author|(?:autorin/)?autor(?:in|en)?|автор) )(?:\| )?(?:author (?:\| )?(?=\S)|${OUR_ROLE})?`;
const OTHER_POST = `${anyOf('last latest related next previous letzter neuester nächster vorheriger reply response antwort replik')} `;
const LEADING_CREDIT = new RegExp(
  String.raw`^(?:[([](?!by))?(?:(?:(?!${OTHER_POST})(?:this is a guest |(?:[^ \d|:]+ ){1,3})(?=${WORK} ))?${CREDIT}|added by |(?:quelle|source): (?=[^(,]+\(text\))|${SENTENCE} ?(?:${OUR_ROLE})?)`,
  'i',
);
/** How blog software starts the sentence that says when, where and by whom a post was published. */
const ABOUT_POST =
  '(?:this|dieser|der) (?:entry|post|article|beitrag|eintrag|artikel) (?:was (?:originally |first )?(?:posted|published|written)|wurde(?=.{0,90}(?:veröffentlicht|geschrieben|verfasst|erstellt))) ';
const CATEGORY = `^(?:(?:${WORK} (?:in|on|am|unter) [^|]{1,60}?|in [^ |]+) |${ABOUT_POST}(?:[^|]{1,80}? )??)`;
const TIME = String.raw`\d[.,]? |[ap]\.?m\.?(?: [a-z]{1,3}t)?,? |uhr,? | ago,? |\bvor \d+ [a-z]+,? `;
const LATER_CREDIT = new RegExp(`(?:${CATEGORY}|${TIME}|[|•·⋅/~–—-] | (?=(?:${AUTHOR}|text): ))${CREDIT}`, 'i');
/** Part of every credit, and much quicker to look for. */
const MAY_CREDIT = new RegExp(
  String.raw`(?:^|[ ([])${BY}[ :]|\D[:：/／]|auth?or|автор|führte|stellte|berichte|from our`,
  'i',
);
const CREDIT_ALONE = new RegExp(`^(?:(?:${WORK} )?${BY}|${AUTHOR}|auteur(?:e|·rice)?|text) ?:?$`, 'i');
const WORK_ALONE = new RegExp(`^(?:${WORK}|updated|aktualisiert)(?: [^ ]+)?$`, 'i');
const IS_ABOUT_POST = new RegExp(`^${ABOUT_POST}`, 'i');

/** The text after "By" or its like, at the start of a line or after a date. Null if it credits nobody. */
export function creditIn(line: string): string | null {
  if (!MAY_CREDIT.test(line)) return null;
  const match = LEADING_CREDIT.exec(line) ?? LATER_CREDIT.exec(line);
  return match && line.slice(match.index + match[0].length);
}

/** Whether the line is a credit whose name is on the next line. */
export const isCreditWord = (line: string): boolean => CREDIT_ALONE.test(line);

/** Whether it is what is left of a line such as "Posted on 3 March" without its date. */
export const isPhraseOnly = (text: string): boolean => WORK_ALONE.test(text);

export const isAboutPost = (line: string): boolean => IS_ABOUT_POST.test(line);
