// One HTTP/1.1 connection, which carries one request at a time.

import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { Body } from './body.ts';
import { type RawRequest, requestHead } from './request-head.ts';
import { type ResponseHead, ResponseParser } from './response-parser.ts';

export interface RawResponse {
  head: ResponseHead;
  /** With any content coding still in place. */
  body: Body;
}

/** A request whose response has not ended. */
interface Exchange {
  parser: ResponseParser;
  resolve(response: RawResponse): void;
  reject(error: unknown): void;
  /** Stops listening to the request's signal. */
  detach(): void;
  stream?: Readable;
}

export interface ConnectionEvents {
  /** It can take another request. `head` is that of the response which has just ended. */
  onIdle(connection: Connection, head: ResponseHead): void;
  onClose(connection: Connection): void;
}

export class Connection {
  /** Whether any byte has come since the last request. */
  hasAnswered = false;
  readonly #socket: Socket;
  readonly #events: ConnectionEvents;
  #exchange: Exchange | undefined;

  constructor(socket: Socket, events: ConnectionEvents) {
    this.#socket = socket;
    this.#events = events;
    socket.setNoDelay();
    socket.on('data', (bytes) => this.#receive(bytes));
    socket.on('end', () => this.#receive(null));
    socket.on('error', (error) => this.close(error));
    socket.on('close', () => this.close());
  }

  /** Resolves once the head is in. The signal also ends the body. */
  send(url: URL, request: RawRequest): Promise<RawResponse> {
    const { body, signal } = request;
    const method = request.method?.toUpperCase() ?? 'GET';
    this.hasAnswered = false;
    return new Promise((resolve, reject) => {
      const abort = (): void => this.close(signal.reason);
      const detach = (): void => signal.removeEventListener('abort', abort);
      this.#exchange = { parser: new ResponseParser(method), resolve, reject, detach };
      signal.addEventListener('abort', abort);
      try {
        this.#socket.ref().write(requestHead(url, method, request), 'latin1');
        if (body?.length) this.#socket.write(body);
      } catch (error) {
        this.close(error as Error);
      }
    });
  }

  /** A request that is under way fails with `error`. */
  close(error?: Error): void {
    const exchange = this.#endExchange();
    this.#socket.destroy();
    this.#events.onClose(this);
    if (!exchange) return;
    const cause = error ?? new Error('it was closed');
    if (exchange.stream) exchange.stream.destroy(cause);
    else exchange.reject(cause);
  }

  #endExchange(): Exchange | undefined {
    const exchange = this.#exchange;
    this.#exchange = undefined;
    exchange?.detach();
    return exchange;
  }

  /** Takes the next bytes from the server, or null at their end. */
  #receive(bytes: Buffer | null): void {
    const exchange = this.#exchange;
    this.hasAnswered ||= bytes !== null;
    try {
      // Bytes that nobody asked for must not pass for the next answer.
      if (!exchange) this.close();
      else this.#deliver(exchange, bytes ? exchange.parser.feed(bytes) : exchange.parser.end());
    } catch (error) {
      this.close(error as Error);
    }
  }

  #deliver(exchange: Exchange, piece: Buffer): void {
    const { head, isDone, isReusable } = exchange.parser;
    if (!head) return;
    if (!exchange.stream) {
      if (!isDone) exchange.stream = this.#openStream(exchange);
      exchange.resolve({ head, body: exchange.stream ?? piece });
    }
    if (piece.length > 0 && exchange.stream?.push(piece) === false && !isDone) this.#socket.pause();
    if (!isDone) return;
    this.#endExchange();
    exchange.stream?.push(null);
    // A server may answer before it has read all of the request.
    if (!isReusable || this.#socket.writableLength > 0) this.close();
    else {
      this.#socket.unref();
      this.#events.onIdle(this, head);
    }
  }

  #openStream(exchange: Exchange): Readable {
    const stream = new Readable({
      read: () => this.#exchange === exchange && this.#socket.resume(),
      destroy: (error, done) => {
        if (this.#exchange === exchange) this.close();
        done(error);
      },
    });
    // It may fail before anyone reads it. The reader then finds the error on the stream.
    return stream.on('error', () => {});
  }
}
