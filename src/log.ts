import { messageOf } from './errors.ts';

/** Records a failure that the caller survives. */
export function logFailure(event: string, error: unknown, context: Record<string, unknown> = {}): void {
  console.warn(JSON.stringify({ event, ...context, error: messageOf(error) }));
}
