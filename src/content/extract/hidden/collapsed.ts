// Sections that open under their title, where no role or attribute says so.
import { type Element, lineOf, previousElement } from '../../html/tree.ts';
import { isHeading, isProse, isSentence, namesOf } from '../main/landmarks.ts';
import * as Holds from '../prepare/holds.ts';
import { CONTROL, HIDDEN, PANEL } from '../prepare/labels.ts';
import { isMessage } from './messages.ts';
import { isClickable } from './shown.ts';

const MAX_TITLE_SIZE = 150;
const TITLE_CLASS = /title|trigger|toggle|question|expand|collaps/i;
const TOGGLE_CLASS = /accordion|trigger|toggle|expand|collaps/i;
const CALENDAR = /calendar|date-?picker/i;

const isShortAnswer = (element: Element): boolean =>
  element.prose === 0 && (element.holds & (Holds.BLOCK | Holds.BUTTON)) === Holds.BLOCK && isSentence(element);

/** A menu's list is links, and a form's has fields or buttons. */
const isListOrTable = ({ holds, linked, size }: Element): boolean =>
  (holds & (Holds.LIST | Holds.TABLE)) !== 0 && !(holds & Holds.BUTTON) && linked * 4 < size;

/** A hidden table under a plain heading is as often one that a script fills in, or a copy for another screen. */
function isTableUnderToggle(element: Element): boolean {
  if (!(element.holds & Holds.TABLE_HEADER) || !isListOrTable(element) || isMessage(element)) return false;
  const title = titleOf(element);
  if (!title || title.has('aria-haspopup') || CALENDAR.test(namesOf(element))) return false;
  if (title.has('aria-expanded') || title.name === 'dt') return true;
  return title.linked === 0 && (isClickable(title) || TOGGLE_CLASS.test(title.className));
}

export function liesInAccordion(element: Element): boolean {
  const parent = element.parent as Element;
  if (element.holds & Holds.BLOCK && /spoiler|footnote/i.test(`${namesOf(element)} ${parent.className}`)) return true;
  const isInPanel = ((parent.labels | (parent.parent?.labels ?? 0)) & PANEL) !== 0;
  return isInPanel && (isProse(element) || isShortAnswer(element) || (isListOrTable(element) && !isMessage(element)));
}

/** Whether it follows a heading, a question or a button that opens it. */
export function followsTitle(element: Element): boolean {
  if (isTableUnderToggle(element)) return true;
  const title = isProse(element) || isShortAnswer(element) ? titleOf(element) : undefined;
  if (!title) return false;
  const isQuestion = lineOf(title).endsWith('?');
  if (title.has('aria-expanded') || title.name === 'dt' || (isClickable(title) && isQuestion)) return true;
  // A short line after a heading or a question is as often a form's thanks or its error.
  if (!isProse(element) || title.name === 'h1') return false;
  if (isQuestion || isHeading(title)) return true;
  return title.linked === 0 && (isClickable(title) || TITLE_CLASS.test(title.className)) && !isMessage(element);
}

/** The button of a collapsed section is its heading. */
export function expand(section: Element): void {
  const title = titleOf(section);
  section.labels |= PANEL;
  if (title?.name === 'button') title.labels = (title.labels & ~CONTROL) | PANEL;
}

function titleOf(section: Element): Element | undefined {
  const before = previousElement(section);
  return before && before.size > 0 && before.size <= MAX_TITLE_SIZE && !(before.labels & HIDDEN) ? before : undefined;
}
