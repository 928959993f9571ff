// The operators that place and show text (ISO 32000, 9.3 and 9.4).
import type { Meter } from '../shared/meter.ts';
import { Dict, numberOf, PdfString, type Value } from './file/objects.ts';
import { cleanText, Font, type Glyph, SUPERSCRIPT } from './fonts/font.ts';
import type { HiddenLayers } from './layers.ts';
import { IDENTITY, type Matrix, matrixOf, multiply, translated } from './matrix.ts';
import type { Pen, RunCollector } from './run-collector.ts';

const RAISED_LIFT = 0.35;
const RAISED_SIZE = 0.6;

/** It is keyed by parsed objects, so a font goes when the object store drops its caches. */
const fonts = new WeakMap<Dict, Font>();

export interface GraphicsState {
  matrix: Matrix;
  font?: Font;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  horizontalScale: number;
  leading: number;
  rise: number;
}

/** Marked content may state its text, which then stands for all of its glyphs. */
interface ActualText {
  text: string;
  depth: number;
  start?: { x: number; y: number; pen: Pen };
  width: number;
  /** The text of its last glyph. */
  last?: string;
  /** Whether all of its glyphs are. */
  isRaised: boolean;
}

export class TextOperators {
  /** Whether text was to be shown in a font that is missing from the file. */
  lacksFont = false;
  /** Whether text was left out because its layer is off. */
  hasHiddenText = false;
  readonly #collector: RunCollector;
  readonly #hiddenLayers: HiddenLayers | undefined;
  readonly #meter: Meter;
  #lineMatrix = IDENTITY;
  #textMatrix = IDENTITY;
  #markDepth = 0;
  /** Of the marks that are open around a field's value and around a hidden layer. */
  #fieldDepth: number | undefined;
  #hiddenDepth: number | undefined;
  #actual: ActualText | undefined;

  constructor(collector: RunCollector, hiddenLayers: HiddenLayers | undefined, meter: Meter) {
    this.#hiddenLayers = hiddenLayers;
    this.#collector = collector;
    this.#meter = meter;
  }

  /** Whether what is drawn now lies in a layer that is off. */
  get isHidden(): boolean {
    return this.#hiddenDepth !== undefined;
  }

  get markDepth(): number {
    return this.#markDepth;
  }

