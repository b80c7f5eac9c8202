import helmet from '@fastify/helmet';
import fastifyStatic from '@fastify/static';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../platform/config/package.js';
import { OWN_PATHS } from '../../platform/config/settings.js';

const docsPage = (base: string): string => `<!doctype html>
<html lang="en">
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <title>Toolyard API</title>
  <link rel="icon" href="${base}/docs/favicon-32x32.png" />
  <link rel="stylesheet" href="${base}/docs/swagger-ui.css" />
  <div id="docs"></div>
  <script src="${base}/docs/swagger-ui-bundle.js"></script>
  <script src="${base}/docs/start.js"></script>
</html>`;
const DOCS_START = `SwaggerUIBundle({ url: new URL('../openapi.json', document.currentScript.src).href, dom_id: '#docs', deepLinking: true, validatorUrl: null });`;

/** What a browser loads: the console, the reference and the contract. None of it may load from another host. */
export async function servePages(pages: FastifyInstance, { basePath }: { basePath: string }): Promise<void> {
  const directives = {
    'font-src': ["'self'", 'data:'],
    'style-src': ["'self'", "'unsafe-inline'"],
    'upgrade-insecure-requests': null,
  };
  await pages.register(helmet, { contentSecurityPolicy: { directives }, strictTransportSecurity: false });

  const contract = Buffer.from(
    readFileSync(packagePath('openapi/openapi.json'), 'utf8').replace(
      '"url": "/"',
      `"url": "${basePath || '/'}"`,
    ),
  );
  pages.get('/openapi.json', (_, reply) => reply.type('application/json').send(contract));
  pages.get('/docs', (_, reply) => reply.type('text/html').send(docsPage(basePath)));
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
  const page = readFileSync(`${consoleDir}/index.html`, 'utf8')
    .replace('name="base-path" content=""', `name="base-path" content="${basePath}"`)
    .replaceAll('"./assets/', `"${basePath}/assets/`);
  // Each view has a URL of its own, which the page itself routes.
  pages.get('/*', (request, reply) =>
    OWN_PATHS.test(request.url)
      ? reply.callNotFound()
      : reply.type('text/html').header('cache-control', 'no-cache').send(page),
  );
}
