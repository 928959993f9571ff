// One page of a PDF: its text as runs, its links, and what kept it from being read whole.
import { LimitError, type Meter } from '../shared/meter.ts';
import { appearanceOf, hrefOf, placementOf, showsText, showValue } from './annotations.ts';
import { Drawings } from './drawings.ts';
import { asDict, type Dict, type Value } from './file/objects.ts';
import { holderOf } from './file/pdf-file.ts';
import { Interpreter } from './interpreter.ts';
import type { HiddenLayers } from './layers.ts';
import type { Run } from './layout/run.ts';
import { rectangleOf } from './matrix.ts';
import { type LinkArea, type Rectangle, RunCollector } from './run-collector.ts';
import { TextOperators } from './text-operators.ts';

const LETTER: Rectangle = [0, 0, 612, 792];
const MAX_ANNOTATIONS = 5000;
/** Further links of a page are followed, but are not shown on their words. */
const MAX_SHOWN_LINKS = 500;
/** A scan may carry a page number as text, and a stamp of any length in its margins. */
const FEW_GLYPHS = 30;
/** Letters that were turned into outlines take about ten curves each. */
const MANY_CURVES = 2000;

export type PageFault = 'damaged' | 'too-large' | 'picture';

export interface PageText {
  runs: Run[];
  drawings: Drawings;
  box: Rectangle;
  links: string[];
  glyphs: number;
  unknownGlyphs: number;
  doubtfulGlyphs: number;
  fault?: PageFault;
}

function boxOf(page: Dict): Rectangle {
  const boxes = ['CropBox', 'MediaBox'].map((key) => rectangleOf(holderOf(page, key)?.numbers(key, 4) ?? []));
  return boxes.find(([left, bottom, right, top]) => right > left && top > bottom) ?? LETTER;
}

/** The streams are one content, and may be cut between any two of its tokens. */
function contentOf(page: Dict, meter: Meter): { content: Uint8Array; isWhole: boolean } {
  const streams = page.list('Contents').map((stream) => asDict(stream)?.read?.());
  const isWhole = !streams.includes(undefined) && (page.get('Contents') !== undefined || !page.entries.get('Contents'));
  const parts = streams.filter((bytes) => bytes !== undefined);
  if (parts.length === 1) return { content: parts[0] as Uint8Array, isWhole };
  meter.hold(parts.reduce((sum, { length }) => sum + length + 100, 0));
  return { content: Buffer.concat(parts.flatMap((bytes) => [bytes, Uint8Array.of(0x0a)])), isWhole };
}

/** Never throws. A page that fails half-way gives the text that came before. */
export async function readPage(
  reference: Value,
  hiddenLayers: HiddenLayers | undefined,
  meter: Meter,
  isCover = false,
): Promise<PageText> {
  const areas: LinkArea[] = [];
  const links: string[] = [];
  let box = LETTER;
  let collector: RunCollector | undefined;
  const drawings = new Drawings();
  let fault: PageFault | undefined;
  try {
    const page = asDict(reference);
    if (!page) throw new Error('the page is missing');
    box = boxOf(page);
    const annotations = page
      .list('Annots')
      .slice(0, MAX_ANNOTATIONS)
      .flatMap((each) => asDict(each) ?? []);
    for (const annotation of annotations) {
      const href = hrefOf(annotation);
      meter.spend(200 + 10 * (href?.length ?? 0));
      meter.hold(2 * (href?.length ?? 0));
      if (href && links.push(href) <= MAX_SHOWN_LINKS)
        areas.push({ area: rectangleOf(annotation.numbers('Rect', 4)), href });
    }
    collector = new RunCollector(box, areas);
    const text = new TextOperators(collector, hiddenLayers, meter);
    const interpreter = new Interpreter(text, drawings, hiddenLayers, meter);
    const resources = holderOf(page, 'Resources')?.dict('Resources');
    const { content, isWhole } = contentOf(page, meter);
    await interpreter.run(content, resources);
    // What is filled in on a scan does not make the scan readable.
    const { glyphs, innerGlyphs } = collector;
    for (const annotation of annotations.filter(
      (each) => showsText(each) && !hiddenLayers?.has(each.entries.get('OC')),
    )) {
      const [appearance, glyphsBefore] = [appearanceOf(annotation), collector.glyphs];
      if (annotation.name('Subtype') === 'Widget') collector.startField();
      if (appearance) await interpreter.runForm(appearance, resources, placementOf(annotation, appearance));
      if (collector.glyphs === glyphsBefore) showValue(annotation, collector, meter);
      collector.endField();
    }
    if (interpreter.failure) throw interpreter.failure;
    // A scan that was pasted into a document lies within wide margins, as the picture on a book's cover does.
    const leastShare = innerGlyphs === 0 && !isCover ? 0.2 : 0.5;
    const isCovered = interpreter.imageArea > (box[2] - box[0]) * (box[3] - box[1]) * leastShare;
    const isPicture = isCovered || (glyphs === 0 && drawings.curves > MANY_CURVES);
    if (!isWhole || text.lacksFont) fault = 'damaged';
    else if (isPicture && innerGlyphs < FEW_GLYPHS) fault = 'picture';
    // Some scanners keep the recognised text in a layer that is off.
    if (fault === 'picture' && glyphs === 0 && text.hasHiddenText) {
      const withAllLayers = await readPage(reference, undefined, meter);
      if (!withAllLayers.fault) return withAllLayers;
    }
  } catch (error) {
    meter.add(1000);
    fault = error instanceof LimitError ? 'too-large' : 'damaged';
  }
  collector?.finish();
  const { runs = [], glyphs = 0, unknownGlyphs = 0, doubtfulGlyphs = 0 } = collector ?? {};
  return { runs, drawings, box, links, glyphs, unknownGlyphs, doubtfulGlyphs, fault };
}
