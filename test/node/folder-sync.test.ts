import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { crawlVerdicts, sourceOf, whyPartial } from '../../src/node/cli/folder/crawl-verdicts.ts';
import { FolderSync } from '../../src/node/cli/folder/folder-sync.ts';
import { markdownFile, markdownName } from '../../src/node/cli/folder/markdown-file.ts';
import { LinkTargets } from '../../src/node/cli/folder/relative-links.ts';
import { scheduleVerdicts } from '../../src/node/cli/folder/write-folder.ts';

let folder: string;
let fetches = 0;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'skein-folder-'));
  return () => fs.rmSync(folder, { recursive: true });
});

const urlOf = (id) => `https://a.example/${id}`;
const pageOf = (id, markdown = `Text of ${id}`, more = {}) => ({
  ...{ id, url: urlOf(id), requestedUrl: urlOf(id), parent: urlOf(''), title: id },
  ...{ fetchedAt: new Date(fetches++).toISOString(), article: { markdown }, ...more },
});
const nameOf = (id) => markdownName({ id, url: urlOf(id) });
const pathOf = (id) => join(folder, nameOf(id));
const read = (id) => fs.readFileSync(pathOf(id), 'utf8');
const listed = () => fs.readdirSync(folder).sort();
const WHOLE = { isGone: async () => true };

async function sync(pages, { source = 'one', verdicts = WHOLE } = {}) {
  const own = new FolderSync(folder, source);
  for (const page of pages) await own.write(typeof page === 'string' ? pageOf(page) : page);
  await own.judge(verdicts);
  await own.finish();
  return own.report;
}

test('only what changed is written, and what is gone is removed', async () => {
  await sync(['a', 'b', 'c']);
  fs.writeFileSync(pathOf('a'), read('a').replaceAll('\n', '\r\n'));
  const before = fs.statSync(pathOf('a'));
  const report = await sync(['a', pageOf('b', 'New $& text'), 'd']);
  expect(report).toMatchObject({ added: 1, changed: 1, unchanged: 1, removed: [nameOf('c')], edited: [] });
  expect(fs.statSync(pathOf('a'))).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  expect(read('b')).toMatch(/\n---\n\nNew \$& text\n$/);
  expect(listed()).toEqual(['a', 'b', 'd'].map(nameOf));
});

test("the user's edits, copies, links and files in the way are never touched", async () => {
  await sync(['a', 'b', 'c', 'd', 'e']);
  for (const id of ['a', 'b']) fs.appendFileSync(pathOf(id), 'Mine');
  fs.copyFileSync(pathOf('e'), join(folder, 'copy-1.md'));
  for (const id of ['c', 'd']) {
    fs.renameSync(pathOf(id), join(folder, `moved-${id}.md`));
    fs.symlinkSync(`moved-${id}.md`, pathOf(id));
  }
  fs.writeFileSync(pathOf('f'), 'Mine');
  const snapshot = () => listed().map((name) => [name, fs.lstatSync(join(folder, name)).ctimeMs]);
  const before = snapshot().filter(([name]) => name !== nameOf('e'));
  const report = await sync(['a', 'c', 'f'].map((id) => pageOf(id, 'New')));
  expect(report.edited).toEqual(['a', 'c', 'f', 'b'].map(nameOf));
  expect(snapshot()).toEqual(before);
});

test('files without a stamp are replaced with a copy kept, and never removed', async () => {
  for (const id of ['a', 'b', 'c']) fs.writeFileSync(pathOf(id), markdownFile(pageOf(id)));
  fs.appendFileSync(pathOf('a'), 'Mine');
  const edited = read('a');
  expect(await sync(['a', 'b'])).toMatchObject({ keptAside: 1, unstamped: [nameOf('c')], removed: [] });
  const copies = fs.globSync(join(folder, '.skein-replaced/*'));
  expect(copies.map((file) => fs.readFileSync(file, 'utf8'))).toEqual([edited]);
  expect((await sync(['a'])).removed).toEqual([nameOf('b')]);
});

test('what a killed command wrote is taken up by the next', async () => {
  await sync(['a', 'b']);
  const killed = new FolderSync(folder, 'one');
  for (const id of ['a', 'c']) await killed.write(pageOf(id, 'Half-way'));
  const part = join(folder, '.skein-0123456789ab.part');
  fs.writeFileSync(part, '---');
  fs.utimesSync(part, 1, 1);
  expect(await sync(['a', 'b'])).toMatchObject({ changed: 1, unchanged: 1, edited: [] });
  expect(listed()).toEqual(['a', 'b'].map(nameOf));
});

test('a source removes only pages that it has had, and only when it is whole', async () => {
  await sync(['a', 'b', 'c']);
  expect((await sync(['a'], { verdicts: { whyPartial: 'x' } })).removed).toEqual([]);
  expect(await sync(['a', 'b'], { source: 'two' })).toMatchObject({ unchanged: 2, ofOthers: [nameOf('c')] });
  await sync(['a'], { source: 'two', verdicts: { whyPartial: 'x' } });
  expect((await sync(['a'], { source: 'two' })).removed).toEqual([nameOf('b')]);
});

