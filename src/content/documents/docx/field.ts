// A field of a Word document, such as a link, or a form's check box or drop-down list.
import type { Attributes } from './parts.ts';

const HYPERLINK = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\]\S*))/;
/** Word allows 25. */
const MAX_CHOICES = 100;

export function hrefOfField(code: string): string | undefined {
  const [, quoted, bare] = HYPERLINK.exec(code) ?? [];
  return quoted ?? bare;
}

export class Field {
  code = '';
  href: string | undefined;
  #choices: string[] = [];
  #chosen: number | undefined;
  #preset = 0;

  /** What a check box or a list shows. The file has only its number. */
  get choice(): string {
    return this.#choices[this.#chosen ?? this.#preset] ?? '';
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

  /** For a field that has its result as text. */
  dropChoices(): void {
    this.#choices.length = 0;
  }
}
