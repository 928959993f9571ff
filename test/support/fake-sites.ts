// A manual and a newspaper for `FakeSchedule`. In each, `routes` overrides a path, and `routes['*']` all others.
import { hash } from 'node:crypto';
import { FakeSchedule, HOUR } from './fake-schedule.ts';

export const BACK_SOON = '<title>Back soon</title><h1>Back soon</h1><p>We are down for maintenance. Sorry!</p>';
/** A notice that no list of wordings holds. */
export const ODD_NOTICE = '<title>Hold tight</title><h1>Hold tight</h1><p>The otters are at the wheel.</p>';
export const PHP_ERROR =
  '<br />\n<b>Fatal error</b>:  Allowed memory size exhausted in <b>/srv/post.php</b> on line <b>12</b><br />\n';
export const SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>';

export const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);
const link = (href: string, label = href) => `<a href="${href}">${label}</a>`;

export function prose(subject: string, paragraphs = 3): string {
  const sentence = (n: number) => `Part ${n} is about ${subject}, and tells how the crew made the ropes fast in time.`;
  return upTo(paragraphs)
    .map((n) => `<p>${sentence(2 * n - 1)} ${sentence(2 * n)}</p>`)
    .join('');
}

function answer({ routes, hasEtags }, { path, headers }, own: string | undefined) {
  const given = path in routes ? routes[path] : (routes['*'] ?? own);
  if (typeof given !== 'string' || !hasEtags) return given;
  const etag = `"${hash('sha1', given)}"`;
  return headers['if-none-match'] === etag ? { status: 304, headers: { etag } } : { body: given, headers: { etag } };
}

export function sitemap(urls: string[]) {
  const body = `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
  return { body, headers: { 'content-type': 'text/xml' } };
}

/** A front page that links to `/1`, `/2` and so on, and a site schedule for it. */
export function fakeManual(count: number, crawl = {}, plan = {}) {
  const site = {
    numbers: upTo(count),
    menu: ['/'],
    footer: 'The rope works',
    /** Further HTML in a page's content, by its number. */
    more: {},
    routes: {},
    hasEtags: false,
    page: (title: string, content: string) =>
      `<!doctype html><title>${title} | Knots</title><nav>${site.menu.map((href) => link(href)).join(' ')}</nav>
      <main><h1>${title}</h1>${content}</main><footer>${site.footer}</footer>`,
  };
  const own = (path: string) => {
    const number = site.numbers.find((each) => path === `/${each}`);
    if (number) return site.page(`Knot ${number}`, prose(`knot ${number}`) + (site.more[number] ?? ''));
    const items = site.numbers.map((each) => `<li>${link(`/${each}`, `Knot ${each}`)}</li>`);
    return path === '/' ? site.page('All knots', `${prose('the manual')}<ul>${items.join('')}</ul>`) : undefined;
  };
  return { site, schedule: new FakeSchedule(crawl, (hit) => answer(site, hit, own(hit.path)), plan) };
}

function storyPage({ title, text, at }): string {
  const date = at === null ? '' : `<meta property="article:published_time" content="${new Date(at).toISOString()}">`;
  return `<!doctype html><title>${title}</title><meta property="og:type" content="article">${date}
    <article><h1>${title}</h1>${text}</article>`;
}

/** A front page that lists the latest `listed` stories, on every host, and a news schedule for it. */
export function fakePaper(crawl = {}, plan = {}) {
  let count = 0;
  const paper = {
    /** Newest first. */
    stories: [],
    listed: 300,
    routes: {},
    hasEtags: true,
    publish(fields = {}) {
      const path = `/news/ferry-${++count}-returns-to-the-harbour`;
      const title = `Ferry ${count} returns to the harbour`;
      const story = { path, title, text: prose(`ferry ${count}`), at: schedule.now - 1000, ...fields };
      paper.stories.unshift(story);
      paper.stories.splice(paper.listed);
      return story;
    },
    /** The latest is `gapMs` old. */
    publishMany: (stories: number, gapMs = HOUR) =>
      upTo(stories).map((n) => paper.publish({ at: schedule.now - (stories + 1 - n) * gapMs })),
  };
  const own = (path: string) => {
    const story = paper.stories.find((each) => each.path === path);
    if (story) return storyPage(story);
    const headlines = paper.stories.map((each) => `<h2>${link(each.path, each.title)}</h2>`);
    return path === '/' ? `<!doctype html><title>The Harbour Post</title>${headlines.join('\n')}` : undefined;
  };
  const schedule = new FakeSchedule({ mode: 'news', ...crawl }, (hit) => answer(paper, hit, own(hit.path)), plan);
  return { paper, schedule };
}
