import helmet from '@fastify/helmet';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { packagePath } from '../../platform/config/package.js';

const NOT_CONSOLE = /^\/(public|health|metrics|docs|schemas|assets|\.well-known)(\/|$)/;

const DOCS_PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <title>Toolyard API</title>
  <link rel="icon" href="/docs/favicon-32x32.png" />
  <link rel="stylesheet" href="/docs/swagger-ui.css" />
  <div id="docs"></div>
  <script src="/docs/swagger-ui-bundle.js"></script>
  <script src="/docs/start.js"></script>
</html>`;
const DOCS_START = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#docs', deepLinking: true, validatorUrl: null });`;

/** What a browser loads: the console, the reference and the contract. None of it may load from another host. */
export async function servePages(pages: FastifyInstance): Promise<void> {
  const directives = {
    'font-src': ["'self'", 'data:'],
    'style-src': ["'self'", "'unsafe-inline'"],
    'upgrade-insecure-requests': null,
  };
  await pages.register(helmet, { contentSecurityPolicy: { directives }, strictTransportSecurity: false });

  const contract = readFileSync(packagePath('openapi/openapi.json'));
  pages.get('/openapi.json', (_, reply) => reply.type('application/json').send(contract));
  pages.get('/docs', (_, reply) => reply.type('text/html').send(DOCS_PAGE));
  pages.get('/docs/start.js', (_, reply) => reply.type('text/javascript').send(DOCS_START));
  const swaggerUi = dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'));
  await pages.register(fastifyStatic, { root: swaggerUi, serve: false });
  for (const file of ['swagger-ui.css', 'swagger-ui-bundle.js', 'favicon-32x32.png']) {
    pages.get(`/docs/${file}`, (_, reply) => reply.sendFile(file));
  }
  await pages.register(fastifyStatic, {
    root: packagePath('openapi/schemas'),
    prefix: '/schemas/',
    decorateReply: false,
  });

  const consoleDir = packagePath('console/dist');
  if (!existsSync(consoleDir)) return;
  const assets = {
    root: `${consoleDir}/assets`,
    prefix: '/assets/',
    immutable: true,
    maxAge: '1y',
    decorateReply: false,
  };
  await pages.register(fastifyStatic, assets);
  // Each view has a URL of its own, which the page itself routes.
  pages.get('/*', (request, reply) =>
    NOT_CONSOLE.test(request.url) ? reply.callNotFound() : reply.sendFile('index.html', consoleDir),
  );
}
