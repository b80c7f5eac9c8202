// Writes the OpenAPI document from the build, and the SDK and the files' schemas from the document. With --check it only compares.
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { format, resolveConfig } from 'prettier';
import { createOpenApi } from '../dist/src/api/http/openapi.js';
import { AppModule } from '../dist/src/app.module.js';
import { writeFileSchemas } from './write-file-schemas.js';
import { writeResources } from './write-resources.js';

const HEADER = '// Generated from openapi/openapi.json by `npm run generate`. Do not edit.\n\n';

// A preview builds no provider, so it needs no database.
const app = await NestFactory.create(AppModule.of({}, {}, {}), new FastifyAdapter(), {
  preview: true,
  logger: false,
  abortOnError: false,
});
const contract = `${JSON.stringify(createOpenApi(app), null, 2)}\n`;
const types = astToString(await openapiTS(JSON.parse(contract), { defaultNonNullable: false }));
const toSource = async (filepath, text) => [
  filepath,
  await format(HEADER + text, { ...(await resolveConfig(filepath)), filepath }),
];

const files = [
  ['openapi/openapi.json', contract],
  ...writeFileSchemas(JSON.parse(contract)),
  await toSource('sdk/src/generated/schema.ts', types),
  await toSource('sdk/src/generated/resources.ts', writeResources(JSON.parse(contract))),
];
for (const [path, text] of files) {
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} differs from the code. Run: npm run generate`);
    process.exitCode = 1;
  }
}
