import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export const ISOLATE_BYTES = 128_000_000;

/**
 * The most live bytes that V8 reports for the Worker's isolate while `work` runs: its heap and its array buffers,
 * sampled just after a full collection. Buffers inside the runtime, and peaks between two samples, are not seen.
 */
export async function peakHeapBytes(
  inspectorUrl: string,
  collectGarbage: () => Promise<unknown>,
  work: () => Promise<unknown>,
): Promise<number> {
  // The inspector's proxy refuses a client with no origin; the option is Node's own.
  const socket = new WebSocket(inspectorUrl, { headers: { origin: 'http://localhost' } } as never);
  await once(socket, 'open');
  let id = 0;
  const sample = async (): Promise<number> => {
    await collectGarbage();
    const { promise, resolve } = Promise.withResolvers<Record<string, number>>();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.id === id) resolve(message.result);
    };
    socket.send(JSON.stringify({ id: ++id, method: 'Runtime.getHeapUsage' }));
    const usage = await promise;
    return usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize;
  };
  let running = true;
  const watch = async (): Promise<number> => {
    let peak = 0;
    while (running) {
      peak = Math.max(peak, await sample());
      await sleep(150);
    }
    return Math.max(peak, await sample());
  };
  const stop = (): void => {
    running = false;
  };
  try {
    return (await Promise.all([watch(), work().finally(stop)]))[0];
  } finally {
    socket.close();
  }
}
