// A quick look at how much a page has to show without its scripts. It builds no tree, and stops early.
import { TagReader } from './tag-reader.ts';

const ATTRIBUTES = new Set(['id', 'class', 'role', 'src', 'type', 'href']);
const FURNITURE_TAGS = new Set(['header', 'footer', 'nav', 'aside', 'dialog']);
const FURNITURE_NAME =
  /(?:^|[\s_-])(?:header|footer|nav|navbar|navigation|menu|sidebar|masthead|banner|contentinfo|cookies?|consent)(?:$|\s)|cookie/i;
const BOXES = new Set(['div', 'section', 'ul', 'p']);
const NOT_SHOWN = new Set(['noscript', 'template', 'svg', 'select']);
const MEDIA = new Set(['img', 'video', 'audio', 'frame', 'iframe', 'object', 'embed', 'form']);
const CONTAINERS = new Set(['div', 'main', 'section', 'article', 'ul', 'ol', 'tbody']);
const MOUNT_POINT =
  /^(?:root|app|application|__next|__nuxt|___gatsby|q-app|svelte|(?:app|react|vue)[-_]?(?:root|app))$/i;
const MOUNT_TAG = /^app-|-(?:root|app)$/;
const INERT_TYPE = /json|template|html/i;
/** A mount point may hold this much text, such as a word that it is loading. */
const PLACEHOLDER_LENGTH = 100;
const MAX_FURNITURE = 2000;

export interface Outline {
  /** The text outside headers, footers and menus, with one character for each byte. */
  content: string;
  /** The text within them, without that of links. */
  furniture: string;
  /** The title, and what is said to readers without scripts. */
  asides: string;
  /** The address of each script, or the code of an inline one. */
  scripts: { src?: string; code: string }[];
  /** The text of an element with a name that frameworks draw into, if there is one with little or none. */
  mountText: string | null;
  /** Whether the content has an empty element that a script could find and fill. */
  hasEmptyContainer: boolean;
  /** Whether the content has an image, a form or the like. */
  hasMedia: boolean;
  links: number;
}

/** An element whose end is awaited. */
class Region {
  readonly name: string;
  #depth = 1;

  constructor(name: string) {
    this.name = name;
  }

  endsAt({ name, isEnd, isSelfClosing }: TagReader): boolean {
    if (name === this.name && !isSelfClosing) this.#depth += isEnd ? -1 : 1;
    return this.#depth === 0;
  }
}

function wordsOf(between: string): string {
  if (!/\S/.test(between)) return '';
  const words = between.replace(/<!--.*?(?:-->|$)|<[!?][^>]*>?/gs, '').replace(/\s+/g, ' ');
  return words.trim() && `${words.trim()} `;
}

function isFurniture({ name, attributes }: TagReader): boolean {
  if (FURNITURE_TAGS.has(name)) return true;
  return BOXES.has(name) && ['id', 'class', 'role'].some((key) => FURNITURE_NAME.test(attributes.get(key) ?? ''));
}

/** `raw` has one character for each byte. It stops once the content is longer than `enough`. */
export function outlineOf(raw: string, enough: number): Outline {
  const found: Outline = {
    ...{ content: '', furniture: '', asides: '', scripts: [], mountText: null },
    ...{ hasEmptyContainer: false, hasMedia: false, links: 0 },
  };
  const tag = new TagReader(raw, ATTRIBUTES);
  let hidden: Region | undefined;
  let furniture: Region | undefined;
  let mount: { region: Region; from: number } | undefined;
  let container: string | undefined;
  let isInLink = false;
  for (let from = 0; found.content.length <= enough; from = tag.end) {
    const hasTag = tag.next();
    const words = wordsOf(raw.slice(from, hasTag ? tag.start : raw.length));
    if (hidden) found.asides += hidden.name === 'noscript' ? words : '';
    else if (!furniture) found.content += words;
    else if (!isInLink) found.furniture += words;
    // A wrapper of the whole page may have a name such as "with-sidebar".
    if (found.furniture.length > MAX_FURNITURE) found.content += found.furniture;
    if (!hasTag) break;
    const { name, isEnd, attributes } = tag;
    if (isEnd && name === container && !words) found.hasEmptyContainer = true;
    container = undefined;
    if (name === 'a') isInLink = !isEnd;
    if (hidden?.endsAt(tag)) hidden = undefined;
    if (furniture?.endsAt(tag)) furniture = undefined;
    if (mount?.region.endsAt(tag)) {
      if (found.content.length - mount.from <= PLACEHOLDER_LENGTH) found.mountText ??= found.content.slice(mount.from);
      mount = undefined;
    }
    if (isEnd) continue;
    const code = tag.readRawText() ?? '';
    if (name === 'title' && !hidden) found.asides += `${code.slice(0, 200)} `;
    if (name === 'script' && !INERT_TYPE.test(attributes.get('type') ?? ''))
      found.scripts.push({ src: attributes.get('src'), code });
    // A wrapper of the main content is no menu, even if its class says so.
    if (name === 'main' || attributes.get('role') === 'main') furniture = undefined;
    if (hidden || furniture) continue;
    if (NOT_SHOWN.has(name) && !tag.isSelfClosing) hidden = new Region(name);
    else if (isFurniture(tag)) furniture = new Region(name);
    else if (MOUNT_POINT.test(attributes.get('id') ?? '') || MOUNT_TAG.test(name))
      mount ??= { region: new Region(name), from: found.content.length };
    else if (name.includes('-') || name === 'main' || (CONTAINERS.has(name) && attributes.has('id'))) container = name;
    if (MEDIA.has(name)) found.hasMedia = true;
    if (name === 'a' && attributes.has('href')) found.links++;
  }
  return found;
}
