import { Parser } from 'htmlparser2';
import { append, type Element, isElement, names, Shortfall } from './tree.ts';

/** Elements, attributes and runs of text. */
const MAX_NODES = 200_000;
/** Text and attribute values. Each step of extraction makes a copy of them. */
const MAX_CHARACTERS = 2_000_000;
/** Deeper elements become siblings, as in a browser, so that no walk of the tree overflows the stack. */
const MAX_DEPTH = 128;
/** The parser's time for each tag grows with the number of tags left open. */
const MAX_OPEN = 2000;

const HEAD_TAGS = names('base link meta noscript script style template title');
const UNSEEN = names('script style svg template');
const FRAME = names('html head body');

export interface Page {
  root: Element;
  head: Element;
  body: Element;
}

/**
 * Parses HTML, adding the `html`, `head`, `body` and `tbody` that a browser would. Scripts, styles, SVG and templates
 * are left empty unless `keepsUnseen`. Throws a `Shortfall` as soon as the page proves too large.
 */
export function parsePage(html: string, keepsUnseen: boolean): Page {
  const root = append(null, '#document');
  const top = append(root, 'html');
  const head = append(top, 'head');
  const body = append(top, 'body');
  const open: Element[] = [];
  let nodes = 0;
  let characters = 0;
  let skipped = 0;
  let pieces: string[] = [];

  const count = (moreNodes: number, moreCharacters: number): void => {
    nodes += moreNodes;
    characters += moreCharacters;
    if (nodes > MAX_NODES) throw new Shortfall('the page is too large: it has over 200,000 nodes');
    if (characters > MAX_CHARACTERS)
      throw new Shortfall('the page is too large: it has over 2 million characters of content');
  };
  const current = (): Element => open[Math.min(open.length, MAX_DEPTH) - 1] ?? body;
  const endText = (): void => {
    if (pieces.length === 0) return;
    const text = pieces.join('');
    pieces = [];
    const parent = open.at(-1) ?? body;
    if (parent === body && body.children.length === 0 && text.trim() === '') return;
    count(1, 0);
    parent.children.push(text);
  };
  const parentFor = (name: string): Element => {
    const parent = current();
    if (parent === body && body.children.length === 0 && HEAD_TAGS.has(name)) return head;
    if (name !== 'tr' || parent.name !== 'table') return parent;
    const last = parent.children.findLast(isElement);
    return last?.name === 'tbody' ? last : append(parent, 'tbody');
  };

  let attributes = 0;
  const parser = new Parser({
    onopentagname() {
      attributes = 0;
    },
    onattribute() {
      if (++attributes > 1000) throw new Shortfall('the page has a tag with over 1,000 attributes');
    },
    onopentag(name, given) {
      if (open.length + skipped >= MAX_OPEN) throw new Shortfall('the page is nested over 2,000 elements deep');
      if (skipped > 0) return void skipped++;
      endText();
      if (FRAME.has(name)) {
        const frame = name === 'html' ? top : name === 'head' ? head : body;
        if (Object.keys(frame.attributes).length === 0) frame.attributes = given;
        return void open.push(open.at(-1) ?? body);
      }
      count(1, 0);
      for (const [key, value] of Object.entries(given)) {
        if (!keepsUnseen && (value.startsWith('data:') || value.length > 4096)) delete given[key];
        else count(1, value.length);
      }
      const element = append(parentFor(name), name, given);
      if (!keepsUnseen && UNSEEN.has(name)) skipped = 1;
      else open.push(element);
    },
    ontext(text) {
      if (skipped > 0) return;
      count(0, text.length);
      pieces.push(text);
    },
    onclosetag() {
      if (skipped > 0) return void skipped--;
      endText();
      open.pop();
    },
  });
  parser.end(html);
  endText();
  return { root, head, body };
}
