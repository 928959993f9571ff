import { ClusterCrawler, type Coordinator, type CrawlerOptions, type RunOptions } from '../../src/node/index.ts';

/** Dead about half a second after the last beat. */
const STRICT_PACE = { beatMs: 50, lateMs: 300, checkMs: 100, deadAfter: 3, forgivenAfter: 10 };
const CALLS = ['beat', 'standing', 'begin', 'finish', 'rest', 'setPace', 'vote', 'leave'];

/** A crawler that can be made to fail. It is judged strictly only from then on, so a busy machine kills nobody. */
export class Member extends ClusterCrawler {
  /** How `run` ended: its error, or null. */
  outcome: Promise<unknown>;
  who;
  readonly #link = this.records as Coordinator;
  readonly #setPace = this.#link.setPace.bind(this.#link);
  readonly #underWay = new Set();
  #ice: PromiseWithResolvers<void> | undefined;

  constructor(options: CrawlerOptions) {
    super(options);
    for (const name of CALLS) {
      const call = this.#link[name].bind(this.#link);
      this.#link[name] = async (...args) => {
        while (this.#ice) await this.#ice.promise;
        const answer = call(...args);
        this.#underWay.add(answer);
        return answer.finally(() => this.#underWay.delete(answer));
      };
    }
  }

  protected override onSeat(who) {
    this.who = who;
  }

  start(options?: RunOptions) {
    this.outcome = this.run(options).then(
      () => null,
      (error) => error,
    );
    return this;
  }

  /** Holds back every call to the group, as if the process stood still. */
  async pause() {
    this.#ice ??= Promise.withResolvers();
    await Promise.allSettled(this.#underWay);
  }

  /** A pause that the group soon takes for death. */
  async freeze(pace = {}) {
    await this.pause();
    await this.#setPace(this.who, { ...STRICT_PACE, ...pace });
  }

  /** A freeze that also ends the connection. */
  async crash(pace = {}) {
    await this.freeze(pace);
    await this.#link.close();
  }

  thaw() {
    this.#ice?.resolve();
    this.#ice = undefined;
  }
}
