// The Node.js flags of a local member. Most crawls are short, and V8's defaults suit a program that runs for hours.

/** Growing the heap takes a tenth of a short crawl. A page's tree should also die before its first collection. */
const HEAP_FLAGS = ['--initial-old-space-size=256', '--min-semi-space-size=32', '--max-semi-space-size=32'];

/** Node.js refuses to start with a flag that it does not know, and the ones below change between versions of V8. */
const MEASURED_V8 = '13.6.';

const TUNING_FLAGS = [
  // Each page thread compiles the extractor for itself, on cores that are all busy.
  '--invocation-count-for-maglev=1000',
  '--invocation-count-for-turbofan=12000',
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-loop-peeling',
  '--no-turboshaft-loop-unrolling',
  '--no-parallel-scavenge',
  // A page's strings have more internal forms than the four for which V8 would optimise.
  '--max-valid-polymorphic-map-count=12',
];

export function memberFlags(v8Version: string = process.versions.v8): string[] {
  return ['--no-warnings', ...HEAP_FLAGS, ...(v8Version.startsWith(MEASURED_V8) ? TUNING_FLAGS : [])];
}
