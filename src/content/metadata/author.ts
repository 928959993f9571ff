// Who wrote a page. Each source offers names with a weight, and names gain by each other source that has them too.
import type { FeedEntry, Page } from '../page/page.ts';
import { tidy } from '../page/text.ts';
import { squeeze } from '../page/words.ts';
import { openingAgency, signingAgency } from './agencies.ts';
import { BARE_WEIGHT, lineOffers, markOffers, type Offer, type Source } from './bylines.ts';
import { creditIn } from './credit-phrases.ts';
import type { Credits } from './credits.ts';
import { declaredDate } from './date.ts';
import {
  isFullName,
  isLogin,
  isPerson,
  leadingNames,
  nameIn,
  splitNames,
  startsLikeCredit,
  withoutCredit,
} from './names.ts';
import { ownerOf } from './owner.ts';
import { signatureOf } from './signature.ts';
import { siteNameTest } from './site-name.ts';

const AUTHOR_META =
  /^(?:(?:[\w:]+[:.-]|(?:article|citation|post)_)?auth?ors?|[\w:]+author_name|article:byline|dc(?:terms)?\.creator(?:\.personalname)?|byl|twitter:misc:written by)$/;
const WRITTEN_BY =
  /^(?:written by|author|(?:verfasst|geschrieben) von|écrit par|escrito por|scritto da|geschreven door)$/i;
/** In a meta tag, it is the site's owner or its maker, or the end of a template's phrase. */
const OWNER =
  /^(?!by |von )[a-z]+ [A-Z]\S+$|^\S+\.[a-z]{2,3} |\b(?:GmbH|AG|KG|e\. ?V|Inc|Ltd|LLC|S\.[AL]|B\.V|Verlag)\b|(?:[Aa]gentur|[Dd]esign|Themes)\b/;
/** It says no more than the site's own name does. */
const NEWSROOM =
  /^(?:die |la |the )?(?:redaktion|rédaction|redacción|redazione|redactie|staff(?: (?:writer|reporter)s?)?|editors?|contributor|editorial team)$/i;
/** The site's name may stand before or after it, as in "Harbour Post Staff" and "Redaktion Hafenpost". */
const AROUND_SITE =
  /^(?:redaktion|rédaction|redacción|redazione|redactie|team|équipe) |[ -](?:staff(?: (?:writer|reporter)s?)?|editors|editorial(?: team| staff)?|team|news ?(?:room|desk)|(?:online-?)?redaktion)$/i;
/** The publisher's credit to itself yields to any name that is shown as a writer's. */
const PUBLISHER_WEIGHT = 2.25;
const BYLINE_WEIGHT = 3;
const FOOT_BYLINE_WEIGHT = 2.5;
const AGENCY_WEIGHT = 2.2;
/** Templates put the publisher into the markup of every story that has no writer, an agency's too. */
const UNSHOWN_PUBLISHER_WEIGHT = 2.15;
const SIGNATURE_WEIGHT = 2.35;
/** With less than this, no author is given. */
const MIN_SCORE = 1.5;

type Candidate = { source: Source; weight: number; text: string; keys: string[] };

export function authorOf(page: Page, credits: Credits, feed?: FeedEntry): string | null {
  const { metas, linkedData, title } = page;
  const titleEnd = /.* [|–—·•-] (.*)/.exec(title)?.[1];
  const isSite = siteNameTest(page, [metas.get('publisher'), metas.get('twitter:site'), titleEnd]);
  const isNamed = linkedData.authors.some((name) => isFullName(name) && !isSite(name));
  // The bylines that an index shows are those of its entries.
  const showsOthers = page.isIndex && declaredDate(page) === null;
  const offers: Offer[] = [
    ['json-ld', 5, linkedData.authors],
    ...[...metas.keys()]
      .filter((name) => AUTHOR_META.test(name))
      .map((name): Offer => ['meta', 3, namesInMeta(name, metas.get(name))]),
    ['meta', 3, WRITTEN_BY.test(metas.get('twitter:label1') ?? '') ? [metas.get('twitter:data1') ?? ''] : []],
    ['meta', 3, page.marks.flatMap(({ kind, block, value }) => (kind === 'author' && block === 0 ? [value] : []))],
    // It should hold a handle, which would as often be the site's.
    ['meta', 2, [metas.get('twitter:creator') ?? ''].filter(isPerson)],
    ...(showsOthers ? [] : shownOffers(page, credits, isNamed)),
    ['feed', 2.8, [feed?.author ?? '']],
  ];
  const offered = offers.flatMap((offer) => candidateOf(offer, page.language, isSite) ?? []);
  const candidates = withoutUnshownStaff(offered, credits, isSite);
  const isCredited = candidates.some(({ weight }) => weight > SIGNATURE_WEIGHT);
  const signed =
    isCredited || showsOthers
      ? null
      : candidateOf(['shown', SIGNATURE_WEIGHT, [signatureOf(page, credits) ?? '']], page.language, isSite);
  if (signed) candidates.push(signed);
  const [best] = candidates
    .map((one) => ({ one, score: scoreOf(one, candidates) }))
    .filter(({ score }) => score >= MIN_SCORE)
    .sort((a, b) => b.score - a.score);
  return best ? tidy(fullest(best.one, candidates).text) : (ownerOf(page) ?? null);
}

