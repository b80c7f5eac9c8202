import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Connection } from '../../catalog/connections/connection.js';
import { ConnectionsService } from '../../catalog/connections/connections.service.js';
import { AgentEdits } from '../../editing/agent-edits.service.js';
import { ConnectionUsageService } from '../../insights/connection-usage.service.js';
import type { Context } from '../../platform/auth/context.js';
import { paginateList } from '../../platform/database/paging.js';
import { NotFoundError } from '../../platform/errors/errors.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { PageQuery } from './common.dto.js';
import {
  BuiltInPageDto,
  ConnectionDto,
  ConnectionPageDto,
  ConnectionPath,
  ConnectionQuery,
  CreateConnectionDto,
  toConnectionDto,
  UpdateConnectionDto,
} from './connections.dto.js';

@ApiTags('Connections')
@Controller(API_PREFIX)
export class ConnectionsController {
  constructor(
    private readonly connections: ConnectionsService,
    private readonly edits: AgentEdits,
    private readonly usage: ConnectionUsageService,
  ) {}

  @Get('connections')
  @Operation('listConnections', {
    sdk: 'connections.list',
    allow: 'read',
    returns: ConnectionPageDto,
    summary: 'List connections',
    description: 'Oldest first, which is also the order in which triggered tools run.',
  })
  async list(@Caller() ctx: Context, @Query() query: ConnectionQuery): Promise<ConnectionPageDto> {
    const { results, nextCursor } = await this.connections.list(ctx, query);
    return { results: (await this.usage.describeConnections(ctx, results)).map(toConnectionDto), nextCursor };
  }

  @Post('connections')
  @Operation('createConnection', {
    sdk: 'connections.create',
    allow: 'edit',
    returns: ConnectionDto,
    creates: true,
    summary: 'Connect a tool, built-in or skill',
    description: 'Refused, with the reason, where the tool could not run as it is set.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateConnectionDto): Promise<ConnectionDto> {
    return this.show(ctx, await this.edits.saveConnection(ctx, undefined, body));
  }

  @Get('connections/:connectionId')
  @Operation('getConnection', {
    sdk: 'connections.get',
    allow: 'read',
    returns: ConnectionDto,
    summary: 'Read a connection',
    description: 'With its recent usage. Secret parameters are left out.',
  })
  async get(@Caller() ctx: Context, @Param() { connectionId }: ConnectionPath): Promise<ConnectionDto> {
    return this.show(ctx, await this.connections.get(ctx, connectionId));
  }

  @Put('connections/:connectionId')
  @Operation('updateConnection', {
    sdk: 'connections.update',
    allow: 'edit',
    returns: ConnectionDto,
    summary: 'Update a connection',
    description: 'Its trigger, parameters, approval, access and states can change. What it joins cannot.',
  })
  async update(
    @Caller() ctx: Context,
    @Param() { connectionId }: ConnectionPath,
    @Body() body: UpdateConnectionDto,
  ): Promise<ConnectionDto> {
    return this.show(ctx, await this.edits.saveConnection(ctx, connectionId, body));
  }

  @Delete('connections/:connectionId')
  @Operation('deleteConnection', {
    sdk: 'connections.delete',
    allow: 'edit',
    errors: ['precondition_failed'],
    summary: 'Disconnect',
    description: 'Open sessions lose the tool or skill from their next call.',
  })
  delete(@Caller() ctx: Context, @Param() { connectionId }: ConnectionPath): Promise<void> {
    return this.connections.remove(ctx, connectionId);
  }

  @Get('built-ins')
  @Operation('listBuiltIns', {
    sdk: 'builtIns.list',
    allow: 'read',
    returns: BuiltInPageDto,
    summary: 'List built-ins',
    description: 'The tools that Toolyard brings, each with the agents that have it.',
  })
  async builtIns(@Caller() ctx: Context, @Query() page: PageQuery): Promise<BuiltInPageDto> {
    return paginateList(page, await this.usage.listBuiltIns(ctx));
  }

  private async show(ctx: Context, connection: Connection): Promise<ConnectionDto> {
    const [described] = await this.usage.describeConnections(ctx, [connection]);
    if (!described) throw new NotFoundError('connection', connection.id);
    return toConnectionDto(described);
  }
}
