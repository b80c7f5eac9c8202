import type { FastifyInstance } from 'fastify';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { JSON_TYPE } from './json-rpc.js';

const MAY_BE_BLANK = [SESSION_HEADER, 'mcp-protocol-version'];
const BLANKS = ['', 'null', 'undefined', 'None'];
const MAY_BE_NULL = ['_meta', 'cursor'];

/** Corrects those mistakes of MCP clients whose meaning is clear. */
export function mendMcpRequests(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (!route.config?.speaksMcp) return;
    route.onRequest = ({ headers }, _, done) => {
      // Accepting any content type is safe from cross-site forms, since the API key is in a header and not a cookie.
      headers['content-type'] = JSON_TYPE;
      for (const name of MAY_BE_BLANK) if (BLANKS.includes(headers[name] as string)) delete headers[name];
      done();
    };
    route.preValidation = ({ body }, _, done) => {
      for (const message of Array.isArray(body) ? body : [body])
        if (isJsonObject(message)) dropNulls(message);
      done();
    };
  });
}

/** Clients in many languages write a member that is not set as null. */
function dropNulls(message: JsonObject): void {
  const { params } = message;
  if (params === null || (Array.isArray(params) && params.length === 0)) delete message.params;
  if (isJsonObject(params)) for (const name of MAY_BE_NULL) if (params[name] === null) delete params[name];
}
