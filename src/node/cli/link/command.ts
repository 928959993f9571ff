import type { LinkChange, LinkView, NewLink } from '../../../shortener/views.ts';
import { PlainError } from '../../shared/errors.ts';
import { type Action, type Call, type Command, showing } from '../shared/command.ts';
import type { Arguments } from '../shared/flags.ts';
import { checkWritable, STANDARD_OUTPUT, saveDownload } from '../shared/output-file.ts';
import { countOf } from '../shared/report.ts';
import { FLAGS, readChange, readNewLinks } from './flags.ts';
import { linkLines, linksTable, statsLines } from './report.ts';

/** This many links fit in one request, even with the longest targets. */
const LINKS_PER_BATCH = 1500;
const LINKS_SHOWN = 200;

const operands = ['the code of a link'];

async function create({ client: { links }, args, signal, show }: Call): Promise<void> {
  const wanted = await readNewLinks(args);
  if (wanted.length === 1 && !args.values.has('urls')) {
    const link = await links.create(wanted[0] as NewLink);
    return show(link, [link.shortUrl]);
  }
  let failed = 0;
  for (let at = 0; at < wanted.length; at += LINKS_PER_BATCH) {
    const { id } = await links.createBatch(wanted.slice(at, at + LINKS_PER_BATCH));
    for await (const result of links.batchResults(id, { signal })) {
      if (result.error) failed++;
      show(result, [`${result.shortUrl ?? `(${result.error?.message})`}  ${result.url}`]);
    }
  }
  if (failed > 0) throw new PlainError(`${countOf(failed, 'link')} could not be made`);
}

async function list({ client: { links }, args, signal, show }: Call): Promise<void> {
  const isJson = args.isOn('json');
  const shown: LinkView[] = [];
  for await (const link of links.list({ state: args.text('state') as LinkView['state'] | undefined })) {
    signal.throwIfAborted();
    if (isJson) show(link, []);
    else if (shown.length < LINKS_SHOWN) shown.push(link);
    else return show(shown, [...linksTable(shown), 'There are more, which --json lists.']);
  }
  if (!isJson) show(shown, linksTable(shown));
}

async function exportVisits(call: Call): Promise<void> {
  const { client, id, args, signal } = call;
  const file = args.text('out') ?? STANDARD_OUTPUT;
  await checkWritable(file);
  await saveDownload(file, await client.links.visits(id, { signal }), call);
}

function changing(changeOf: (args: Arguments) => LinkChange): Action['run'] {
  return showing(({ client, id, args }) => client.links.change(id, changeOf(args)), linkLines);
}

async function remove({ client, id: code, show }: Call): Promise<void> {
  await client.links.delete(code);
  show({ code, deleted: true }, [`Deleted the link ${code}, with its statistics.`]);
}

export const command: Command = {
  usage: 'ACTION [URL... or CODE] [options]',
  // A whole short URL stands for its code.
  resolveId: (given) => given.replace(/^https?:\/\/.*\/s\//, ''),
  actions: {
    create: { takesMore: true, flags: [FLAGS.code, FLAGS.strategy, FLAGS.urls, FLAGS.expires], run: create },
    list: { flags: [FLAGS.state], run: list },
    show: { operands, run: showing(({ client, id }) => client.links.get(id), linkLines) },
    change: { operands, flags: [FLAGS.url, FLAGS.expires], run: changing(readChange) },
    disable: { operands, run: changing(() => ({ state: 'disabled' })) },
    enable: { operands, run: changing(() => ({ state: 'active' })) },
    stats: { operands, run: showing(({ client, id }) => client.links.stats(id), statsLines) },
    visits: { operands, flags: [FLAGS.out], run: exportVisits },
    delete: { operands, run: remove },
  },
  examples: [
    ['create https://example.com/report --code report --expires 7d', 'A short link that lasts a week'],
    ['create --urls pages.txt --strategy counter', 'One for each line, with the shortest codes'],
    ['list', 'The newest links. The actions show, disable, enable and delete take a code'],
    ['change report --url https://example.com/v2 --expires never', 'Another target'],
    ['stats report', 'Visits by day, country, browser, platform and referrer'],
    ['visits report --out visits.csv', 'The log of visits'],
  ],
};
