import type { JsonTable } from '../../platform/json-table.ts';
import type { TaskHint } from '../../protocol/hints.ts';
import type { Profile } from '../../protocol/options.ts';
import type { FoundLinks, OutcomeOf, Report, Story } from '../../protocol/report.ts';
import { claimStory, type Twin } from '../../protocol/stories.ts';
import type { UrlHistories, UrlHistory } from '../../protocol/url-history.ts';
import type { Task } from './task.ts';

/**
 * What a crawl knows from earlier runs. A look-up is a call to another object, so the `of` methods make it first,
 * and `get` answers from it for the length of `withKnown`.
 */
export interface History {
  /** How long the crawl waits for a host before it leaves the rest to its next run. Null if it has no next run. */
  longestWaitMs: number | null;
  /** Whether a link that the filters have refused gets a row, or is only counted. */
  storesRefused(task: Task): boolean;
  /** While it is, a runner that makes no progress may only be waiting for its report's turn here. */
  readonly isBusy: boolean;
  get(id: string): UrlHistory | undefined;
  withKnown<Result>(known: UrlHistories, work: () => Result): Result;
  ofSeeds(batch: Record<'seeds' | 'carried', readonly { url: string }[]>): Promise<UrlHistories>;
  ofLinks(found: readonly FoundLinks[]): Promise<UrlHistories>;
  /** Compares the report's pages with their copies, and adds the stored links of those that are unchanged or failed. */
  ofReport(report: Report): Promise<{ report: Report; known: UrlHistories }>;
  seedProfile(url: string, own: Profile): Profile;
  /** The hint of a new task, with the validators and text hash that tell whether its page has changed. */
  hintOfNew(id: string, hint: TaskHint | undefined): TaskHint | null;
  /** The hint of a list that has been read, with what is to be remembered of it. */
  hintOfList(task: Task, outcome: OutcomeOf<'list'>, found: readonly FoundLinks[]): TaskHint | null;
  /** The hint of a page that is unchanged, with what is to be remembered of it. */
  hintOfUnchanged(
    known: UrlHistory | undefined,
    found: Pick<OutcomeOf<'unchanged'>, 'print' | 'note'>,
  ): TaskHint | null;
  /** The hint of a task that has led to the page at `target`, with what is to be remembered of that. */
  hintOfRedirect(task: Task, target: string, now: number): TaskHint | null;
  /** The article as it has been stored before. If there is none, it is noted as stored under `url`. */
  claimStory(url: string, story: Story): Twin | undefined;
  /** Whether the task counts as unchanged if it leads to a page that is stored already. */
  isUnchangedDuplicate(task: Task): boolean;
}

/** The history of a crawl that does not belong to a schedule. */
export function noHistory(stories: JsonTable<UrlHistory>): History {
  return {
    longestWaitMs: null,
    storesRefused: () => true,
    isBusy: false,
    get: () => undefined,
    withKnown: (_, work) => work(),
    ofSeeds: async () => ({}),
    ofLinks: async () => ({}),
    ofReport: async (report) => ({ report, known: {} }),
    seedProfile: (_, own) => own,
    hintOfNew: (_, hint) => hint ?? null,
    hintOfList: (task) => task.hint,
    hintOfUnchanged: () => null,
    hintOfRedirect: (task) => task.hint,
    // With nothing delivered before, even a long text is another story's if its headline differs.
    claimStory: (url, story) =>
      claimStory(url, { ...story, text: story.text + story.headline }, stories, () => undefined),
    isUnchangedDuplicate: () => false,
  };
}
