// One request through one proxy, and whose fault it is if that fails.
import { once } from 'node:events';
import { type Agent, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, isIP, type Socket } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { withoutBrackets } from '../../content/url/url.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Transport } from '../../runner/download/http-request.ts';
import { IDLE_MS } from '../http/connection-pool.ts';
import { MAX_HEAD_BYTES } from '../http/response-parser.ts';
import { errorCode, explain } from '../shared/errors.ts';
import { proxyName } from './settings.ts';

const CONNECT_MS = 10_000;
const PROBE_MS = 2000;
const POOL = { keepAlive: true, scheduling: 'lifo' } as const;
/** Sloppy responses are read as they are without a proxy, such as those whose lines end with no carriage return. */
const LENIENT = { insecureHTTPParser: true, maxHeaderSize: MAX_HEAD_BYTES };

export interface ProxyFailure {
  /** `down`: the proxy is of no use. `refused`: it will not go to this site. `unreached`: it could not get there. */
  kind: 'down' | 'refused' | 'unreached';
  cause: string;
  /** Whether the site may have got the request. */
  isSent?: boolean;
}

type Init = Omit<Parameters<Transport>[1], 'reach'>;

function newAgent(proxy: string, isSecure: boolean): Agent {
  // The proxy resolves the name, so that no look-up tells anyone else what is crawled.
  if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), POOL);
  return isSecure ? new HttpsProxyAgent(proxy, POOL) : new HttpProxyAgent(proxy, POOL);
}

/** The agents' own `timeout` would also end a request that is slow. */
export function agentFor(proxy: string, isSecure: boolean): Agent {
  return newAgent(proxy, isSecure).on('free', (socket: Socket) => socket.setTimeout(IDLE_MS));
}

function bareHost(url: string): string {
  return withoutBrackets(new URL(url).hostname);
}

/** For an IP address, the agents would check the site's certificate against the name `localhost`. */
function identityCheck(url: string): object | undefined {
  const host = bareHost(url);
  if (!isIP(host)) return undefined;
  return { checkServerIdentity: (_: string, certificate: PeerCertificate) => checkServerIdentity(host, certificate) };
}

/** On plain http, only its headers tell a proxy's own error page from the site's. */
function isProxysOwn({ statusCode = 0, headers }: IncomingMessage): boolean {
  if (statusCode < 400) return false;
  const isMarked = 'x-squid-error' in headers || /\berror=/.test(String(headers['proxy-status']));
  return statusCode === 407 || isMarked || (/^tinyproxy/i.test(String(headers.server)) && !headers.via);
}

function statusFailure(name: string, status: number): ProxyFailure {
  if (status === 401 || status === 407) return { kind: 'down', cause: `${name} refused the credentials (${status})` };
  if (status === 402 || status === 429) return { kind: 'down', cause: `${name} takes no more requests (${status})` };
  if (status < 500) return { kind: 'refused', cause: `${name} refused the request (${status})` };
  return { kind: 'unreached', cause: `${name} could not reach it (${status})` };
}

function errorFailure(name: string, error: unknown): ProxyFailure {
  const refusal = /rejected connection - (\w+)/.exec(messageOf(error))?.[1];
  if (refusal === 'NotAllowed') return { kind: 'refused', cause: `${name} refused the request` };
  if (refusal) return { kind: 'unreached', cause: `${name} could not reach it (${refusal})` };
  const isLogin = /authenticat/i.test(messageOf(error));
  return { kind: 'down', cause: isLogin ? `${name} refused the credentials` : `${name} failed: ${explain(error)}` };
}

/** After a silence, tells a proxy that is gone from one that is waiting for the site. */
async function silenceFailure(proxy: string): Promise<ProxyFailure> {
  const { port, protocol } = new URL(proxy);
  const socket = connect(Number(port) || ({ 'http:': 80, 'https:': 443 }[protocol] ?? 1080), bareHost(proxy));
  const isUp = await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_MS) }).then(Boolean, () => false);
  socket.destroy();
  return isUp
    ? { kind: 'unreached', cause: `${proxyName(proxy)} did not reach it in time` }
    : { kind: 'down', cause: `${proxyName(proxy)} does not answer` };
}

/** Rejects with an error that is the site's, such as a bad certificate, or with the signal's reason. */
export function requestThrough(
  proxy: string,
  agent: Agent,
  url: string,
  { method, body, headers, signal }: Init,
): Promise<IncomingMessage | ProxyFailure> {
  const name = proxyName(proxy);
  const isSecure = url.startsWith('https:');
  const isTunnel = isSecure || proxy.startsWith('socks');
  return new Promise((resolve, reject) => {
    const request = (isSecure ? httpsRequest : httpRequest)(url, {
      method,
      headers,
      agent,
      ...LENIENT,
      ...identityCheck(url),
    });
    let isConnected = false;
    const giveUp = (failure: ProxyFailure | Promise<ProxyFailure>): void => {
      clearTimeout(timer);
      resolve(failure);
      request.destroy();
    };
    const timer = setTimeout(() => giveUp(silenceFailure(proxy)), CONNECT_MS);
    request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      // The agent would pass the proxy's answer off as the site's.
      if (statusCode !== 200) giveUp(statusFailure(name, statusCode));
    });
    request.on('socket', () => {
      isConnected = true;
      clearTimeout(timer);
    });
    request.on('response', (message) => {
      if (isTunnel || !isProxysOwn(message)) resolve(message);
      else giveUp(statusFailure(name, message.statusCode as number));
    });
    request.on('error', (error) => {
      const isCut = errorCode(error) === 'ECONNRESET' && (!isTunnel || request.reusedSocket);
      if (!isConnected) giveUp(errorFailure(name, error));
      else if (!isCut || signal.aborted) reject(error);
      else giveUp({ kind: 'unreached', cause: `${name} closed the connection`, isSent: true });
    });
    signal.addEventListener('abort', () =>
      isConnected ? request.destroy(signal.reason) : giveUp(silenceFailure(proxy)),
    );
    request.end(body);
  });
}
