// Whether a page is hollow: it came with the status 200, and only stands in for the page that was asked for.
import { unescape as percentDecode } from 'node:querystring';
import { isAboutHeadline } from '../headlines.ts';
import {
  ACCEPT,
  APOLOGY,
  CONSENT_REQUEST,
  CONSENT_SUBJECT,
  DOUBTFUL_TITLES,
  OUTAGE,
  OUTAGE_TITLES,
  PATIENCE,
} from './notices.ts';
import type { Page } from './page.ts';
import { type Block, isHeadingMark, isOwnParagraph } from './parts.ts';
import { TITLE_SEPARATOR } from './title-parts.ts';
import { NOT_FOUND, STANDING_OR_TOPIC, STANDING_PAGES, squeeze } from './words.ts';
import { findDate } from './written-dates.ts';
import { CITED, CODE, HEADING, NOT_OWN, OVERLAY } from './zones.ts';

export interface Placeholder {
  /**
   * maintenance: a notice that the site is out of service, or a server's error message or default page.
   * consent: a request to accept cookies. empty: nothing but the site's menus, if those, as on a page of pictures.
   */
  kind: 'maintenance' | 'consent' | 'password' | 'not-found' | 'empty';
  /** In plain words. */
  why: string;
}

/** Amounts of text, in Latin letters. */
const MAX_NOTICE = 700;
const MAX_CONSENT_WALL = 12_000;
const BRIEF_NOTICE = 200;
const SENTENCE = 45;
const HEADLINE = 25;
/** With this many, a page is a list under a banner. */
const MIN_HEADLINES = 3;
const PHP_ERROR = /(?:Fatal|Parse) error ?: /;

const total = (blocks: Block[]): number => blocks.reduce((sum, { weight }) => sum + weight, 0);
const ownBlocks = ({ blocks }: Page): Block[] => blocks.filter(({ zone }) => !(zone & (NOT_OWN | OVERLAY)));
const isHeadline = ({ linkWeight, weight, zone }: Block): boolean =>
  linkWeight * 2 > weight && (linkWeight >= HEADLINE || (zone & HEADING) !== 0);

/** Null for a page with content. A shell that scripts would fill and a bot challenge are judged in `content/html`. */
export function placeholderOf(page: Page): Placeholder | null {
  if (page.isSinglePost && page.asksForPassword) return { kind: 'password', why: 'the post asks for a password' };
  const foreign = NOT_OWN & ~(page.heading?.zone ?? 0);
  const own = page.blocks.filter(({ zone }) => !(zone & (foreign | OVERLAY)));
  if (breaksOff(page, own)) return { kind: 'maintenance', why: 'the page breaks off with an error of its server' };
  if (total(own) > (isStory(page) ? MAX_CONSENT_WALL / 4 : MAX_CONSENT_WALL)) return null;
  if (isConsentWall(page, own))
    return { kind: 'consent', why: 'the site asks for consent to cookies in place of showing the page' };
  if (total(own) > MAX_NOTICE) return null;
  const names = namesOf(page, own);
  if (!page.isSinglePost && names.some((name) => NOT_FOUND.has(name)))
    return { kind: 'not-found', why: 'it says that the page was not found' };
  const isList = own.filter(isHeadline).length >= MIN_HEADLINES;
  if (isList ? isNoticeWithHeadlines(page, own) : isOutageNotice(page, own, names))
    return { kind: 'maintenance', why: 'the site shows a maintenance or error notice in place of the page' };
  const hasLinks = page.links.some(({ zone }) => !(zone & (NOT_OWN | OVERLAY)));
  return own.length === 0 && !hasLinks ? { kind: 'empty', why: 'the page has no text of its own' } : null;
}

/** PHP prints a fatal error where it occurs, and nothing after it. It counts only if it came before the content. */
function breaksOff({ blocks }: Page, own: Block[]): boolean {
  const last = own.at(-1);
  if (!last || last !== blocks.at(-1) || last.zone & (CODE | CITED)) return false;
  const isContent = (block: Block): boolean => block !== last && (isOwnParagraph(block) || isHeadline(block));
  return /\bon line \d+$/.test(last.end) && PHP_ERROR.test(last.start) && !own.some(isContent);
}

/** Whether it is a short message with no title, heading or link, as a failing server sends in any wording. */
export function isBareMessage({ title, heading, links, blocks }: Page): boolean {
  return title === '' && heading === null && links.length === 0 && total(blocks) <= MAX_NOTICE;
}

/** Whether it has only a sentence or two, or a few that ask for patience, and neither a story's markup nor a list's links. */
export function isBriefMessage(page: Page): boolean {
  const own = ownBlocks(page);
  const isList = page.links.filter(({ zone }) => !(zone & (NOT_OWN | OVERLAY))).length >= MIN_HEADLINES;
  const asksToWait = total(own) <= MAX_NOTICE && own.some(({ start }) => PATIENCE.test(start));
  return (total(own) <= BRIEF_NOTICE || asksToWait) && !isList && !isStory(page);
}

