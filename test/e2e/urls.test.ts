import { describe, expect, inject, test } from 'vitest';
import { Api } from '../support/api.ts';
import { page, redirect, serve, text } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
const leaf = page('Leaf');
const refresh = (url: string) => `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`;

describe.concurrent('links', () => {
  test('spellings of one URL are one page, requested as the link spelled it', async () => {
    const links = ['/a%7Eb?q=x%20y', '/a~b?q=x%20y#part', '/x/../a%7eb?q=x%20y&utm_source=mail', '/a~b?q=other'];
    const site = await serve({ '/': page('Home', ...links), '/robots.txt': text(''), '*': leaf });
    expect((await api.crawl({ url: site.url })).pages).toBe(3);
    expect(site.log.map(({ path }) => path).sort()).toEqual(['/', '/a%7Eb?q=x%20y', '/a~b?q=other', '/robots.txt']);
  });

  test('what is not a web page is left out', async () => {
    const site = await serve({
      '/': page('Home', 'mailto:someone@example.test', 'javascript:void(0)', 'http://', '/data'),
      '/data': { body: '{}', headers: { 'content-type': 'application/json' } },
    });
    const crawl = await api.crawl({ url: site.url });
    expect([crawl.paths, crawl.tasks.length, crawl.task('/data').state]).toEqual([['/'], 2, 'skipped']);
  });

  test.for([
    ['path', () => 'deeper/'],
    ['query', (path: string) => `${path}${path.includes('?') ? '&' : '?'}sort=up`],
  ] as const)('a trap in the %s is cut, with a reason', async ([, next]) => {
    const site = await serve(({ path }) => page('Trap', next(path)));
    const crawl = await api.crawl({ url: site.url });
    expect(crawl.pages).toBeLessThan(10);
    expect(crawl.tasks.filter(({ state }) => state === 'skipped')).toMatchObject([
      { reason: expect.stringMatching(/^trap: .+/) },
    ]);
  });
});

describe.concurrent('redirects', () => {
  test.for([301, 302, 303, 307, 308])('%i is followed, and links resolve against where it ends', async (status) => {
    const site = await serve({
      '/': page('Home', '/old'),
      '/old': redirect('new/', status),
      '/new/': page('New', 'part'),
      '/new/part': leaf,
    });
    const crawl = await api.crawl({ url: site.url });
    expect(crawl.paths).toEqual(['/', '/new/', '/new/part']);
    expect(crawl.records.find(({ title }) => title === 'New')).toMatchObject({
      requestedUrl: `${site.url}/old`,
      status: 200,
      depth: 1,
    });
  });

  test('many ways to one page store it once', async () => {
    const aliases = Array.from({ length: 30 }, (_, index) => `/alias/${index}`);
    const site = await serve({
      '/': page('Home', ...aliases, '/real'),
      '/robots.txt': text(''),
      '/real': leaf,
      '*': redirect('/real'),
    });
    expect((await api.crawl({ url: site.url, concurrency: 16 })).paths).toEqual(['/', '/real']);
  });

  test('with no jar, cookies last along a chain through another origin, and go nowhere else', async () => {
    const [site, gate] = [await serve(), await serve()];
    site.routes['/'] = ({ headers }) =>
      headers.cookie === 'pass=1'
        ? page('Story', '/next')
        : redirect(`${gate.url}/in`, 302, { 'set-cookie': 'pass=1' });
    site.routes['/next'] = leaf;
    gate.routes['/in'] = redirect(`${site.url}/`);
    expect((await api.crawl({ url: site.url, cookies: false })).paths).toEqual(['/', '/next']);
    expect(site.hits('/next')[0].headers.cookie).toBeUndefined();
    // Cookies ignore ports, so this holds only where sites have addresses of their own.
    if (new URL(site.url).hostname !== new URL(gate.url).hostname) {
      expect(gate.hits('/in')[0].headers.cookie).toBeUndefined();
    }
  });

  test("a seed's new home is in scope, has its robots.txt read first, and gets none of the headers", async () => {
    const home = await serve({ '/home': page('Home', '/a'), '/a': leaf });
    const site = await serve({ '/': redirect(`${home.url}/home`, 301) });
    const crawl = await api.crawl({ url: site.url, headers: { 'x-key': 'sesame' } });
    expect(crawl.paths).toEqual(['/a', '/home']);
    expect(crawl.records.find(({ title }) => title === 'Home')).toMatchObject({
      requestedUrl: `${site.url}/`,
      depth: 0,
    });
    expect(home.log[0].path).toBe('/robots.txt');
    expect(home.log.filter(({ headers }) => headers['x-key'])).toEqual([]);
  });

  test.for([
    ['redirect', redirect],
    ['meta refresh', refresh],
  ] as const)('each hop of a %s meets scope, patterns and robots.txt', async ([, send]) => {
    const outside = await serve({ '*': leaf });
    const second = await serve({ '/robots.txt': text('User-agent: *\nDisallow: /closed'), '*': leaf });
    const site = await serve({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/': page('Home', '/1', '/2', '/3', '/4', '/5'),
      '/1': send('/private'),
      '/2': send('/excluded'),
      '/3': send(`${outside.url}/`),
      '/4': send(`${second.url}/closed`),
      '/5': send(`${second.url}/open`),
    });
    const crawl = await api.crawl({ urls: [site.url, second.url], exclude: ['/excluded'] });
    expect(crawl.paths).toEqual(['/', '/', '/open']);
    expect([...site.hits('/private'), ...site.hits('/excluded'), ...outside.log, ...second.hits('/closed')]).toEqual(
      [],
    );
    expect(crawl.counts.skipped).toBeGreaterThanOrEqual(4);
  });

  test('loops, endless chains and bad targets fail their task alone', async () => {
    const other = await serve();
    const site = await serve({
      '/': page('Home', '/loop', '/chain?0', '/ping', '/nowhere', '/mail', '/fine'),
      '/loop': redirect('/loop'),
      '/chain': ({ path }) => redirect(`/chain?${Number(path.split('?')[1]) + 1}`),
      '/ping': redirect(`${other.url}/pong`),
      '/nowhere': { status: 302 },
      '/mail': redirect('mailto:someone@example.test'),
      '/fine': leaf,
    });
    other.routes['/pong'] = redirect(`${site.url}/ping`);
    const crawl = await api.crawl({ url: site.url, scope: 'any' });
    expect([crawl.state, crawl.paths]).toEqual(['done', ['/', '/fine']]);
    for (const path of ['/loop', '/chain?0', '/ping']) {
      expect(crawl.task(path)).toMatchObject({ state: 'failed', reason: expect.stringMatching(/redirect/) });
    }
    for (const path of ['/nowhere', '/mail']) expect(crawl.task(path).reason).toMatch(/^[\w-]+: .+/);
    expect(site.log.length).toBeLessThan(50);
  });

  test('a page that starts a download after a moment is a page', async () => {
    const thanks = '<meta http-equiv="refresh" content="5; url=/tides.zip"><a href="/guide">Read the guide</a>';
    const site = await serve({ '/': thanks, '/guide': leaf });
    expect((await api.crawl({ url: site.url })).paths).toEqual(['/', '/guide']);
  });

  test('a page that refreshes itself is a page', async () => {
    const site = await serve({ '/': '<meta http-equiv="refresh" content="30"><title>Live</title>' });
    expect((await api.crawl({ url: site.url })).records).toMatchObject([{ title: 'Live' }]);
  });
});
