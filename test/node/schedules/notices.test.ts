// Notices in no known wording, which stand in for new articles.
import { expect, test } from 'vitest';
import { runCrawl, SITE } from '../../support/fake-crawl.ts';
import { fakePaper } from '../../support/fake-sites.ts';

const undated = (title: string, text: string) =>
  `<!doctype html><title>${title} | The Harbour Post</title><meta property="og:type" content="article">
  <main><h1>${title}</h1><p>${text}</p></main>`;

const NOTICE = undated(
  'Not offered in your country',
  `Rules on the protection of data keep us from showing our pages to readers in your part of the world. We are looking
  for a way to offer you all of our services, and we hope to have one before long. Our office is glad to answer any
  question about a subscription that you have already paid for.`,
);

function feedOf({ stories }) {
  const items = stories.map(({ title, path }) => `<item><title>${title}</title><link>${SITE}${path}</link></item>`);
  return { body: `<rss><channel>${items.join('')}</channel></rss>`, headers: { 'content-type': 'text/xml' } };
}

test.for(['/', '/feed'])('articles that %s lists are delivered once the notice has gone', async (seed) => {
  const { paper, schedule } = fakePaper({ urls: [SITE + seed] });
  const paths = paper.publishMany(3).map(({ path }) => path);
  const lists = { '/feed': feedOf(paper) };
  paper.routes = { ...lists, ...Object.fromEntries(paths.map((path) => [path, NOTICE])) };
  expect(await schedule.runs(2)).toEqual([]);
  expect(schedule.sources[0]).toMatchObject({ state: 'failing', reason: expect.stringContaining('headline') });
  paper.routes = lists;
  expect(await schedule.runs(1)).toEqual(paths.map((path) => `new ${path}`));
});

test('a notice that stays is stored in the end, and its source stays failing', async () => {
  const { paper, schedule } = fakePaper();
  const lines = [];
  for (let run = 0; run < 8; run++) {
    paper.routes[paper.publish().path] = NOTICE;
    lines.push(...(await schedule.run()).lines);
  }
  expect(lines).toEqual(['new /news/ferry-1-returns-to-the-harbour']);
  expect(schedule.sources[0].state).toBe('failing');
});

const BRIEF = 'Boats will stay at the quay until the storm has passed, and tickets keep their worth. '.repeat(3);

test.for([
  ['a notice', 'Storm closes the northern crossing', '/news/2026/1234567', NOTICE, 'unrelated'],
  [
    'its headline',
    'Storm closes the northern crossing',
    '/news/2026/1234567',
    undated('Crossings closed by storms', BRIEF),
  ],
  [
    'its address',
    'What travellers need to know today',
    '/news/storm-closes-the-crossing',
    undated('Crossing closed', BRIEF),
  ],
  ['Japanese', '台風で北航路のフェリーが欠航に', '/news/2026/1234567', undated('北航路のフェリー欠航、台風で', BRIEF)],
  ['a notice in Japanese', '台風で北航路のフェリーが欠航に', '/news/2026/1234567', NOTICE, 'unrelated'],
  [
    'a long text',
    'What travellers need to know today',
    '/news/2026/1234567',
    undated('Crossing closed', BRIEF.repeat(4)),
  ],
])('a single crawl judges a short page by its link: %s', async ([, headline, path, page, code]) => {
  const front = `<title>The Harbour Post</title><h2><a href="${path}">${headline}</a></h2>`;
  const crawl = await runCrawl({ mode: 'news' }, (hit) => ({ '/': front, [path]: page })[hit.path]);
  expect(crawl.page(path).note?.split(':')[0]).toBe(code);
});

test('an article that says noindex for one run is delivered by the next', async () => {
  const { paper, schedule } = fakePaper();
  const story = paper.publish();
  const { text } = story;
  story.text = `<meta name="robots" content="noindex">${text}`;
  expect(await schedule.runs(1)).toEqual([]);
  story.text = text;
  expect(await schedule.runs(1)).toEqual([`new ${story.path}`]);
});
