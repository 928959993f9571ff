import { Buffer, isAscii, isUtf8 } from 'node:buffer';
// Node's own decoders lack thousands of Korean and Chinese characters that browsers and workerd have.
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { mediaTypeOf } from '../sniff.ts';
import { RAW_TEXT_TAGS } from './raw-text.ts';
import { allTagsBut, TagReader } from './tag-reader.ts';

const PRESCAN_BYTES = 1024;
const META_ATTRIBUTES = new Set(['charset', 'content', 'http-equiv']);
const OTHER_TAGS = allTagsBut(['meta', ...RAW_TEXT_TAGS], ['meta']);
const HEADER_CHARSET = /[;,]\s*charset\s*=\s*["']?([^"';,\s]+)/i;
const META_CHARSET = /charset[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r ;]*))/i;
const XML_DECLARATION = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)["']/;

/** The same bytes as a Buffer, not a copy. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The lower-case WHATWG name of a body's encoding, decided as browsers do. A label that has no decoder is ignored. */
export function detectEncoding(body: Uint8Array, contentType: string | null, isMarkup = true): string {
  return (
    encodingOfBom(body) ??
    encodingOfLabel(HEADER_CHARSET.exec(contentType ?? '')?.[1]) ??
    (isMarkup ? declaredEncoding(bufferOf(body), mediaTypeOf(contentType)?.endsWith('xml') ?? false) : null) ??
    (!isAscii(body) && isUtf8(body) ? 'utf-8' : 'windows-1252')
  );
}

/** The encoding of XML or plain text from its first bytes. Unlike a page, it is UTF-8 unless something speaks against that. */
export function detectStreamEncoding(head: Uint8Array, contentType: string | null): string {
  const ofBom = encodingOfBom(head);
  if (ofBom) return ofBom;
  if (head[0] && head[1] === 0 && head[2] && head[3] === 0) return 'utf-16le';
  if (head[0] === 0 && head[1] && head[2] === 0 && head[3]) return 'utf-16be';
  const bytes = bufferOf(head);
  const declared =
    encodingOfInnerLabel(HEADER_CHARSET.exec(contentType ?? '')?.[1]) ??
    encodingOfInnerLabel(XML_DECLARATION.exec(bytes.toString('latin1', 0, PRESCAN_BYTES))?.[1]);
  // The head may end in the middle of a character.
  return declared ?? (bytes.toString('utf8').slice(0, -1).includes('\ufffd') ? 'windows-1252' : 'utf-8');
}

/** A body's text without its BOM. Bad bytes become U+FFFD, and an unknown encoding is read as UTF-8. */
export function decodeBody(body: Uint8Array, encoding: string): string {
  const bomBytes = encoding === 'utf-8' ? 3 : 2;
  return decodeText(encodingOfBom(body) === encoding ? body.subarray(bomBytes) : body, encoding);
}

/** Like `decodeBody`, in pieces that each come from `bytes` of the body, so that the whole text is never held. */
export function* decodeInPieces(body: Uint8Array, encoding: string, bytes: number): Generator<string> {
  // A decoder drops the BOM of its own encoding.
  const decoder = new TextDecoder(decoderFor(encoding)?.encoding ?? 'utf-8');
  for (let at = 0; at < body.length; at += bytes)
    yield decoder.decode(body.subarray(at, at + bytes), { stream: at + bytes < body.length });
}

/** Like `decodeBody`, for a piece of a body, where U+FEFF is an ordinary character. */
export function decodeText(bytes: Uint8Array, encoding: string): string {
  if (encoding !== 'utf-8') {
    const decoder = decoderFor(encoding);
    if (decoder) return decoder.decode(bytes);
  }
  return bufferOf(bytes).toString('utf8');
}

const decoders = new Map<string, InstanceType<typeof TextDecoder>>();

function decoderFor(label: string): InstanceType<typeof TextDecoder> | null {
  try {
    const decoder = decoders.get(label) ?? new TextDecoder(label, { fatal: false, ignoreBOM: true });
    decoders.set(label, decoder);
    return decoder;
  } catch {
    return null;
  }
}

function encodingOfBom(body: Uint8Array): string | null {
  if (body[0] === 0xef && body[1] === 0xbb && body[2] === 0xbf) return 'utf-8';
  if (body[0] === 0xff && body[1] === 0xfe) return 'utf-16le';
  if (body[0] === 0xfe && body[1] === 0xff) return 'utf-16be';
  return null;
}

function encodingOfLabel(label: string | undefined): string | null {
  const name = label?.trim().toLowerCase();
  if (!name) return null;
  return name === 'x-user-defined' ? 'windows-1252' : (decoderFor(name)?.encoding ?? null);
}

/** A label that could be read as ASCII cannot be right about UTF-16. */
function encodingOfInnerLabel(label: string | undefined): string | null {
  const encoding = encodingOfLabel(label);
  return encoding?.startsWith('utf-16') ? 'utf-8' : encoding;
}

function declaredEncoding(body: Buffer, isXml: boolean): string | null {
  const head = body.toString('latin1', 0, PRESCAN_BYTES);
  if (head.startsWith('<\0?\0x\0')) return 'utf-16le';
  if (head.startsWith('\0<\0?\0x')) return 'utf-16be';
  const ofXml = encodingOfInnerLabel(XML_DECLARATION.exec(head)?.[1]);
  if (isXml && ofXml) return ofXml;
  return encodingOfMeta(head, 'prescan') ?? encodingOfMeta(body.toString('latin1'), 'parse') ?? ofXml;
}

/** A browser's prescan of the first bytes looks into scripts and styles too. Its parser, which finds later tags, does not. */
function encodingOfMeta(text: string, stage: 'prescan' | 'parse'): string | null {
  const tag = new TagReader(text, META_ATTRIBUTES);
  for (; tag.next(); tag.skip(OTHER_TAGS)) {
    if (tag.isEnd) continue;
    const encoding = tag.name === 'meta' ? encodingOfInnerLabel(labelOfMeta(tag.attributes)) : null;
    if (encoding) return encoding;
    if (stage === 'parse') tag.readRawText();
  }
  return null;
}

function labelOfMeta(attributes: ReadonlyMap<string, string>): string | undefined {
  if (attributes.has('charset')) return attributes.get('charset');
  if (attributes.get('http-equiv')?.toLowerCase() !== 'content-type') return undefined;
  const match = META_CHARSET.exec(attributes.get('content') ?? '');
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
