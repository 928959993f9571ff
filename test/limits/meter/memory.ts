// Stops the isolate at the moments when it holds the most, so that heap.ts can read its size through the inspector.
import { sizeOf } from './ledger.ts';

declare function gc(): void;

const LARGE_BYTES = 4_000_000;
let isWatched = false;

export function watchMemory(isOn: boolean): void {
  isWatched = isOn;
}

export function sampleMemory(): void {
  if (!isWatched) return;
  // Array buffers are swept in the background; the second collection waits for the first one's sweep.
  gc();
  gc();
  // biome-ignore lint/suspicious/noDebugger: the inspector takes its sample while the isolate is stopped here.
  debugger;
}

/** Samples after each call that makes a large copy, while the original is still held. */
export function meterCopies(): void {
  const copiers = [
    [Buffer, 'concat'],
    [Buffer, 'from'],
    [Buffer, 'allocUnsafe'],
    [Buffer.prototype, 'toString'],
    [TextDecoder.prototype, 'decode'],
    [Array.prototype, 'join'],
    [JSON, 'parse'],
    [JSON, 'stringify'],
  ] as const;
  for (const [owner, name] of copiers) {
    const copy = owner[name];
    owner[name] = function (...args: unknown[]) {
      const result = copy.apply(this, args);
      const isView = args[0] instanceof ArrayBuffer;
      if (isWatched && !isView && (name === 'parse' ? args[0] : result)?.length > LARGE_BYTES) sampleMemory();
      return result;
    };
  }
}

/** Samples when a large message is handed to another object or to R2. */
export function sampleMessage(message: unknown): void {
  if (isWatched && sizeOf(message) > LARGE_BYTES) sampleMemory();
}
