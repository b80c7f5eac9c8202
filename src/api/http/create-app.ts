import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { randomBytes } from 'node:crypto';
import { Metrics } from '../../platform/observe/metrics.js';
import { ErrorFilter, sendError } from './error-filter.js';
import { Gate } from './gate.js';
import { Idempotency } from './idempotency.js';
import { MAX_BODY_BYTES, useExactJson } from './json-body.js';
import { useModuleUploads } from './module-upload.js';
import { observeRequests } from './observe-requests.js';
import { servePages } from './pages.js';
import { DtoPipe } from './read-dto.js';

// Keys travel in a header and never in a cookie, so a page of any origin may use the SDK.
const CORS = {
  origin: '*',
  methods: 'GET, POST, PUT, DELETE',
  exposedHeaders: 'retry-after, x-request-id, x-ratelimit-limit, x-ratelimit-remaining, mcp-session-id',
  maxAge: 3600,
};

export async function createApp(module: DynamicModule): Promise<NestFastifyApplication> {
  const processTag = randomBytes(5).toString('hex');
  let requests = 0;
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 120_000,
    return503OnClosing: false,
    exposeHeadRoutes: false,
    genReqId: () => `req_${processTag}${(++requests).toString(36)}`,
    frameworkErrors: sendError,
  });
  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, {
    logger: false,
    bodyParser: false,
    abortOnError: false,
  });
  app.useGlobalPipes(new DtoPipe());
  app.useGlobalFilters(new ErrorFilter());

  const fastify: FastifyInstance = adapter.getInstance();
  useExactJson(fastify);
  await useModuleUploads(fastify);
  observeRequests(fastify, app.get(Metrics));
  app.enableCors(CORS);
  await fastify.after();
  app.get(Gate).install(fastify);
  app.get(Idempotency).install(fastify);
  await fastify.register(servePages);
  return app;
}
