// One session with one ZooKeeper server, which ends with its socket. All use of the client library is here.
import type { Socket } from 'node:net';
import zookeeper, { type Client, type Exception, type Stat, type Transaction } from 'node-zookeeper-client';

const { BAD_VERSION, CONNECTION_LOSS, NO_NODE, NODE_EXISTS, SESSION_EXPIRED } = zookeeper.Exception;
const SESSION_MS = 10_000;
/** The library would wait for ever on a server that has gone silent. */
const ANSWER_MS = 4000;

export interface Znode {
  data: Buffer;
  version: number;
}

/** With no `data` it only checks the version. With no `version` it creates the znode. */
export type Operation =
  { path: string; data: Buffer; version: null } | { path: string; data?: Buffer; version: number };

type Reply<Value> = (error: Error | Exception | null | undefined, value: Value) => void;

/** The library can neither stop reconnecting nor close a client that is not connected. */
interface Internals {
  connectionManager: { socket: Socket; connect(): void };
}

export class SessionEnded extends Error {}

function codeOf(error: unknown): number | undefined {
  return (error as Exception | null | undefined)?.code;
}

export class Session {
  readonly #client: Client & Internals;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #onEnd: () => void;
  #isConnected = false;
  #hasEnded = false;

  constructor(host: string, onEnd: () => void) {
    this.#client = zookeeper.createClient(host, { sessionTimeout: SESSION_MS }) as Client & Internals;
    this.#onEnd = onEnd;
  }

  async open(): Promise<void> {
    await this.#ask<void>((reply) => {
      this.#client.once('connected', () => reply(null));
      this.#client.connect();
      this.#client.connectionManager.connect = (): void => this.#end('no connection');
    });
    this.#isConnected = true;
  }

  close(): void {
    if (this.#isConnected && !this.#hasEnded) this.#client.close();
    this.#end('closed');
  }

  #end(why: string): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    // The library makes its socket a tick after it is asked to, and only an error clears its timer.
    process.nextTick(() => this.#client.connectionManager.socket.destroy(new SessionEnded(why)));
    this.#onEnd();
    for (const fail of this.#waiting) fail(new SessionEnded(why));
  }

  async #ask<Value>(send: (reply: Reply<Value>) => void): Promise<Value> {
    if (this.#hasEnded) throw new SessionEnded('no connection');
    let resolve!: (value: Value) => void;
    let reject!: (error: unknown) => void;
    // Node.js 20 has no `Promise.withResolvers`.
    const promise = new Promise<Value>((...settlers) => {
      [resolve, reject] = settlers;
    });
    const timer = setTimeout(() => this.#end(`no answer in ${ANSWER_MS / 1000} s`), ANSWER_MS);
    this.#waiting.add(reject);
    try {
      send((error, value) => {
        if (codeOf(error) === CONNECTION_LOSS || codeOf(error) === SESSION_EXPIRED) this.#end('the connection broke');
        else if (error) reject(error);
        else resolve(value);
      });
      return await promise;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(reject);
    }
  }

  get(path: string): Promise<Znode | null> {
    return this.#ask((reply) =>
      this.#client.getData(path, (error, data: Buffer | undefined, stat: Stat) => {
        if (error) reply(codeOf(error) === NO_NODE ? null : error, null);
        else reply(null, { data: data ?? Buffer.alloc(0), version: stat.version });
      }),
    );
  }

  /** Calls `onChange` whenever the znode is made, written or removed. What it then reads misses no change. */
  async follow(path: string, onChange: () => void): Promise<void> {
    const again = (): void => {
      this.follow(path, onChange).catch(() => this.#end('a watch failed'));
      onChange();
    };
    await this.#ask<Stat>((reply) => this.#client.exists(path, again, reply));
  }

  /** Makes the znode and its parents, unless they exist. */
  async ensure(path: string): Promise<void> {
    await this.#ask<string>((reply) => this.#client.mkdirp(path, reply));
  }

  /** Does all of the operations or none. False when a znode is not as they expect. */
  multi(operations: readonly Operation[]): Promise<boolean> {
    const transaction = this.#client.transaction() as Transaction & { ops: { version?: number | null }[] };
    for (const { path, data, version } of operations) {
      if (version === null) transaction.create(path, data);
      else if (data) transaction.setData(path, data);
      else transaction.check(path);
      // Given as an argument, version 0 would be sent as "any version".
      Object.assign(transaction.ops.at(-1) as object, { version });
    }
    return this.#ask((reply) =>
      transaction.commit((error) => {
        const isConflict = [BAD_VERSION, NO_NODE, NODE_EXISTS].includes(codeOf(error) ?? 0);
        reply(isConflict ? null : error, !isConflict);
      }),
    );
  }
}
