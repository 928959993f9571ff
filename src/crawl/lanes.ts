import { hostKey } from '../content/url.ts';
import type { LeaseBook } from './lease-book.ts';
import type { TaskType } from './protocol.ts';
import type { LaneHead, TaskTable } from './task-table.ts';

/** Counting stops here: beyond it, the exact backlog changes no decision. */
const COUNTED_TASKS = 2000;

/** The ready tasks of one origin and type. */
export interface Lane {
  origin: string;
  host: string;
  type: TaskType;
  /** Those of its first task, or better. */
  priority: number;
  rank: number;
  /** Tasks that no lease holds. An estimate, put right whenever tasks are taken. */
  waiting: number;
}

function keyOf(origin: string, type: TaskType): string {
  return `${type} ${origin}`;
}

/** A summary in memory of where work is waiting, so that planning a lease reads no tasks. */
export class Lanes {
  /** In the order of their turns: a lane that has been served goes to the back. */
  readonly #lanes = new Map<string, Lane>();
  readonly #tasks: TaskTable;
  readonly #leases: LeaseBook;

  constructor(tasks: TaskTable, leases: LeaseBook) {
    this.#tasks = tasks;
    this.#leases = leases;
    for (const head of tasks.lanes()) this.add(head, this.#count(head.origin, head.type));
  }

  /** The lane's tasks that are out on lease. */
  leased(origin: string, type: TaskType): string[] {
    const slices = [...(this.#leases.load(hostKey(origin))?.slices ?? [])];
    return slices.filter((slice) => slice.origin === origin && slice.type === type).flatMap((slice) => slice.tasks);
  }

  #count(origin: string, type: TaskType): number {
    const leased = this.leased(origin, type).length;
    return Math.max(1, this.#tasks.countReady(origin, type, COUNTED_TASKS + leased) - leased);
  }

  add({ origin, type, priority, rank }: LaneHead, tasks = 1): void {
    const key = keyOf(origin, type);
    const lane = this.#lanes.get(key);
    if (!lane) {
      this.#lanes.set(key, { origin, host: hostKey(origin), type, priority, rank, waiting: tasks });
      return;
    }
    lane.waiting += tasks;
    lane.priority = Math.max(lane.priority, priority);
    lane.rank = Math.min(lane.rank, rank);
  }

  /** Notes that `taken` tasks left the lane, and which is next, if any. */
  served(lane: Lane, taken: number, next: LaneHead | undefined): void {
    const key = keyOf(lane.origin, lane.type);
    this.#lanes.delete(key);
    if (next === undefined) return;
    lane.priority = next.priority;
    lane.rank = next.rank;
    lane.waiting =
      lane.waiting > taken ? lane.waiting - taken : Math.max(1, this.#count(lane.origin, lane.type) - taken);
    this.#lanes.set(key, lane);
  }

  toBack(lane: Lane): void {
    const key = keyOf(lane.origin, lane.type);
    if (this.#lanes.delete(key)) this.#lanes.set(key, lane);
  }

  hasOrigin(origin: string): boolean {
    return this.#lanes.has(keyOf(origin, 'page')) || this.#lanes.has(keyOf(origin, 'list'));
  }

  all(): Iterable<Lane> {
    return this.#lanes.values();
  }
}
