// What comes out of pages that need a browser, on the local member and on edge members.
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, test } from 'vitest';
import { docsifySite, redocSite, routesOf, swaggerSite, vueSite } from '../support/apps.ts';
import { client } from '../support/firecrawl.ts';
import { app, program, renderingServer, script, siteFor } from '../support/rendering.ts';
import { Schedule } from '../support/schedules.ts';
import { page, redirect, text } from '../support/site.ts';
import { readWarc } from '../support/warc.ts';

const servers = { local: await renderingServer('local'), edge: await renderingServer('edge') };
const viewer = await chromium.launch({
  executablePath: program,
  args: ['--host-resolver-rules=MAP *.* ~NOTFOUND, EXCLUDE 127.*'],
});
afterAll(() => viewer.close());

const wordsOf = (words: string) => words.toLowerCase().match(/\p{L}+/gu) ?? [];

/** `content` must have 98% of the words that Chromium shows in `selector`, each as often. */
async function expectWords(url: string, selector: string, content: string) {
  const tab = await viewer.newPage();
  await tab.goto(url);
  await tab.waitForFunction((css) => document.querySelector(css)?.textContent.length > 400, selector);
  await tab.waitForLoadState('networkidle');
  const shown = wordsOf(await tab.innerText(selector));
  await tab.close();
  expect(shown.length).toBeGreaterThan(50);
  const left = Map.groupBy(wordsOf(content), (word) => word);
  const missing = shown.filter((word) => !left.get(word)?.pop());
  expect(missing.length / shown.length, missing.join(' ')).toBeLessThanOrEqual(0.02);
}

