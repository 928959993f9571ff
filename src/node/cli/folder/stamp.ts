// Each file says in its front matter that Skein wrote it. No list of files can then be lost, or be behind after a kill.
import { createHash } from 'node:crypto';
import { markdownName } from './markdown-file.ts';

export interface Stamp {
  /** The keys of the crawls and schedules that have written the page. */
  sources: string[];
  /** The URL that linked to the page. A seed has none. */
  parent: string | null;
}

export interface PageFile extends Stamp {
  /** `unstamped`: the first release wrote it, so nothing tells whether it has been edited. */
  state: 'intact' | 'edited' | 'unstamped';
  id: string;
  url: string;
  /** As its front matter writes it. */
  title: string | undefined;
  textLength: number;
  /** Equal for files that differ only in their stamp and the time of the fetch. */
  contentHash: string;
}

const HEAD = /^---\nid: "(\w+)"\nurl: (".*")\n/;
const STAMP = /\nskein: "(\w+) ([\w+]+)(?: (.*))?"$/m;
const END = '\n---\n';

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Git may check a file out with CRLF, and that is no edit. */
const withLf = (text: string): string => text.replace(/\r+\n/g, '\n');

export const contentHashOf = (unstamped: string): string => shortHash(withLf(unstamped).replace(/\nfetchedAt: .*/, ''));

export function stamped(file: string, { sources, parent }: Stamp): string {
  const words = [shortHash(withLf(file)), sources.join('+'), ...(parent ? [parent] : [])];
  return file.replace(END, () => `\nskein: ${JSON.stringify(words.join(' '))}${END}`);
}

function unquoted(json: string): string | null {
  try {
    return URL.parse(JSON.parse(json))?.href ?? null;
  } catch {
    return null;
  }
}

/** Null unless Skein wrote the file under this very name, so a user's copy of a page is the user's. */
export function readPageFile(name: string, content: string): PageFile | null {
  const text = withLf(content);
  const [, id = '', quotedUrl = ''] = HEAD.exec(text) ?? [];
  const url = unquoted(quotedUrl);
  const end = text.indexOf(END);
  if (url === null || end < 0 || markdownName({ id, url }) !== name.normalize('NFC')) return null;
  const matter = text.slice(0, end);
  const [, checksum, sources, parent] = STAMP.exec(matter) ?? [];
  const plain = matter.replace(STAMP, '') + text.slice(end);
  const isUnstamped = !/^skein:/m.test(matter) && /^fetchedAt: "/m.test(matter);
  return {
    state: isUnstamped ? 'unstamped' : checksum === shortHash(plain) ? 'intact' : 'edited',
    id,
    url,
    sources: sources?.split('+') ?? [],
    parent: parent === undefined ? null : unquoted(`"${parent}"`),
    title: /^title: (.*)/m.exec(matter)?.[1],
    textLength: text.length - end - END.length,
    contentHash: contentHashOf(plain),
  };
}