  /** Ends the marks that a stream left open, so that they hide or replace nothing after it. */
  endMarksAbove(depth: number): void {
    while (this.#markDepth > depth) this.#endMark();
  }

  /** Any other operator is passed over. */
  apply(operator: string, operands: Value[], state: GraphicsState, resources: Dict | undefined): void {
    const last = operands[operands.length - 1];
    if (operator === 'Tj' || operator === 'TJ') this.#show(Array.isArray(last) ? last : [last], state);
    else if (operator === 'Td' || operator === 'TD') {
      if (operator === 'TD') state.leading = -numberOf(last);
      this.#startLine(translated(this.#lineMatrix, numberOf(operands.at(-2)), numberOf(last)));
    } else if (operator === 'BT' || operator === 'Tm') {
      this.#startLine(matrixOf(operands));
      this.#collector.placeAnew();
    } else if (operator === 'Tf') {
      const font = resources?.dict('Font')?.dict(String(operands.at(-2)));
      if (font && !fonts.has(font)) fonts.set(font, new Font(font, this.#meter));
      state.font = font && fonts.get(font);
      state.fontSize = numberOf(last);
    } else if (operator === 'T*' || operator === "'" || operator === '"') {
      if (operator === '"')
        [state.wordSpacing, state.characterSpacing] = [numberOf(operands[0]), numberOf(operands[1])];
      this.#startLine(translated(this.#lineMatrix, 0, -state.leading));
      this.#show([last], state);
    } else if (operator === 'Tc') state.characterSpacing = numberOf(last);
    else if (operator === 'Tw') state.wordSpacing = numberOf(last);
    else if (operator === 'Tz') state.horizontalScale = numberOf(last) / 100;
    else if (operator === 'TL') state.leading = numberOf(last);
    else if (operator === 'Ts') state.rise = numberOf(last);
    else if (operator === 'BMC' || operator === 'BDC') this.#beginMark(operands[0], last, resources);
    else if (operator === 'EMC') this.#endMark();
  }

  #startLine(matrix: Matrix): void {
    this.#meter.spend(10);
    this.#lineMatrix = matrix;
    this.#textMatrix = matrix;
  }

  #beginMark(tag: Value, properties: Value, resources: Dict | undefined): void {
    this.#markDepth++;
    if (tag === 'OC' && this.#hiddenLayers?.has(resources?.dict('Properties')?.entries.get(String(properties))))
      this.#hiddenDepth ??= this.#markDepth;
    // The value of a field keeps this tag when its form is flattened.
    if (tag === 'Tx') {
      this.#fieldDepth = this.#markDepth;
      this.#collector.startField();
    }
    const text = properties instanceof Dict ? properties.string('ActualText')?.text : undefined;
    if (text === undefined) return;
    this.#meter.spend(300 + 10 * text.length);
    this.#actual ??= { text, depth: this.#markDepth, width: 0, isRaised: true };
  }

  #endMark(): void {
    const actual = this.#actual;
    if (this.#markDepth === this.#hiddenDepth) this.#hiddenDepth = undefined;
    if (this.#markDepth === this.#fieldDepth) {
      this.#fieldDepth = undefined;
      this.#collector.endField();
    }
    if (this.#markDepth-- !== actual?.depth) return;
    const { start, width, last } = actual;
    // A soft hyphen is shown only where its word is broken.
    const text = cleanText(actual.text.replace(last === ' ' ? /\u00ad/g : /\u00ad(?!$)/g, ''));
    this.#actual = undefined;
    if (start && text !== '') this.#add(text, start.x, start.y, width, start.pen, actual.isRaised);
  }

  /** `pieces` are strings, and numbers that move the next glyph back. */
  #show(pieces: Value[], state: GraphicsState): void {
    const { font, fontSize, characterSpacing, wordSpacing, horizontalScale, rise, matrix } = state;
    this.lacksFont ||= !font && pieces.some((piece) => piece instanceof PdfString && piece.bytes.length > 0);
    if (!font) return;
    const { isVertical, scale } = font.codes;
    const [a, b, c, d, x, y] = multiply(translated(this.#textMatrix, 0, rise), matrix);
    // One unit of advance, on the page. Vertical writing is read like text that is turned by a quarter.
    const stepX = isVertical ? -c : a * horizontalScale;
    const stepY = isVertical ? -d : b * horizontalScale;
    const step = Math.hypot(stepX, stepY);
    const angle = (Math.round((Math.atan2(fontSize * stepY, fontSize * stepX) * 36) / Math.PI) * 5 + 360) % 360;
    const size = Math.abs((fontSize * scale * (a * d - b * c)) / Math.hypot(a, b));
    const radians = (angle * Math.PI) / 180;
    const pen: Pen = { style: font.style, size, angle, cos: Math.cos(radians), sin: Math.sin(radians), tracking: 0 };
    const spacing = isVertical ? -characterSpacing : characterSpacing;
    let advance = 0;
    this.#meter.spend(30);
    for (const piece of pieces) {
      if (typeof piece === 'number') advance += ((isVertical ? piece : -piece) / 1000) * fontSize;
      if (!(piece instanceof PdfString)) continue;
      const { bytes } = piece;
      this.#meter.spend(10 + bytes.length * this.#collector.workPerGlyph);
      // Some programs make the space between two words from two letters and a wide spacing.
      pen.tracking = bytes.length > 2 ? Math.max(0, Math.min(spacing * step, size / 2)) : 0;
      for (let at = 0; at < bytes.length; ) {
        const glyph = font.glyphAt(bytes, at);
        const width = glyph.width * fontSize;
        if (glyph.isDoubtful && !this.#actual && !this.isHidden) this.#collector.doubtfulGlyphs++;
        this.#draw(glyph, x + advance * stepX, y + advance * stepY, Math.abs(width * step), pen);
        advance += width + spacing + (glyph.bytes === 1 && bytes[at] === 0x20 ? wordSpacing : 0);
        at += glyph.bytes;
      }
    }
    this.#textMatrix = translated(
      this.#textMatrix,
      isVertical ? 0 : advance * horizontalScale,
      isVertical ? -advance : 0,
    );
  }

  #draw({ text, isRaised }: Glyph, x: number, y: number, width: number, pen: Pen): void {
    const actual = this.#actual;
    if (this.isHidden) this.hasHiddenText = true;
    else if (actual) {
      actual.start ??= { x, y, pen };
      actual.last = text;
      actual.isRaised &&= isRaised;
      actual.width = Math.max(actual.width, (x - actual.start.x) * pen.cos + (y - actual.start.y) * pen.sin + width);
    } else this.#add(text, x, y, width, pen, isRaised);
  }

  /** A raised form is passed on as small text above the baseline, which is how other programs draw it. */
  #add(text: string, x: number, y: number, width: number, pen: Pen, isRaised: boolean): void {
    if (isRaised && !SUPERSCRIPT.test(text)) {
      const { size, sin, cos } = pen;
      const lift = size * RAISED_LIFT;
      this.#collector.add(text, x - lift * sin, y + lift * cos, width, { ...pen, size: size * RAISED_SIZE });
    } else this.#collector.add(text, x, y, width, pen);
  }
}