describe.for(['local', 'edge'])('on the %s path', (path) => {
  const { api } = servers[path];
  /** Crawls the site's pages, which the home page links to, and gives their records by path. */
  async function crawlPages(context, routes, options = {}) {
    const paths = Object.keys(routes).filter((name) => /^\/[\w-]+$/.test(name) && name !== '/data');
    const site = await siteFor(context, { '/': page('Home', ...paths), ...routes });
    const outcome = await api.crawl({ url: site.url, extract: { whole: true }, ...options });
    const record = (name) => outcome.records.find(({ url }) => url === site.url + name);
    return { ...outcome, site, record, textOf: (name) => record(name).article.text };
  }

  test.for([
    ['docsify', () => docsifySite(3), '/#/chapter-2', '#main', 4],
    ['Redoc', redocSite, '/', '.api-content', 1],
    ['Swagger UI', swaggerSite, '/', '#swagger-ui', 1],
    ['Vue', vueSite, '/', 'main', 1],
  ])('%s gives the words that Chromium shows', async ([, files, target, selector, pages], context) => {
    const site = await siteFor(context, routesOf(files()));
    const { records } = await api.crawl({
      url: site.url,
      extract: true,
      maxPages: pages + 1,
      include: ['/', '/#/chapter*'],
    });
    expect(records.map(({ rendered, note }) => [rendered, note])).toEqual(Array(pages).fill([true, undefined]));
    const { article } = records.find(({ url }) => url === site.url + target);
    await expectWords(site.url + target, selector, `${article.title} ${article.text}`);
  });

  test('a page is read once it has settled, whatever polls or ticks in it', async (context) => {
    const { textOf, record, rendering } = await crawlPages(context, {
      '/data': { ...text('Noon'), delayMs: 600 },
      '/never.json': () => new Promise(() => {}),
      '/late': app(
        `show('<h1>Tides</h1>'); fetch('/data').then((r) => r.text()).then((t) => setTimeout(() => show(t), 400));`,
      ),
      '/later': app(`setTimeout(() => show('Dusk'), 2500);`),
      '/polls': app(`show('Calm'); setInterval(() => fetch('/poll.json?t=' + Date.now()), 150);`),
      '/clock': app(`setInterval(() => show('Time ' + Date.now()), 30);`),
      '/dialog': app(`alert('Hello'); show(confirm('Sure?') ? 'Yes' : 'Dismissed');`),
      '/shadow': app(
        `show('<b slot="s">slotted</b>'); root.attachShadow({ mode: 'open' }).innerHTML = '<p>Before <slot name="s"></slot> after</p>';`,
      ),
      '/broken': app(`throw new Error('no');`),
    });
    expect(['/late', '/later', '/polls', '/dialog', '/shadow'].map(textOf)).toEqual([
      ...['Noon', 'Dusk', 'Calm', 'Dismissed', 'Before slotted after'],
    ]);
    expect([record('/clock').note, record('/polls').note, record('/').rendered]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(record('/broken').note).toMatch(/^shell: .*it showed no text in the browser$/);
    expect(rendering).toEqual({ pages: 7, browserSeconds: expect.toSatisfy((seconds) => seconds > 2) });
  });

  test('a number that counts up is read at its end, and a sentence that is cut into boxes stays whole', async (context) => {
    const { textOf } = await crawlPages(context, {
      '/count': app(`let count = 0;
        const step = () => { show('We carried ' + ++count + ' people'); if (count < 40) setTimeout(step, 15); };
        step();`),
      '/split': app(`show('<p>The </p>');
        for (const letter of 'pier') {
          const box = root.firstChild.appendChild(document.createElement('div'));
          box.style.display = 'inline-block';
          box.textContent = letter;
        }`),
      '/words': app(
        `show('<h2><div>We</div><div>build</div></h2>');`,
        '<style>h2 div { display: inline-block; margin-right: 6px }</style>',
      ),
    });
    expect(['/count', '/split', '/words'].map(textOf)).toEqual(['We carried 40 people', 'The pier', 'We build']);
  });

  test('a navigation by script is a redirect, under the scope and robots.txt', async (context) => {
    const other = await siteFor(context, {});
    const { task, site, record } = await crawlPages(context, {
      '/robots.txt': text('User-agent: *\nDisallow: /private/'),
      '/moved': '<script>location.replace("/new/place")</script>',
      '/new/place': 'The new place',
      '/forbidden': '<script>location.href = "/private/x"</script>',
      '/away': `<script>location.href = "${other.url}/"</script>`,
      '/folder': redirect('/folder/'),
      '/folder/': app(`history.replaceState(null, '', 'deep/er'); show('<a href="leaf">Leaf</a>');`),
      '/folder/deep/leaf': 'A leaf',
    });
    expect(record('/new/place').requestedUrl).toBe(`${site.url}/moved`);
    expect([task('/forbidden').reason, task('/away').reason]).toEqual([
      expect.stringMatching(/^robots/),
      expect.stringMatching(/^scope/),
    ]);
    expect([site.hits('/private/x'), other.log, record('/folder/deep/leaf').status]).toEqual([[], [], 200]);
  });

  test('waitFor, scroll, click and a screenshot, which all outputs then have', async (context) => {
    const more = `onscroll = () => { if (list.children.length < 4 && scrollY + innerHeight > document.body.scrollHeight - 50) add(); };`;
    const html = `<ul id="list"></ul><button id="more">More</button><img src="/dot.png"><script>
      const add = () => list.insertAdjacentHTML('beforeend', '<li style="height: 900px">' + list.children.length + '</li>');
      setTimeout(add, 1800); ${more} more.onclick = () => { add(); if (list.children.length === 6) more.hidden = true; };</script>`;
    const site = await siteFor(context, { '/': html });
    const render = { waitFor: 'li', scroll: true, click: '#more', screenshot: true };
    const { id, records } = await api.crawl({ url: site.url, render, select: { rows: ['li'] } });
    expect(records).toMatchObject([{ rendered: true, fields: { rows: ['0', '1', '2', '3', '4', '5'] } }]);
    const image = Buffer.from(await (await fetch(api.url + records[0].screenshot)).arrayBuffer());
    expect([image.toString('latin1', 1, 4), image.readUInt32BE(20) > 5400, site.hits('/dot.png').length]).toEqual([
      'PNG',
      true,
      1,
    ]);
    expect(await api.text(`/crawls/${id}/pages/${records[0].id}/body`)).toContain('>5</li>');
    const archive = await readWarc(await api.ok('GET', `/crawls/${id}/export.warc.gz`));
    expect(archive.map(({ body }) => Buffer.from(body).toString())).toEqual([html]);
    await api.post(`/crawls/${id}/extract`, { select: { last: 'li:last-child' } });
    await expect
      .poll(async () => (await api.list(`/crawls/${id}/pages`))[0].fields, { timeout: 30_000 })
      .toEqual({ last: '5' });
  });

  test('rendering stops where it gains nothing, and at render.maxPages', async (context) => {
    const whole = '<p>Open daily.</p><div id="map"></div><script src="/map.js"></script>';
    const many = (name, html) => Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`/${name}${n}`, html]));
    const routes = { '/map.js': script(''), ...many('whole', whole), ...many('app', app(`show('Calm')`)) };
    const { record, rendering } = await crawlPages(context, routes, { concurrency: 1, render: { maxPages: 7 } });
    const inOrder = Object.keys(routes).slice(1).map(record);
    const ends = inOrder.map(({ rendered, note }) => rendered ?? note.replace(/.*: /, ''));
    const [useless, limit] = ['pages like it gained nothing in a browser', 'render.maxPages is reached'];
    expect([ends, rendering.pages]).toEqual([[true, true, true, useless, useless, true, true, true, true, limit], 7]);
  });

  test('a schedule sees a change in the data behind an unchanged shell', async (context) => {
    const shell = { body: app(`fetch('/data').then((r) => r.text()).then(show);`), headers: { etag: '"1"' } };
    const site = await siteFor(context, {
      '/': ({ headers }) => (headers['if-none-match'] ? { status: 304 } : shell),
      '/data': text('Calm'),
    });

    const schedule = await Schedule.create(api, { url: site.url, mode: 'site' });
    await schedule.run();
    expect((await schedule.run()).changes).toMatchObject({ changed: 0, unchanged: 1 });
    site.routes['/data'] = text('Storm');
    expect((await schedule.run()).changes).toMatchObject({ changed: 1 });
  });
});

