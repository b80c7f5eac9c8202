import type { FastifyInstance, FastifyReply } from 'fastify';
import { stringifyJson } from '../../common/json.js';

const MESSAGE = 'The database has failed, and the service is stopping. Try again once it has restarted';

/**
 * Once the signal aborts, answers every open and every later request with a 503. A call in flight must not go
 * on to report an outcome that can no longer be logged, and /health/live must fail.
 */
export function refuseRequestsAfter(failure: AbortSignal, fastify: FastifyInstance): void {
  const open = new Set<FastifyReply>();
  fastify.addHook('onRequest', (_, reply, done) => {
    if (failure.aborted) return refuse(reply);
    if (!reply.raw.destroyed) open.add(reply);
    reply.raw.once('close', () => open.delete(reply));
    done();
  });
  failure.addEventListener('abort', () => open.forEach(refuse));
}

/** Writes to the socket itself, because the request's handler is still running and will use the reply. */
function refuse({ raw, request }: FastifyReply): void {
  if (raw.writableEnded) return;
  if (raw.headersSent) return void raw.destroy();
  const body = stringifyJson({
    ok: false,
    error: { code: 'unavailable', message: MESSAGE, requestId: request.id },
  });
  const head = [
    'HTTP/1.1 503 Service Unavailable',
    'content-type: application/json; charset=utf-8',
    `content-length: ${Buffer.byteLength(body)}`,
    `x-request-id: ${request.id}`,
    'access-control-allow-origin: *',
    'retry-after: 1',
    'connection: close',
  ];
  raw.socket?.end(`${head.join('\r\n')}\r\n\r\n${request.method === 'HEAD' ? '' : body}`);
}
