// The button of a collapsed section is its heading, and the section is content. A menu's button is neither.
import { names } from '../../html/tags.ts';
import { type Element, isElement, siblingsOf } from '../../html/tree.ts';
import { FIELD } from './holds.ts';
import { CONTROL, DIALOG, HIDDEN, PANEL, TOOLTIP } from './labels.ts';
import { targetOf } from './tabs.ts';

/** Alpine's are `@click` and `x-on:click`. */
const TOGGLE_ATTRIBUTES = names('aria-controls aria-expanded data-toggle data-bs-toggle @click x-on:click');

export const isToggle = ({ attributes }: Element): boolean =>
  attributes.some((name, at) => at % 2 === 0 && TOGGLE_ATTRIBUTES.has(name));

/** `byId` has the elements of the page that have an id. */
export function openSection(toggle: Element, byId: ReadonlyMap<string, Element>): void {
  const popup = toggle.get('aria-haspopup');
  const panel = byId.get(targetOf(toggle)) ?? sectionUnder(toggle);
  if (!panel || (popup !== undefined && popup !== 'false') || panel.linked * 2 > panel.size) return;
  panel.labels = (panel.labels & ~HIDDEN) | PANEL;
  if (panel.prose > 0 || panel.get('role') === 'region') toggle.labels = (toggle.labels & ~CONTROL) | PANEL;
}

/** The text that follows a toggle which names no target. */
function sectionUnder(toggle: Element): Element | undefined {
  const next = toggle.size > 0 ? siblingsOf(toggle)?.after.find(isElement) : undefined;
  if (!next || next.prose === 0 || next.holds & FIELD || next.labels & (DIALOG | TOOLTIP)) return undefined;
  const state = next.labels & HIDDEN ? 'false' : 'true';
  return toggle.get('aria-expanded') === state || next.has('x-show') ? next : undefined;
}
