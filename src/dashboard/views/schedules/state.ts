import type { ScheduleView } from '../../../schedules/views.ts';
import { seedsLabel } from '../crawls/state.ts';

export function nameOf(schedule: ScheduleView): string {
  return schedule.name ?? seedsLabel(schedule);
}

export function stateOf({ running, state }: ScheduleView): string {
  return running && state === 'active' ? 'running' : state;
}

/** Changes when a run starts or ends. */
export function versionOf({ running, lastRun }: ScheduleView): string {
  return [running, lastRun?.id].join();
}
