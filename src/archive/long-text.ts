// Text that is so long that a further whole copy of it would not fit an isolate's memory.

const PIECE_LENGTH = 500_000;

export function isLongText(value: unknown): boolean {
  return typeof value === 'string' && value.length > PIECE_LENGTH;
}

/** No piece ends within a surrogate pair. */
export function* textPieces(text: string): Generator<string, void> {
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = at + PIECE_LENGTH + ((text.codePointAt(at + PIECE_LENGTH - 1) ?? 0) > 0xffff ? 1 : 0);
    yield text.slice(at, end);
  }
}

/** The pieces of a long text, or of one that is given as a generator of them. Undefined for any other value. */
export function piecesIfLong(value: unknown): Iterable<string> | undefined {
  if (value instanceof Iterator) return value as Generator<string>;
  return isLongText(value) ? textPieces(value as string) : undefined;
}

/** Joined, the pieces are `JSON.stringify(value)`. */
export function* jsonPieces(value: object): Generator<string, void> {
  const marker = crypto.randomUUID();
  const long: Iterable<string>[] = [];
  const outline = JSON.stringify(value, (_, member) => {
    const pieces = piecesIfLong(member);
    if (!pieces) return member;
    long.push(pieces);
    return marker;
  });
  for (const [index, between] of outline.split(marker).entries()) {
    yield between;
    for (const piece of long[index] ?? []) yield JSON.stringify(piece).slice(1, -1);
  }
}
