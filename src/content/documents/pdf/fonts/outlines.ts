// How far above the baseline the outline of a glyph starts. An OpenType font has raised forms of its digits and
// letters, which a PDF draws on the baseline and at full size, so only their outlines tell 10⁶ from 106.
import { bufferOf } from '../../../html/charset.ts';
import type { Meter } from '../../shared/meter.ts';
import { cffHead, cffIndex, cffInteger, cffList, cffUnit, trueTypeTable } from './font-files.ts';

const MAX_CHARSTRING_BYTES = 1000;
const STEM_HINTS = new Set([1, 3, 18, 23]);
const HINT_MASKS = new Set([19, 20]);
const SUBROUTINE_CALLS = new Set([10, 29]);

/** In units of the font's size, or undefined if it is not known. Throws if the font is damaged. */
export type BottomOf = (glyph: number) => number | undefined;

export function trueTypeBottoms(bytes: Uint8Array): BottomOf | undefined {
  const font = bufferOf(bytes);
  const [head, offsets, glyphs] = ['head', 'loca', 'glyf'].map((tag) => trueTypeTable(font, tag));
  if (head === undefined || offsets === undefined || glyphs === undefined) return undefined;
  const startOf = (glyph: number): number =>
    font.readUInt16BE(head + 50) ? font.readUInt32BE(offsets + 4 * glyph) : 2 * font.readUInt16BE(offsets + 2 * glyph);
  return (glyph) =>
    startOf(glyph + 1) > startOf(glyph)
      ? font.readInt16BE(glyphs + startOf(glyph) + 4) / font.readUInt16BE(head + 18)
      : undefined;
}

/** Whether this operand of an operator in a Type 2 charstring is a step up or down. A flex is too flat to count. */
function isVertical(operator: number, index: number, count: number): boolean {
  const inCurve = (index - (count % 2)) % 4;
  const startsVertically = (operator === 30) === ((index >> 2) % 2 === 0);
  switch (operator) {
    case 4: // vmoveto
    case 21: // rmoveto
      return index === count - 1;
    case 5: // rlineto
    case 6: // hlineto
    case 8: // rrcurveto
    case 24: // rcurveline
    case 25: // rlinecurve
      return index % 2 === 1;
    case 7: // vlineto
      return index % 2 === 0;
    case 26: // vvcurveto
      return inCurve >= 0 && inCurve !== 1;
    case 27: // hhcurveto
      return inCurve < 0 || inCurve === 2;
    case 30: // vhcurveto
    case 31: // hvcurveto
      if (count % 4 === 1 && index === count - 1) return !startsVertically;
      return index % 4 === 2 || index % 4 === (startsVertically ? 0 : 3);
    default:
      return false;
  }
}

/** The lowest of its points. Subroutines are not followed, since programs that subset a font write them out. */
function charstringBottom(code: Buffer, unit: number): number | undefined {
  let operands: number[] = [];
  let [y, bottom, stems] = [0, Infinity, 0];
  for (let at = 0; at < code.length; at++) {
    const byte = code[at] as number;
    if (byte === 28 || byte === 255) {
      operands.push(code.readInt16BE(at + 1));
      at += byte === 28 ? 2 : 4;
    } else if (byte > 31) operands.push(cffInteger(byte, byte > 246 ? code.readUInt8(++at) : 0));
    else if (SUBROUTINE_CALLS.has(byte)) return undefined;
    else {
      if (STEM_HINTS.has(byte) || HINT_MASKS.has(byte)) stems += operands.length >> 1;
      if (HINT_MASKS.has(byte)) at += Math.ceil(stems / 8);
      if (byte === 12) at++;
      // hmoveto starts an outline without a step up.
      if (byte === 22) bottom = Math.min(bottom, y);
      for (const [index, operand] of operands.entries()) {
        if (!isVertical(byte, index, operands.length)) continue;
        y += operand;
        bottom = Math.min(bottom, y);
      }
      operands = [];
    }
  }
  return bottom === Infinity ? undefined : bottom * unit;
}

/** Its glyphs are asked for by their CIDs. */
export function cffBottoms(bytes: Uint8Array, meter: Meter): BottomOf {
  const font = bufferOf(bytes);
  const head = cffHead(font);
  const { charsetAt, glyphsAt, isCidKeyed } = head;
  const count = font.readUInt16BE(glyphsAt);
  const unit = cffUnit(font, head);
  meter.hold(8 * count);
  const cids = isCidKeyed && charsetAt > 2 && cffList(font, charsetAt + 1, count - 1, 2, font[charsetAt] as number);
  return (cid) => {
    meter.spend(count + 2 * MAX_CHARSTRING_BYTES);
    const glyph = cids ? cids.indexOf(cid) + 1 : cid;
    const code = glyph > 0 && glyph < count ? cffIndex(font, glyphsAt).item(glyph) : undefined;
    return code && code.length <= MAX_CHARSTRING_BYTES ? charstringBottom(code, unit) : undefined;
  };
}
