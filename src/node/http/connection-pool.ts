// An HTTP/1.1 client for a crawl's requests. A small request takes a quarter of the CPU time that node:http needs.

import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { withoutBrackets } from '../../content/url/url.ts';
import { Connection, type RawResponse } from './connection.ts';
import type { RawRequest } from './request-head.ts';
import { fieldItems, type ResponseHead } from './response-parser.ts';

/** How long a connection is kept for the next request. */
export const IDLE_MS = 4000;
/** A request that is sent just as the server closes the connection is lost. */
const CLOSING_MARGIN_MS = 1000;
const SWEEP_MS = 1000;
const TLS_SESSIONS = 200;

/** How a URL's host is reached. */
export interface Route {
  /** Only requests with the same key share a connection. */
  key: string;
  lookup?: LookupFunction;
}

interface IdleConnection {
  connection: Connection;
  until: number;
}

function idleMs(head: ResponseHead): number {
  const hint = fieldItems(head, 'keep-alive').find((item) => /^timeout=\d+$/.test(item));
  return hint ? Math.min(IDLE_MS, Number(hint.slice('timeout='.length)) * 1000 - CLOSING_MARGIN_MS) : IDLE_MS;
}

export class ConnectionPool {
  /** By origin and route, with the most recently used last. */
  readonly #idle = new Map<string, IdleConnection[]>();
  readonly #sessions = new LRUCache<string, Buffer>({ max: TLS_SESSIONS });
  #sweeper: NodeJS.Timeout | undefined;

  send(url: URL, request: RawRequest, route: Route): Promise<RawResponse> {
    if (request.signal.aborted) return Promise.reject(request.signal.reason);
    const key = `${url.origin} ${route.key}`;
    const sendAnew = (): Promise<RawResponse> => this.#open(key, url, route).send(url, request);
    const kept = this.#take(key);
    if (!kept) return sendAnew();
    // The server may have closed the connection just before the request reached it.
    return kept.send(url, request).catch((error) => {
      if (kept.hasAnswered || request.signal.aborted || !/^(?:GET|HEAD)$/i.test(request.method ?? 'GET')) throw error;
      return sendAnew();
    });
  }

  #take(key: string): Connection | undefined {
    for (;;) {
      const idle = this.#idle.get(key)?.pop();
      if (!idle || idle.until > performance.now()) return idle?.connection;
      idle.connection.close();
    }
  }

  #open(key: string, url: URL, route: Route): Connection {
    return new Connection(this.#connect(key, url, route), {
      onIdle: (connection, head) => {
        const idle = this.#idle.get(key) ?? [];
        idle.push({ connection, until: performance.now() + idleMs(head) });
        this.#idle.set(key, idle);
        this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref();
      },
      onClose: (connection) => {
        const idle = this.#idle.get(key) ?? [];
        const index = idle.findIndex((other) => other.connection === connection);
        if (index >= 0) idle.splice(index, 1);
      },
    });
  }

  #connect(key: string, { protocol, hostname, port }: URL, { lookup }: Route): Socket {
    const host = withoutBrackets(hostname);
    if (protocol === 'http:') return connect({ host, port: Number(port || 80), lookup });
    const servername = isIP(host) ? undefined : host;
    return connectSecurely({ host, port: Number(port || 443), lookup, servername, session: this.#sessions.get(key) })
      .on('session', (session) => this.#sessions.set(key, session))
      .on('error', () => this.#sessions.delete(key));
  }

  #sweep(): void {
    const now = performance.now();
    for (const [key, idle] of this.#idle) {
      for (const { connection } of idle.filter(({ until }) => until <= now)) connection.close();
      if (idle.length === 0) this.#idle.delete(key);
    }
    if (this.#idle.size > 0) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }
}
