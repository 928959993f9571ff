import { existsSync, readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 100;
const CLOCK_TICK_MS = 10;

function read(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // The process has ended.
    return '';
  }
}

/** Sums the resident memory of a process and its descendants. The result stops it, and gives the peak on Linux. */
export function watchMemory(rootPid: number): () => number | undefined {
  if (!existsSync('/proc/self/status')) return () => undefined;
  const field = (pid: string, name: string): string => read(pid, 'status').split(`\n${name}:`)[1]?.trim() ?? '0';
  const parents = new Map<string, string>();
  const isInTree = (pid?: string): boolean => pid !== undefined && (pid === `${rootPid}` || isInTree(parents.get(pid)));
  let peakBytes = 0;
  const timer = setInterval(() => {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    for (const pid of pids) if (!parents.has(pid)) parents.set(pid, `${Number.parseInt(field(pid, 'PPid'), 10)}`);
    const sizes = pids.filter(isInTree).map((pid) => Number.parseInt(field(pid, 'VmRSS'), 10) * 1024);
    peakBytes = Math.max(
      peakBytes,
      sizes.reduce((sum, bytes) => sum + bytes, 0),
    );
  }, SAMPLE_MS);
  return () => {
    clearInterval(timer);
    return peakBytes;
  };
}

/** The CPU time so far of the workerd processes that this one started. 0 where it cannot be read. */
export function runtimeCpuMs(): number {
  const pids = existsSync('/proc/self/stat') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids
    .map((pid) => read(pid, 'stat').split(' '))
    .filter(([, name, , parent]) => name === '(workerd)' && parent === `${process.pid}`)
    .reduce((sum, fields) => sum + (Number(fields[13]) + Number(fields[14])) * CLOCK_TICK_MS, 0);
}
