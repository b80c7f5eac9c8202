import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Busboy, type BusboyHeaders } from '@fastify/busboy';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { decodeFile } from '../../common/decode-file.js';
import { messageOf } from '../../common/errors.js';
import { isDeeperThan, type Json, type JsonObject, MAX_JSON_DEPTH, tryParseJson } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { MAX_BODY_BYTES, MAX_UPLOAD_BYTES } from './json-body.js';
import { API_PREFIX } from './operation.js';

interface Part {
  field: string;
  /** Absent for a part that is no file. */
  filename?: string;
  bytes: Buffer;
}

const LINES = ['requirements'];
const LISTS = ['dependencyIds', 'tools'];
const MAX_PARTS = 1100;

/** Reads a multipart upload of a module as the JSON body that it stands for. */
export function useModuleUploads(fastify: FastifyInstance): void {
  // Fastify's own plugin would add two hooks and a listener to every request.
  fastify.addContentTypeParser(
    'multipart/form-data',
    async (request: FastifyRequest, payload: IncomingMessage) => {
      const { url, config } = request.routeOptions;
      if (config.streamsUpload) return undefined;
      if (!url?.startsWith(`${API_PREFIX}/modules`))
        throw InvalidError.at([], 'The body must be JSON, sent with Content-Type: application/json');
      return readParts(payload).then(toBody).catch(refuse);
    },
  );
}

function readParts(request: IncomingMessage): Promise<Part[]> {
  return new Promise((resolve, reject) => {
    const headers = request.headers as BusboyHeaders;
    const tooLarge = new DomainError(
      'payload_too_large',
      `The body is limited to ${MAX_UPLOAD_BYTES / MAX_BODY_BYTES} MiB`,
    );
    if (Number(headers['content-length']) > MAX_UPLOAD_BYTES) throw tooLarge;
    const parts: Promise<Part>[] = [];
    const form = new Busboy({
      headers,
      preservePath: true,
      limits: { parts: MAX_PARTS, fieldSize: Infinity },
    })
      .on('field', (field, value) => parts.push(Promise.resolve({ field, bytes: Buffer.from(value) })))
      .on('file', (field, stream, filename) => {
        const part = buffer(stream).then((content) => ({ field, filename: filename ?? '', bytes: content }));
        part.catch(reject);
        parts.push(part);
      })
      .on('partsLimit', () =>
        reject(new DomainError('payload_too_large', `An upload is limited to ${MAX_PARTS} parts`)),
      )
      .on('error', reject)
      .on('finish', () => resolve(Promise.all(parts)));
    let size = 0;
    const count = ({ length }: Buffer): void => {
      if ((size += length) <= MAX_UPLOAD_BYTES) return;
      request.unpipe(form);
      reject(tooLarge);
    };
    request.on('error', reject).on('data', count).pipe(form);
  });
}

function toBody(parts: Part[]): JsonObject {
  const body = new Map<string, Json>();
  const add = (name: string, items: Json[]): unknown => body.set(name, [body.get(name) ?? [], items].flat());
  for (const { field, filename, bytes } of parts) {
    const text = decodeFile(bytes, filename ?? field);
    if (filename !== undefined) add('files', [{ name: filename, content: text }]);
    else if (LINES.includes(field))
      add(field, text.startsWith('[') ? readList(field, text) : text.split(/\r?\n/));
    else if (LISTS.includes(field)) add(field, readList(field, text));
    else body.set(field, field === 'isolated' ? (tryParseJson(text.toLowerCase()) ?? text) : text);
  }
  return Object.fromEntries(body);
}

function readList(field: string, text: string): Json[] {
  const value = tryParseJson(text);
  if (value !== undefined && !isDeeperThan(value, MAX_JSON_DEPTH)) return [value].flat();
  throw InvalidError.at(
    [field],
    `${field} must be JSON, nested at most ${MAX_JSON_DEPTH} deep`,
    'invalid_json',
  );
}

function refuse(error: unknown): never {
  throw error instanceof DomainError
    ? error
    : InvalidError.at(['files'], `The upload cannot be read: ${messageOf(error)}`);
}
