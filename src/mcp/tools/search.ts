import { z } from 'zod';
import { type SearchAnswer, type SearchResult, sectionUrl } from '../../protocol/full-text/views.ts';
import { findOwner } from '../backend.ts';
import { countOf, defineTool, idSchema, inLine, type Line, type Tool, WAIT_MS } from '../tool.ts';

function resultLines(result: SearchResult): Line[] {
  const { title, heading, publishedAt, snippet, note } = result;
  return [
    '',
    `Title: ${inLine(title ?? '(none)')}`,
    `URL: ${sectionUrl(result)}`,
    heading && `Section: ${inLine(heading)}`,
    publishedAt && `Date of the page: ${publishedAt}`,
    snippet !== '' && `Snippet: ${inLine(snippet, 600)}`,
    note && `Note: ${inLine(note)}`,
  ];
}

function coverage({ state, indexed, pages, problem, warnings = [] }: SearchAnswer): Line[] {
  return [
    state === 'indexing' &&
      `Only ${indexed} of ${countOf(pages, 'page')} are indexed so far. Search again for the rest.`,
    state === 'crawling' && `The crawl has not ended, so only its first ${countOf(pages, 'page')} were searched.`,
    problem && `Indexing has failed, and is tried again: ${problem}`,
    ...warnings,
  ];
}

export const search: Tool = defineTool({
  name: 'search',
  description:
    'Search the full text of a crawl or follow. Gives the best pages, each with its URL, section and a snippet. Then call read_page for the whole passage. It matches words, not meaning: use two to five words that the page would contain, and try synonyms if the results miss.',
  input: z.strictObject({
    crawl: idSchema.describe('The id from crawl, follow_sites or list_crawls.'),
    query: z.string().describe('Words, "an exact phrase", prefix*, -unwanted, this OR that.'),
    path: z.string().optional().describe('Only pages whose path starts with this, such as /docs/api/.'),
    since: z
      .string()
      .optional()
      .describe('Only pages of at most this age, such as 7d, or from a date such as 2030-01-31.'),
    limit: z.int().min(1).max(20).default(5),
    cursor: z.string().optional().describe('From an earlier answer, to get more results.'),
  }),
  isReadOnly: true,
  async run(backend, { crawl, query: q, ...options }) {
    const { path } = await findOwner(backend, crawl);
    const ask = (query: object): Promise<SearchAnswer> =>
      backend.call('GET', `${path}/search`, { query: { q, ...options, ...query } });
    const strict = await ask({ waitMs: WAIT_MS });
    // An agent often types a whole question, of which no page has every word.
    const isLoose =
      strict.items.length === 0 &&
      (!options.cursor || (await ask({ cursor: undefined, limit: 1, waitMs: 0 })).items.length === 0);
    const answer = isLoose ? await ask({ match: 'any', waitMs: 0 }) : strict;
    const among = `among ${countOf(answer.indexed, 'page')}`;
    const found = isLoose
      ? `No page has all of the words. These have some of them, ${among}.`
      : `The best matches ${among}.`;
    return [
      answer.items.length > 0 ? found : `Nothing matches ${among}. Try other words.`,
      ...coverage(answer),
      ...answer.items.flatMap(resultLines),
      answer.next && `\nFor more, call again with {"cursor":"${answer.next}"}.`,
    ];
  },
});