/** Templates put the site's staff into the markup of every story. That yields where the byline names a person. */
function withoutUnshownStaff(all: Candidate[], { lines }: Credits, isSite: (text: string) => boolean): Candidate[] {
  const staff = all.filter(({ text }) => AROUND_SITE.test(text) && isSite(text.replace(AROUND_SITE, '')));
  if (staff.length === 0 || staff.some(({ source }) => source === 'shown')) return all;
  const isWriter = (name: string): boolean =>
    isPerson(name) || (isFullName(name) && lines.some(({ text }) => creditIn(text)?.startsWith(name)));
  const isByline = ({ source, weight, text }: Candidate): boolean =>
    source === 'shown' && weight >= BYLINE_WEIGHT && splitNames(text).some(isWriter);
  return all.some(isByline) ? all.filter((one) => !staff.includes(one)) : all;
}

/** A second `author` tag may be a second writer's, or else the site's or its theme's. */
const namesInMeta = (name: string, lines = ''): string[] =>
  lines.split('\n').filter((line, at) => at === 0 || name !== 'author' || isPerson(line));

const shownOffers = (page: Page, credits: Credits, isNamed: boolean): Offer[] => [
  ...markOffers(page, credits),
  ...credits.lines.flatMap((line) => lineOffers(page, credits, line, isNamed)),
  ['shown', 1.6, [openingAgency(page, credits) ?? '']],
  ['shown', AGENCY_WEIGHT, [signingAgency(page, credits) ?? '']],
];

/** In English markup, the first word of "Di Wang" is no word for "by". */
const isWholeName = (text: string, source: Source, language: string): boolean =>
  source !== 'shown' && language.startsWith('en') && startsLikeCredit(text) && !NEWSROOM.test(nameIn(text));

function candidateOf(
  [source, given, texts]: Offer,
  language: string,
  isSite: (text: string) => boolean,
): Candidate | null {
  const isOwner = (text: string): boolean => OWNER.test(text) || isSite(text.split(/ \/ |, /, 1)[0] ?? '');
  if (source === 'meta' && texts.some((text) => isOwner(text) && !isPerson(text))) return null;
  const namesIn = (text: string): string | null =>
    leadingNames(isWholeName(text, source, language) ? text : withoutCredit(text), isSite);
  const names = [...new Set(texts.flatMap((text) => (text && namesIn(text)) || []))];
  // A personal blog is named after its writer, whose name counts in full where the story itself gives it.
  const isWriter = (name: string): boolean => source !== 'meta' && source !== 'feed' && isPerson(name);
  const people = names.filter((name) => isWriter(name) || !(isSite(name) || NEWSROOM.test(name)));
  if (people.length === 0) {
    // A meta tag is the same on every page. Only the story's own credit can say that the publisher wrote it.
    const isOwnCredit = (source === 'json-ld' || source === 'shown') && given > BARE_WEIGHT;
    const isCredited = names.length > 0 && (isOwnCredit || (source !== 'shown' && names.every(isPerson)));
    const weight = source === 'shown' ? PUBLISHER_WEIGHT : UNSHOWN_PUBLISHER_WEIGHT;
    return isCredited ? { source, weight, text: names.join(', '), keys: [] } : null;
  }
  // Papers write "Quill, Mara".
  const text = people.join(people.every((name) => name.includes(',')) ? '; ' : ', ');
  const weight = given - (isLogin(text) && source !== 'shown' ? 1.6 : 0);
  return { source, weight, text, keys: splitNames(text).map(squeeze) };
}

const shares = (a: Candidate, b: Candidate): boolean => a.keys.some((key) => b.keys.includes(key));

function scoreOf(one: Candidate, all: Candidate[]): number {
  const others = Map.groupBy(
    all.filter((other) => other.source !== one.source && shares(one, other)),
    ({ source }) => source,
  );
  return [...others.values()].reduce(
    (sum, group) => sum + Math.max(...group.map(({ weight }) => weight)) / 2,
    one.weight,
  );
}

/** Markup often has only the first of several writers, or a first name. */
function fullest(best: Candidate, all: Candidate[]): Candidate {
  // Feeds often name only the first, so a byline under the story may add people too, but no place or employer.
  const addsToFeed = (text: string): boolean =>
    best.source === 'feed' && splitNames(text).every((name) => best.keys.includes(squeeze(name)) || isPerson(name));
  const extend = ({ text, keys, weight }: Candidate): boolean =>
    (weight >= BYLINE_WEIGHT || (weight >= FOOT_BYLINE_WEIGHT && addsToFeed(text))) &&
    splitNames(text).every(isFullName) &&
    new Set(keys).size === keys.length &&
    (best.text.includes(' ')
      ? keys.length > best.keys.length && best.keys.every((key) => keys.includes(key))
      : text.startsWith(`${best.text} `));
  // What is shown may be in capitals, or run on into the writer's role or the story's section.
  const isPlainer = ({ source, text, keys }: Candidate): boolean =>
    (source === 'json-ld' || (best.source === 'shown' && text.length < best.text.length)) &&
    best.keys.length === keys.length &&
    isFullName(text) &&
    squeeze(best.text).startsWith(squeeze(text));
  return (best.keys.length > 0 && (all.find(extend) ?? all.find(isPlainer))) || best;
}
