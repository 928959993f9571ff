// A second opinion on an article's bounds, from Mozilla's Readability. It costs several times all the rest.
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom/worker';
import { closest, type Element, isElement } from '../../html/tree.ts';
import { blocksIn, withAncestors } from '../main/landmarks.ts';
import type { Run } from '../main/runs.ts';
import { dropAll } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { UNREAD } from '../prepare/labels.ts';
import { holdsPanel } from './article.ts';

/** Elements and runs of text in the DOM, which Readability builds up to four times. */
const MAX_NODES = 5000;
/** Readability reads each node's text again for each of its ancestors. */
const MAX_WORK = 3_000_000;
const INDEX = 'data-index';

/** The part of linkedom's nodes that is used here. The project has no DOM types. */
interface DomElement {
  append(node: DomElement | string): void;
  setAttribute(name: string, value: string): void;
  getAttribute(name: string): string | null;
  querySelectorAll(selector: string): DomElement[];
}
interface DomDocument {
  body: DomElement;
  createElement(name: string): DomElement;
}

/** Drops the prose after the start of the story's run, and outside it, that Readability does not take for part of the article either. */
export function dropWhatReadabilityLeaves(region: Element, run: Run): void {
  const chosen = readabilityChoice(region);
  if (!chosen) return;
  const kept = withAncestors([...chosen, ...run.holders]);
  const holders = new Set(run.holders);
  let isPastStart = false;
  const isLeft = (element: Element): boolean => {
    // Readability often misses an introduction.
    isPastStart ||= holders.has(element);
    if (!isPastStart || kept.has(element) || element.prose === 0 || holdsPanel(element)) return false;
    if (element.holds & (Holds.CODE | Holds.TABLE_HEADER | Holds.H1)) return false;
    return !closest(element, (outer) => chosen.has(outer) || holders.has(outer));
  };
  dropAll(blocksIn(region, isLeft));
}

function fitsDom(region: Element): boolean {
  let nodes = 0;
  let work = 0;
  const visit = (element: Element, depth: number): void => {
    nodes += element.children.length;
    work += element.size + element.children.length * depth * depth;
    for (const child of element.children) if (isElement(child) && !(child.labels & UNREAD)) visit(child, depth + 1);
  };
  visit(region, 1);
  return nodes <= MAX_NODES && work <= MAX_WORK;
}

/** The elements that Readability takes for the article. Null if the region is too large for it, or it finds none. */
function readabilityChoice(region: Element): Set<Element> | null {
  if (!fitsDom(region)) return null;
  const { document } = parseHTML('<html><head></head><body></body></html>') as unknown as { document: DomDocument };
  const elements: Element[] = [];
  const copy = (from: Element, to: DomElement): void => {
    for (const child of from.children) {
      if (!isElement(child)) to.append(child);
      else if (!(child.labels & UNREAD)) {
        const node = document.createElement(/^[a-z][a-z\d]*$/.test(child.name) ? child.name : 'div');
        for (const name of ['class', 'id', 'href']) {
          const value = child.get(name);
          if (value) node.setAttribute(name, value.slice(0, 200));
        }
        node.setAttribute(INDEX, String(elements.push(child) - 1));
        to.append(node);
        copy(child, node);
      }
    }
  };
  copy(region, document.body);
  const serializer = (content: unknown): Element[] =>
    (content as DomElement)
      .querySelectorAll(`[${INDEX}]`)
      .flatMap((node) => elements[Number(node.getAttribute(INDEX))] ?? []);
  const options = { disableJSONLD: true, keepClasses: true, charThreshold: 100, serializer };
  const chosen = new Readability(document as ConstructorParameters<typeof Readability>[0], options).parse()?.content;
  return chosen?.length ? new Set(chosen) : null;
}
