import type { Metadata } from '../../metadata/metadata.ts';

/** What a reader makes of a file. It is HTML, so that the converter for web pages writes its text and Markdown. */
export interface Reading {
  metadata: Partial<Metadata>;
  /** Whole blocks, such as a paragraph or a list. */
  blocks: string[];
  /** A file that is text or Markdown already gives that form as it is. */
  text?: string;
  markdown?: string;
  /** As they are written, so some may be relative. */
  links: string[];
  /** What is missing from it, for the user. */
  problems: string[];
}

/** A file of which nothing can be read. The message says why, for the user. */
export class UnreadableError extends Error {
  override name = 'UnreadableError';
}

/** What programs put where the author gave no title. */
const PLACEHOLDER =
  /^(?:untitled(?:[ -]?(?:document|\d+))?|(?:word )?document ?\d*|title|no title|unknown|none|anonymous|\(anonymous\)|unspecified|about:blank|powerpoint presentation|slide 1)$/i;
const FILE_NAME =
  /^microsoft (?:word|powerpoint) - |\.(?:docx?|pdf|dvi|tex|indd|qx[dp]|odt|rtf|e?ps|xlsx?|pptx?|html?)$/i;
const MAX_PROPERTY_LENGTH = 500;

/** A title or a name as the file's author wrote it, or null if it says nothing. */
export function shownProperty(value: string | null | undefined): string | null {
  const text = (value ?? '')
    .slice(0, MAX_PROPERTY_LENGTH)
    .toWellFormed()
    .replace(/[\s\p{Cc}\ufeff]+/gu, ' ')
    .trim();
  return /[\p{L}\p{N}]/u.test(text) && !PLACEHOLDER.test(text) ? text : null;
}

/** Like `shownProperty`, for one that a program may have filled in with the name of a file. */
export function propertyOf(value: string | null | undefined): string | null {
  const text = shownProperty(value);
  return text === null || FILE_NAME.test(text) ? null : text;
}
