import { Readable } from 'node:stream';
import { blocksOf } from '../../../content/markdown/blocks.ts';
import { isHtml } from '../../../content/sniff.ts';
import { InputError } from '../../../platform/errors.ts';
import { parseInput } from '../../../platform/validate.ts';
import { type ScrapedPage, type ScrapeOptions, scrapeRequestSchema } from '../../../protocol/scrape-request.ts';
import { ApiError, Client } from '../../client/client.ts';
import { PlainError } from '../../shared/errors.ts';
import type { Call, Command } from '../shared/command.ts';
import { HEADER_FLAG, optionFlags, readOptions, withFlagNames } from '../shared/crawl-flags.ts';
import { EXTRACT_FLAGS, readExtractOptions } from '../shared/extract-flags.ts';
import type { Arguments } from '../shared/flags.ts';
import { HOOKS_FLAG, loadHooks } from '../shared/hooks-flag.ts';
import { checkPath, isFolder, STANDARD_OUTPUT, writeAtomically } from '../shared/output-file.ts';
import { PROXY_FLAG, readProxies, refuseProxyFlag } from '../shared/proxy-flag.ts';
import { parseSeed } from '../shared/seed-file.ts';
import { optionalServer } from '../shared/server.ts';
import { USER_FLAG } from '../shared/session-flags.ts';
import { PipeClosed, printable, printStatus, writeOutput } from '../shared/terminal.ts';

const OPTION_FLAGS = optionFlags(scrapeRequestSchema, ['url', 'extract', 'select', 'items', 'jsonLd', 'html', 'links']);
/** What may be printed in place of Markdown, one at a time. With `--json`, they are added to the record. */
const FORMS = ['text', 'html', 'links', 'select', 'items', 'json-ld'];

export const command: Command = {
  usage: 'URL [options]',
  operands: ['a URL to scrape'],
  flags: [
    { name: 'json', description: "Print the page's whole record, as one line of JSON." },
    { name: 'text', description: 'Print plain text in place of Markdown.' },
    {
      name: 'html',
      description: "Print the page's HTML, as it was sent or rendered. With --json, add it to the record.",
    },
    { name: 'links', description: "Print the page's links, one to a line. With --json, add them to the record." },
    { name: 'out', value: 'FILE', description: 'Write to this file in place of standard output.' },
    ...EXTRACT_FLAGS,
    HEADER_FLAG,
    USER_FLAG,
    PROXY_FLAG,
    HOOKS_FLAG,
    ...OPTION_FLAGS,
    {
      name: 'server',
      value: 'URL',
      description:
        'Fetch through this Skein server, with the token in SKEIN_TOKEN. Default: SKEIN_SERVER, or else none is needed.',
    },
  ],
  examples: [
    ['example.com/story', "The page's main content, as Markdown"],
    ['example.com/report.pdf --out report.md', 'A document, in a file'],
    ['example.com/story --json | jq .article.author', 'Its record, with metadata and text'],
    [`example.com/shop --select '{"prices": [".price"]}'`, 'Only the fields that selectors name, as JSON'],
  ],

  async run(call) {
    const { args } = call;
    const form = formOf(args);
    const options = readScrapeOptions(call, form);
    const file = args.text('out') ?? STANDARD_OUTPUT;
    if (isFolder(file)) throw new InputError(`--out must name a file, and ${file} is a folder`);
    await checkPath(file);
    const page = await scrape(options, call);
    const output = outputOf(page, form);
    if (output === undefined) throw new PlainError(`${page.url} has no content to print: ${whyEmpty(page)}`);
    if (page.note && form !== 'json') printStatus(`Note: ${page.note}`);
    const lines = output === '' || output.endsWith('\n') ? output : `${output}\n`;
    if (file !== STANDARD_OUTPUT) return void (await writeAtomically(file, Readable.from([lines])));
    await writeOutput(withoutControls(lines)).catch((error) => {
      if (!(error instanceof PipeClosed)) throw error;
    });
  },
};

function formOf(args: Arguments): string {
  if (args.isOn('json')) return 'json';
  const [form = 'markdown', other] = FORMS.filter((name) => args.values.has(name) && args.text(name) !== 'false');
  if (other) throw new InputError(`--${form} and --${other} can be printed together only with --json`);
  return form;
}

function readScrapeOptions({ id: address, args }: Call, form: string): ScrapeOptions {
  const body = {
    url: parseSeed(address),
    ...readOptions(args, OPTION_FLAGS),
    extract: ['json', 'markdown', 'text'].includes(form),
    ...readExtractOptions(args),
    html: args.isOn('html'),
    links: args.isOn('links'),
  };
  return withFlagNames(OPTION_FLAGS, () => parseInput(scrapeRequestSchema, body));
}

async function scrape(options: ScrapeOptions, { args, signal }: Call): Promise<ScrapedPage> {
  const server = optionalServer(args, false);
  if (!server) {
    const { scrapeLocally } = await import('../shared/local-scrape.ts');
    const proxies = readProxies(args);
    const hooks = await loadHooks(args.text('hooks'));
    return (await scrapeLocally(options, signal, proxies, hooks).finally(hooks?.close)).record;
  }
  refuseProxyFlag(args);
  if (args.values.has('hooks')) throw new InputError('--hooks runs on this machine, so it cannot go with a server');
  return new Client(server).scrape(options.url, { ...options, signal }).catch((error) => {
    const isOfPage = error instanceof ApiError && error.message.startsWith(`${error.code}: `);
    throw isOfPage ? new PlainError(`cannot read ${options.url}: ${error.message}`) : error;
  });
}

function outputOf(page: ScrapedPage, form: string): string | undefined {
  const { article, html, links, fields, contentType } = page;
  if (form === 'json' || form === 'select') return JSON.stringify(form === 'json' ? page : fields);
  if (form === 'items' || form === 'json-ld') return JSON.stringify(form === 'items' ? page.items : page.jsonLd);
  if (form === 'html' || form === 'links') return form === 'html' ? html : links?.join('\n');
  const content = article?.[form as 'text' | 'markdown'] ?? undefined;
  // A record keeps a page's headline apart from its content.
  const hasHeadline = blocksOf(article?.markdown ?? '').some(({ lines }) => lines[0]?.startsWith('# '));
  const title = isHtml(contentType) && !hasHeadline ? article?.title : null;
  if (!content || !title) return content;
  return `${form === 'text' ? title : `# ${title.replace(/[\\`*_[\]<~#&]/g, '\\$&')}`}\n\n${content}`;
}

function whyEmpty({ note, contentType }: ScrapedPage): string {
  return note ?? `it is ${contentType}`;
}

/** A page's text must not steer a terminal. Tabs, line breaks and the marks of right-to-left text stay. */
function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]|\r(?!\n)/gu, printable);
}
