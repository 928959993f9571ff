import {
  type SearchAnswer,
  type SearchOptions,
  type SearchResult,
  sectionUrl,
} from '../../../protocol/full-text/views.ts';
import { countOf } from '../shared/report.ts';

export function resultLines(items: readonly SearchResult[]): string[] {
  return items.flatMap((item, index) => {
    const { title, heading, snippet, url, note } = item;
    const place = [title ?? url, ...(heading && !title?.includes(heading) ? [heading] : [])].join(' > ');
    const details = [sectionUrl(item), snippet, note && `Note: ${note}`].filter(Boolean);
    return [...(index > 0 ? [''] : []), place, ...details.map((line) => `  ${line}`)];
  });
}

/** What the results do not show. */
export function notesOn(answer: SearchAnswer, query: string, { match }: SearchOptions): string[] {
  const { items, next, state, indexed, pages, problem, warnings = [] } = answer;
  const hint =
    match !== 'any' && /^[^"]+\s/.test(query) ? ' With --match any, a page needs only one of the words.' : '';
  return [
    items.length === 0 && `Nothing was found in ${countOf(indexed, 'page')}.${hint}`,
    next !== null && `There are more results. To see them, add: --cursor ${next}`,
    state === 'indexing' && `The index is being built, and has ${indexed} of ${countOf(pages, 'page')}.`,
    state === 'crawling' && 'The crawl is under way: these results are from its pages so far.',
    problem !== undefined && `Indexing has failed, and will be tried again: ${problem}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].filter((line) => line !== false);
}
