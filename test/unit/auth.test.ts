import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { authError } from '../../src/http/auth.ts';
import { shapeError } from '../../src/http/json-shape.ts';
import { Secrets } from '../../src/runner/download/redact.ts';

const LOCAL = 'http://localhost:8787';
const request = (url: string, headers = {}, token?: string, method = 'GET') =>
  authError({ method, url, headers: new Headers(headers) }, token)?.code ?? 'in';

test.for([
  ['/api/crawls', 'Bearer sesame', 'in'],
  ['/api/crawls', 'bearer  sesame', 'in'],
  ['/api/crawls', 'Bearer sesam', 'unauthorized'],
  ['/api/crawls', 'Bearer sesame2', 'unauthorized'],
  ['/api/crawls', 'sesame', 'unauthorized'],
  ['/api/crawls?token=sesame', '', 'unauthorized'],
  ['/api/health', '', 'in'],
  ['/s/abc', '', 'in'],
  ['/s/../api/crawls', '', 'unauthorized'],
  ['/api/health/more', '', 'unauthorized'],
  ['/a-later-route', '', 'unauthorized'],
])('with a token, %s with "%s" is %s', ([path, authorization, code]) => {
  for (const origin of [LOCAL, 'https://skein.test']) {
    expect(request(origin + path, { authorization }, 'sesame\n')).toBe(code);
  }
});

test('an open path is open only to read', () => {
  expect(request(`${LOCAL}/s/abc`, {}, 'sesame', 'DELETE')).toBe('unauthorized');
});

test.for([
  [LOCAL, {}, 'in'],
  ['http://127.0.0.1:1', { 'cf-connecting-ip': '127.0.0.1' }, 'in'],
  ['http://[::1]:1', { 'sec-fetch-site': 'none' }, 'in'],
  [LOCAL, { origin: LOCAL, 'sec-fetch-site': 'same-origin' }, 'in'],
  [LOCAL, { origin: 'http://localhost:3000' }, 'foreign_page'],
  [LOCAL, { origin: 'null' }, 'foreign_page'],
  [LOCAL, { 'sec-fetch-site': 'cross-site' }, 'foreign_page'],
  [LOCAL, { 'sec-fetch-site': 'same-site' }, 'foreign_page'],
  [LOCAL, { 'x-forwarded-for': '127.0.0.1, 203.0.113.9' }, 'no_token_set'],
  ['https://skein.test', {}, 'no_token_set'],
  ['http://localhost.other.test', {}, 'no_token_set'],
  ['http://127.0.0.1.other.test', {}, 'no_token_set'],
] as const)('with no token, %s with %j is %s', ([origin, headers, code]) => {
  for (const unset of [undefined, '', ' ']) expect(request(`${origin}/api/crawls`, headers, unset)).toBe(code);
});

test('the shape of JSON is judged by its structure, whatever its strings hold', async () => {
  const text = fc.string({ unit: fc.constantFrom('[', ']', '{', '"', '\\', ',') });
  const property = fc.property(text, fc.integer({ min: 1, max: 40 }), (word, depth) => {
    const json = [`[${JSON.stringify(word)},`.repeat(depth), 0, ']'.repeat(depth)].join('');
    expect(shapeError(json) === null).toBe(depth <= 32);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('secrets are covered whole, in parts, escaped and cut off, and ordinary words are not', () => {
  const secrets = new Secrets({
    Authorization: 'Bearer abc/def+123',
    Cookie: 'lang=english; sid=0123456789abcdef',
    'X-Stage': 'production',
    'Accept-Language': 'english',
  });
  expect(secrets.redactText('abc%2Fdef%2B123 production english 01234567')).toBe(
    '*************** ********** english ********',
  );
  expect(secrets.redactContent('production abc/def+123')).toBe('production ***********');
});
