import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type McpServer } from '../../catalog/mcp-servers/mcp-server.js';
import { McpServersService } from '../../catalog/mcp-servers/mcp-servers.service.js';
import { ToolsService } from '../../catalog/tools/tools.service.js';
import { McpChecks } from '../../editing/mcp-sync/mcp-checks.js';
import { McpSignIn } from '../../editing/mcp-sync/mcp-sign-in.service.js';
import { McpSync } from '../../editing/mcp-sync/mcp-sync.service.js';
import { McpWatch } from '../../editing/mcp-sync/mcp-watch.js';
import { RemovalService } from '../../editing/removal.service.js';
import type { Context } from '../../platform/auth/context.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { ForceQuery, PageQuery, withoutNulls } from './common.dto.js';
import { toCredentialDto } from './credentials.dto.js';
import { toImportedTools } from './import.dto.js';
import {
  ConnectMcpServerDto,
  CreateMcpServerDto,
  McpServerDto,
  McpServerPageDto,
  McpServerPath,
  McpSignInDto,
  SyncMcpServerDto,
  SyncReportDto,
  toMcpServerDto,
  UpdateMcpServerDto,
} from './mcp-servers.dto.js';

@ApiTags('MCP servers')
@Controller(`${API_PREFIX}/mcp-servers`)
export class McpServersController {
  constructor(
    private readonly servers: McpServersService,
    private readonly tools: ToolsService,
    private readonly checks: McpChecks,
    private readonly watch: McpWatch,
    private readonly syncs: McpSync,
    private readonly signIn: McpSignIn,
    private readonly removal: RemovalService,
  ) {}

  @Get()
  @Operation('listMcpServers', {
    sdk: 'mcpServers.list',
    allow: 'read',
    returns: McpServerPageDto,
    summary: 'List MCP servers',
    description: 'Oldest first.',
  })
  async list(@Caller() ctx: Context, @Query() query: PageQuery): Promise<McpServerPageDto> {
    const page = await this.servers.list(ctx, query);
    return { ...page, results: await this.showAll(ctx, page.results) };
  }

  @Post()
  @Operation('createMcpServer', {
    sdk: 'mcpServers.create',
    allow: 'edit',
    returns: McpServerDto,
    creates: true,
    summary: 'Add an MCP server',
    description: 'Nothing is sent to it, and it has no tools, until you sync it.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateMcpServerDto): Promise<McpServerDto> {
    return toMcpServerDto(ctx, await this.servers.save(ctx, undefined, body));
  }

  @Get(':mcpServerId')
  @Operation('getMcpServer', {
    sdk: 'mcpServers.get',
    allow: 'read',
    returns: McpServerDto,
    summary: 'Read an MCP server',
    description: 'With the outcome of its last check.',
  })
  async get(@Caller() ctx: Context, @Param() { mcpServerId }: McpServerPath): Promise<McpServerDto> {
    return this.show(ctx, await this.servers.get(ctx, mcpServerId));
  }

  @Put(':mcpServerId')
  @Operation('updateMcpServer', {
    sdk: 'mcpServers.update',
    allow: 'edit',
    returns: McpServerDto,
    summary: 'Update an MCP server',
    description: 'Its tools follow at once, and keep their names.',
  })
  async update(
    @Caller() ctx: Context,
    @Param() { mcpServerId }: McpServerPath,
    @Body() body: UpdateMcpServerDto,
  ): Promise<McpServerDto> {
    return this.show(ctx, await this.servers.save(ctx, mcpServerId, body));
  }

  @Post(':mcpServerId/sync')
  @Operation('syncMcpServer', {
    sdk: 'mcpServers.sync',
    allow: 'edit',
    returns: SyncReportDto,
    errors: ['conflict', 'upstream_error'],
    summary: 'Make tools of what an MCP server offers',
    description:
      'All or nothing. Syncing again takes what the server changed, keeps what people changed, and reports where both did. Between syncs, the server cannot change what a model is told of a tool.',
  })
  async sync(
    @Caller() ctx: Context,
    @Param() { mcpServerId }: McpServerPath,
    @Body() body: SyncMcpServerDto,
  ): Promise<SyncReportDto> {
    const report = await this.syncs.sync(ctx, mcpServerId, withoutNulls(body));
    return { ...report, tools: toImportedTools(ctx, report, body.dryRun ?? false) };
  }

  @Post(':mcpServerId/check')
  @Operation('checkMcpServer', {
    sdk: 'mcpServers.check',
    allow: 'edit',
    returns: McpServerDto,
    summary: 'Check now whether an MCP server has changed',
    description:
      'The same check runs each hour. It changes no tool, and sends the webhook `mcp_server.changed` once for each difference.',
  })
  async check(@Caller() ctx: Context, @Param() { mcpServerId }: McpServerPath): Promise<McpServerDto> {
    await this.watch.check(ctx, mcpServerId);
    return this.get(ctx, { mcpServerId });
  }

  @Post(':mcpServerId/connect')
  @Operation('connectMcpServer', {
    sdk: 'mcpServers.connect',
    allow: 'edit',
    returns: McpSignInDto,
    errors: ['conflict', 'upstream_error'],
    summary: 'Sign in to an MCP server',
    description:
      'Finds its OAuth provider, registers with it, and gives the server a credential that is pinned to that issuer. Call it again for a new link, or for more scopes.',
  })
  async connect(
    @Caller() ctx: Context,
    @Param() { mcpServerId }: McpServerPath,
    @Body() body: ConnectMcpServerDto,
  ): Promise<McpSignInDto> {
    const { credential, link } = await this.signIn.connect(ctx, mcpServerId, withoutNulls(body));
    return { credential: toCredentialDto(ctx, credential), connectUrl: null, expiresAt: null, ...link };
  }

  @Delete(':mcpServerId')
  @Operation('deleteMcpServer', {
    sdk: 'mcpServers.delete',
    allow: 'edit',
    errors: ['conflict', 'precondition_failed'],
    summary: 'Delete an MCP server',
    description:
      'Its tools go with it, and its credential stays. A 409 while one of those tools is in use, unless `force` is given.',
  })
  async delete(
    @Caller() ctx: Context,
    @Param() { mcpServerId }: McpServerPath,
    @Query() { force }: ForceQuery,
  ): Promise<void> {
    await this.removal.removeMcpServer(ctx, mcpServerId, force);
  }

  private async show(ctx: Context, server: McpServer): Promise<McpServerDto> {
    return (await this.showAll(ctx, [server]))[0] as McpServerDto;
  }

  private async showAll(ctx: Context, servers: McpServer[]): Promise<McpServerDto[]> {
    const counts = await this.tools.countBy(ctx, 'mcp_server_id');
    const checks = await this.checks.mapByIds(
      ctx,
      servers.map(({ id }) => id),
    );
    return servers.map((server) => toMcpServerDto(ctx, server, counts.get(server.id), checks.get(server.id)));
  }
}
