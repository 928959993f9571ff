// What the HTML standard says of each tag, as bits that one `&` can test.

/** V8 compares strings by their address alone once they have been keys. */
export const interned = (name: string): string => Object.keys({ __proto__: null, [name]: 0 })[0] as string;

export const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/).map(interned));

/** Starts a line of its own. */
export const BLOCK = 1;
export const HEADING = 2;
export const VOID = 4;
/** Its content is text, whatever it looks like. */
export const RAW_TEXT = 8;
/** May come before the body. */
export const IN_HEAD = 16;
export const CLOSES_P = 32;
/** The end tag of an inline element does not close it. */
export const SPECIAL = 64;
/** No end tag within it closes an element outside it, except those of a table. */
export const SCOPE = 128;
export const TABLE_PART = 256;
/** Its end tag counts even where it is wrongly nested. */
export const FORMATTING = 512;
/** Ends the SVG or MathML that it is in. */
export const BREAKS_OUT = 1024;
/** Its content is no part of the page's text. */
export const UNSHOWN = 2048;

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const SECTIONS = `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer
  form header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp ${HEADINGS}`;
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';

const TAGS_BY_FLAG: [flag: number, names: string][] = [
  [BLOCK, `${SECTIONS} body caption html legend tbody td tfoot th thead tr`],
  [HEADING, HEADINGS],
  [VOID, 'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'],
  [RAW_TEXT, 'iframe noembed noframes plaintext script style textarea title xmp'],
  [IN_HEAD, 'base basefont bgsound link meta noframes noscript script style template title'],
  [CLOSES_P, SECTIONS],
  [SPECIAL, `${SECTIONS} ${TABLE_PARTS} applet button marquee noscript object select template`],
  [SCOPE, 'applet caption foreignobject marquee object table td template th'],
  [TABLE_PART, TABLE_PARTS],
  [FORMATTING, 'a b big code em font form i nobr s small strike strong tt u'],
  [
    BREAKS_OUT,
    `b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ol p pre ruby s
    small span strong strike sub sup table tt u ul var ${HEADINGS}`,
  ],
  [UNSHOWN, 'script style svg template'],
  [0, 'abbr cite del g ins kbd label mark math optgroup option path picture q rp rt samp time use video'],
];

export interface Tag {
  name: string;
  flags: number;
  /** From 1. All unknown tags have 0. */
  id: number;
}

const TAGS = new Map<string, Tag>();
for (const [flag, list] of TAGS_BY_FLAG) {
  for (const name of names(list)) {
    const tag = TAGS.get(name) ?? { name, flags: 0, id: TAGS.size + 1 };
    tag.flags |= flag;
    TAGS.set(name, tag);
  }
}

export const KNOWN_TAGS: readonly Tag[] = [...TAGS.values()];
/** Only its style sheet makes a web component a block, but its name often tells. */
const CUSTOM_BLOCK = /-(?:panel|details|card|section|accordion-item|clause|production|rhs)$/;
export const tagNamed = (name: string): Tag =>
  TAGS.get(name) ?? { name: interned(name), flags: CUSTOM_BLOCK.test(name) ? BLOCK : 0, id: 0 };
