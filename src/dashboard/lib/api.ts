import { askForToken, currentToken } from './token.ts';

const TIMEOUT_MS = 30_000;

interface Call {
  body?: unknown;
  signal?: AbortSignal;
  /** One to try, in place of the one that is kept. */
  token?: string;
}

/** A tag for paths, which keeps each value within its own segment or parameter. */
export function path(pieces: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(pieces, ...values.map((value) => encodeURIComponent(String(value).toWellFormed())));
}

/** Calls the API. An error's message is fit to show. */
export async function api<Answer>(method: string, address: string, call: Call = {}): Promise<Answer> {
  const { body, signal, token = currentToken() } = call;
  const response = await fetch(address, {
    method,
    headers: {
      ...(token !== null && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: body === undefined ? undefined : JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
  }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.status === 401 && token === currentToken()) askForToken();
  if (response.status === 204) return undefined as Answer;
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  throw new Error(answer?.error?.message ?? `The server gave an answer that cannot be read (HTTP ${response.status}).`);
}

/** The browser streams the file to disk itself, by an address that holds a ticket in place of the token. */
export async function download(file: string, withHtml: boolean): Promise<void> {
  const body = { path: file, include: withHtml ? 'html' : undefined };
  const ticket = await api<{ path: string }>('POST', '/api/downloads', { body });
  Object.assign(document.createElement('a'), { href: ticket.path, download: '' }).click();
}
