// When an edge group grows and shrinks. One runner may wait on only six requests, so a backlog needs more of them.
import { byIndex, inRole, type Member, type Roster } from './roster.ts';

/** Runners come free all the time, so a shortage must last this long to count. */
export const GROW_AFTER_MS = 100;
/** A runner that has had no work for this long is spare. */
export const SHRINK_AFTER_MS = 2000;

/** The runners that the group should have, with `unserved` offers that no runner has room for. */
export function grownSize({ runners, scaling }: Roster, unserved: number): number {
  if (!scaling || unserved <= 0) return runners;
  return Math.max(runners, Math.min(scaling.max, runners + Math.max(unserved, runners >> 1)));
}

/** A group shrinks from its highest indexes, and stops at the first member that is in use. */
export function shrunkSize(roster: Roster, isInUse: (member: Member) => boolean): number {
  if (!roster.scaling) return roster.runners;
  const reach = (members: Member[]): number => byIndex(members).findLastIndex(isInUse) + 1;
  const edges = roster.members.filter(({ kind }) => kind === 'edge');
  const needed = Math.max(roster.scaling.min, reach(inRole(roster, 'runner')), reach(edges) - roster.backups);
  return Math.min(roster.runners, needed);
}
