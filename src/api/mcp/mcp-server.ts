import {
  type CallToolResult,
  createMcpHandler,
  type Implementation,
  type McpRequestContext,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  SERVER_INFO_META_KEY,
  type Tool,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { type Json, restoreNumbers } from '../../common/json.js';
import { VERSION } from '../../platform/config/package.js';
import { LogsService } from '../../run-store/logs.service.js';
import { Conversation } from '../../conversations/conversation.js';
import type { Answer } from '../../sessions/formats/format.js';
import { mcp, toMcpResult } from '../../sessions/formats/mcp.js';
import { ModelCalls } from '../../sessions/model-calls.js';
import { cancelKeyOf, readCancelled } from './cancellation.js';
import { type PlainCall, readPlainCall } from './plain-call.js';

import type { IncomingHttpHeaders } from 'node:http';

export interface McpAnswer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Speaks MCP, of every revision, for one conversation at a time. It keeps nothing between requests. */
@Injectable()
export class McpServer {
  private readonly handler = createMcpHandler((request) => this.createServer(request));

  constructor(
    private readonly calls: ModelCalls,
    private readonly logs: LogsService,
  ) {}

  async handle(
    conversation: Conversation,
    headers: IncomingHttpHeaders,
    parsedBody: unknown,
  ): Promise<McpAnswer> {
    const { ctx, session } = conversation;
    const client = session && `${session.id} ${ctx.key.id} ${String(headers['mcp-session-id'])}`;
    const plain = readPlainCall(headers, parsedBody);
    if (plain) return this.answerPlainly(conversation, plain, cancelKeyOf(client, plain.id));
    const cancelled = readCancelled(parsedBody).flatMap((id) => cancelKeyOf(client, id) ?? []);
    await Promise.all(cancelled.map((key) => this.logs.cancelByKey(ctx, key)));
    const request = new Request('http://localhost/mcp', {
      method: 'POST',
      headers: headers as Record<string, string>,
    });
    const authInfo = { token: '', clientId: '', scopes: [], extra: { conversation, client } };
    const response = await this.handler.fetch(request, { parsedBody, authInfo });
    return {
      status: response.status,
      headers: { 'content-type': response.headers.get('content-type') ?? 'text/plain' },
      body: restoreNumbers(await response.text()),
    };
  }

  private async answerPlainly(
    conversation: Conversation,
    { id, call, isModern }: PlainCall,
    cancelKey: string | undefined,
  ): Promise<McpAnswer> {
    const answer = (await this.calls.answer(conversation, [{ ...call, cancelKey }])).answers[0] as Answer;
    const envelope = isModern
      ? { resultType: 'complete', _meta: { [SERVER_INFO_META_KEY]: infoOf(conversation) } }
      : {};
    const outcome = answer.isUnknownTool
      ? { error: { code: ProtocolErrorCode.InvalidParams, message: answer.text } }
      : { result: { ...toMcpResult(answer), ...envelope } };
    return {
      status: 200,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ jsonrpc: '2.0', id, ...outcome }),
    };
  }

  private createServer({ authInfo, era }: McpRequestContext): Server {
    const conversation = authInfo?.extra?.conversation as Conversation;
    const server = new Server(infoOf(conversation), {
      // A subscription would tie a client to one replica, so only 2025 clients are told of changes, on the call itself.
      capabilities: { tools: { listChanged: era === 'legacy' } },
      instructions: conversation.instructions || undefined,
      cacheHints: { 'tools/list': { ttlMs: 0, cacheScope: 'private' } },
    });
    server.setRequestHandler('tools/list', () => ({
      tools: mcp.toTools(conversation.tools()) as unknown as Tool[],
    }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const cancelKey = cancelKeyOf(authInfo?.extra?.client as string | undefined, mcpReq.id);
      const call = { name: params.name, arguments: params.arguments as Json | undefined, cancelKey };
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

function infoOf({ agent }: Conversation): Implementation {
  return { name: 'toolyard', title: agent.name, version: VERSION };
}
