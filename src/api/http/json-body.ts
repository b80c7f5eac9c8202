import type { FastifyInstance } from 'fastify';
import { messageOf } from '../../common/errors.js';
import { isDeeperThan, type Json, MAX_JSON_DEPTH, parseJson, stringifyJson } from '../../common/json.js';
import { InvalidError } from '../../platform/errors/errors.js';

export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_UPLOAD_BYTES = 25 * MAX_BODY_BYTES;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Bodies in and out keep every number's digits. */
export function useExactJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, bytes, done) => {
    try {
      done(null, bytes.length === 0 ? undefined : readJson(bytes));
    } catch (error) {
      // Given no body, the MCP SDK answers with JSON-RPC's own parse error.
      done(request.routeOptions.config.speaksMcp ? null : (error as Error));
    }
  });
  fastify.setReplySerializer(stringifyJson);
  fastify.addHook('onRoute', (route) => {
    if (route.config?.takesFiles) route.bodyLimit = MAX_UPLOAD_BYTES;
  });
}

function readJson(bytes: Uint8Array): Json {
  try {
    const value = parseJson(utf8.decode(bytes), { valuesOnly: bytes.length > MAX_BODY_BYTES });
    if (!isDeeperThan(value, MAX_JSON_DEPTH)) return value;
  } catch (error) {
    // Running out of stack is depth by another name.
    if (!(error instanceof RangeError))
      throw InvalidError.at([], `The body is not valid JSON: ${messageOf(error)}`, 'invalid_json');
  }
  throw InvalidError.at([], `The body is nested deeper than ${MAX_JSON_DEPTH} levels`, 'too_deep');
}
