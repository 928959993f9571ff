// A page's content as text and Markdown: its main content, all of it, or what a selector names.
import { PageMemo, ParsedPage, type Part } from '../html/parsed-page.ts';
import { findAll, prune } from '../html/tree.ts';
import { missingParts } from './certain/parts.ts';
import { type Converted, Converter } from './convert/converter.ts';
import type { Context } from './main/kind.ts';
import type { PageKind } from './main/page-kinds.ts';
import { type Content, findContent, laterContent, type Survey, survey } from './main-content.ts';
import { prepare } from './prepare/prepare.ts';
import type { TexSigns } from './prepare/tex-signs.ts';
import { matcher } from './selectors.ts';

export interface ContentOptions {
  content?: string;
  remove?: string | string[];
  whole?: boolean;
}

/** A page gets a note where more of its text than this was left out on a guess. */
const MAX_UNSURE_SHARE = 1 / 3;

type Found = Converted & { kind: PageKind };

type Prepared = { part: Part; texSigns: TexSigns; hasText: boolean; surveyed?: Survey };

/** The work of `readKind`, which `readContent` goes on from. */
const begun = new PageMemo<Prepared>();

/** The page's kind alone. It takes the parse, as `readContent` does. */
export function readKind(parsed: ParsedPage, context: Context): PageKind {
  const [first] = preparedParts(parsed, {});
  const { part, surveyed = survey(part.body, context), ...rest } = first as Prepared;
  if (part.isWhole) begun.set(parsed, { ...rest, part, surveyed });
  return surveyed.kind;
}

export function readContent(parsed: ParsedPage, context: Context, options: ContentOptions): Found {
  const { content: css, whole } = options;
  if (css !== undefined) {
    const { found, hasMatch } = readChosen(parsed, context, options, css);
    if (hasMatch) return found;
    const rest = readContent(parsed, context, { ...options, content: undefined });
    const instead = whole ? 'the whole page is given' : 'the article was searched for';
    return { ...rest, problems: [`extract.content "${css}" matches nothing, so ${instead}`, ...rest.problems] };
  }
  return whole ? readChosen(parsed, context, options, 'body').found : readMain(parsed, context, options);
}

/** The page's parts, less what `remove` names. */
function* partsOf(parsed: ParsedPage, { remove = [] }: ContentOptions): Generator<Part> {
  for (const part of parsed.takeParts()) {
    for (const css of [remove].flat()) {
      const unwanted = new Set(findAll(part.root, matcher(css), false));
      prune(part.root, (element) => unwanted.has(element));
    }
    yield part;
  }
}

function* preparedParts(parsed: ParsedPage, options: ContentOptions): Generator<Prepared> {
  const kept = begun.get(parsed);
  begun.set(parsed, undefined);
  if (kept && options.remove === undefined) return yield kept;
  for (const part of partsOf(parsed, options))
    yield { part, texSigns: prepare(part).texSigns, hasText: part.body.size > 0 };
}

/** The elements that a selector names, as they are. */
function readChosen(
  parsed: ParsedPage,
  context: Context,
  options: ContentOptions,
  css: string,
): { found: Found; hasMatch: boolean } {
  const converter = new Converter(context.page.baseUrl);
  let kind: PageKind | undefined;
  let hasMatch = false;
  for (const part of partsOf(parsed, options)) {
    const chosen = findAll(part.root, matcher(css), false);
    hasMatch ||= chosen.length > 0;
    const { texSigns } = prepare(part);
    converter.add(chosen, texSigns);
    kind ??= survey(part.body, context).kind;
  }
  return { found: { ...converter.finish(), kind: kind ?? 'page' }, hasMatch };
}

function readMain(parsed: ParsedPage, context: Context, options: ContentOptions): Found {
  const converter = new Converter(context.page.baseUrl);
  let first: Omit<Content, 'content'> | undefined;
  let hadText = false;
  for (const { part, texSigns, hasText, surveyed } of preparedParts(parsed, options)) {
    hadText ||= hasText;
    if (first) converter.add([laterContent(part.body)], texSigns);
    else {
      const { content, ...rest } = findContent(surveyed ?? survey(part.body, context), context, part.isWhole);
      converter.add([content], texSigns);
      first = rest;
    }
  }
  const { kind, story, unsureShare, declared } = first as Content;
  const found = { ...converter.finish(), kind };
  if (unsureShare > MAX_UNSURE_SHARE && found.text !== '') {
    const share = Math.round(unsureShare * 100);
    found.problems.push(`${share}% of the page's text was left out, and may be content; extract.whole keeps it`);
  }
  const missing = kind === 'listing' || options.remove !== undefined ? [] : missingParts(declared, found.text);
  if (missing.length > 0)
    found.problems.push(`the text lacks the ${missing.join(' and ')} that the page's markup declares`);
  if (found.text !== '') return found;
  // A page that scripts would fill may still give its story to search engines.
  const { articleBody } = context.page.linkedData;
  if (articleBody) return { ...convertHtml(asHtml(articleBody), context.page.baseUrl), kind: kind };
  if (!hadText || (kind === 'article' && story === 'declared')) return found;
  const all = readChosen(parsed, context, options, 'body').found;
  return { ...all, problems: ['no main content was found, so the whole page is given', ...all.problems] };
}

const asHtml = (text: string): string =>
  /<\/p>|<br/i.test(text) ? text : text.replaceAll('<', '&lt;').replace(/\n+/g, '<p>');

/** All of a piece of HTML, such as a document that was turned into it. `base` is what its addresses are resolved against. */
export function convertHtml(html: string, base: string): Converted {
  const converter = new Converter(base);
  for (const part of new ParsedPage(html).takeParts()) converter.add([part.body], prepare(part).texSigns);
  return converter.finish();
}
