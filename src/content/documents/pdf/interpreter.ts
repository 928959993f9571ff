// Runs a page's content streams (ISO 32000, 8). Nothing is drawn: it follows where text, images and rules would go.
import { LimitError, type Meter } from '../shared/meter.ts';
import type { Drawings } from './drawings.ts';
import { isSpace, Lexer } from './file/lexer.ts';
import type { Dict, Value } from './file/objects.ts';
import type { HiddenLayers } from './layers.ts';
import { IDENTITY, type Matrix, matrixOf, multiply } from './matrix.ts';
import type { GraphicsState, TextOperators } from './text-operators.ts';

const MAX_FORM_DEPTH = 20;
const MAX_SAVED_STATES = 1000;

/** It is keyed by parsed objects, so a form's content goes when the object store drops its caches. */
const forms = new WeakMap<Dict, Uint8Array>();

/** The data of an inline image states no length. It ends at the first `EI` that is followed by text. */
function skipInlineImage(lexer: Lexer): void {
  const { bytes } = lexer;
  const isText = (byte: number): boolean => byte < 0x7f && (byte >= 0x20 || (byte > 0 && isSpace(byte)));
  for (lexer.at++; lexer.at < bytes.length; lexer.at++) {
    const { at } = lexer;
    const isEnd = bytes[at] === 0x45 && bytes[at + 1] === 0x49 && isSpace(bytes[at + 2] ?? 0x20);
    if (isEnd && bytes.subarray(at + 2, at + 10).every(isText)) return;
  }
}

export class Interpreter {
  /** Of all images, in square points. */
  imageArea = 0;
  /** Why a form was passed over. */
  failure: unknown;
  readonly #drawings: Drawings;
  readonly #hiddenLayers: HiddenLayers | undefined;
  readonly #text: TextOperators;
  readonly #meter: Meter;
  readonly #openForms = new Set<Dict>();
  #state: GraphicsState = {
    matrix: IDENTITY,
    font: undefined,
    fontSize: 0,
    characterSpacing: 0,
    wordSpacing: 0,
    horizontalScale: 1,
    leading: 0,
    rise: 0,
  };
  #saved: GraphicsState[] = [];

  constructor(text: TextOperators, drawings: Drawings, hiddenLayers: HiddenLayers | undefined, meter: Meter) {
    this.#hiddenLayers = hiddenLayers;
    this.#drawings = drawings;
    this.#text = text;
    this.#meter = meter;
  }

  async run(content: Uint8Array, resources: Dict | undefined): Promise<void> {
    const meter = this.#meter;
    const { markDepth } = this.#text;
    for (const lexer = new Lexer(content); lexer.at < content.length; lexer.weight = 0) {
      const start = lexer.at;
      const operands = lexer.values();
      if (lexer.keyword === 'ID') skipInlineImage(lexer);
      meter.spend(lexer.at - start + lexer.weight / 6);
      if (lexer.keyword !== 'Do') this.#apply(lexer.keyword, operands, resources);
      else if (!this.#text.isHidden) {
        const object = resources?.dict('XObject')?.dict(String(operands[0]));
        if (object?.name('Subtype') === 'Image') this.#noteImage();
        else if (object && !this.#hiddenLayers?.has(object.entries.get('OC'))) await this.runForm(object, resources);
      }
      if (meter.isPauseDue) await meter.pause();
    }
    this.#text.endMarksAbove(markDepth);
  }

  /** With `placement`, the form is placed on the page by that, and not by the state of the content around it. */
  async runForm(form: Dict, resources: Dict | undefined, placement?: Matrix): Promise<void> {
    if (!form.read || this.#openForms.has(form)) return;
    if (this.#openForms.size >= MAX_FORM_DEPTH) throw new LimitError('its forms are nested too deeply');
    this.#meter.spend(100);
    const content = forms.get(form) ?? this.#readForm(form);
    const [state, saved] = [this.#state, this.#saved];
    this.#state = { ...state, matrix: multiply(matrixOf(form.numbers('Matrix', 6)), placement ?? state.matrix) };
    this.#saved = [];
    this.#openForms.add(form);
    await this.run(content, form.dict('Resources') ?? resources);
    this.#openForms.delete(form);
    [this.#state, this.#saved] = [state, saved];
  }

  /** A figure that cannot be read does not end its page. */
  #readForm(form: Dict): Uint8Array {
    try {
      forms.set(form, form.read?.() as Uint8Array);
    } catch (error) {
      this.#meter.spend(1000);
      this.failure ??= error;
    }
    return forms.get(form) ?? new Uint8Array(0);
  }

  #apply(operator: string, operands: Value[], resources: Dict | undefined): void {
    const state = this.#state;
    if (!this.#text.isHidden && this.#drawings.apply(operator, operands, state.matrix)) this.#meter.spend(5);
    else if (operator === 'q') {
      if (this.#saved.length < MAX_SAVED_STATES) this.#saved.push({ ...state });
    } else if (operator === 'Q') this.#state = this.#saved.pop() ?? state;
    else if (operator === 'cm') state.matrix = multiply(matrixOf(operands), state.matrix);
    else if (operator === 'ID') this.#noteImage();
    else this.#text.apply(operator, operands, state, resources);
  }

  #noteImage(): void {
    const [a, b, c, d] = this.#state.matrix;
    this.imageArea += Math.abs(a * d - b * c);
  }
}
