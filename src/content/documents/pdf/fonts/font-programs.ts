// What an embedded font says of its own characters. It is asked only where the PDF itself says nothing.
import { bufferOf } from '../../../html/charset.ts';
import { cffHead, cffList, records, trueTypeTable } from './font-files.ts';
import { type Encoding, glyphText, latinTables } from './tables.ts';

const TYPE1_HEAD_BYTES = 30_000;
const MAX_GLYPHS = 65_536;

/** Undefined where the font uses the standard encoding. */
export function type1Encoding(font: Uint8Array): Encoding | undefined {
  const head = bufferOf(font).toString('latin1', 0, TYPE1_HEAD_BYTES);
  const encoding: string[] = [];
  for (const [, code, name] of head.matchAll(/\bdup\s{1,9}(\d{1,3})\s{0,9}\/([^\s/]{1,60})\s{1,9}put/g))
    encoding[Number(code)] = glyphText(name as string);
  return encoding.length > 0 ? encoding : undefined;
}

/** Undefined where the font uses the standard encoding. Throws if it is damaged. */
export function cffEncoding(bytes: Uint8Array): Encoding | undefined {
  const font = bufferOf(bytes);
  const { strings, charsetAt, encodingAt, glyphsAt } = cffHead(font);
  if (encodingAt <= 1) return undefined;
  const [format = 0, entries = 0] = font.subarray(encodingAt);
  const hasRanges = (format & 127) === 1;
  let count = hasRanges ? 0 : entries;
  for (let range = 0; hasRanges && range < entries; range++) count += 1 + (font[encodingAt + 3 + 2 * range] as number);
  count = Math.min(count, font.readUInt16BE(glyphsAt) - 1, 256);
  const ids = charsetAt > 2 ? cffList(font, charsetAt + 1, count, 2, font[charsetAt] as number) : undefined;
  const { cffNames } = latinTables();
  const encoding: string[] = [];
  for (const [glyph, code] of cffList(font, encodingAt + 2, count, 1, Number(hasRanges)).entries()) {
    const id = ids?.[glyph] ?? glyph + 1;
    encoding[code] = glyphText(cffNames[id] ?? strings.item(id - cffNames.length).toString('latin1', 0, 100));
  }
  return encoding;
}

/** The character of each glyph in a TrueType font, from its table for Unicode. Throws if it is damaged. */
export function trueTypeCharacters(bytes: Uint8Array): Uint16Array | undefined {
  const font = bufferOf(bytes);
  const cmap = trueTypeTable(font, 'cmap');
  if (cmap === undefined) return undefined;
  const table = records(cmap + 4, font.readUInt16BE(cmap + 2), 8)
    .filter((at) => font.readUInt16BE(at) === 0 || font.readUInt32BE(at) === 0x30001)
    .map((at) => cmap + font.readUInt32BE(at + 4))
    .find((at) => font.readUInt16BE(at) === 4);
  if (table === undefined) return undefined;
  const characters = new Uint16Array(MAX_GLYPHS);
  const size = font.readUInt16BE(table + 6);
  for (let segment = 0, code = 0; segment < size; segment += 2) {
    const at = table + 16 + segment;
    const [start, delta, offset] = [1, 2, 3].map((list) => font.readUInt16BE(at + list * size)) as [
      number,
      number,
      number,
    ];
    const end = Math.min(font.readUInt16BE(at - 2), 0xfffe);
    for (code = Math.max(code, start); code <= end; code++) {
      const listed = offset === 0 ? code : font.readUInt16BE(at + 3 * size + offset + 2 * (code - start));
      const glyph = (listed + delta) % MAX_GLYPHS;
      // Of several characters for one glyph, a CJK radical is the least likely one.
      const known = characters[glyph] as number;
      if (glyph !== 0 && (known === 0 || (known >= 0x2e80 && known < 0x2fe0))) characters[glyph] = code;
    }
  }
  return characters;
}
