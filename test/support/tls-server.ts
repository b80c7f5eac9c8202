import { afterAll } from '@jest/globals';
import { once } from 'node:events';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Identity } from './certificates.js';

/**
 * TLS servers on loopback that ask for a client certificate, and note whose they got. `?to=` redirects,
 * and any other request gets a reply that also serves as a token endpoint's.
 */
export function useTlsServers() {
  const servers: Server[] = [];
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));
  return async ({ certificate, privateKey }: Identity, clientCa?: Identity) => {
    const clients: string[] = [];
    const options = { cert: certificate, key: privateKey, ca: clientCa?.certificate };
    const server = createServer(
      { ...options, requestCert: true, rejectUnauthorized: false },
      (request, response) => {
        const socket = request.socket as TLSSocket;
        clients.push((socket.authorized && (socket.getPeerCertificate().subject?.CN as string)) || 'nobody');
        const location = new URL(request.url!, 'https://any').searchParams.get('to');
        if (location) response.writeHead(302, { location }).end();
        else response.setHeader('content-type', 'application/json').end('{"access_token":"the-tls-token"}');
      },
    );
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    return { origin: `https://127.0.0.1:${port}`, port, clients };
  };
}
