/** Why a task did not end as a page of its own. docs/reasons.md explains each code to users. */
export type ReasonCode =
  | 'address'
  | 'anchor'
  | 'browser'
  | 'cancelled'
  | 'challenge'
  | 'consent'
  | 'content-type'
  | 'crashed'
  | 'cut-short'
  | 'dropped'
  | 'duplicate'
  | 'empty'
  | 'excluded'
  | 'extraction'
  | 'follow'
  | 'hook'
  | 'http'
  | 'invalid'
  | 'login'
  | 'logout'
  | 'maintenance'
  | 'maxBytes'
  | 'maxDepth'
  | 'maxDurationMs'
  | 'maxPages'
  | 'maxPagesPerHost'
  | 'maxUrls'
  | 'network'
  | 'nofollow'
  | 'noindex'
  | 'not-article'
  | 'old-list'
  | 'outage'
  | 'partial'
  | 'paywall'
  | 'proxy'
  | 'redirect'
  | 'refused'
  | 'render'
  | 'robots'
  | 'robots-unreachable'
  | 'scope'
  | 'shell'
  | 'since'
  | 'store'
  | 'timeout'
  | 'trap'
  | 'unchanged'
  | 'unconfirmed'
  | 'unlinked'
  | 'unread'
  | 'unreadable'
  | 'unrelated';

/** It becomes text only where it is stored, sent or shown. The detail of `http` starts with the status. */
export interface Reason {
  /** Empty for a text that starts with no code. */
  code: ReasonCode | '';
  detail: string;
}

const MAX_TEXT_LENGTH = 500;

export function reason(code: ReasonCode, detail: string): Reason {
  return { code, detail: detail.slice(0, MAX_TEXT_LENGTH - code.length - 2) };
}

/** For a page that answers with the status 200 and shows nothing of its own. */
export const HOLLOW_REASONS = {
  shell: reason('shell', 'the page is an empty shell that only scripts would fill'),
  maintenance: reason('maintenance', 'the site shows a maintenance or error notice in place of the page'),
  consent: reason('consent', 'the site asks for consent to cookies in place of showing the page'),
  empty: reason('empty', 'the page has no content of its own'),
} as const;

export function formatReason({ code, detail }: Reason): string {
  return code ? `${code}: ${detail}` : detail;
}

export function parseReason(text: string): Reason {
  const [, code = '', detail = text] = /^([\w-]+): ?(.*)$/s.exec(text) ?? [];
  return { code: code as Reason['code'], detail };
}

/** Several notes as one, under the code of the first. */
function joinNotes(notes: readonly (Reason | undefined)[]): Reason | undefined {
  const [first, ...rest] = notes.filter((note) => note !== undefined);
  return first?.code ? reason(first.code, [first.detail, ...rest.map(formatReason)].join('; ')) : first;
}

/** Parts a joined note into what it says of the fetch, of a paywall and of the extraction. */
export function splitNote(note: string | undefined): Reason[] {
  return note ? note.split(/; (?=(?:paywall|extraction): )/).map(parseReason) : [];
}

/** The notes of a page, with those on its extraction. A shell or a challenge explains by itself why text is missing. */
export function withShortfalls(
  notes: readonly (Reason | undefined)[],
  { paywall, problem }: Record<'paywall' | 'problem', string | null>,
): Reason | undefined {
  const isExplained = notes.some((note) => hasCode(note, 'shell', 'challenge'));
  return joinNotes([
    ...notes,
    paywall === null ? undefined : reason('paywall', paywall),
    problem === null || isExplained ? undefined : reason('extraction', problem),
  ]);
}

export function hasCode(given: Reason | null | undefined, ...codes: ReasonCode[]): boolean {
  return codes.includes(given?.code as ReasonCode);
}

/** What a summary counts a reason under: its code, with the status for HTTP errors. */
export function summaryCode({ code, detail }: Reason): string {
  return code === 'http' ? `http-${detail.slice(0, 3)}` : code;
}

/** Whether a failure may be transient, and so is worth a retry. */
export function isRetryable(failure: Reason, status = 0): boolean {
  if (failure.code === 'challenge') return status === 429;
  if (failure.code === 'http') return (status >= 500 && status !== 501) || [408, 425, 429].includes(status);
  return hasCode(failure, 'network', 'timeout', 'unreadable', 'robots-unreachable', 'outage', 'maintenance', 'browser');
}

/** Whether a failure may be the whole host's and not the page's. Only a request for another page can tell. */
export function mayBeOutage(failure: Reason, status = 0): boolean {
  if (failure.code === 'http') return status === 403 || isRetryable(failure, status);
  return hasCode(failure, 'network', 'timeout', 'challenge');
}

export const BROKEN_OFF = reason('cut-short', 'the page breaks off with an error of its server');
export const NOINDEX: Reason = reason('noindex', 'the page asks not to be indexed');
