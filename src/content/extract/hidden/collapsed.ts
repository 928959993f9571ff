// Sections that open under their title, where no role or attribute says so.
import { type Element, isElement, lineOf, siblingsOf } from '../../html/tree.ts';
import { isHeading, isSentence, namesOf } from '../main/landmarks.ts';
import * as Holds from '../prepare/holds.ts';
import { CONTROL, HIDDEN, PANEL } from '../prepare/labels.ts';

const MAX_TITLE_SIZE = 150;
const TITLE_CLASS = /title|trigger|toggle|question|expand|collaps/i;
const CLICK_HANDLERS = ['onclick', '@click', 'x-on:click'];

/** Hidden text that lies in an accordion, or follows a heading, a question or a button that opens it. */
export function isCollapsed(element: Element): boolean {
  const { parent, prose, size, holds } = element;
  if (!parent) return false;
  if (holds & Holds.BLOCK && /spoiler|footnote/i.test(`${namesOf(element)} ${parent.className}`)) return true;
  const isShort = prose === 0 && holds & Holds.BLOCK && !(holds & Holds.BUTTON) && isSentence(element);
  if (!(isShort || prose * 2 > size)) return false;
  if ((parent.labels | (parent.parent?.labels ?? 0)) & PANEL) return true;
  const title = titleOf(element);
  if (!title) return false;
  const isQuestion = lineOf(title).endsWith('?');
  if (title.has('aria-expanded') || title.name === 'dt' || (isButton(title) && isQuestion)) return true;
  // A short line after a heading or a question is as often a form's thanks or its error.
  if (isShort || title.name === 'h1') return false;
  return isQuestion || isHeading(title) || isButton(title) || (title.linked === 0 && TITLE_CLASS.test(title.className));
}

/** The button of a collapsed section is its heading. */
export function openSection(section: Element): void {
  const title = titleOf(section);
  section.labels |= PANEL;
  if (title?.name === 'button') title.labels = (title.labels & ~CONTROL) | PANEL;
}

function titleOf(section: Element): Element | undefined {
  const before = siblingsOf(section)?.before.findLast(isElement);
  return before && before.size > 0 && before.size <= MAX_TITLE_SIZE && !(before.labels & HIDDEN) ? before : undefined;
}

const isButton = (element: Element): boolean =>
  element.name === 'button' || CLICK_HANDLERS.some((name) => element.has(name));
