// The kinds of element that an element holds, itself included, as bits. Dropping an element leaves them as they are, so
// later rules still know a box by the form, the picture or the heading that it had.

export const BLOCK = 1 << 0;
export const HEADING = 1 << 1;
export const H1 = 1 << 2;
export const CODE = 1 << 3;
export const TABLE = 1 << 4;
export const TABLE_HEADER = 1 << 5;
export const MATH = 1 << 6;
export const IMAGE = 1 << 7;
export const MAIN = 1 << 8;
export const FIELD = 1 << 9;
export const QUOTE = 1 << 10;
export const PERMALINK = 1 << 11;
/** A link to another page. */
export const LINK = 1 << 12;
/** A link that says that it leads to the previous, next or parent page. */
export const PAGER_LINK = 1 << 13;
export const BUTTON = 1 << 14;
/** Video, sound or a frame. */
export const PLAYER = 1 << 15;
/** An element with a label for which it may be dropped, or a form, a label or a `noscript`. */
export const LABELLED = 1 << 16;
export const LIST = 1 << 17;
/** An element that is named as the body of a story or post. */
export const BODY = 1 << 18;
/** An `svg` element. */
export const DRAWING = 1 << 19;
/** An element with the label `CERTAIN`. */
export const CERTAIN = 1 << 20;
/** A button with words, as opposed to an icon or an arrow. */
export const COMMAND = 1 << 21;
