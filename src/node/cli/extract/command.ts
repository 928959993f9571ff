import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../../platform/errors.ts';
import type { CrawlView } from '../../../protocol/views.ts';
import { Client } from '../../client/client.ts';
import { startRuntime } from '../../runtime/runtime.ts';
import { folderLines } from '../folder/report.ts';
import { writeCrawlFolder } from '../folder/write-folder.ts';
import type { Call, Command } from '../shared/command.ts';
import { RELATIVE_LINKS_FLAG, ROW_FLAGS, readRowChoices } from '../shared/export-flags.ts';
import { EXTRACT_FLAGS, readExtractOptions, STORE_FLAG } from '../shared/extract-flags.ts';
import { type Arguments, JSON_FLAG, QUIET_FLAG } from '../shared/flags.ts';
import { checkWritable, defaultFileName, isFolder, STANDARD_OUTPUT, unusedName } from '../shared/output-file.ts';
import { countOf } from '../shared/report.ts';
import { DEFAULT_RUNS_DIR, isSavedRun, loadRun } from '../shared/saved-run.ts';
import { optionalServer } from '../shared/server.ts';
import { printProgress, printSummary } from '../shared/terminal.ts';
import { writeExport } from '../shared/write-export.ts';

const POLL_MS = 250;
const POLLS_PER_LINE = 12;

export const command: Command = {
  usage: 'CRAWL_ID [options]',
  operands: ["a crawl's id"],
  flags: [
    { name: 'extract', description: 'Extract articles with no selectors. --no-extract removes them.' },
    ...EXTRACT_FLAGS,
    STORE_FLAG,
    { name: 'seed', value: 'URL', repeats: true, description: 'Only the pages that were found from this seed.' },
    {
      name: 'out',
      value: 'FILE',
      description: 'Where the pages go. Without --server, the default is HOST.jsonl, under a free name.',
    },
    ...ROW_FLAGS,
    RELATIVE_LINKS_FLAG,
    {
      name: 'server',
      value: 'URL',
      description: 'The Skein server that holds the crawl, with the token in SKEIN_TOKEN. Default: SKEIN_SERVER.',
    },
    JSON_FLAG,
    QUIET_FLAG,
    { name: 'data', value: 'DIR', description: `Where "crawl --keep" kept the crawl. Default: ${DEFAULT_RUNS_DIR}.` },
  ],
  examples: [
    ["1a2b3c4d --remove '.promo' --out pages.jsonl", 'Fix the articles of a crawl that was made with --keep'],
    ["ID --server http://127.0.0.1:8787 --seed example.com --content '.story'", 'Fix one site of a crawl on a server'],
  ],

  async run(call) {
    const { id, args, signal } = call;
    const request = readRequest(args);
    const out = args.text('out');
    if (out) await checkWritable(out);
    readRowChoices(args, out ?? '');
    const server = optionalServer(args, isSavedRun(id));
    if (server) {
      const client = new Client(server);
      return report(client, await extract(client, id, request, signal), out, call);
    }
    const runsDir = args.text('data') ?? DEFAULT_RUNS_DIR;
    const { crawlId, isWritten, hadProxy, hooks } = await loadRun(runsDir, id).catch((error: Error) => {
      const cause = error.message.replace(/^--resume: /, '').replace('unfinished ', '');
      throw new InputError(`${cause} Give --server, or the id of a crawl that was made with --keep.`);
    });
    // Its runtime would go on crawling, without the proxy or the hooks.
    if (!isWritten && (hadProxy || hooks))
      throw new InputError(
        `the crawl ${id} has not ended. Finish it with: ${call.commandLineOf('crawl')} --resume ${id} --keep`,
      );
    printProgress('Starting the local runtime...');
    const runtime = await startRuntime({ dataDir: join(runsDir, id), hasAssets: false, signal });
    try {
      const client = new Client(runtime.url);
      // An interrupted extraction resumes by itself, and a new one is refused until it ends.
      await waitForExtraction(client, await client.getCrawl(crawlId), signal);
      const crawl = await extract(client, crawlId, request, signal);
      await report(client, crawl, out ?? unusedName(defaultFileName(crawl.url)), call);
    } finally {
      await runtime.stop();
    }
  },
};

function readRequest(args: Arguments): object {
  const { store, ...options } = readExtractOptions(args);
  const wanted = args.isOn('extract');
  if (wanted === false && options.extract) throw new InputError('--no-extract cannot go with --content or --remove');
  if (wanted !== undefined) options.extract ??= wanted;
  const seeds = args.values.get('seed');
  return { store, ...(seeds ? { urls: seeds.map((url) => ({ url, ...options })) } : options) };
}

async function waitForExtraction(client: Client, start: CrawlView, signal: AbortSignal): Promise<CrawlView> {
  let crawl = start;
  for (let polls = 1; crawl.extraction?.state === 'running'; polls++) {
    if (polls % POLLS_PER_LINE === 0) {
      printProgress(`Extracting: ${crawl.extraction.seen} of ${countOf(crawl.pages, 'page')}`);
    }
    await sleep(POLL_MS, undefined, { signal });
    crawl = await client.getCrawl(crawl.id, { signal });
  }
  return crawl;
}

async function extract(client: Client, id: string, request: object, signal: AbortSignal): Promise<CrawlView> {
  const path = `/api/crawls/${encodeURIComponent(id)}/extract`;
  return waitForExtraction(client, await client.request('POST', path, { body: request, signal }), signal);
}

async function report(
  client: Client,
  crawl: CrawlView,
  file: string | undefined,
  { args, sumUp, signal }: Call,
): Promise<void> {
  const pages = countOf(crawl.pages, 'page');
  const { extracted = 0, problems = 0, leftOut = 0 } = crawl.extraction ?? {};
  const note = problems > 0 ? ` It fell short on ${problems}; each one's note says why.` : '';
  const lines = [`Extracted ${extracted} of ${pages} anew.${note}`];
  if (leftOut > 0) lines.push(`--store leaves out ${countOf(leftOut, 'page')}. --store '{}' brings them back.`);
  if (file === STANDARD_OUTPUT) printSummary(lines, process.stderr);
  else sumUp([], lines);
  if (file === undefined) return sumUp({ ...crawl, file: null }, []);
  const target = { ...readRowChoices(args, file), file, signal };
  if (file === STANDARD_OUTPUT) return void (await writeExport(client, crawl, target));
  if (!isFolder(file)) return sumUp({ ...crawl, file }, await writeExport(client, crawl, target));
  const folder = await writeCrawlFolder(client, crawl, target);
  sumUp({ ...crawl, file, folder }, folderLines(file, folder));
}
