import {
  createMcpHandler,
  type Implementation,
  type McpRequestContext,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import type { IncomingHttpHeaders } from 'node:http';
import { restoreNumbers } from '../../common/json.js';
import { Conversation } from '../../conversations/conversation.js';
import { VERSION } from '../../platform/config/package.js';
import { mcp } from '../../sessions/formats/mcp.js';
import { type McpAnswer, USUAL_ACCEPT } from './json-rpc.js';

const handler = createMcpHandler(createServer);

/** Has the MCP SDK answer anything but a tool call: the handshake, the list of tools, pings and mistakes. */
export async function answerWithSdk(
  conversation: Conversation,
  headers: IncomingHttpHeaders,
  parsedBody: unknown,
): Promise<McpAnswer> {
  const request = new Request('http://localhost/mcp', {
    method: 'POST',
    headers: { ...(headers as Record<string, string>), accept: USUAL_ACCEPT },
  });
  const authInfo = { token: '', clientId: '', scopes: [], extra: { conversation } };
  const response = await handler.fetch(request, { parsedBody, authInfo });
  return {
    status: response.status,
    type: response.headers.get('content-type') ?? 'text/plain',
    body: restoreNumbers(await response.text()),
  };
}

export function serverInfoOf({ agent }: Conversation): Implementation {
  return { name: 'toolyard', title: agent.name, version: VERSION };
}

function createServer({ authInfo, era }: McpRequestContext): Server {
  const conversation = authInfo?.extra?.conversation as Conversation;
  const server = new Server(serverInfoOf(conversation), {
    capabilities: { tools: { listChanged: era === 'legacy' } },
    instructions: conversation.instructions || undefined,
    cacheHints: { 'tools/list': { ttlMs: 0, cacheScope: 'private' } },
  });
  server.setRequestHandler('tools/list', () => ({
    tools: mcp.toTools(conversation.tools()) as unknown as Tool[],
  }));
  return server;
}
