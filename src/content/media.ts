// Which media types a crawl stores, and what an address says of the type behind it.

import { hasBinaryBytes, hasBinaryPart, isHtml, isPlainXml } from './sniff.ts';
import { targetOf, withoutQuery } from './url/url.ts';

function typed(family: string, extensions: string): [string, string][] {
  return extensions.split(/\s+/).map((entry) => {
    const [extension = '', subtype = extension] = entry.split('=');
    return [extension, `${family}/${subtype}`];
  });
}

/** Only endings that are almost never a page's. `.js`, `.md` and `.txt` often are, as in `/Node.js`. */
const TYPES = new Map([
  ...typed('image', 'png gif webp avif bmp heic jpeg jpg=jpeg tiff tif=tiff svg=svg+xml ico=x-icon'),
  ...typed('audio', 'mp3=mpeg m4a=mp4 aac flac ogg oga=ogg opus wav wma=x-ms-wma'),
  ...typed('video', 'mp4 m4v=mp4 webm mpeg mpg=mpeg ogv=ogg mov=quicktime avi=x-msvideo mkv=x-matroska wmv=x-ms-wmv'),
  ...typed('font', 'woff woff2 ttf otf'),
  ...typed(
    'application',
    `pdf zip wasm epub=epub+zip gz=gzip tgz=gzip bz2=x-bzip2 xz=x-xz zst=zstd tar=x-tar 7z=x-7z-compressed rar=vnd.rar
     jar=java-archive whl=zip exe=octet-stream msi=octet-stream dmg=octet-stream iso=octet-stream deb=octet-stream
     rpm=octet-stream apk=octet-stream doc=msword xls=vnd.ms-excel ppt=vnd.ms-powerpoint
     docx=vnd.openxmlformats-officedocument.wordprocessingml.document
     xlsx=vnd.openxmlformats-officedocument.spreadsheetml.sheet
     pptx=vnd.openxmlformats-officedocument.presentationml.presentation
     odt=vnd.oasis.opendocument.text ods=vnd.oasis.opendocument.spreadsheet odp=vnd.oasis.opendocument.presentation`,
  ),
]);

export const PDF = 'application/pdf';
export const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
export const MARKDOWN = 'text/markdown';
/** What the option `documents` accepts, and what a seed may always be. */
export const DOCUMENT_TYPES: readonly string[] = [PDF, DOCX, MARKDOWN, 'text/plain'];

/** Servers send documents under these too, so only the body or the file's name tells what they are. */
const VAGUE_TYPE =
  /\/(?:octet-?stream|(?:force-|x-|x-ms)?download|binary|save|x-unknown|x-pdf|acrobat|zip|x-zip-compressed|msword|vnd\.ms-word.*|vnd\.openxmlformats|plain|x-(?:web-)?markdown)$/;
const MARKDOWN_NAME = /\.(?:md|markdown|mdown|mkd)$/i;

/** What is accepted of a URL that the user has asked for by itself. */
export const TEXT_TYPES: readonly string[] = [
  'text/*',
  ...['json', 'xml', 'rss+xml', 'atom+xml'].map((subtype) => `application/${subtype}`),
];

/** The type that the path's ending names. A colon makes it a page about a file, as in `/wiki/File:Map.png`. */
export function typeByEnding(url: string): string | null {
  const path = targetOf(url).split('?', 1)[0] as string;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const dot = name.lastIndexOf('.');
  const type = dot < 0 ? undefined : TYPES.get(name.slice(dot + 1).toLowerCase());
  return type === undefined || /:|%3a/i.test(name) ? null : type;
}

/** `accept` holds lower-case types, whose subtype or both halves may be a star. */
export function isAccepted(type: string, accept: readonly string[]): boolean {
  if (isHtml(type)) return true;
  const family = `${type.slice(0, type.indexOf('/'))}/*`;
  return accept.some((wanted) => wanted === type || wanted === family || wanted === '*/*');
}

/** Servers disagree on the types of archives and the like, so any wish in that family is reason to ask. */
export function mayBeAccepted(typeOfEnding: string, accept: readonly string[]): boolean {
  const family = typeOfEnding.slice(0, typeOfEnding.indexOf('/') + 1);
  const isRelative = (wanted: string): boolean => wanted.startsWith(family) && /\/(?:x-|octet-stream)/.test(wanted);
  return isAccepted(typeOfEnding, accept) || accept.some(isRelative);
}

const isVague = (declared: string): boolean => VAGUE_TYPE.test(declared);

/** Whether a body of a type that is not accepted may prove to be one that is. */
export function mayBeMistyped(declared: string, url: string, accept: readonly string[]): boolean {
  if (isPlainXml(declared) || (accept.length > 0 && isVague(declared))) return true;
  return isAccepted(PDF, accept) && (declared.includes('pdf') || typeByEnding(url) === PDF);
}

export const isMarkdownName = (url: string): boolean => MARKDOWN_NAME.test(withoutQuery(url));

export const isTextType = (type: string): boolean => /^text\/|^application\/(?:.*\+)?(?:json|xml)$/.test(type);

/** Whether a body is no text, so that decoding it would give nonsense. A PDF may look like text, and is none. */
export function isBinary(type: string, body: Uint8Array, encoding: string): boolean {
  if (type === PDF) return true;
  return !isHtml(type) && !encoding.startsWith('utf-16') && (hasBinaryBytes(body) || hasBinaryPart(body));
}

/**
 * The document that a body of a vague type really is, or else `sniffed`. With `isHead`, only its start is known, and
 * a ZIP file that may yet prove to be a Word document counts as one.
 */
export function documentType(
  sniffed: string,
  bytes: Uint8Array,
  url: string,
  disposition: string | null,
  isHead: boolean,
): string {
  if (!isVague(sniffed) && sniffed !== 'application/x-ole-storage') return sniffed;
  const name = /filename\*?=\s*"?([^";]+)/i.exec(disposition ?? '')?.[1] ?? withoutQuery(targetOf(url));
  const isNamedDocx = /\.docx$/i.test(name);
  // A locked Word document is wrapped in the container of the old Office formats.
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf) return isNamedDocx ? DOCX : sniffed;
  if (bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3) {
    const has = (part: string): boolean => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(part);
    const isOffice = has('[Content_Types].xml') || has('_rels/') || has('docProps/');
    return isNamedDocx || (isHead ? isOffice || has('word/') : isOffice && has('word/document')) ? DOCX : sniffed;
  }
  if (sniffed.endsWith('markdown')) return MARKDOWN;
  if (hasBinaryBytes(bytes) && bytes[0] !== 0xff && bytes[0] !== 0xfe) return sniffed;
  return MARKDOWN_NAME.test(name) ? MARKDOWN : /\.te?xt$/i.test(name) ? 'text/plain' : sniffed;
}
