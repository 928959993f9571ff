// Tabs are shown one at a time, with their names in a row above. In a text, each name goes before its own panel.
import { BLOCK, HEADING } from '../../html/tags.ts';
import {
  contains,
  createElement,
  type Element,
  findAll,
  isElement,
  lineOf,
  prepend,
  siblingsOf,
} from '../../html/tree.ts';
import { HIDDEN, PANEL, UNREAD } from './labels.ts';

/** The rows of names that common libraries and generators write with no role. */
const ROW_CLASS =
  /(?:^|\s)(?:nav-tabs|nav-pills|tabbed-labels|panel-tabset-tabby|w-tab-menu|uk-tab|tabular|(?:\w+-)?tabs__list|rp-tabs__label|tabs)(?:\s|$)/;
const MAX_NAME_SIZE = 100;
const MAX_ROWS = 500;
/** How far above its row a group of tabs may start. */
const MAX_WRAPPERS = 4;

function isNamedAsRow(element: Element): boolean {
  const { className, children } = element;
  // Panels have this class too.
  if (className === 'tab') return children.filter((child) => isElement(child) && child.name === 'button').length > 1;
  return (className.length >= 4 && ROW_CLASS.test(className)) || element.has('uk-tab');
}

export const isTabRow = (element: Element): boolean =>
  element.get('role') === 'tablist' || ((element.flags & BLOCK) !== 0 && isNamedAsRow(element));

/** Rspress ties a tab to its panel only by their number. */
const isOfRspress = (element: Element): boolean => element.has('data-index') && element.className.startsWith('rp-tabs');

const isName = (element: Element): boolean =>
  element.get('role') === 'tab' || /^(?:label|button|a)$/.test(element.name) || isOfRspress(element);

/** `byId` has the elements of the page that have an id. */
export function nameTabs(rows: Element[], byId: ReadonlyMap<string, Element>): void {
  for (const row of rows.slice(0, MAX_ROWS)) {
    if (row.size > MAX_NAME_SIZE * 20) continue;
    const tabs = findAll(row, isName, false).filter(({ size }) => size > 0 && size <= MAX_NAME_SIZE);
    const panels = panelsOf(row, tabs, byId);
    const found = panels.filter(Boolean);
    if (new Set(found).size !== found.length) continue;
    tabs.forEach((tab, index) => {
      const panel = panels[index];
      if (!panel) return;
      prepend(panel, createElement('p', [createElement('b', [nameOf(tab)])]));
      panel.labels = (panel.labels & ~HIDDEN) | PANEL;
      tab.labels |= UNREAD;
    });
  }
}

/** In the order of their tabs. */
function panelsOf(row: Element, tabs: Element[], byId: ReadonlyMap<string, Element>): (Element | undefined)[] {
  const stated = tabs.map((tab) => byId.get(targetOf(tab)));
  if (stated.every(Boolean)) return stated;
  const following = panelsAfter(row, tabs);
  const keys = tabs.map(bareTargetOf);
  const keyed = keys.map((key) => following.find((panel) => panel.get('data-tab') === key || panel.get('id') === key));
  if (following.length > 0) return keyed.every(Boolean) ? keyed : following;
  const named = keys.map((key) => byId.get(key));
  // A heading or the tab itself may have that id as well.
  if (named.every((panel) => panel && panel.flags & BLOCK && !(panel.flags & HEADING) && !contains(row, panel)))
    return named;
  // Some libraries draw only the panel of the chosen tab.
  return row.get('role') === 'tablist' ? stated : [];
}

/** A tab may hold its name twice, once in bold and unseen, so that its width stays the same. */
function nameOf(tab: Element): string {
  const [first, second, ...rest] = tab.children.filter(isElement).map(lineOf);
  return first && first === second && rest.length === 0 ? first : lineOf(tab);
}

/** Tabs that need no script may each be a radio button, its label and its panel, and so are in order already. */
export function namesNextPanel(label: Element): boolean {
  const { before = [], after = [] } = siblingsOf(label) ?? {};
  const [panel, next] = after.filter(isElement);
  if (before.findLast(isElement)?.get('type') !== 'radio' || (next && next.name !== 'input')) return false;
  return panel !== undefined && /tab(?:bed)?[-_]*(?:content|panel?)/.test(panel.className);
}

export function targetOf(control: Element): string {
  const target = control.get('data-bs-target') ?? control.get('data-target') ?? control.get('href');
  return control.get('aria-controls') ?? (target?.[0] === '#' ? target.slice(1) : '');
}

/** A site's own script may take the id from the tab or from its item, without a `#`. */
const bareTargetOf = (tab: Element): string =>
  tab.get('data-tab') ?? tab.get('data-target') ?? tab.parent?.get('data-tab') ?? tab.parent?.get('data-target') ?? '';

/** The panels in the order of their tabs, where no attribute ties them together. */
function panelsAfter(row: Element, tabs: Element[]): Element[] {
  let from = row;
  for (let step = 0; step < MAX_WRAPPERS && from.parent; step++, from = from.parent) {
    const at = from.parent.children.indexOf(from);
    const later = from.parent.children.slice(at + 1, at + 2 * tabs.length + 3).filter(isElement);
    const [first] = later;
    if (!first) continue;
    const inner = first.children.slice(0, 2 * tabs.length + 3).filter(isElement);
    const isPanel = (one: Element): boolean => (one.labels & PANEL) !== 0 || one.has('data-tab') || isOfRspress(one);
    const marked = [later, inner].map((group) => group.filter(isPanel));
    const found = marked.find((group) => group.length >= tabs.length);
    if (found) return found.slice(0, tabs.length);
    const holdsPanels = tabs.every(({ name }) => name === 'label') || first.className.includes('uk-switcher');
    return holdsPanels && inner.length === tabs.length ? inner : [];
  }
  return [];
}
