// How an article is known again under another address. The ids and entries are stored.
import { hashOfWords, type MainText } from '../content/documents/main-text.ts';
import { domainOf } from '../content/url/domain.ts';
import { urlId } from '../content/url/url.ts';
import type { Story } from './report.ts';
import { latestMeant } from './since.ts';
import type { UrlHistory } from './url-history.ts';

/** Raise this when a release extracts articles differently. Schedules then read their latest articles again. */
export const STORY_VERSION = 1;

/** A shorter text may be a notice that many stories share, such as a paywall's. */
const OWN_TEXT_LENGTH = 1500;
/** A shorter one says too little without its headline. */
const TELLING_TEXT_LENGTH = 200;
const SAME_TIME_MS = 60_000;
/** A column that has the same headline every day comes at about the same hour. */
const SAME_DAY_MS = 20 * 3_600_000;

export type StoryLookup = (id: string) => UrlHistory | undefined;

export function storyOf({ title, text, publishedAt }: MainText): Story {
  return { text: hashOfWords(text), headline: hashOfWords(title.toLowerCase(), 8), length: text.length, publishedAt };
}

/** The first is for the site's first story with this text. The second is for a different story that shares it. */
export function storyIds(url: string, { text, headline }: Story): [string, string] {
  const idOf = (key: string): string => urlId(`https://story.invalid/${encodeURIComponent(domainOf(url))}/${key}`);
  return [idOf(text), idOf(`${text}/${headline}`)];
}

function isSameStory(story: Story, { headline, publishedAt = null }: UrlHistory): boolean {
  if (story.length === 0 || story.length >= OWN_TEXT_LENGTH) return story.length > 0;
  const hasSameHeadline = headline === story.headline;
  if (!hasSameHeadline && story.length < TELLING_TEXT_LENGTH) return false;
  if (publishedAt === null || story.publishedAt === null) return true;
  const [first, second] = [Math.min(publishedAt, story.publishedAt), Math.max(publishedAt, story.publishedAt)];
  return hasSameHeadline && story.length >= TELLING_TEXT_LENGTH
    ? second - first < SAME_DAY_MS
    : second - latestMeant(first) < SAME_TIME_MS;
}

/** The address under which the story is known, or else the entry by which it will be. */
export function matchStory(
  url: string,
  story: Story,
  get: StoryLookup,
): { twin: string } | { id: string; history: UrlHistory } {
  const ids = storyIds(url, story);
  const twin = ids.map(get).find((known) => known && isSameStory(story, known))?.url;
  if (twin !== undefined) return { twin };
  const history: UrlHistory = { kind: 'text', url, headline: story.headline, publishedAt: story.publishedAt };
  return { id: get(ids[0]) ? ids[1] : ids[0], history };
}
