// A font with one byte for each glyph: Type 1, TrueType or Type 3 (ISO 32000, 9.6).
import type { Meter } from '../../shared/meter.ts';
import { unlessDamaged } from '../file/object-store.ts';
import { type Dict, resolved } from '../file/objects.ts';
import { areEqual, type CodeMap } from './code-map.ts';
import { cffEncoding, type1Encoding } from './font-programs.ts';
import { type Encoding, glyphText, latinTables } from './tables.ts';

/** TeX's bitmap fonts name their glyphs by number, and keep these outside of ASCII's letters. */
const TEX_CODES: Record<number, string> = {
  ...{ 11: 'ff', 12: 'fi', 13: 'fl', 14: 'ffi', 15: 'ffl', 16: '“', 17: '”', 21: '–', 22: '—' },
  ...{ 27: 'ff', 28: 'fi', 29: 'fl', 30: 'ffi', 31: 'ffl', 136: '•', 255: 'ß' },
};

function standardName(name: string): string {
  if (/^Symbol/i.test(name)) return 'symbol';
  if (/Dingbats/i.test(name)) return 'dingbats';
  const bold = /Bold/i.test(name) ? 'Bold' : '';
  return /Times/i.test(name) ? `serif${bold}${/Italic/i.test(name) ? 'Italic' : ''}` : `sans${bold}`;
}

function baseEncoding(font: Dict, name: string, meter: Meter): Encoding {
  const { encodings } = latinTables();
  const standard = standardName(name);
  if (standard === 'symbol' || standard === 'dingbats') return encodings[standard];
  const stated = font.name('Encoding') ?? font.dict('Encoding')?.name('BaseEncoding') ?? '';
  if (stated.endsWith('Encoding') && stated in encodings) return encodings[stated as keyof typeof encodings];
  if (font.name('Subtype') === 'TrueType') return encodings.WinAnsiEncoding;
  const descriptor = font.dict('FontDescriptor');
  const own = unlessDamaged(() => {
    const [type1, cff] = [descriptor?.dict('FontFile'), descriptor?.dict('FontFile3')];
    return type1?.read ? type1Encoding(type1.read()) : cff?.read && cffEncoding(cff.read());
  }, meter);
  return own ?? encodings.StandardEncoding;
}

function differences(font: Dict): string[] {
  const names: string[] = [];
  let code = 0;
  for (const entry of (font.dict('Encoding')?.list('Differences') ?? []).slice(0, 600).map(resolved)) {
    if (typeof entry === 'number') code = entry;
    else if (typeof entry === 'string') names[code++ & 255] = entry;
  }
  return names;
}

/** For a glyph whose name says nothing, such as `a65` or `G41`. If the name is just its code, that is likely ASCII. */
function textByCode(name: string, code: number): string {
  const digits = /^[a-z]{0,2}?(\d+|[\da-f]{2})$/i.exec(name)?.[1] ?? '';
  const isCode = Number(digits) === code || Number.parseInt(digits, 16) === code || name === String.fromCharCode(code);
  if (!isCode) return '';
  return TEX_CODES[code] ?? (code < 127 || code >= 192 ? latinTables().encodings.WinAnsiEncoding[code] : '') ?? '';
}

export function simpleCodeMap(font: Dict, name: string, meter: Meter): CodeMap {
  const names = differences(font);
  const first = font.number('FirstChar') ?? 0;
  const isType3 = font.name('Subtype') === 'Type3';
  const unit = isType3 ? (font.numbers('FontMatrix', 1)[0] ?? 0.001) : 0.001;
  const widths = font.numbers('Widths', 256).map((width) => width * unit);
  const missingWidth = (font.dict('FontDescriptor')?.number('MissingWidth') ?? 0) * unit;
  const shown = widths.filter((width) => width > 0).sort((a, b) => a - b);
  // A Type 3 font has no size of its own. Where its widths show that it is far from 1, a letter is taken for half of it.
  const guessedScale = 2 * (shown[shown.length >> 1] ?? 0.5);
  const isCourier = /Courier/i.test(name);
  const isTrueType = font.name('Subtype') === 'TrueType';
  // An embedded font with no encoding may number its glyphs in any way, such as in the order of their first use.
  const hasOwnCodes =
    isTrueType && !font.get('Encoding') && font.dict('FontDescriptor')?.entries.has('FontFile2') === true;
  const isUnmapped = hasOwnCodes && font.dict('ToUnicode') !== undefined;
  // Digits have one width in most fonts, so only letters count. Chinese and Japanese glyphs are always square.
  const letterWidths = widths.filter((_, index) => first + index > 64 && first + index < 123);
  let base: Encoding | undefined;
  const baseText = (code: number): string => {
    base ??= baseEncoding(font, name, meter);
    return base[code] ?? '';
  };
  return {
    codeLength: () => 1,
    text(code) {
      const glyph = names[code];
      if (glyph === undefined) return isUnmapped && code !== 0x20 ? '' : baseText(code);
      return glyphText(glyph) || (/Dingbats/i.test(name) ? baseText(code) : textByCode(glyph, code));
    },
    isGuess(code) {
      const glyph = names[code];
      if (glyph === undefined) return hasOwnCodes;
      // Beyond ASCII, a bitmap font is as likely to be Cyrillic or Greek as Latin.
      return !glyphText(glyph) && !/Dingbats/i.test(name) && (isTrueType || code >= 192);
    },
    width(code, _, text) {
      if (widths.length > 0) return widths[code - first] ?? missingWidth;
      return (isCourier ? 600 : (latinTables().widths[standardName(name)]?.[text] ?? 500)) / 1000;
    },
    isFixedPitch: isCourier || (areEqual(letterWidths) && !letterWidths.some((width) => Math.abs(width - 1) < 0.01)),
    isVertical: false,
    scale: isType3 && (guessedScale > 2.5 || guessedScale < 0.5 || unit > 0.002) ? guessedScale : 1,
  };
}
