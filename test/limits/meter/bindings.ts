import { whileAwake } from './awake.ts';
import { afterIo } from './clock.ts';
import { nextDepth, withDepth } from './depth.ts';
import { faults, randomFor, strikes, unreliably } from './faults.ts';
import { check, connection, count, current, type Holder, ledger, sizeOf, subrequest } from './ledger.ts';
import { sampleMessage } from './memory.ts';

type Method = (...args: unknown[]) => unknown;
type Around = (name: string, args: unknown[], call: Method) => unknown;

/**
 * Sends every method call on `target` through `around`. The runtime pulls a response's stream with no async context,
 * so a call that has none is charged to the invocation that was given the binding.
 */
function intercept<T extends object>(target: T, around: Around): T {
  const owner = current.getStore();
  return new Proxy(target, {
    get(_, name) {
      const value = Reflect.get(target, name);
      if (typeof value !== 'function' || typeof name !== 'string' || name === 'then') return value;
      const call: Method = (...given) => Reflect.apply(value, target, given);
      return (...args: unknown[]) => current.run(current.getStore() ?? owner, () => around(name, args, call));
    },
  });
}

function meterStub(stub: DurableObjectStub): DurableObjectStub {
  let depth: number | undefined;
  return intercept(stub, async (name, args, call) => {
    subrequest('object.call');
    if (name === faults.brokenMethod) throw new Error(`Injected fault in ${name}`);
    check('rpc-bytes', sizeOf(args));
    sampleMessage(args);
    depth ??= nextDepth();
    const sent = name === 'fetch' ? args : withDepth(args, depth);
    return whileAwake(() => unreliably('object', async () => call(...sent)));
  });
}

function meterNamespace(namespace: DurableObjectNamespace): DurableObjectNamespace {
  return intercept(namespace, (name, args, call) =>
    name === 'get' || name === 'getByName' ? meterStub(call(...args) as DurableObjectStub) : call(...args),
  );
}

/** Also meters the calls on a multipart upload. Resuming one sends no request. */
function meterBucket(bucket: R2Bucket): R2Bucket {
  return intercept(bucket, (name, args, call) =>
    name === 'resumeMultipartUpload'
      ? meterBucket(call(...args) as R2Bucket)
      : connection(`r2.${name}`, async () => {
          if (name === 'get' && !ledger.keysRead.includes(String(args[0]))) ledger.keysRead.push(String(args[0]));
          if (name === 'put') count('r2.bytes', sizeOf(args[1]));
          sampleMessage(args);
          if (name === 'put' && faults.putDelayMs) await scheduler.wait(faults.putDelayMs);
          return whileAwake(() => unreliably('r2', async () => call(...args)));
        }),
  );
}

function meterQueue(queue: Queue): Pick<Queue, 'send' | 'sendBatch'> {
  const post = (messages: MessageSendRequest[]) => {
    const bodies = messages.map((message) => JSON.stringify(message.body));
    ledger.messages.push(...bodies);
    count('queue.message', bodies.length);
    for (const body of bodies) check('message-bytes', sizeOf(body));
    check('batch-messages', bodies.length);
    check('batch-bytes', sizeOf(bodies));
    return connection('queue.send', () =>
      afterIo(
        unreliably('queue', async () => {
          for (const { body, ...options } of messages.flatMap(mistreat)) await queue.send(body, options);
        }),
      ),
    ) as Promise<never>;
  };
  return {
    send: (body, options) => post([{ body, ...options }]),
    sendBatch: (messages, options) => post([...messages].map((message) => ({ ...options, ...message }))),
  };
}

function mistreat(message: MessageSendRequest): MessageSendRequest[] {
  if (strikes('lost')) return [];
  return (strikes('repeated') ? [message, message] : [message]).map((copy) =>
    strikes('delayed') ? { ...copy, delaySeconds: (copy.delaySeconds ?? 0) + randomFor('delay').between(1, 2) } : copy,
  );
}

/** The kind of binding is told by its class, so a new binding of a known kind is metered with no change here. */
export function meterEnv<Env extends object>(env: Env): Env {
  const meters: Record<string, (binding: never) => unknown> = {
    DurableObjectNamespace: meterNamespace,
    R2Bucket: meterBucket,
    WorkerQueue: meterQueue,
  };
  const entries = Object.entries(env).map(([name, binding]) => {
    const meter = meters[binding?.constructor?.name];
    return [name, meter ? meter(binding as never) : binding];
  });
  return Object.fromEntries(entries);
}

export function meterFetch(): void {
  const real = globalThis.fetch.bind(globalThis);
  globalThis.fetch = (...args) => connection('fetch', () => whileAwake(() => real(...args)));
}

export function meterLogs(): void {
  for (const name of ['log', 'info', 'warn', 'error']) {
    patch(console, name, (_, args, call) => {
      count('log.line');
      return call(...args);
    });
  }
}

/** An object's constructor accepts only the runtime's own state, so its storage is patched in place. */
export function meterStorage(storage: DurableObjectStorage, holder: Holder): void {
  const { className } = holder;
  // A new object's first pages are part of what it stores.
  let bytes = storage.sql.exec('SELECT 1 FROM sqlite_master LIMIT 1').toArray().length && storage.sql.databaseSize;
  const written = (rows: number, what: string): void => {
    if (rows === 0) return;
    for (const name of ['', `.${className}`, `.${className}.${what}`]) count(`rows.written${name}`, rows);
    for (const name of ['', `.${className}`]) count(`sqlite.bytes${name}`, storage.sql.databaseSize - bytes);
    bytes = storage.sql.databaseSize;
  };
  patch(storage.sql, 'exec', (_, args, call) => {
    check('row-bytes', sizeOf(args.slice(1)));
    const cursor = call(...args) as SqlStorageCursor<never>;
    // The emulator stores each object's name whenever the object starts, which Cloudflare does not do or bill.
    if (String(args[0]).includes('__miniflare_')) return cursor;
    // A cursor's totals are final only once its caller has run through it.
    queueMicrotask(() => {
      written(cursor.rowsWritten, /^(?:UPDATE|.*?(?:INTO|FROM)) (\w+)/.exec(String(args[0]))?.[1] ?? 'schema');
      count('rows.read', cursor.rowsRead);
    });
    return cursor;
  });
  const writesOneRow: Around = (name, args, call) => {
    check('row-bytes', sizeOf(args));
    written(1, name);
    return call(...args);
  };
  for (const name of ['setAlarm', 'deleteAlarm', 'put', 'delete']) patch(storage, name, writesOneRow);
  for (const name of ['put', 'delete']) patch(storage.kv, name, writesOneRow);
  patch(storage, 'sync', (_, args, call) => afterIo(call(...args) as Promise<void>));
  patch(storage, 'setAlarm', (_, [at], call) => {
    check('repeated-alarms', Number(Math.max(Number(at), Date.now()) === holder.runningAlarmAt));
    return call(at);
  });
}

function patch(target: object, name: string, around: Around): void {
  const call = (Reflect.get(target, name) as Method).bind(target);
  Object.defineProperty(target, name, { value: (...args: unknown[]) => around(name, args, call), configurable: true });
}
