import { type Element, isElement, lineOf } from '../../html/tree.ts';

const ACCENTS = new Map(
  Object.entries({
    '^': 'hat',
    ˆ: 'hat',
    '¯': 'bar',
    '‾': 'bar',
    '→': 'vec',
    '\u20d7': 'vec',
    '˙': 'dot',
    '~': 'tilde',
    '\u0302': 'hat',
    '\u0303': 'tilde',
    '\u0304': 'bar',
    '\u0305': 'bar',
    '\u0307': 'dot',
    '\u0308': 'ddot',
  }),
);
/** These change what a letter means. */
const FONTS = new Map(
  Object.entries({ 'double-struck': 'mathbb', bold: 'mathbf', script: 'mathcal', fraktur: 'mathfrak' }),
);
const FUNCTION = /^(?:sin|cos|tan|log|ln|exp|lim|max|min|det|sup|inf)$/;

const group = (tex = ''): string => (tex.length === 1 ? tex : `{${tex}}`);
const escapeTex = (text: string): string =>
  text
    .replace(/[\u2061-\u2064]/g, '')
    // TeX sets letters in italics by itself.
    .replace(/[\u{1d434}-\u{1d467}ℎ]/gu, (letter) => letter.normalize('NFKC'))
    .replace(/[{}%#&_$\\]/g, (mark) => (mark === '\\' ? '\\backslash ' : `\\${mark}`));

/** Presentation MathML as TeX. Symbols stay the characters that they are, which KaTeX and MathJax both read. */
export function mathmlToTex(element: Element): string {
  const { name } = element;
  if (name === 'annotation' || name === 'annotation-xml' || name === 'mphantom') return '';
  if (name === 'mspace') return '\\ ';
  if (name === 'mtext' || name === 'ms') return `\\text{${escapeTex(lineOf(element))}}`;
  if (!element.children.some(isElement)) {
    const text = escapeTex(lineOf(element));
    const font = FONTS.get(element.get('mathvariant') ?? '');
    if (font) return `\\${font}{${text}}`;
    if (FUNCTION.test(text)) return `\\${text} `;
    return name === 'mi' && /^\w{2,}$/.test(text) ? `\\mathrm{${text}}` : text;
  }
  const parts = element.children.filter(isElement).map(mathmlToTex);
  const [first = '', second = '', third = ''] = parts;
  const base = /^(?:\\\w+ |\w+)$/.test(first) ? first.trimEnd() : group(first);
  switch (name) {
    case 'mfrac':
      // A binomial coefficient has no bar, and its brackets lie outside.
      if (/^0[a-z]*$/.test(element.get('linethickness') ?? '')) return `{${first} \\atop ${second}}`;
      return `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'mover':
      return ACCENTS.has(second) ? `\\${ACCENTS.get(second)}{${first}}` : `\\overset{${second}}{${first}}`;
    case 'msup':
      return `${base}^${group(second)}`;
    case 'msub':
    case 'munder':
      return `${base}_${group(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${base}_${group(second)}^${group(third)}`;
    case 'mfenced':
      return `${escapeTex(element.get('open') ?? '(')}${parts.join(', ')}${escapeTex(element.get('close') ?? ')')}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    default:
      return parts.join('');
  }
}
