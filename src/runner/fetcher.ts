import { type KnownLinks, pageLinks } from '../content/page-links.ts';
import { MAX_URL_LENGTH } from '../content/url.ts';
import { type PatternCheck, patternCheck } from '../crawl/patterns.ts';
import type { FoundLinks, Lease, LeasedTask, Verdict } from '../crawl/protocol.ts';
import { reason } from '../crawl/reasons.ts';
import { messageOf } from '../errors.ts';
import type { Wire } from './exchange.ts';
import { fetchRobots } from './fetch-robots.ts';
import type { Harvest } from './harvest.ts';
import type { Secrets } from './secrets.ts';
import type { Job, SliceRun } from './slice-run.ts';
import { type Arrival, visit } from './visit.ts';

/** A page with more links than this sends them ahead of the report, in chunks. */
const CHUNK_BYTES = 500_000;

export interface FetcherPorts {
  wire: Wire;
  /** The harvest changes when the lease reports early. */
  harvest(): Harvest;
  sendLinks(found: FoundLinks): Promise<void>;
}

/** Does a lease's jobs, and leaves their results in its harvest. */
export class Fetcher {
  readonly #lease: Lease;
  readonly #ports: FetcherPorts;
  readonly #profiles = new Map<number, { check: PatternCheck; known: KnownLinks }>();

  constructor(lease: Lease, ports: FetcherPorts) {
    this.#lease = lease;
    this.#ports = ports;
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
    const { wire } = this.#ports;
    try {
      const result = await visit({
        job,
        task,
        run,
        wire,
        settings: this.#lease.settings,
        check: this.#profile(task.profile).check,
      });
      if (result.kind !== 'arrival') return () => result;
      const { found, bytes } = await this.#links(task, result);
      return () => {
        this.#ports.harvest().addLinks(found, bytes);
        return this.#store(result, run.secrets);
      };
    } catch (error) {
      // Links that were noted as sent may not have been.
      this.#profile(task.profile).known.clear();
      return () => ({ kind: 'failed', mayPass: true, reason: reason('unreadable', messageOf(error)) });
    }
  }

  /** The page's links, less those that went ahead. */
  async #links(task: LeasedTask, { scan, url }: Arrival): Promise<{ found: FoundLinks; bytes: number }> {
    let found: FoundLinks = { task: task.id, from: url, links: [] };
    let bytes = 0;
    // With maxDepth, a link counts anew on each page, since that page may be the nearer one.
    const known = this.#lease.settings.maxDepth === undefined ? this.#profile(task.profile).known : undefined;
    for (const link of scan ? pageLinks(scan, url, known) : []) {
      // One character too many is enough for the crawl to refuse it by name.
      found.links.push(link.length > MAX_URL_LENGTH ? link.slice(0, MAX_URL_LENGTH + 1) : link);
      bytes += link.length + 40;
      if (bytes < CHUNK_BYTES) continue;
      await this.#ports.sendLinks(found);
      found = { ...found, links: [] };
      bytes = 0;
    }
    return { found, bytes };
  }

  #store({ url, response, body, contentType, encoding, scan }: Arrival, secrets: Secrets): Verdict {
    secrets.outOfBody(body);
    const title = scan?.title ? secrets.outOfContent(scan.title) : (scan?.title ?? null);
    const stored = this.#ports
      .harvest()
      .addResponse(url, secrets.outOfHead(response), body, this.#ports.wire.clock.now());
    const page = { ...stored, contentType, encoding, bytes: body.length, title };
    return { kind: 'page', url, status: response.status, page };
  }
}
