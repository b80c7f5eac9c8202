import type { FastifyInstance } from 'fastify';
import { log } from '../../platform/observe/log.js';
import type { Metrics } from '../../platform/observe/metrics.js';

/** Times every request. It logs the route and not the URL, which may hold a session's id or what someone searched for. */
export function observeRequests(fastify: FastifyInstance, metrics: Metrics): void {
  fastify.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id);
    done();
  });
  fastify.addHook(
    'onResponse',
    ({ id, method, routeOptions, ctx }, { statusCode: status, elapsedTime }, done) => {
      const route = routeOptions.url ?? 'none';
      metrics.requests.observe({ method, route, status }, elapsedTime / 1000);
      const level = status >= 400 && status !== 429 ? 'info' : 'debug';
      if (log.isLevelEnabled(level)) {
        const durationMs = Math.round(elapsedTime);
        log[level](
          {
            requestId: id,
            method,
            route,
            status,
            durationMs,
            accountId: ctx?.account.id,
            apiKeyId: ctx?.key.id,
          },
          'Request',
        );
      }
      done();
    },
  );
}
