// The paths of a page that say something of its text: a table's lines, and bullets that are drawn as shapes.
import { numberOf, type Value } from './file/objects.ts';
import type { Border, Dot, Rule } from './layout/run.ts';
import type { Matrix } from './matrix.ts';

const MAX_RULES = 1000;
const MAX_BORDERS = 4000;
const MAX_DOTS = 300;
/** In points. A wider rectangle that is filled is a background. */
const MAX_LINE_WIDTH = 2.5;
const MAX_DOT_SIZE = 9;
const OPERATORS = new Set('m l c re S s B B* b b* f F f* n'.split(' '));
const NO_BOUNDS = { x: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };

export class Drawings {
  curves = 0;
  readonly rules: Rule[] = [];
  readonly borders: Border[] = [];
  readonly dots: Dot[] = [];
  /** Of the open path: its last point, its bounds and its vertical edges. */
  #x = 0;
  #y = 0;
  #bounds = { ...NO_BOUNDS };
  #edges: Border[] = [];

  /** False for an operator that has nothing to do with paths. */
  apply(operator: string, operands: Value[], matrix: Matrix): boolean {
    if (!OPERATORS.has(operator)) return false;
    const [x, y] = [numberOf(operands.at(-2)), numberOf(operands.at(-1))];
    if (operator === 're') {
      const [left, bottom] = [numberOf(operands[0]), numberOf(operands[1])];
      this.#moveTo(matrix, left, bottom, 'm');
      this.#moveTo(matrix, left + x, bottom, 'l');
      this.#moveTo(matrix, left + x, bottom + y, 'side');
      this.#moveTo(matrix, left, bottom + y, 'side');
      this.#moveTo(matrix, left, bottom, 'side');
    } else if (operator === 'm' || operator === 'l' || operator === 'c') this.#moveTo(matrix, x, y, operator);
    else this.#endPath(operator);
    if (operator === 'c') this.curves++;
    return true;
  }

  /** A rectangle counts as one rule, so its further sides give only borders. */
  #moveTo([a, b, c, d, e, f]: Matrix, toX: number, toY: number, kind: 'm' | 'l' | 'c' | 'side'): void {
    const [x, y, bounds] = [toX * a + toY * c + e, -(toX * b + toY * d + f), this.#bounds];
    const [width, height] = [Math.abs(x - this.#x), Math.abs(y - this.#y)];
    if (kind === 'l' && height < 1 && width > 20 && this.rules.length < MAX_RULES)
      this.rules.push({ x: Math.min(x, this.#x), right: Math.max(x, this.#x), y });
    if (kind !== 'm' && kind !== 'c' && width < 1 && height > MAX_LINE_WIDTH && this.#edges.length < MAX_BORDERS)
      this.#edges.push({ x, top: Math.min(y, this.#y), bottom: Math.max(y, this.#y) });
    bounds.x = Math.min(bounds.x, x);
    bounds.right = Math.max(bounds.right, x);
    bounds.top = Math.min(bounds.top, y);
    bounds.bottom = Math.max(bounds.bottom, y);
    this.#x = x;
    this.#y = y;
  }

  #endPath(operator: string): void {
    const { x, right, top, bottom } = this.#bounds;
    const [width, isStroked] = [right - x, /^[sb]/i.test(operator)];
    if (operator !== 'n') {
      if ((isStroked || width < MAX_LINE_WIDTH) && this.borders.length < MAX_BORDERS) this.borders.push(...this.#edges);
      const isDot = width > 1 && width < MAX_DOT_SIZE && Math.abs(bottom - top - width) < width / 5;
      if (isDot && this.dots.length < MAX_DOTS) this.dots.push({ x, right, y: (top + bottom) / 2 });
    }
    this.#bounds = { ...NO_BOUNDS };
    this.#edges = [];
  }
}
