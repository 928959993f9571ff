// Fetches the later pages of a story within its task, so that the story is stored at once or not at all.
import { HtmlDocument } from '../content/documents/html.ts';
import { isSameHeadline } from '../content/headlines.ts';
import { isChallenge } from '../content/html/challenge.ts';
import { urlKey } from '../content/url/url.ts';
import { formatReason, isRetryable, type Reason, reason } from '../protocol/reasons.ts';
import type { Download, FetchedResponse, HandedBack, LaterPage, Story } from './download/downloader.ts';
import { CHALLENGE, type Missed } from './download/http-errors.ts';

const MAX_PAGES = 30;

export interface LaterPagePorts {
  /** For all of the story's pages together. */
  maxBytes: number;
  /** Why the crawl may not request this address for the story, or null. */
  refusalOf(url: string): Reason | null;
  /** Waits for the host's slot and delay. False if the task is to be handed back. */
  awaitTurn(): Promise<boolean>;
  /** It follows no redirect. `heldBytes` are those of the pages before. */
  download(url: string, heldBytes: number): Promise<Download>;
}

const textOf = (document: HtmlDocument): string | null => document.extract({ extract: true }).article?.text ?? null;

/** What keeps a response from being a page of the story, or else that page. */
function judge({ url, body, encoding, scan }: FetchedResponse): Reason | HtmlDocument {
  if (!scan) return reason('content-type', 'it is no web page');
  if (isChallenge(body, scan.links.length)) return CHALLENGE;
  const document = new HtmlDocument({ url, body, encoding });
  const { placeholder } = document;
  if (!placeholder || placeholder.kind === 'empty') return document;
  const { kind, why } = placeholder;
  return reason(kind === 'maintenance' || kind === 'consent' ? kind : 'not-article', why);
}

/** A failure that may pass fails the whole task, which is then retried. After any other, `missing` says what is lacking. */
export async function fetchLaterPages(
  first: FetchedResponse,
  second: string,
  ports: LaterPagePorts,
): Promise<({ kind: 'story' } & Story) | Missed | HandedBack> {
  const pages: LaterPage[] = [];
  const requested = new Set([urlKey(first.url)]);
  const opening = new HtmlDocument(first);
  const { metadata, pageCount, firstPage } = opening;
  const firstText = textOf(opening);
  // No story starts on its fifth page, so `/daily-notes/5` may be followed by another story.
  const mayBeSeries = pageCount === null && /\/(?:[2-9]|\d\d)(?:\/|\.html?)?$/.test(new URL(first.url).pathname);
  let isMoved = false;
  let bytes = first.body.length;
  const end = (why?: string): { kind: 'story' } & Story => ({
    kind: 'story',
    pages,
    missing: why && `the story ends early, because its page ${pages.length + 2} ${why}`,
  });
  for (let url: string | null = second; ; ) {
    if (url === null) return end('has no link');
    if (requested.has(urlKey(url))) return end(`(${url}) leads back to an earlier one`);
    if (requested.size === MAX_PAGES) return end(`(${url}) is beyond the limit of ${MAX_PAGES} requests`);
    requested.add(urlKey(url));
    const refusal = ports.refusalOf(url);
    if (refusal) return end(`(${url}) was not requested: ${formatReason(refusal)}`);
    if (!(await ports.awaitTurn())) return { kind: 'handed-back' };
    const download = await ports.download(url, bytes);
    if (download.kind === 'redirect') {
      [url, isMoved] = [download.hop.url, true];
      continue;
    }
    const found =
      download.kind === 'response'
        ? judge(download)
        : 'reason' in download
          ? download.reason
          : reason('content-type', 'it is no web page');
    if (!(found instanceof HtmlDocument)) {
      const status = 'status' in download ? download.status : undefined;
      if (!isRetryable(found, status)) return end(`(${url}) was not read: ${formatReason(found)}`);
      return {
        kind: 'failed',
        status,
        reason: reason(found.code || 'unreadable', `${found.detail}, on page ${pages.length + 2} of the story`),
      };
    }
    const { response, body, encoding } = download as FetchedResponse;
    if (isMoved && !isSameHeadline(metadata.title, found.metadata.title)) return end(`leads to another page (${url})`);
    if (mayBeSeries && !isSameHeadline(metadata.title, found.metadata.title)) return end();
    const next = found.nextPage;
    const text = textOf(found);
    // Only its comments or its related stories are spread over pages.
    if (text !== null && text === firstText) return end();
    bytes += body.length;
    if (bytes > ports.maxBytes) return end(`(${url}) takes it over maxBytes`);
    pages.push({
      url,
      body,
      encoding,
      head: { status: response.status, statusText: response.statusText, headers: [...response.headers] },
    });
    const isShort = firstPage === null && pages.length + 1 < (pageCount ?? 0);
    if (!next && !isShort) return end();
    [url, isMoved] = [next?.url ?? null, false];
  }
}
