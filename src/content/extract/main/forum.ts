// A thread is its posts, each with its writer's name and its time.
import { type Element, isElement, isFilled, previousElement } from '../../html/tree.ts';
import { dropAll, keepOnly } from '../prepare/drop.ts';
import * as Holds from '../prepare/holds.ts';
import { ADMONITION, SIDEBAR, UNREAD } from '../prepare/labels.ts';
import {
  blocksIn,
  elementsBelow,
  elementsOf,
  headingsIn,
  isHeading,
  isLine,
  namesOf,
  search,
  total,
  withAncestors,
} from './landmarks.ts';
import { linksToDocument } from './link-targets.ts';

const POST = /(?:^|[\s_-])(?:post|message|comment|reply|answer)(?:\s|$)/i;
const BLOG_POST = /\b(?:hentry|h-entry|type-post)\b/;
const BLOG_TEXT = /(?:^|\s)(?:entry|e)-content(?:\s|$)/;
const POST_BODY =
  /(?:post|message|comment|msg|reply|answer|question)[_-]{0,2}(?:body|content|text|message|copy)(?:\s|$|_\d)|(?:^|\s)(?:bbWrapper|cooked|ipsType_richText)(?:\s|$)/i;
const REPLIES = /(?:^|\s)(?:comments|replies)(?:\s|$)/;
/** As opposed to a part of the layout, such as a `section` or a row. */
const KIND_OF_POST = /^li\.|\..*(?:post|message|comment|reply|entry|transaction)/i;
const SIGNATURE = /signature|(?:^|\s)sig(?:\s|$|_)/i;
const WRITER = /user-?name|author|creator|poster|(?:^|[\s_-])(?:name|user)(?:\s|$)/i;
const PROFILE = /\/(?:u|users?|members?|profile)\/|member(?:list)?\.php/;
const TIME = /date|time|(?:^|\s)age(?:\s|$)/i;
const MAX_NAME_SIZE = 40;
const MAX_HEAD_SIZE = 120;

/** Whether the page's prose is in posts that stand side by side, with no story above them. */
export function isThread(region: Element): boolean {
  const isPost = ({ prose, size, className }: Element): boolean =>
    prose > 0 && size < region.size * 0.9 && POST.test(className) && !BLOG_POST.test(className);
  const groups = [...Map.groupBy(blocksIn(region, isPost), ({ parent }) => parent).values()];
  const thread = groups.find((posts) => posts.length >= 2 && total(posts, 'prose') > region.prose * 0.8);
  return thread !== undefined && !hasBlogPost(region, thread);
}

/** Whether the longest text lies in one of several like boxes that each name a writer. A live blog's updates do too. */
export function hasLikePosts(region: Element): boolean {
  const kindOf = ({ name, className }: Element): string => `${name}.${className.split(' ', 1)[0]}`;
  for (let outer = region; ; ) {
    const children = elementsOf(outer);
    const inner = children.find(({ prose }) => prose * 2 > region.prose);
    if (!inner) return false;
    const kind = kindOf(inner);
    const isPost = KIND_OF_POST.test(kind) && !BLOG_POST.test(inner.className);
    const posts = isPost ? children.filter((child) => kindOf(child) === kind) : [];
    if (posts.length > 1 && posts.every((post) => has(post, 'writer'))) return true;
    outer = inner;
  }
}

/** The replies to a post, where the page has only that post in its `main`. */
export function repliesBeside(main: Element, body: Element): Element | undefined {
  const replies = elementsBelow(main, body).find((box) => REPLIES.test(namesOf(box)) && has(box, 'writer'));
  if (replies) replies.labels &= ~SIDEBAR;
  return replies;
}

/** A blog's post may be far shorter than the comments beside it. */
function hasBlogPost(region: Element, comments: Element[]): boolean {
  const [own, around] = [new Set(comments), withAncestors(comments)];
  const isPost = (block: Element): boolean => !around.has(block) && BLOG_TEXT.test(block.className);
  return blocksIn(region, (block) => own.has(block) || isPost(block)).some(isPost);
}

/** The innermost elements that say they hold a post's text. */
function bodiesIn(region: Element): Element[] {
  const isBody = (element: Element): boolean =>
    (element.size > 0 || (element.holds & Holds.IMAGE) !== 0) &&
    (element.get('itemprop') === 'text' || POST_BODY.test(namesOf(element)));
  const all = search(region, 0, isBody, true);
  const wrappers = new Set<Element>();
  for (const body of all) {
    for (let at = body.parent; at && body.size * 3 > at.size && at.name !== 'blockquote'; at = at.parent)
      wrappers.add(at);
  }
  return all.filter((body) => !wrappers.has(body));
}

