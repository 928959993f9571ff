import { Buffer } from 'node:buffer';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  readResponseRecord,
  responseRecord,
  responseRecordInBackground,
  warcinfoRecord,
} from '../../src/archive/warc.ts';

const body = Buffer.from('one\r\n\r\ntwo');
const page = { url: 'https://a.test/', fetchedAt: 0, status: 200, statusText: 'OK', headers: [], body, sha256: 'ab' };

const recordOf = (page) => Buffer.concat(responseRecord(page));

test('headers describe the stored body, hold no cookies and cannot add lines', () => {
  const headers = [
    ['Content-Encoding', 'br'],
    ['Transfer-Encoding', 'chunked'],
    ['Content-Length', '3'],
    ['Set-Cookie', 'secret=1'],
    ['bad\r\nname', 'x'],
    ['X-Note', 'a\r\nb: c'],
  ];
  const read = readResponseRecord(recordOf({ ...page, statusText: 'OK\r\nd: e', headers }));
  expect(Object.fromEntries(read.headers)).toEqual({ 'content-length': '10', 'x-note': 'a%0D%0Ab: c' });
});

test('any page survives the round trip', async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom('\r\n', '\0', ':', 'é', '\u010a'), fc.string({ unit: 'binary' })),
  });
  const pages = fc.record({
    url: fc.webUrl({ withQueryParameters: true }),
    status: fc.integer({ min: 200, max: 599 }),
    statusText: text,
    headers: fc.array(fc.tuple(fc.oneof(fc.constant('x-any'), text), text)),
    body: fc.uint8Array({ maxLength: 10_000, size: 'max' }),
  });
  const property = fc.property(pages, (given) => {
    const read = readResponseRecord(recordOf({ ...page, ...given }));
    expect([read.url, read.status]).toEqual([given.url, given.status]);
    expect(read.headers.get('content-length')).toBe(String(given.body.length));
    expect(Buffer.compare(read.body, given.body)).toBe(0);
  });
  await fc.assert(property, { seed: 1 });
});

test('refuses a record of another type, or one cut short', () => {
  expect(() => readResponseRecord(warcinfoRecord('a.warc.gz', 0))).toThrow('Not a WARC response');
  expect(() => readResponseRecord(gzipSync(gunzipSync(recordOf(page)).subarray(0, -6)))).toThrow('damaged');
});

test('a body that is compressed in pieces is still one gzip member', async () => {
  const body = Uint8Array.from({ length: 3_000_001 }, (_, index) => (index * index) >> 9);
  const member = recordOf({ ...page, body });
  expect(Buffer.compare(readResponseRecord(member).body, body)).toBe(0);
  // This reader refuses a second member.
  const text = new Response(new Response(member).body.pipeThrough(new DecompressionStream('gzip')));
  expect((await text.arrayBuffer()).byteLength).toBe(gunzipSync(member).length);
});

test.for([10, 20_000, 3_000_001])('a body of %i bytes gives the same record in the background', async (length) => {
  const given = { ...page, body: Uint8Array.from({ length }, (_, index) => (index * index) >> 9) };
  const textOf = (pieces) =>
    gunzipSync(Buffer.concat(pieces))
      .toString('latin1')
      .replace(/urn:uuid:.*/, '');
  expect(textOf(await responseRecordInBackground(given)) === textOf(responseRecord(given))).toBe(true);
});
