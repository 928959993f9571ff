// Sends requests through a machine's proxies in turn. None ever goes directly because they fail.
import { type Agent, IncomingMessage } from 'node:http';
import { ProxyError } from '../../runner/download/http-errors.ts';
import type { Transport } from '../../runner/download/http-request.ts';
import type { RawResponse } from '../http/connection.ts';
import { agentFor, type ProxyFailure, requestThrough } from './request.ts';
import { Rotation } from './rotation.ts';
import { type ProxySettings, proxiesFor, proxyName } from './settings.ts';

const GATEWAY_ERRORS: ReadonlySet<number> = new Set([502, 503, 504]);

function rawResponse(message: IncomingMessage): RawResponse {
  const { statusCode: status = 0, statusMessage: statusText = '', rawHeaders } = message;
  const fields: [string, string][] = [];
  for (let at = 0; at < rawHeaders.length; at += 2)
    fields.push([(rawHeaders[at] as string).toLowerCase(), rawHeaders[at + 1] as string]);
  return { head: { status, statusText, fields }, body: message };
}

export class ProxyPool {
  readonly #settings: ProxySettings;
  readonly #rotation = new Rotation();
  readonly #agents = new Map<string, Agent>();

  constructor(settings: ProxySettings) {
    this.#settings = settings;
  }

  /** Whether some requests have no proxy at present, so that the member should take no work. */
  get isResting(): boolean {
    const { http, https } = this.#settings;
    return [http, https].some((own) => own.length > 0 && own.every((proxy) => this.#rotation.isResting(proxy)));
  }

  serves(url: URL): boolean {
    return proxiesFor(this.#settings, url).length > 0;
  }

  #agent(proxy: string, protocol: string): Agent {
    const agent = this.#agents.get(protocol + proxy) ?? agentFor(proxy, protocol === 'https:');
    this.#agents.set(protocol + proxy, agent);
    return agent;
  }

  /** A proxy that cannot reach a site is at fault only if another can. */
  async send(url: URL, init: Omit<Parameters<Transport>[1], 'reach'>): Promise<RawResponse> {
    const rotation = this.#rotation;
    const proxies = proxiesFor(this.#settings, url);
    const missed = new Map<string, ProxyFailure>();
    for (const proxy of rotation.next(proxies)) {
      init.signal.throwIfAborted();
      const doubt = (cause: string): void => rotation.noteDoubtful(proxy, url.origin, `${proxyName(proxy)} ${cause}`);
      const result = await requestThrough(proxy, this.#agent(proxy, url.protocol), url.href, init).catch((error) => {
        doubt('gave no answer');
        throw error;
      });
      if (result instanceof IncomingMessage) {
        if (GATEWAY_ERRORS.has(result.statusCode ?? 0)) doubt(`gave ${result.statusCode}`);
        else rotation.noteGood(proxy, url.origin);
        for (const [other, { cause }] of missed) rotation.rest(other, cause);
        return rawResponse(result);
      }
      if (result.kind === 'down') rotation.rest(proxy, result.cause);
      else missed.set(proxy, result);
      if (init.signal.aborted) doubt('gave no answer');
      if (init.signal.aborted || (result.isSent && (init.method ?? 'GET') !== 'GET')) break;
    }
    const [failure] = [...missed.values()].sort((a, b) => Number(a.kind === 'refused') - Number(b.kind === 'refused'));
    if (failure?.kind === 'unreached') throw new Error(`the proxy ${failure.cause}`);
    throw new ProxyError(failure?.cause ?? rotation.causes(proxies).join('; '), failure === undefined);
  }
}
