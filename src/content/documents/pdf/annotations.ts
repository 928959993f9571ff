// What lies over a page: its links, and what was typed into a form's fields or onto the page (ISO 32000, 12.5).
import { MAX_URL_LENGTH } from '../../url/url.ts';
import type { Meter } from '../shared/meter.ts';
import { type Dict, PdfString, resolved, type Value } from './file/objects.ts';
import { holderOf } from './file/pdf-file.ts';
import { cleanText } from './fonts/font.ts';
import { type Matrix, matrixOf, rectangleOf } from './matrix.ts';
import type { Pen, RunCollector } from './run-collector.ts';

const HIDDEN_FLAGS = 0b100010;
const PASSWORD_FLAG = 1 << 13;
const PUSH_BUTTON_FLAG = 1 << 16;
const COMBO_FLAG = 1 << 17;
const COMB_FLAG = 1 << 24;
const MAX_OPTIONS = 300;
const VALUE_SIZE = 10;

/** An address, or the path of another file. Links within the document have neither. */
export function hrefOf(annotation: Dict): string | undefined {
  const action = annotation.dict('A');
  const file = action?.name('S') === 'GoToR' ? (action.string('F') ?? action.dict('F')?.string('F')) : undefined;
  const target = action?.string('URI') ?? file;
  if (!target) return undefined;
  const { bytes } = target;
  const href = bytes[0] === 0xfe ? target.text : new TextDecoder().decode(bytes.subarray(0, MAX_URL_LENGTH + 1));
  return (
    href
      .replace(/\p{Cc}/gu, '')
      .trim()
      .replace(/^www\./i, 'http://$&') || undefined
  );
}

/** What moves an annotation's appearance to its place. Its scale is left as it is, since only its text matters. */
export function placementOf(annotation: Dict, appearance: Dict): Matrix {
  const [left, bottom] = rectangleOf(annotation.numbers('Rect', 4));
  const [a, b, c, d, e, f] = matrixOf(appearance.numbers('Matrix', 6));
  const [x1, y1, x2, y2] = rectangleOf(appearance.numbers('BBox', 4));
  const least = (ofX: number, ofY: number): number => Math.min(x1 * ofX, x2 * ofX) + Math.min(y1 * ofY, y2 * ofY);
  return [1, 0, 0, 1, left - e - least(a, c), bottom - f - least(b, d)];
}

export function showsText(annotation: Dict): boolean {
  return (
    /^(?:Widget|FreeText|Stamp)$/.test(annotation.name('Subtype') ?? '') &&
    !((annotation.number('F') ?? 0) & HIDDEN_FLAGS)
  );
}

const flagsOf = (field: Dict): number => holderOf(field, 'Ff')?.number('Ff') ?? 0;
const typeOf = (field: Dict): string | undefined => holderOf(field, 'FT')?.name('FT');
const isTickBox = (field: Dict): boolean => typeOf(field) === 'Btn' && !(flagsOf(field) & PUSH_BUTTON_FLAG);

/** Nothing where it would mislead: a list box draws every option, and a comb field spreads its letters. */
export function appearanceOf(annotation: Dict): Dict | undefined {
  const flags = flagsOf(annotation);
  const isListBox = typeOf(annotation) === 'Ch' && !(flags & COMBO_FLAG);
  const isComb = flags & COMB_FLAG && holderOf(annotation, 'V')?.string('V')?.bytes.length;
  return isListBox || isComb || isTickBox(annotation) ? undefined : annotation.dict('AP')?.dict('N');
}

/** Where it states no look of its own, its field's value names one of its looks. */
function isTicked(box: Dict): boolean {
  const state = box.name('AS');
  if (state !== undefined) return state !== 'Off';
  const value = holderOf(box, 'V')?.name('V') ?? 'Off';
  const looks = box.dict('AP')?.dict('N');
  return value !== 'Off' && (!looks || looks.read !== undefined || looks.entries.has(value));
}

/** An option may have one name for programs, which is the field's value, and another that is shown. */
function storedText(annotation: Dict, meter: Meter): string {
  const textOf = (value: Value): string => {
    const found = resolved(value);
    const text = found instanceof PdfString ? found.text : '';
    meter.spend(30 + 10 * text.length);
    meter.hold(8 * text.length);
    return text;
  };
  const listOf = (key: string): Value[] => holderOf(annotation, key)?.list(key).slice(0, MAX_OPTIONS) ?? [];
  // A stamp's `Contents` is the comment in its pop-up.
  if (annotation.name('Subtype') === 'Stamp') return '';
  if (annotation.name('Subtype') === 'FreeText') return textOf(annotation.get('Contents'));
  if (isTickBox(annotation)) return isTicked(annotation) ? '☒' : '☐';
  const pairs = listOf('Opt')
    .map(resolved)
    .filter((option) => Array.isArray(option));
  const shown = new Map(pairs.map(([value, name]) => [textOf(value), name]));
  return listOf('V')
    .map((value) => textOf(shown.get(textOf(value)) ?? value))
    .join(', ');
}

/** Programs that fill in forms often store only the value, and leave its drawing to the viewer. */
export function showValue(annotation: Dict, collector: RunCollector, meter: Meter): void {
  if (flagsOf(annotation) & PASSWORD_FLAG) return;
  meter.spend(300);
  const text = cleanText(storedText(annotation, meter)).trim();
  const [left, bottom, right, top] = rectangleOf(annotation.numbers('Rect', 4));
  const baseline = Math.max(bottom + 2, top - 1.2 * VALUE_SIZE);
  const pen: Pen = { style: {}, size: VALUE_SIZE, angle: 0, cos: 1, sin: 0, tracking: 0 };
  if (text !== '')
    collector.add(text, left + 2, baseline, Math.min(right - left - 2, (text.length * VALUE_SIZE) / 2), pen);
}
