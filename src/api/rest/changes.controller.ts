import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { HistoryService } from '../../change-control/history/history.service.js';
import { RevertService } from '../../change-control/history/revert.service.js';
import type { Context } from '../../platform/auth/context.js';
import { mapPage } from '../../platform/database/paging.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  ChangeDto,
  ChangePageDto,
  ChangePath,
  ChangeQuery,
  RevertDto,
  RevertReportDto,
  toChangeDto,
  toChangeSummaryDto,
  toRevertReportDto,
} from './changes.dto.js';

@ApiTags('History')
@Controller(`${API_PREFIX}/changes`)
export class ChangesController {
  constructor(
    private readonly history: HistoryService,
    private readonly reverts: RevertService,
  ) {}

  @Get()
  @Operation('listChanges', {
    sdk: 'changes.list',
    allow: 'read',
    returns: ChangePageDto,
    summary: 'List changes',
    description: 'Newest first. A key sees the changes to those types of resource that it may read.',
  })
  async list(@Caller() ctx: Context, @Query() query: ChangeQuery): Promise<ChangePageDto> {
    return mapPage(await this.history.list(ctx, query), toChangeSummaryDto);
  }

  @Get(':changeId')
  @Operation('getChange', {
    sdk: 'changes.get',
    allow: 'read',
    returns: ChangeDto,
    summary: 'Read a change',
    description:
      'With the resource before and after it. It says where a secret was set, and never holds one.',
  })
  async get(@Caller() ctx: Context, @Param() { changeId }: ChangePath): Promise<ChangeDto> {
    return toChangeDto(await this.history.get(ctx, changeId));
  }

  @Post(':changeId/revert')
  @Operation('revertChange', {
    sdk: 'changes.revert',
    allow: 'edit',
    returns: RevertReportDto,
    summary: 'Revert a change',
    description:
      "Puts back the fields that it touched, as a new change, and keeps today's secrets. A 409 if those fields have changed again since.",
  })
  async revert(
    @Caller() ctx: Context,
    @Param() { changeId }: ChangePath,
    @Body() body: RevertDto,
  ): Promise<RevertReportDto> {
    return toRevertReportDto(await this.reverts.revert(ctx, changeId, body), body.dryRun ?? false);
  }
}
