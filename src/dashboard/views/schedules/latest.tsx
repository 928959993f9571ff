import type { VNode } from 'preact';
import type { Change } from '../../../schedules/views.ts';
import { Badge } from '../../components/badge.tsx';
import { Card } from '../../components/card.tsx';
import { Empty } from '../../components/empty.tsx';
import { PagedTable } from '../../components/paged-table.tsx';
import type { Column } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { usePaged } from '../../lib/use-paged.ts';
import { useReload } from '../../lib/use-reload.ts';

function articleCell({ id, run, change, at, url, page }: Change): VNode {
  const title = page.article?.title || page.title || 'Untitled';
  return (
    <>
      {change === 'gone' ? title : <a href={`#/crawls/${run}/pages/${id}`}>{title}</a>}
      <small>
        {new URL(url).host} · <Time at={page.article?.publishedAt ?? at} />
      </small>
    </>
  );
}

const COLUMNS: Column<Change>[] = [
  ['Article', articleCell, 'main'],
  ['Change', ({ change }) => <Badge state={change} />, 'number'],
];

export function Latest({ id, version }: { id: string; version: string }): VNode {
  const list = usePaged<Change>(`/api/schedules/${id}/latest`, 15);
  useReload(list, version);
  const empty = (
    <Empty title="Nothing found yet">
      <p>Articles appear here as the runs find them.</p>
    </Empty>
  );
  return (
    <Card title="Latest articles">
      <PagedTable list={list} columns={COLUMNS} empty={empty} />
    </Card>
  );
}
