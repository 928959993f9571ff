// What the Worker gets of a sloppy response, on a runtime that has proxies.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { proxySettings } from '../../../src/node/proxy/settings.ts';
import { URL_HEADER } from '../../../src/node/runtime/entry.ts';
import { proxyBinding } from '../../../src/node/runtime/proxy-binding.ts';
import { redirectTarget } from '../../../src/runner/download/http-errors.ts';

async function urlOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

async function forwarded(answer) {
  const site = await urlOf(createServer((socket) => socket.once('data', () => socket.end(answer))));
  // No proxy serves http, so the request goes directly.
  const binding = await urlOf(createHttpServer(proxyBinding({ ...proxySettings([site]), http: [] })));
  return fetch(binding, { headers: { [URL_HEADER]: site }, redirect: 'manual' });
}

test('control characters in the head do not stop a response', async () => {
  const response = await forwarded('HTTP/1.1 200 OK\r\r\nA: b\x01c\r\nContent-Length: 2\r\n\r\nab');
  expect([response.statusText, response.headers.get('a'), await response.text()]).toEqual(['OK', 'b c', 'ab']);
});

test('a length beside chunks does not cut the body', async () => {
  const head = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n';
  expect(await (await forwarded(`${head}4\r\nabcd\r\n0\r\n\r\n`)).text()).toBe('abcd');
});

test('a Location that is sent twice is one address, with the binding and without', async () => {
  const response = await forwarded('HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\nContent-Length: 0\r\n\r\n');
  expect(response.headers.get('location')).toBe('/a');
  const joined = new Response(null, { status: 302, headers: { location: '/a, /a' } });
  expect(redirectTarget(joined, 'https://bay.example/')).toBe('https://bay.example/a');
});
