import { createHash, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import {
  readResponseRecord,
  responseRecord,
  responseRecordInBackground,
  warcinfoRecord,
} from '../../src/archive/warc.ts';
import { VERSION } from '../../src/platform/version.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

test('warcio reads a pack', async () => {
  const now = Date.UTC(2026, 0, 2);
  const headers = Object.entries({ 'content-type': 'text/html', 'content-encoding': 'gzip', a: 'é', b: '日本' });
  const pages = [Buffer.from('<p>é\r\n\r\nWARC/1.1\r\n'), Buffer.alloc(0), randomBytes(200_000)].map((body, i) => ({
    url: `https://a.test/${i}`,
    fetchedAt: now,
    status: 200,
    statusText: 'OK',
    headers,
    body,
    sha256: sha256(body),
  }));
  const pack = Buffer.concat([warcinfoRecord('a.warc.gz', now), ...pages.flatMap(responseRecord)]);

  const records = [];
  for await (const record of new WARCParser([pack])) records.push({ record, body: await record.readFully(true) });

  const [info, ...responses] = records;
  expect([info.record.warcType, info.record.warcHeader('WARC-Filename')]).toEqual(['warcinfo', 'a.warc.gz']);
  expect(Buffer.from(info.body).toString()).toBe(
    `software: Skein/${VERSION}\r\nformat: WARC File Format 1.1\r\nskein-pack-version: 1\r\n`,
  );
  expect(responses).toHaveLength(pages.length);
  for (const [i, { record, body }] of responses.entries()) {
    expect([record.warcTargetURI, sha256(body)]).toEqual([pages[i].url, pages[i].sha256]);
    expect([record.warcPayloadDigest, Date.parse(record.warcDate)]).toEqual([`sha256:${pages[i].sha256}`, now]);
    expect([record.httpHeaders.statusCode, record.httpHeaders.headers.get('content-type')]).toEqual([200, 'text/html']);
  }
});

test('a body that does not compress is whole when zlib works on its own thread', async () => {
  const body = randomBytes(900_000);
  const page = { url: 'https://a.test/', fetchedAt: 0, status: 200, statusText: 'OK', headers: [], body, sha256: '' };
  const member = Buffer.concat(await responseRecordInBackground(page));
  expect(body.equals(readResponseRecord(member).body)).toBe(true);
});
