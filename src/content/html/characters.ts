const { charCodeAt } = String.prototype;

/**
 * Like `text.charCodeAt(at)`. V8 has a dozen kinds of string, and a page's texts are of most of them. A loop that has
 * met more than four looks the method up again for each character, and `length` too.
 */
export const codeAt = (text: string, at: number): number => charCodeAt.call(text, at);

export const isCapital = (code: number): boolean => code >= 0x41 && code <= 0x5a;
