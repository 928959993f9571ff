import { createHash } from 'node:crypto';
import { decodeHTML } from 'entities/decode';
import { TagReader } from './tag-reader.ts';

const NO_ATTRIBUTES: ReadonlySet<string> = new Set();
const SHOWN_RAW_TEXT = new Set(['title', 'xmp', 'plaintext']);
const NOT_TEXT = /<!--.*?(?:-->|$)|<[!?][^>]*>?/gs;

/** A hash of what a reader would read, so that new tokens, scripts or layout are no change. */
export function textHash(html: string): string {
  const hash = createHash('sha256');
  let pending = '';
  let isInCode = false;
  const add = (text: string): void => {
    const decoded = text.includes('&') ? decodeHTML(text) : text;
    // Markup decides where spaces fall, so they do not count outside code.
    pending += isInCode ? decoded : decoded.replace(/\s+/g, '');
    if (pending.length < 65_536) return;
    hash.update(pending);
    pending = '';
  };
  const tag = new TagReader(html, NO_ATTRIBUTES);
  for (let from = 0; ; from = tag.end) {
    const hasTag = tag.next();
    add(html.slice(from, hasTag ? tag.start : html.length).replace(NOT_TEXT, ''));
    if (!hasTag) return hash.update(pending).digest('base64url').slice(0, 22);
    if (tag.name === 'pre') isInCode = !tag.isEnd;
    else if (!tag.isEnd && (tag.name === 'td' || tag.name === 'th')) pending += '\t';
    else if (tag.name === 'input' && /\schecked\b/i.test(html.slice(tag.start, tag.end))) pending += '☒';
    const raw = tag.isEnd ? null : tag.readRawText();
    if (raw !== null && SHOWN_RAW_TEXT.has(tag.name)) add(raw);
  }
}
