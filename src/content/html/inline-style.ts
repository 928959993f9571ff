const NOT_DISPLAYED = /(?:^|;)\s*display\s*:\s*none/i;
const INVISIBLE = /(?:^|;)\s*visibility\s*:\s*hidden/i;

/** How a `style` attribute hides its element, if it does. An invisible element keeps its room on the page. */
export function hidingOf(style = ''): 'not displayed' | 'invisible' | undefined {
  if (NOT_DISPLAYED.test(style)) return 'not displayed';
  return INVISIBLE.test(style) ? 'invisible' : undefined;
}
