import { randomUUID } from 'node:crypto';
import { isInitializeRequest } from '@modelcontextprotocol/server';
import { Controller, Delete, Get, Param, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeEndpoint, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SESSION_HEADER } from '../../common/mcp-header.js';
import { Conversation, type InSession } from '../../conversations/conversation.js';
import { Conversations } from '../../conversations/conversations.service.js';
import { SessionEndedError } from '../../conversations/session-store.js';
import type { Context } from '../../platform/auth/context.js';
import { Settings } from '../../platform/config/settings.js';
import { DomainError, InvalidError, NotFoundError } from '../../platform/errors/errors.js';
import { MAX_CALLS_A_BATCH, SessionsService } from '../../sessions/sessions.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { AgentPath } from '../rest/agents.dto.js';
import { SessionPath } from '../rest/sessions.dto.js';
import type { McpAnswer } from './json-rpc.js';
import { McpEndpoint } from './mcp-endpoint.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/;
const MCP = { speaksMcp: true, returns: 'application/json' };

@ApiTags('MCP')
@Controller(API_PREFIX)
export class McpController {
  constructor(
    private readonly sessions: SessionsService,
    private readonly conversations: Conversations,
    private readonly server: McpEndpoint,
    private readonly settings: Settings,
  ) {}

  @Post('agents/:agentId/mcp')
  @Operation('speakMcpToAgent', {
    ...MCP,
    allow: 'agentMcp',
    summary: "Use an agent's tools over MCP",
    description:
      'Streamable HTTP: the URL to paste into a client. One that initializes gets a session of its own. A request with no `Mcp-Session-Id` is stateless.',
  })
  async agent(
    @Caller() ctx: Context,
    @Param() { agentId }: AgentPath,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const isOpening = opensSession(request);
    const hasSession = !isOpening && SESSION_HEADER in request.headers;
    const conversation = await (hasSession
      ? this.resume(ctx, agentId, request)
      : this.conversations.reach(ctx, agentId));
    const answer = await this.answer(conversation, request);
    if (isOpening && answer.status === 200)
      reply.header(
        SESSION_HEADER,
        (await this.sessions.start(ctx, agentId, { userId: ctx.user?.id })).session.id,
      );
    void reply.status(answer.status).header('content-type', answer.type).send(answer.body);
  }

  @Delete('agents/:agentId/mcp')
  @Operation('endMcpSession', {
    allow: 'agentMcp',
    summary: 'End an MCP session',
    description: 'Ends the session named in `Mcp-Session-Id`, and runs its session-end tools.',
  })
  async end(
    @Caller() ctx: Context,
    @Param() { agentId }: AgentPath,
    @Req() request: FastifyRequest,
  ): Promise<void> {
    this.checkOrigin(request);
    const { session } = await this.resume(ctx, agentId, request);
    await this.sessions.report(ctx, session.id, { type: 'SESSION_END' });
  }

  @Post('sessions/:sessionId/mcp')
  @Operation('speakMcpInSession', {
    ...MCP,
    allow: 'sessionTools',
    summary: "Use a session's tools over MCP",
    description: 'Streamable HTTP, inside a session that the host made.',
  })
  async session(
    @Caller() ctx: Context,
    @Param() { sessionId }: SessionPath,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const answer = await this.answer(await this.conversations.resume(ctx, sessionId), request);
    // Several clients may share the session. This id only tells their requests apart, for cancelling.
    if (opensSession(request) && answer.status === 200) reply.header(SESSION_HEADER, randomUUID());
    void reply.status(answer.status).header('content-type', answer.type).send(answer.body);
  }

  /** The protocol's way to say that there is no stream to listen on. */
  @Get(['agents/:agentId/mcp', 'sessions/:sessionId/mcp'])
  @ApiExcludeEndpoint()
  listen(@Res() reply: FastifyReply): void {
    void reply.status(405).header('allow', 'POST').send();
  }

  /** The protocol's way to say that a client cannot end this session. Its host does. */
  @Delete('sessions/:sessionId/mcp')
  @ApiExcludeEndpoint()
  leave(@Res() reply: FastifyReply): void {
    this.listen(reply);
  }

  private answer(conversation: Conversation, request: FastifyRequest): Promise<McpAnswer> {
    this.checkOrigin(request);
    if (Array.isArray(request.body) && request.body.length > MAX_CALLS_A_BATCH) {
      throw InvalidError.at([], `A batch is limited to ${MAX_CALLS_A_BATCH} messages`);
    }
    return this.server.handle(conversation, request.headers, request.body);
  }

  private async resume(ctx: Context, agentId: string, request: FastifyRequest): Promise<InSession> {
    const id = request.headers[SESSION_HEADER];
    if (typeof id !== 'string') throw InvalidError.at(['Mcp-Session-Id'], 'Mcp-Session-Id is required');
    await this.conversations.reach(ctx, agentId);
    // A 404 is what tells a client to initialize again.
    const conversation = await this.conversations.resume(ctx, id).catch((error: unknown) => {
      throw error instanceof SessionEndedError ? new NotFoundError('open session', id) : error;
    });
    if (conversation.agent.id !== agentId) throw new NotFoundError('session', id);
    return conversation;
  }

  // On loopback a page's own host proves nothing, since DNS rebinding lets it pick both.
  private checkOrigin({ ctx, headers: { origin, host } }: FastifyRequest): void {
    // Session tokens and users' access tokens are meant for use in browsers, so any origin may send them.
    if (
      origin === undefined ||
      ctx.token ||
      ctx.user ||
      origin === URL.parse(this.settings.publicUrl ?? '')?.origin
    )
      return;
    const url = URL.parse(origin);
    if (url && (LOOPBACK.test(url.hostname) || (url.host === host && !LOOPBACK.test(this.settings.host))))
      return;
    throw new DomainError('forbidden', `MCP requests from the origin ${origin} are not accepted`);
  }
}

function opensSession({ body }: FastifyRequest): boolean {
  return (body as { method?: unknown } | null)?.method === 'initialize' && isInitializeRequest(body);
}
