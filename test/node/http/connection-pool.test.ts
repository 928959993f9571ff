// The HTTP client against servers on loopback: Node's own, and raw ones that misbehave.
import { getEventListeners, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bytesOf } from '../../../src/node/http/body.ts';
import { ConnectionPool, IDLE_MS } from '../../../src/node/http/connection-pool.ts';
import { serveHttps } from '../../support/proxies.ts';

async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { sockets, ...clientOf(`http://127.0.0.1:${server.address().port}`) };
}

function clientOf(origin) {
  const pool = new ConnectionPool();
  const send = (path = '/', request = {}, route = { key: '' }) =>
    pool.send(new URL(path, origin), { headers: {}, signal: new AbortController().signal, ...request }, route);
  return { send, read: async (...args) => String(await bytesOf((await send(...args)).body)) };
}

const answering = (answer) => listen(createServer((socket) => socket.on('data', () => answer(socket))));
const closed = (socket) => new Promise((resolve) => socket.once('close', resolve));
const HI = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi';
const HALF = HI.slice(0, -1);

test('requests arrive as they were given, and share a connection only on one route', async () => {
  const { read, sockets } = await listen(
    createHttpServer(async (request, response) => {
      response.write(`${request.method} ${request.url} ${request.headers['x-name']} `);
      response.end(await text(request));
    }),
  );
  expect(await read('/a b?c=é#d', { headers: { 'X-Name': 'one' } })).toBe('GET /a%20b?c=%C3%A9 one ');
  const post = { method: 'post', body: 'né', headers: { 'x-name': 'two', 'Content-Length': '1' } };
  expect(await read('/', post)).toBe('POST / two né');
  expect(await read('/', { method: 'HEAD' })).toBe('');
  expect(sockets).toHaveLength(1);
  await read('/', {}, { key: 'other' });
  expect(sockets).toHaveLength(2);
});

test.for([{ headers: { a: '1\r\nb: 2' } }, { headers: { 'a\nb': '1' } }, { method: 'GET / HTTP/1.1\r\n' }])(
  'a line break cannot add to a request: %j',
  async (request) => {
    const answer = vi.fn((socket) => socket.write(HI));
    const { read } = await answering(answer);
    await expect(read('/', request)).rejects.toThrow(/Invalid character|valid HTTP token/);
    expect([await read(), answer.mock.calls.length]).toEqual(['hi', 1]);
  },
);

test('a connection that the server has closed, or has sent more on, is not used again', async () => {
  const { read, sockets } = await answering((socket) => socket.write(HI));
  await read();
  await closed(sockets[0].end());
  await read();
  sockets[1].write(HI.replace('hi', 'no'));
  await closed(sockets[1]);
  expect([await read(), sockets.length]).toEqual(['hi', 3]);
});

test('a request that meets a closing connection is sent again, unless it may have changed something', async () => {
  const answered = new Set();
  const { read } = await answering((socket) =>
    answered.has(socket) ? socket.end() : answered.add(socket.write(HI) && socket),
  );
  expect([await read(), await read()]).toEqual(['hi', 'hi']);
  await expect(read('/', { method: 'POST' })).rejects.toThrow('it was closed with no answer');
});

test('an idle connection is closed, and sooner where the server says that it would close it', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const { read, sockets } = await answering((socket) =>
    socket.write(HI.replace('\r\n', '\r\nKeep-Alive: timeout=2, max=9\r\n')),
  );
  for (const pauseMs of [0, 900, 1100]) {
    vi.advanceTimersByTime(pauseMs);
    await read();
  }
  expect(sockets).toHaveLength(2);
  vi.advanceTimersByTime(IDLE_MS);
  await closed(sockets[1]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a connection that ends early fails the request or its body, even before that is read', async () => {
  await expect((await answering((socket) => socket.end())).send()).rejects.toThrow('it was closed with no answer');
  const { send, sockets } = await answering((socket) => socket.write(HALF));
  const { body } = await send();
  await closed(sockets[0].end());
  await expect(bytesOf(body)).rejects.toThrow('it was closed before the end of the body');
});

test('a signal ends its own request, and not the next on that connection', async () => {
  const answers = [HI, HALF, ''];
  const { send, read, sockets } = await answering((socket) => socket.write(answers.shift()));
  const [first, second, third] = answers.map(() => new AbortController());
  await read('/', { signal: first.signal });
  expect(getEventListeners(first.signal, 'abort')).toEqual([]);
  const { body } = await send('/', { signal: second.signal });
  first.abort(new Error('first'));
  second.abort(new Error('second'));
  await expect(bytesOf(body)).rejects.toThrow('second');
  await expect(send('/', { signal: second.signal })).rejects.toThrow('second');
  expect(sockets).toHaveLength(1);
  const waiting = send('/', { signal: third.signal });
  third.abort(new Error('third'));
  await expect(waiting).rejects.toThrow('third');
});

test('a body that nobody reads is not gathered in memory, and is whole once it is read', async () => {
  const large = Buffer.alloc(30_000_000, 'abcdefg');
  const { send, read, sockets } = await listen(
    createHttpServer(({ url }, response) => response.end(url === '/' ? large : 'hi')),
  );
  const { body } = await send();
  for (let turn = 0; turn < 50; turn++) await read('/small');
  expect(body.readableLength).toBeLessThan(500_000);
  expect((await bytesOf(body)).equals(large)).toBe(true);
  expect([await read('/small'), sockets.length]).toEqual(['hi', 2]);
});

test('https needs a certificate that is trusted and names the host, or nothing is sent', async () => {
  const site = await serveHttps({ '/': 'hi' });
  const trusted = getCACertificates();
  onTestFinished(async () => {
    setDefaultCACertificates(trusted);
    await site.close();
  });
  const { read } = clientOf(site.url);
  await expect(read()).rejects.toThrow('unable to verify');
  setDefaultCACertificates([readFileSync(site.authority)]);
  const lookup = (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);
  const misnamed = site.url.replace('127.0.0.1', 'other.example');
  await expect(read(misnamed, {}, { key: '', lookup })).rejects.toThrow('does not match');
  expect(site.log).toEqual([]);
  expect([await read(), await read(), ...(await Promise.all([read(), read()]))]).toEqual(['hi', 'hi', 'hi', 'hi']);
});
