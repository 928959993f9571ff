import type { ComponentChildren, VNode } from 'preact';
import { capital } from '../lib/format.ts';
import type { Load } from '../lib/use-load.ts';
import { Notice } from './notice.tsx';

/** The loading and error states. Data that was loaded stays in view under a later error. */
export function Loaded<Data>({ load, children }: { load: Load<Data>; children(data: Data): ComponentChildren }): VNode {
  const { data, error, reload } = load;
  return (
    <>
      {error && (
        <Notice tone="bad">
          <span>{capital(error)}</span>
          <button type="button" onClick={reload}>
            Try again
          </button>
        </Notice>
      )}
      {data === undefined && !error && (
        <p class="loading" role="status">
          Loading…
        </p>
      )}
      {data !== undefined && children(data)}
    </>
  );
}
