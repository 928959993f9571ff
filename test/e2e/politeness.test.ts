import { describe, expect, inject, test } from 'vitest';
import { Api, type Crawl, until } from '../support/api.ts';
import { type Handler, page, type Reply, type Site, serve } from '../support/site.ts';

const api = new Api(inject('serverUrl'));
/** Timers may fire a little early, and two processes read the clock. */
const SLACK_MS = 50;

interface Waiting {
  reason: string;
  host: string;
  until: string;
}

/** A site of `count` pages, all linked from the first. `refuse` may answer in a page's place. */
function siteOf(count: number, refuse: Handler = () => undefined, delayMs = 0): Promise<Site> {
  const links = Array.from({ length: count - 1 }, (_, index) => `/${index}`);
  return serve(async (hit, response) => {
    const refusal = await refuse(hit, response);
    if (refusal || hit.path === '/robots.txt') return refusal;
    return { body: hit.path === '/' ? page('Home', ...links) : page(hit.path), delayMs };
  });
}

function waitingFor(id: string, reason: RegExp): Promise<Waiting> {
  return until(`the crawl to wait for ${reason}`, async () => {
    const { waiting } = await api.get<Crawl & { waiting: Waiting | null }>(`/crawls/${id}`);
    return waiting && reason.test(waiting.reason) ? waiting : null;
  });
}

function slidingWindow(perSecond: number): (now: number) => boolean {
  const times: number[] = [];
  return (now) => {
    times.push(now);
    return times.filter((time) => time > now - 1000).length <= perSecond;
  };
}

function tokenBucket(perSecond: number): (now: number) => boolean {
  let tokens = perSecond;
  let filledAt = 0;
  return (now) => {
    tokens = Math.min(perSecond, tokens + ((now - filledAt) * perSecond) / 1000);
    filledAt = now;
    if (tokens < 1) return false;
    tokens--;
    return true;
  };
}

describe.concurrent('politeness', () => {
  const limiters = [
    { name: 'a sliding window', limiter: slidingWindow, headers: {} },
    { name: 'a sliding window with Retry-After', limiter: slidingWindow, headers: { 'retry-after': '1' } },
    { name: 'a token bucket', limiter: tokenBucket, headers: {} },
    { name: 'a token bucket with Retry-After', limiter: tokenBucket, headers: { 'retry-after': '1' } },
  ];
  // Each takes over half a minute, so the rest run only on request.
  test.for(process.env.ALL_LIMITERS ? limiters : limiters.slice(0, 1))(
    '300 pages behind $name of 10 requests a second end whole, with under 10% refused',
    async ({ name, limiter, headers }) => {
      const allows = limiter(10);
      const site = await siteOf(300, ({ atMs }) => (allows(atMs) ? undefined : { status: 429, headers }));
      const crawl = await api.crawl({ url: site.url });
      const refused = site.log.length - 301;
      const tookMs = site.log.at(-1).atMs - site.log[0].atMs;
      if (process.env.ALL_LIMITERS) console.log(`${name}: ${refused} of ${site.log.length} refused, ${tookMs} ms`);
      expect(crawl).toMatchObject({ state: 'done', pages: 300, counts: { failed: 0 } });
      expect(refused / site.log.length).toBeLessThan(0.1);
    },
  );

  test('two crawls of one host stay within the stricter concurrency', async () => {
    const site = await siteOf(20, undefined, 50);
    const strict = await api.start({ url: site.url, concurrency: 2 });
    const crawls = await Promise.all([api.outcome(strict), api.crawl({ url: site.url, concurrency: 2 })]);
    expect(crawls.map((crawl) => crawl.pages)).toEqual([20, 20]);
    expect(site.peak).toBeLessThanOrEqual(2);
  });

  test('two crawls of one host share one delay', async () => {
    const site = await siteOf(10);
    await Promise.all([1, 2].map(() => api.crawl({ url: site.url, delayMs: 300 })));
    expect(site.log).toHaveLength(22);
    // One gap is spared for a first request that was slow to arrive.
    expect(site.log.at(-1).atMs - site.log[0].atMs).toBeGreaterThan(20 * 300 - 1000);
  });

  test.for([
    ['seconds', 429, () => '8'],
    ['a date', 503, (now: number) => new Date(now + 8000).toUTCString()],
  ] as const)('Retry-After as %s pauses the host for every crawl, and each says so', async ([, status, value]) => {
    const site = await siteOf(3, ({ path, nth, atMs }): Reply | undefined => {
      const headers = { 'retry-after': value(atMs), date: new Date(atMs).toUTCString() };
      return path === '/' && nth === 1 ? { status, headers } : undefined;
    });
    const first = await api.start({ url: site.url });
    const waits = [await waitingFor(first, /Retry-After/)];
    const second = await api.start({ url: `${site.url}/other` });
    waits.push(await waitingFor(second, /Retry-After/));
    expect([(await api.ended(first)).pages, (await api.ended(second)).pages]).toEqual([3, 1]);

    const [, refused, next] = site.log;
    expect(next.atMs - refused.atMs).toBeGreaterThan(8000 - SLACK_MS);
    for (const wait of waits) {
      expect(wait.host).toBe(new URL(site.url).host);
      expect(Date.parse(wait.until) - refused.atMs).toBeGreaterThan(8000 - SLACK_MS);
      expect(Date.parse(wait.until)).toBeLessThan(next.atMs + SLACK_MS);
    }
  });

  test('a 503 slows the host to one request at a time, and it recovers', async () => {
    // Recovery takes about 100 answers, and the last lease before it may hold 100 more.
    const site = await siteOf(330, ({ path, nth }) => (path === '/' && nth === 1 ? { status: 503 } : undefined), 20);
    const id = await api.start({ url: site.url });
    await until('eight requests', () => site.log.length >= 8);
    expect(site.log[2].atMs - site.log[1].atMs).toBeGreaterThan(1000 - SLACK_MS);
    expect(site.log[7].atMs - site.log[2].atMs).toBeGreaterThan(700);
    expect((await api.ended(id)).pages).toBe(330);
    expect(site.peak).toBeGreaterThan(1);
  });

  test('hosts that hang, are dead or ask for a long pause do not hold up another', async () => {
    const hang: Handler = ({ path }) => (/^\/\d/.test(path) ? new Promise(() => {}) : undefined);
    const hanging = await Promise.all([siteOf(20, hang), siteOf(20, hang), siteOf(20, hang)]);
    const pausing = await siteOf(2, ({ path }) =>
      path === '/' ? { status: 429, headers: { 'retry-after': '3600' } } : undefined,
    );
    const dead = await serve((_, response) => void response.destroy());
    const healthy = await siteOf(60);
    const id = await api.start({ urls: [...hanging, pausing, dead].map(({ url }) => url), timeoutMs: 120_000 });
    try {
      await until('the hosts to hang', () => hanging.every((site) => site.log.length > 2));
      await api.post(`/crawls/${id}/tasks`, { urls: [healthy.url] });
      await until('the healthy host to be stored', async () => (await api.read(id)).pages === 63);
      expect((await api.read(id)).counts.working).toBeGreaterThan(0);
    } finally {
      await api.post(`/crawls/${id}/cancel`);
      await Promise.all(hanging.map((site) => site.close()));
    }
  });
});
