import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Skill } from '../../catalog/skills/skill.js';
import { SkillsService } from '../../catalog/skills/skills.service.js';
import type { Context } from '../../platform/auth/context.js';
import { SkillEdits } from '../../editing/skill-edits.js';
import { ConnectionUsageService, type UsedSkill } from '../../insights/connection-usage.service.js';
import { DependentsService } from '../../insights/dependents.service.js';
import { RemovalService } from '../../editing/removal.service.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { ForceQuery, ImpactDto } from './common.dto.js';
import {
  CreateSkillDto,
  SkillDto,
  SkillPageDto,
  SkillPath,
  SkillQuery,
  toSkillDto,
  UpdateSkillDto,
} from './skills.dto.js';

@ApiTags('Skills')
@Controller(`${API_PREFIX}/skills`)
export class SkillsController {
  constructor(
    private readonly skills: SkillsService,
    private readonly edits: SkillEdits,
    private readonly usage: ConnectionUsageService,
    private readonly removal: RemovalService,
    private readonly dependents: DependentsService,
  ) {}

  @Get()
  @Operation('listSkills', {
    sdk: 'skills.list',
    allow: 'read',
    returns: SkillPageDto,
    summary: 'List skills',
    description: 'Oldest first.',
  })
  async list(@Caller() ctx: Context, @Query() query: SkillQuery): Promise<SkillPageDto> {
    const { results, nextCursor } = await this.skills.list(ctx, query);
    return { results: (await this.usage.describeSkills(ctx, results)).map(toSkillDto), nextCursor };
  }

  @Post()
  @Operation('createSkill', {
    sdk: 'skills.create',
    allow: 'edit',
    returns: SkillDto,
    creates: true,
    summary: 'Create a skill',
    description:
      'Instructions and tools that agents can share. An invalid entry refuses the whole save, and names its tool.',
  })
  async create(@Caller() ctx: Context, @Body() body: CreateSkillDto): Promise<SkillDto> {
    return this.show(ctx, await this.edits.save(ctx, undefined, body));
  }

  @Get(':skillId')
  @Operation('getSkill', {
    sdk: 'skills.get',
    allow: 'read',
    returns: SkillDto,
    summary: 'Read a skill',
    description: "With its agents and each tool's usage.",
  })
  async get(@Caller() ctx: Context, @Param() { skillId }: SkillPath): Promise<SkillDto> {
    return this.show(ctx, await this.skills.get(ctx, skillId));
  }

  @Put(':skillId')
  @Operation('updateSkill', {
    sdk: 'skills.update',
    allow: 'edit',
    returns: SkillDto,
    summary: 'Update a skill',
    description: "A change that would break an agent's connections is a 409.",
  })
  async update(
    @Caller() ctx: Context,
    @Param() { skillId }: SkillPath,
    @Body() body: UpdateSkillDto,
  ): Promise<SkillDto> {
    return this.show(ctx, await this.edits.save(ctx, skillId, body));
  }

  @Delete(':skillId')
  @Operation('deleteSkill', {
    sdk: 'skills.delete',
    allow: 'edit',
    errors: ['conflict', 'precondition_failed'],
    summary: 'Delete a skill',
    description: 'Its tools stay. While an agent uses it, this needs `force`.',
  })
  delete(
    @Caller() ctx: Context,
    @Param() { skillId }: SkillPath,
    @Query() { force }: ForceQuery,
  ): Promise<void> {
    return this.removal.removeSkill(ctx, skillId, force);
  }

  @Get(':skillId/impact')
  @Operation('getSkillImpact', {
    sdk: 'skills.impact',
    allow: 'read',
    returns: ImpactDto,
    summary: 'See what uses a skill',
    description: 'The agents that a forced delete would detach it from.',
  })
  async impact(@Caller() ctx: Context, @Param() { skillId }: SkillPath): Promise<ImpactDto> {
    const { id } = await this.skills.get(ctx, skillId);
    return { dependents: await this.dependents.ofSkill(ctx, id) };
  }

  private async show(ctx: Context, skill: Skill): Promise<SkillDto> {
    return toSkillDto((await this.usage.describeSkills(ctx, [skill]))[0] as UsedSkill);
  }
}
