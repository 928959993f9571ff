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

/** Joined, the pieces are `JSON.stringify(value)`. */
export function* jsonPieces(value: object): Generator<string, void> {
  const marker = crypto.randomUUID();
  const long: string[] = [];
  const outline = JSON.stringify(value, (_, member) => {
    if (!isLongText(member)) return member;
    long.push(member);
    return marker;
  });
  for (const [index, between] of outline.split(marker).entries()) {
    yield between;
    for (const piece of textPieces(long[index] ?? '')) yield JSON.stringify(piece).slice(1, -1);
  }
}
