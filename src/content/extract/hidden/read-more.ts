// The rest of a text, which a button such as "Read more" shows in place.
import {
  closest,
  createElement,
  type Element,
  findFirst,
  isElement,
  lineOf,
  type Node,
  siblingsOf,
} from '../../html/tree.ts';
import { search } from '../main/landmarks.ts';
import { BLOCK, CODE, HEADING, IMAGE, LABELLED, MATH } from '../prepare/holds.ts';
import { BODY, HIDDEN, PANEL, RELATED } from '../prepare/labels.ts';
import { isClickable, isShown, lettersOf, startsLike } from './shown.ts';

const SHOW_MORE =
  /^\P{L}*(?:(?:read|show|see|view|continue) (?:the |\d+ )?(?:more|all|full|rest|reading|transcript|details|answer|solution|spoiler)\b|(?:more|expand|mehr|weiterlesen|aufklappen)\P{L}*$|(?:mehr|alle|alles) (?:anzeigen|lesen)|(?:lire|voir|afficher) (?:la suite|plus|tout)|(?:leer|ler|leia|ver|mostrar) (?:más|mais)|(?:leggi|mostra) (?:tutto|di più|altro)|(?:lees|toon) meer|(?:läs|visa) mer|(?:pokaż|czytaj) więcej|(?:показать|читать) (?:ещ[её]|больше|далее|полностью)|続きを読む|もっと見る|展开|阅读全文|더보기)/iu;
const BUTTON_CLASS = /more|toggle|expand|btn|button/i;
const ELLIPSIS = /^[[(]?(?:…|\.{3})[\])]?$/;
/** With any other label, a later rule may drop the whole text, and its preview would be gone too. */
const OF_WHOLE_TEXT = HIDDEN | PANEL | BODY | RELATED;
const MAX_BUTTON_SIZE = 30;
const MAX_TITLE_SIZE = 50;
const MAX_PREVIEW_LETTERS = 2000;

/**
 * What goes from the page once `rest` is shown: its button, an ellipsis or its preview. Undefined if it is no such rest,
 * and `copy` if it repeats a text that it cannot replace.
 */
export function placeholdersOf(rest: Element): Element[] | 'copy' | undefined {
  const siblings = siblingsOf(rest);
  // A button holds its other wording, "Show less", hidden.
  if (!siblings || (!(rest.holds & BLOCK) && closest(rest, ({ name }) => /^(?:a|button|summary|label)$/.test(name))))
    return undefined;
  const [before, earlier] = siblings.before.filter(isShown).reverse();
  const next = siblings.after.find(isShown);
  const after = next ?? siblingsOf(rest.parent as Element)?.after.find(isShown);
  const endOfBefore = isElement(before) ? before.children.findLast(isShown) : undefined;
  const button = [after, before, endOfBefore].map(buttonIn).find(isElement);
  const ellipsis = isElement(before) && before.size <= 5 && ELLIPSIS.test(lineOf(before)) ? before : undefined;
  const found = [button, ellipsis].filter(isElement);
  const preview = [before, earlier, next].find(
    (node) => node !== undefined && startsLike(rest, node) && !isTitle(node),
  );
  if (preview !== undefined) {
    const isCut = found.length > 0 || endsWithEllipsis(preview);
    return isCut && isWholeOf(rest, preview, button) ? [...found, asElement(preview, rest)] : 'copy';
  }
  const isText = rest.size > MAX_BUTTON_SIZE || rest.name === 'li' || ellipsis !== undefined;
  return found.length > 0 && isText ? found : undefined;
}

/** The button that the node is, or that is all its text. */
function buttonIn(node: Node | undefined): Element | undefined {
  if (!isElement(node) || node.size > MAX_BUTTON_SIZE || !SHOW_MORE.test(lineOf(node))) return undefined;
  const leadsAway = (element: Element): boolean => /^(?!#|javascript:)./i.test(element.get('href') ?? '');
  if (leadsAway(node) || findFirst(node, leadsAway)) return undefined;
  const isControl = (element: Element): boolean =>
    element.size === node.size &&
    (isClickable(element) || /^(?:a|label)$/.test(element.name) || BUTTON_CLASS.test(element.className));
  return findFirst(node, isControl) ?? [node].find(isControl);
}

const endsWithEllipsis = (node: Node): boolean =>
  /…|\.{3}/.test((isElement(node) ? lineOf(node) : node.trim()).slice(-MAX_BUTTON_SIZE));

/** A section often starts with the words of its title. */
const isTitle = (node: Node): boolean =>
  isElement(node) &&
  (node.size <= MAX_TITLE_SIZE || ((node.holds & HEADING) !== 0 && node.prose === 0)) &&
  !endsWithEllipsis(node);

function isWholeOf(rest: Element, preview: Node, button: Element | undefined): boolean {
  // These have no letters to compare.
  if (isElement(preview) && preview.holds & (CODE | IMAGE | MATH)) return false;
  const shown = lettersOf(preview, MAX_PREVIEW_LETTERS, button);
  const whole = lettersOf(rest, MAX_PREVIEW_LETTERS);
  const mayGo = ({ labels, size }: Element): boolean => (labels & ~OF_WHOLE_TEXT) !== 0 && size * 2 > rest.size;
  return (
    !mayGo(rest) && search(rest, LABELLED, mayGo).length === 0 && whole.length > shown.length && whole.startsWith(shown)
  );
}

/** Only elements can be dropped, so a text beside `sibling` is wrapped in one. */
function asElement(node: Node, sibling: Element): Element {
  if (isElement(node)) return node;
  const [wrapper, parent] = [createElement('span', [node]), sibling.parent as Element];
  wrapper.parent = parent;
  parent.children = parent.children.with(parent.children.indexOf(node), wrapper);
  return wrapper;
}
