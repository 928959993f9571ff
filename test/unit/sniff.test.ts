import { expect, test } from 'vitest';
import { isHtml, mediaTypeOf, sniffType } from '../../src/content/sniff.ts';

const XHTML = '<html lang="en" xmlns="http://www.w3.org/1999/xhtml">';

test.each([
  [' Text/HTML ; charset=utf-8', 'text/html'],
  ['text/plain, text/html; a="b,c/d", */*', 'text/html'],
  [null, null],
  ['', null],
  ['html', null],
  ['unknown/unknown', null],
])('the media type of %s is %s', (header, type) => expect(mediaTypeOf(header)).toBe(type));

test.each([
  [null, '\xef\xbb\xbf\n<!DOCTYPE html>', 'text/html'],
  [null, '<my-app>', 'text/html'],
  [null, '\xff\xfe<\0p\0>\0', 'text/html'],
  [null, '<?xml version="1.0"?><html xmlns="x">', 'text/html'],
  [null, '<?xml version="1.0"?><rss><![CDATA[<html>', 'text/xml'],
  [null, '<urlset>', 'text/xml'],
  [null, '<3 you', 'text/plain'],
  [null, '', 'text/plain'],
  [null, 'a\0b', 'application/octet-stream'],
  ['text/plain', '<html>', 'text/plain'],
  ['application/xml', `<?xml version="1.0"?>\n<!-- <a> -->\n<!DOCTYPE html>\n${XHTML}`, 'application/xhtml+xml'],
  ['text/xml', `<rss><description>${XHTML}`, 'text/xml'],
  ['text/xml', '<html><b>Only data</b></html>', 'text/xml'],
  ['text/html', '%PDF-1.4\n', 'application/pdf'],
  ['text/html', '\x89PNG\r\n\x1a\n', 'image/png'],
  ['text/html', 'RIFF\x01\0\0\0WEBPVP8 ', 'image/webp'],
  ['text/html', '\0\0\0\x18ftypmp42', 'video/mp4'],
  ['text/html', 'ID3\x03\0', 'audio/mpeg'],
  ['text/html', 'wOF2\0\x01', 'font/woff2'],
  ['text/html', 'PK\x03\x04', 'application/zip'],
  ['application/epub+zip', 'PK\x03\x04', 'application/epub+zip'],
  ['text/xml', '\x1f\x8b\x08\0', 'application/gzip'],
  ['text/html', 'BMW <b>cars</b>\0', 'text/html'],
  ['text/html', '\x7fELF\x02\x01\0\0', 'application/octet-stream'],
  ['text/html', '\0<\0p\0>', 'text/html'],
  ['text/html', '<br />\n<b>Notice</b>: no index<br />\n%PDF-1.4\n%\xe2\xe3\xcf\xd3\n', 'application/pdf'],
  ['text/html', '<title>PDF</title><pre>\n%PDF-1.4\n%\xe2\xe3\xcf\xd3\n', 'text/html'],
  ['text/plain', 'A small file looks so:\n%PDF-1.4\n1 0 obj\nstream\n', 'text/plain'],
  ['text/html', '\xef\xbb\xbf\n\xef\xbb\xbf%PDF-1.4\n%\xe2\xe3\xcf\xd3\n', 'application/pdf'],
  ['text/html', 'ID3 tags <p>', 'text/html'],
  ['text/html', 'GIF89a is a format', 'text/html'],
])('case %#: declared as %s', (declared, head, type) =>
  expect(sniffType(declared, Buffer.from(head, 'latin1'))).toBe(type),
);

test('HTML and XHTML are pages', () => {
  expect(['text/html', 'application/xhtml+xml', 'text/xml'].map(isHtml)).toEqual([true, true, false]);
});
