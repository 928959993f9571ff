// A newspaper publishes, renames and breaks down at random. Its schedule must deliver each article once.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { moved, SITE } from '../../../support/fake-crawl.ts';
import { FakeSchedule, HOOK } from '../../../support/fake-schedule.ts';
import { prose, upTo } from '../../../support/fake-sites.ts';
import { CASES, calmRuns, FAULTS, faultsAt, robotsAnswer, withEtag } from './faults.ts';

const LISTS = { feed: '/feed', sitemap: '/news-sitemap.xml', section: '/sport/' };
const EVERY_TWO_HOURS = { cron: '0 */2 * * *' };
/** A list that has failed may rest for six hours. */
const RUNS_TO_RECOVER = 6;

/** Stands for one of the latest stories. */
const someStory = fc.nat(3);
const addition = fc.tuple(fc.constant('add'), fc.constantFrom('all', 'front', ...Object.keys(LISTS)));
const edit = fc.oneof(
  { arbitrary: addition, weight: 3 },
  fc.tuple(fc.constant('unlist'), someStory),
  fc.tuple(fc.constant('rename'), someStory, fc.constantFrom('redirect', 'no redirect')),
  fc.tuple(fc.constant('query'), someStory, fc.constantFrom('utm_source', 'ref', 'zz')),
);
const target = fc.oneof(fc.constantFrom('*', 'articles', 'robots', '/', ...Object.values(LISTS)), someStory);
const scenario = fc.record({
  hasEtags: fc.boolean(),
  lists: fc.subarray(Object.keys(LISTS)),
  concurrency: fc.constantFrom(1, 4),
  steps: fc.array(fc.record({ edits: fc.array(edit, { maxLength: 3 }), faults: faultsAt(target) }), {
    minLength: 3,
    maxLength: 7,
  }),
});

const xml = (body) => ({ body, headers: { 'content-type': 'text/xml' } });
const iso = (time) => new Date(time).toISOString();

class ModelPaper {
  faults = [];
  /** Newest first. */
  readonly stories = [];
  readonly #lists: string[];
  readonly #redirects = new Map();

  constructor(lists) {
    this.#lists = lists;
  }

  apply([name, which, how], now) {
    const story = this.stories[which];
    if (name === 'add') {
      const id = this.stories.length + 1;
      const [path, title] = [`/news/ferry-${id}-returns-to-the-harbour`, `Ferry ${id} returns to the harbour`];
      const list = which === 'all' || this.#lists.includes(which) ? which : 'front';
      this.stories.unshift({ id, path, title, list, query: '', at: now - 1000 * id });
    } else if (name === 'unlist') story.isUnlisted = true;
    else if (name === 'query') story.query = `?${how}=${now}`;
    else {
      if (how === 'redirect') this.#redirects.set(story.path, story);
      story.path += '-again';
    }
  }

  faultAt(path) {
    const isArticle = path.startsWith('/news/');
    const hits = (at) =>
      at === '*' || at === path || (at === 'articles' && isArticle) || this.stories[at]?.path === path;
    return this.faults.find(([at]) => hits(at))?.[1];
  }

  #entries(list, write) {
    const own = this.stories.filter((story) => !story.isUnlisted && [list, 'all'].includes(story.list));
    return own.map(write).join('\n');
  }

  #listPage(list, title) {
    const feed = this.#lists.includes('feed') ? '<link rel="alternate" type="application/rss+xml" href="/feed">' : '';
    const section = this.#lists.includes('section') ? '<a href="/sport/">Sport</a>' : '';
    const headlines = this.#entries(
      list,
      (story) => `<h2><a href="${story.path}${story.query}">${story.title}</a></h2>`,
    );
    return `<!doctype html><title>${title}</title>${feed}<nav><a href="/">Home</a> ${section}</nav>${headlines}`;
  }

  #feed() {
    const item = ({ title, path, query, at }) =>
      `<item><title>${title}</title><link>${SITE}${path}${query}</link><pubDate>${new Date(at).toUTCString()}</pubDate></item>`;
    return xml(`<rss><channel>${this.#entries('feed', item)}</channel></rss>`);
  }

  #sitemap() {
    const entry = ({ title, path, at }) =>
      `<url><loc>${SITE}${path}</loc><news:news><news:publication_date>${iso(at)}</news:publication_date>
      <news:title>${title}</news:title></news:news></url>`;
    const namespace = 'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"';
    return xml(`<urlset ${namespace}>${this.#entries('sitemap', entry)}</urlset>`);
  }

  answer(path) {
    const list = this.#lists.find((name) => LISTS[name] === path);
    if (path === '/') return this.#listPage('front', 'The Harbour Post');
    if (list === 'section') return this.#listPage(list, 'Sport');
    if (list) return list === 'feed' ? this.#feed() : this.#sitemap();
    if (this.#redirects.has(path)) return moved(this.#redirects.get(path).path);
    const story = this.stories.find((one) => one.path === path);
    if (!story) return undefined;
    return `<!doctype html><title>${story.title}</title><meta property="og:type" content="article">
      <meta property="article:published_time" content="${iso(story.at)}">
      <article><h1>${story.title}</h1>${prose(`ferry ${story.id}`)}</article>`;
  }
}

async function agreesWithModel({ hasEtags, lists, concurrency, steps }) {
  const paper = new ModelPaper(lists);
  const answer = ({ path: target, headers }) => {
    const [path] = target.split('?');
    if (paper.faultAt(path)) return FAULTS[paper.faultAt(path)];
    return hasEtags ? withEtag(paper.answer(path), headers) : paper.answer(path);
  };
  const schedule = new FakeSchedule({ mode: 'news', exporters: [HOOK], concurrency }, answer, EVERY_TWO_HOURS);
  schedule.robots = () => robotsAnswer(paper.faults, lists.includes('sitemap') && LISTS.sitemap);
  for (const _ of upTo(9)) paper.apply(['add', 'all'], schedule.now);
  const delivered = [];
  for (const { edits, faults } of [...steps, ...calmRuns(RUNS_TO_RECOVER)]) {
    for (const one of edits) paper.apply(one, schedule.now);
    paper.faults = faults;
    schedule.restart();
    for (const line of (await schedule.run()).lines) {
      const [, path, id] = /^new (\/news\/ferry-(\d+)[^?]*)/.exec(line);
      expect(paper.faultAt(path), line).toBeUndefined();
      expect(delivered, line).not.toContain(Number(id));
      delivered.push(Number(id));
    }
    // A front page that has never named an article is no loss to a site whose sitemap names them.
    const isNoLoss = lists.includes('sitemap') && paper.faultAt('/') === 'empty' && !paper.faultAt(LISTS.sitemap);
    if (paper.faultAt('/') && !isNoLoss) expect(schedule.sources[0].state).toBe('failing');
  }
  const listed = paper.stories.filter(({ isUnlisted }) => !isUnlisted).map(({ id }) => id);
  expect(delivered).toEqual(expect.arrayContaining(listed));
  expect(schedule.delivered).toHaveLength(delivered.length);
  expect(schedule.sources[0].state).not.toBe('failing');
}

test('a news schedule delivers each article once, whatever the faults', { timeout: 900_000 }, async () => {
  await fc.assert(fc.asyncProperty(scenario, agreesWithModel), CASES);
});
