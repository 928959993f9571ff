// Lays out a document's pages as they are read. A few are held back, so that a header is known by the pages after it.
import { bareLinks } from '../shared/bare-links.ts';
import type { Meter } from '../shared/meter.ts';
import { Borders } from './layout/borders.ts';
import { withValuesAtLabels } from './layout/field-values.ts';
import { toLines } from './layout/lines.ts';
import { type MarginRow, marginRows } from './layout/margin-rows.ts';
import { withDrawnBullets, withDropCapsJoined } from './layout/ornaments.ts';
import { addBlock } from './layout/outline.ts';
import { type Block, pageBlocks } from './layout/page-blocks.ts';
import type { Surroundings } from './layout/reading-order.ts';
import { type Line, lengthOf } from './layout/run.ts';
import { RunningHeads } from './layout/running-heads.ts';
import { turnStackedGlyphs } from './layout/vertical.ts';
import type { PageText } from './read-page.ts';

const PAGES_HELD = 6;
/** In runs, or in tens of characters. */
const MAX_HELD_SIZE = 10_000;
/** A block takes as much memory as this many characters. */
const BLOCK_CHARACTERS = 40;

/** The text of a page that runs in one direction. */
interface Frame extends Surroundings {
  lines: Line[];
  isAside: boolean;
}

interface HeldPage {
  number: number;
  /** That with the most text comes first. */
  frames: Frame[];
  margins: MarginRow[];
  size: number;
}

export class PageLayouts {
  readonly blocks: Block[] = [];
  /** The addresses that are written out in the text. */
  readonly bareLinks = new Set<string>();
  /** Of the blocks so far. */
  characters = 0;
  /** The number of the last page that is in `blocks`, and how many blocks the first page with text gave. */
  lastPage = 0;
  firstPageBlocks = 0;
  readonly #held: HeldPage[] = [];
  readonly #heads = new RunningHeads();
  readonly #pageCount: number;
  readonly #keepsHeads: boolean;
  readonly #meter: Meter;

  constructor(pageCount: number, keepsHeads: boolean, meter: Meter) {
    this.#pageCount = pageCount;
    this.#keepsHeads = keepsHeads;
    this.#meter = meter;
  }

  add({ runs, drawings, box, glyphs }: PageText, number: number): void {
    turnStackedGlyphs(runs);
    const byAngle = [...Map.groupBy(runs, ({ angle }) => angle)].sort(([, a], [, b]) => lengthOf(b) - lengthOf(a));
    let margins: MarginRow[] | undefined;
    const frames = byAngle.map(([angle, some], index): Frame => {
      const { rules = [], borders = [], dots = [] } = angle === 0 ? drawings : {};
      const whole = withValuesAtLabels(withDropCapsJoined(withDrawnBullets(some, dots)));
      const { lines, isMirrored } = toLines(whole, new Borders(borders));
      const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
      const edges = [box[0] * sin - box[1] * cos, box[2] * sin - box[3] * cos];
      const middle = ((box[0] + box[2]) * cos + (box[1] + box[3]) * sin) / 2;
      margins ??= this.#keepsHeads ? [] : marginRows(lines, Math.min(...edges), Math.max(...edges), number);
      const own = rules.map(({ x, right, y }) => (isMirrored ? { x: -right, right: -x, y } : { x, right, y }));
      return { lines, rules: own, middle: isMirrored ? -middle : middle, isAside: index > 0 || angle % 90 !== 0 };
    });
    this.#heads.count(margins ?? []);
    this.#held.push({ number, frames, margins: margins ?? [], size: runs.length + glyphs / 10 });
    this.#meter.add(2000 + (200 + drawings.dots.length) * runs.length + 5 * glyphs + 30 * drawings.borders.length);
  }

  /** Lays out the next page, if it need wait no longer. */
  layOutNext(isLast: boolean): boolean {
    const isDue = this.#held.length > PAGES_HELD || this.#held.reduce((sum, { size }) => sum + size, 0) > MAX_HELD_SIZE;
    const page = isLast || isDue ? this.#held.shift() : undefined;
    if (!page) return false;
    const unwanted = this.#heads.unwanted(page.margins, page.frames[0]?.lines ?? [], this.#pageCount);
    for (const { lines, isAside, ...around } of page.frames) {
      this.#meter.add(1500 * lines.length + Math.min(lines.length, 500) ** 2);
      for (const block of pageBlocks(
        lines.filter((line) => !unwanted.has(line)),
        around,
      )) {
        this.characters += block.html.length + BLOCK_CHARACTERS;
        this.#meter.add(5 * block.html.length);
        if (block.html.includes('://')) this.#addLinks(block.html);
        addBlock(this.blocks, { ...block, isAside });
      }
    }
    this.lastPage = page.number;
    this.firstPageBlocks ||= this.blocks.length;
    return true;
  }

  #addLinks(html: string): void {
    // The text of a link may show only a part of its address.
    const unlinked = html.replace(/<a [^<>]*>.*?<\/a>|&(?:lt|gt|quot);/gs, ' ');
    for (const link of bareLinks(unlinked.replaceAll('&amp;', '&'))) this.bareLinks.add(link);
  }
}
