import { pipeline } from 'node:stream/promises';
import { InputError } from '../../errors.ts';
import type { LinkView, NewLink } from '../../links/views.ts';
import { Client } from '../client.ts';
import { PlainError } from '../errors.ts';
import { LinkClient } from '../link-client.ts';
import type { Command } from './command.ts';
import { parseServer } from './crawl.ts';
import { type Arguments, type Flag, flagValue } from './flags.ts';
import { LINK_FLAGS, readChange, readNewLinks } from './link-flags.ts';
import { linkLines, linksTable, statsLines } from './link-report.ts';
import { checkWritable, STANDARD_OUTPUT, writeAtomically } from './output-file.ts';
import { countOf, size } from './report.ts';
import { COMMON_FLAGS, DEFAULT_SERVER, pickAction } from './server-flags.ts';
import { writeLines } from './terminal.ts';

/** So many of the longest targets fit in one request. */
const LINKS_A_BATCH = 1500;
const LINKS_SHOWN = 200;

interface Call {
  links: LinkClient;
  code: string;
  args: Arguments;
  signal: AbortSignal;
  isJson: boolean;
  /** Prints the value as JSON if that was asked for, and else the lines. */
  show(value: unknown, lines: string[]): void;
}

interface Action {
  /** What follows the action's name. Default: a code. */
  takes?: 'urls' | 'nothing';
  flags?: Flag[];
  run(call: Call): Promise<void>;
}

function showing(get: (call: Call) => Promise<LinkView>): Action['run'] {
  return async (call) => {
    const link = await get(call);
    call.show(link, linkLines(link));
  };
}

async function create({ links, args, signal, show }: Call): Promise<void> {
  const wanted = await readNewLinks(args);
  if (wanted.length === 1 && !args.values.has('urls')) {
    const link = await links.create(wanted[0] as NewLink);
    return show(link, [link.shortUrl]);
  }
  let failed = 0;
  for (let at = 0; at < wanted.length; at += LINKS_A_BATCH) {
    const { id } = await links.createBatch(wanted.slice(at, at + LINKS_A_BATCH));
    for await (const result of links.batchResults(id, { signal })) {
      if (result.error) failed++;
      show(result, [`${result.shortUrl ?? `(${result.error?.message})`}  ${result.url}`]);
    }
  }
  if (failed > 0) throw new PlainError(`${countOf(failed, 'link')} could not be made`);
}

async function list({ links, args, signal, isJson, show }: Call): Promise<void> {
  const shown: LinkView[] = [];
  for await (const link of links.list({ state: flagValue(args, 'state') as LinkView['state'] | undefined })) {
    signal.throwIfAborted();
    if (isJson) show(link, []);
    else if (shown.length < LINKS_SHOWN) shown.push(link);
    else return show(shown, [...linksTable(shown), 'There are more, which --json lists.']);
  }
  if (!isJson) show(shown, linksTable(shown));
}

async function exportVisits({ links, code, args, signal, show }: Call): Promise<void> {
  const file = flagValue(args, 'out') ?? STANDARD_OUTPUT;
  if (file === STANDARD_OUTPUT) return pipeline(await links.visits(code, { signal }), process.stdout, { end: false });
  await checkWritable(file);
  const bytes = await writeAtomically(file, await links.visits(code, { signal }));
  show({ file, bytes }, [`Wrote ${file} (${size(bytes)}).`]);
}

const ACTIONS: Record<string, Action> = {
  create: {
    takes: 'urls',
    flags: [LINK_FLAGS.code, LINK_FLAGS.strategy, LINK_FLAGS.urls, LINK_FLAGS.expires],
    run: create,
  },
  list: { takes: 'nothing', flags: [LINK_FLAGS.state], run: list },
  show: { run: showing(({ links, code }) => links.get(code)) },
  change: {
    flags: [LINK_FLAGS.url, LINK_FLAGS.expires],
    run: showing(({ links, code, args }) => links.change(code, readChange(args))),
  },
  disable: { run: showing(({ links, code }) => links.change(code, { state: 'disabled' })) },
  enable: { run: showing(({ links, code }) => links.change(code, { state: 'active' })) },
  stats: {
    async run({ links, code, show }) {
      const stats = await links.stats(code);
      show(stats, statsLines(stats));
    },
  },
  visits: { flags: [LINK_FLAGS.out], run: exportVisits },
  delete: {
    async run({ links, code, show }) {
      await links.delete(code);
      show({ code, deleted: true }, [`Deleted the link ${code}, with its statistics.`]);
    },
  },
};

export const command: Command = {
  usage: 'ACTION [URL... or CODE] [options]',
  flags: [...COMMON_FLAGS, ...Object.values(LINK_FLAGS)],
  examples: [
    ['create https://example.com/report --code report --expires 7d', 'A short link that lasts a week'],
    ['create --urls pages.txt --strategy counter', 'One for each line, with the shortest codes'],
    ['list', 'The newest links. The actions show, disable, enable and delete take a code'],
    ['change report --url https://example.com/v2 --expires never', 'Another target'],
    ['stats report', 'Visits by day, country, browser, platform and referrer'],
    ['visits report --out visits.csv', 'The log of visits'],
  ],

  async run({ positionals: [name = '', ...positionals], values }, { signal }): Promise<number> {
    const action = pickAction(ACTIONS, name, values);
    const target = action.takes ? '' : positionals.shift();
    if (!action.takes && !target) throw new InputError(`give the code of a link after ${name}`);
    if (action.takes !== 'urls' && positionals.length > 0) {
      throw new InputError(`unexpected argument "${positionals[0]}". See --help.`);
    }
    const args = { positionals, values };
    const links = new LinkClient(new Client(parseServer(flagValue(args, 'server') ?? DEFAULT_SERVER)));
    const isJson = flagValue(args, 'json') === 'true';
    const show: Call['show'] = (value, lines) => writeLines(process.stdout, isJson ? [JSON.stringify(value)] : lines);
    // A whole short URL stands for its code.
    const code = (target ?? '').replace(/^https?:\/\/.*\/s\//, '');
    await action.run({ links, code, args, signal, isJson, show });
    return 0;
  },
};
