import { afterAll, beforeAll } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';

const PASSWORD = 'canary@proxy';

/** An HTTP proxy on loopback that asks for a password. Every tunnel leads to loopback, whatever host it names. */
export function useTunnelProxy() {
  const proxy = { url: '', asked: [] as string[], forbidden: new Set<string>() };
  const sockets = new Set<Duplex>();
  const server = createServer().on('connect', ({ url = '', headers }, client) => {
    sockets.add(client.on('error', () => {}));
    proxy.asked.push(url);
    if (headers['proxy-authorization'] !== `Basic ${btoa(`me:${PASSWORD}`)}`)
      return client.end('HTTP/1.1 407 Who\r\n\r\n');
    if (proxy.forbidden.has(url)) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const target = connect(Number(url.split(':').at(-1)), '127.0.0.1');
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    pipeline(client, target, client, () => {});
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    proxy.url = `http://me:${encodeURIComponent(PASSWORD)}@127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  afterAll(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return proxy;
}
