/** The stated limits. docs/limits.md lists them for users. */
export const LIMITS = {
  requestBytes: 16_000_000,
  packBytes: 90_000_000,
  seeds: 100_000,
  patterns: 200,
  patternLength: 500,
  headers: 50,
  headerBytes: 16_000,
  redirects: 10,
  linksPerPage: 50_000,
  listUrls: 50_000,
  listBytes: 52_428_800,
  bodyBytes: 20_000_000,
  timeoutMs: 120_000,
  delayMs: 3_600_000,
  concurrency: 256,
  retries: 10,
} as const;
