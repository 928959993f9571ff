import { useEffect, useRef } from 'preact/hooks';

/** Loads again when `version` changes, and keeps the old data in view meanwhile. */
export function useReload({ reload }: { reload(): void }, version: string): void {
  const seen = useRef(version);
  useEffect(() => {
    if (seen.current !== version) reload();
    seen.current = version;
  }, [version]);
}
