// What the markup itself names as something other than the content, within the region that holds the content.
import {
  closest,
  contains,
  type Element,
  findFirst,
  isElement,
  lineOf,
  named,
  previousElement,
  siblingsOf,
} from '../../html/tree.ts';
import { drop, remove } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import * as Label from '../prepare/labels.ts';
import { isTaskBox } from '../prepare/tasks.ts';
import { MIN_STORY } from './brief.ts';
import { isCard } from './cards.ts';
import {
  best,
  blocksIn,
  elementsOf,
  holdsInput,
  holdsSentence,
  holdsTabs,
  isButton,
  isHeading,
  isLine,
  isParagraph,
  namesOf,
  search,
  total,
  withAncestors,
} from './landmarks.ts';
import { linksToDocument } from './link-targets.ts';
import { PRICE } from './prices.ts';
import { isHeadedAsAppeal } from './requests.ts';
import { isOneOfSeries } from './series.ts';
import { isInSentence } from './site-boilerplate.ts';

/** With more prose, a box may be content under an odd name. */
const MAX_NOTICE_PROSE = 500;
const MIN_BODY_SIZE = 100;
const MAX_BUTTON_SIZE = 100;
/** As in "12 comments". */
const MAX_COUNT_SIZE = 16;
const MAX_FORM_PROSE = 400;
/** These are dropped however much they hold, unless it is most of the page. */
const SECTIONS = Label.RELATED | Label.REVIEWS | Label.FILTERS | Label.COMMENTS;
/** Layouts put these words in the class of the story's own wrapper too. */
const WRAPPERS = Label.SIDEBAR | Label.SHARING | Label.ADVERT;
const MIN_COPY_SIZE = 80;
/** No page says this much twice on purpose. */
const SURE_COPY_SIZE = 2000;
const POSTED = /\b20[0-3]\d\b|\d\d?:\d\d|\b(?:ago|reply|antworten|répondre|responder)\b/i;
const VARIANT = /mobile|desktop|tablet|hidden|hide|-none|clone|duplicate|variant/i;

/** Drops forms to fill in, and whatever has one of the labels `unwanted`. */
export function dropLabelled(region: Element, heading: Element | undefined, unwanted: number): Element[] {
  const titled = withAncestors([heading]);
  const { size, prose } = region;
  const body = best(
    search(region, Holds.BODY, ({ labels }) => (labels & Label.BODY) !== 0),
    (one) => one.size,
  );
  const isBesideBody = (element: Element): boolean => {
    // The form for comments and the writer's biography may both be longer than a brief post.
    const least = element.labels & Label.COMMENTS || /author|\bbio/.test(element.className) ? 0 : MIN_BODY_SIZE;
    return body !== undefined && body.size > least && !(element.holds & Holds.BODY) && !contains(body, element);
  };
  return drop(region, Holds.LABELLED, (element) => {
    const { labels, name, holds } = element;
    const found = labels & unwanted;
    if (!found && name !== 'form' && name !== 'label') return false;
    if (titled.has(element) || holds & Holds.MAIN || isHeading(element) || labels & Label.ADMONITION) return false;
    // Highlighters name the comments in code so too.
    if (
      found === Label.COMMENTS &&
      name === 'span' &&
      !(holds & (Holds.BLOCK | Holds.LINK)) &&
      element.size > MAX_COUNT_SIZE
    )
      return false;
    if (found && isOneOfSeries(element, found)) return false;
    const otherProse = prose - element.prose;
    if (found & Label.COMMENTS && heading && otherProse > 300 && !isInSentence(element)) return true;
    if (holds & (Holds.CODE | Holds.MATH)) return false;
    if (found & Label.RELATED && otherProse > 0 && isListOfPosts(element)) return true;
    // What holds most of the page is its content, unless the markup says that the content is elsewhere.
    const isMost = element.size > size * 0.7 || element.prose > otherProse;
    if (isMost && !isBesideBody(element) && !(otherProse > 1000 && isAmongParagraphs(element))) return false;
    // Where there is no story besides, a sentence that only a word in a class speaks against may be the story.
    const mayWrapStory = otherProse < MIN_STORY && found & WRAPPERS && !(labels & Label.STATED);
    if (mayWrapStory && element.linked * 2 < element.size && !isBesideBody(element) && holdsSentence(element))
      return false;
    if (name === 'form' && isFormToFillIn(element)) return true;
    if (name === 'label')
      return isLabelOfField(element) && isControl(element) && !isAnswer(element) && !namesTab(element);
    // Trix names an attached file in a caption.
    if (name === 'figcaption' && element.linked === element.size && linksToDocument(element)) return false;
    if (found & Label.TOOLTIP && isTooltip(element)) return true;
    if (isInSentence(element)) return false;
    if (found & Label.SIDEBAR)
      return !isSideNote(element) && !(isColumnOfText(element, prose) && !isAmongParagraphs(element));
    if (found === Label.RELATED && isRestOfStory(element)) return false;
    if ((found === Label.RELATED || found === Label.SHARING) && isPlainSection(element)) return false;
    if (found === Label.FILTERS && holdsEntry(element)) return false;
    if (found & SECTIONS || (found & Label.CONTROL && isControl(element))) return true;
    return (found & ~(Label.CONTROL | Label.TOOLTIP)) !== 0 && isNotice(element, found);
  });
}

