// Who belongs to a group, and in which role.
export interface RosterMember {
  name: string;
  index: number;
  role: 'runner' | 'backup-runner';
  incarnation: number;
}

export interface Roster {
  epoch: number;
  members: RosterMember[];
}

/** Registers `runners + backups` edge members, and elects those with the lowest indexes as runners. */
export function formGroup(runners: number, backups: number): Roster {
  const members = Array.from({ length: runners + backups }, (_, i): RosterMember => {
    return { name: `edge_${i + 1}`, index: i + 1, role: i < runners ? 'runner' : 'backup-runner', incarnation: 0 };
  });
  return { epoch: 1, members };
}

export function groupView({ epoch, members }: Roster): Record<string, unknown> {
  const runners = members.filter((member) => member.role === 'runner');
  const backups = members.filter((member) => member.role === 'backup-runner');
  const names = (some: RosterMember[]): string[] => some.map((member) => member.name);
  return {
    total_crawler: members.length,
    total_runner: runners.length,
    total_backup: backups.length,
    standby_id: String(backups[0]?.index ?? 0),
    current_crawler: names(members),
    current_runner: names(runners),
    current_backup: names(backups),
    fail_crawler: [],
    fail_runner: [],
    fail_backup: [],
    epoch,
    members: members.map(({ name, role }) => ({ name, role, kind: 'edge' })),
  };
}
