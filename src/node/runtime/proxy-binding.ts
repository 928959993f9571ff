// The Worker's network on a machine that has proxies. workerd cannot use one, so its requests come to this process.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../platform/errors.ts';
import { ProxyError } from '../../runner/download/http-errors.ts';
import { streamOf } from '../http/body.ts';
import type { ResponseHead } from '../http/response-parser.ts';
import { nodeTransport } from '../member/transport.ts';
import { ProxyPool } from '../proxy/pool.ts';
import type { ProxySettings } from '../proxy/settings.ts';
import { ERROR_HEADER, URL_HEADER } from './entry.ts';

const HOP_BY_HOP = /^(?:host|connection|keep-alive|transfer-encoding|proxy-.*|mf-.*|skein-local-.*)$/;
const SINGLE_VALUED = /^(?:content-length|content-type|etag|last-modified|retry-after)$/;

function endToEnd<Value>(fields: [string, Value][]): [string, Value][] {
  return fields.filter(([name]) => !HOP_BY_HOP.test(name));
}

/** Node's server throws on a control character. */
const printable = (text: string): string => text.replace(/[^\t -~\x80-\xff]/g, ' ').trim();

function forwardedFields({ fields }: ResponseHead): [string, string][] {
  const isChunked = fields.some(([name]) => name === 'transfer-encoding');
  const isRepeat = (name: string, at: number): boolean =>
    SINGLE_VALUED.test(name) && fields.findIndex(([other]) => other === name) < at;
  const kept = fields.filter(([name], at) => !isRepeat(name, at) && !(isChunked && name === 'content-length'));
  return endToEnd(kept).map(([name, value]) => [name, printable(value)]);
}

/** The Worker has checked each address already. */
export function proxyBinding(
  settings: ProxySettings,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const send = nodeTransport(true, { proxies: new ProxyPool(settings) });
  return async (request, response) => {
    const abort = new AbortController();
    response.once('close', () => response.writableFinished || abort.abort());
    try {
      const url = String(request.headers[URL_HEADER]);
      const { hostname } = new URL(url);
      const body = await buffer(request);
      const { head, body: answer } = await send(url, {
        method: request.method,
        headers: Object.fromEntries(endToEnd(Object.entries(request.headers))) as Record<string, string>,
        body: body.length > 0 ? body : undefined,
        signal: abort.signal,
        reach: { own: hostname, anchor: hostname },
      });
      response.writeHead(head.status, printable(head.statusText), forwardedFields(head).flat());
      await pipeline(streamOf(answer), response);
    } catch (error) {
      const failure = { message: messageOf(error), ...(error instanceof ProxyError && { name: error.name }) };
      if (response.headersSent) response.destroy();
      else
        response.writeHead(502, 'Bad Gateway', { [ERROR_HEADER]: encodeURIComponent(JSON.stringify(failure)) }).end();
    }
  };
}
