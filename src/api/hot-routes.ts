import type { INestApplication } from '@nestjs/common';
import type { RouteHandlerMethod } from 'fastify';
import { type FastifyInstance } from 'fastify';
import { API_PREFIX } from './http/operation.js';
import { readDto } from './http/read-dto.js';
import { McpController } from './mcp/mcp.controller.js';
import { AgentPath } from './rest/agents.dto.js';
import { RunsController } from './rest/runs.controller.js';
import { ExecuteToolDto } from './rest/runs.dto.js';
import { SessionsController } from './rest/sessions.controller.js';
import { SessionPath, ToolCallsDto } from './rest/sessions.dto.js';
import { ToolPath } from './rest/tools.dto.js';

/**
 * The routes that are inside every agent turn call their controllers directly. Nest's pipeline does nothing
 * more for them than this, and takes a tenth of a call's time to do it. The hooks and the contract are the same.
 */
export function useHotRoutes(fastify: FastifyInstance, app: INestApplication): void {
  const [runs, sessions, mcp] = [
    app.get(RunsController),
    app.get(SessionsController),
    app.get(McpController),
  ];
  const handlers: Record<string, RouteHandlerMethod> = {
    '/tools/:toolId/execute': ({ ctx, params, body }) =>
      runs.execute(ctx, readDto(ToolPath, params, 'param'), readDto(ExecuteToolDto, body, 'body')),
    '/sessions/:sessionId/tool-calls': ({ ctx, params, body }) =>
      sessions.call(ctx, readDto(SessionPath, params, 'param'), readDto(ToolCallsDto, body, 'body')),
    '/agents/:agentId/mcp': (request, reply) =>
      mcp.agent(request.ctx, readDto(AgentPath, request.params, 'param'), request, reply).then(() => reply),
  };
  fastify.addHook('onRoute', (route) => {
    if (route.method === 'POST')
      route.handler = handlers[route.url.slice(API_PREFIX.length)] ?? route.handler;
  });
}
