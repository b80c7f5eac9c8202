import type { FastifyInstance } from 'fastify';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { JSON_TYPE } from './json-rpc.js';

const MAY_BE_BLANK = ['mcp-session-id', 'mcp-protocol-version'];
const BLANKS = ['', 'null', 'undefined', 'None'];
const MAY_BE_NULL = ['_meta', 'cursor'];

/** Mends the slips of MCP clients that leave no doubt about what was meant. */
export function mendMcpRequests(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (!route.config?.speaksMcp) return;
    route.onRequest = ({ headers }, _, done) => {
      // A key travels in a header, so no page can use a form's content type to call in someone's name.
      headers['content-type'] = JSON_TYPE;
      for (const name of MAY_BE_BLANK) if (BLANKS.includes(headers[name] as string)) delete headers[name];
      done();
    };
    route.preValidation = ({ body }, _, done) => {
      for (const message of [body].flat().filter(isJsonObject)) dropNulls(message);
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
