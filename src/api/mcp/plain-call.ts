import { classifyInboundRequest, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import type { IncomingHttpHeaders } from 'node:http';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import type { ModelCall } from '../../sessions/formats/format.js';
import { isNavigator } from '../../tool-kinds/built-in/navigation.js';

const MODERN_REVISION = '2026-07-28';
const PLAIN_PARAMS = ['name', 'arguments', '_meta'];

export interface PlainCall {
  id: string | number;
  call: ModelCall;
  isModern: boolean;
}

/**
 * Recognises a well-formed `tools/call` that needs nothing but its result. The SDK builds a server and a
 * transport for each request, which costs more than the call does. Anything in doubt is left to it.
 */
export function readPlainCall(headers: IncomingHttpHeaders, body: unknown): PlainCall | undefined {
  if (!isJsonObject(body) || body.jsonrpc !== '2.0' || body.method !== 'tools/call') return undefined;
  const { id, params } = body;
  if (!(typeof id === 'string' || (typeof id === 'number' && Number.isInteger(id))) || !isJsonObject(params))
    return undefined;
  const { name } = params;
  // These may change the list of tools, which takes a notification beside the result.
  if (typeof name !== 'string' || isNavigator(name) || name === 'call_tool') return undefined;
  if (
    !Object.keys(params).every((key) => PLAIN_PARAMS.includes(key)) ||
    !headers.accept?.includes('application/json')
  )
    return undefined;

  const era = eraOf(headers as Record<string, string | undefined>, body, params);
  return era && { id, call: { name, arguments: params.arguments }, isModern: era === 'modern' };
}

function eraOf(
  headers: Record<string, string | undefined>,
  body: JsonObject,
  params: JsonObject,
): 'legacy' | 'modern' | undefined {
  const revision = headers['mcp-protocol-version'];
  const mayBeLegacy = revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision);
  if (params._meta === undefined) return mayBeLegacy ? 'legacy' : undefined;

  const mcpMethodHeader = headers['mcp-method'];
  const { kind } = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    mcpMethodHeader,
    body,
  });
  if (kind === 'legacy' && mayBeLegacy) return kind;
  const headersAgree =
    revision === MODERN_REVISION && mcpMethodHeader === body.method && headers['mcp-name'] === params.name;
  return kind === 'modern' && headersAgree ? kind : undefined;
}
