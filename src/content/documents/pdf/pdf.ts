// Reads a PDF page by page, within the meter's limits.
import { decodeXML } from 'entities/decode';
import type { Metadata } from '../../metadata/metadata.ts';
import { isExponent } from '../../numerals.ts';
import { MAX_CHARACTERS, type Meter } from '../shared/meter.ts';
import { type Reading, shownProperty } from '../shared/reading.ts';
import { withoutMarks } from '../shared/text-only.ts';
import { unlessDamaged } from './file/object-store.ts';
import { MAX_PAGES, openPdf, type PdfFile } from './file/pdf-file.ts';
import { HiddenLayers } from './layers.ts';
import { resolveHyphens } from './layout/hyphens.ts';
import { blocksHtml, headingLevels, headingText } from './layout/outline.ts';
import { PageLayouts } from './page-layouts.ts';
import { PageNotes } from './page-notes.ts';
import { infoProperties, xmpProperties } from './properties.ts';
import { readPage } from './read-page.ts';

const FOOTNOTE_MARK = /<sup>[*∗†‡§¶]+<\/sup>/g;

/** The pages of such a file only ask for another viewer. */
function hiddenContent({ trailer }: PdfFile, meter: Meter): string[] {
  meter.startPart();
  const has = (key: string): boolean => Boolean(unlessDamaged(() => trailer.dict('Root')?.get(key), meter));
  if (has('Collection')) return ['the PDF is a portfolio, and the files in it were not read'];
  return has('NeedsRendering') ? ['the PDF is an XFA form, whose content was not read'] : [];
}

/** Properties that cannot be read are merely unknown. */
function propertiesOf({ trailer }: PdfFile, meter: Meter): Partial<Metadata> {
  let found: Partial<Metadata> = {};
  try {
    meter.startPart();
    found = infoProperties(trailer);
    if (found.title) return found;
    const { title, author } = xmpProperties(trailer);
    return { ...found, title, author: found.author ?? author };
  } catch {
    return found;
  }
}

/** The first page's largest heading, or else its first line. */
function shownTitle({ blocks, firstPageBlocks }: PageLayouts, levels: number[]): string | null {
  const first = blocks.slice(0, firstPageBlocks);
  const [largest] = first.filter((_, at) => levels[at]).sort((a, b) => b.size - a.size);
  const block = largest ?? (first[0]?.kind === 'text' && first[0].lines === 1 ? first[0] : undefined);
  const html = block ? withoutMarks(headingText(block)).replace(FOOTNOTE_MARK, '') : '';
  const pieces = html.split('<sup>').map((piece) => decodeXML(piece.replace(/<[^<>]*>/g, '')));
  return shownProperty(pieces.reduce((text, piece) => text + (isExponent(text, piece) ? '^' : '') + piece));
}

/** With `isWhole`, headers and footers are kept. Throws if nothing can be read. */
export async function readPdf(body: Uint8Array, meter: Meter, isWhole: boolean): Promise<Reading> {
  const file = await openPdf(body, meter);
  const { store, pages, pageCount } = file;
  const metadata = propertiesOf(file, meter);
  const hidden = hiddenContent(file, meter);
  const hiddenLayers = new HiddenLayers(file.trailer, meter);
  const layouts = new PageLayouts(pageCount, isWhole, meter);
  const links = new Set<string>();
  const notes = new PageNotes();
  let linkCharacters = 0;
  const isFull = (): boolean => layouts.characters + linkCharacters > MAX_CHARACTERS;
  const layOut = async (isLast: boolean): Promise<void> => {
    do if (meter.isPauseDue) await meter.pause();
    while (!isFull() && layouts.layOutNext(isLast));
  };
  for (const [index, reference] of pages.entries()) {
    if (meter.isCrowded) store.dropCaches();
    meter.startPart();
    const page = await readPage(reference, hiddenLayers, meter, index === 0 && pageCount > 1);
    notes.add(page, index + 1);
    for (const link of page.links) {
      if (!links.has(link) && linkCharacters < MAX_CHARACTERS / 2) linkCharacters += link.length + 20;
      if (linkCharacters < MAX_CHARACTERS / 2) links.add(link);
    }
    layouts.add(page, index + 1);
    await layOut(false);
    if (isFull() || meter.isSpent) break;
  }
  store.dropCaches();
  await layOut(true);

  const { blocks, lastPage } = layouts;
  const problems = [...hidden, ...notes.describe(pageCount)];
  if (lastPage < pageCount) {
    const cause = isFull()
      ? 'its text is too long'
      : lastPage === MAX_PAGES
        ? 'it has too many pages'
        : 'it takes too long';
    problems.unshift(`only the first ${lastPage} of the PDF's ${pageCount} pages were read, because ${cause}`);
  }
  if (file.isIncomplete) problems.unshift('the PDF is damaged or cut off, so pages may be missing');
  else if (store.hasDamagedStream) problems.push('the PDF is damaged, so some of its text may be wrong or missing');
  if (linkCharacters >= MAX_CHARACTERS / 2) problems.push('the PDF has so many links that some are left out');
  await resolveHyphens(blocks, meter);
  const levels = headingLevels(blocks);
  metadata.title ??= shownTitle(layouts, levels);
  return { metadata, blocks: blocksHtml(blocks, levels), links: [...links, ...layouts.bareLinks], problems };
}
