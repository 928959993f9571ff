import { LIMITS } from '../../platform/limits.ts';
import { names, RAW_TEXT, UNSHOWN } from '../html/tags.ts';
import { type Element, isElement, type Node, soleText, textOf } from '../html/tree.ts';
import type { Document } from '../html/tree-builder.ts';
import { isExponent } from '../numerals.ts';
import { MAX_URL_LENGTH } from '../url/url.ts';
import { namesMember, spellsHeading } from './anchors.ts';
import { Cards } from './cards.ts';
import { type ClassHints, hintsOf, NO_HINTS } from './class-hints.ts';
import { isBesideTitle } from './doxygen.ts';
import { markKind } from './marks.ts';
import {
  Block,
  isTime,
  LINE_BREAK,
  Link,
  type Mark,
  type Outline,
  SEAM,
  TEASER_LINK_WEIGHT,
  withBars,
} from './parts.ts';
import { tidy, weigh } from './text.ts';
import { endsTitle, isHiddenUpdate, isPermalink, isSearchTemplate } from './unread.ts';
import { CODE, COMMENTS, HEADING, MASTHEAD, zoneOf } from './zones.ts';

/** Of a very large page. They have room for as many links as are followed. */
const MAX_PARTS = 16;
const MAX_BLOCKS = 20_000;
const MAX_MARKS = 2000;
const MAX_OPEN_MARKS = 6;
const MAX_HEAD_TAGS = 300;
const MAX_JSON_LENGTH = 500_000;
const MAX_LINKS_LENGTH = 4_000_000;
const MAX_TEASER_WEIGHT = 1500;
const MAX_RAW_LENGTH = 2000;
const MAX_HINTS = 10_000;

const INLINE = names(
  'ruby rb a abbr b bdi bdo br cite code em font i img mark q s small span strong sub sup time u wbr meta',
);
/** Their values are kept as lines. Of any other meta tag, the first counts. */
const ONE_FOR_EACH_AUTHOR = names('author citation_author dc.creator dcterms.creator');
const SINGLE_POST = /(?:^|\s)single-post\s.*\bpostid-\d/;
/** A role may follow a whole name, but a first name in an element of its own is no field. */
const FULL_FIELD = new RegExp(`\\p{L}\\.? \\p{Lu}[^${SEAM} ]+${SEAM}`, 'u');

const attributeOf = (element: Element, name: string, maxLength = 500): string => {
  const value = element.get(name);
  return value ? tidy(value, maxLength) : '';
};

/** Scripts fill such an element, or it shows only how long ago that was. */
const hasDateInTitle = (element: Element): boolean =>
  element.children.length === 0 ||
  (/\d{4}/.test(element.get('title') ?? '') && /^(?!.*\d{4})./.test(soleText(element)));

/** On a front page of VitePress, only a style sheet sets the phrase apart from the name before it. */
function isSecondLine(element: Element): boolean {
  const first = element.className === 'text' ? element.parent?.children[0] : undefined;
  return isElement(first) && first.className.startsWith('name');
}

function hrefOf(element: Element): string {
  const href = element.get('href') ?? '';
  return href.length > MAX_URL_LENGTH ? '' : href.trim();
}

/** Reads a page in one walk, in linear time and bounded memory. */
export function outlineOf(parts: Iterable<Document>): Outline {
  const builder = new OutlineBuilder();
  let count = 0;
  for (const { html } of parts) {
    builder.visit(html, 0);
    if (++count === MAX_PARTS) break;
  }
  return builder.finish();
}

