// How an article is known again under another address. The ids and entries are stored.
import { hashOfWords, type MainText, storyHashOf } from '../content/documents/main-text.ts';
import { hasSameWording } from '../content/headlines.ts';
import { ZONE_SLACK_MS } from '../content/page/written-dates.ts';
import { domainOf } from '../content/url/domain.ts';
import { urlId } from '../content/url/url.ts';
import type { JsonTable } from '../platform/json-table.ts';
import type { Story } from './report.ts';
import { isBareDate, latestMeant } from './since.ts';
import type { UrlHistory } from './url-history.ts';

/** Raise this when a release extracts articles differently. Schedules then read their latest articles again. */
export const STORY_VERSION = 2;

/** A shorter text may be a notice that many stories share, such as a paywall's. */
const OWN_TEXT_LENGTH = 1500;
/** A shorter one says too little without its headline. */
const TELLING_TEXT_LENGTH = 200;
const SAME_TIME_MS = 60_000;
/** A column that has the same headline every day comes at about the same hour. */
const SAME_DAY_MS = 20 * 3_600_000;
/** All the stories of an edition may have its time, which is a round one. */
const EDITION_STEP_MS = 5 * 60_000;

export type StoryLookup = (id: string) => UrlHistory | undefined;

export function storyOf({ title, text, publishedAt }: MainText): Story {
  return { text: storyHashOf(text), headline: hashOfWords(title.toLowerCase(), 8), length: text.length, publishedAt };
}

/** The first is for the site's first story with this text. The second is for a different story that shares it. */
export function storyIds(url: string, { text, headline }: Story): [string, string] {
  const idOf = (key: string): string => urlId(`https://story.invalid/${encodeURIComponent(domainOf(url))}/${key}`);
  return [idOf(text), idOf(`${text}/${headline}`)];
}

const hasSameTime = (story: Story, { publishedAt = null }: UrlHistory): boolean =>
  publishedAt !== null && publishedAt === story.publishedAt && !isBareDate(publishedAt);

const isEditionTime = ({ publishedAt }: Story): boolean => (publishedAt ?? 0) % EDITION_STEP_MS === 0;

function isSameStory(story: Story, known: UrlHistory): boolean {
  const { headline, publishedAt = null, isShared } = known;
  if (story.length === 0) return false;
  const hasSameHeadline = headline === story.headline;
  if (story.length >= OWN_TEXT_LENGTH) return hasSameHeadline || hasSameTime(story, known) || !isShared;
  if (!hasSameHeadline && (isShared || story.length < TELLING_TEXT_LENGTH)) return false;
  if (publishedAt === null || story.publishedAt === null) return true;
  const [first, second] = [Math.min(publishedAt, story.publishedAt), Math.max(publishedAt, story.publishedAt)];
  if (hasSameHeadline && story.length >= TELLING_TEXT_LENGTH) return second - first < SAME_DAY_MS;
  // A bare date is a local one, and in the east its day begins before it does in UTC.
  const slack = isBareDate(second) && !isBareDate(first) ? ZONE_SLACK_MS : SAME_TIME_MS;
  return second - latestMeant(first) < slack;
}

function twinOf(url: string, story: Story, get: StoryLookup): UrlHistory | undefined {
  return storyIds(url, story)
    .map(get)
    .find((known) => known && isSameStory(story, known));
}

/** What to remember of a story that is delivered, or that was taken for an earlier one with another headline. */
export function storyEntries(url: string, story: Story, get: StoryLookup): [id: string, history: UrlHistory][] {
  const [firstId, ownId] = storyIds(url, story);
  const first = get(firstId);
  const own: UrlHistory = { kind: 'text', url, headline: story.headline, publishedAt: story.publishedAt };
  if (!first || first.url === url) return [[firstId, { ...first, ...own }]];
  return [
    [firstId, { ...first, isShared: true }],
    [ownId, own],
  ];
}

/** An earlier story with the same text. */
export interface Twin {
  url: string;
  /**
   * It has another headline, and no time proves a renaming. The text then counts as shared, so a site whose stories
   * all show one notice loses at most one of them.
   */
  isDoubtful: boolean;
}

/** Gives the story's twin, and adds a new story or headline to those of its crawl. `earlier` has a schedule's past runs. */
export function claimStory(
  url: string,
  story: Story,
  own: JsonTable<UrlHistory>,
  earlier: StoryLookup,
): Twin | undefined {
  const get: StoryLookup = (id) => own.get(id) ?? earlier(id);
  const known = twinOf(url, story, get);
  if (known?.headline === story.headline) return { url: known.url as string, isDoubtful: false };
  // One crawl hardly sees an article before and after its renaming, so another headline there is another story.
  for (const [id, history] of storyEntries(url, story, get)) own.set(id, { ...history, isShared: true });
  return known && { url: known.url as string, isDoubtful: !hasSameTime(story, known) || isEditionTime(story) };
}

/** What a page says of itself. A member of the first release sends no time. */
type Named = { title: string | null; publishedAt?: number | null };

/** A post that was made from a copy of another may still name that one as canonical. */
export function mayBeCopy(copy: Named, original: Named): boolean {
  const times = [copy.publishedAt, original.publishedAt].filter((time) => typeof time === 'number');
  const isApart = times.length === 2 && Math.max(...times) - latestMeant(Math.min(...times)) >= SAME_DAY_MS;
  return !isApart && hasSameWording(copy.title, original.title);
}
