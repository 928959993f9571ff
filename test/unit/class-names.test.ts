import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelsOfNames } from '../../src/content/extract/prepare/class-names.ts';
import { ADVERT, BODY, HIDDEN, NAVIGATION, PANEL, SHARING, SIDEBAR } from '../../src/content/extract/prepare/labels.ts';
import { Trie } from '../../src/content/extract/prepare/trie.ts';

test.each([
  ['top-nav', NAVIGATION],
  ['TOPNav', NAVIGATION],
  ['\tcol\nSidebar  shareIcons ', SIDEBAR | SHARING],
  ['entry-content', BODY],
  ['c-entry__content', BODY],
  ['navy-blue', 0],
  ['has-sidebar', 0],
  ['anchorTargetStickyNavbar', 0],
  ['sidebar post status-publish product_cat-social', SIDEBAR],
  ['md:sidebar w-[--nav-width]', 0],
  ['print:hidden', ADVERT],
  ['SR-only', HIDDEN],
  ['hidden md:block', 0],
  ['ad728', ADVERT],
  ['elementor-element-ad44488', 0],
  ['Accordion_item__adF2E', PANEL],
  ['Text_wrapper__Ad7Wx', 0],
  ['', 0],
])('the classes %j', (list, labels) => {
  expect(labelsOfNames(list)).toBe(labels);
});

test('no identifier of seven hexadecimal digits is read as a word', async () => {
  const digits = fc.string({ unit: fc.constantFrom(...'0123456789ad'), minLength: 5, maxLength: 5 });
  const property = fc.property(digits, fc.nat(5), (rest, at) => {
    expect(labelsOfNames(`element-${rest.slice(0, at)}ad${rest.slice(at)}`)).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a trie finds what a map finds, in either case and in two steps', async () => {
  const key = fc.string({ unit: fc.constantFrom(...'ab-'), minLength: 1, maxLength: 4 });
  const text = fc.string({ unit: fc.constantFrom(...'abAB-é'), maxLength: 4 });
  const entries = fc.uniqueArray(fc.tuple(key, fc.integer({ min: 1, max: 99 })), { selector: ([name]) => name });
  const property = fc.property(entries, text, fc.nat(4), (all, wanted, cut) => {
    const [within, middle] = [`a${wanted}b`, 1 + Math.min(cut, wanted.length)];
    const found = new Trie(all).after(within, 1, middle)?.after(within, middle, 1 + wanted.length);
    expect(found?.bits ?? 0).toBe(new Map(all).get(wanted.toLowerCase()) ?? 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
