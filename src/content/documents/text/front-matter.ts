// The properties at the top of a Markdown file: in YAML, in TOML as Hugo has them, or in Pandoc's title block.
import { parse as parseToml } from 'smol-toml';
import { isNode, isSeq, parseDocument } from 'yaml';
import type { Metadata } from '../../metadata/metadata.ts';
import { shownProperty } from '../shared/reading.ts';

/** Two rules with prose between them look alike, so it must start with a key. */
const YAML = /^\n*--- *\n((?: *(?:#.*)?\n){0,20}["']?\w[^\n]{0,200}:[\s\S]{0,5000}?)\n(?:---|\.\.\.) *(?:\n|$)/;
const TOML = /^\n*\+\+\+ *\n([\s\S]{0,5000}?)\n\+\+\+ *(?:\n|$)/;
const PANDOC_TITLE = /^% (.+)/;
const DATE = /^\d{4}-\d\d-\d\d(?:T.*(?:Z|[+-]\d\d:\d\d)$)?/;

type Fields = (name: string) => unknown;

function yamlFields(source: string): Fields {
  const document = parseDocument(source, { schema: 'failsafe' });
  return (name) => {
    const node = document.get(name, true) ?? document.get(name[0]?.toUpperCase() + name.slice(1), true);
    if (!isNode(node)) return undefined;
    // In `title: Tides: a guide`, the parser sees a second key.
    const written = source.slice(node.range?.[0]).split('\n', 1)[0] ?? '';
    const isOnKeyLine = /: *$/.test(source.slice(0, node.range?.[0]));
    const value: unknown = node.toJSON();
    return typeof value === 'object' && !isSeq(node) && isOnKeyLine && !written.startsWith('{') ? written : value;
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
