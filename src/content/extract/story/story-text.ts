// Tells the lines that a story's writer typed from the captions, labels and widgets around them.
import { type Element, lineOf } from '../../html/tree.ts';
import { elementsOf, isLine, isPlainSentence } from '../main/landmarks.ts';
import { lookOf, type Run } from '../main/runs.ts';
import { MAX_CAPTION_SIZE } from './story-blocks.ts';

/** WordPress gives a paragraph its size, colour and alignment in these. */
const ONLY_STYLED = /^(?:(?:has-\S+|wp-block-paragraph)(?: |$))*$/;
const CREDIT = /^(?:photo|foto|image|picture|bild)\S* ?(?:by |von |:)|©/i;
const MIN_PARAGRAPHS = 2;

export class StoryText {
  readonly #looks: Set<string>;

  constructor({ holders }: Run) {
    const isClassed = (line: Element): boolean => line.name === 'div' && line.className !== '' && line.prose > 0;
    const byLook = [...Map.groupBy(holders.flatMap(elementsOf).filter(isClassed).filter(isLine), lookOf)];
    this.#looks = new Set(byLook.flatMap(([look, { length }]) => (length >= MIN_PARAGRAPHS ? look : [])));
  }

  /** Some editors write each paragraph as a `div` with one class, which the story's long ones show. */
  isDivParagraph(line: Element): boolean {
    return this.#looks.size > 0 && line.name === 'div' && this.#looks.has(lookOf(line)) && isLine(line);
  }

  /** A sentence that is set like the rest of the story. */
  isSentence(line: Element): boolean {
    const { className, size } = line;
    const isAlike = (ONLY_STYLED.test(className) && isPlainSentence(line)) || (size > 0 && this.isDivParagraph(line));
    return isAlike && !(className !== '' && size < MAX_CAPTION_SIZE && CREDIT.test(lineOf(line)));
  }
}
