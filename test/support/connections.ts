// Keeps a client under test to one server. As a program's `--import`, it takes that server from ONLY_SERVER.
import { appendFileSync } from 'node:fs';
import { Socket } from 'node:net';

/** Reports each connection that this process tries to open, and lets only those to `url` be made. */
export function allowOnly(url: string, report: (place: string) => void): () => void {
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const [first, second] = args.flat();
    const { host, port } = (typeof first === 'object' ? first : { host: second, port: first }) as Record<
      string,
      unknown
    >;
    const place = `${host}:${port}`;
    report(place);
    if (place !== new URL(url).host) throw new Error(`the test allows no connection to ${place}`);
    return connect.apply(this, args as never);
  };
  return () => {
    Socket.prototype.connect = connect;
  };
}

const { ONLY_SERVER, CONNECTION_LOG } = process.env;
if (ONLY_SERVER && CONNECTION_LOG) allowOnly(ONLY_SERVER, (place) => appendFileSync(CONNECTION_LOG, `${place}\n`));