/** Reference manuals name the text about each member `comment` too, but give it no date and no form to reply in. */
export function hasReadersComments(region: Element): boolean {
  return search(region, Holds.LABELLED, ({ labels }) => (labels & Label.COMMENTS) !== 0).some(
    (element) => element.holds & Holds.FIELD || POSTED.test(lineOf(element)),
  );
}

/** A list may be named for how it is sorted or filtered. Its entries have dates, and its controls have none. */
export function hasSortedEntries(region: Element): boolean {
  return search(region, Holds.LABELLED, ({ labels }) => (labels & Label.FILTERS) !== 0).some(
    (element) => element.holds & Holds.LINK && named(element, 'time').length > 0,
  );
}

/** One on "social responsibility" or "recommended use" has nothing to follow or to click. */
const isPlainSection = (box: Element): boolean =>
  (box.holds & (Holds.HEADING | Holds.LINK | Holds.IMAGE | Holds.BUTTON | Holds.FIELD)) === Holds.HEADING &&
  box.prose > 0;

/** Scripts name a list's entries, or the box around them, after the filter that picks them. */
function holdsEntry(box: Element): boolean {
  const isEntry = (one: Element): boolean => (~one.holds & (Holds.IMAGE | Holds.HEADING)) === 0 && isCard(one);
  return !(box.holds & Holds.FIELD) && (isEntry(box) || blocksIn(box, isEntry).length > 1);
}

/** Whether an element that is named as an advert, a byline, a caption or the like is as small and plain as those are. */
function isNotice({ name, size, prose, holds, parent }: Element, labels: number): boolean {
  if (size === 0 || name === 'td' || name === 'th' || holds & Holds.TABLE_HEADER) return false;
  // The box around a quoted post often has a name, such as "social", that marks boilerplate elsewhere.
  if (holds & Holds.QUOTE && !(labels & Label.DETAILS)) return false;
  // The caption of a table or of code says what it holds, and that of a quotation who said it.
  const beside = name === 'figcaption' ? (parent?.holds ?? 0) : 0;
  if (beside & (Holds.TABLE | Holds.CODE | Holds.QUOTE) && !(beside & Holds.IMAGE)) return false;
  // The box around a picture and its caption, or one about credit of another kind.
  if (labels === Label.CAPTION && holds & (Holds.IMAGE | Holds.LIST)) return false;
  return prose < MAX_NOTICE_PROSE * (labels & (Label.DETAILS | Label.SIGN_UP) ? 2 : 1);
}

