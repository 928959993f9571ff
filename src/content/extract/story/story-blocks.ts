// What the rules for a story's inserts, captions and edges all go by.
import * as Holds from '../prepare/holds.ts';

export const DATA = Holds.CODE | Holds.TABLE | Holds.MATH;
export const TEXT_BLOCK = /^(?:p|ul|ol|li|dl|dt|dd|blockquote|h\d|table|tbody|thead|tr|td|th|details|summary)$/;
export const NUMBERED = /^(?:(?:step|schritt|étape|paso) \d{1,2}\b|\d{1,2}[.)] )/i;
export const MAX_CAPTION_SIZE = 300;
export const MAX_FIGURE_SIZE = 3 * MAX_CAPTION_SIZE;
