import { WebSocket } from 'ws';
import type { CallReply, CallResults, MemberCall, ServerMessage } from '../../../protocol/member-calls.ts';
import { CoordinatorError } from '../shared/coordinator.ts';

/** A server that is silent for this long may have vanished without closing anything. */
const ANSWER_MS = 5000;

/** One WebSocket to a group, with calls and their answers matched up. It is never reopened. */
export class Connection {
  /** Rejects if the socket never opens. */
  readonly opened: Promise<void>;
  readonly #socket: WebSocket;
  readonly #server: string;
  readonly #waiting = new Map<unknown, (answer: CallReply | null) => void>();
  readonly #onEnd: () => void;
  #lastId = 0;
  #isOver = false;

  constructor(url: string, headers: Record<string, string>, on: { nudge(): void; end(): void }) {
    this.#server = new URL(url).origin;
    this.#onEnd = on.end;
    // The messages are too small for compression to pay.
    this.#socket = new WebSocket(url.replace(/^http/, 'ws'), { headers, perMessageDeflate: false });
    this.opened = this.#expect(0).then(() => undefined);
    this.#socket.addEventListener('open', () => this.#waiting.get(0)?.({ result: null }));
    this.#socket.addEventListener('message', ({ data }) => {
      const message: ServerMessage = JSON.parse(String(data));
      if ('nudge' in message) on.nudge();
      else this.#waiting.get(message.id)?.(message);
    });
    for (const event of ['close', 'error'] as const) this.#socket.addEventListener(event, () => this.end());
  }

  async #expect(id: number): Promise<unknown> {
    const timer = setTimeout(() => this.end(), ANSWER_MS);
    const answer = this.#isOver
      ? null
      : await new Promise<CallReply | null>((resolve) => this.#waiting.set(id, resolve));
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (answer === null) throw new CoordinatorError('unreachable', `no connection to the server ${this.#server}`);
    if ('error' in answer) throw new CoordinatorError(answer.error.code, answer.error.message);
    return answer.result;
  }

  async call<Name extends MemberCall['call']>(
    call: Extract<MemberCall, { call: Name }> & { call: Name },
  ): Promise<CallResults[Name]> {
    const id = ++this.#lastId;
    if (!this.#isOver) this.#socket.send(JSON.stringify({ id, ...call }));
    return (await this.#expect(id)) as CallResults[Name];
  }

  end(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#socket.close();
    for (const settle of this.#waiting.values()) settle(null);
    this.#onEnd();
  }
}
