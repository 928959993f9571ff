// A Type 0 font, whose codes may have several bytes (ISO 32000, 9.7).
import { decodeText } from '../../../html/charset.ts';
import type { Meter } from '../../shared/meter.ts';
import { unlessDamaged } from '../file/object-store.ts';
import { asDict, Dict, resolved } from '../file/objects.ts';
import { CMap } from './cmap.ts';
import { areEqual, type CodeMap } from './code-map.ts';
import { trueTypeCharacters } from './font-programs.ts';
import { type BottomOf, cffBottoms, trueTypeBottoms } from './outlines.ts';
import { collectionOf } from './tables.ts';

const MAX_CID = 65_535;
/** A larger program is a whole font, which would take much of the memory that a page may have. */
const MAX_SUBSET_BYTES = 100_000;

interface Charset {
  label: string;
  codeLength(first: number, second: number): number;
}

/** Each predefined CMap is an ordinary character set, so its codes can be decoded with no table of CIDs. */
const CHARSETS: [RegExp, Charset][] = [
  [/UCS2|UTF16/, { label: 'utf-16be', codeLength: (first) => (first >> 2 === 0x36 ? 4 : 2) }],
  [/UTF8/, { label: 'utf-8', codeLength: (first) => Math.max(1, Math.min(4, Math.clz32(~(first << 24)))) }],
  [/RKSJ/, { label: 'shift_jis', codeLength: (first) => (first <= 0x80 || (first >= 0xa0 && first < 0xe0) ? 1 : 2) }],
  [/^GB/, { label: 'gb18030', codeLength: (first, second) => (first <= 0x80 ? 1 : second < 0x40 ? 4 : 2) }],
  [/B5/, { label: 'big5', codeLength: (first) => (first <= 0x80 ? 1 : 2) }],
  [/^KSC/, { label: 'euc-kr', codeLength: (first) => (first <= 0x80 ? 1 : 2) }],
  [/^(?:EUC-)?[HV]$/, { label: 'euc-jp', codeLength: (first) => (first === 0x8f ? 3 : first <= 0x80 ? 1 : 2) }],
];

function readWidths(font: Dict, meter: Meter): Map<number, number> {
  const widths = new Map<number, number>();
  const set = (cid: number, width: unknown): void => {
    meter.hold(30);
    if (typeof width === 'number') widths.set(cid, width / 1000);
  };
  const entries = font.list('W');
  for (let at = 0; at + 1 < entries.length; at += 2) {
    const [first, second] = [Number(resolved(entries[at])), resolved(entries[at + 1])];
    if (Array.isArray(second)) for (const [index, width] of second.entries()) set(first + index, resolved(width));
    else {
      const width = resolved(entries[++at + 1]);
      for (let cid = first; cid <= Math.min(Number(second), MAX_CID); cid++) set(cid, width);
    }
  }
  return widths;
}

/** The glyph of each CID in a TrueType font. */
function glyphsOf(font: Dict): (cid: number) => number {
  const glyphs = font.dict('CIDToGIDMap')?.read?.();
  return (cid) => (glyphs ? ((glyphs[2 * cid] ?? 0) << 8) | (glyphs[2 * cid + 1] ?? 0) : cid);
}

function cidBottoms(font: Dict, meter: Meter): BottomOf | undefined {
  const [trueType, cff] = ['FontFile2', 'FontFile3'].map((key) => font.dict('FontDescriptor')?.dict(key));
  const program = trueType ?? cff;
  if (!program?.read || (program.number('Length') ?? 0) > MAX_SUBSET_BYTES) return undefined;
  if (!trueType) return program.name('Subtype') === 'OpenType' ? undefined : cffBottoms(program.read(), meter);
  const [bottomOf, glyphOf] = [trueTypeBottoms(program.read()), glyphsOf(font)];
  return bottomOf && ((cid) => bottomOf(glyphOf(cid)));
}

/** The text of a CID: by its character collection, or else by the embedded TrueType font's own table. */
function cidTexts(font: Dict, meter: Meter): (cid: number) => string {
  const collection = collectionOf(font.dict('CIDSystemInfo')?.string('Ordering')?.text ?? '');
  if (collection) return (cid) => collection[cid] ?? '';
  const program = font.dict('FontDescriptor')?.dict('FontFile2');
  const characters = unlessDamaged(() => program?.read && trueTypeCharacters(program.read()), meter);
  meter.spend(characters ? 200_000 : 0);
  meter.hold(characters?.byteLength ?? 0);
  if (!characters) return () => '';
  const glyphOf = glyphsOf(font);
  return (cid) => {
    const code = characters[glyphOf(cid)];
    return code ? String.fromCharCode(code) : '';
  };
}

export function compositeCodeMap(font: Dict, meter: Meter): CodeMap {
  const descendant = asDict(font.list('DescendantFonts')[0]) ?? new Dict();
  const stream = font.dict('Encoding');
  const cmap = stream?.read && new CMap(stream.read(), meter);
  const name = font.name('Encoding') ?? cmap?.base ?? 'Identity-H';
  const charset = CHARSETS.find(([pattern]) => pattern.test(name))?.[1];
  const isVertical = /(?:^|-)V$/.test(name) || stream?.number('WMode') === 1;
  // These two have the codes of EUC-JP without their high bits.
  const highBit = name.length === 1 ? 0x80 : 0;
  const widths = readWidths(descendant, meter);
  const defaultWidth = (descendant.number('DW') ?? 1000) / 1000;
  const cidOf = (code: number): number | undefined => {
    const cid = cmap?.get(code);
    return typeof cid === 'number' ? cid : name.startsWith('Identity') ? code : undefined;
  };
  let textOfCid: ((cid: number) => string) | undefined;
  let bottomOfCid: BottomOf | undefined;
  const narrow = [...widths.values()].filter((width) => width < 0.8);
  return {
    codeLength: (bytes, at) =>
      cmap?.codeLength(bytes, at) ?? charset?.codeLength((bytes[at] as number) | highBit, bytes[at + 1] ?? 0) ?? 2,
    text(code, length) {
      const cid = cidOf(code);
      if (cid !== undefined) {
        textOfCid ??= cidTexts(descendant, meter);
        return textOfCid(cid);
      }
      const bytes = Uint8Array.from({ length }, (_, index) => (code >>> (8 * (length - 1 - index))) | highBit);
      return charset ? decodeText(bytes, charset.label) : '';
    },
    width(code, length, text) {
      if (isVertical) return 1;
      const cid = cidOf(code);
      if (cid !== undefined) return widths.get(cid) ?? defaultWidth;
      // In every collection, the proportional forms of ASCII come first.
      if (charset?.label.startsWith('utf') && text < '\x7f') return widths.get(code - 31) ?? 0.5;
      return length === 1 ? 0.5 : defaultWidth;
    },
    bottom(code) {
      const cid = cidOf(code);
      if (cid === undefined || isVertical) return undefined;
      bottomOfCid ??= unlessDamaged(() => cidBottoms(descendant, meter), meter) ?? (() => undefined);
      return unlessDamaged(() => bottomOfCid?.(cid), meter);
    },
    isFixedPitch: narrow.length === widths.size && narrow.length > 11 && areEqual(narrow),
    isVertical,
    scale: 1,
  };
}
