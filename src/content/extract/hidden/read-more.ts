// The rest of a text, which a button such as "Read more" shows in place.
import { closest, type Element, findFirst, isElement, lineOf, type Node, siblingsOf } from '../../html/tree.ts';
import { BLOCK } from '../prepare/holds.ts';
import { isShown, startAlike } from './shown.ts';

const SHOW_MORE =
  /^\P{L}*(?:(?:read|show|see|view|continue) (?:the |\d+ )?(?:more|all|full|rest|reading|transcript|details|answer|solution|spoiler)\b|(?:more|expand|mehr|weiterlesen|aufklappen)\P{L}*$|(?:mehr|alle|alles) (?:anzeigen|lesen)|(?:lire|voir|afficher) (?:la suite|plus|tout)|(?:leer|ler|leia|ver|mostrar) (?:más|mais)|(?:leggi|mostra) (?:tutto|di più|altro)|(?:lees|toon) meer|(?:läs|visa) mer|(?:pokaż|czytaj) więcej|(?:показать|читать) (?:ещ[её]|больше|далее|полностью)|続きを読む|もっと見る|展开|阅读全文|더보기)/iu;
const ELLIPSIS = /^[[(]?(?:…|\.{3})[\])]?$/;
const MAX_BUTTON_SIZE = 30;

const leadsAway = (element: Element): boolean => /^(?!#|javascript:)./i.test(element.get('href') ?? '');

/** What goes from the page once `rest` is shown: its button, an ellipsis or its preview. Null if it is no such rest. */
export function placeholdersOf(rest: Element): Element[] | null {
  const siblings = siblingsOf(rest);
  // A button holds its other wording, "Show less", hidden.
  if (!siblings || (!(rest.holds & BLOCK) && closest(rest, ({ name }) => /^(?:a|button|summary|label)$/.test(name))))
    return null;
  const [earlier, before] = [undefined, undefined, ...siblings.before.filter(isShown)].slice(-2);
  const after = siblings.after.find(isShown) ?? siblingsOf(rest.parent as Element)?.after.find(isShown);
  const endOfBefore = isElement(before) ? before.children.findLast(isShown) : undefined;
  const button = [after, before, endOfBefore].find(isButton);
  const preview = [before, earlier].filter(isElement).find((other) => isPreviewOf(other, rest));
  const ellipsis = isElement(before) && before.size <= 5 && ELLIPSIS.test(lineOf(before)) ? before : undefined;
  const found = [button, preview, ellipsis].filter(isElement);
  return found.length > 0 && (rest.size > MAX_BUTTON_SIZE || rest.holds & BLOCK || ellipsis) ? found : null;
}

function isButton(node: Node | undefined): boolean {
  if (!isElement(node) || node.size > MAX_BUTTON_SIZE || leadsAway(node) || findFirst(node, leadsAway)) return false;
  return SHOW_MORE.test(lineOf(node));
}

const isPreviewOf = (preview: Element, whole: Element): boolean =>
  preview.size < whole.size && startAlike(preview, whole) && /…|\.{3}/.test(lineOf(preview).slice(-MAX_BUTTON_SIZE));
