import type { ComponentChildren, TargetedSubmitEvent, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { SearchAnswer, SearchResult } from '../../../protocol/full-text/views.ts';
import { Card } from '../../components/card.tsx';
import { Empty } from '../../components/empty.tsx';
import { Notice } from '../../components/notice.tsx';
import { PagedTable } from '../../components/paged-table.tsx';
import { Reason } from '../../components/reason.tsx';
import { path } from '../../lib/api.ts';
import { number, plural, shortAddress } from '../../lib/format.ts';
import { go } from '../../lib/route.ts';
import { usePaged } from '../../lib/use-paged.ts';

interface Props {
  /** The path of a crawl or a schedule. */
  owner: string;
  /** The fragment of this view, which gets the query as `?q=`. */
  place: string;
  query: string;
}

function marked({ snippet, matches }: SearchResult): ComponentChildren[] {
  const ends = [0, ...matches.flat(), snippet.length];
  return ends.slice(1).map((end, n) => {
    const text = snippet.slice(ends[n], end);
    return n % 2 === 1 ? <mark key={n}>{text}</mark> : text;
  });
}

function resultCell(result: SearchResult): VNode {
  const { id, crawl, url, title, heading, note } = result;
  return (
    <>
      <a class="result" href={path`#/crawls/${crawl}/pages/${id}`}>
        {title || 'Untitled'}
      </a>
      <small>{[shortAddress(url), heading].filter(Boolean).join(' · ')}</small>
      <p class="snippet" dir="auto">
        {marked(result)}
      </p>
      {note && (
        <small>
          <Reason text={note} />
        </small>
      )}
    </>
  );
}

function coverageOf({ state, indexed, pages }: SearchAnswer): string {
  if (state === 'complete') return `${plural(indexed, 'page')} searched.`;
  if (state === 'crawling') return `${plural(indexed, 'page')} searched so far. More may come.`;
  const share = `${number(indexed)} of ${plural(pages, 'page')} searched.`;
  return state === 'indexing' ? `${share} The rest are being indexed.` : share;
}

function Results({ owner, query }: Omit<Props, 'place'>): VNode {
  const list = usePaged<SearchResult, SearchAnswer>(owner + path`/search?q=${query}`, 10, ({ answer }) =>
    answer.state === 'indexing' ? 500 : undefined,
  );
  const answer = list.data?.answer;
  const isGrowing = answer?.state === 'indexing' || answer?.state === 'crawling';
  const warnings = [answer?.problem && `Indexing has failed, and is tried again: ${answer.problem}`, answer?.warnings];
  return (
    <>
      <Notice tone="warn">{warnings.flat().filter(Boolean).join(' ')}</Notice>
      <PagedTable
        list={list}
        columns={[['Best matches', resultCell, 'main']]}
        empty={<Empty title={isGrowing ? 'No page matches so far' : 'No page matches'} />}
      />
      <p class="muted footnote" role="status">
        {answer && coverageOf(answer)}
      </p>
    </>
  );
}

/** It searches only when asked, since the first search may start to build an index. */
export function Search({ owner, place, query }: Props): VNode {
  const form = useRef<HTMLFormElement>(null);
  // The Back button changes the query too.
  useEffect(() => form.current?.reset(), [query]);
  const ask = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    go(place + path`?q=${String(new FormData(event.currentTarget).get('q')).trim()}`);
  };
  return (
    <Card>
      <form ref={form} class="row bar" onSubmit={ask}>
        <input
          name="q"
          type="search"
          aria-label="Words in the text"
          placeholder="Words in the text"
          defaultValue={query}
        />
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      {query ? (
        <Results owner={owner} query={query} />
      ) : (
        <p class="muted">
          You can also type <code>"a phrase"</code>, <code>prefix*</code>, <code>-unwanted</code> or{' '}
          <code>this OR that</code>.
        </p>
      )}
    </Card>
  );
}
