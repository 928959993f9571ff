import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { GroupView } from '../../src/group/views.ts';
import { type Api, until } from './api.ts';

const BIN = join(import.meta.dirname, '../../bin/skein.js');

export interface MemberProcess {
  name: string;
  output: string;
  /** Its exit code, or null when a signal ended it. */
  exited: Promise<number | null>;
  signal(name: NodeJS.Signals): void;
}

/** Runs `skein member` as a process of its own. */
export function startMember(server: string, name: string, flags: string[], env: object = {}): MemberProcess {
  const child = spawn(process.execPath, [BIN, 'member', '--server', server, '--name', name, ...flags], {
    env: { ...process.env, ...env },
  });
  const exited = once(child, 'close').then(([code]) => code);
  const member: MemberProcess = { name, output: '', exited, signal: (signal) => void child.kill(signal) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      member.output += text;
    });
  }
  return member;
}

export function groupWhen(api: Api, name: string, holds: (group: GroupView) => unknown): Promise<GroupView> {
  return until(`the group ${name} to satisfy ${holds}`, async () => {
    const response = await api.request('GET', `/groups/${name}`);
    const group = (await response.json()) as GroupView;
    return response.ok && holds(group) ? group : null;
  });
}

/** Starts the members owl_1, owl_2 and so on of a new group. */
export function startGroup(server: string, group: string, runners: number, backups: number): MemberProcess[] {
  const flags = ['--group', group, '--runners', `${runners}`, '--backups', `${backups}`];
  return Array.from({ length: runners + backups }, (_, index) => startMember(server, `owl_${index + 1}`, flags));
}
