// `/s/CODE`. It is answered ahead of the router, whose middleware would cost more than the redirect.
import { doorRefusal } from '../api/door.ts';
import { answerError } from '../api/error-answers.ts';
import { systemClock } from '../clock.ts';
import type { Env } from '../env.ts';
import { Refusal } from '../errors.ts';
import { limitRate } from '../rates/limit.ts';
import { stateOf } from './link.ts';
import { lookUp } from './lookup.ts';
import { noSuchLink } from './service.ts';
import { addressDetail } from './settings.ts';
import { CODE } from './views.ts';
import { visitOf } from './visit.ts';
import { VisitBuffer } from './visit-buffer.ts';

const SHORT_URL = /^https?:\/\/[^/]+\/s\/[^/?]+(?:\?|$)/;

const visits = new VisitBuffer(systemClock);

export function isShortLink({ method, url }: Request): boolean {
  return (method === 'GET' || method === 'HEAD') && SHORT_URL.test(url);
}

async function redirect(request: Request, env: Env, ctx: ExecutionContext): Promise<Response> {
  // Each read of a request's property is a call into the runtime, so they are read once.
  const knock = { method: request.method, url: request.url, headers: request.headers };
  const url = new URL(knock.url);
  const refusal = doorRefusal(knock, env.SKEIN_TOKEN, url);
  if (refusal) throw refusal;
  await limitRate(env, knock, 'SKEIN_VISIT_RATE_LIMIT');
  const code = url.pathname.slice('/s/'.length);
  const target = CODE.test(code) ? await lookUp(env, code) : null;
  if (!target) throw noSuchLink(code);
  const state = stateOf(target, Date.now());
  if (state !== 'active') throw new Refusal(410, state, `the link "${code}" is ${state}`);
  if (knock.method === 'GET') {
    const visit = visitOf(request, url, code, target.createdAt, addressDetail(env));
    const sending = visits.add(visit, (message) => env.VISIT_QUEUE.send(message));
    if (sending) ctx.waitUntil(sending);
  }
  // A header holds only ASCII.
  const location = target.url.replace(/[^ -~]+/g, encodeURIComponent);
  return new Response(null, {
    status: 302,
    headers: [
      ['location', location],
      ['cache-control', 'no-store'],
    ],
  });
}

export function followLink(request: Request, env: Env, ctx: ExecutionContext): Promise<Response> {
  return redirect(request, env, ctx).catch((error) => {
    const response = answerError(error);
    // Browsers would keep a 410 for good, and a link can be made active again.
    response.headers.set('cache-control', 'no-store');
    return response;
  });
}
