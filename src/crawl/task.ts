import type { FetchedPage, Hop, TaskType } from './protocol.ts';

/** `working` is not stored: it is a ready task that a lease lists. A deferred one waits for its time. */
export type StoredState = 'ready' | 'deferred' | 'done' | 'failed' | 'skipped';

export interface StoredPage extends FetchedPage {
  /** The lease whose pack holds the page. */
  pack: number;
  runner: string;
  /** Set where they differ from the task's own URL. */
  requestedUrl?: string;
}

/** What is known of a task before it is fetched. */
export interface Hint {
  /** It is named as a sitemap or a feed, so `include` and `accept` do not bind it. */
  isIndex?: boolean;
  /** It may lie, and lead, out of scope. */
  isFree?: boolean;
}

export interface Task {
  id: string;
  url: string;
  /** Where the next request goes, which is elsewhere once a redirect has left the URL's own origin. */
  origin: string;
  type: TaskType;
  state: StoredState;
  priority: number;
  /** Orders tasks of equal priority, lowest first. */
  rank: number;
  depth: number;
  parent: string | null;
  profile: number;
  attempts: number;
  /** Leases that were lost while they held it. */
  losses: number;
  availableAt: number;
  startedAt: number | null;
  endedAt: number | null;
  status: number | null;
  reason: string | null;
  /** For an open task, where to go on; for an ended one, where its redirects led. */
  hop: Hop | null;
  page: StoredPage | null;
  hint: Hint | null;
}

const MAX_BACKOFF_MS = 60_000;

export function isOpen(task: Task): boolean {
  return task.state === 'ready' || task.state === 'deferred';
}

export function isSeed(task: Task): boolean {
  return task.parent === null;
}

/** The address that the task's next request goes to. */
export function nextUrl(task: Task): string {
  return task.hop?.url ?? task.url;
}

export function ended(task: Task, state: 'done' | 'failed' | 'skipped', reason: string | null, now: number): Task {
  return { ...task, state, reason, endedAt: now };
}

/** One second after the first failure, doubling from there. */
export function backoffMs(failures: number): number {
  return Math.min(MAX_BACKOFF_MS, 1000 * 2 ** (failures - 1));
}
