import { BLOCK, tagNamed, UNSHOWN, VOID } from './tags.ts';

export type Node = Element | string;

/** Made from a list of strings, so that V8 sees one kind of array wherever a tree is walked. */
const NONE = [''].slice(1);
const MAX_CLASS_LENGTH = 1000;
/** Finding an element among more siblings would take time by the square of their number. */
const MAX_SIBLINGS = 200;

function classOf(element: Element): string {
  const given = element.get('class') ?? '';
  return given.length > MAX_CLASS_LENGTH ? given.slice(0, MAX_CLASS_LENGTH) : given;
}

/** An element, at a small part of a DOM's memory. Names are in lower case, and text is a string. */
export class Element {
  readonly name: string;
  /** The bits of `tags.ts`. */
  flags = 0;
  parent: Element | null;
  /** Replaced and never changed in place, since empty elements share one list. */
  children: readonly Node[] = NONE;
  /** Names and values in turn. */
  attributes: readonly string[];
  /** Cut short where it is very long, since rules read it again and again. */
  className: string;

  // What `measure` in extract/prepare finds. A table beside the tree would take several times as long to read.
  /** The amount of text within, in Latin letters and without white space. */
  size = 0;
  /** The part of `size` that is in links to other pages. */
  linked = 0;
  /** The part of `size` that is in paragraphs. */
  prose = 0;
  /** The kinds of element within, itself included, as bits. */
  holds = 0;
  /** What its tag, role and names say that it is, as bits. */
  labels = 0;

  constructor(name: string, flags: number, parent: Element | null, attributes: readonly string[] = NONE) {
    this.name = name;
    this.flags = flags;
    this.parent = parent;
    this.attributes = attributes;
    this.className = classOf(this);
  }

  setAttributes(attributes: readonly string[]): void {
    this.attributes = attributes;
    this.className = classOf(this);
  }

  get(name: string): string | undefined {
    const { attributes } = this;
    for (let at = 0; at < attributes.length; at += 2) if (attributes[at] === name) return attributes[at + 1];
    return undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** Whether it has no attribute but its class, like most elements. */
  get isPlain(): boolean {
    const { attributes } = this;
    return attributes.length === 0 || (attributes.length === 2 && attributes[0] === 'class');
  }

  /** Each attribute once. Of two with one name, the first counts. */
  entries(): Map<string, string> {
    const entries = new Map<string, string>();
    for (let at = 0; at < this.attributes.length; at += 2) {
      const name = this.attributes[at] as string;
      if (!entries.has(name)) entries.set(name, this.attributes[at + 1] as string);
    }
    return entries;
  }
}

/** Work on a page was given up. The message is for the user. */
export class TooLargeError extends Error {}

export const isElement = (node: Node | undefined): node is Element => typeof node === 'object';
export const isBlockElement = (node: Node): boolean => isElement(node) && (node.flags & BLOCK) !== 0;
/** An element, or text that is more than white space. */
export const isFilled = (node: Node): boolean => isElement(node) || node.trim() !== '';
/** Each run of white space as one space. A lone space is not matched, since every match takes memory. */
export const collapse = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** V8 keeps the pieces that a string was joined from until it is read. */
export function flat(text: string): string {
  text.charCodeAt(0);
  return text;
}

export function setChildren(parent: Element, children: readonly Node[]): void {
  for (const child of children) if (isElement(child)) child.parent = parent;
  parent.children = children;
}

/** A new element, which takes `children` from their parents without changing those. */
export function createElement(name: string, children: readonly Node[], attributes: readonly string[] = NONE): Element {
  const element = new Element(name, tagNamed(name).flags, null, attributes);
  setChildren(element, children);
  return element;
}

export function prepend(parent: Element, child: Element): void {
  child.parent = parent;
  parent.children = [child, ...parent.children];
}

/** The text of an element that holds nothing else, even if wrapped. Otherwise ''. */
export function soleText({ children }: Element): string {
  const [child = ''] = children;
  if (children.length !== 1) return '';
  return isElement(child) ? soleText(child) : child.trim();
}

/** Matching descendants in document order. Without `isNested`, a match is not searched further. */
export function findAll(root: Element, test: (element: Element) => boolean, isNested = true): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element): void => {
    for (const child of parent.children) {
      if (typeof child === 'string') continue;
      const isMatch = test(child);
      if (isMatch) found.push(child);
      if (isNested || !isMatch) visit(child);
    }
  };
  visit(root);
  return found;
}

export function findFirst(root: Element, test: (element: Element) => boolean): Element | undefined {
  for (const child of root.children) {
    if (typeof child === 'string') continue;
    const found = test(child) ? child : findFirst(child, test);
    if (found) return found;
  }
  return undefined;
}

export const named = (root: Element, name: string): Element[] => findAll(root, (element) => element.name === name);

/** Removes matching descendants, outermost first. An element is judged while its siblings are all in place. */
export function prune(root: Element, test: (element: Element) => boolean): void {
  root.children = root.children.filter((child) => !isElement(child) || !test(child));
  for (const child of root.children) if (isElement(child)) prune(child, test);
}

/** The nearest ancestor that matches. */
export function closest(element: Element, test: (ancestor: Element) => boolean): Element | undefined {
  for (let at = element.parent; at; at = at.parent) if (test(at)) return at;
  return undefined;
}

/** The nodes before an element and after it. Null among very many siblings. */
export function siblingsOf(element: Element): { before: readonly Node[]; after: readonly Node[] } | null {
  const all = element.parent?.children ?? [];
  if (all.length > MAX_SIBLINGS) return null;
  const at = all.indexOf(element);
  return { before: all.slice(0, at), after: all.slice(at + 1) };
}

/** Undefined among very many siblings, too. */
export const previousElement = (element: Element): Element | undefined =>
  siblingsOf(element)?.before.findLast(isElement);

export const contains = (outer: Element, inner: Element): boolean =>
  outer === inner || closest(inner, (ancestor) => ancestor === outer) !== undefined;

/** The text as written, with a line break for each `br` and between blocks. */
export function textOf(root: Element): string {
  const parts: string[] = [];
  const endLine = (): void => {
    if (parts.length > 0 && !parts.at(-1)?.endsWith('\n')) parts.push('\n');
  };
  const visit = (parent: Element): void => {
    for (const child of parent.children) {
      if (typeof child === 'string') parts.push(child);
      else if (child.name === 'br') parts.push('\n');
      else if (!(child.flags & UNSHOWN)) {
        if (child.flags & BLOCK) endLine();
        visit(child);
        if (child.flags & BLOCK) endLine();
      }
    }
  };
  visit(root);
  return parts.join('');
}

export const lineOf = (element: Element): string => collapse(textOf(element));

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escaped = (text: string, pattern: RegExp): string => text.replace(pattern, (mark) => ENTITIES[mark] ?? mark);

export function innerHtml(root: Element, attributesOf = (element: Element) => element.entries()): string {
  const parts: string[] = [];
  const visit = (parent: Element): void => {
    for (const child of parent.children) {
      if (!isElement(child)) {
        parts.push(parent.name === 'script' || parent.name === 'style' ? child : escaped(child, /[&<>]/g));
        continue;
      }
      const attributes = [...attributesOf(child)].map(([name, value]) => ` ${name}="${escaped(value, /[&"]/g)}"`);
      parts.push(`<${child.name}${attributes.join('')}>`);
      visit(child);
      if (!(child.flags & VOID)) parts.push(`</${child.name}>`);
    }
  };
  visit(root);
  return parts.join('');
}
