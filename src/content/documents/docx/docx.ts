// Reads a Word document, within the meter's limits.
import type { Metadata } from '../../metadata/metadata.ts';
import { LimitError, type Meter } from '../shared/meter.ts';
import { propertyOf, type Reading, shownProperty, UnreadableError } from '../shared/reading.ts';
import { Numbering } from './numbering.ts';
import { Parts, type Relationship } from './parts.ts';
import { type Shared, Story } from './story.ts';
import { readStyles } from './styles.ts';
import { Zip } from './zip.ts';

const OLE_SIGNATURE = 0xd0;
const MAX_STORIES = 30;
const MAX_TITLE_LENGTH = 200;

function targetsOf(relationships: Map<string, Relationship>, ...types: string[]): string[] {
  const all = types.flatMap((wanted) => [...relationships.values()].filter(({ type }) => type === wanted));
  return [...new Set(all.map(({ target }) => target))].slice(0, MAX_STORIES);
}

async function readProperties(parts: Parts, part: string): Promise<Partial<Metadata>> {
  const found = new Map(['title', 'creator', 'created', 'language'].map((name) => [name, '']));
  let current = '';
  await parts.read(part, {
    open(name) {
      current = name;
    },
    close() {
      current = '';
    },
    text: (text) => found.has(current) && found.set(current, `${found.get(current)}${text}`.slice(0, 1000)),
  });
  return {
    title: propertyOf(found.get('title')),
    author: propertyOf(found.get('creator')),
    publishedAt: Date.parse(found.get('created') ?? '') || null,
    language: propertyOf(found.get('language')),
  };
}

/** With `isWhole`, its headers and footers follow the text. Throws if nothing can be read. */
export async function readDocx(body: Uint8Array, meter: Meter, isWhole: boolean): Promise<Reading> {
  if (body[0] === OLE_SIGNATURE)
    throw new UnreadableError('the Word document is locked with a password, or is in the old .doc format');
  const zip = new Zip(body);
  const parts = new Parts(zip, meter);
  const ofFile = await parts.relationshipsOf('');
  const [main = 'word/document.xml'] = targetsOf(ofFile, 'officeDocument');
  if (!zip.has(main) || /^(?:xl|ppt)\//.test(main)) throw new UnreadableError('the file is no Word document');
  const ofMain = await parts.relationshipsOf(main);
  const partOf = (type: string): string => targetsOf(ofMain, type)[0] ?? `word/${type}.xml`;
  const metadata = await readProperties(parts, targetsOf(ofFile, 'core-properties')[0] ?? 'docProps/core.xml');
  const shared: Shared = {
    formatOf: await readStyles(parts, partOf('styles'), meter),
    numbering: new Numbering(),
    notes: new Map(),
    links: new Set(),
    writtenLinks: new Set(),
    titles: [],
    characters: 0,
    hasForeignText: false,
    hasPictures: false,
  };
  await shared.numbering.read(parts, partOf('numbering'), meter);

  const stories: string[][] = [];
  const problems: string[] = [];
  for (const part of [
    main,
    partOf('footnotes'),
    partOf('endnotes'),
    ...(isWhole ? targetsOf(ofMain, 'header', 'footer') : []),
  ]) {
    let story: Story | undefined;
    try {
      story = new Story(shared, part === main ? ofMain : await parts.relationshipsOf(part));
      await parts.read(part, story);
    } catch (error) {
      const cause = error instanceof LimitError ? error.message : 'it is damaged';
      problems.push(`only a part of the Word document was read, because ${cause}`);
    }
    stories.push(story?.finish() ?? []);
    if (problems.length > 0) break;
  }
  const blocks = stories.flat();
  if (zip.isDamaged) problems.push('the Word document is damaged, so some of its text may be wrong');
  if (shared.hasForeignText)
    problems.push('the Word document has charts, diagrams or embedded files, whose text was not read');
  if (shared.hasPictures && blocks.length === 0)
    problems.push('the Word document holds only pictures or scans, and Skein has no OCR');
  metadata.title ??= shownProperty(shared.titles.find((title) => title && title.length <= MAX_TITLE_LENGTH));
  return { metadata, blocks, links: [...shared.links, ...shared.writtenLinks], problems };
}
