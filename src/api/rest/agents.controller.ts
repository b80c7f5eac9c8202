import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AgentsService } from '../../catalog/agents/agents.service.js';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { AgentEdits } from '../../editing/agent-edits.service.js';
import { ConnectionUsageService } from '../../insights/connection-usage.service.js';
import { RemovalService } from '../../editing/removal.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  AgentDto,
  AgentPageDto,
  AgentPath,
  AgentSettingDto,
  CreateAgentDto,
  toAgentDto,
  toAgentSettingDto,
  UpdateAgentDto,
  UpdateAgentSettingDto,
} from './agents.dto.js';
import { PageQuery } from './common.dto.js';

@ApiTags('Agents')
@Controller(`${API_PREFIX}/agents`)
export class AgentsController {
  constructor(
    private readonly agents: AgentsService,
    private readonly edits: AgentEdits,
    private readonly usage: ConnectionUsageService,
    private readonly removal: RemovalService,
  ) {}

  @Get()
  @Operation('listAgents', {
    sdk: 'agents.list',
    allow: 'read',
    returns: AgentPageDto,
    summary: 'List agents',
    description: 'Oldest first.',
  })
  async list(@Caller() ctx: Context, @Query() page: PageQuery): Promise<AgentPageDto> {
    return mapPage(await this.agents.list(ctx, page), toAgentDto);
  }

  @Post()
  @Operation('createAgent', {
    sdk: 'agents.create',
    allow: 'edit',
    returns: AgentDto,
    creates: true,
    summary: 'Create an agent',
    description: 'It has no tools until you connect some.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateAgentDto): Promise<AgentDto> {
    return toAgentDto(await this.edits.saveAgent(ctx, undefined, body));
  }

  @Get(':agentId')
  @Operation('getAgent', {
    sdk: 'agents.get',
    allow: 'read',
    returns: AgentDto,
    summary: 'Read an agent',
    description: 'Its workflow, and its environment without the secrets.',
  })
  async get(@Caller() ctx: Context, @Param() { agentId }: AgentPath): Promise<AgentDto> {
    return toAgentDto(await this.agents.get(ctx, agentId));
  }

  @Put(':agentId')
  @Operation('updateAgent', {
    sdk: 'agents.update',
    allow: 'edit',
    returns: AgentDto,
    summary: 'Update an agent',
    description:
      'Removing a state or transition that a connection uses is a 409. To rename one, use `renamedStates` or `renamedTransitions`.',
  })
  async update(
    @Caller() ctx: Context,
    @Param() { agentId }: AgentPath,
    @Body() body: UpdateAgentDto,
  ): Promise<AgentDto> {
    return toAgentDto(await this.edits.saveAgent(ctx, agentId, body));
  }

  @Delete(':agentId')
  @Operation('deleteAgent', {
    sdk: 'agents.delete',
    allow: 'edit',
    errors: ['precondition_failed'],
    summary: 'Delete an agent',
    description:
      'Its connections, its sessions and the keys tied to it go with it. Its runs stay in the log.',
  })
  delete(@Caller() ctx: Context, @Param() { agentId }: AgentPath): Promise<void> {
    return this.removal.removeAgent(ctx, agentId);
  }

  @Get(':agentId/agent-setting')
  @Operation('getAgentSetting', {
    sdk: 'agents.getSetting',
    allow: 'read',
    returns: AgentSettingDto,
    summary: "Read an agent's setting",
    description: 'Its instructions and model, and `customToolIds` as a view of its connections.',
  })
  async getSetting(@Caller() ctx: Context, @Param() { agentId }: AgentPath): Promise<AgentSettingDto> {
    return toAgentSettingDto(ctx, await this.usage.customToolsOf(ctx, agentId));
  }

  @Put(':agentId/agent-setting')
  @Operation('updateAgentSetting', {
    sdk: 'agents.updateSetting',
    allow: 'edit',
    returns: AgentSettingDto,
    summary: "Update an agent's setting",
    description:
      'Connections that `customToolIds` does not speak of, and those of ids that stay, are left as they are.',
  })
  async updateSetting(
    @Caller() ctx: Context,
    @Param() { agentId }: AgentPath,
    @Body() body: UpdateAgentSettingDto,
  ): Promise<AgentSettingDto> {
    await this.edits.saveSetting(ctx, agentId, body);
    return toAgentSettingDto(ctx, await this.usage.customToolsOf(ctx, agentId), body);
  }
}
