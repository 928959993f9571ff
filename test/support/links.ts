import { once } from 'node:events';
import { connect } from 'node:net';
import { type Api, until } from './api.ts';

export function follow(url: string, headers: Record<string, string> = {}, method = 'GET'): Promise<Response> {
  return fetch(url, { method, headers, redirect: 'manual' });
}

/** The statistics, once they hold at least `total` visits. */
export function counted(api: Api, code: string, total: number): Promise<{ total: number }> {
  return until(`${total} visits to ${code}`, async () => {
    const stats = await api.get<{ total: number }>(`/links/${code}/stats`);
    return stats.total >= total ? stats : null;
  });
}

const AGENT = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';

/**
 * Asks for `count` redirects over bare sockets, which take far less of the machine than `fetch`.
 * Gives the latency of each in milliseconds, and throws at any other answer, or at a target other than `targetOf` its place.
 */
export async function flood(
  urls: string[],
  count: number,
  connections: number,
  targetOf?: (place: number) => string,
): Promise<number[]> {
  const { hostname, port, host } = new URL(urls[0] as string);
  const headers = `Host: ${host}\r\nUser-Agent: ${AGENT}\r\nReferer: https://example.org/news\r\n\r\n`;
  const requests = urls.map((url) => `GET ${new URL(url).pathname} HTTP/1.1\r\n${headers}`);
  const latencies: number[] = [];
  let sent = 0;
  const work = async () => {
    const socket = connect(Number(port), hostname).setNoDelay().setEncoding('latin1');
    await once(socket, 'connect');
    const chunks = socket[Symbol.asyncIterator]();
    try {
      while (sent < count) {
        const startedAt = performance.now();
        const place = sent++ % requests.length;
        socket.write(requests[place] as string);
        let answer = '';
        while (!answer.endsWith(/chunked/i.test(answer) ? '\r\n0\r\n\r\n' : '\r\n\r\n')) {
          const { value = '', done } = await chunks.next();
          answer += value;
          if (done || !answer.startsWith('HTTP/1.1 302')) throw new Error(`Not a redirect: ${answer}`);
        }
        if (targetOf && /^location: (.*)\r$/im.exec(answer)?.[1] !== targetOf(place))
          throw new Error(`${urls[place]} leads elsewhere: ${answer}`);
        latencies.push(performance.now() - startedAt);
      }
    } finally {
      socket.destroy();
    }
  };
  await Promise.all(Array.from({ length: connections }, work));
  return latencies;
}
