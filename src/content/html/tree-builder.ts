// The HTML standard's tree construction, without the two steps that move or copy elements. So what a browser would
// move out of a table stays in place, and bold or italics that are left open end with their paragraph.
import {
  BLOCK,
  BREAKS_OUT,
  CLOSES_P,
  FORMATTING,
  HEADING,
  IN_HEAD,
  KNOWN_TAGS,
  names,
  SCOPE,
  SPECIAL,
  TABLE_PART,
  type Tag,
  tagNamed,
  UNSHOWN,
  VOID,
} from './tags.ts';
import { Element, isElement, type Node } from './tree.ts';

export interface Document {
  root: Element;
  html: Element;
  head: Element;
  body: Element;
}

/** In units of about 50 bytes of memory. A part ends at a block's end once it has this, or else at a quarter more. */
const FIRST_PART_COST = 420_000;
/** Later parts share memory with the text of those before them. */
const LATER_PART_COST = 20_000;
const LONG_PAGE = 8_000_000;
const ELEMENT_COST = 4;
const CHARACTERS_PER_COST = 4;
/** SVG and templates are kept only for selectors, and must not crowd out the page's text. */
const MAX_UNSHOWN_COST = 100_000;
/** A block this deep closes the inner third of the open elements, so that no walk of the tree overflows the stack. */
const MAX_BLOCK_DEPTH = 150;
const MAX_DEPTH = 180;
const KEPT_DEPTH = 100;

const P = tagNamed('p');
const BR = tagNamed('br');
const TABLE = tagNamed('table');
const TBODY = tagNamed('tbody');
const TR = tagNamed('tr');
const COLGROUP = tagNamed('colgroup');
const HOLDS_HTML = names('foreignobject desc title mi mo mn ms mtext annotation-xml');

interface OpenElement {
  element: Element;
  tag: Tag;
  /** Where its children start among the nodes that wait for their parent's end. */
  firstChild: number;
  /** Whether its children are SVG or MathML. */
  isForeign: boolean;
  isUnshown: boolean;
  /** Its end tag came while a block within it was open, so it ends with that block. */
  isEnded: boolean;
}

export class TreeBuilder {
  isFull = false;
  #document = emptyDocument();
  #top: OpenElement = outermost(this.#document.head);
  /** Starts with the head, or later the body. */
  #open: OpenElement[] = [this.#top];
  readonly #openCounts = new Int32Array(KNOWN_TAGS.length + 1);
  /** Children wait here until their parent ends, since a list that grows by itself keeps room for 16 more. */
  #nodes: Node[] = [];
  #nodeCount = 0;
  #isInBody = false;
  #cost = 0;
  #maxCost: number;
  #unshownCost = 0;

  /** The longer the page, the less memory is left for its tree. */
  constructor(pageLength: number) {
    this.#maxCost = pageLength > LONG_PAGE ? FIRST_PART_COST / 3 : FIRST_PART_COST;
  }

  addText(text: string): void {
    if (!this.#isInBody && this.#open.length === 1) {
      if (!/[^\t\n\f\r ]/.test(text)) return;
      this.#startBody();
    }
    this.#add(text, 1 + ((text.length / CHARACTERS_PER_COST) | 0));
  }

  /** A script's text, which is only a view of the page and takes no memory. */
  addUnshownText(text: string): void {
    if (text !== '') this.#add(text, 1);
  }

  /** Counts a copy of some of the page. */
  countText(length: number): void {
    this.#cost += (length / CHARACTERS_PER_COST / 4) | 0;
  }

