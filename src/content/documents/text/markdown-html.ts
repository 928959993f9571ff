// A piece of a Markdown file as HTML, from which its text and its links are read.
import { type Links, Marked, type Token, type Tokens } from 'marked';
import { RAW_TEXT_TAGS } from '../../html/raw-text.ts';
import { BLOCK, tagNamed } from '../../html/tags.ts';
import { escapeHtml } from '../shared/markup.ts';

const MAX_CELLS = 30_000;
const MAX_HTML_LENGTH = 640_000;
const MAX_DEFINITIONS = 5000;
const DEEP_NESTING = /(?:> ?|(?:[*+-]|\d[.)]) ){50}/;
const RULE = /^ {0,3}(?:- ){3}[ -]*$|^ {0,3}(?:\* ){3}[ *]*$/gm;
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]: ?\S[^\n]{0,2000}/gm;
const FOOTNOTE = /^ {0,3}\[\^/;
const START_TAG = /<([a-z][\w-]*)([^<>]*)>/gi;
const END_TAG = /<\/([a-z][\w-]*)/gi;
const BLOCK_END_TAG = /^ {0,3}<\/([a-z][\w-]*)/gim;
const NEEDS_NO_END = /^(?:br|hr|wbr|p|li)$/;
/** These need none within the element that they belong in. */
const PARENTS = new Map(
  Object.entries({ table: 'col thead tbody tr th td', ruby: 'rp rt', dl: 'dd dt' }).flatMap(([parent, names]) =>
    names.split(' ').map((name) => [name, parent]),
  ),
);

// With false, the parser's own rule applies.
const marked = new Marked({
  tokenizer: {
    // A footnote looks like the definition of a link.
    def: (source) => (FOOTNOTE.test(source) ? undefined : false),
    // One tilde is more often a range, as in 3~5 days.
    del: (source) => (source.startsWith('~~') ? false : undefined),
  },
});

/** What a piece needs to know of the whole file. */
export interface WholeFile {
  definitions: Links;
  /** The tags that have an end tag at the start of a line, as a block has. */
  closedBlocks: Set<string>;
}

const namesIn = (text: string, tags: RegExp): string[] =>
  [...text.matchAll(tags)].map(([, name = '']) => name.toLowerCase());

export function surveyFile(source: string): WholeFile {
  const lines = source.matchAll(DEFINITION).take(MAX_DEFINITIONS);
  return {
    definitions: marked.lexer([...lines.map(([line]) => line)].join('\n\n')).links,
    closedBlocks: new Set(namesIn(source, BLOCK_END_TAG)),
  };
}

/** A table's rows are filled up to its width, so a short text can make millions of cells. */
export function isTractable(markdown: string): boolean {
  const lines = markdown.split('\n');
  const columns = Math.max(0, ...lines.filter((line) => /^[ >:|-]+$/.test(line)).map((line) => line.split('|').length));
  return columns * lines.length < MAX_CELLS && !DEEP_NESTING.test(markdown.replace(RULE, ''));
}

/** In "List<String>" or "the <title> element", a tag that is never closed is a word. As HTML, it would hide text. */
function escapeUnclosedTags(tokens: Token[], closedBlocks: Set<string>): void {
  const html: Tokens.HTML[] = [];
  marked.walkTokens(tokens, (token) => void (token.type === 'html' && html.push(token as Tokens.HTML)));
  const closed = new Set(html.flatMap(({ text }) => namesIn(text, END_TAG)));
  for (const token of html) {
    token.text = token.text.replace(START_TAG, (tag, written: string, rest: string) => {
      const name = written.toLowerCase();
      if (closed.has(name) || NEEDS_NO_END.test(name) || rest.endsWith('/')) return tag;
      const parent = PARENTS.get(name);
      if (parent && (closed.has(parent) || (token.block && closedBlocks.has(parent)))) return tag;
      if (token.block && closedBlocks.has(name) && `${token.raw}\n`.includes(`${tag}\n`)) return tag;
      const isMarkup = rest.includes('=') || (token.block && (tagNamed(name).flags & BLOCK) !== 0);
      return isMarkup && !RAW_TEXT_TAGS.includes(name) ? tag : escapeHtml(tag);
    });
  }
}

/** What the parser cannot take within the limits is kept as it is written. */
export function markdownHtml(markdown: string, { definitions, closedBlocks }: WholeFile): string {
  const asWritten = (): string => `<pre>${escapeHtml(markdown)}</pre>`;
  if (!isTractable(markdown)) return asWritten();
  try {
    const lexer = new marked.Lexer(marked.defaults);
    Object.setPrototypeOf(lexer.tokens.links, definitions);
    const tokens = lexer.lex(markdown);
    if (markdown.includes('<')) escapeUnclosedTags(tokens, closedBlocks);
    const html = marked.parser(tokens);
    return html.length <= MAX_HTML_LENGTH ? html : asWritten();
  } catch {
    // Emphasis can be nested until the parser's stack runs out.
    return asWritten();
  }
}
