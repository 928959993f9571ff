// Writes a formula (Office Math, ECMA-376 22.1) in one line.
import type { Span } from '../shared/markup.ts';

const MAX_DEPTH = 100;
/** Pandoc puts a space of no width in a part that is empty. */
const FILLED = /[^\u200b]/;

interface Element {
  name: string;
  /** Its finished children. A run of text has no name. */
  parts: { name: string; text: string }[];
  /** Such as the characters of its brackets. */
  settings: Map<string, string>;
}

const SETTINGS = new Set(['m:chr', 'm:begchr', 'm:endchr', 'm:sepchr', 'm:type', 'm:pos']);

function written({ name, parts, settings }: Element): string {
  const all = (wanted: string): string[] => parts.filter((part) => part.name === wanted).map(({ text }) => text);
  const [base = '', whole] = [all('m:e')[0], parts.map(({ text }) => text).join('')];
  /** An empty part, as a sum with no limits has, is left out. */
  const marked = (mark: string, part: string): string => {
    const [text = ''] = all(part);
    return FILLED.test(text) ? `${mark}(${text})` : '';
  };
  const scripts = marked('_', 'm:sub') + marked('^', 'm:sup');
  switch (name) {
    case 'm:f':
      return `${marked('', 'm:num')}${settings.get('m:type') === 'noBar' ? '¦' : '/'}${marked('', 'm:den')}`;
    case 'm:rad':
      return all('m:deg')[0] ? `(${base})^(1/${marked('', 'm:deg')})` : `√(${base})`;
    case 'm:d': {
      const inner = all('m:e').join(settings.get('m:sepchr') ?? '|');
      return `${settings.get('m:begchr') ?? '('}${inner}${settings.get('m:endchr') ?? ')'}`;
    }
    case 'm:nary':
      return `${settings.get('m:chr') ?? '∫'}${scripts} ${base}`;
    case 'm:ssub':
    case 'm:ssup':
    case 'm:ssubsup':
      return base + scripts;
    case 'm:spre':
      return scripts + base;
    case 'm:limlow':
    case 'm:limupp':
      return base + marked(name === 'm:limlow' ? '_' : '^', 'm:lim');
    case 'm:func':
      return `${all('m:fname').join('')} ${base}`;
    case 'm:acc':
    case 'm:bar': {
      const bar = settings.get('m:pos') === 'top' ? '\u0305' : '\u0332';
      return (base.length > 2 ? `(${base})` : base) + (name === 'm:bar' ? bar : (settings.get('m:chr') ?? '\u0302'));
    }
    case 'm:mr':
      return all('m:e').join(', ');
    case 'm:m':
    case 'm:eqarr':
      return all(name === 'm:m' ? 'm:mr' : 'm:e').join('; ');
    case 'm:omathpara':
      return all('m:omath').join(' ');
    default:
      return whole;
  }
}

export class Formula {
  readonly #open: Element[] = [];
  /** Whether all of its text is struck through. Undefined while it has none. */
  #isStruck: boolean | undefined;

  get isOpen(): boolean {
    return this.#open.length > 0;
  }

  open(name: string, value: () => string | undefined): void {
    // A setting stands among the properties of the element that it is for.
    if (SETTINGS.has(name)) this.#open.at(-2)?.settings.set(name, value()?.slice(0, 10) ?? '');
    if (this.#open.push({ name, parts: [], settings: new Map() }) > MAX_DEPTH)
      throw new Error('a formula is nested too deeply');
  }

  add({ text, isStruck = false }: Span): void {
    this.#isStruck = isStruck && this.#isStruck !== false;
    this.#open.at(-1)?.parts.push({ name: '', text });
  }

  /** Gives the formula once its outermost element is closed, and until then nothing. */
  close(): Span | undefined {
    const element = this.#open.pop();
    const text = element ? written(element) : '';
    const parent = this.#open.at(-1);
    if (element && parent) parent.parts.push({ name: element.name, text });
    if (parent) return undefined;
    const isStruck = this.#isStruck;
    this.#isStruck = undefined;
    // One whose text is all hidden or deleted would leave only its brackets.
    return isStruck === undefined ? undefined : { text, isStruck };
  }
}
