import type { IncomingHttpHeaders } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { isJsonObject } from '../../common/json.js';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { Conversation } from '../../conversations/conversation.js';
import { EVENT_STREAM } from '../../platform/egress/decode-reply.js';
import { Cancellations } from '../../run-store/cancellations.js';
import { cancelKeyOf, readCancelled } from './cancellation.js';
import { answerWithSdk } from './discovery.js';
import {
  acceptedTypes,
  JSON_TYPE,
  type McpAnswer,
  messagesOf,
  RpcRefusal,
  toEventStream,
} from './json-rpc.js';
import { readEra } from './read-revision.js';
import { type Answered, isToolCall, McpToolCalls } from './tool-calls.js';

/** Speaks MCP, of every revision, for one conversation at a time. It keeps nothing between requests. */
@Injectable()
export class McpEndpoint {
  constructor(
    private readonly toolCalls: McpToolCalls,
    private readonly cancellations: Cancellations,
  ) {}

  async handle(conversation: Conversation, headers: IncomingHttpHeaders, body: unknown): Promise<McpAnswer> {
    try {
      return await this.answer(conversation, headers, body);
    } catch (error) {
      if (error instanceof RpcRefusal) return error.toAnswer(body);
      throw error;
    }
  }

  private async answer(
    conversation: Conversation,
    headers: IncomingHttpHeaders,
    body: unknown,
  ): Promise<McpAnswer> {
    const { ctx, session } = conversation;
    const accepted = acceptedTypes(headers);
    const client = session && `${session.id} ${ctx.key.id} ${String(headers[SESSION_HEADER])}`;
    const isBatch = Array.isArray(body);
    const messages: unknown[] = isBatch ? body : [body];
    const calls = messages.filter(isToolCall);
    const era = calls.length > 0 ? readEra(headers, body) : undefined;
    if (era && messages.some((message) => isJsonObject(message) && message.method === 'initialize'))
      throw new RpcRefusal(
        400,
        ProtocolErrorCode.InvalidRequest,
        'Invalid Request: initialize must be sent alone',
      );

    // Messages other than tool calls are handled first, so that no tool has run if one of them is refused.
    const others: string[] = [];
    if (!era || calls.length < messages.length) {
      const cancelled = readCancelled(body).flatMap((id) => cancelKeyOf(client, id) ?? []);
      await Promise.all(cancelled.map((key) => this.cancellations.cancelByKey(ctx, key)));
      const answer = await answerWithSdk(
        conversation,
        headers,
        era ? messages.filter((message) => !isToolCall(message)) : body,
      );
      const isFinal = era ? answer.status >= 400 : answer.status !== 200 || accepted.includes(EVENT_STREAM);
      if (isFinal) return answer;
      others.push(...messagesOf(answer));
    }
    const { results, notifications } = era
      ? await this.toolCalls.answer(conversation, calls, era, client)
      : { results: [], notifications: [] };
    return toAnswer({ results: [...results, ...others], notifications }, accepted, isBatch);
  }
}

/** Answers in JSON, but prefers an event stream for a batch or a notification if the client accepts one. */
function toAnswer({ results, notifications }: Answered, accepted: string[], isBatch: boolean): McpAnswer {
  const wantsStream = isBatch || notifications.length > 0 || !accepted.includes(JSON_TYPE);
  if (wantsStream && accepted.includes(EVENT_STREAM))
    return { status: 200, type: EVENT_STREAM, body: toEventStream([...notifications, ...results]) };
  return { status: 200, type: JSON_TYPE, body: isBatch ? `[${results.join()}]` : (results[0] ?? '') };
}
