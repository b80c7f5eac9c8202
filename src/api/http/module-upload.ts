import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { decodeFile } from '../../common/decode-file.js';
import { messageOf } from '../../common/errors.js';
import { type Json, type JsonObject, toText, tryParseJson } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { MAX_BODY_BYTES, MAX_UPLOAD_BYTES, readJson } from './json-body.js';
import { API_PREFIX } from './operation.js';

const LINES = ['requirements'];
const LISTS = ['dependencyIds', 'tools'];

/** Reads a multipart upload of a module as the JSON body that it stands for. */
export async function useModuleUploads(fastify: FastifyInstance): Promise<void> {
  await fastify.register(multipart, {
    preservePath: true,
    limits: { fileSize: MAX_UPLOAD_BYTES, fieldSize: MAX_BODY_BYTES, parts: 1100 },
  });
  fastify.addHook('preValidation', (request, _reply, done) => {
    if (!request.isMultipart()) return done();
    if (!request.routeOptions.url?.startsWith(`${API_PREFIX}/modules`)) {
      return done(InvalidError.at([], 'The body must be JSON, sent with Content-Type: application/json'));
    }
    readUpload(request).then(
      (body) => {
        request.body = body;
        done();
      },
      (error: unknown) => done(toRefusal(error)),
    );
  });
}

async function readUpload(request: FastifyRequest): Promise<JsonObject> {
  const body = new Map<string, Json>();
  const add = (name: string, items: Json[]): unknown => body.set(name, [body.get(name) ?? [], items].flat());
  let size = 0;
  for await (const part of request.parts()) {
    const bytes = part.type === 'file' ? await part.toBuffer() : Buffer.from(toText(part.value as Json));
    if ((size += bytes.length) > MAX_UPLOAD_BYTES)
      throw new DomainError('payload_too_large', 'The body is limited to 25 MiB');
    const { fieldname } = part;
    const text = decodeFile(bytes, part.type === 'file' ? part.filename : fieldname);
    if (part.type === 'file') add('files', [{ name: part.filename, content: text }]);
    else if (LINES.includes(fieldname))
      add(fieldname, text.startsWith('[') ? [readJson(bytes)].flat() : text.split(/\r?\n/));
    else if (LISTS.includes(fieldname)) add(fieldname, [readJson(bytes)].flat());
    else body.set(fieldname, fieldname === 'isolated' ? (tryParseJson(text.toLowerCase()) ?? text) : text);
  }
  return Object.fromEntries(body);
}

function toRefusal(error: unknown): Error {
  const isExplained = error instanceof DomainError || (error as { statusCode?: number }).statusCode === 413;
  return isExplained
    ? (error as Error)
    : InvalidError.at(['files'], `The upload cannot be read: ${messageOf(error)}`);
}
