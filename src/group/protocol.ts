// What passes between a group and the members that take crawl leases.
import type { Claimant, Offer } from '../crawl/protocol.ts';

export const DEFAULT_GROUP = 'default';

export interface Beat extends Claimant {
  /** Connections that the member has free. */
  free: number;
  /** Whether it holds a lease. An edge member that holds none, and is given no offer, goes to sleep. */
  busy: boolean;
}

/** Commands travel in replies, since objects that call each other back and forth run out of depth. */
export interface Orders {
  /** False once the member's incarnation is void. */
  alive: boolean;
  isRunner: boolean;
  offer: Offer | null;
  /** The crawls that have offers waiting. A runner makes way for those that are not its own. */
  waiting: string[];
}

export interface EdgeIdentity {
  group: string;
  member: string;
}

export function edgeObjectName({ group, member }: EdgeIdentity): string {
  return `${group}/${member}`;
}
