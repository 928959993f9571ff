import type { Element } from '../../html/tree.ts';
import { STRUCK } from '../prepare/shown-text.ts';

const BY_TAG = new Map(
  Object.entries({ b: '**', strong: '**', em: '*', i: '*', var: '*', dfn: '*', del: '~~', s: '~~', strike: '~~' }),
);
/** Word writes `mso-bidi-font-weight` too, which browsers ignore. */
const BOLD = /(?<!-)font-weight: ?(?:bold|[6-9]00)/;
const ITALIC = /(?<!-)font-style: ?italic/;
/** Google Docs wraps all that is copied from it in such a `b`. */
const NOT_BOLD = /(?<!-)font-weight: ?(?:normal|400)/;

/** The Markdown around an inline element, if it has any. */
export function emphasisOf(element: Element): string | undefined {
  const { name, className, isPlain } = element;
  const style = isPlain ? undefined : element.get('style');
  if (name !== 'span') return name === 'b' && style && NOT_BOLD.test(style) ? undefined : BY_TAG.get(name);
  if (className.length > 11 && STRUCK.test(className)) return '~~';
  if (style === undefined) return undefined;
  return STRUCK.test(style) ? '~~' : BOLD.test(style) ? '**' : ITALIC.test(style) ? '*' : undefined;
}
