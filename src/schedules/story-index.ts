// After an upgrade, a news schedule reads its latest articles again, to know them by their text and their dates.
import { fullRecords } from '../archive/page-reader.ts';
import { readStoredText } from '../archive/stored-text.ts';
import type { Clock } from '../platform/clock.ts';
import { splitOptions } from '../protocol/options.ts';
import { entryLocation } from '../protocol/page-entry.ts';
import { STORY_VERSION, storyOf } from '../protocol/stories.ts';
import { datesOf } from './history/dating.ts';
import { runOptions } from './plan.ts';
import type { Crawls } from './ports.ts';
import type { ScheduleStore } from './store.ts';

/** Older articles have seldom stayed on a list, and the next run waits for this. */
const ARTICLES = 3000;
const ARTICLES_PER_STEP = 8;

export function needsStoryIndex({ isNews, status }: ScheduleStore): boolean {
  return isNews && status.indexedBy !== STORY_VERSION;
}

/** One step, from the newest back, since a run that is started by hand waits for only some. An article that cannot be read is still known by its address. */
export async function indexSomeStories(store: ScheduleStore, crawls: Crawls, clock: Clock): Promise<void> {
  const { log, history, status, plan, seeds } = store;
  const from = (status.indexedTo ?? log.lastSeq) - ARTICLES_PER_STEP;
  const isLast = from <= Math.max(0, log.lastSeq - ARTICLES);
  const { items } = log.copiesAfter(from, ARTICLES_PER_STEP);
  const writes: (() => void)[] = [];
  for (const { id, seq, at, crawl, source } of items) {
    const [entry] = (await crawls.pagesOf(crawl, [id])) ?? [];
    if (!entry) continue;
    const { settings } = splitOptions(runOptions({ crawl: plan.crawl, seeds: [{ url: source }] }));
    const options = { extract: seeds.get(source)?.seed.extract ?? settings.extract };
    const text = await readStoredText(entryLocation(entry), options, { read: crawls.read, clock }).catch(() => null);
    const [extracted] = await fullRecords([entry], crawls.read).catch(() => []);
    if (!text) continue;
    // A feed may have given it a date that the page lacks.
    const publishedAt = Date.parse(extracted?.article?.publishedAt ?? '') || text.publishedAt;
    const [datedAt = at] = datesOf([{ fetchedAt: at, publishedAt, listedAt: entry.run?.listedAt }], at);
    writes.push(() => {
      history.addStory(entry.record.url, storyOf({ ...text, publishedAt }), clock.now());
      log.setDatedAt(seq, datedAt);
    });
  }
  store.change(() => {
    for (const write of writes) write();
    Object.assign(status, isLast ? { indexedBy: STORY_VERSION, indexedTo: undefined } : { indexedTo: from });
  });
}
