// What stands where a name should, and is none.
import { setOf, squeeze } from '../page/words.ts';

/** What a system or a template writes where nobody has filled the field in. */
const PLACEHOLDERS =
  setOf(`admin administrator administrador administrateur wordpress-admin wp-admin site-admin webmaster
  super-user root user guest author authors autor auteur no-author unknown unknown-author anonymous anonym anonyme
  unbekannt null undefined none n-a default name author-name your-name test by von posted written-by posted-by
  published about-the-author autor-in autoreninfo author-info author-bio deleted-member deleted-user archives home news
  nachrichten share follow view more nama agencies agenturen publisher owner system gast comments kommentare note notes
  see-also reporting-bugs pod-errors copyright information names string
  gastautor gastautorin gastbeitrag guest-author guest-post guest-contributor shopify-api
  admin-user super-admin site-administrator unknown-user beheerder amministratore yönetici anónimo администратор админ
  管理员 管理者 관리자 array object-object`);

/** What a list is sorted by, as in "By date". */
const ORDERS = setOf('date year title topic subject category tag type relevance popularity rating inheritance');
/** A template may give each word of a byline an element of its own. */
const JOINING_WORDS = setOf('on at in and for with am um und für le et par pour el en por di da il door op');
const NO_NAMES = PLACEHOLDERS.union(ORDERS).union(JOINING_WORDS);

const ADMIN_LOGIN = /^\w*[_-]admin$|^admin[\d_-]\w*$/i;

/** The buttons and labels that share a byline's element. Each is a whole word, since "Printz" is a name. */
const CONTROLS = [
  '(?:Leave a|No|Keine?|Ein|Hinterlasse einen|Schreibe? einen) [CcKk]omment(?:s|are?)?|Comments?|Kommentare?',
  'Lesezeit|Reading [Tt]ime|Read [Mm]ore|(?<!^\\S+ )More|Weiterlesen',
  'Kategorien?|Categor(?:y|ies)|Tags|Filed|Abgelegt|Allgemein|Uncategorized|Unkategorisiert|Pressemitteilung',
  '(?<!^\\S+ )Share|Teilen|Print|Drucken|E-?[Mm]ail|[Ff]olgen|Follow|View',
  'Alle? (?:Artikel|Beiträge|[Aa]rticles|[Pp]osts)|(?:Zum )?Autorenprofil|(?:Über|Zu[mr]) (?:den |die )?Autor(?:in)?',
];
const FROM_CONTROL = new RegExp(String.raw`(?:^|,? )(?:${CONTROLS.join('|')})(?![\wà-ÿ]).*`);

export const isPlaceholder = (text: string): boolean => NO_NAMES.has(squeeze(text)) || ADMIN_LOGIN.test(text);

/** The text up to its first button or label, such as "No Comments" or "Print". */
export const beforeControls = (text: string): string => text.replace(FROM_CONTROL, '');
