// Which signs enclose the TeX in a page's text, going by the scripts that would set it.
import { type Element, soleText } from '../../html/tree.ts';

/** `usual` are `\(…\)`, `\[…\]`, `$$…$$` and the environments of equations. `dollars` adds `$…$`. */
export type TexSigns = 'none' | 'usual' | 'dollars';

const SETS_TEX = /mathjax|katex/i;
/** The options of MathJax and of KaTeX that name `$` as a sign. */
const NAMES_DOLLAR = /(?:inlineMath[^;]{0,60}?|left['"]?: ?)['"]\$['"]/;
const MAX_OPTIONS_LENGTH = 5000;

export function texSignsOf(scripts: Element[]): TexSigns {
  if (!scripts.some((script) => SETS_TEX.test(script.get('src') ?? soleText(script).slice(0, 300)))) return 'none';
  const codes = scripts.map((script) => script.get('onload') ?? soleText(script).slice(0, MAX_OPTIONS_LENGTH));
  return codes.some((code) => NAMES_DOLLAR.test(code)) ? 'dollars' : 'usual';
}
