// What an element's classes and id say of it. Most elements share their classes with others, and so their hints.
import { ASIDE, CITED, COMMENTS, MASTHEAD, MENU, OVERLAY, PAGER, PAYWALL } from './zones.ts';

export interface ClassHints {
  /** The classes and the id, in lower case. */
  names: string;
  /** They say none of what follows. */
  isEmpty: boolean;
  zone: number;
  /** A zone that holds only outside `article` and `main`. */
  outerZone: number;
  /** Within a byline, it holds the name. */
  isName: boolean;
  mark: 'authorName' | 'date' | 'byline' | 'bio' | null;
}

export const NO_HINTS: ClassHints = { names: '', isEmpty: true, zone: 0, outerZone: 0, isName: false, mark: null };

/** Blogs give a post a class for each of its tags, such as `tag-cookies`. */
const TOPIC_CLASS = /\s(?:tag|category|product_cat|product_tag)-\S*/g;
const MENU_CLASS =
  /(?:^|\s)(?:(?:site|main|top|global|primary)[-_]?)?(?:nav|navbar|navigation|menu|breadcrumbs?)(?:\s|$)/;
const ASIDE_CLASS =
  /(?:^|\s)(?:[a-z]{1,3}-)?(?:related|recommend|trending|popular|most-?(?:read|popular|viewed)|read-?next|more-stories|sidebar(?:\s|$))|block-latest-posts/;
const COMMENTS_CLASS = /(?:^|\s)(?:[a-z]{1,3}-)?comments?(?:list|-list|-body|-meta|s-area|\s|$)/;
const PAGER_CLASS = /pagina|pager|paging|(?:page|post)-?nav|nav-links|next-?prev|prev-?next|\btrail(?:prev|next)/;
const OVERLAY_CLASS = /cookie|consent|gdpr|onetrust|didomi|cmplz|(?:^|\s)cc-(?:window|banner)/;
/** With the names that Ghost and WordPress's membership plugins give to what stands in for a story's rest. */
const PAYWALL_CLASS =
  /(?:pay|reg|sale)-?wall|(?:pay|paid)-barrier|post-upgrade-cta|premium-content-logged-out|pmpro_content_message|mepr-unauthorized|rcp_restricted/;
const CITED_CLASS = /(?<!has-|with-|no-)caption|testimonial|quote[-_]+author|\bbib(?:entry|author|lio)/;
const FOOTER_CLASS = /(?:^|\s)(?:site-?)?footer(?:\s|$)/;
const MASTHEAD_CLASS = /masthead|top-?bar|site-?header/;
const NAME_CLASS = /(?:\b|_)(?:fn|name)\b/;
const AUTHOR_NAME_CLASS = /authors?[-_]{0,2}name/;
const DATE_CLASS =
  /(?<![a-z])(?:date|datum|fecha|time|timeago|timestamp|published|posted)(?![a-z])|(?:pub|post|publish|article)date/;
const BYLINE_CLASS =
  /byline|(?:author|autor|auteur|(?<![a-z])writer|verfasser|(?:posted|created|written)[-_]?by)s?(?:\s|$)/;
const BIO_CLASS = /auth?or(?:en)?[-_]*(?:bio|box|card|desc|detail|info|link|profil|title|wrap)/;
/** Part of each pattern above, so that one search rules them all out. */
const ANY_CLASS =
  /nav|menu|bread|relat|recom|trend|popul|most|latest|read|more|comme|bar|pag|prev|trail|foot|head|fn|name|aut|dat|fecha|time|publ|posted|byl|writ|cook|consent|gdpr|onetr|didomi|cmplz|cc-|wall|upgr|logged|pmpro|mepr|rcp_|capt|bib|testim|verfas|created/;

function markOf(names: string): ClassHints['mark'] {
  if (AUTHOR_NAME_CLASS.test(names)) return 'authorName';
  if (DATE_CLASS.test(names)) return 'date';
  if (BYLINE_CLASS.test(names)) return 'byline';
  return BIO_CLASS.test(names) ? 'bio' : null;
}

export function hintsOf(classesAndId: string): ClassHints {
  const all = classesAndId.toLowerCase();
  if (!ANY_CLASS.test(all)) return { names: all, isEmpty: true, zone: 0, outerZone: 0, isName: false, mark: null };
  const names = all.replace(TOPIC_CLASS, '');
  const zoneIf = (pattern: RegExp, zone: number): number => (pattern.test(names) ? zone : 0);
  return {
    names,
    isEmpty: false,
    zone:
      zoneIf(MENU_CLASS, MENU) |
      zoneIf(ASIDE_CLASS, ASIDE) |
      zoneIf(COMMENTS_CLASS, ASIDE | COMMENTS) |
      zoneIf(PAYWALL_CLASS, PAYWALL) |
      zoneIf(CITED_CLASS, CITED) |
      zoneIf(PAGER_CLASS, PAGER) |
      zoneIf(OVERLAY_CLASS, OVERLAY),
    outerZone: zoneIf(FOOTER_CLASS, MENU) | zoneIf(MASTHEAD_CLASS, MASTHEAD),
    isName: NAME_CLASS.test(names),
    mark: markOf(names),
  };
}
