import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

export const ISOLATE_BYTES = 128_000_000;
const SAMPLE_MS = 1000;

/**
 * The most live bytes that V8 reports for the Worker's isolate while `work` runs: its heap and its array buffers. The
 * meter stops the isolate for a sample just after each large copy, and whenever `watch` is called. Buffers inside the
 * runtime are not seen. `work` must start what it measures, since anything begun earlier may end before the first sample.
 */
export async function peakHeapBytes(
  inspectorUrl: string,
  watch: (isOn: boolean) => Promise<unknown>,
  work: () => Promise<unknown>,
): Promise<number> {
  // The inspector's proxy refuses a client with no origin; the option is Node's own.
  const socket = new WebSocket(inspectorUrl, { headers: { origin: 'http://localhost' } } as never);
  await once(socket, 'open');
  const waiting = new Map<number, (result: Record<string, number>) => void>();
  const send = (method: string) =>
    new Promise<Record<string, number>>((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method }));
    });
  let peak = 0;
  socket.onmessage = async ({ data }) => {
    const { id, result, method } = JSON.parse(data);
    waiting.get(id)?.(result);
    if (method !== 'Debugger.paused') return;
    const usage = await send('Runtime.getHeapUsage');
    const bytes = usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize;
    peak = Math.max(peak, bytes);
    await send('Debugger.resume');
  };
  await send('Debugger.enable');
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
    await send('Debugger.disable');
    socket.close();
  }
}