/** Drops signatures, and what the forum's software says around the posts: ranks, counts, buttons and other threads. */
export function trimThread(region: Element): void {
  // Some forums call the box with a post's writer and time a signature.
  const isSignature = (box: Element): boolean =>
    box.size < region.size / 3 &&
    SIGNATURE.test(isHeading(box) ? box.className : namesOf(box)) &&
    !(has(box, 'writer') && has(box, 'time'));
  dropAll(blocksIn(region, isSignature));
  // To some trackers, a reply is a note.
  for (const note of blocksIn(region, ({ labels }) => (labels & ADMONITION) !== 0))
    if (headingsIn(note).some((heading) => has(heading, 'writer'))) note.labels &= ~ADMONITION;
  const found = bodiesIn(region);
  if (found.length === 0 || total(found, 'size') < region.prose * 0.5) {
    const isLinks = ({ size, linked, prose }: Element): boolean =>
      size > 100 && size < region.size / 2 && linked > size * 0.6 && prose === 0;
    dropAll(blocksIn(region, isLinks).filter((links) => !linksToDocument(links)));
    return;
  }
  const bodies = new Set(found);
  const bodyCounts = new Map<Element, number>();
  for (const body of bodies)
    for (const outer of withAncestors([body])) bodyCounts.set(outer, (bodyCounts.get(outer) ?? 0) + 1);
  // Nothing may mark the writer of a lone post, whose name is then in the line above it.
  const head = found.length === 1 && !has(region, 'writer') ? previousElement(found[0] as Element) : undefined;
  const unwanted: Element[] = [];
  /** `details` is null outside any one post. */
  const visit = (element: Element, details: Set<string> | null): void => {
    const isInPost = details !== null || element.size < region.size * 0.5;
    for (const child of elementsOf(element)) {
      if (child.labels & UNREAD || bodies.has(child) || (child === head && isShortLine(child))) continue;
      const count = bodyCounts.get(child);
      if (count !== undefined) {
        // Where the markup does not say which line is the writer's name, all of a post is kept.
        const isNewPost = count === 1 && details === null;
        if (!isNewPost || has(child, 'writer')) visit(child, isNewPost ? new Set() : details);
      } else if (!(isInPost ? trimDetails(child, details ?? new Set()) : belongsBetweenPosts(child)))
        unwanted.push(child);
    }
  };
  visit(region, bodies.size === 1 ? new Set() : null);
  dropAll(unwanted);
}

const has = (post: Element, detail: 'time' | 'writer'): boolean =>
  search(post, 0, (element) => element.size <= MAX_NAME_SIZE && detailOf(element) === detail).length > 0;

const isProse = ({ holds, prose, size, linked }: Element): boolean =>
  (holds & Holds.CODE) !== 0 || (prose > size * 0.7 && linked < size * 0.2);

const belongsBetweenPosts = (box: Element): boolean =>
  box.size <= MAX_HEAD_SIZE ? isEvent(box) || elementsOf(box).some(isEvent) : isProse(box) && box.prose > 300;

/** Of what lies beside a post's text, keeps prose, and one name and one time. False if that leaves nothing. */
function trimDetails(element: Element, details: Set<string>): boolean {
  if (isProse(element)) return true;
  if (element.size < 2) return false;
  if (!details.has('writer') && isEvent(element)) {
    details.add('writer').add('time');
    return true;
  }
  const kept = elementsOf(element).filter((child) => trimDetails(child, details));
  if (kept.length > 0) {
    keepOnly(element, kept);
    return true;
  }
  const detail = element.size <= MAX_NAME_SIZE ? detailOf(element) : null;
  if (detail === null || details.has(detail)) return false;
  details.add(detail);
  return true;
}

const isShortLine = (element: Element): boolean => element.size <= MAX_HEAD_SIZE && isLine(element);

/** A line that says what somebody did, such as "Ann closed this on 3 May". */
function isEvent(line: Element): boolean {
  if (line.size > MAX_HEAD_SIZE) return false;
  const [name, words] = line.children.filter((child) => (isElement(child) ? child.size > 0 : isFilled(child)));
  const isWorded = typeof words === 'string' && /^\s*\p{Ll}+ \p{L}/u.test(words);
  return isWorded && isElement(name) && detailOf(name) === 'writer' && has(line, 'time');
}

function detailOf(element: Element): 'time' | 'writer' | null {
  const names = `${element.className} ${element.get('itemprop') ?? ''}`;
  if (element.name === 'time' || element.has('datetime') || TIME.test(names)) return 'time';
  return WRITER.test(names) || PROFILE.test(element.get('href') ?? '') ? 'writer' : null;
}
