import ipaddr from 'ipaddr.js';
import type { Env } from '../env.ts';
import { Refusal } from '../errors.ts';
import { logFailure } from '../log.ts';
import { redisOf } from '../redis/connection.ts';
import { Allowances, type Counter } from './allowances.ts';
import { objectCounter } from './rates-object.ts';
import { redisCounter } from './redis-counter.ts';
import { RATES, type RateName, rateOf } from './settings.ts';

export class RateRefusal extends Refusal {
  readonly retryAfterSeconds: number;

  constructor(name: RateName, limit: number, waitMs: number) {
    const seconds = Math.ceil(waitMs / 1000);
    const rule = `one client is allowed ${limit} ${RATES[name].what} a minute (${name})`;
    super(429, 'rate_limited', `${rule}. Try again in ${seconds} s`);
    this.retryAfterSeconds = seconds;
  }
}

const allowances = new Allowances(() => Date.now());

export function callerAddress(headers: Headers): string {
  return headers.get('cf-connecting-ip')?.slice(0, 45) ?? '';
}

/** A client is an IPv4 address or an IPv6 /64, since one machine may use every address of that. */
function clientOf(address: string): string {
  if (!address.includes(':') || !ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

/** With neither counter in reach, the isolate's own count still holds. */
function counterOf(env: Env): Counter {
  return async (key, amount, windowMs) =>
    (await redisOf(env)?.attempt((redis) => redisCounter(redis)(key, amount, windowMs))) ??
    objectCounter(env)(key, amount, windowMs).catch((error) => {
      logFailure('rate-uncounted', error);
      return { count: 0, endsInMs: windowMs };
    });
}

/** Counts a request against its client. Gives nothing if that is plainly under the limit, else a promise that may fail. */
export function limitClient(env: Env, address: string, name: RateName, cost = 1): Promise<void> | undefined {
  const limit = rateOf(env, name);
  if (limit === 0) return;
  const waitMs = allowances.spend(`${name}:${clientOf(address)}`, Math.min(cost, limit), limit, counterOf(env));
  if (waitMs === 0) return;
  return Promise.resolve(waitMs).then((ms) => {
    if (ms > 0) throw new RateRefusal(name, limit, ms);
  });
}

export async function limitRate(env: Env, request: Request, name: RateName, cost = 1): Promise<void> {
  await limitClient(env, callerAddress(request.headers), name, cost);
}
