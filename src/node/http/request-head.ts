import { validateHeaderName, validateHeaderValue } from 'node:http';

export interface RawRequest {
  method?: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal: AbortSignal;
}

/** They describe the connection and the message's length, which only the client knows. */
const OWN_HEADER = /^(?:host|connection|content-length|transfer-encoding|upgrade|keep-alive|expect)$/i;
const BODILESS_METHOD = /^(?:GET|HEAD|DELETE|OPTIONS)$/;

/** The request line and headers, as Latin-1. Throws on text that would end a line, so none can add a header. */
export function requestHead(url: URL, method: string, { headers, body }: Omit<RawRequest, 'signal'>): string {
  // A method has the syntax of a header's name.
  validateHeaderName(method);
  let head = `${method} ${url.pathname}${url.search} HTTP/1.1\r\nHost: ${url.host}\r\nConnection: keep-alive\r\n`;
  for (const [name, value] of Object.entries(headers)) {
    if (OWN_HEADER.test(name)) continue;
    validateHeaderName(name);
    validateHeaderValue(name, value);
    head += `${name}: ${value}\r\n`;
  }
  if (body === undefined && BODILESS_METHOD.test(method)) return `${head}\r\n`;
  return `${head}Content-Length: ${Buffer.byteLength(body ?? '')}\r\n\r\n`;
}
