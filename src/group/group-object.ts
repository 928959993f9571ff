import { DurableObject } from 'cloudflare:workers';
import { MAX_WIDTH, type Offer } from '../crawl/protocol.ts';
import type { Env } from '../env.ts';
import { logFailure } from '../log.ts';
import { withRetries } from '../retry.ts';
import { Inbox } from './inbox.ts';
import { type Beat, DEFAULT_GROUP, edgeObjectName, type Orders } from './protocol.ts';
import { formGroup, groupView, type Roster } from './roster.ts';

/** A runner that was called and has not come by now is called again. */
const SUMMONS_MS = 1000;

/** One group, named by its name. It keeps the roster and brings offers and runners together. */
export class GroupState extends DurableObject<Env> {
  readonly #name = this.ctx.id.name as string;
  readonly #inbox = new Inbox();
  readonly #free = new Map<string, number>();
  readonly #summonedAt = new Map<string, number>();
  readonly #roster =
    this.ctx.storage.kv.get<Roster>('roster') ?? (this.#name === DEFAULT_GROUP ? formGroup(5, 1) : null);

  view(): object | null {
    return this.#roster && groupView(this.#roster);
  }

  enlist(crawl: string, active: boolean): void {
    if (!active) this.#inbox.forget(crawl);
  }

  async offer(offers: Offer[]): Promise<void> {
    for (const offer of offers) this.#inbox.add(offer);
    const now = Date.now();
    const able = (this.#roster?.members ?? []).filter(
      ({ name, role }) => role === 'runner' && this.#free.get(name) !== 0,
    );
    const due = able
      .slice(0, this.#inbox.size)
      .filter(({ name }) => now - (this.#summonedAt.get(name) ?? 0) > SUMMONS_MS);
    await Promise.all(
      due.map(async ({ name }) => {
        this.#summonedAt.set(name, now);
        const identity = { group: this.#name, member: name };
        await withRetries(() => this.env.MEMBERS.getByName(edgeObjectName(identity)).wake()).catch((error) =>
          logFailure('wake-failed', error, identity),
        );
      }),
    );
  }

  /** Gives an edge member that has just booted its incarnation. */
  boot(name: string): number | null {
    const member = this.#roster?.members.find((each) => each.name === name);
    if (!member) return null;
    member.incarnation++;
    this.ctx.storage.kv.put('roster', this.#roster);
    return member.incarnation;
  }

  beat({ member: name, incarnation, free, busy }: Beat): Orders {
    const member = this.#roster?.members.find((each) => each.name === name);
    const alive = member?.incarnation === incarnation;
    const isRunner = alive && member.role === 'runner';
    const offer = isRunner && free > 0 ? this.#inbox.take() : null;
    this.#summonedAt.delete(name);
    this.#free.set(name, offer ? 0 : busy ? free : MAX_WIDTH);
    return { alive, isRunner, offer, waiting: this.#inbox.crawls };
  }
}
