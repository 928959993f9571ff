// The bullets and numbers of a Word document's lists. The file holds only their rules, so they are counted here.
import { MAX_NUMERAL, type NumberStyle, numeral } from '../../numerals.ts';
import type { Meter } from '../shared/meter.ts';
import type { Parts } from './parts.ts';
import { type Format, isOn } from './styles.ts';

const TASK_BOX = /^[☐☑☒]$/;

interface Level {
  format: string;
  start: number;
  /** Such as `%1.%2`, where each number stands for a level's count. */
  pattern: string;
  /** The paragraph style whose items are on this level. */
  style?: string;
  /** Whether all of its numbers are in digits, as in "1.1" below "Article I". */
  isLegal?: boolean;
  /** How many levels from the top make it start again. By default, all above it do. */
  restartedBy?: number;
}

interface Definition {
  levels: Level[];
  counts: (number | undefined)[];
  /** The list style that has its levels, if it has none of its own. */
  style?: string;
}

interface List {
  definition?: string;
  /** Those that it has in place of its definition's. */
  levels: Level[];
  restarts: (number | undefined)[];
}

export interface Label {
  /** Empty for a bullet, unless that is a task's box. */
  text: string;
  /** Set where the label is a plain number, which Markdown can write itself. */
  number: number | null;
  /** Its bullet is a space, which is how Pandoc writes the later paragraphs of an item. */
  isBlank?: boolean;
}

function written(count: number, format = 'decimal'): string {
  if (format === 'none') return '';
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (!/^(?:lower|upper)(?:Letter|Roman)$/.test(format) || count < 1 || count > MAX_NUMERAL) return String(count);
  const style = format as NumberStyle;
  // After z, Word goes on with aa and bb.
  return style.endsWith('Roman')
    ? numeral(count, style)
    : numeral(1 + ((count - 1) % 26), style).repeat(Math.ceil(count / 26));
}

export class Numbering {
  readonly #definitions = new Map<string, Definition>();
  /** Lists with one definition share its counts, unless one says where to start again. */
  readonly #lists = new Map<string, List>();
  readonly #listStyles = new Map<string, Definition>();

  async read(parts: Parts, part: string, meter: Meter): Promise<void> {
    let definition: Definition = { levels: [], counts: [] };
    let list: List = { levels: definition.levels, restarts: [] };
    let at = 0;
    await parts.read(part, {
      open: (name, attribute) => {
        const value = (key = 'val'): string => (attribute(key) ?? '').slice(0, 60);
        const level = list.levels[at];
        if (name === 'abstractnum' || name === 'num') {
          meter.hold(300);
          definition = { levels: [], counts: [] };
          list = { levels: definition.levels, restarts: [] };
          if (name === 'num') this.#lists.set(value('numid'), list);
          else this.#definitions.set(value('abstractnumid'), definition);
        } else if (name === 'lvl' || name === 'lvloverride') {
          meter.hold(400);
          at = Math.min(8, Number(value('ilvl')) >>> 0);
          if (name === 'lvl') list.levels[at] = { format: 'decimal', start: 1, pattern: `%${at + 1}.` };
        } else if (name === 'abstractnumid') list.definition = value();
        else if (name === 'stylelink') {
          meter.hold(200);
          this.#listStyles.set(value(), definition);
        } else if (name === 'numstylelink') definition.style = value();
        else if (name === 'startoverride') list.restarts[at] = Number(value()) >>> 0;
        else if (level && name === 'start') level.start = Number(value()) >>> 0;
        else if (level && name === 'numfmt') level.format = value();
        else if (level && name === 'lvltext') level.pattern = value();
        else if (level && name === 'pstyle') level.style = value();
        else if (level && name === 'islgl') level.isLegal = isOn(value());
        else if (level && name === 'lvlrestart') level.restartedBy = Number(value()) >>> 0;
      },
    });
  }

  /** Counts one more item. Null for a paragraph that shows no label. */
  next({ list: id, level: stated, listStyle }: Format): Label | null {
    if (id === undefined || id === '0') return null;
    const list = this.#lists.get(id);
    const own = this.#definitions.get(list?.definition ?? '');
    const { levels: defined = [], counts = [] } = this.#listStyles.get(own?.style ?? '') ?? own ?? {};
    const levels: (Level | undefined)[] = Object.assign([], defined, list?.levels);
    const at =
      stated ??
      Math.max(
        0,
        levels.findIndex((each) => listStyle && each?.style === listStyle),
      );
    const level = levels[at];
    if (!list || !level) return { text: '', number: null };
    counts[at] = list.restarts[at] ?? (counts[at] ?? level.start - 1) + 1;
    list.restarts[at] = undefined;
    for (const [other, each] of levels.entries()) {
      // A level that was skipped has been shown with its first number.
      if (other < at) counts[other] ??= each?.start;
      else if (other > at && at < (each?.restartedBy ?? other)) counts[other] = undefined;
    }
    if (level.format === 'bullet')
      return { text: TASK_BOX.test(level.pattern) ? level.pattern : '', number: null, isBlank: level.pattern === ' ' };
    const text = level.pattern
      .replace(/%(\d)/g, (_, digit) => {
        const { start = 1, format } = levels[digit - 1] ?? {};
        return written(counts[digit - 1] ?? start, level.isLegal && format !== 'decimalZero' ? 'decimal' : format);
      })
      .trim();
    if (text === '' && level.format === 'none') return null;
    return { text, number: /^(?!0\d)\d{1,9}[.)]?$/.test(text) ? Number.parseInt(text, 10) : null };
  }
}
