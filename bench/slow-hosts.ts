import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathOfPage, smallPage } from './pages.ts';
import type { Site, Traffic } from './types.ts';

/** Hosts on ports of their own that wait before every answer, and count the requests that each has open. */
export async function serveSlowHosts(hosts: number, pages: number, latencyMs: number): Promise<Site> {
  const bodies = new Map(Array.from({ length: pages }, (_, index) => [pathOfPage(index), smallPage(index, pages)]));
  const blank = (): Required<Traffic> => ({ firstMs: Number.POSITIVE_INFINITY, requests: 0, mostOpen: 0 });
  let traffic = blank();
  const listen = async (): Promise<Server> => {
    let open = 0;
    const server = createServer((request, response) => {
      traffic.firstMs = Math.min(traffic.firstMs, Date.now());
      traffic.requests++;
      traffic.mostOpen = Math.max(traffic.mostOpen, ++open);
      setTimeout(() => {
        const body = bodies.get(request.url ?? '');
        open--;
        response.writeHead(body ? 200 : 404, { 'content-type': 'text/html', 'content-length': body?.length ?? 0 });
        response.end(body);
      }, latencyMs);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  };
  const servers = await Promise.all(Array.from({ length: hosts }, listen));
  return {
    urls: servers.map((server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}${pathOfPage(0)}`),
    async takeTraffic() {
      const taken = traffic;
      traffic = blank();
      return taken;
    },
    async stop() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
