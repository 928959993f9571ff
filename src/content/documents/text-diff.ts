// How the main text of two copies of a page differs, line by line. A paragraph is one line.
import { diffArrays } from 'diff';
import type { MainText } from './main-text.ts';

/** It is stored with its change, and a thousand changes make one answer. */
const MAX_LENGTH = 8000;
/** Bounds the time that it takes. Beyond it, lines are compared without regard to their order. */
const MAX_EDITS = 500;
const LONG_LINE = 1000;

/** A very long paragraph is split into its sentences, so that the place where it differs is not cut off. */
function linesOf({ title, text, fields = {} }: MainText): string[] {
  const lines = text.split('\n').flatMap((line) => (line.length > LONG_LINE ? line.split(/(?<=[.!?] |。)/) : line));
  const selected = Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [...(lines[0]?.trim() === title ? [] : [title]), ...lines, ...selected]
    .map((line) => line.trimEnd())
    .filter(Boolean);
}

function only(lines: readonly string[], others: readonly string[]): string[] {
  const shared = new Set(others);
  return lines.filter((line) => !shared.has(line));
}

export function textDiff(
  before: MainText,
  after: MainText,
): { text: string; added: number; removed: number; isCut: boolean } {
  const [old, current] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, current, { maxEditLength: MAX_EDITS }) ?? [
    { added: false, removed: true, value: only(old, current) },
    { added: true, removed: false, value: only(current, old) },
  ];
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
  const text = lines.join('\n');
  const added = lines.filter((line) => line.startsWith('+')).length;
  return {
    text: text.slice(0, MAX_LENGTH).toWellFormed(),
    added,
    removed: lines.length - added,
    isCut: text.length > MAX_LENGTH,
  };
}
