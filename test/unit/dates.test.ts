import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from '../../src/content/dates.ts';

test.each([
  ['2024', '2024-01-01T00:00Z'],
  ['2024-03', '2024-03-01T00:00Z'],
  ['\n 2024-02-29 ', '2024-02-29T00:00Z'],
  ['2024-03-05+02:00', '2024-03-04T22:00Z'],
  ['2024-03-05T10:20+01:00', '2024-03-05T09:20Z'],
  ['2024-03-05T10:20:30.1234567Z', '2024-03-05T10:20:30.123Z'],
  ['2024-03-05 10:20:30', '2024-03-05T10:20:30Z'],
  ['2024-03-05T10:20:30-0530', '2024-03-05T15:50:30Z'],
  ['20240305T102030Z', '2024-03-05T10:20:30Z'],
  ['Tue, 05 Mar 2024 10:20:30 EST', '2024-03-05T15:20:30Z'],
  ['Di, 5 Mar 24 10:20 CEST', '2024-03-05T08:20Z'],
  ['Tuesday, 05-Mar-99 10:20:30 GMT+2', '1999-03-05T08:20:30Z'],
  ['Di, 05 Mär 2024 10:20:00 +0100', '2024-03-05T09:20Z'],
  ['Вт, 5 марта 2024 10:20 GMT', '2024-03-05T10:20Z'],
  ['terça-feira, 5 de março de 2024', '2024-03-05'],
  ['Tue Mar 5 10:20:30 CET 2024', '2024-03-05T09:20:30Z'],
  ['5 Sept 2024 10:20:30 +0000 (UTC)', '2024-09-05T10:20:30Z'],
  ['March 5, 2024 8:20 PM ET', '2024-03-06T01:20Z'],
  ['July 5, 2024 8:20 PM ET', '2024-07-06T00:20Z'],
  ['March 10, 2024, 1:30 a.m. PT', '2024-03-10T09:30Z'],
  ['March 10, 2024, 3:30 a.m. PT', '2024-03-10T10:30Z'],
  ['Fri, 05 Jul 2024 10:20:30 CT', '2024-07-05T15:20:30Z'],
  ['March 5th, 2024 at 12:20 a.m. PDT', '2024-03-05T07:20Z'],
])('%j is %s', (text, iso) => expect(parseDate(text)).toBe(Date.parse(iso)));

test.each([
  '',
  'page 1',
  '01/02/2024',
  '2023-02-29',
  '2024-13-01',
  '0001-01-01T00:00:00',
  '2024-03-05T25:00Z',
  '5 Foo 2024',
  '5 Mar 2024 10:00 XYZ',
])('%j is no date', (text) => expect(parseDate(text)).toBeNull());

test('ISO and RFC 822 dates make a round trip', async () => {
  const property = fc.property(fc.integer({ min: 0, max: 2 ** 31 - 1 }), (seconds) => {
    const date = new Date(seconds * 1000);
    expect([parseDate(date.toISOString()), parseDate(date.toUTCString())]).toEqual([+date, +date]);
  });
  await fc.assert(property, { seed: 1 });
});
