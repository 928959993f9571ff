import { hostKey, resolveLink, urlKey } from '../url/url.ts';
import { readable } from './text.ts';
import { findDate } from './written-dates.ts';

type Item = Record<string, unknown>;

/** A recipe or a guide. The lines of its parts may be HTML. */
export type Instructions = { name: string | null; parts: Record<'ingredients' | 'supplies' | 'steps', string[]> };

/** What a page's JSON-LD says of the page itself. */
export type LinkedData = {
  /** The type of each item, repeats included. */
  types: string[];
  isArticle: boolean;
  isList: boolean;
  isStanding: boolean;
  headline: string | null;
  /** The name of the one event, job or property that it describes. */
  offering: string | null;
  /** As it is given, which may be text or HTML. */
  articleBody: string | null;
  instructions: Instructions[];
  authors: string[];
  /** A date, as it is written. */
  published: string | null;
  /** The date of an item that is not an article, which standing pages have too. */
  pagePublished: string | null;
  /** It says that the article, or a part of it, is not free to read. */
  isPaid: boolean;
  /** The selectors of the parts that are not free. */
  paidParts: string[];
  language: string | null;
  siteNames: string[];
};

export const ARTICLE_TYPE = /(?:Article|BlogPosting|\bReport|\bReview|\bRecipe)$/i;
export const INSTRUCTIONS_TYPE = /\b(?:Recipe|HowTo)$/i;
const MAX_ITEMS = 2000;
const MAX_DEPTH = 6;
const MAX_AUTHORS = 20;
const MAX_PARTS = 10;

const isItem = (value: unknown): value is Item => typeof value === 'object' && value !== null && !Array.isArray(value);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
const isA = (item: Item, type: RegExp): boolean =>
  listOf(item['@type']).some((name) => typeof name === 'string' && type.test(name));

/** A list of objects would be one name in several languages. */
const hasSeveralNames = ({ name }: Item): boolean => Array.isArray(name) && typeof name[0] === 'string';

function textOf(value: unknown): string | null {
  const first = listOf(value)[0];
  const text = isItem(first) ? first['@value'] : first;
  return typeof text === 'string' ? readable(text) || null : null;
}

/** `urls` are the page's own addresses. */
export function readLinkedData(blocks: string[], urls: string[]): LinkedData {
  const items: Item[] = [];
  for (const block of blocks) collect(parseJsonLd(block), items, 0);
  const byId = new Map(items.filter((item) => item.name).map((item) => [item['@id'], item]));
  const nameOf = (value: unknown): string | null =>
    isItem(value)
      ? textOf(value.name ?? (value['@id'] ? byId.get(value['@id'])?.name : null))
      : textOf(byId.get(value ?? '')?.name ?? value);
  const own = (test: (item: Item) => unknown): Item[] => ownArticles(items.filter(test), urls);
  const articles = own((item) => isA(item, ARTICLE_TYPE));
  const instructions = own((item) => isA(item, INSTRUCTIONS_TYPE));
  // Such as the first post of a thread.
  const posts = (): Item[] => own((item) => item.headline);
  const pages = items.filter((item) => isA(item, /Page$/));
  const offerings = items.filter((item) => isA(item, /Event$|JobPosting|RealEstateListing/));
  const first = <T>(from: Item[], read: (item: Item) => T | null): T | null =>
    from.map(read).find((value) => value !== null) ?? null;
  const dateOf = (item: Item): string | null =>
    [item.datePublished, item.dateCreated].map(textOf).find((text) => text && findDate(text) !== null) ?? null;
  const paid = [...articles, ...pages]
    .flatMap((item) => [item, ...listOf(item.hasPart).slice(0, MAX_PARTS).filter(isItem)])
    .filter(({ isAccessibleForFree: isFree }) => isFree === false || /false$/i.test(textOf(isFree) ?? ''));
  const authorsOf = (item: Item): string[] | null => {
    const names = listOf(item.author ?? item.creator)
      .flatMap((author) => (isItem(author) && hasSeveralNames(author) ? author.name : [author]))
      .slice(0, MAX_AUTHORS)
      .flatMap((author) => nameOf(author) ?? []);
    return names.length > 0 ? names : null;
  };
  return {
    types: items.flatMap((item) => listOf(item['@type'])).filter((type) => typeof type === 'string'),
    isArticle: articles.length > 0,
    isList: pages.some((item) => isA(item, /(?:Collection|Profile|SearchResults)Page$/)),
    isStanding:
      pages.some((item) => isA(item, /(?:About|Contact|Checkout)Page$/)) ||
      (articles.length === 0 && items.some((item) => isA(item, /^(?:Product|JobPosting)$/))),
    headline: first(articles, (item) => textOf(item.headline) ?? textOf(item.name)),
    offering: offerings.length === 1 ? first(offerings, (item) => textOf(item.title ?? item.name)) : null,
    articleBody: first(articles, ({ articleBody }) => (typeof articleBody === 'string' ? articleBody : null)),
    instructions: instructions.slice(0, MAX_PARTS).map(instructionsOf),
    authors: first([...articles, ...pages], authorsOf) ?? first(posts(), authorsOf) ?? [],
    published: first(articles, dateOf),
    pagePublished: first(pages, dateOf),
    isPaid: paid.length > 0,
    paidParts: paid.flatMap((item) => textOf(item.cssSelector) ?? []).slice(0, MAX_PARTS),
    language: first([...articles, ...pages], (item) => textOf(item.inLanguage)),
    siteNames: [...items.filter((item) => isA(item, /WebSite|Organization/)), ...articles.map((item) => item.publisher)]
      .slice(0, MAX_AUTHORS)
      .flatMap((item) => nameOf(item) ?? []),
  };
}

