// Downloads a task over HTTP: follows its redirects as far as it may, and reads the response at their end.

import { baseOf } from '../../content/html/page-links.ts';
import { parseRefresh } from '../../content/html/refresh.ts';
import { typeByEnding } from '../../content/media.ts';
import { resolveLink, urlKey, withoutFragment } from '../../content/url/url.ts';
import { firstHop } from '../../protocol/report.ts';
import type { Download, Downloader, DownloadOptions, FetchedResponse } from './downloader.ts';
import { followRedirects } from './follow-redirects.ts';
import {
  CHALLENGE_WAIT_MS,
  challengeFailure,
  isRedirect,
  mayBeChallenge,
  redirectTarget,
  statusFailure,
} from './http-errors.ts';
import { readBody } from './read-body.ts';

/** A page that refreshes later than this is meant to be read first. Its target is only a link. */
const MAX_REFRESH_SECONDS = 10;

function refreshTarget({ response, scan, url }: FetchedResponse): string | null {
  const header = parseRefresh(response.headers.get('refresh') ?? '');
  const refresh = header ?? scan?.refresh;
  if (!refresh || refresh.delaySeconds > MAX_REFRESH_SECONDS) return null;
  const target = resolveLink(refresh.url, header || !scan ? url : baseOf(scan, url));
  if (target === null || urlKey(target) === urlKey(withoutFragment(url))) return null;
  // A page that starts a download stays on the screen.
  return !header && refresh.delaySeconds > 0 && typeByEnding(target) !== null ? null : target;
}

function conditions({ task: { hint }, submission }: DownloadOptions, url: string): Record<string, string> {
  if (submission || hint?.validators?.url !== url) return {};
  const { etag, lastModified } = hint.validators;
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) };
}

export const httpDownloader: Downloader = (options) => {
  const { task } = options;
  const headersFor = (url: string): Record<string, string> => ({
    ...options.headersFor(url),
    ...conditions(options, url),
  });
  return followRedirects<Download>(
    task.hop ?? firstHop(task.url),
    { ...options, headersFor },
    async (request, response, url) => {
      const { ok, status } = response;
      const body = ok ? null : await request.discard(response, mayBeChallenge(status) ? CHALLENGE_WAIT_MS : undefined);
      if (status === 304 && task.hint?.validators?.url === url) return { kind: 'unchanged', url, status };
      const challenge = challengeFailure(response, body);
      if (challenge) return challenge;
      if (isRedirect(status)) return { kind: 'moved', to: redirectTarget(response, url) };
      if (!ok) return { ...statusFailure(response, url), ...(status === 403 && body && { body }) };
      if (task.hint?.isCheck) return request.discard(response).then(() => ({ kind: 'unchanged', url, status }));
      const result = await readBody(request, response, url, options);
      if (result.kind !== 'response') return result;
      const to = refreshTarget(result);
      return to === null ? (options.render?.(result, options) ?? result) : { kind: 'moved', to };
    },
    options.submission,
  );
};
