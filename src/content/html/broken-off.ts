// PHP prints a fatal error where it occurs and nothing after it, when the status 200 has long been sent.
import { bufferOf } from './charset.ts';

const LAST_LINE = / on line (?:<b>)?\d+(?:<\/b>)?(?:<br ?\/?>)?\s*$/;
const ERROR = /(?:Fatal|Parse) error(?:<\/b>)?: /;
const AFTER_CONTENT = /<\/(?:main|body|html)>|<footer/i;
const LAST_LINE_BYTES = 60;

/** Whether such an error has ended the page before its content did. */
export function isBrokenOff(body: Uint8Array): boolean {
  const bytes = bufferOf(body);
  if (!LAST_LINE.test(bytes.toString('latin1', Math.max(0, bytes.length - LAST_LINE_BYTES)))) return false;
  const raw = bytes.toString('latin1');
  const isStoryClosed = raw.match(/<\/?article\b/gi)?.length === 2 && /<\/article/i.test(raw);
  return ERROR.test(raw) && !AFTER_CONTENT.test(raw) && !isStoryClosed;
}
