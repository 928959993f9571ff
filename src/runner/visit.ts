// Fetches one task: follows its redirects as far as the runner may, and reads the page at their end.
import { detectEncoding } from '../content/charset.ts';
import { cookieHeader, withCookies } from '../content/cookies.ts';
import { baseOf, scanPage } from '../content/page-links.ts';
import { parseRefresh, type Scan } from '../content/scanner.ts';
import { isHtml, mediaTypeOf, sniffType } from '../content/sniff.ts';
import { trapReason } from '../content/traps.ts';
import { MAX_URL_LENGTH, originOf, resolveLink, urlKey } from '../content/url.ts';
import type { PatternCheck } from '../crawl/patterns.ts';
import type { FetchSettings, Hop, LeasedTask, Verdict } from '../crawl/protocol.ts';
import { reason } from '../crawl/reasons.ts';
import { pathOf } from '../crawl/scope.ts';
import { LIMITS } from '../limits.ts';
import { errorFailure, isRedirect, redirectTarget, statusFailure } from './answers.ts';
import { Exchange, knownLength, type Wire } from './exchange.ts';
import type { Job, SliceRun } from './slice-run.ts';

/** A page that refreshes later than this is meant to be read first. Its target is only a link. */
const MAX_REFRESH_SECONDS = 10;

/** A whole 2xx response. Its bytes count against the budget until the job's exchange is closed. */
export interface Arrival {
  kind: 'arrival';
  url: string;
  response: Response;
  body: Uint8Array;
  contentType: string;
  encoding: string;
  scan: Scan | null;
}

export interface Visit {
  job: Job;
  task: LeasedTask;
  run: SliceRun;
  wire: Wire;
  settings: FetchSettings;
  check: PatternCheck;
}

type Unread = Exclude<Verdict, { kind: 'page' }>;
type Step = Arrival | Unread | { kind: 'moved'; to: string | null };

function refreshTarget({ response, scan, url }: Arrival): string | null {
  const header = parseRefresh(response.headers.get('refresh') ?? '');
  const refresh = header ?? scan?.refresh;
  if (!refresh || refresh.delaySeconds > MAX_REFRESH_SECONDS) return null;
  const target = resolveLink(refresh.url, header || !scan ? url : baseOf(scan, url));
  return target !== null && urlKey(target) !== urlKey(url) ? target : null;
}

async function receive(
  exchange: Exchange,
  response: Response,
  url: string,
  { maxBytes }: FetchSettings,
): Promise<Step> {
  const { status, headers } = response;
  const unwanted = (type: string): Unread => ({
    kind: 'skipped',
    status,
    reason: reason('content-type', `${type} is not stored`),
  });
  const tooLarge = (): Unread => ({
    kind: 'skipped',
    status,
    reason: reason('maxBytes', `the body is over ${maxBytes} bytes`),
  });
  const declared = mediaTypeOf(headers.get('content-type'));
  if (declared !== null && !isHtml(declared)) return unwanted(declared);
  if ((knownLength(response) ?? 0) > maxBytes) return tooLarge();
  const body = await exchange.read(response, maxBytes);
  exchange.rest();
  const contentType = sniffType(declared, body);
  if (!isHtml(contentType)) return unwanted(contentType);
  if (body.length > maxBytes) return tooLarge();
  const encoding = detectEncoding(body, headers.get('content-type'));
  const arrival: Arrival = {
    kind: 'arrival',
    url,
    response,
    body,
    contentType,
    encoding,
    scan: scanPage(body, contentType, encoding),
  };
  const to = refreshTarget(arrival);
  return to === null ? arrival : { kind: 'moved', to };
}

/** In any doubt the hop goes back to the crawl, which knows the whole scope and gives the reason. */
function mayFollowInPlace(url: string, { task, run, check }: Visit): boolean {
  const { origin, folders } = run.slice;
  if (!run.mayHop || originOf(url) !== origin || !run.allows(url)) return false;
  if (task.isSeed) return true;
  return (
    trapReason(url) === null &&
    check(url) === null &&
    (folders?.some((folder) => pathOf(url).startsWith(folder)) ?? true)
  );
}

function badRedirect(status: number, explanation: string): Unread {
  return { kind: 'failed', status, mayPass: false, reason: reason('redirect', explanation) };
}

/** The caller closes `job.exchange`. */
export async function visit(context: Visit): Promise<Arrival | Unread> {
  const { job, task, run, wire, settings } = context;
  let hop: Hop = task.hop ?? { url: task.url, count: 0, cookies: [] };
  for (;;) {
    const { url } = hop;
    job.exchange?.close();
    const exchange = new Exchange(wire);
    job.exchange = exchange;
    let response: Response;
    let step: Step;
    try {
      response = await exchange.send(url, run.headersFor(url, cookieHeader(hop.cookies, url)));
      run.hear(response, wire.clock.now());
      if (response.ok) {
        step = await receive(exchange, response, url, settings);
      } else {
        await exchange.discard(response);
        step = isRedirect(response.status)
          ? { kind: 'moved', to: redirectTarget(response, url) }
          : statusFailure(response);
      }
    } catch (error) {
      return errorFailure(error, url, exchange.timedOut ? wire.timeoutMs : null);
    }
    if (step.kind !== 'moved') return step;

    const { status } = response;
    if (step.to === null || step.to.length > MAX_URL_LENGTH)
      return badRedirect(status, `${status} with no usable http(s) address to go to`);
    if (hop.count >= LIMITS.redirects)
      return badRedirect(status, `more than ${LIMITS.redirects} redirects, probably a loop`);
    const cookies = withCookies(hop.cookies, url, response.headers.getSetCookie(), wire.clock.now());
    hop = { url: step.to, count: hop.count + 1, cookies };
    if (job.abandoned || !mayFollowInPlace(hop.url, context)) return { kind: 'redirect', status, hop };
  }
}