/** Whether it is short, shows no date, has no story's markup, and is about neither the headline nor the address that a list gave it. */
export function isUnrelatedMessage(page: Page, headline: string, listedUrl: string): boolean {
  if (isStory(page)) return false;
  const own = ownBlocks(page);
  if (total(own) > MAX_NOTICE || own.some(({ text }) => findDate(text) !== null)) return false;
  const name = page.heading?.text ?? '';
  const text = [page.title, name, ...own.map(({ start }) => start)].join(' ');
  const slug = percentDecode(URL.parse(listedUrl)?.pathname.split('/').findLast(Boolean) ?? '');
  return isAboutHeadline(text, headline) === false && !isAboutHeadline(headline, name) && !isAboutHeadline(text, slug);
}

export const hasOnlyHeading = (page: Page): boolean => ownBlocks(page).every(({ zone }) => zone & HEADING);

const titlesOf = ({ title }: Page): string[] => [title, ...title.split(TITLE_SEPARATOR)].map(squeeze);

/** What the page calls itself: in its first heading, or else in its title. */
function namesOf(page: Page, own: Block[]): string[] {
  const first = own.find(({ zone }) => zone & HEADING)?.text ?? (own.length === 1 ? own[0]?.text : undefined);
  return [squeeze(page.heading?.text ?? ''), squeeze(first ?? ''), ...titlesOf(page)];
}

/** A brief story may report an outage and quote the apology, but it has a date or an article's markup. */
const isStory = ({ linkedData, metas, marks }: Page): boolean =>
  linkedData.isArticle ||
  metas.has('article:published_time') ||
  marks.some((mark) => !isHeadingMark(mark) && !(mark.zone & NOT_OWN));

function isOutageNotice(page: Page, own: Block[], names: string[]): boolean {
  const text = own.map(({ start }) => start).join(' ');
  const isBrief = total(own) <= BRIEF_NOTICE;
  const saysOutage = own.some(({ start }) => OUTAGE.test(start));
  const apologises = APOLOGY.test(text);
  const isNamed = names.some((name) => OUTAGE_TITLES.has(name));
  const mayBeNamed = names.some((name) => DOUBTFUL_TITLES.has(name));
  // A template may keep the story's markup around the notice.
  if (isStory(page)) return (isNamed && (saysOutage || apologises)) || (mayBeNamed && saysOutage);
  if (isNamed) return isBrief || saysOutage || apologises || page.links.length <= 3;
  if (mayBeNamed) return saysOutage || apologises || (isBrief && page.links.length === 0 && own.length <= 1);
  return saysOutage && (apologises || isBrief);
}

/** A notice may offer some stories. A list under a banner keeps its own title, and a list of outages has no apology. */
function isNoticeWithHeadlines(page: Page, own: Block[]): boolean {
  const says = (words: RegExp): boolean => own.some(({ start, linkWeight }) => linkWeight === 0 && words.test(start));
  const isNamed = titlesOf(page).some((name) => OUTAGE_TITLES.has(name) || DOUBTFUL_TITLES.has(name));
  return isNamed && says(OUTAGE) && says(APOLOGY);
}

function isConsentWall(page: Page, own: Block[]): boolean {
  const sentences = own.filter(({ weight, linkWeight }) => weight - linkWeight >= SENTENCE);
  let others = 0;
  for (const { start, weight } of sentences) {
    if (!CONSENT_SUBJECT.test(start)) others += weight;
    if (others > MAX_NOTICE) return false;
  }
  if (own.filter((block) => isHeadline(block) && !CONSENT_SUBJECT.test(block.start)).length >= MIN_HEADLINES)
    return false;
  const asks = ({ start }: Block): boolean => CONSENT_REQUEST.test(start);
  const name = squeeze(page.heading?.text ?? '');
  if (own.some(asks)) {
    const hasButton = own.some(({ weight, start }) => weight < 2 * SENTENCE && ACCEPT.test(start));
    const isPolicy = STANDING_PAGES.has(name) || STANDING_OR_TOPIC.has(name);
    const isForm = own.some(({ zone }) => zone & HEADING) && total(own) <= MAX_NOTICE && !isStory(page) && others === 0;
    return (hasButton || isForm) && !isPolicy && others * 2 <= total(sentences);
  }
  // Under a banner, even a heading is the page itself.
  const isBare = total(own) < HEADLINE && !own.some(({ zone }) => zone & HEADING);
  return isBare && page.blocks.some((block) => block.zone & OVERLAY && asks(block));
}