const isListOfPosts = (list: Element): boolean =>
  list.name === 'ul' && elementsOf(list).every((item) => item.holds & Holds.LINK && named(item, 'time').length > 0);

/** Teasers have links. "Read more" names a box of them, and also the rest of a story that a button opens. */
function isRestOfStory(box: Element): boolean {
  const { prose, linked, size, holds } = box;
  if (prose === 0 || holds & Holds.HEADING) return false;
  if (linked === 0 && !(holds & Holds.LINK)) return true;
  return /read-?more/i.test(namesOf(box)) && prose > MAX_NOTICE_PROSE && linked * 20 < size;
}

function isFormToFillIn(form: Element): boolean {
  const isTextField = (field: Element): boolean =>
    field.name === 'textarea' ||
    (field.name === 'input' && /^(?:text|email|password|search|tel)$/i.test(field.get('type') ?? 'text'));
  return form.prose < MAX_FORM_PROSE && findFirst(form, isTextField) !== undefined && !PRICE.test(lineOf(form));
}

const isLabelOfField = (label: Element): boolean =>
  (label.has('for') || (label.holds & Holds.FIELD) !== 0) &&
  !elementsOf(label).some((box) => isTaskBox(box) && !box.has('name'));

/** Each such label stands just before its panel. */
function namesTab(label: Element): boolean {
  const { before = [], after = [] } = siblingsOf(label) ?? {};
  const previous = before.filter(isElement).findLast(({ name }) => name !== 'input');
  return after.find(isElement)?.name === 'div' && previous?.name !== 'label' && holdsTabs(label.parent as Element);
}

/** One of the choices under a question, as in a quiz. */
function isAnswer(label: Element): boolean {
  const field = previousElement(label);
  if (label.size === 0 || !(holdsInput(label, 'radio') || field?.get('type') === 'radio')) return false;
  const group = closest(label, ({ name }) => name === 'ul' || name === 'ol' || name === 'fieldset');
  if (!group || group.size > MAX_FORM_PROSE) return false;
  const question = group.name === 'fieldset' ? group.children.find(isElement) : previousElement(group);
  return question !== undefined && question.size <= MAX_FORM_PROSE && lineOf(question).endsWith('?');
}

/** As opposed to a question that opens its answer, or a price to choose. */
function isControl(element: Element): boolean {
  const { size, holds, labels, name } = element;
  if (name === 'button' && isChoiceInHeading(element)) return true;
  if (size > MAX_BUTTON_SIZE || holds & Holds.HEADING || labels & Label.PANEL || name === 'summary') return false;
  if (isClickableBox(element) || namesRow(element) || (name === 'a' && linksToDocument(element))) return false;
  if (closest(element, (outer) => isHeading(outer) || outer.name === 'dt' || outer.name === 'th')) return false;
  if (element.parent && element.parent.labels & Label.PANEL && holdsSentence(element)) return false;
  const text = lineOf(element);
  return !text.endsWith('?') && !PRICE.test(text);
}

/** The name in a row's first cell may be a button that opens the row. */
export function namesRow(button: Element): boolean {
  const cell = closest(button, ({ name }) => name === 'td');
  const others = cell?.size === button.size ? siblingsOf(cell) : null;
  const isFirst = others !== null && !others.before.some(isElement) && others.after.some(isElement);
  return isFirst && !/^copy$/i.test(lineOf(button));
}

/** A card or a list's item may be one button, but it has several lines. */
function isClickableBox(box: Element): boolean {
  if (!isButton(box)) return false;
  const [first, second] = blocksIn(box, isLine).filter(({ size }) => size > 0);
  return second !== undefined || (first?.name === 'p' && first.size < box.size);
}