test('a scrape renders, and takes actions', async (context) => {
  const site = await siteFor(context, {
    '/': '<form action="/find"><input name="q"></form>',
    '/find': ({ path }) =>
      app(`show('Found ${path.split('=')[1]}, ' + innerWidth)`, '<meta name="viewport" content="width=device-width">'),
  });
  const actions = [
    { type: 'write', selector: 'input', text: 'ferry' },
    { type: 'press', key: 'Enter' },
    { type: 'click', selector: '#none' },
  ];
  const record = await servers.edge.api.post('/scrape', {
    url: site.url,
    render: { actions, mobile: true, screenshot: true },
  });
  expect(record).toMatchObject({
    article: { text: 'Found ferry, 390' },
    note: 'render: action 3 (click) matched nothing',
  });
  expect(record.screenshot).toMatch(/^data:image\/png;base64,iVBOR/);
});

describe("Firecrawl's options", () => {
  const firecrawl = client(servers.edge.url);
  const FORM = `<!doctype html><title>Form</title><meta name="viewport" content="width=device-width">
    <main><p id="out">Nothing yet.</p><input id="word"><div style="height: 3000px"></div></main>
    <script>
      const say = (words) => out.append(' ' + words);
      word.onkeydown = ({ key }) => key === 'Enter' && say('Typed ' + word.value + ' at ' + innerWidth + '.');
      addEventListener('scroll', () => say('Scrolled.'), { once: true });
    </script>`;
  const sizeOf = (url) => {
    const png = Buffer.from(url.replace('data:image/png;base64,', ''), 'base64');
    return [png.readUInt32BE(16), png.readUInt32BE(20)];
  };

  test('actions, mobile and a screenshot work in a scrape and in a batch', async (context) => {
    const site = await siteFor(context, { '/': FORM });
    const actions = [
      { type: 'wait', selector: '#word' },
      { type: 'click', selector: '#word' },
      { type: 'write', text: 'rope' },
      { type: 'press', key: 'Enter' },
      { type: 'scroll', direction: 'down' },
    ];
    const options = { actions, mobile: true, formats: ['markdown', 'screenshot'] };
    const batch = await firecrawl.batchScrape([site.url], { options, pollInterval: 1 });
    for (const { markdown, screenshot, warning } of [await firecrawl.scrape(site.url, options), batch.data[0]]) {
      expect([markdown, warning]).toEqual(['Nothing yet. Typed rope at 390. Scrolled.', undefined]);
      expect(sizeOf(screenshot)).toEqual([390, 844]);
    }
  });

  test('waitFor waits, and a screenshot can show the whole page', async (context) => {
    const late = `${FORM}<script>setTimeout(() => say('Late.'), 1500)</script>`;
    const site = await siteFor(context, { '/': late });
    const formats = ['markdown', { type: 'screenshot', fullPage: true }];
    const { markdown, screenshot } = await firecrawl.scrape(site.url, { waitFor: 2000, formats });
    expect(markdown).toBe('Nothing yet. Late.');
    expect(sizeOf(screenshot)[1]).toBeGreaterThan(3000);
  });
});

describe("an app's routes", () => {
  const ROUTES = Array.from({ length: 9 }, (_, at) => at + 1);
  const TALE = 'is a long tale of the harbour, its boats and the weather';
  /** Crawls an app in one tab. `draw` is run for the number `n` of each route. */
  async function crawlRoutes(context, draw) {
    const links = ROUTES.map((n) => `<a href="#/${n}">${n}</a>`).join(' ');
    const code = `fetch('/loaded');
      show('<nav>${links}</nav><main id="view"></main><p id="extra"></p>');
      const route = () => { const n = Number(location.hash.slice(2)); ${draw} };
      onhashchange = route; route();`;
    const site = await siteFor(context, { '/': app(code), '/loaded': text('Yes') });
    const { records } = await servers.edge.api.crawl({ url: site.url, extract: { whole: true }, concurrency: 1 });
    const textOf = (n) => records.find(({ url }) => url.endsWith(`#/${n}`)).article.text.replace(/^[\d\s]+/, '');
    return { texts: ROUTES.map(textOf), loads: site.hits('/loaded').length };
  }

  test('are switched to once that has proved to give the same', async (context) => {
    const { texts, loads } = await crawlRoutes(context, `view.textContent = 'Part ' + n + ' ${TALE}';`);
    expect(texts).toEqual(ROUTES.map((n) => `Part ${n} ${TALE}`));
    expect(loads).toBeLessThan(ROUTES.length);
  });

  test('never hold what an earlier route has left behind', async (context) => {
    const draw = `view.textContent = 'Part ' + n + ' ${TALE}'; if (n > 4 && n % 2) extra.textContent = 'Sold out';`;
    const { texts } = await crawlRoutes(context, draw);
    expect(ROUTES.filter((n) => texts[n - 1].includes('Sold out'))).toEqual([5, 7, 9]);
  });
});
