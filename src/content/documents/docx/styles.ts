// What a Word document's styles say of a paragraph or a run.
import type { Style } from '../shared/markup.ts';
import type { Meter } from '../shared/meter.ts';
import type { Attributes, Parts } from './parts.ts';

const MAX_ANCESTORS = 10;
const MONOSPACED = /mono(?!type)|courier|consol|menlo|monaco/i;
const CODE_STYLE = /\bcode\b|^source ?text$|preformatted|verbatim|^listing$/;
const QUOTE_STYLE = /quot(?:e|ation)|^block text$/;

export interface Format extends Style {
  /** From 1, or 0 for body text. */
  heading?: number;
  font?: string;
  isTitle?: boolean;
  isUnderTitle?: boolean;
  isQuote?: boolean;
  isTerm?: boolean;
  isHidden?: boolean;
  /** The numbering that makes it an item of a list, and its level in that. */
  list?: string;
  level?: number;
  /** Word's styles for inner lists each have a numbering of their own, and use its top level. */
  depth?: number;
  /** The id of the style that names that numbering. */
  listStyle?: string;
}

const SWITCHES = new Map<string, keyof Format>([
  ['b', 'isBold'],
  ['i', 'isItalic'],
  ['strike', 'isStruck'],
  ['dstrike', 'isStruck'],
  ['vanish', 'isHidden'],
]);

/** Takes one element of a paragraph's or a run's properties, which are the same in a style and in the text. */
export function readProperty(format: Format, name: string, attribute: Attributes): void {
  const key = SWITCHES.get(name);
  if (key) Object.assign(format, { [key]: isOn(attribute('val')) });
  else if (name === 'numid') format.list = attribute('val')?.slice(0, 20);
  else if (name === 'ilvl') format.level = Math.min(8, Number(attribute('val')) >>> 0);
  else if (name === 'outlinelvl') format.heading = (Number(attribute('val')) + 1) % 10 || 0;
  else if (name === 'vertalign')
    format.script = /^su[bp]/.exec(attribute('val') ?? '')?.[0].slice(0, 3) as Style['script'];
  else if (name === 'rfonts') {
    const font = attribute('ascii');
    if (font !== undefined) Object.assign(format, { font: font.slice(0, 50), isCode: MONOSPACED.test(font) });
  }
}

/** The names of built-in styles are English in every language of Word. */
function formatOfName(name: string): Format {
  const level = /^heading ?([1-9])$/.exec(name)?.[1];
  if (level || name === 'title') return { heading: Number(level ?? 1), isTitle: !level };
  if (/^(?:subtitle|author|date)$/.test(name)) return { isUnderTitle: true };
  if (name === 'definition term') return { isTerm: true };
  const depth = /^list (?:bullet|number) ([2-5])$/.exec(name)?.[1];
  if (depth) return { depth: Number(depth) - 1 };
  return CODE_STYLE.test(name) ? { isCode: true } : QUOTE_STYLE.test(name) ? { isQuote: true } : {};
}

/** Gives the format of a style by its id. */
export async function readStyles(parts: Parts, part: string, meter: Meter): Promise<(id: string) => Format> {
  const styles = new Map<string, { parent?: string; own: Format; named: Format }>();
  let style: ReturnType<typeof styles.get>;
  await parts.read(part, {
    open(name, attribute) {
      if (name === 'style') {
        const id = attribute('styleid') ?? '';
        style = { own: {}, named: {} };
        styles.set(id, style);
        meter.hold(1000 + 2 * id.length);
      } else if (style && name === 'name') style.named = formatOfName(attribute('val')?.toLowerCase() ?? '');
      else if (style && name === 'basedon') style.parent = attribute('val')?.slice(0, 200);
      else if (style) readProperty(style.own, name, attribute);
    },
  });
  const formatOf = (id: string, depth: number): Format => {
    const found = styles.get(id);
    meter.spend(30);
    if (!found) return formatOfName(id.toLowerCase());
    const inherited = found.parent !== undefined && depth < MAX_ANCESTORS ? formatOf(found.parent, depth + 1) : {};
    // Pandoc bases the lines under a title on the title's style.
    if (inherited.isTitle && found.named.isUnderTitle) inherited.heading = 0;
    return {
      ...inherited,
      isTitle: false,
      isTerm: false,
      ...(found.own.list && { listStyle: id }),
      ...found.own,
      ...found.named,
    };
  };
  return (id) => formatOf(id, 0);
}

/** A switch is on unless its value says otherwise. */
export const isOn = (value = ''): boolean => !/^(?:0|false|off)$/.test(value);
