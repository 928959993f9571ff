import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import type { Group } from './group.ts';

/** A way to the group's coordinator that a test can break. */
export async function relayTo(group: Group) {
  const { server, zkHosts } = group.address;
  const target = new URL(server ?? `tcp://${zkHosts}`);
  const sockets = new Set<Socket>();
  const relay = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => to.destroy());
      from.pipe(to);
    }
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${relay.address().port}`;
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const close = () => {
    relay.close();
    cut();
  };
  group.defer(close);
  return { address: server ? { server: `http://${host}` } : { zkHosts: host }, cut, close };
}
