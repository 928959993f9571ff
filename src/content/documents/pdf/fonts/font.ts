// A PDF's font, as far as text needs it: the characters, widths and style of its glyphs.
import type { Style } from '../../shared/markup.ts';
import type { Meter } from '../../shared/meter.ts';
import { unlessDamaged } from '../file/object-store.ts';
import { asDict, type Dict } from '../file/objects.ts';
import { CMap } from './cmap.ts';
import type { CodeMap } from './code-map.ts';
import { compositeCodeMap } from './composite-font.ts';
import { simpleCodeMap } from './simple-font.ts';
import { latinTables } from './tables.ts';

const BOLD = /bold|black|heavy|demi|-Medi(?:Ital)?$|^(?:CM|EC|SF)(?:SS)?(?:BX|SX|B\d)|LinLibertine[OT][BZ]/i;
const ITALIC = /ital|obli|-(?:Bold)?It$|^(?:CM|EC|SF)(?:BX)?(?:TI|SL)\d/i;
const MONOSPACED = /mono(?!type)|courier|consol|menlo|typewriter|code|^(?:CM|EC|SF)(?:SL|I)?TT\d/i;
/** Their letters are italic by convention, and not for emphasis. */
const MATHEMATICAL = /math|^CM(?:B?SY|EX)|MIB?\d*$|sys?$/i;
const PICTORIAL = /wingdings|webdings|symbol/i;
/** Ligatures, and CJK radicals that stand in for the ideographs which look the same. */
const COMPATIBILITY_FORMS = /[\ufb00-\ufb06\u2f00-\u2fd5]/g;
/** Ideographs and Hangul syllables fill a square, so a narrow glyph is none of them, whatever its font says. */
const SQUARE = /^[\u4e00-\u9fff\uac00-\ud7a3]$/;
const MIN_SQUARE_WIDTH = 0.49;
/** No glyph stands for several words. */
const PHRASE = /\S \S+ \S/;
/** The characters that have raised forms, each with the height above which no ordinary form of it starts. */
const RAISABLE: [RegExp, number][] = [
  [/^[\da-z(),]$/i, 0.2],
  [/^[+=]$/, 0.3],
  [/^[-−]$/, 0.42],
];
export const SUPERSCRIPT = /^[¹²³⁰-ⁿ]+$/;
const MAX_RAISED_WIDTH = 0.7;
const UNSHOWN = /[\p{Cc}\p{Noncharacter_Code_Point}\ufeff\ufffd\u200b]/gu;

export interface Glyph {
  /** Empty if its character is not known. */
  text: string;
  isDoubtful: boolean;
  /** Whether it is the raised form of its character. */
  isRaised: boolean;
  width: number;
  bytes: number;
}

export function cleanText(text: string): string {
  const plain = text.toWellFormed().replace(/\s+/g, ' ').replace(UNSHOWN, '');
  return plain.replace(COMPATIBILITY_FORMS, (form) => form.normalize('NFKC')).replaceAll('\u00ad', '-');
}

/**
 * Some maps give a ligature's letters with their bytes swapped, which makes ideographs of them. Of three letters, the
 * last two are added up, and the first is always double.
 */
function withLigatureRepaired(text: string): string {
  const [first, second] = [text.charCodeAt(0) / 256, text.charCodeAt(1) / 256];
  if (text.length !== 2 || !Number.isInteger(first) || !Number.isInteger(second)) return text;
  const letters = String.fromCharCode(first, ...(second > 127 ? [first, second - first] : [second]));
  return /^[a-z]+$/i.test(letters) ? letters : text;
}

export class Font {
  readonly style: Style;
  readonly codes: CodeMap;
  readonly #name: string;
  readonly #toUnicode: CMap | undefined;
  readonly #glyphs = new Map<number, Glyph>();
  readonly #meter: Meter;

  constructor(dict: Dict, meter: Meter) {
    meter.spend(5000);
    meter.hold(8000);
    const name = (dict.name('BaseFont') ?? '').replace(/^[A-Z]{6}\+/, '').replace(/-(?:Identity|Uni\w+-\w+)-[HV]$/, '');
    const descriptor = (asDict(dict.list('DescendantFonts')[0]) ?? dict).dict('FontDescriptor');
    const toUnicode = dict.dict('ToUnicode');
    this.#name = name;
    this.#meter = meter;
    this.#toUnicode = unlessDamaged(() => toUnicode?.read && new CMap(toUnicode.read(), meter), meter);
    this.codes = dict.name('Subtype') === 'Type0' ? compositeCodeMap(dict, meter) : simpleCodeMap(dict, name, meter);
    const isText = !MATHEMATICAL.test(name) && !PICTORIAL.test(name);
    this.style = {
      isBold: isText && (BOLD.test(name) || (descriptor?.number('FontWeight') ?? 0) >= 600),
      isItalic: isText && (ITALIC.test(name) || Math.abs(descriptor?.number('ItalicAngle') ?? 0) > 5),
      isCode: isText && (MONOSPACED.test(name.replace(/unicode/i, '')) || this.codes.isFixedPitch),
    };
  }

  /** The glyph whose code starts at `at`. */
  glyphAt(string: Uint8Array, at: number): Glyph {
    const bytes = this.codes.codeLength(string, at);
    let code = 0;
    for (let index = 0; index < bytes; index++) code = code * 256 + (string[at + index] ?? 0);
    const known = this.#glyphs.get(code);
    if (known?.bytes === bytes) return known;
    this.#meter.spend(300);
    this.#meter.hold(150);
    const mapped = this.#toUnicode?.get(code);
    const stated = cleanText(typeof mapped === 'string' ? withLigatureRepaired(mapped) : '');
    const text = this.#withoutPictures(stated || cleanText(this.codes.text(code, bytes)));
    const width = this.codes.width(code, bytes, text);
    const isGuess = stated === '' && text.trim() !== '' && this.codes.isGuess?.(code);
    const isTooNarrow = width > 0 && width < MIN_SQUARE_WIDTH * this.codes.scale && SQUARE.test(text);
    const glyph = {
      text,
      isDoubtful: isGuess || isTooNarrow || PHRASE.test(text) || /\p{Co}/u.test(text),
      isRaised: this.#isRaised(code, text, width),
      width,
      bytes,
    };
    this.#glyphs.set(code, glyph);
    return glyph;
  }

  #isRaised(code: number, text: string, width: number): boolean {
    if (SUPERSCRIPT.test(text)) return true;
    const minBottom = width < MAX_RAISED_WIDTH && RAISABLE.find(([characters]) => characters.test(text))?.[1];
    return minBottom ? (this.codes.bottom?.(code) ?? 0) > minBottom : false;
  }

  /** Word keeps the glyphs of Symbol and Wingdings in the private use area. Those of Wingdings are mostly bullets. */
  #withoutPictures(text: string): string {
    if (/dings/i.test(this.#name) && /^[!-\xff\uf021-\uf0ff]$/.test(text)) return '•';
    if (!/^[\uf020-\uf0ff]$/.test(text) || !PICTORIAL.test(this.#name)) return text;
    return latinTables().encodings.symbol[text.charCodeAt(0) & 255] || text;
  }
}
