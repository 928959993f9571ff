import { Buffer } from 'node:buffer';

/** How much of a body the WHATWG rules look at. */
export const SNIFF_BYTES = 1445;

const MAX_STRAY_SHARE = 0.01;
/** Compressed data has twice this share of control bytes. */
const MIN_BINARY_SHARE = 0.05;
const MAX_KINDS_OF_STRAY = 8;

const MEDIA_TYPE = /^[\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+$/;
const MEANINGLESS = new Set(['*/*', 'unknown/unknown', 'application/unknown']);
const TAG = /^<(?:!doctype\s+html|!--|[a-z][a-z0-9:-]*[\s/>])/i;
const XML_ROOT = /^<(?:\?xml|(?:urlset|sitemapindex|rss|feed|rdf:RDF)[\s>])/;
const MARKUP = /^(?:\xff\xfe|\xfe\xff)|<(?:!doctype|html|meta|div|a href|[a-z]{1,8}>)/i;
const PDF_START = /^%PDF-\d\.\d\s+(?:%[\x80-\xff]{4}|\d+ 0 obj[\s\S]*stream\r?\n)/;
const BEFORE_PDF = /^(?:\xef\xbb\xbf|\s)*$|\b(?:Warning|Notice|Deprecated|Strict Standards)(?:<\/b>)?:.*\n$/s;
const MAX_PDF_OFFSET = 1024;
const XHTML_ROOT =
  /^(?:\xef\xbb\xbf)?(?:\s|<\?[^>]*>|<!doctype[^>]*>|<!--(?:(?!-->).)*-->)*<html\s[^>]*xmlns=["']http:\/\/www\.w3\.org\/1999\/xhtml/is;
const HTML_ROOT = /<(?:!doctype\s+html|html[\s>])/i;

/** First bytes that no page starts with. */
const SURE_SIGNATURES: [RegExp, string][] = [
  [/^(?:\xef\xbb\xbf)?\s*%PDF-\d/, 'application/pdf'],
  [/^%!PS-Adobe-/, 'application/postscript'],
  [/^\x89PNG\r\n/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
];

/** First bytes that count only in a binary body, since text may start with the same letters. `?` is any byte. */
const BINARY_SIGNATURES: [string, string][] = [
  ['GIF87a', 'image/gif'],
  ['GIF89a', 'image/gif'],
  ['RIFF????WEBP', 'image/webp'],
  ['BM????\0\0\0\0', 'image/bmp'],
  ['II*\0', 'image/tiff'],
  ['MM\0*', 'image/tiff'],
  ['????ftypavif', 'image/avif'],
  ['????ftypheic', 'image/heic'],
  ['????ftypM4A', 'audio/mp4'],
  ['????ftypqt', 'video/quicktime'],
  ['????ftyp', 'video/mp4'],
  ['\0\0\x01\0', 'image/x-icon'],
  ['\0\0\x02\0', 'image/x-icon'],
  ['\x1aE\xdf\xa3', 'video/webm'],
  ['RIFF????AVI ', 'video/avi'],
  ['FLV\x01', 'video/x-flv'],
  ['RIFF????WAVE', 'audio/wave'],
  ['FORM????AIFF', 'audio/aiff'],
  ['ID3\x02', 'audio/mpeg'],
  ['ID3\x03', 'audio/mpeg'],
  ['ID3\x04', 'audio/mpeg'],
  ['\xff\xfb', 'audio/mpeg'],
  ['\xff\xf3', 'audio/mpeg'],
  ['\xff\xf2', 'audio/mpeg'],
  ['OggS\0', 'application/ogg'],
  ['fLaC', 'audio/flac'],
  ['MThd\0\0\0\x06', 'audio/midi'],
  ['wOFF', 'font/woff'],
  ['wOF2', 'font/woff2'],
  ['OTTO\0', 'font/otf'],
  ['ttcf\0', 'font/collection'],
  ['\0\x01\0\0', 'font/ttf'],
  ['\x1f\x8b\x08', 'application/gzip'],
  ['PK\x03\x04', 'application/zip'],
  ['Rar!\x1a\x07', 'application/x-rar-compressed'],
  ["7z\xbc\xaf'\x1c", 'application/x-7z-compressed'],
  ['\xfd7zXZ\0', 'application/x-xz'],
  ['BZh?1AY&SY', 'application/x-bzip2'],
  ['(\xb5/\xfd', 'application/zstd'],
  ['\xd0\xcf\x11\xe0', 'application/x-ole-storage'],
  [`${'?'.repeat(257)}ustar\0`, 'application/x-tar'],
  [`${'?'.repeat(257)}ustar  \0`, 'application/x-tar'],
];

/** Containers that many formats share, so that a header can know more than the bytes: DOCX and EPUB are ZIP files. */
const CONTAINERS = new Set([
  'application/zip',
  'application/x-ole-storage',
  'application/ogg',
  'video/mp4',
  'video/webm',
]);

/** The lower-case type in a Content-Type header, without parameters. Null when it is missing or says nothing. */
export function mediaTypeOf(contentType: string | null): string | null {
  // A repeated header arrives joined by commas, and browsers take the last good value.
  const essences = (contentType ?? '')
    .replace(/"[^"]*"/g, '')
    .split(',')
    .map((value) => (value.split(';', 1)[0] ?? '').trim().toLowerCase());
  return essences.findLast((essence) => MEDIA_TYPE.test(essence) && !MEANINGLESS.has(essence)) ?? null;
}

/** A body's real media type, from the result of `mediaTypeOf` and the body's first bytes. */
export function sniffType(declared: string | null, head: Uint8Array): string {
  const bytes = Buffer.from(head.buffer, head.byteOffset, Math.min(head.byteLength, SNIFF_BYTES));
  if (isPdfAfterWarning(bytes)) return 'application/pdf';
  if (isPlainXml(declared) && XHTML_ROOT.test(bytes.toString('latin1'))) return 'application/xhtml+xml';
  // No signature starts like a tag.
  if (declared !== null && head[0] === 0x3c) return declared;
  const raw = bytes.toString('latin1');
  const isBinary = bytes.some(isBinaryByte);
  const signed =
    SURE_SIGNATURES.find(([pattern]) => pattern.test(raw))?.[1] ??
    (isBinary ? BINARY_SIGNATURES.find(([signature]) => hasSignature(raw, signature))?.[1] : undefined);
  if (signed) return declared && CONTAINERS.has(signed) && namesBinaryFormat(declared) ? declared : signed;
  const isNoPage =
    declared !== null && isHtml(declared) && hasBinaryBytes(bytes) && !MARKUP.test(raw.replaceAll('\0', ''));
  return isNoPage ? 'application/octet-stream' : (declared ?? sniffText(raw, isBinary));
}

/** The script that sends a PDF may print a warning first. A page that only quotes a PDF has its own tags before that. */
function isPdfAfterWarning(bytes: Buffer): boolean {
  const at = bytes.indexOf('%PDF-');
  if (at <= 0 || at > MAX_PDF_OFFSET) return false;
  const [before, rest] = [bytes.toString('latin1', 0, at), bytes.toString('latin1', at)];
  return BEFORE_PDF.test(before) && !/<(?:html|body|title|pre|code)\b/i.test(before) && PDF_START.test(rest);
}

/** A browser shows XHTML as a page under these types too. */
export const isPlainXml = (type: string | null): boolean => type === 'application/xml' || type === 'text/xml';

export function isHtml(type: string): boolean {
  return type === 'text/html' || type === 'application/xhtml+xml';
}

/** A text may have a few stray control bytes, such as the mark that DOS put at a file's end. */
export function hasBinaryBytes(body: Uint8Array): boolean {
  const head = body.subarray(0, SNIFF_BYTES);
  return head.includes(0) || head.filter(isBinaryByte).length > 1 + head.length * MAX_STRAY_SHARE;
}

/** As a script with an archive after it has. A log may have many backspaces or zeros, but few kinds of control byte. */
export function hasBinaryPart(body: Uint8Array): boolean {
  return [body.length >> 1, Math.max(0, body.length - SNIFF_BYTES)].some((start) => {
    const controls = body.subarray(start, start + SNIFF_BYTES).filter(isBinaryByte);
    return controls.length > SNIFF_BYTES * MIN_BINARY_SHARE && new Set(controls).size > MAX_KINDS_OF_STRAY;
  });
}

function isBinaryByte(byte: number): boolean {
  return byte < 0x20 && byte !== 0x09 && byte !== 0x0a && byte !== 0x0c && byte !== 0x0d && byte !== 0x1b;
}

function hasSignature(raw: string, signature: string): boolean {
  return raw.length >= signature.length && [...signature].every((byte, at) => byte === '?' || byte === raw[at]);
}

function namesBinaryFormat(type: string): boolean {
  return !/^text\/|[/+](?:xml|json)$|\/octet-stream$/.test(type);
}

function sniffText(raw: string, isBinary: boolean): string {
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff)/.test(raw);
  const text = (isUtf16 ? raw.slice(2).replaceAll('\0', '') : raw.replace(/^\xef\xbb\xbf/, '')).trimStart();
  if (XML_ROOT.test(text)) return HTML_ROOT.test(text) && !/<(?:rss|feed)[\s>]/.test(text) ? 'text/html' : 'text/xml';
  if (/^<svg[\s>]/.test(text)) return 'image/svg+xml';
  if (TAG.test(text)) return 'text/html';
  return isBinary && !isUtf16 ? 'application/octet-stream' : 'text/plain';
}
