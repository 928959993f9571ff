// The button of a collapsed section is its heading, and the section is content. A menu's button is neither.
import { names } from '../../html/tags.ts';
import { type Element, isElement, siblingsOf } from '../../html/tree.ts';
import { FIELD } from './holds.ts';
import { CONTROL, DIALOG, HIDDEN, PANEL, TOOLTIP } from './labels.ts';
import { targetOf } from './tabs.ts';

/** Alpine's are `@click` and `x-on:click`. */
const TOGGLE_ATTRIBUTES = names('aria-controls aria-expanded data-toggle data-bs-toggle @click x-on:click');

/** As in `toggle('abstract-3')` and `showContent(this, 'c7')`. */
const CALL_WITH_ID = /(?:toggle|show|expand)\w{0,30}\((?:this, ?)?['"]#?([\w.:-]+)['"]/i;

function idInScript(toggle: Element): string | undefined {
  const href = toggle.name === 'a' ? toggle.get('href') : undefined;
  const script = toggle.get('onclick') ?? (href?.startsWith('javascript:') ? href : undefined);
  return script && CALL_WITH_ID.exec(script)?.[1];
}

export const isToggle = (element: Element): boolean =>
  element.attributes.some((name, at) => at % 2 === 0 && TOGGLE_ATTRIBUTES.has(name)) ||
  idInScript(element) !== undefined;

/** `byId` has the elements of the page that have an id. */
export function openSection(toggle: Element, byId: ReadonlyMap<string, Element>): void {
  const popup = toggle.get('aria-haspopup');
  const stated = byId.get(targetOf(toggle)) ?? sectionUnder(toggle);
  const panel = stated ?? sectionOfScript(toggle, byId);
  if (!panel || (popup !== undefined && popup !== 'false') || panel.linked * 2 > panel.size) return;
  panel.labels = (panel.labels & ~HIDDEN) | PANEL;
  // A script's button often says only "show".
  if (stated && (panel.prose > 0 || panel.get('role') === 'region')) toggle.labels = (toggle.labels & ~CONTROL) | PANEL;
}

/** The text that follows a toggle which names no target. */
function sectionUnder(toggle: Element): Element | undefined {
  const next = toggle.size > 0 ? siblingsOf(toggle)?.after.find(isElement) : undefined;
  if (!next || next.prose === 0 || next.holds & FIELD || next.labels & (DIALOG | TOOLTIP)) return undefined;
  const state = next.labels & HIDDEN ? 'false' : 'true';
  return toggle.get('aria-expanded') === state || next.has('x-show') ? next : undefined;
}

/** Scripts show dialogs, forms and spinners too, but a section lies beside its title. */
function sectionOfScript(toggle: Element, byId: ReadonlyMap<string, Element>): Element | undefined {
  const section = toggle.size > 0 ? byId.get(idInScript(toggle) ?? '') : undefined;
  if (!section?.size || section.holds & FIELD || (section.labels & (HIDDEN | DIALOG | TOOLTIP)) !== HIDDEN)
    return undefined;
  return section.parent === toggle.parent || section.parent === toggle.parent?.parent ? section : undefined;
}
