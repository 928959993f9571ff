import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { parseFeed } from 'htmlparser2';
import { expect, onTestFinished, test } from 'vitest';
import { Api, parseLines, until } from '../support/api.ts';
import { openNewsroom } from '../support/newsroom.ts';
import { page, serve } from '../support/site.ts';

const ROOT = resolve(import.meta.dirname, '../..');
/** The guide's commands are typed in the checkout. Here they keep their files out of it. */
const NPM = `npm() { command npm --prefix '${ROOT}' "$@"; }`;

test('the commands of docs/news.md lead from a list of sites to a feed, and npm start fires schedules', async () => {
  const room = await openNewsroom({ hosts: 3, stories: 3 });
  const hosts = { com: room.urls[0], org: room.urls[1], net: room.urls[2] };
  const guide = await readFile(join(ROOT, 'docs/news.md'), 'utf8');
  const [start, ...steps] = [...guide.matchAll(/```sh\n(.*?)\n```/gs)].map(([, commands]) =>
    commands.replace(/example\.(com|org|net)/g, (_, ending) => hosts[ending]),
  );
  const cwd = await mkdtemp(join(tmpdir(), 'skein-guide-'));
  const env = { ...process.env, SKEIN_TOKEN: 'a token', SKEIN_SERVER: '' };
  const server = spawn('bash', ['-c', `${NPM}; ${start} -- --port 0 --data data`], { cwd, env, detached: true });
  const closed = once(server, 'close');
  onTestFinished(async () => {
    process.kill(-server.pid, 'SIGTERM');
    await Promise.all([closed, room.close()]);
    await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
  });
  let said = '';
  server.stdout.on('data', (text) => {
    said += text;
  });
  env.SKEIN_SERVER = await until('the server', () => /listening on (\S+)\n/.exec(said)?.[1]);
  const shell = async (commands: string) =>
    (await promisify(execFile)('bash', ['-ec', `${NPM}\n${commands}`], { cwd, env })).stdout;
  const skein = (args: string) => shell(`node '${ROOT}/bin/skein.js' schedule ${args}`);
  const clock = await serve({ '/': page('Clock') });
  const ticking = await new Api(env.SKEIN_SERVER).post(
    '/schedules',
    { cron: '* * * * *', crawl: { url: clock.url } },
    { authorization: 'Bearer a token' },
  );

  const output = await shell(steps.join('\n'));
  const stories = room.outlets.slice(0, 2).flatMap((outlet) => outlet.stories);
  const titles = stories.map(({ title }) => title).sort();
  for (const title of titles) expect(output).toContain(title);
  expect(output).toMatch(/SEED +LAST SUCCESS.*Next run +paused/s);
  const changes = parseLines(await readFile(join(cwd, 'new.jsonl'), 'utf8'));
  expect(changes.map(({ page }) => page.article.title).sort()).toEqual(titles);
  const rows = parse(await readFile(join(cwd, 'articles.csv')), { columns: true });
  expect(rows.map((row) => row['article.title']).sort()).toEqual(titles);

  const [, closedFeed] = /^Feed +(\S+)$/m.exec(output);
  const [, sharedFeed] = /^Feed +(\S+)$/m.exec(await skein('change news --share-feed'));
  const statusOf = async (url: string) => (await fetch(url, { method: 'HEAD' })).status;
  expect(await statusOf(closedFeed)).toBe(401);
  expect(await statusOf(sharedFeed.replace(/\w{32}/, '0'.repeat(32)))).toBe(404);
  const { items } = parseFeed(await (await fetch(sharedFeed)).text());
  // A tick may have come after the third site was added.
  const links = items.map(({ link }) => link).filter((link) => !link.startsWith(hosts.net));
  expect(links.toSorted()).toEqual(stories.map(({ url }) => url).sort());
  expect(items.map(({ pubDate }) => pubDate)).toEqual(items.map(({ pubDate }) => pubDate).sort((a, b) => b - a));
  const changed = JSON.parse(
    await skein('change news --no-share-feed --keep-runs 7d --unset since --max-pages 5 --json'),
  );
  expect(changed).toMatchObject({ seeds: 3, keepRunsMs: 604_800_000, crawl: { since: '48h', maxPages: 5 } });
  expect(await statusOf(sharedFeed)).toBe(404);

  await expect(skein(`create ${clock.url} --cron often`)).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--cron: expected five/),
  });
  await skein('delete news');
  expect(parseLines(await skein('list --json'))).toMatchObject([{ id: ticking.id }]);
  await until('a run that nobody asked for', () => clock.hits('/').length > 0, 90_000);
});
