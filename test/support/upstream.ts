import { afterAll, beforeAll } from '@jest/globals';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Received {
  method: string;
  /** As it came, less the endpoint's own prefix. */
  path: string;
  headers: IncomingHttpHeaders;
  rawHeaders: string[];
  body: string;
  bytes: Buffer;
}

/** What it returns is sent as JSON. To answer in any other way, it uses `response` and returns nothing or that. */
export type Handler = (request: Received, response: ServerResponse) => unknown;

export interface Endpoint {
  url: string;
  requests: Received[];
}

/** The other side: a server on loopback that records what reaches it. */
export class Upstream {
  port = 0;
  private readonly endpoints: { handler: Handler; requests: Received[] }[] = [];
  private readonly server = createServer(
    { maxHeaderSize: 1e6, keepAliveTimeout: 60_000 },
    async (incoming, response) => {
      const [, index, path = ''] = /^\/e(\d+)(.*)$/s.exec(incoming.url!) ?? [];
      const endpoint = this.endpoints[Number(index)];
      const bytes = await buffer(incoming).catch(() => undefined);
      if (!endpoint || !bytes) return void response.writeHead(404).end();
      const { method = '', headers, rawHeaders } = incoming;
      const request = { method, path, headers, rawHeaders, body: bytes.toString() } as Received;
      // Not enumerable, since many endpoints echo their request.
      Object.defineProperty(request, 'bytes', { value: bytes });
      endpoint.requests.push(request);
      const result = await endpoint.handler(request, response);
      if (result !== undefined && result !== response)
        response.setHeader('content-type', 'application/json').end(JSON.stringify(result));
    },
  );

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  endpoint(handler: Handler = () => ({ ok: true })): Endpoint {
    const requests: Received[] = [];
    return { url: `${this.origin}/e${this.endpoints.push({ handler, requests }) - 1}`, requests };
  }

  /** An endpoint that always gives this reply. */
  replying(status: number, headers: Record<string, string>, body: string | Buffer = ''): Endpoint {
    return this.endpoint((_, response) => response.writeHead(status, headers).end(body));
  }

  /** An endpoint that answers only once `release` is called. */
  holding(): Endpoint & { release: () => void } {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    return { ...this.endpoint(() => released.then(() => ({ ok: true }))), release };
  }

  stop(): void {
    this.server.closeAllConnections();
    this.server.close();
  }
}

export function useUpstream(): Upstream {
  const upstream = new Upstream();
  beforeAll(() => upstream.start());
  afterAll(() => upstream.stop());
  return upstream;
}
