// `/s/CODE`. It is answered ahead of the router, whose middleware would cost more than the redirect.
import { openDoorRefusal } from '../api/door.ts';
import { answerError } from '../api/error-answers.ts';
import { RecentCache } from '../cache.ts';
import { systemClock } from '../clock.ts';
import type { Env } from '../env.ts';
import { Refusal } from '../errors.ts';
import { limitRate } from '../rates/limit.ts';
import { stateOf, type Target } from './link.ts';
import { lookUp } from './lookup.ts';
import { noSuchLink } from './service.ts';
import { addressDetail } from './settings.ts';
import { CODE } from './views.ts';
import { type Site, visitOf } from './visit.ts';
import { VisitBuffer } from './visit-buffer.ts';

const SHORT_URL = /^(https?:\/\/[^/]+)\/s\/([^/?]+)\/?(?:\?|$)/;

/** Each read of a request's property is a call into the runtime, so they are read once. */
interface Click {
  method: string;
  origin: string;
  code: string;
}

const visits = new VisitBuffer(systemClock);
// Parsing the URL and building the headers anew would each add a twentieth to a redirect.
const sites = new RecentCache<string, Site>(100);
const answers = new WeakMap<Target, ResponseInit>();

export function clickOf({ method, url }: Request): Click | null {
  const match = method === 'GET' || method === 'HEAD' ? SHORT_URL.exec(url) : null;
  return match && { method, origin: match[1] as string, code: match[2] as string };
}

function siteOf(origin: string): Site {
  let site = sites.get(origin);
  if (!site) {
    const { host, hostname } = new URL(origin);
    site = { host, hostname };
    sites.set(origin, site);
  }
  return site;
}

function answerOf(target: Target): ResponseInit {
  let answer = answers.get(target);
  if (!answer) {
    // A header holds only ASCII.
    const location = target.url.replace(/[^ -~]+/g, encodeURIComponent);
    answer = { status: 302, headers: new Headers({ location, 'cache-control': 'no-store' }) };
    answers.set(target, answer);
  }
  return answer;
}

export async function followLink(click: Click, request: Request, env: Env, ctx: ExecutionContext): Promise<Response> {
  try {
    const { method, code } = click;
    const { headers } = request;
    const site = siteOf(click.origin);
    const refusal = openDoorRefusal(site.hostname, headers, env.SKEIN_TOKEN);
    if (refusal) throw refusal;
    await limitRate(env, { headers }, 'SKEIN_VISIT_RATE_LIMIT');
    const target = CODE.test(code) ? await lookUp(env, code) : null;
    if (!target) throw noSuchLink(code);
    const at = Date.now();
    const state = stateOf(target, at);
    if (state !== 'active') throw new Refusal(410, state, `the link "${code}" is ${state}`);
    if (method === 'GET') {
      const visit = visitOf(request, site, { at, code, born: target.createdAt }, addressDetail(env));
      const sending = visits.add(visit, (message) => env.VISIT_QUEUE.send(message));
      if (sending) ctx.waitUntil(sending);
    }
    return new Response(null, answerOf(target));
  } catch (error) {
    const response = answerError(error as Error);
    // Browsers would keep a 410 for good, and a link can be made active again.
    response.headers.set('cache-control', 'no-store');
    return response;
  }
}
