import { type Directives, directivesOf, NO_DIRECTIVES } from '../content/directives.ts';
import { hollowness } from '../content/hollow.ts';
import { type KnownLinks, pageLinks } from '../content/page-links.ts';
import { type PatternCheck, patternCheck } from '../crawl/patterns.ts';
import type { FetchedPage, FoundLinks, Lease, LeasedTask, Verdict } from '../crawl/protocol.ts';
import { reason } from '../crawl/reasons.ts';
import { messageOf } from '../errors.ts';
import { productToken } from '../hosts/robots.ts';
import { LIMITS } from '../limits.ts';
import { CHALLENGE, errorFailure } from './answers.ts';
import type { Wire } from './exchange.ts';
import { fetchRobots } from './fetch-robots.ts';
import type { Harvest } from './harvest.ts';
import { LinkBatch } from './link-batch.ts';
import { readListInto } from './read-list.ts';
import type { Arrival, ListArrival } from './receive.ts';
import type { Secrets } from './secrets.ts';
import type { Job, SliceRun } from './slice-run.ts';
import { visit } from './visit.ts';

const SHELL = reason('shell', 'the page is an empty shell that only scripts would fill, and Skein runs none');

export interface FetcherPorts {
  wire: Wire;
  /** The harvest changes when the lease reports early. */
  harvest(): Harvest;
  sendLinks(found: FoundLinks): Promise<void>;
}

function noteOn({ scan, body }: Arrival): string | undefined {
  if (!scan) return undefined;
  if (scan.links.length > LIMITS.linksPerPage) {
    return reason('cut-short', `only the first ${LIMITS.linksPerPage} links of a page are followed`);
  }
  const hollow = hollowness(body, scan.links.length);
  return hollow === null ? undefined : { shell: SHELL, challenge: CHALLENGE }[hollow];
}

/** Does a lease's jobs, and leaves their results in its harvest. */
export class Fetcher {
  readonly #lease: Lease;
  readonly #ports: FetcherPorts;
  readonly #agent: string;
  readonly #profiles = new Map<number, { check: PatternCheck; known: KnownLinks }>();

  constructor(lease: Lease, ports: FetcherPorts) {
    this.#lease = lease;
    this.#ports = ports;
    this.#agent = productToken(lease.settings.userAgent);
  }

  #profile(id: number): { check: PatternCheck; known: KnownLinks } {
    let profile = this.#profiles.get(id);
    if (!profile) {
      profile = { check: patternCheck({ ...this.#lease.settings, ...this.#lease.profiles[id] }), known: new Map() };
      this.#profiles.set(id, profile);
    }
    return profile;
  }

  /** Never throws. The job leaves its slice in the same step in which its result enters the harvest. */
  async run(job: Job, run: SliceRun): Promise<void> {
    const { wire } = this.#ports;
    const { task } = job;
    let record: () => void;
    if (task) {
      const verdictOf = await this.#fetch(job, task, run);
      record = () => {
        const outcome = { ...verdictOf(), task: task.id, startedAt: job.startedAt, endedAt: wire.clock.now() };
        if ('reason' in outcome) outcome.reason = run.secrets.outOfText(outcome.reason);
        this.#ports.harvest().outcomes.push(outcome);
      };
    } else {
      const robots = await fetchRobots(job, run, wire, this.#lease.settings.userAgent);
      if ('failure' in robots) robots.failure = run.secrets.outOfText(robots.failure);
      record = () => {
        run.robots = robots;
      };
    }
    if (!job.abandoned) record();
    job.exchange?.close();
    run.end(job, wire.clock.now());
  }

  /** Gives a function, because a page must enter the same harvest as its outcome. */
  async #fetch(job: Job, task: LeasedTask, run: SliceRun): Promise<() => Verdict> {
    const { wire, sendLinks } = this.#ports;
    const { check, known } = this.#profile(task.profile);
    try {
      const result = await visit({ job, task, run, wire, settings: this.#lease.settings, check });
      if (result.kind !== 'arrival' && result.kind !== 'listing') return () => result;
      const batch = new LinkBatch(task.id, result.url, sendLinks);
      const verdictOf = await (result.kind === 'listing'
        ? this.#list(result, batch)
        : this.#page(task, result, batch, run.secrets));
      return () => {
        this.#ports.harvest().addLinks(batch);
        return verdictOf();
      };
    } catch (error) {
      // Links that were noted as sent may not have been.
      known.clear();
      return () => ({ kind: 'failed', mayPass: true, reason: reason('unreadable', messageOf(error)) });
    }
  }

  /** Sitemaps and feeds often carry noindex, which only asks that they not be shown as pages. */
  async #list(list: ListArrival, batch: LinkBatch): Promise<() => Verdict> {
    const verdict = await readListInto(batch, list).catch((error) =>
      errorFailure(error, list.url, list.exchange.timedOut ? this.#ports.wire.timeoutMs : null),
    );
    return () => verdict;
  }

  #directives({ scan, response }: Arrival): Directives {
    if (!this.#lease.settings.robots.meta) return NO_DIRECTIVES;
    return directivesOf(scan?.robots ?? [], response.headers.get('x-robots-tag'), this.#agent);
  }

  async #page(task: LeasedTask, arrival: Arrival, batch: LinkBatch, secrets: Secrets): Promise<() => Verdict> {
    const { scan, url, response } = arrival;
    const { noindex, nofollow } = this.#directives(arrival);
    if (nofollow) batch.found.isForbidden = true;
    // With maxDepth, a link counts anew on each page, since that page may be the nearer one.
    const isOnce = this.#lease.settings.maxDepth === undefined && !nofollow;
    for (const link of scan ? pageLinks(scan, url, isOnce ? this.#profile(task.profile).known : undefined) : []) {
      batch.addLink(link);
      if (batch.isFull) await batch.send();
    }
    const note = noteOn(arrival);
    const { status } = response;
    // Challenges usually carry noindex, which says nothing about the page behind them.
    if (noindex && note === CHALLENGE) return () => ({ kind: 'failed', status, mayPass: false, reason: note });
    if (noindex)
      return () => ({ kind: 'skipped', status, reason: reason('noindex', 'the page asks not to be indexed') });
    return () => this.#store(arrival, secrets, { note, nofollow: nofollow || undefined });
  }

  #store(
    { url, response, body, contentType, encoding, scan }: Arrival,
    secrets: Secrets,
    more: Partial<FetchedPage>,
  ): Verdict {
    secrets.outOfBody(body);
    const title = scan?.title ? secrets.outOfContent(scan.title) : (scan?.title ?? null);
    const stored = this.#ports
      .harvest()
      .addResponse(url, secrets.outOfHead(response), body, this.#ports.wire.clock.now());
    const page = { ...stored, ...more, contentType, encoding, bytes: body.length, title };
    return { kind: 'page', url, status: response.status, page };
  }
}