/** One button in a heading opens its section. Several beside its words are a choice, such as of units. */
function isChoiceInHeading(button: Element): boolean {
  const heading = button.size <= MAX_COUNT_SIZE ? closest(button, isHeading) : undefined;
  if (!heading || heading.size > MAX_BUTTON_SIZE) return false;
  const choices = named(heading, 'button');
  return choices.length > 1 && total(choices, 'size') < heading.size;
}

/** The outer element is the word that is read, and the inner one the card that opens over it. */
function isTooltip(element: Element): boolean {
  const { parent } = element;
  if (element.get('role') === 'tooltip') return true;
  return (
    parent !== null && (parent.labels & Label.TOOLTIP) !== 0 && parent.children[0] !== element && parent.size < 1000
  );
}

function isAmongParagraphs(element: Element): boolean {
  const siblings = siblingsOf(element);
  if (!siblings) return true;
  return [...siblings.before, ...siblings.after].some(isParagraph);
}

/** A layout may name the column of the story after the sidebar beside it. */
const isColumnOfText = ({ labels, prose, linked, size }: Element, allProse: number): boolean =>
  !(labels & Label.STATED) && prose > Math.max(1000, allProse * 0.3) && linked < size * 0.15;

/** An aside that is plain prose and lies among paragraphs is a remark or a footnote. `onebox` is Discourse's link to a source. */
function isSideNote(aside: Element): boolean {
  const { className, name, size, linked, prose, holds, labels } = aside;
  if (/note|quote|onebox/i.test(`${className} ${aside.get('role')}`) && !/pull/i.test(className)) return true;
  // Grid.js calls its table complementary, and draws it within the element that the page gives it.
  const mount = aside.parent?.size === size ? aside.parent : aside;
  const isGrid = name === 'div' && labels & Label.STATED && holds & Holds.TABLE_HEADER && linked < size * 0.2;
  if (isGrid && isAmongParagraphs(mount)) return true;
  if (name !== 'aside' || prose < size * 0.8 || linked > size * 0.2) return false;
  if (holds & (Holds.IMAGE | Holds.FIELD | Holds.BUTTON | Holds.QUOTE)) return false;
  if (holds & Holds.HEADING && (holds & Holds.LINK || isHeadedAsAppeal(aside))) return false;
  return !(labels & (Label.SIGN_UP | Label.ADVERT | Label.DETAILS | Label.RELATED)) && isAmongParagraphs(aside);
}

/** Pages hold some parts twice, for wide and narrow screens or for a carousel that goes round. */
export function dropCopies(region: Element): void {
  const bySize = new Map<number, { element: Element; text?: string }>();
  const isCopy = (element: Element): boolean => {
    if (element.size < MIN_COPY_SIZE || element.name === 'p' || element.holds & Holds.CODE) return false;
    const first = bySize.get(element.size);
    if (!first) bySize.set(element.size, { element });
    if (!first || !mayBeVariants(first.element, element)) return false;
    // A later rule may drop the first.
    if (element.holds & ~first.element.holds & Holds.CERTAIN) return false;
    if (closest(element, (outer) => outer === first.element || outer.name === 'blockquote' || outer.name === 'table'))
      return false;
    first.text ??= lineOf(first.element);
    return first.text === lineOf(element);
  };
  remove(blocksIn(region, isCopy));
}

/** Two questions may have the same answer. */
function followsHeading(element: Element): boolean {
  const previous = previousElement(element);
  return previous !== undefined && isHeading(previous);
}

function mayBeVariants(first: Element, second: Element): boolean {
  const [firstParent, secondParent] = [first.parent, second.parent] as [Element, Element];
  if (first.linked !== second.linked) return false;
  if (firstParent === secondParent) return first.className !== second.className && !followsHeading(second);
  if (firstParent.parent === secondParent.parent) return firstParent.className !== secondParent.className;
  const isNamed = [first, second, firstParent, secondParent].some(({ className }) => VARIANT.test(className));
  return isNamed || first.size >= SURE_COPY_SIZE;
}
