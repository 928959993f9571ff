import { DurableObject } from 'cloudflare:workers';
import { holdAwake, meterTimers, settleAwake } from './awake.ts';
import { meterEnv, meterFetch, meterLogs, meterStorage } from './bindings.ts';
import { meterClock, syncClock } from './clock.ts';
import { takeDepth } from './depth.ts';
import { randomFor, setFaults, strikes } from './faults.ts';
import { check, clearLedger, count, current, type Holder, invoke, ledger, peak, sizeOf } from './ledger.ts';
import { meterCopies, sampleMemory, sampleMessage, watchMemory } from './memory.ts';

type Env = { PACKS: R2Bucket; PAGE_QUEUE: Queue };
type Handler = Required<ExportedHandler<Env>>;
type ObjectClass = new (ctx: DurableObjectState, env: Env) => DurableObject<Env>;

meterClock();
meterCopies();
meterFetch();
meterTimers();
meterLogs();

/** A subclass in which each call from outside, and each alarm, is one metered invocation. */
export function meterObject(Real: ObjectClass, className: string): ObjectClass {
  const holders = new WeakMap<object, Holder>();
  class Metered extends Real {
    constructor(ctx: DurableObjectState, env: Env) {
      const holder = { className, waiting: 0 };
      meterStorage(ctx.storage, holder);
      super(ctx, meterEnv(env));
      holders.set(this, holder);
    }
  }
  for (const [name, method] of methodsOf(Real.prototype)) {
    Reflect.set(Metered.prototype, name, function (this: object, ...args: unknown[]) {
      const holder = holders.get(this);
      const call = (): unknown => Reflect.apply(method, this, args);
      // An object calling its own method stays in the invocation that it is in.
      if (!holder || current.getStore()?.object === holder) return call();
      count('object.request');
      count(`object.request.${className}.${name}`);
      holder.depth = takeDepth(args);
      const isAlarm = name === 'alarm';
      if (isAlarm) holder.runningAlarmAt = (args[0] as AlarmInvocationInfo).scheduledTime;
      const answer = async (): Promise<unknown> => {
        // An alarm may start on the very millisecond that it was set for.
        syncClock(isAlarm ? holder.runningAlarmAt : undefined);
        const letSleep = holdAwake(holder);
        try {
          const result = await call();
          sampleMessage(args);
          check('rpc-bytes', sizeOf(result));
          return result;
        } finally {
          letSleep();
          if (isAlarm) holder.runningAlarmAt = undefined;
        }
      };
      return invoke(`${className}.${name}`, answer, holder);
    });
  }
  return Metered;
}

function methodsOf(prototype: object): Map<string, () => unknown> {
  if (prototype === DurableObject.prototype) return new Map();
  const methods = methodsOf(Object.getPrototypeOf(prototype));
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name !== 'constructor' && typeof value === 'function') methods.set(name, value);
  }
  return methods;
}

/** The Worker's handlers under the meter, plus the routes under `/__meter/` that steer and read it. */
export function meterWorker(real: Handler): ExportedHandler<Env> {
  let consumers = 0;
  const consume = async (batch: MessageBatch, env: Env, ctx: ExecutionContext): Promise<void> => {
    peak('consumers', ++consumers);
    count('worker.request');
    count('queue.delivery', batch.messages.length);
    count(`queue.delivery.${batch.queue}`, batch.messages.length);
    try {
      await invoke('queue', () => real.queue(batch, meterEnv(env), ctx));
    } finally {
      consumers--;
    }
  };
  const scheduled: Handler['scheduled'] = (event, env, ctx) => {
    count('worker.request');
    return invoke('scheduled', () => real.scheduled(event, meterEnv(env), ctx));
  };
  return {
    async fetch(request, env, ctx) {
      const { pathname } = new URL(request.url);
      if (pathname === '/__meter/tick') await scheduled(await request.json(), env, ctx);
      if (pathname.startsWith('/__meter/')) return control(pathname, request, env);
      count('worker.request');
      return invoke('fetch', () => real.fetch(request, meterEnv(env), ctx));
    },
    scheduled,
    async queue(batch, env, ctx) {
      if (!strikes('reordered')) return consume(batch, env, ctx);
      // The local queue runs one batch at a time, so this one is acknowledged and consumed on the side.
      const twice = () => Promise.allSettled([1, 2].map(() => consume(detach(batch), env, ctx)));
      ctx.waitUntil(scheduler.wait(randomFor('overtaking').between(50, 450)).then(twice));
    },
  };
}

/** A copy, last message first, whose retries are lost. */
function detach(batch: MessageBatch): MessageBatch {
  const ignore = (): void => {};
  const messages = batch.messages.map(({ id, timestamp, attempts, body }) => {
    return { id, timestamp, attempts, body: structuredClone(body), ack: ignore, retry: ignore };
  });
  return { ...batch, queue: batch.queue, messages: messages.reverse(), ackAll: ignore, retryAll: ignore };
}

async function control(pathname: string, request: Request, env: Env): Promise<Response> {
  if (pathname === '/__meter/memory') {
    watchMemory((await request.json<{ isOn: boolean }>()).isOn);
    sampleMemory();
    return Response.json({});
  }
  if (pathname === '/__meter/faults') setFaults(await request.json());
  if (pathname === '/__meter/lose') await env.PACKS.delete(await request.json<string[]>());
  if (pathname === '/__meter/enqueue') {
    await env.PAGE_QUEUE.sendBatch((await request.json<unknown[]>()).map((body) => ({ body })));
  }
  const awake = settleAwake();
  if (pathname === '/__meter/clear') clearLedger();
  if (pathname !== '/__meter/keys') return Response.json({ ...ledger, awake });
  const keys: string[] = [];
  let cursor: string | undefined;
  do {
    const listed = await env.PACKS.list({ cursor });
    keys.push(...listed.objects.map((object) => object.key));
    cursor = listed.truncated ? listed.cursor : undefined;
  } while (cursor);
  return Response.json(keys);
}