class OutlineBuilder {
  readonly #outline: Outline = {
    title: '',
    language: '',
    isSinglePost: false,
    isPaid: false,
    asksForPassword: false,
    base: null,
    metas: new Map(),
    related: [],
    jsonLd: [],
    itemTypes: [],
    links: [],
    blocks: [],
    marks: [],
    teasers: [],
    articles: [],
  };
  readonly #cards = new Cards(this.#outline);
  readonly #hints = new Map<string, ClassHints>();
  readonly #openMarks: Mark[] = [];
  /** Times that no teaser has taken yet. */
  readonly #times: Mark[] = [];
  #block = new Block();
  #link: Link | null = null;
  /** The index of the last link that had text enough for a headline. */
  #lastHeadline = -1;
  #weight = 0;
  #headings = 0;
  #jsonLength = 0;
  #linksLength = 0;

  visit(element: Element, around: number): void {
    const { name } = element;
    // The reading of a word in Japanese.
    if (name === 'rt' || name === 'rp') return;
    if (around & HEADING && isSecondLine(element)) this.#addText(' ', around);
    if (around & HEADING && name === 'sup' && isExponent(this.#block.end, textOf(element))) this.#addText('^', around);
    if (this.#openMarks.length > 0 && isBesideTitle(element)) return;
    const hints = around & CODE ? NO_HINTS : this.#hintsOf(element);
    // Half of a manual's elements are the tokens of its code, which say nothing.
    if (name === 'span' && hints.isEmpty && element.isPlain) {
      this.#visitChildren(element, around);
      return;
    }
    const isInline = name === 'span' || INLINE.has(name);
    if (name === 'span' ? isHiddenUpdate(element) : isSearchTemplate(element)) return;
    if (around & HEADING && (isPermalink(element) || (this.#block.weight > 0 && endsTitle(element)))) return;
    if (!isInline) this.#endBlock();
    if (element.flags & RAW_TEXT) this.#addRaw(element);
    if (element.flags & (RAW_TEXT | UNSHOWN)) return;
    const outline = this.#outline;
    const zone = zoneOf(element, hints, around);
    const links = outline.links.length;
    const blocks = outline.blocks.length;
    const times = this.#times.length;
    const weight = this.#weight;
    const headings = this.#headings;
    if (!element.isPlain) this.#addHeadTag(element);
    const link = name === 'a' || name === 'area' ? this.#addLink(element, hints, zone) : undefined;
    if (name === 'br') this.#addBreak();
    else if (name === 'form') outline.asksForPassword ||= element.className.includes('post-password-form');
    else if (name === 'body') outline.isSinglePost ||= SINGLE_POST.test(element.className);
    const mark = this.#addMark(element, hints, zone);

    this.#visitChildren(element, zone);

    if (!isInline) this.#endBlock();
    if (link) this.#link = null;
    if (name === 'article' && outline.articles.length < MAX_MARKS)
      outline.articles.push({ from: blocks, to: outline.blocks.length });
    if (mark) this.#endMark(mark);
    if (this.#headings === headings && outline.links.length > links) this.#cards.consider(links, blocks);
    if (this.#times.length <= times || this.#lastHeadline < links || name === 'body' || name === 'html') return;
    const own = this.#times.splice(times);
    // Around the page's own heading, a time is the page's own.
    if (this.#weight - weight > MAX_TEASER_WEIGHT || this.#headings > headings) return;
    outline.teasers.push({
      from: links,
      to: outline.links.length,
      times: own,
      blocks: { from: blocks, to: outline.blocks.length },
    });
  }

  finish(): Outline {
    this.#cards.link();
    return this.#outline;
  }

  #visitChildren({ children }: Element, zone: number): void {
    for (let at = 0; at < children.length; at++) {
      const child = children[at] as Node;
      if (typeof child === 'string') this.#addText(child, zone);
      else this.visit(child, zone);
    }
  }

  #hintsOf(element: Element): ClassHints {
    // The id of an empty element is only a place to link to.
    const id = element.isPlain || element.children.length === 0 ? undefined : element.get('id');
    if (id !== undefined && !namesMember(element, id)) {
      const hints = hintsOf(`${element.className.slice(0, 300)} ${id.slice(0, 100)}`);
      if (!hints.mark || !spellsHeading(element, id)) return hints;
    }
    if (element.className === '') return NO_HINTS;
    let hints = this.#hints.get(element.className);
    if (!hints) {
      hints = hintsOf(`${element.className.slice(0, 300)} `);
      if (this.#hints.size < MAX_HINTS) this.#hints.set(element.className, hints);
    }
    return hints;
  }

  #addText(text: string, zone: number): void {
    const weight = weigh(text);
    const piece = weight === 0 ? ' ' : text.length > MAX_RAW_LENGTH ? ` ${tidy(text, MAX_RAW_LENGTH)}` : text;
    const block = this.#block;
    for (const mark of this.#openMarks) {
      if (mark.text.length < MAX_RAW_LENGTH) mark.text += (weight > 0 ? SEAM : '') + piece.replaceAll('\n', ' ');
      if (this.#link && weight > 0) mark.isLinked = true;
    }
    if (block.weight === 0) block.zone = zone;
    block.add(piece, weight);
    if (weight === 0) return;
    this.#weight += weight;
    const link = this.#link;
    if (!link) return;
    if (link.weight === 0) link.block = this.#outline.blocks.length;
    link.add(piece, weight);
    link.zone |= zone & HEADING;
    const mayBeHeadline = link.weight >= TEASER_LINK_WEIGHT || link.zone & HEADING;
    // A comment's date is a link too, and the heading of a comment form holds one that cancels a reply.
    if (mayBeHeadline && !(zone & COMMENTS) && !link.href.endsWith('#respond'))
      this.#lastHeadline = this.#outline.links.length - 1;
    block.linkWeight += weight;
    if (!block.link || link.weight > block.link.weight) block.link = link;
  }

  #addBreak(): void {
    this.#breakMarks();
    this.#block.add(LINE_BREAK, 0);
  }

  #breakMarks(): void {
    for (const mark of this.#openMarks) if (mark.text.length < MAX_RAW_LENGTH) mark.text += '\n';
  }

  #endBlock(): void {
    if (this.#openMarks.length > 0) this.#breakMarks();
    if (this.#block.weight === 0) return;
    if (this.#outline.blocks.length < MAX_BLOCKS) this.#outline.blocks.push(this.#block);
    this.#block = new Block();
  }

  #addRaw(element: Element): void {
    const outline = this.#outline;
    if (element.name === 'title') outline.title ||= tidy(textOf(element));
    if (element.name !== 'script' || !/ld\+json/i.test(element.get('type') ?? '')) return;
    const json = textOf(element);
    if (this.#jsonLength + json.length > MAX_JSON_LENGTH || outline.jsonLd.length >= MAX_HEAD_TAGS) return;
    this.#jsonLength += json.length;
    outline.jsonLd.push(json);
  }

  #addHeadTag(element: Element): void {
    const outline = this.#outline;
    const { name } = element;
    if (element.has('itemtype') && outline.itemTypes.length < MAX_HEAD_TAGS)
      outline.itemTypes.push(attributeOf(element, 'itemtype', 100));
    if (name === 'html') outline.language ||= attributeOf(element, 'lang') || attributeOf(element, 'xml:lang');
    else if (name === 'base' && element.has('href')) outline.base ??= hrefOf(element);
    else if (name === 'link' && outline.related.length < MAX_HEAD_TAGS) {
      const rel = element.get('rel')?.toLowerCase() ?? '';
      if (!/canonical|alternate|next|amphtml|feed/.test(rel) || element.get('type') === 'text/css') return;
      const [type, title] = [attributeOf(element, 'type'), attributeOf(element, 'title')];
      outline.related.push({ rel, type, href: hrefOf(element), title });
    } else if (name === 'meta' && outline.metas.size < MAX_HEAD_TAGS) {
      const content = attributeOf(element, 'content');
      outline.isPaid ||= element.get('itemprop') === 'isAccessibleForFree' && /false$/i.test(content);
      for (const attribute of ['property', 'name', 'http-equiv']) {
        const key = attributeOf(element, attribute, 60).toLowerCase();
        if (!key || !content) continue;
        const earlier = outline.metas.get(key);
        if (earlier === undefined) outline.metas.set(key, content);
        else if (
          ONE_FOR_EACH_AUTHOR.has(key) &&
          earlier.length < MAX_RAW_LENGTH &&
          !earlier.split('\n').includes(content)
        )
          outline.metas.set(key, `${earlier}\n${content}`);
      }
    }
  }

  #addLink(element: Element, hints: ClassHints, zone: number): Link | undefined {
    const { links, blocks } = this.#outline;
    if (links.length >= LIMITS.linksPerPage || this.#linksLength > MAX_LINKS_LENGTH) return undefined;
    const href = hrefOf(element);
    if (!href || href[0] === '#') return undefined;
    this.#linksLength += href.length;
    const rel = attributeOf(element, 'rel', 60).toLowerCase();
    this.#link = new Link(href, rel, hints.names.slice(0, 60), element.get('aria-label'), zone, blocks.length);
    links.push(this.#link);
    return this.#link;
  }

  #addMark(element: Element, hints: ClassHints, zone: number): Mark | undefined {
    const { marks, blocks } = this.#outline;
    if (marks.length >= MAX_MARKS || this.#openMarks.length >= MAX_OPEN_MARKS) return undefined;
    const kind = markKind(element, hints, this.#openMarks);
    if (!kind) return undefined;
    const mark: Mark = {
      kind,
      text: '',
      value:
        attributeOf(element, 'datetime') ||
        attributeOf(element, 'content') ||
        (element.name === 'abbr' || (kind === 'date' && hasDateInTitle(element)) ? attributeOf(element, 'title') : ''),
      names: `${hints.names} ${attributeOf(element, 'itemprop', 100).toLowerCase()}`,
      zone,
      block: blocks.length,
      isLinked: this.#link !== null,
    };
    marks.push(mark);
    this.#openMarks.push(mark);
    if (isTime(mark)) this.#times.push(mark);
    return mark;
  }

  #endMark(mark: Mark): void {
    this.#openMarks.pop();
    const isName = mark.kind === 'byline' || mark.kind === 'author' || mark.kind === 'bio';
    const hasFields = isName || mark.kind === 'date' || (mark.kind === 'authorName' && FULL_FIELD.test(mark.text));
    const text = hasFields ? withBars(mark.text) : mark.text.replaceAll(SEAM, '');
    mark.text = tidy(isName ? text.trim().replace(/\n\s*/g, ' | ') : text);
    mark.value ||= mark.text;
    if (mark.kind === 'h1' && !mark.isLinked && !(mark.zone & MASTHEAD)) this.#headings++;
  }
}