test('a site that is out of order costs no page', async () => {
  await sync(['a', 'b', 'c']);
  expect((await sync([pageOf('a', 'Wait', { note: 'challenge: x' })])).unconfirmed).toHaveLength(2);
  expect(read('a')).toContain('Text of a');
  await sync(['a', 'b', 'c']);
  expect((await sync(['a'])).removed).toEqual([]);
  await sync(['a']);
  expect(listed()).toEqual([nameOf('a')]);
});

test.for([
  ['Closed until Monday, sorry', {}, 'Closed until Monday'],
  ['Closed until Monday, sorry', { title: 'Back soon' }, 'Closed until Sunday'],
  ['Sorry', {}, 'Closed until Sunday'],
])('a page that reads like a notice replaces its file only if it is like it (%#)', async ([text, more, kept]) => {
  await sync([pageOf('a', 'Closed until Sunday, sorry')]);
  await sync([pageOf('a', text, { note: 'maintenance: x', ...more })]);
  expect(read('a')).toContain(kept);
});

const CRAWL = { state: 'done', reason: null, reasons: [], pages: 5, url: urlOf(''), seeds: 1, options: {} };
const withReason = (state, code) => ({ reasons: [{ state, code, count: 1, example: 'u' }] });

test.for([
  { state: 'cancelled' },
  { state: 'crawling' },
  { reason: 'outage: a.example' },
  { pages: 0 },
  { schedule: 's' },
  { options: { mode: 'news' } },
  withReason('failed', 'http-500'),
  withReason('skipped', 'maxDepth'),
  withReason('done', 'cut-short'),
])('a crawl is partial with %j', (change) => {
  expect(whyPartial({ ...CRAWL, ...withReason('failed', 'http-404') })).toBeUndefined();
  expect(whyPartial({ ...CRAWL, ...change })).toBeTypeOf('string');
});

test("a schedule's export is partial after a partial run, or if it lacks pages", () => {
  const schedule = { pages: 3, lastRun: { state: 'done', reason: null } };
  expect(scheduleVerdicts(schedule, 3)).toHaveProperty('isGone');
  expect(scheduleVerdicts(schedule, 2)).toHaveProperty('whyPartial');
  expect(scheduleVerdicts({ pages: 3, lastRun: { state: 'done', reason: 'maxPages' } }, 3)).toHaveProperty(
    'whyPartial',
  );
});

test('seeds and filters make a source, and speed, limits and the version do not', () => {
  const keyOf = (options, more = {}) => sourceOf({ ...CRAWL, options, ...more });
  expect(sourceOf(CRAWL, true)).not.toBe(sourceOf(CRAWL));
  expect(keyOf({ delayMs: 5, maxPages: 9, userAgent: 'SkeinBot/9' })).toBe(keyOf({ userAgent: 'SkeinBot/1' }));
  expect(new Set([keyOf({}), keyOf({ include: ['/a'] }), keyOf({}, { url: 'x' }), keyOf({}, { seeds: 2 })]).size).toBe(
    4,
  );
});

const task = (state, reason?, depth = 1) => ({ page: null, reason, task: { state, depth, type: 'page' } });
const UNLINKED = { page: null, task: null, reason: 'unlinked: x' };

test.for([
  ['it answers 410', task('failed', 'http: 410 Gone'), UNLINKED, true],
  ['it leads to another page', { page: 'other' }, UNLINKED, true],
  ['robots.txt forbids it', task('skipped', 'robots: x'), task('done'), false],
  ['its parent dropped the link', UNLINKED, task('done'), true],
  ['its parent is gone', UNLINKED, task('failed', 'http: 404'), true],
  ['its seed is missing', UNLINKED, task('failed', 'http: 404', 0), false],
  ['its parent was not rendered', UNLINKED, task('done', 'shell: x'), false],
  ['its parent showed a notice', UNLINKED, task('done', 'maintenance: x'), false],
  ['its parent was skipped', UNLINKED, task('skipped', 'excluded: x'), false],
  ['its seed is no longer one of the seeds', UNLINKED, UNLINKED, false],
])('whether a page is gone when %s', async ([, own, parent, isGone]) => {
  const verdicts = crawlVerdicts({ ...CRAWL, seeds: 2 }, async (url) => (url === 'own' ? own : parent));
  expect(await verdicts.isGone({ id: '1', url: 'own', parent: 'parent' }, new Map())).toBe(isGone);
});

test('links between pages become relative, with their anchors, and code stays', () => {
  const targets = new LinkTargets();
  for (const [path, name] of Object.entries({ 'a/': 'a.md', 'b_(1)?x=1&y=2': 'b.md', '#/c': 'c.md' }))
    targets.add(urlOf(path), name);
  const link = `[x](${urlOf('a/')})`;
  for (const [path, relative] of [
    ['a/#top', 'a.md#top'],
    ['a?utm_source=x', 'a.md'],
    ['b_%281%29?y=2&x=1#z', '#z'],
    ['#/c', 'c.md'],
    ['other#z', urlOf('other#z')],
  ])
    expect(targets.rewrite(`| [\`x\`](${urlOf(path)}) |`, 'b.md')).toBe(`| [\`x\`](${relative}) |`);
  const code = `\\\`\`${link}\` \`${link}\` \`\` \`${link} \`\` \\[x\\](${urlOf('a/')})\n\n- > \`\`\`\`md\n  > \`\`\`\n  > ${link}\n  > \`\`\`\`\n\n`;
  expect(targets.rewrite(code + link, 'b.md')).toBe(`${code}[x](a.md)`);
});
