// Starts a member on this machine for each group that asks for one. workerd has one thread, and a member has the rest.

import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { enableCompileCache } from 'node:module';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../platform/retry.ts';
import { abilitiesOf } from '../../protocol/abilities.ts';
import { DEFAULT_GROUP } from '../../protocol/group.ts';
import type { LocalMemberOptions, LocalMemberRequest } from '../member/local-member.ts';
import type { ProxySettings } from '../proxy/settings.ts';
import { memberFlags } from './member-flags.ts';

const ENTRY = new URL(`../member/local-member${extname(import.meta.filename)}`, import.meta.url);
/** After a crash the edge members get a turn, which tries each suspect page alone. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A member that lived this long did not crash for the same cause as the one before. */
const HEALTHY_MS = 60_000;
/** A member leaves its group a moment before its process ends. A group that asks in that moment needs another. */
const ENDING_MS = 2000;

export class LocalMembers {
  readonly #options: LocalMemberOptions;
  readonly #proxies: ProxySettings | undefined;
  readonly #env: NodeJS.ProcessEnv;
  /** The groups whose member runs or has just crashed, with the time when each last asked for one again. */
  readonly #askedAt = new Map<string, number>();
  readonly #processes = new Set<ChildProcess>();
  readonly #server = Promise.withResolvers<string>();
  #crashes = 0;
  #isStopped = false;

  /** `vars` are the Worker's, of which a member needs the token and the rule on private addresses. */
  constructor(options: LocalMemberOptions, vars: Record<string, string>, proxies?: ProxySettings) {
    this.#proxies = proxies;
    this.#options = options;
    this.#env = { NODE_COMPILE_CACHE: enableCompileCache().directory, ...process.env, ...vars };
    if (options.startsAtOnce) this.start(DEFAULT_GROUP);
  }

  get abilities(): { abilities: string[]; required: string[] } {
    const has = { browser: this.#options.browser, proxy: this.#proxies, hooks: this.#options.hooks };
    return { abilities: abilitiesOf(has), required: (['proxy', 'hooks'] as const).filter((ability) => has[ability]) };
  }

  /** Members that were started earlier have only loaded their code, and now join. */
  connect(server: string): void {
    this.#server.resolve(server);
  }

  start(group: string): void {
    if (this.#isStopped) return;
    const isStarted = this.#askedAt.has(group);
    this.#askedAt.set(group, isStarted ? performance.now() : -Infinity);
    if (isStarted) return;
    void this.#run(group).then((endedAt) => {
      const isWanted = (this.#askedAt.get(group) as number) > endedAt - ENDING_MS;
      this.#askedAt.delete(group);
      if (isWanted) this.start(group);
    });
  }

  /** Gives the time when the member's process ended. After a crash, it pauses first. */
  async #run(group: string): Promise<number> {
    const startedAt = performance.now();
    const child = fork(ENTRY, [JSON.stringify(this.#options)], { env: this.#env, execArgv: memberFlags() });
    this.#processes.add(child);
    void this.#server.promise.then((server) =>
      child.send({ server, group, proxies: this.#proxies } satisfies LocalMemberRequest, () => {}),
    );
    const [code] = await once(child, 'exit').catch((error) => [error]);
    this.#processes.delete(child);
    const endedAt = performance.now();
    if (code === 0 || this.#isStopped) return endedAt;
    this.#crashes = endedAt - startedAt > HEALTHY_MS ? 1 : this.#crashes + 1;
    await sleep(backoffMs(this.#crashes, FIRST_PAUSE_MS, LONGEST_PAUSE_MS));
    return endedAt;
  }

  /** Each member hands back its leases and leaves. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#processes].map((child) => (child.kill() ? once(child, 'exit') : undefined)));
  }
}
