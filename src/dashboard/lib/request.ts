// From what the form holds to a request, and to the same request as a command.

export type Kind = 'crawl' | 'schedule';
export type Values = Record<string, string>;
type Body = Record<string, unknown>;

const NUMBERS = ['maxPages', 'maxDepth', 'concurrency', 'delayMs'];
const LISTS = ['include', 'exclude'];
const TEXTS = ['mode', 'scope', 'since', 'group'];
const PLAN = ['cron', 'timezone', 'name'];

function given(values: Values, names: string[], read: (text: string) => unknown = String): Body {
  return Object.fromEntries(names.flatMap((name) => (values[name]?.trim() ? [[name, read(values[name].trim())]] : [])));
}

function furtherOptions(json = ''): Body {
  try {
    const options: unknown = JSON.parse(json.trim() || '{}');
    if (options?.constructor === Object) return options as Body;
  } catch {
    // The message below covers it.
  }
  throw new Error('Further options must be a JSON object, such as {"retries": 1}.');
}

/** Only what was given, so that the server's defaults apply. */
export function requestOf(kind: Kind, values: Values): Body {
  const urls = (values.url ?? '').trim().split(/\s+/);
  const crawl = {
    ...(urls.length > 1 ? { urls } : { url: urls[0] }),
    ...given(values, TEXTS),
    ...given(values, NUMBERS, Number),
    ...given(values, LISTS, (text) => text.split(/\s+/)),
    ...given(values, ['extract', 'sitemaps'], (text) => text === 'true'),
    ...furtherOptions(values.json),
  };
  return kind === 'crawl' ? crawl : { ...given(values, PLAN), crawl };
}

function quoted(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function flagsOf(options: Body): string[] {
  return Object.entries(options).flatMap(([name, values]) =>
    [values].flat().map((value) => {
      const flag = quoted(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`);
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      if (typeof value === 'boolean') return value ? flag : flag.replace('--', '--no-');
      return `${flag}${text.startsWith('-') ? '=' : ' '}${quoted(text)}`;
    }),
  );
}

export function skeinCommand(kind: Kind, body: Body, server: string): string {
  const { crawl, ...plan } = kind === 'crawl' ? { crawl: body } : body;
  const { url = [], urls = [], ...options } = crawl as Body;
  const seeds = [url, urls].flat(2).map((seed) => quoted(String((seed as { url?: string } | null)?.url ?? seed)));
  const start = ['skein', kind === 'crawl' ? 'crawl' : 'schedule create', ...seeds].join(' ');
  return [start, ...flagsOf({ ...plan, ...options, server })].join(' \\\n  ');
}

export function curlCommand(kind: Kind, body: Body, server: string, needsToken: boolean): string {
  return [
    `curl ${quoted(`${server}/api/${kind}s`)}`,
    ...(needsToken ? ['-H "Authorization: Bearer $SKEIN_TOKEN"'] : []),
    `--json ${quoted(JSON.stringify(body))}`,
  ].join(' \\\n  ');
}
