// How an article is known again under another address. The ids and entries are stored.
import { hashOfWords, type MainText } from '../content/documents/main-text.ts';
import { domainOf } from '../content/url/domain.ts';
import { urlId } from '../content/url/url.ts';
import type { JsonTable } from '../platform/json-table.ts';
import { STORY_PARAGRAPHS, type Story } from './report.ts';
import { isBareDate, latestMeant } from './since.ts';
import type { UrlHistory } from './url-history.ts';

/** Raise this when a release extracts articles differently. Schedules then read their latest articles again. */
export const STORY_VERSION = 1;

/** A shorter text may be a notice that many stories share, such as a paywall's. */
const OWN_TEXT_LENGTH = 1500;
/** A shorter one says too little without its headline. */
const TELLING_TEXT_LENGTH = 200;
/** Paragraphs are taken from this much of a text's start. */
const SAMPLED_LENGTH = 50_000;
const SAME_TIME_MS = 60_000;
/** A column that has the same headline every day comes at about the same hour. */
const SAME_DAY_MS = 20 * 3_600_000;

export type StoryLookup = (id: string) => UrlHistory | undefined;
type Entry = [id: string, history: UrlHistory];

function longestParagraphs(text: string): string[] {
  const paragraphs = text.slice(0, SAMPLED_LENGTH).split('\n').filter(Boolean);
  return paragraphs.sort((a, b) => b.length - a.length).slice(0, STORY_PARAGRAPHS);
}

export function storyOf({ title, text, publishedAt }: MainText): Story {
  return {
    text: hashOfWords(text),
    headline: hashOfWords(title.toLowerCase(), 8),
    length: text.length,
    publishedAt,
    paragraphs: longestParagraphs(text).map((paragraph) => hashOfWords(paragraph, 4)),
  };
}

/**
 * The first is for the site's first story with this text, and the second for a different story that shares it.
 * The third is for the story with this headline and time, whatever its text.
 */
export function storyIds(url: string, { text, headline, publishedAt }: Story): [string, string, string] {
  const idOf = (key: string): string => urlId(`https://story.invalid/${encodeURIComponent(domainOf(url))}/${key}`);
  return [idOf(text), idOf(`${text}/${headline}`), idOf(`at/${publishedAt}/${headline}`)];
}

function isSameStory(story: Story, { headline, publishedAt = null, isShared }: UrlHistory): boolean {
  if (story.length === 0 || story.length >= OWN_TEXT_LENGTH) return story.length > 0;
  const hasSameHeadline = headline === story.headline;
  if (!hasSameHeadline && (isShared || story.length < TELLING_TEXT_LENGTH)) return false;
  if (publishedAt === null || story.publishedAt === null) return true;
  const [first, second] = [Math.min(publishedAt, story.publishedAt), Math.max(publishedAt, story.publishedAt)];
  return hasSameHeadline && story.length >= TELLING_TEXT_LENGTH
    ? second - first < SAME_DAY_MS
    : second - latestMeant(first) < SAME_TIME_MS;
}

/** Whether a story with the known one's headline and time has kept most of its paragraphs, too. */
function isEdited({ paragraphs = [] }: Story, known: UrlHistory): boolean {
  const kept = paragraphs.filter((paragraph) => known.paragraphs?.includes(paragraph));
  return !known.isShared && 2 * kept.length > Math.max(paragraphs.length, known.paragraphs?.length ?? 0);
}

/** The address under which the story is known, if it is. */
function twinOf(url: string, story: Story, get: StoryLookup): string | undefined {
  const [first, second, edition] = storyIds(url, story).map(get);
  const same = [first, second].find((known) => known && isSameStory(story, known));
  return same?.url ?? (edition && isEdited(story, edition) ? edition.url : undefined);
}

/** What to remember of a story that is delivered. */
export function storyEntries(url: string, story: Story, get: StoryLookup): Entry[] {
  return [...textEntries(url, story, get), ...editionEntries(url, story, get)];
}

/** A day is too coarse, since a bulletin may come several times on it with little changed. */
function editionEntries(url: string, story: Story, get: StoryLookup): Entry[] {
  const { publishedAt, paragraphs } = story;
  if (publishedAt === null || isBareDate(publishedAt)) return [];
  const [, , id] = storyIds(url, story);
  const first = get(id);
  return [
    [id, !first || first.url === url ? { ...first, kind: 'text', url, paragraphs } : { ...first, isShared: true }],
  ];
}

function textEntries(url: string, story: Story, get: StoryLookup): Entry[] {
  const [firstId, ownId] = storyIds(url, story);
  const first = get(firstId);
  const own: UrlHistory = { kind: 'text', url, headline: story.headline, publishedAt: story.publishedAt };
  if (!first || first.url === url) return [[firstId, { ...first, ...own }]];
  return [
    [firstId, { ...first, isShared: true }],
    [ownId, own],
  ];
}

/** Gives the story's twin, or else adds it to those of its crawl. `earlier` has the stories of a schedule's past runs. */
export function claimStory(
  url: string,
  story: Story,
  own: JsonTable<UrlHistory>,
  earlier: StoryLookup,
): string | undefined {
  const get: StoryLookup = (id) => own.get(id) ?? earlier(id);
  const twin = twinOf(url, story, get);
  if (twin !== undefined) return twin;
  // One crawl hardly sees an article before and after its renaming, so another headline there is another story.
  for (const [id, history] of textEntries(url, story, get)) own.set(id, { ...history, isShared: true });
  return undefined;
}
