import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export const ISOLATE_BYTES = 128_000_000;
const SAMPLE_MS = 1000;

/** One for each Worker. The inspector's proxy takes one client, and drops a new one until it has seen the last one leave. */
export class Inspector {
  onPause = async (): Promise<void> => {};
  readonly #socket: WebSocket;
  readonly #waiting = new Map<number, (result: Record<string, number>) => void>();

  static async open(url: string): Promise<Inspector> {
    // The proxy refuses a client with no origin; the option is Node's own.
    const socket = new WebSocket(url, { headers: { origin: 'http://localhost' } } as never);
    await once(socket, 'open');
    return new Inspector(socket);
  }

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.onmessage = async ({ data }) => {
      const { id, result, method } = JSON.parse(data);
      this.#waiting.get(id)?.(result);
      if (method === 'Debugger.paused') await this.onPause();
    };
  }

  send(method: string): Promise<Record<string, number>> {
    return new Promise((resolve) => {
      this.#waiting.set(this.#waiting.size + 1, resolve);
      this.#socket.send(JSON.stringify({ id: this.#waiting.size, method }));
    });
  }

  close(): void {
    this.#socket.close();
  }
}

/**
 * The most live bytes that V8 reports for the Worker's isolate while `work` runs: its heap and its array buffers. The
 * meter stops the isolate for a sample just after each large copy, and whenever `watch` is called. Buffers inside the
 * runtime are not seen. `work` must start what it measures, since anything begun earlier may end before the first sample.
 */
export async function peakHeapBytes(
  inspector: Inspector,
  watch: (isOn: boolean) => Promise<unknown>,
  work: () => Promise<unknown>,
): Promise<number> {
  let peak = 0;
  inspector.onPause = async () => {
    const usage = await inspector.send('Runtime.getHeapUsage');
    const bytes = usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize;
    peak = Math.max(peak, bytes);
    await inspector.send('Debugger.resume');
  };
  await inspector.send('Debugger.enable');
  await watch(true);
  let running = true;
  const sample = async (): Promise<void> => {
    // On a busy machine a sample takes long, and must still leave most of the time to the work.
    for (let tookMs = 0; running; ) {
      await sleep(SAMPLE_MS + Math.min(4 * tookMs, 4000));
      const startedAt = performance.now();
      await watch(true);
      tookMs = performance.now() - startedAt;
    }
  };
  const stop = (): void => {
    running = false;
  };
  try {
    await Promise.all([sample(), work().finally(stop)]);
    if (peak === 0) throw new Error('The inspector took no sample');
    return peak;
  } finally {
    await watch(false);
    await inspector.send('Debugger.disable');
  }
}
