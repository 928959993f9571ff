/** What a font's own encoding says of the codes in a string. */
export interface CodeMap {
  /** The bytes of the code that starts at `at`. */
  codeLength(bytes: Uint8Array, at: number): number;
  /** Empty if it is not known. */
  text(code: number, length: number): string;
  /** Whether `text` only takes the code for a character, where nothing says that it is one. */
  isGuess?(code: number): boolean;
  /** In units of the font's size. */
  width(code: number, length: number, text: string): number;
  /** How far above the baseline the glyph starts, in the same units, if that is known. */
  bottom?(code: number): number | undefined;
  isFixedPitch: boolean;
  isVertical: boolean;
  /** How large the glyphs are at a font size of 1. */
  scale: number;
}

/** Whether all of these widths, of which there must be a few, are the same. */
export function areEqual(widths: readonly number[]): boolean {
  const given = widths.filter((width) => width > 0);
  return given.length >= 4 && given.every((width) => Math.abs(width / (given[0] as number) - 1) < 0.01);
}
