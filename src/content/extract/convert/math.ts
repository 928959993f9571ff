// Formulas as TeX, from the forms in which MathML, KaTeX, MathJax and the makers of manuals leave them.
import { collapse, type Element, findFirst, isElement, isFilled, textOf } from '../../html/tree.ts';
import { withoutControls } from './escape.ts';
import { mathmlToTex } from './mathml.ts';

export interface Formula {
  tex: string;
  isDisplayed: boolean;
}

const EQUATION = String.raw`\{(?:equation|align|eqnarray|gather|multline)\*?\}`;
/** The counts keep the search linear. */
const USUAL = String.raw`\\\((?:(?!\\\().){1,2000}?\\\)|\\\[(?:(?!\\\[).){1,4000}?\\\]|\$\$[^$]{1,4000}\$\$|\\begin${EQUATION}(?:(?!\\begin${EQUATION}).){1,4000}?\\end${EQUATION}`;
/** It does not match two prices or two variables of a shell, whose signs touch a word or a space on the wrong side. */
const DOLLARS = String.raw`(?<![\w\\/])\$[^\s$][^$]{0,500}(?<![\s\\])\$(?![\dA-Z])`;
export const TEX_IN_TEXT = { usual: new RegExp(USUAL, 'gs'), dollars: new RegExp(`${USUAL}|${DOLLARS}`, 'gs') };
const STARTS_EQUATION = new RegExp(String.raw`^\\begin${EQUATION}`);
/** An environment that numbers its own lines takes no tag after its end. */
const NUMBERS_ITSELF = /\\tag\b|\\begin\{(?:equation|(?:fl)?align(?:at)?|eqnarray|gather|multline)\*?\}/;
/** R's manuals and Gitea have these classes for nothing else. */
const ONLY_TEX = /^(?:reqn$|language-math(?: |$))/;
const DISPLAYED = /display|formulaDsp|equation/;

/** TeX, with or without the signs around it. */
export function formulaIn(source: string, isDisplayed: boolean): Formula | null {
  // A comment would take in the rest of the formula once it is on one line.
  const text = collapse(withoutControls(source).replace(/(?<!\\)%[^\n%]*\n/g, ' '));
  const sign = /^(?:\\\(|\\\[|\$\$?)/.exec(text)?.[0] ?? '';
  const isEnclosed = sign !== '' && /(?:\\\)|\\\]|\$)$/.test(text.slice(-2));
  const inner = isEnclosed ? text.slice(sign.length, -sign.length).trim() : text;
  // GitHub's Markdown also has the form $`x`$.
  const tex = /^`(.*)`$/.exec(inner)?.[1] ?? /^\{\\(?:display|text)style (.*)\}$/.exec(inner)?.[1]?.trim() ?? inner;
  if (tex === '') return null;
  return { tex, isDisplayed: isDisplayed || sign === '\\[' || sign === '$$' || STARTS_EQUATION.test(tex) };
}

/** What KaTeX and MathJax draw has its symbols in the order of their layout, or as shapes. */
export const isDrawnFormula = ({ name, className }: Element): boolean =>
  name === 'mjx-container' || className === 'katex';

/** Null where the element turns out to hold no formula, and is to be read as text. */
export function formulaOf(element: Element): Formula | null {
  const { name, className } = element;
  if (name === 'script') return formulaIn(textOf(element), DISPLAYED.test(element.get('type') ?? ''));
  const isDisplayed = DISPLAYED.test(className) || name === 'div' || element.get('display') === 'true';
  const math = name === 'math' ? element : findFirst(element, (inner) => inner.name === 'math');
  if (math) {
    const isTex = (inner: Element): boolean => inner.name === 'annotation' && /tex/i.test(inner.get('encoding') ?? '');
    const annotation = findFirst(math, isTex);
    const source = annotation ? textOf(annotation) : (math.get('alttext') ?? mathmlToTex(math));
    return formulaIn(source, isDisplayed || math.get('display') === 'block');
  }
  const stated = element.get('data-latex') ?? element.get('data-tex') ?? element.get('data-math');
  if (stated) return formulaIn(stated, isDisplayed);
  if (name === 'img') return formulaIn(element.get('alt') ?? '', isDisplayed);
  const number = isDisplayed ? findFirst(element, (inner) => inner.className === 'eqno') : undefined;
  if (number) return numberedFormula(element, number);
  const text = textOf(element).trim();
  if (text === '') return formulaIn(findFirst(element, (inner) => inner.name === 'img')?.get('alt') ?? '', isDisplayed);
  if (element.children.some(isElement)) return null;
  const isTex = ONLY_TEX.test(className) || /^(?:\\[([]|\\begin|\$)/.test(text) || /[\\^_]/.test(text);
  return isTex ? formulaIn(text, isDisplayed) : null;
}

/** Sphinx puts an equation's number beside its TeX, or beside its picture. */
function numberedFormula(element: Element, number: Element): Formula | null {
  const [first, ...rest] = (number.parent as Element).children.filter((node) => node !== number && isFilled(node));
  const tag = /^\(([\w.]{1,12})\)/.exec(textOf(number))?.[1];
  if (!tag || first === undefined || rest.length > 0 || number.parent?.size !== element.size) return null;
  const formula = formulaIn(isElement(first) ? (first.get('alt') ?? '') : first, true);
  return formula && !NUMBERS_ITSELF.test(formula.tex) ? { ...formula, tex: `${formula.tex} \\tag{${tag}}` } : null;
}
