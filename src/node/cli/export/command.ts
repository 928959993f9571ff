import { hasEnded } from '../../../protocol/views.ts';
import { folderLines } from '../folder/report.ts';
import { writeCrawlFolder } from '../folder/write-folder.ts';
import type { Command } from '../shared/command.ts';
import {
  exportFormatOf,
  exportOptionsOf,
  RELATIVE_LINKS_FLAG,
  ROW_FLAGS,
  readRowChoices,
} from '../shared/export-flags.ts';
import { JSON_FLAG, QUIET_FLAG } from '../shared/flags.ts';
import {
  checkWritable,
  defaultFileName,
  HTML_FLAG,
  isFolder,
  saveDownload,
  unusedName,
} from '../shared/output-file.ts';
import { SERVER_FLAG } from '../shared/server.ts';
import { printStatus } from '../shared/terminal.ts';

export const command: Command = {
  usage: 'CRAWL_ID [options]',
  operands: ["a crawl's id"],
  flags: [
    {
      name: 'out',
      value: 'FILE',
      description:
        'A .jsonl, .csv or .warc.gz file, llms.txt, llms-full.txt, DIR/ for a folder of Markdown files, or - for JSONL on standard output. Default: HOST.jsonl, under a free name.',
    },
    HTML_FLAG,
    ...ROW_FLAGS,
    RELATIVE_LINKS_FLAG,
    SERVER_FLAG,
    JSON_FLAG,
    QUIET_FLAG,
  ],
  examples: [
    ['ID --out pages.csv', 'The pages of a crawl that "crawls list" shows'],
    ['ID --chunks --out chunks.jsonl', 'Their text in chunks, for an embedding pipeline'],
    ['ID --html --out - | jq -r .html', 'With their HTML, on standard output'],
  ],

  async run(call) {
    const { id, args, signal } = call;
    const out = args.text('out');
    if (out) await checkWritable(out);
    const choices = readRowChoices(args, out ?? '');
    const { client } = call;
    const crawl = await client.getCrawl(id, { signal });
    if (!hasEnded(crawl.state)) printStatus(`The crawl is ${crawl.state}: these are its pages so far.`);
    if (out && isFolder(out)) {
      const folder = await writeCrawlFolder(client, crawl, { ...choices, file: out, signal });
      return call.sumUp({ file: out, folder }, folderLines(out, folder));
    }
    const options = { ...exportOptionsOf(choices, out ?? '', crawl.itemFields !== undefined), signal };
    const file = out ?? unusedName(defaultFileName(crawl.url));
    await saveDownload(file, await client.exportCrawl(id, exportFormatOf(choices, file), options), call);
  },
};
