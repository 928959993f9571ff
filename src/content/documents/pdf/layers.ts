// Optional content (ISO 32000, 8.11): layers that are switched off, such as a second language over the first.
import type { Meter } from '../shared/meter.ts';
import { unlessDamaged } from './file/object-store.ts';
import { asDict, type Dict, Ref, type Value } from './file/objects.ts';

const MAX_LAYERS = 10_000;
const MAX_MEMBERS = 20;

/** A viewer switches such a layer on, whatever the list says. */
const isOnForViewing = (layer: Ref): boolean => asDict(layer)?.dict('Usage')?.dict('View')?.name('ViewState') === 'ON';

/** The layers that are off when the file is opened. */
export class HiddenLayers {
  readonly #numbers = new Set<number>();

  constructor(trailer: Dict, meter: Meter) {
    meter.startPart();
    const off = unlessDamaged(() => trailer.dict('Root')?.dict('OCProperties')?.dict('D')?.list('OFF'), meter) ?? [];
    for (const layer of off.slice(0, MAX_LAYERS)) if (layer instanceof Ref) this.#numbers.add(layer.number);
  }

  /** Takes a reference to a layer or to a set of them. A set with a rule of its own counts as shown. */
  has(layer: Value): boolean {
    if (this.#numbers.size === 0) return false;
    const isOff = (each: Value): boolean =>
      each instanceof Ref && this.#numbers.has(each.number) && !isOnForViewing(each);
    if (isOff(layer)) return true;
    const set = asDict(layer);
    const members = set && !set.entries.has('VE') && (set.name('P') ?? 'AnyOn') === 'AnyOn' ? set.list('OCGs') : [];
    return members.length > 0 && members.length <= MAX_MEMBERS && members.every(isOff);
  }
}
