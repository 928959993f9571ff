// Schedules, their runs and their sources as lines of text.

import type { CrawlView } from '../../../protocol/views.ts';
import type { Change, ScheduleView, Source } from '../../../schedules/views.ts';
import type { Call } from '../shared/command.ts';
import { countOf, seedsOf, shorten } from '../shared/report.ts';
import { factTable, table, time } from '../shared/table.ts';

const MAX_REASON_CHARS = 120;
const DAY_MS = 86_400_000;

function nextRun({ nextRunAt }: ScheduleView): string {
  return nextRunAt === null ? 'paused' : time(nextRunAt);
}

function retention({ keepArticlesMs, keepChangesMs, keepRunsMs }: ScheduleView): string | null {
  const limits = Object.entries({ articles: keepArticlesMs, changes: keepChangesMs, runs: keepRunsMs });
  const age = (ms: number): string => (ms % DAY_MS === 0 ? countOf(ms / DAY_MS, 'day') : `${ms / 1000} s`);
  return limits.flatMap(([what, ms]) => (typeof ms === 'number' ? `${what} for ${age(ms)}` : [])).join(', ') || null;
}

export function scheduleLines(schedule: ScheduleView, { client }: Call): string[] {
  const { id, name, cron, timezone, running, lastRun, problem } = schedule;
  const last = lastRun && `${time(lastRun.endedAt)}, ${lastRun.state}, ${countOf(lastRun.pages, 'page')}`;
  const facts = [
    ['Schedule', id],
    ['Name', name],
    ['Seeds', `${seedsOf(schedule)}, in ${schedule.crawl.mode} mode`],
    ['When', `${cron} (${timezone})`],
    ['Next run', nextRun(schedule)],
    ['Running', running],
    ['Last run', lastRun?.reason ? `${last} (${lastRun.reason})` : last],
    ['Problem', problem],
    // A server of the first release sends no warnings.
    ...(schedule.warnings ?? []).map((warning) => ['Warning', warning]),
    ['Keeps', retention(schedule)],
    ['Pages', lastRun && schedule.pages.toLocaleString('en-US')],
    ['Feed', client.url + schedule.feedPath],
  ];
  return factTable(facts);
}

export function schedulesTable(schedules: ScheduleView[]): string[] {
  if (schedules.length === 0) return ['There is no schedule.'];
  const row = (one: ScheduleView): string[] => [
    one.id,
    one.cron,
    nextRun(one),
    `${one.pages}`,
    one.name ?? seedsOf(one),
  ];
  const problems = schedules.flatMap(({ id, problem }) => (problem ? `Problem of ${id}: ${problem}` : []));
  return [...table([['ID', 'CRON', 'NEXT RUN', 'PAGES', 'NAME'], ...schedules.map(row)]), ...problems];
}

export function runsTable(runs: CrawlView[]): string[] {
  if (runs.length === 0) return ['There is no run.'];
  const row = ({ id, createdAt, state, changes, counts, reason }: CrawlView): string[] => {
    const numbers = [changes?.new, changes?.changed, changes?.unchanged, changes?.gone, counts.failed].map(String);
    const held = changes?.unconfirmed && `${countOf(changes.unconfirmed, 'page')} in doubt until a later run agrees`;
    return [
      id,
      time(createdAt),
      state,
      ...numbers,
      shorten([held, reason].filter(Boolean).join('; '), MAX_REASON_CHARS),
    ];
  };
  return table([
    ['CRAWL', 'STARTED', 'STATE', 'NEW', 'CHANGED', 'UNCHANGED', 'GONE', 'FAILED', 'REASON'],
    ...runs.map(row),
  ]);
}

export function changeLines({ cursor, change, url, page, diff }: Change, withDiff: boolean): string[] {
  const line = `${cursor}  ${change.padEnd(7)}  ${url}  ${page.article?.title ?? page.title ?? ''}`.trimEnd();
  if (!withDiff || !diff) return [line];
  const cut = diff.isCut
    ? [`… cut short: ${countOf(diff.added, 'line')} added and ${diff.removed} removed in all`]
    : [];
  return [line, ...[...diff.text.split('\n'), ...cut].map((text) => `    ${text}`)];
}

export function sourcesTable(sources: Source[]): string[] {
  const row = ({ url, state, reason, since, lastSuccessAt, lastNewAt, failure }: Source): string[] => {
    const times = failure && failure.count > 1 ? ` (${failure.count} times)` : '';
    const why = reason ? shorten(reason, MAX_REASON_CHARS) : shorten(failure?.reason ?? '', MAX_REASON_CHARS) + times;
    return [url, time(lastSuccessAt), time(lastNewAt), state ?? '', time(since ?? null), why];
  };
  return table([['SEED', 'LAST SUCCESS', 'LAST NEW', 'STATE', 'SINCE', 'MAIN FAILURE'], ...sources.map(row)]);
}
