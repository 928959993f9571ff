// Finds the parts of an embedded CFF or TrueType font. Every function throws if the font is damaged.

/** Added to the second byte of an operator that has two. */
const ESCAPED = 1200;
const [MATRIX, REGISTRY, SUBFONTS] = [ESCAPED + 7, ESCAPED + 30, ESCAPED + 36];
const MAX_DICT_BYTES = 2000;
const REAL_SIGNS: Record<string, string> = { a: '.', b: 'e', c: 'e-', d: '', e: '-' };

/** A list of byte strings. */
interface CffIndex {
  item(index: number): Buffer;
  end: number;
}

interface CffHead {
  /** The operands of its top DICT. */
  top: Map<number, number[]>;
  strings: CffIndex;
  /** Up to 2, this and `encodingAt` name a predefined table. */
  charsetAt: number;
  encodingAt: number;
  glyphsAt: number;
  /** Whether its charset gives each glyph's CID, and not its name. */
  isCidKeyed: boolean;
}

export function cffIndex(font: Buffer, at: number): CffIndex {
  const count = font.readUInt16BE(at);
  const size = font[at + 2] as number;
  const start = (index: number): number => at + 2 + (count + 1) * size + font.readUIntBE(at + 3 + index * size, size);
  return { item: (index) => font.subarray(start(index), start(index + 1)), end: count === 0 ? at + 2 : start(count) };
}

/** A number from 32 to 254 starts a whole number of one or two bytes, in a DICT and in a charstring alike. */
export function cffInteger(first: number, second: number): number {
  return first <= 246 ? first - 139 : (first > 250 ? -1 : 1) * (((first - 247) % 4) * 256 + second + 108);
}

/** The operands of each operator in a DICT. */
function cffOperands(dict: Buffer): Map<number, number[]> {
  const all = new Map<number, number[]>();
  const operands: number[] = [];
  for (let at = 0; at < Math.min(dict.length, MAX_DICT_BYTES); at++) {
    const byte = dict[at] as number;
    if (byte <= 21) all.set(byte === 12 ? ESCAPED + (dict[++at] as number) : byte, operands.splice(0));
    else if (byte === 30) {
      // Each half of a byte is a digit or a sign, and `f` ends the number.
      const [digits = ''] = dict.toString('hex', at + 1, at + 20).split('f');
      operands.push(Number(digits.replace(/[a-e]/g, (sign) => REAL_SIGNS[sign] as string)));
      at += (digits.length >> 1) + 1;
    } else if (byte === 28 || byte === 29) {
      operands.push(dict.readIntBE(at + 1, 2 * (byte - 27)));
      at += 2 * (byte - 27);
    } else operands.push(cffInteger(byte, byte > 246 ? (dict[++at] as number) : 0));
  }
  return all;
}

/** The first `count` values of a list that is written one by one, or as ranges with a first value and a length. */
export function cffList(font: Buffer, start: number, count: number, valueBytes: number, lengthBytes: number): number[] {
  const values: number[] = [];
  for (let at = start; values.length < count; at += valueBytes + lengthBytes) {
    const first = font.readUIntBE(at, valueBytes);
    const more = lengthBytes === 0 ? 0 : font.readUIntBE(at + valueBytes, lengthBytes);
    for (let step = 0; step <= more && values.length < count; step++) values.push(first + step);
  }
  return values;
}

export function cffHead(font: Buffer): CffHead {
  const dicts = cffIndex(font, cffIndex(font, font[2] as number).end);
  const top = cffOperands(dicts.item(0));
  const [charsetAt = 0, encodingAt = 0, glyphsAt = 0] = [15, 16, 17].map((operator) => top.get(operator)?.[0]);
  return { top, strings: cffIndex(font, dicts.end), charsetAt, encodingAt, glyphsAt, isCidKeyed: top.has(REGISTRY) };
}

/** The height of one unit of its outlines, at a font size of 1. The font or its first subfont may state it, or both. */
export function cffUnit(font: Buffer, { top }: CffHead): number {
  const subfontsAt = top.get(SUBFONTS)?.[0];
  const own = subfontsAt === undefined ? undefined : cffOperands(cffIndex(font, subfontsAt).item(0));
  const stated = [top, own].flatMap((dict) => dict?.get(MATRIX)?.[3] ?? []);
  return stated.length > 0 ? stated.reduce((product, factor) => product * factor) : 1 / 1000;
}

/** The offsets of records that follow each other. */
export const records = (first: number, count: number, size: number): number[] =>
  Array.from({ length: Math.min(count, 100) }, (_, index) => first + index * size);

/** The offset of the table with this tag. */
export function trueTypeTable(font: Buffer, tag: string): number | undefined {
  const record = records(12, font.readUInt16BE(4), 16).find((at) => font.toString('latin1', at, at + 4) === tag);
  return record === undefined ? undefined : font.readUInt32BE(record + 8);
}
