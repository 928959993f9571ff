// Characters from Word's "Insert symbol", which are stored as a font and a code in it.
import { latinTables } from '../pdf/fonts/tables.ts';

/** Those that carry a meaning. The others are mostly bullets. */
const WINGDINGS: Record<number, string> = {
  ...{ 74: '☺', 76: '☹', 111: '☐', 113: '☐', 120: '☒', 168: '☐', 223: '←', 224: '→', 231: '←', 232: '→' },
  ...{ 251: '✗', 252: '✓', 253: '☒', 254: '☑' },
};

const WINGDINGS_2: Record<number, string> = { 79: '✗', 80: '✓', 81: '☒', 82: '☑', 83: '☒', 84: '☒', 163: '☐' };

export function symbolText(font: string, code: number): string {
  if (/^symbol$/i.test(font)) return latinTables().encodings.symbol[code & 255] ?? '';
  if (/^wingdings 2$/i.test(font)) return WINGDINGS_2[code & 255] ?? '•';
  if (/dings/i.test(font)) return (/^wingdings$/i.test(font) && WINGDINGS[code & 255]) || '•';
  return String.fromCodePoint(code >> 8 === 0xf0 ? code & 255 : code).replace(/[\p{Cc}\p{Cs}\p{Cn}]/u, '');
}

/** In ordinary text, the same codes stand as Latin-1 or in the private use area. */
export function withSymbols(text: string, font: string | undefined): string {
  if (!font || !/^symbol$|dings/i.test(font)) return text;
  return text.replace(/[!-~\xa1-\xff\uf020-\uf0ff]/g, (symbol) => symbolText(font, symbol.charCodeAt(0)));
}
