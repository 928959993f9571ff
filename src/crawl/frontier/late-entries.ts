// A feed's entry is the strongest sign that a page is an article. The feed may be read after that page was requested.

import { originOf } from '../../content/url/url.ts';
import { hasCode } from '../../protocol/reasons.ts';
import type { Candidate, Ranker } from './strategy.ts';
import { isSeed, type Task, UNSTARTED } from './task.ts';

export const bringsEntry = (link: Candidate, task: Task): boolean =>
  link.hint?.entry !== undefined && task.hint?.entry === undefined && !isSeed(task);

/** Whether its page was read, and taken for a list or for neither a list nor an article. */
export function provedNoArticle({ type, state, reason, attempts }: Task): boolean {
  if (state === 'done') return type === 'list';
  return state === 'skipped' && attempts > 0 && hasCode(reason, 'not-article', 'shell');
}

/** An open task that a runner may hold keeps its place, and is told of the entry. */
export function withLateEntry(task: Task, link: Candidate): Task {
  return { ...task, hint: { ...task.hint, ...link.hint, isListedLate: true } };
}

/** Resets a task whose page was judged without its entry, so that it is fetched once more. */
export function againWithEntry(task: Task, rank: Ranker, serial: number): Task {
  const { at, latestAt, entry, isFree } = task.hint ?? {};
  const hint = { at, latestAt, entry, isFree };
  const place = { origin: originOf(task.url), rank: rank({ url: task.url, hint }, serial) };
  return { ...task, ...UNSTARTED, ...place, type: 'page', state: 'ready', hint };
}
