// On a busy machine, the browser's own process falls behind its pages. Here its messages are held back to the same effect.
import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../src/node/browser/chromium.ts';
import { systemClock } from '../../src/platform/clock.ts';
import { renderSettings } from '../../src/protocol/render.ts';
import { BrowserPool } from '../../src/runner/browser/browser-pool.ts';
import { app, program } from '../support/rendering.ts';

const resource = (body, type = 'text/plain') => ({
  status: 200,
  headers: [['content-type', type]],
  base64: Buffer.from(body).toString('base64'),
});
const RESOURCES = {
  '/data': resource('Whole'),
  '/moved': { status: 302, headers: [['location', '/data']], base64: '' },
  '/lazy.js': resource(`show('Whole')`, 'text/javascript'),
  '/worker.js': resource(`postMessage('')`, 'text/javascript'),
};

/** Holds back each message about a page's scripts and data that has this `method`. */
function slowPool(method: string, lagMs: number) {
  const isHeld = (text) => text.includes(`"${method}"`) && !/"resourceType":"Document"|text\/html/.test(text);
  const slowly = (pass) => (text) => (isHeld(text) ? setTimeout(pass, lagMs, text) : pass(text));
  const launch = async () => {
    const { send, listen, close } = await launchChromium(program);
    return { send: slowly(send), listen: (onMessage, onClose) => listen(slowly(onMessage), onClose), close };
  };
  const pool = new BrowserPool({ launch, clock: systemClock, tabs: 4, cacheBytes: 1000 });
  afterAll(() => pool.close());
  return pool;
}

async function render(pool, code: string) {
  const fetch = async ({ request }) => RESOURCES[new URL(request.url).pathname];
  const { dom, problems } = await pool.render({
    session: '',
    url: 'http://app.test/',
    document: resource(app(`show('Part'); ${code}`), 'text/html'),
    settings: renderSettings(undefined),
    timeoutMs: 60_000,
    maxBytes: 100_000,
    openNetwork: () => ({ fetch, close: async () => {} }),
    isEmpty: () => false,
    isAbandoned: () => false,
  });
  return [/id="root">(\w*)/.exec(Buffer.from(dom).toString())[1], problems];
}

const pools = {
  'pause a request': slowPool('Fetch.requestPaused', 400),
  'pass on a response': slowPool('Fetch.fulfillRequest', 1400),
};
const WAYS = {
  fetch: `fetch('/data').then((r) => r.text()).then(show)`,
  redirect: `fetch('/moved').then((r) => r.text()).then(show)`,
  XMLHttpRequest: `const x = new XMLHttpRequest(); x.onload = () => show(x.response); x.open('GET', '/data'); x.send()`,
  import: `onload = () => import('/lazy.js')`,
};

test.for(Object.keys(pools))('a page waits for a browser that is slow to %s', async (name) => {
  const pages = await Promise.all(Object.values(WAYS).map((code) => render(pools[name], code)));
  expect(pages).toEqual(Object.keys(WAYS).map(() => ['Whole', []]));
});

const stuck = slowPool('Fetch.requestPaused', 30_000);

test('a request that the browser never gets to is named', async () => {
  expect(await render(stuck, WAYS.fetch)).toEqual([
    'Part',
    ['http://app.test/data was not loaded (it was still open)'],
  ]);
});

test.for([
  `const stop = new AbortController(); fetch('/data', stop).catch(() => {}); stop.abort()`,
  `fetch('/data')`,
  `fetch('/moved', { redirect: 'manual' })`,
  `fetch('/data', { keepalive: true })`,
  `fetch('data:,x'); import('data:text/javascript,')`,
  `fetch('http://other.test/data').catch(() => {})`,
  `new Worker('/worker.js')`,
  `setInterval(() => fetch('/data').then((r) => r.text()), 100)`,
])('no request is taken for open after %s', async (code) => {
  expect(await render(pools['pause a request'], code)).toEqual(['Part', []]);
});
