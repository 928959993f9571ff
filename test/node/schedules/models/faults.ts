// What the models' sites answer when they are out of order, and how many cases are tried.
import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { SITE } from '../../../support/fake-crawl.ts';
import { BACK_SOON, SHELL } from '../../../support/fake-sites.ts';

export const FAULTS = {
  500: { status: 500 },
  503: { status: 503 },
  403: { status: 403 },
  429: { status: 429 },
  timeout: { delayMs: 600_000 },
  reset: 'reset',
  empty: '',
  shell: SHELL,
  notice: BACK_SOON,
  noindex: `<meta name="robots" content="noindex">${BACK_SOON}`,
};
/** The faults that come with the status 200. */
export const HOLLOW = ['empty', 'shell', 'notice', 'noindex'];

export const CASES = { seed: Number(process.env.MODEL_SEED ?? 1), numRuns: Number(process.env.MODEL_CASES ?? 30) };

/** A run's faults, each as `[target, kind]`. */
export const faultsAt = (target) =>
  fc.array(fc.tuple(target, fc.constantFrom(...Object.keys(FAULTS))), { maxLength: 2 });

export const calmRuns = (length: number) => Array.from({ length }, () => ({ edits: [], faults: [] }));

export function withEtag(given, headers) {
  if (given === undefined || given.status) return given;
  const answer = typeof given === 'string' ? { body: given } : given;
  const etag = `"${hash('sha1', answer.body)}"`;
  if (headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
  return { ...answer, headers: { ...answer.headers, etag } };
}

export function robotsAnswer(faults, sitemapPath: string | false) {
  const own = { body: sitemapPath ? `Sitemap: ${SITE}${sitemapPath}` : '', headers: { 'content-type': 'text/plain' } };
  return FAULTS[faults.find(([target]) => target === 'robots')?.[1]] ?? own;
}
