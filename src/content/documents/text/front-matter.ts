// The properties at the top of a Markdown file: in YAML, in TOML as Hugo has them, or in Pandoc's title block.
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import type { Metadata } from '../../metadata/metadata.ts';
import { shownProperty } from '../shared/reading.ts';

/** Two rules with prose between them look alike, so its first lines must lead straight to a key, or it must have a title. */
const YAML =
  /^\n*--- *\n((?:(?:#.*\n){0,20}["']?\w[^\n]{0,200}:|(?:(?!---).*\n){1,20}?(?:title|layout) ?:)[\s\S]{0,5000}?)\n(?:---|\.\.\.) *(?:\n|$)/i;
const TOML = /^\n*\+\+\+ *\n([\s\S]{0,5000}?)\n\+\+\+ *(?:\n|$)/;
const PANDOC_TITLE = /^% (.+)/;
const DATE = /^\d{4}-\d\d-\d\d(?:T.*(?:Z|[+-]\d\d:\d\d)$)?/;

type Fields = (name: string) => unknown;

/** Each is parsed alone, since people write values that are no valid YAML, as in `title: Tides: a guide`. */
function yamlFields(source: string): Fields {
  return (name) => {
    const [, value = ''] = new RegExp(`^["']?${name}["']? *:(.*(?:\\n+[ \\t\\]-].*)*)`, 'im').exec(source) ?? [];
    try {
      return parseYaml(`value: ${value.replaceAll('\n', '\n ')}`, { schema: 'failsafe', logLevel: 'error' }).value;
    } catch {
      return /^ *(["']?)(.*?)\1 *$/m.exec(value)?.[2];
    }
  };
}

/** Null if it is not valid. */
function tomlFields(source: string): Fields | null {
  try {
    const table = parseToml(source);
    return (name) => table[name];
  } catch {
    return null;
  }
}

/** A list of authors is one line, and one with details is its `name`. */
function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join(', ');
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'object' && value !== null) return 'name' in value ? textOf(value.name) : '';
  return String(value ?? '');
}

/** `length` is that of the front matter, which is no part of the text. */
export function frontMatterOf(text: string): { length: number; metadata: Partial<Metadata> } {
  const [yaml, toml] = [YAML.exec(text), TOML.exec(text)];
  const fields = yaml ? yamlFields(yaml[1] as string) : toml && tomlFields(toml[1] as string);
  if (!fields) return { length: 0, metadata: { title: shownProperty(PANDOC_TITLE.exec(text)?.[1]) } };
  const field = (...names: string[]): string | null => shownProperty(names.map(fields).map(textOf).find(Boolean));
  return {
    length: (yaml ?? toml)?.[0].length ?? 0,
    metadata: {
      title: field('title'),
      author: field('author', 'authors'),
      publishedAt: Date.parse(DATE.exec(field('date') ?? '')?.[0] ?? '') || null,
      language: field('lang', 'language'),
    },
  };
}
