import { DurableObject } from 'cloudflare:workers';
import { packKey } from '../archive/packs.ts';
import { systemClock } from '../clock.ts';
import type { LeaseSource } from '../crawl/protocol.ts';
import type { Env } from '../env.ts';
import { logFailure } from '../log.ts';
import { withRetries } from '../retry.ts';
import { ByteBudget } from './budget.ts';
import { Runner, type RunnerPorts } from './runner.ts';

const BEAT_MS = 500;
/** A turn is one alarm, and so has one invocation's 10,000 subrequests, 5 minutes of CPU and 15 of wall time. */
const TURN_REQUESTS = 2000;
const TURN_MS = 240_000;

/** Per module, not per runner: several objects may live in one isolate of 128 MB. */
const budget = new ByteBudget(24_000_000, systemClock);

function objectSource(env: Env, crawl: string): LeaseSource {
  return {
    claim: async (...args) => env.CRAWLS.getByName(crawl).claim(...args),
    renew: async (...args) => env.CRAWLS.getByName(crawl).renew(...args),
    addLinks: async (...args) => env.CRAWLS.getByName(crawl).addLinks(...args),
    complete: async (...args) => env.CRAWLS.getByName(crawl).complete(...args),
  };
}

/** A member that the group starts itself, named `group/member`. It works under its alarm and sleeps otherwise. */
export class EdgeMember extends DurableObject<Env> {
  readonly #owner = this.ctx.id.name as string;
  readonly #ports: RunnerPorts = {
    owner: this.#owner,
    clock: systemClock,
    budget,
    transport: (url, headers, signal) => fetch(url, { headers, signal, redirect: 'manual', cache: 'no-store' }),
    newId: () => crypto.randomUUID(),
    source: (crawl) => objectSource(this.env, crawl),
    putPack: async (crawl, lease, pack) => void (await this.env.PACKS.put(packKey(crawl, lease), pack)),
  };
  #incarnation: number | null = null;
  #runner: Runner | undefined;
  #wanted = false;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    budget.forget(this.#owner);
  }

  /** The group has work waiting. */
  async wake(): Promise<void> {
    this.#wanted = true;
    if (this.#runner) this.#runner.freed.ring();
    else await this.ctx.storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    try {
      await this.#turn();
    } catch (error) {
      logFailure('turn-failed', error, { member: this.#owner });
      this.#runner?.stop(true);
    }
    this.#runner = undefined;
    if (this.#wanted) await this.ctx.storage.setAlarm(Date.now());
  }

  async #turn(): Promise<void> {
    const [group, member] = this.#owner.split('/') as [string, string];
    this.#wanted = false;
    this.#incarnation ??= await withRetries(async () => this.env.GROUPS.getByName(group).boot(member));
    if (this.#incarnation === null) return;
    const who = { member, incarnation: this.#incarnation };
    const runner = new Runner(who, this.#ports);
    this.#runner = runner;
    const endsAt = Date.now() + TURN_MS;
    const isSpent = (): boolean => runner.requests >= TURN_REQUESTS || Date.now() > endsAt;
    for (;;) {
      this.#wanted = false;
      const beat = { ...who, free: isSpent() ? 0 : runner.free, busy: runner.isBusy };
      const orders = await withRetries(async () => this.env.GROUPS.getByName(group).beat(beat));
      if (!orders.alive) this.#incarnation = null;
      runner.mayContinue = (crawl) => orders.isRunner && !isSpent() && orders.waiting.every((other) => other === crawl);
      if (orders.offer) {
        await runner.take(orders.offer);
      } else if (!beat.busy) {
        this.#wanted ||= orders.waiting.length > 0 && (orders.isRunner || !orders.alive);
        return;
      } else if (runner.isBusy && !this.#wanted && (isSpent() || runner.free <= beat.free)) {
        await runner.freed.wait(BEAT_MS);
      }
    }
  }
}
