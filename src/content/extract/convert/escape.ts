// Keeps a page's text from being read as markup.

/** An underscore within a word is no mark, and names in documentation are full of them. */
const MARKUP = /[\\`*[\]<~|]|&(?=#?\w{0,32}(?:;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const STARTS_BLOCK = /^(?:[#>+=-]|:(?=-)|\d{1,9}[.)](?= |$))/gm;

export const escapeText = (text: string): string => text.replace(MARKUP, '\\$&');

const ESCAPED_URL =
  /(?<![^\s(])https?:\/\/(?:[\w%#@:/.,;=?+!$&-]|\\[_~*[\]])*(?:[\w/=#-]|\\[_~\]])(?=[.,;:!?)]*(?:\s|$))/g;

/** Readers make a link of a bare address, and would keep its backslashes. Takes escaped text. */
export function withAutolinks(markdown: string, goesOn: boolean): string {
  const end = goesOn ? markdown.lastIndexOf(' ') : Infinity;
  return markdown.replace(ESCAPED_URL, (url, at) =>
    at < end && url.includes('\\') ? `<${url.replaceAll('\\', '')}>` : url,
  );
}

/** A browser shows none of them, a terminal obeys them, and JSON takes six bytes for each. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
export const withoutControls = (text: string): string => text.replace(/[\0-\x08\x0e-\x1f]+/g, '');

export function escapeLineStarts(lines: string): string {
  if (lines.charCodeAt(0) > 0x3e && !lines.includes('\n')) return lines;
  return lines.replace(STARTS_BLOCK, (start) => `${start.slice(0, -1)}\\${start.at(-1)}`);
}

/** In a table even a pipe within code ends the cell. */
export const escapePipes = (cell: string): string =>
  cell.includes('|') ? cell.replace(/\\[\s\S]|\|/g, (found) => (found === '|' ? '\\|' : found)) : cell;

/** TeX cannot be escaped. These spellings mean the same, and are no tag or link where it is shown as text. */
export const inertTex = (tex: string): string =>
  tex
    .replace(/<(?=[a-z/!?])/gi, '\\lt ')
    .replace(/\](?=[(:[])/g, '] ')
    .replace(/`/g, "'")
    .replace(/~~/g, '~ ~');

export function fenceFor(code: string, least: number): string {
  let length = least;
  if (code.includes('`')) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function codeSpan(code: string): string {
  if (!code.includes('`')) return `\`${code}\``;
  const ticks = fenceFor(code, 1);
  return `${ticks} ${code} ${ticks}`;
}
