import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_HEAD_BYTES, ResponseParser } from '../../../src/node/http/response-parser.ts';

/** Feeds `text` in pieces of the given sizes, which repeat, and then closes the connection if that is needed. */
function parse(text, { sizes = [Infinity], method = 'GET' } = {}) {
  const bytes = Buffer.from(text, 'latin1');
  const parser = new ResponseParser(method);
  let body = '';
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length])
    body += parser.feed(bytes.subarray(at, at + sizes[turn % sizes.length])).toString('latin1');
  if (!parser.isDone) parser.end();
  return { ...parser.head, body, isReusable: parser.isReusable };
}

const OK = 'HTTP/1.1 200 OK\r\n';
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const anyBytes = (minLength) =>
  fc.uint8Array({ minLength, maxLength: 60 }).map((bytes) => Buffer.from(bytes).latin1Slice());
const sizes = fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1 });

const responses = fc
  .record({
    fields: fc.array(
      fc.tuple(fc.stringMatching(/^x-[a-z]{1,8}$/), fc.stringMatching(/^(?:[!-~][ -~]*[!-~\xa0-\xff])?$/)),
    ),
    chunks: fc.array(anyBytes(1), { maxLength: 5 }),
    framing: fc.constantFrom('length', 'chunked', 'close'),
    eol: fc.constantFrom('\r\n', '\n'),
    interim: fc.boolean(),
  })
  .map(({ fields: own, chunks, framing, eol, interim }) => {
    const body = chunks.join('');
    const framings = { length: [['content-length', `${body.length}`]], chunked: [['transfer-encoding', 'chunked']] };
    const fields = [...own, ...(framings[framing] ?? [])];
    const lines = fields.map(([name, value]) => `${name.toUpperCase()}: ${value}`);
    const early = interim ? ['HTTP/1.1 103 Early Hints', 'Link: </a.css>', ''] : [];
    const head = [...early, 'HTTP/1.1 200 All right', ...lines, '', ''].join(eol);
    const inChunks = `${chunks.map((chunk) => chunk.length.toString(16) + eol + chunk + eol).join('')}0${eol}`;
    const needed = head + (framing === 'chunked' ? inChunks : body);
    const expected = { status: 200, statusText: 'All right', fields, body, isReusable: framing !== 'close' };
    return {
      text: needed + (framing === 'chunked' ? eol : ''),
      needed: (framing === 'close' ? head : needed).length,
      expected,
    };
  });

test('a response reads the same however its bytes are split', async () => {
  await fc.assert(
    fc.property(responses, sizes, ({ text, expected }, sizes) => {
      expect(parse(text, { sizes })).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a response that is cut short is an error', async () => {
  await fc.assert(
    fc.property(responses, fc.nat(), sizes, ({ text, needed }, cut, sizes) => {
      expect(() => parse(text.slice(0, cut % needed), { sizes })).toThrow('it was closed');
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('a damaged response gives one result, or one error, however it is split', async () => {
  const outcome = (text, sizes) => {
    try {
      return { ...parse(text, { sizes }), isReusable: undefined };
    } catch ({ message }) {
      expect(message).toMatch(/^it was closed|^its answer is not valid HTTP/);
      return message;
    }
  };
  await fc.assert(
    fc.property(responses, fc.nat(), anyBytes(0), sizes, ({ text }, place, noise, sizes) => {
      const damaged = text.slice(0, place % text.length) + noise + text.slice((place % text.length) + 1);
      expect(outcome(damaged, sizes)).toEqual(outcome(damaged));
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test.for([
  ['no reason', 'HTTP/1.1 200\r\n\r\nhi', { status: 200, statusText: '', body: 'hi' }],
  ['blank lines first', `\r\n\r\n${OK}\r\nhi`, { status: 200, body: 'hi' }],
  ['a folded header', `${OK}A: one\r\n\t two\r\n\r\n`, { fields: [['a', 'one two']] }],
  ['lines that are no headers', `${OK}junk\r\nb c: 1\r\n: 2\r\nD : 3\r\n\r\n`, { fields: [['d', '3']] }],
  ['one length twice', `${OK}Content-Length: 2\r\nContent-Length: 2, 2\r\n\r\nhi`, { body: 'hi', isReusable: true }],
  ['an extension and trailers', `${CHUNKED}02 ;a=b\r\nhi\r\n0\r\nA: 1\r\n\r\n`, { body: 'hi', isReusable: true }],
  [
    'chunks and a length',
    `${OK}Content-Length: 1\r\nTransfer-Encoding: Chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n`,
    { body: 'hi', isReusable: false },
  ],
  ['bytes after its end', `${OK}Content-Length: 2\r\n\r\nhi${OK}`, { body: 'hi', isReusable: false }],
  ['a 304 and a length', 'HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n', { body: '', isReusable: true }],
  ['a 205 and no length', 'HTTP/1.1 205 Reset Content\r\n\r\n', { body: '', isReusable: true }],
  ['Connection: close', `${OK}Connection: TE, Close\r\nContent-Length: 0\r\n\r\n`, { isReusable: false }],
  ['HTTP/1.0', 'HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n', { isReusable: false }],
  ['HTTP/1.0 and keep-alive', 'HTTP/1.0 204 OK\r\nConnection: Keep-Alive\r\n\r\n', { isReusable: true }],
])('a response with %s is read', ([, text, expected]) => {
  expect(parse(text)).toMatchObject(expected);
});

test('the answer to HEAD has no body, whatever its length', () => {
  expect(parse(`${OK}Content-Length: 9\r\n\r\n`, { method: 'HEAD' })).toMatchObject({ body: '', isReusable: true });
});

test.for([
  ['it has no status line', 'SSH-2.0-OpenSSH'],
  ['it has no status line', 'HTTP/1.1 OK\r\n'],
  ['its Content-Length is not one number', `${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi`],
  ['its Content-Length is not one number', `${OK}Content-Length: -2\r\n\r\nhi`],
  ['a chunk has no size', `${CHUNKED}hi\r\n`],
  ['a chunk is longer than its size', `${CHUNKED}1\r\nhi\r\n0\r\n\r\n`],
  ['it switches to another protocol', 'HTTP/1.1 101 Switching Protocols\r\n\r\n'],
  ['its headers are over', `${OK}A: ${'a'.repeat(MAX_HEAD_BYTES)}`],
  ['its headers are over', 'HTTP/1.1 100 Continue\r\n\r\n'.repeat(10_000)],
  ['its headers are over', `${CHUNKED}0\r\n${'A: 1\r\n'.repeat(30_000)}`],
])('a response is refused where %s', ([cause, text]) => {
  expect(() => parse(text, { sizes: [1000] })).toThrow(cause);
});

test('the lines of many small chunks do not count as headers', () => {
  expect(parse(`${CHUNKED}${'1\r\na\r\n'.repeat(50_000)}0\r\n\r\n`).body).toHaveLength(50_000);
});
