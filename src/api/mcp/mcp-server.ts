import {
  type CallToolResult,
  createMcpHandler,
  type McpRequestContext,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { type Json, restoreNumbers } from '../../common/json.js';
import { VERSION } from '../../platform/config/package.js';
import { Conversation } from '../../runtime/sessions/conversation.js';
import type { Answer } from '../../runtime/sessions/formats/format.js';
import { mcp, toMcpResult } from '../../runtime/sessions/formats/mcp.js';
import { ModelCalls } from '../../runtime/sessions/model-calls.js';

import type { IncomingHttpHeaders } from 'node:http';

export interface McpAnswer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Speaks MCP, of every revision, for one conversation at a time. It keeps nothing between requests. */
@Injectable()
export class McpServer {
  // Subscriptions would tie a client to one replica. A change of tools is told on the call that made it.
  private readonly handler = createMcpHandler((request) => this.createServer(request), {
    maxSubscriptions: 0,
  });

  constructor(private readonly calls: ModelCalls) {}

  async handle(
    conversation: Conversation,
    headers: IncomingHttpHeaders,
    parsedBody: unknown,
  ): Promise<McpAnswer> {
    const request = new Request('http://localhost/mcp', {
      method: 'POST',
      headers: headers as Record<string, string>,
    });
    const authInfo = { token: '', clientId: '', scopes: [], extra: { conversation } };
    const response = await this.handler.fetch(request, { parsedBody, authInfo });
    return {
      status: response.status,
      headers: { 'content-type': response.headers.get('content-type') ?? 'text/plain' },
      body: restoreNumbers(await response.text()),
    };
  }

  private createServer({ authInfo, era }: McpRequestContext): Server {
    const conversation = authInfo?.extra?.conversation as Conversation;
    const server = new Server(
      { name: 'toolyard', title: conversation.agent.name, version: VERSION },
      {
        capabilities: { tools: { listChanged: era === 'legacy' } },
        instructions: conversation.instructions || undefined,
        cacheHints: { 'tools/list': { ttlMs: 0, cacheScope: 'private' } },
      },
    );
    server.setRequestHandler('tools/list', () => ({
      tools: mcp.toTools(conversation.tools()) as unknown as Tool[],
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const call = { name: params.name, arguments: params.arguments as Json | undefined };
      const { answers, toolsChanged } = await this.calls.answer(conversation, [call]);
      const answer = answers[0] as Answer;
      if (answer.isUnknownTool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, answer.text);
      if (toolsChanged && era === 'legacy')
        await mcpReq.notify({ method: 'notifications/tools/list_changed' });
      return toMcpResult(answer) as unknown as CallToolResult;
    });
    return server;
  }
}