function instructionsOf(item: Item): Instructions {
  const linesOf = (value: unknown, depth: number): string[] =>
    listOf(value).flatMap((one) => {
      if (typeof one === 'string') return one;
      return isItem(one) && depth < MAX_DEPTH ? linesOf(one.itemListElement ?? one.text ?? one.name, depth + 1) : [];
    });
  const parts = {
    ingredients: linesOf(item.recipeIngredient ?? item.ingredients, 0),
    supplies: linesOf(item.supply, 0),
    steps: linesOf(item.recipeInstructions ?? item.step, 0),
  };
  return { name: textOf(item.name), parts };
}

/** Pages also describe the stories that they link to. */
function ownArticles(articles: Item[], urls: string[]): Item[] {
  if (articles.length === 0) return articles;
  const keys = new Set(urls.map(urlKey));
  const base = urls[0] ?? '';
  const addressesOf = (item: Item): string[] =>
    [item.url, isItem(item.mainEntityOfPage) ? item.mainEntityOfPage['@id'] : item.mainEntityOfPage].flatMap((href) =>
      typeof href === 'string' && href ? (resolveLink(href, base) ?? []) : [],
    );
  const own = articles.filter((item) => addressesOf(item).some((url) => keys.has(urlKey(url))));
  if (own.length > 0) return own;
  const isAlone = (items: Item[]): boolean => new Set(items.flatMap((item) => textOf(item.headline) ?? [])).size <= 1;
  // A lone article under another address is a copy, or has an address that is written wrongly.
  if (isAlone(articles)) return articles;
  const unplaced = articles.filter((item) => !addressesOf(item).some((url) => hostKey(url) === hostKey(base)));
  return isAlone(unplaced) ? unplaced : [];
}

function collect(value: unknown, items: Item[], depth: number): void {
  if (depth > MAX_DEPTH || items.length >= MAX_ITEMS) return;
  if (Array.isArray(value)) for (const member of value) collect(member, items, depth + 1);
  if (!isItem(value)) return;
  items.push(value);
  collect(value['@graph'], items, depth + 1);
  collect(value.mainEntity, items, depth + 1);
}

/** Corrects what templates commonly get wrong: wrappers, raw line breaks and trailing commas. */
export function parseJsonLd(block: string): unknown {
  const corrected = (): string =>
    block
      .replace(/\/\*\s?(?:<!\[CDATA\[|\]\]>)\s?\*\/|(?:\/\/ ?)?(?:<!\[CDATA\[|\]\]>)|<!--|-->/g, '')
      .replace(/\s+/g, ' ')
      .replace(/, ?(?=[}\]])|; ?$/g, '');
  for (const read of [(): string => block, corrected]) {
    try {
      return JSON.parse(read());
    } catch {
      // The next reading, or the next block, may do.
    }
  }
  return null;
}
