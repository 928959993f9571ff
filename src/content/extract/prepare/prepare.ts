// Makes a parsed page what its reader would see: scripts put streamed parts in place, and open tabs and sections.
import { names } from '../../html/tags.ts';
import { type Element, isElement, lineOf, type Node, setChildren } from '../../html/tree.ts';
import type { Document } from '../../html/tree-builder.ts';
import { mayBeClone, removeClones } from './clones.ts';
import { unfenceListing } from './directory-listing.ts';
import { bracketInlineNote, isMarginNote, joinLabel, writeOutPopoverNotes } from './footnotes.ts';
import { mayBeIcon, writeOutCheckbox, writeOutIcons } from './icons.ts';
import { measure } from './measure.ts';
import { writeOutPagedTables } from './paged-tables.ts';
import { RaisedText } from './raised-text.ts';
import { joinSplitText } from './screen-readers.ts';
import { keepLines, strikeText, writeOutAttributes } from './shown-text.ts';
import { isTabRow, nameTabs } from './tabs.ts';
import { type TexSigns, texSignsOf } from './tex-signs.ts';
import { isToggle, openSection } from './toggles.ts';

/** React sends a late part in a hidden element `S:1`, for the place of the template `B:1` or `P:1`. */
const STREAMED_ID = /^(.{0,40})S:([\da-f]+)$/;
const LABELLED_NOTES = names('doc-footnote doc-biblioentry');
const MAX_MOVES = 200;
const MAX_DEPTH = 400;

/** Measures the body too. Says how the TeX in its text is marked. */
export function prepare({ html, body }: Document): { texSigns: TexSigns } {
  const identified: Element[] = [];
  const tabRows: Element[] = [];
  const toggles: Element[] = [];
  const streamed: Element[] = [];
  const clones: Element[] = [];
  const icons: Element[] = [];
  const noteMarks: Element[] = [];
  const replacements = new Map<Element, Node>();
  const scripts: Element[] = [];
  const raised = new RaisedText();
  const visit = (element: Element): void => {
    if (isTabRow(element)) tabRows.push(element);
    if (mayBeClone(element)) clones.push(element);
    if (mayBeIcon(element)) icons.push(element);
    if (element.className.includes('whitespace-pre')) keepLines(element);
    if (element.className.includes('line-through')) strikeText(element);
    if (element.className === 'ltx_note_content') bracketInlineNote(element);
    if (!element.isPlain) {
      if (element.className === 'footnote-ref') noteMarks.push(element);
      const id = element.get('id');
      if (id !== undefined && LABELLED_NOTES.has(element.get('role') ?? '')) joinLabel(element);
      if (id !== undefined) identified.push(element);
      if (element.has('hidden') && STREAMED_ID.test(id ?? '')) streamed.push(element);
      if (element.name === 'input' && element.get('type') === 'checkbox') writeOutCheckbox(element);
      const replacement = writeOutAttributes(element);
      if (replacement !== undefined) replacements.set(element, replacement);
      joinSplitText(element);
      if (isToggle(element)) toggles.push(element);
    }
    if (element.name === 'span') {
      raised.mark(element);
      if (isMarginNote(element)) bracketInlineNote(element);
    }
    if (element.name === 'script') scripts.push(element);
    else if (element.name === 'style') raised.readSheet(element);
    else if (element.name !== 'pre' && element.name !== 'svg' && element.name !== 'a' && element.name !== 'code')
      for (const child of element.children) if (typeof child !== 'string') visit(child);
  };
  visit(html);
  const needsIds = streamed.length + tabRows.length + toggles.length > 0;
  const byId = new Map(needsIds ? identified.map((element) => [element.get('id') as string, element]) : []);
  for (const part of streamed.slice(0, MAX_MOVES)) moveIntoPlace(part, byId);
  for (const part of streamed) part.setAttributes([]);
  removeClones(clones);
  replaceAll(replacements);
  writeOutIcons(icons);
  writeOutPopoverNotes(noteMarks);
  writeOutPagedTables(scripts);
  unfenceListing(body);
  measure(body);
  nameTabs(tabRows, byId);
  for (const toggle of toggles) openSection(toggle, byId);
  return { texSigns: texSignsOf(scripts) };
}

/** One pass over each parent, however many of its children are replaced. */
function replaceAll(replacements: ReadonlyMap<Element, Node>): void {
  const replaced = (child: Node): Node => (isElement(child) ? (replacements.get(child) ?? child) : child);
  for (const parent of new Set(replacements.keys().map(({ parent }) => parent as Element)))
    setChildren(parent, parent.children.map(replaced));
}

const heightOf = ({ children }: Element): number =>
  1 + children.reduce((most, child) => (isElement(child) ? Math.max(most, heightOf(child)) : most), 0);

function moveIntoPlace(part: Element, byId: ReadonlyMap<string, Element>): void {
  const [, prefix, number] = STREAMED_ID.exec(part.get('id') ?? '') ?? [];
  const place = byId.get(`${prefix}B:${number}`) ?? byId.get(`${prefix}P:${number}`);
  if (!place?.parent) return;
  let depth = heightOf(part);
  for (let at: Element | null = place; at; at = at.parent, depth++) if (at === part) return;
  if (depth > MAX_DEPTH) return;
  const { children } = place.parent;
  const next = children.indexOf(place) + 1;
  const replaced = Number(place.get('id') === `${prefix}B:${number}` && isPlaceholder(children[next]));
  setChildren(place.parent, [...children.slice(0, next), ...part.children, ...children.slice(next + replaced)]);
  part.children = [];
}

/** What stood in for a part while it loaded. */
const isPlaceholder = (node: Node | undefined): boolean =>
  node !== undefined && /^.{0,10}loading.{0,30}$/i.test(isElement(node) ? lineOf(node) : node);
