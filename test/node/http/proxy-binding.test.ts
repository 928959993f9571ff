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

test.for([
  [['/a', '/b'], '/a'],
  [['/a b', '../b'], '/a%20b'],
  [['a', 'a', 'a'], '/a'],
  [['https://bay.example/a,b', 'https://bay.example/c'], '/a,b'],
  [['/Quill, Mara'], '/Quill,%20Mara'],
])('the Location headers %j lead to %s', async ([values, path]) => {
  const fields = values.map((value) => `Location: ${value}\r\n`).join('');
  const response = await forwarded(`HTTP/1.1 302 Found\r\n${fields}Content-Length: 0\r\n\r\n`);
  expect(redirectTarget(response, 'https://bay.example/')).toBe(`https://bay.example${path}`);
});
