import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Heading } from '../../components/heading.tsx';
import { Notice } from '../../components/notice.tsx';
import { api } from '../../lib/api.ts';
import { type Kind, requestOf, type Values } from '../../lib/request.ts';
import { go } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { Command } from './command.tsx';
import { Field, type FieldSpec } from './field.tsx';
import { COMMON, FURTHER, PLAN, SEEDS } from './fields.ts';

const START: Record<Kind, Values> = {
  crawl: { extract: 'true' },
  schedule: {
    extract: 'true',
    mode: 'news',
    cron: '0 * * * *',
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  },
};

/** What was typed outlives the view, which a question for the token may replace. */
const drafts = { ...START };

export function RequestForm({ kind }: { kind: Kind }): VNode {
  const [values, setValues] = useState(drafts[kind]);
  const action = useAction();
  const change = (name: string, value: string): void => {
    drafts[kind] = { ...drafts[kind], [name]: value };
    setValues(drafts[kind]);
  };
  const field = (spec: FieldSpec): VNode => <Field key={spec.name} spec={spec} values={values} onChange={change} />;
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      const { id } = await api<{ id: string }>('POST', `/api/${kind}s`, { body: requestOf(kind, drafts[kind]) });
      drafts[kind] = START[kind];
      go(`#/${kind}s/${id}`);
    });
  };
  return (
    <>
      <Heading title={`New ${kind}`} parent={[kind === 'crawl' ? 'Crawls' : 'Schedules', `#/${kind}s`]} />
      <div class="columns">
        <form class="card stack" onSubmit={submit}>
          {field(SEEDS)}
          <div class="fields">{[...(kind === 'schedule' ? PLAN : []), ...COMMON].map(field)}</div>
          <details>
            <summary>More options</summary>
            <div class="fields">{FURTHER.map(field)}</div>
          </details>
          <Notice tone="bad">{action.error}</Notice>
          <div class="row">
            <button type="submit" class="primary" aria-disabled={action.isBusy}>
              {kind === 'crawl' ? 'Start crawl' : 'Create schedule'}
            </button>
          </div>
        </form>
        <Command kind={kind} values={values} />
      </div>
    </>
  );
}
