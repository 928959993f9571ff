// A schedule's changes as an Atom feed (RFC 4287).
import type { Change, ScheduleView } from './views.ts';

/** Characters that XML 1.0 cannot hold, even escaped. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const MAX_TEXT_LENGTH = 50_000;
const PREFIXES: Record<Change['change'], string> = { new: '', changed: 'Changed: ', gone: 'Gone: ' };

function escaped(text: string): string {
  return text.replace(FORBIDDEN, '').replace(/[&<>"]/g, (char) => ENTITIES[char] as string);
}

/** A reader would keep an entry from the future at the top. */
function publishedOf({ at, page }: Change): string | null {
  const published = page.article?.publishedAt;
  return published && published <= at ? published : null;
}

function updatedOf(change: Change): string {
  return (change.change === 'new' ? publishedOf(change) : null) ?? change.datedAt;
}

/** Readers would run plain text together, so its paragraphs become HTML ones. */
function paragraphs(text: string): string {
  const shown = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
  return shown
    .split(/\n{2,}/)
    .map((paragraph) => `<p>${escaped(paragraph).replaceAll('\n', '<br>')}</p>`)
    .join('');
}

function entry(schedule: string, change: Change): string {
  const { id, url, page, diff } = change;
  const { title, author, text, language } = page.article ?? {};
  const publishedAt = publishedOf(change);
  const note = page.note && change.change !== 'gone' ? paragraphs(`Note: ${page.note}`) : '';
  const parts = [
    `<id>urn:skein:${schedule}:${id}</id>`,
    `<title>${escaped(PREFIXES[change.change] + (title ?? page.title ?? url))}</title>`,
    `<link href="${escaped(url)}"/>`,
    `<updated>${updatedOf(change)}</updated>`,
    publishedAt && `<published>${publishedAt}</published>`,
    `<author><name>${escaped(author ?? new URL(url).hostname)}</name></author>`,
    `<category term="${change.change}"/>`,
    diff?.text && `<summary type="html">${escaped(paragraphs(diff.text))}</summary>`,
    (text || note) && `<content type="html">${escaped(note + (text ? paragraphs(text) : ''))}</content>`,
  ];
  const lang = language && /^[a-z]{2,8}(?:-[a-z\d]{1,8})*$/i.test(language) ? ` xml:lang="${language}"` : '';
  return `<entry${lang}>\n${parts.flatMap((part) => (part ? `  ${part}\n` : [])).join('')}</entry>\n`;
}

/** `changes` come latest first. Each page has one entry, for its latest change. */
export function atomFeed(
  schedule: Pick<ScheduleView, 'id' | 'name' | 'url' | 'seeds' | 'createdAt'>,
  changes: readonly Change[],
  self: string,
): string {
  const { id, name, url, seeds, createdAt } = schedule;
  const latest = [...Map.groupBy(changes, (change) => change.id).values()].map(([change]) => change as Change);
  latest.sort((a, b) => Date.parse(updatedOf(b)) - Date.parse(updatedOf(a)));
  const updatedAt = [createdAt, ...changes.map(({ at }) => at)].sort().at(-1);
  const title = name ?? `${new URL(url).host}${seeds > 1 ? ` and ${seeds - 1} more` : ''}`;
  return [
    '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n',
    `<id>urn:skein:${id}</id>\n<title>${escaped(title)}</title>\n<link rel="self" href="${escaped(self)}"/>\n`,
    `<updated>${updatedAt}</updated>\n<generator>Skein</generator>\n`,
    ...latest.map((change) => entry(id, change)),
    '</feed>\n',
  ].join('');
}