  /** False if the element is SVG or MathML, where a tag's content is never raw text. */
  start(tag: Tag, attributes: string[] | undefined, isSelfClosing: boolean, isEmpty: boolean): boolean {
    const { name, flags } = tag;
    if (flags & BREAKS_OUT) while (this.#top.isForeign) this.#pop();
    const isForeign = this.#top.isForeign || name === 'svg' || name === 'math';
    if (!this.#top.isForeign) {
      if (name === 'html' || name === 'head' || name === 'body') return this.#startOuter(name, attributes);
      if (!this.#isInBody && this.#open.length === 1 && !(flags & IN_HEAD)) this.#startBody();
      if (flags & TABLE_PART) {
        if (!this.#enterTable(name)) return true;
      } else this.#closeImplied(tag);
    }
    if (this.#open.length >= (flags & BLOCK && !(flags & TABLE_PART) ? MAX_BLOCK_DEPTH : MAX_DEPTH))
      this.#closeFrom(KEPT_DEPTH);
    this.#push(tag, attributes, isForeign && !HOLDS_HTML.has(name));
    if (isForeign ? isSelfClosing : isEmpty || flags & VOID) this.#pop();
    return !isForeign;
  }

  end(tag: Tag): void {
    if (this.#top.tag === tag && this.#open.length > 1) this.#closeFrom(this.#open.length - 1);
    else this.#endOuter(tag);
    if (this.#cost > this.#maxCost && tag.flags & BLOCK && this.#top.tag !== TR) this.isFull = true;
  }

  /** For an end tag that is not that of the innermost element. */
  #endOuter(tag: Tag): void {
    const { name, flags } = tag;
    if (tag === BR) this.start(BR, undefined, false, true);
    else if (tag === P) {
      while (this.#top.isForeign) this.#pop();
      if (!this.#closeParagraph() && this.#isInBody) this.start(P, undefined, false, true);
    } else if (flags & HEADING) this.#close((open) => (open.flags & HEADING) !== 0, SCOPE);
    else if (this.#openCounts[tag.id] === 0) return;
    else if (flags & TABLE_PART || tag === TABLE) this.#close((open) => open === tag, 0, 'table');
    else if (name === 'template') this.#close((open) => open === tag, 0);
    else if (flags & FORMATTING) this.#endFormatting(tag);
    else if (name === 'li') this.#close((open) => open === tag, SCOPE, 'ul', 'ol');
    else this.#close((open) => open.name === name, flags & SPECIAL ? SCOPE : SPECIAL);
  }

  /** Gives the document so far. The next one starts within copies of the elements that are open now. */
  finish(): Document {
    const document = this.#document;
    const reopened = this.#open.slice(1);
    while (this.#open.length > 1) this.#pop();
    this.#top.element.children = this.#nodes.slice(0, this.#nodeCount);
    this.#document = emptyDocument(document.body.attributes);
    this.#top = outermost(this.#isInBody ? this.#document.body : this.#document.head);
    this.#open = [this.#top];
    this.#nodes = [];
    this.#nodeCount = 0;
    for (const { tag, element, isForeign } of reopened) this.#push(tag, continued(element), isForeign);
    this.#cost = 0;
    this.#maxCost = LATER_PART_COST;
    this.isFull = false;
    return document;
  }

  #add(node: Node, cost: number): void {
    if (this.#top.isUnshown && this.#top.tag.name !== 'script') {
      this.#unshownCost += cost;
      if (this.#unshownCost > MAX_UNSHOWN_COST) return;
    } else this.#cost += cost;
    this.#nodes[this.#nodeCount++] = node;
    if (this.#cost > this.#maxCost * 1.25) this.isFull = true;
  }

  #push(tag: Tag, attributes: readonly string[] | undefined, isForeign: boolean): void {
    const top = this.#top;
    if (top.isUnshown && tag.flags & BLOCK && tag.name !== 'div') this.#showFrame();
    const element = new Element(tag.name, tag.flags, top.element, attributes);
    // A web component within a sentence is no block, whatever its name.
    if (tag.id === 0 && (top.tag === P || top.tag.name === 'span')) element.flags = 0;
    this.#add(element, ELEMENT_COST + (element.attributes.length >> 1));
    const isUnshown = top.isUnshown || ((tag.flags & UNSHOWN) !== 0 && !element.has('shadowrootmode'));
    this.#top = { element, tag, firstChild: this.#nodeCount, isForeign, isUnshown, isEnded: false };
    this.#open.push(this.#top);
    (this.#openCounts[tag.id] as number)++;
  }

  /** Slides put their HTML in an `svg` only to scale it. The labels of a diagram lie deeper, and in a `div`. */
  #showFrame(): void {
    const [outer, svg, frame] = this.#open.slice(-3);
    if (outer?.isUnshown !== false || svg?.tag.name !== 'svg' || frame?.tag.name !== 'foreignobject') return;
    // A drawing has shapes before its labels.
    const before = this.#nodes.slice(svg.firstChild, Math.min(frame.firstChild, svg.firstChild + 3));
    if (before.find(isElement) !== frame.element) return;
    svg.element.flags = BLOCK;
    svg.isUnshown = frame.isUnshown = false;
  }

  #pop(): void {
    const { element, tag, firstChild } = this.#open.pop() as OpenElement;
    const count = this.#nodeCount - firstChild;
    if (count === 1) element.children = [this.#nodes[firstChild] as Node];
    else if (count > 1) element.children = this.#nodes.slice(firstChild, this.#nodeCount);
    this.#nodeCount = firstChild;
    (this.#openCounts[tag.id] as number)--;
    this.#top = this.#open[this.#open.length - 1] as OpenElement;
  }

  #closeFrom(depth: number): void {
    while (this.#open.length > depth || this.#top.isEnded) this.#pop();
  }

  /** The depth of the innermost match, or 0 if one of the `limits` (flags, then names) lies within it. */
  #find(matches: (tag: Tag) => boolean, limits: number, limit?: string, otherLimit?: string): number {
    for (let depth = this.#open.length - 1; depth > 0; depth--) {
      const { tag, isEnded } = this.#open[depth] as OpenElement;
      if (!isEnded && matches(tag)) return depth;
      if (tag.flags & limits || tag.name === limit || tag.name === otherLimit || tag.name === 'template') break;
    }
    return 0;
  }

  #close(matches: (tag: Tag) => boolean, limits: number, limit?: string, otherLimit?: string): boolean {
    const depth = this.#find(matches, limits, limit, otherLimit);
    if (depth > 0) this.#closeFrom(depth);
    return depth > 0;
  }

  #closeParagraph(): boolean {
    return this.#openCounts[P.id] !== 0 && this.#close((open) => open === P, SCOPE, 'button');
  }

  #endFormatting(tag: Tag): void {
    if (this.#close((open) => open === tag, SPECIAL)) return;
    const depth = this.#find((open) => open === tag, SCOPE);
    if (depth > 0) (this.#open[depth] as OpenElement).isEnded = true;
  }

  /** Closes the elements that a start tag ends by itself. */
  #closeImplied(tag: Tag): void {
    const { name, flags } = tag;
    if (flags & CLOSES_P) {
      if (name === 'li' || name === 'dd' || name === 'dt') this.#closeItem(name === 'li');
      else if (tag === TABLE) this.#close((open) => open === TABLE, SCOPE);
      this.#closeParagraph();
      if (flags & HEADING && this.#top.tag.flags & HEADING) this.#pop();
    } else if (name === 'option' || name === 'optgroup') {
      if (this.#top.tag.name === 'option') this.#pop();
      if (name === 'optgroup' && this.#top.tag === tag) this.#pop();
    } else if (name === 'rt' || name === 'rp') {
      if (this.#top.tag.name === 'rt' || this.#top.tag.name === 'rp') this.#pop();
    } else if ((name === 'a' || name === 'button') && this.#openCounts[tag.id] !== 0) this.end(tag);
  }

  #closeItem(isListItem: boolean): void {
    const isItem = ({ name }: Tag): boolean => (isListItem ? name === 'li' : name === 'dd' || name === 'dt');
    const isLimit = ({ name, flags }: Tag): boolean =>
      (flags & SPECIAL) !== 0 && name !== 'div' && name !== 'p' && name !== 'address';
    const depth = this.#find(isLimit, 0);
    if (depth > 0 && isItem((this.#open[depth] as OpenElement).tag)) this.#closeFrom(depth);
  }

  /** Closes and opens what is needed for a part of a table. False where there is no table, and the tag is ignored. */
  #enterTable(name: string): boolean {
    if (this.#openCounts[TABLE.id] === 0) return false;
    const isCell = name === 'td' || name === 'th';
    const isSection = (tag: Tag): boolean => tag === TBODY || tag.name === 'thead' || tag.name === 'tfoot';
    const isParent = (tag: Tag): boolean =>
      tag === TABLE ||
      (isCell && tag === TR) ||
      ((isCell || name === 'tr') && isSection(tag)) ||
      (name === 'col' && tag === COLGROUP);
    const depth = this.#find(isParent, 0);
    if (depth === 0) return false;
    this.#closeFrom(depth + 1);
    if (this.#top.tag === TABLE && name === 'col') this.#push(COLGROUP, undefined, false);
    if (this.#top.tag === TABLE && (isCell || name === 'tr')) this.#push(TBODY, undefined, false);
    if (isCell && this.#top.tag !== TR) this.#push(TR, undefined, false);
    return true;
  }

  #startOuter(name: 'html' | 'head' | 'body', attributes: string[] | undefined): true {
    if (name === 'body' && !this.#isInBody && this.#find(({ name }) => name === 'template', 0) === 0) this.#startBody();
    const element = this.#document[name];
    if (attributes && element.attributes.length === 0) element.setAttributes(attributes);
    return true;
  }

  #startBody(): void {
    this.#closeFrom(1);
    this.#document.head.children = this.#nodes.slice(0, this.#nodeCount);
    this.#nodeCount = 0;
    this.#top = outermost(this.#document.body);
    this.#open = [this.#top];
    this.#isInBody = true;
  }
}

function outermost(element: Element): OpenElement {
  return { element, tag: tagNamed(element.name), firstChild: 0, isForeign: false, isUnshown: false, isEnded: false };
}

function emptyDocument(bodyAttributes?: readonly string[]): Document {
  const root = new Element('#document', BLOCK, null);
  const html = new Element('html', BLOCK, root);
  const [head, body] = [new Element('head', 0, html), new Element('body', BLOCK, html, bodyAttributes)];
  root.children = [html];
  html.children = [head, body];
  return { root, html, head, body };
}

/** The attributes of an element's copy in the next part. A numbered list goes on from its last number. */
function continued(element: Element): readonly string[] {
  if (element.name !== 'ol') return element.attributes;
  const items = element.children.filter((child) => typeof child !== 'string' && child.name === 'li').length;
  return ['start', String((Number(element.get('start')) || 1) + items), ...element.attributes];
}
