// Superscripts and subscripts that only a style makes. Without their marks, 2³² would read as 232.
import { createElement, type Element, findFirst, setChildren, soleText } from '../../html/tree.ts';

const RAISED = /vertical-align: ?(sup|sub)/;
const ALL_RAISED = new RegExp(RAISED, 'g');
/** Tailwind's classes, and the plain words. */
const RAISED_CLASS = /(?:^|\s)(?:align-(sup)er|align-(sub)|(sup)erscript|(sub)script)(?:\s|$)/;
const LAST_SELECTORS = /([^{};/]+)\{[^{}]*$/;
const ONE_CLASS = /^\s*(?:span)?\.([\w-]+)\s*$/;
const MAX_RULE_LENGTH = 400;
const MAX_RULES = 200;

const isScript = ({ name }: Element): boolean => name === 'sup' || name === 'sub';

const fillsScript = ({ parent }: Element): boolean => parent !== null && isScript(parent) && soleText(parent) !== '';

/** The style also lines up a label with its icon, and may stand around or within the tag that says the same. */
const mayBeScript = (element: Element): boolean =>
  /^\S+$/.test(soleText(element)) && !findFirst(element, isScript) && !fillsScript(element);

/** Gives the spans of one page their `sup` or `sub`. */
export class RaisedText {
  readonly #byClass = new Map<string, string>();

  /** Word processors export a class for each style of text, in a sheet within the page. */
  readSheet(style: Element): void {
    const sheet = soleText(style);
    for (const { index, 1: tag = '' } of sheet.matchAll(ALL_RAISED).take(MAX_RULES)) {
      const selectors = LAST_SELECTORS.exec(sheet.slice(Math.max(0, index - MAX_RULE_LENGTH), index))?.[1] ?? '';
      for (const name of selectors.split(',').flatMap((one) => ONE_CLASS.exec(one)?.[1] ?? []))
        this.#byClass.set(name, tag);
    }
  }

  mark(span: Element): void {
    const tag = this.#tagOf(span);
    if (tag && mayBeScript(span)) setChildren(span, [createElement(tag, span.children)]);
  }

  #tagOf(span: Element): string | undefined {
    const { className, isPlain } = span;
    const style = isPlain ? undefined : span.get('style');
    if (style?.includes('vertical-align')) return RAISED.exec(style)?.[1];
    const named = className.includes('su') ? RAISED_CLASS.exec(className)?.findLast(Boolean) : undefined;
    if (named || this.#byClass.size === 0) return named;
    return className
      .split(' ')
      .map((name) => this.#byClass.get(name))
      .find(Boolean);
  }
}
