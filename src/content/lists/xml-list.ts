// Which elements of a sitemap or feed make an entry.
import { ABSOLUTE, type Details, decode, type Entries, MAX_FIELD_LENGTH, withBase } from './entries.ts';
import { isFeed, type ListFormat, localName } from './format.ts';
import { readAttributes, type XmlHandler } from './xml.ts';

type Field = keyof Details | 'url';

interface Draft {
  name: string;
  prefix: string;
  base: string | undefined;
  /** The open elements within the entry. */
  path: string[];
  fields: Partial<Record<Field, string>>;
  ranks: Partial<Record<Field, number>>;
  linkBase?: string;
  /** Text outside any child, where some sitemaps put the URL. */
  bare: string;
}

const MAX_DEPTH = 16;
const MAX_PATH_NAME = 64;
const ROOT = /^(?:urlset|sitemapindex|rss|rdf|feed)$/;
/** The best source of a field has the lowest rank. */
const RANK = { original: 0, link: 1, htmlAlternate: 2, alternate: 3, guid: 4, about: 5 };
/** By path within the entry. `*:` stands for any prefix but the entry's own. */
const SOURCES = new Map<string, [Field, number]>([
  ['*:origlink', ['url', RANK.original]],
  ['loc', ['url', RANK.link]],
  ['link', ['url', RANK.link]],
  ['guid', ['url', RANK.guid]],
  ...ranked('published', '*:news/*:publication_date news/publication_date pubdate published *:published *:date issued'),
  ...ranked('modified', 'lastmod updated *:updated modified *:modified'),
  ...ranked('title', 'title *:news/*:title news/title *:title'),
  ...ranked('author', '*:creator author/name *:author/*:name author *:author'),
]);

function ranked(field: Field, paths: string): [string, [Field, number]][] {
  return paths.split(' ').map((path, rank) => [path, [field, rank]]);
}

export class XmlList implements XmlHandler {
  /** Whether the root element has begun and not ended. */
  isOpen = false;
  readonly #entries: Entries;
  readonly #isFeed: boolean;
  readonly #format: ListFormat;
  #base: string;
  #basesLeft = 2;
  #draft: Draft | null = null;
  #reading: { field: Field; rank: number; depth: number; text: string } | null = null;

  constructor(entries: Entries, url: string, format: ListFormat) {
    this.#entries = entries;
    this.#base = url;
    this.#format = format;
    this.#isFeed = isFeed(format);
  }

