// A field of a Word document, such as a link, or a form's check box or drop-down list.
import type { Attributes } from './parts.ts';
import { symbolText } from './symbols.ts';

/** A switch with its value, such as `\l "anchor"`, or else an argument. */
const ARGUMENT = /(?:\\([flost*]) *)?("[^"]*"|\S+)/gi;
/** A word with its reading above it, as Word wrote that before it had an element for it. */
const RUBY = /\\o(?:\\a\w)?\(\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\)/;
const MAX_CODE_LENGTH = 9000;
/** Word allows 25. */
const MAX_CHOICES = 100;

function parse(code: string): { name: string; given: string[]; switches: Map<string, string> } {
  const parts = [...code.matchAll(ARGUMENT)].map(([, key, value = '']) => ({ key, value: value.replaceAll('"', '') }));
  const [name = '', ...given] = parts.flatMap(({ key, value }) => (key || /^\\\w$/.test(value) ? [] : value));
  const switches = new Map(parts.map(({ key = '', value }) => [key.toLowerCase(), value]));
  return { name: name.toUpperCase(), given, switches };
}

export function hrefOfField(code: string): string | undefined {
  const { name, given, switches } = parse(code);
  if (name !== 'HYPERLINK' || !given[0]) return undefined;
  return switches.has('l') ? `${given[0]}#${switches.get('l')}` : given[0];
}

/** Word draws these fields from their code, and stores no result. */
function drawnText(code: string): string {
  const { name, given, switches } = parse(code);
  if (name === 'SYMBOL') return symbolText(switches.get('f') ?? '', Number(given[0]) & 0xfffff);
  if (name === 'MACROBUTTON' || name === 'GOTOBUTTON') return given.slice(1).join(' ');
  return name === 'EQ' ? (RUBY.exec(code)?.[1] ?? code.trim().slice(name.length).trim()) : '';
}

export class Field {
  code = '';
  href: string | undefined;
  #isDrawn = true;
  #choices: string[] = [];
  #chosen: number | undefined;
  #preset = 0;

  /** What it shows, if the file does not have that as text. Of a check box or a list, it has only a number. */
  get shown(): string {
    return this.#isDrawn ? (this.#choices[this.#chosen ?? this.#preset] ?? drawnText(this.code)) : '';
  }

  addCode(text: string, isHidden = false): void {
    this.code = (this.code + text).slice(0, MAX_CODE_LENGTH);
    if (isHidden) this.dropDrawnText();
  }

  /** For a field that has its result as text, is hidden, or is computed from the fields within it. */
  dropDrawnText(): void {
    this.#isDrawn = false;
  }

  /** Whether the element is one of those that describe a check box or a list. */
  readChoice(name: string, attribute: Attributes): boolean {
    const index = (): number => Number((attribute('val') ?? '1').replace(/true|on/, '1')) || 0;
    if (name === 'checkbox') this.#choices = ['☐', '☒'];
    else if (name === 'checked' || name === 'result') this.#chosen = index();
    else if (name === 'default') this.#preset = index();
    else if (name === 'listentry' && this.#choices.length < MAX_CHOICES)
      this.#choices.push(attribute('val')?.slice(0, 255) ?? '');
    else return false;
    return true;
  }
}
