import {
  classifyInboundRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import type { IncomingHttpHeaders } from 'node:http';
import { isJsonObject } from '../../common/json.js';
import { isRequestId, RpcRefusal } from './json-rpc.js';

const MODERN_REVISION = '2026-07-28';
const HEADER_MISMATCH = -32020;
const BASE64_NAME = /^=\?base64\?([\w+/=]*)\?=$/;

/** Whether a body with a `tools/call` speaks the 2026 revision or a 2025 one. Throws if its headers contradict it. */
export function readEra(given: IncomingHttpHeaders, body: unknown): 'legacy' | 'modern' {
  const headers = given as Record<string, string | undefined>;
  const revision = headers['mcp-protocol-version'];
  // The SDK's classifier costs a tenth of a call, and has nothing to decide about one message with no envelope.
  if (isBareRequest(body) && (revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision)))
    return 'legacy';

  const mcpMethodHeader = headers['mcp-method'];
  const route = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    mcpMethodHeader,
    body,
  });
  if (route.kind === 'reject') throw new RpcRefusal(route.httpStatus, route.code, route.message, route.data);
  if (route.kind === 'legacy') {
    if (revision !== undefined) requireSupported(revision, SUPPORTED_PROTOCOL_VERSIONS);
    return 'legacy';
  }

  requireSupported(route.classification.revision ?? 'unknown', [MODERN_REVISION]);
  const missing = ['MCP-Protocol-Version', 'Mcp-Method', 'Mcp-Name'].find(
    (name) => !(name.toLowerCase() in headers),
  );
  if (missing) throw new RpcRefusal(400, HEADER_MISMATCH, `Bad Request: the ${missing} header is required`);
  if (decodeName(headers['mcp-name'] as string) !== route.message.params?.name)
    throw new RpcRefusal(400, HEADER_MISMATCH, 'Bad Request: the Mcp-Name header differs from params.name');
  return 'modern';
}

function isBareRequest(body: unknown): boolean {
  return (
    isJsonObject(body) &&
    body.jsonrpc === '2.0' &&
    isRequestId(body.id) &&
    isJsonObject(body.params) &&
    body.params._meta === undefined
  );
}

function requireSupported(requested: string, supported: string[]): void {
  if (supported.includes(requested)) return;
  const { code, message, data } = new UnsupportedProtocolVersionError({ supported, requested });
  throw new RpcRefusal(400, code, message, data);
}

function decodeName(header: string): string {
  const encoded = BASE64_NAME.exec(header)?.[1];
  return encoded === undefined ? header : Buffer.from(encoded, 'base64').toString();
}