  open(name: string, attributes: string): void {
    const draft = this.#draft;
    // Only a title has markup in it. Elsewhere a tag means that an end tag is missing, or that a name follows.
    if (draft && this.#reading && this.#reading.field !== 'title') {
      if (this.#reading.field === 'author') this.#reading = null;
      else this.#closeTo(draft, this.#reading.depth);
    }
    if (draft && (name !== draft.name || (draft.path.length > 0 && !this.#isFeed))) {
      this.#openChild(draft, name, attributes);
      return;
    }
    this.#endEntry();
    this.#openOutside(name, attributes);
  }

  close(name: string): void {
    const draft = this.#draft;
    const depth = draft?.path.lastIndexOf(stepOf(draft, name)) ?? -1;
    if (draft && depth >= 0) this.#closeTo(draft, depth);
    else if (name === draft?.name) this.#endEntry();
    else if (ROOT.test(localName(name))) this.isOpen = false;
  }

  text(raw: string): void {
    if (this.#reading) this.#reading.text = extended(this.#reading.text, raw);
    else if (this.#draft?.path.length === 0) this.#draft.bare = extended(this.#draft.bare, raw);
  }

  /** At the end of the file, a field that is still open may be half a URL, and is dropped. */
  endFile(): void {
    this.#reading = null;
    if (this.#draft) this.#draft.bare = '';
    this.#endEntry();
  }

  #endEntry(): void {
    const draft = this.#draft;
    if (!draft) return;
    this.#closeTo(draft, 0);
    this.#draft = null;
    const local = localName(draft.name);
    const href = draft.fields.url ?? (local === 'loc' || ABSOLUTE.test(draft.bare) ? draft.bare : '');
    if (href === '' || href.length >= MAX_FIELD_LENGTH) return;
    const isList = local === 'sitemap' || this.#format === 'index';
    const base = withBase(withBase(this.#base, draft.base), draft.linkBase);
    this.#entries.add(decode(href), base, isList ? 'list' : 'page', draft.fields);
  }

  #openOutside(name: string, rest: string): void {
    const local = localName(name);
    const attributes = rest === '' ? undefined : readAttributes(rest);
    const base = attributes?.get('xml:base');
    this.isOpen ||= ROOT.test(local);
    const isEntry = this.#isFeed
      ? local === 'item' || local === 'entry'
      : local === 'url' || local === 'sitemap' || name === 'loc';
    if (isEntry) {
      const prefix = name.slice(0, -local.length);
      this.#draft = { name, prefix, base, path: [], fields: {}, ranks: {}, bare: '' };
      offer(this.#draft, 'url', RANK.about, attributes?.get('rdf:about') ?? '');
    } else if (local === 'link' && this.#isFeed && attributes && relationOf(attributes) === 'next') {
      this.#entries.add(decode(attributes.get('href') ?? ''), withBase(this.#base, base), 'list');
    } else if (base && (ROOT.test(local) || local === 'channel') && this.#basesLeft-- > 0) {
      this.#base = withBase(this.#base, base);
    }
  }

  #openChild(draft: Draft, name: string, rest: string): void {
    const depth = draft.path.length;
    if (depth >= MAX_DEPTH) return;
    const attributes = depth === 0 && rest !== '' && localName(name) === 'link' ? readAttributes(rest) : undefined;
    if (attributes?.has('href')) {
      if (this.#isFeed) offerLink(draft, attributes);
      return;
    }
    draft.path.push(stepOf(draft, name));
    const source = this.#reading || depth > 1 ? undefined : SOURCES.get(draft.path.join('/'));
    if (source) this.#reading = { field: source[0], rank: source[1], depth, text: '' };
  }

  #closeTo(draft: Draft, depth: number): void {
    draft.path.length = depth;
    if (!this.#reading || this.#reading.depth < depth) return;
    const { field, rank, text } = this.#reading;
    this.#reading = null;
    const { author = '' } = draft.fields;
    const isNamed = text.trim() === '' || author.split(',').some((name) => name.trim() === text.trim());
    const isFurtherName = field === 'author' && rank === draft.ranks.author && !isNamed;
    // RSS's `address (Name)` is read only where it stands alone.
    if (isFurtherName && !`${author}${text}`.includes('@')) draft.fields.author = extended(author, `, ${text}`);
    else offer(draft, field, rank, text);
  }
}

function stepOf({ prefix }: Draft, name: string): string {
  const local = localName(name);
  return (name === local || name === prefix + local ? local : `*:${local}`).slice(0, MAX_PATH_NAME);
}

function extended(text: string, raw: string): string {
  if (text.length >= MAX_FIELD_LENGTH) return text;
  return text + (text === '' ? raw.trimStart() : raw).slice(0, MAX_FIELD_LENGTH - text.length);
}

function relationOf(attributes: Map<string, string>): string {
  return (attributes.get('rel') || 'alternate').trim().toLowerCase().split('/').pop() ?? '';
}

function offerLink(draft: Draft, attributes: Map<string, string>): void {
  if (relationOf(attributes) !== 'alternate') return;
  const rank = (attributes.get('type') ?? 'html').includes('html') ? RANK.htmlAlternate : RANK.alternate;
  if (offer(draft, 'url', rank, attributes.get('href') ?? '')) draft.linkBase = attributes.get('xml:base');
}

/** Keeps the first value of the best rank, and says whether that is this one. */
function offer(draft: Draft, field: Field, rank: number, text: string): boolean {
  if (text.trim() === '' || rank >= (draft.ranks[field] ?? Number.POSITIVE_INFINITY)) return false;
  // An identifier is an address only where it looks like one.
  if (field === 'url' && rank >= RANK.guid && !ABSOLUTE.test(text)) return false;
  draft.fields[field] = text;
  draft.ranks[field] = rank;
  return true;
}
