import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ApplyService } from '../../change-control/config/apply.service.js';
import { ExportService } from '../../change-control/config/export.service.js';
import { mayReadChanges } from '../../change-control/history/history.service.js';
import type { Context } from '../../platform/auth/context.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  ApplyConfigDto,
  ApplyReportDto,
  ExportedConfigDto,
  readEntries,
  toApplyReportDto,
} from './config.dto.js';

@ApiTags('Config')
@Controller(`${API_PREFIX}/config`)
export class ConfigController {
  constructor(
    private readonly exports: ExportService,
    private readonly applies: ApplyService,
  ) {}

  @Get()
  @Operation('exportConfig', {
    sdk: 'config.get',
    allow: 'read',
    returns: ExportedConfigDto,
    errors: ['conflict'],
    summary: 'Export the catalogue',
    description: 'As one document, with names in place of ids, and with no time, default or secret.',
  })
  get(@Caller() ctx: Context): Promise<ExportedConfigDto> {
    return this.exports.export(ctx);
  }

  @Post('apply')
  @Operation('applyConfig', {
    sdk: 'config.apply',
    allow: 'edit',
    takesCatalogue: true,
    returns: ApplyReportDto,
    summary: 'Apply a catalogue',
    description:
      'Makes the catalogue what the document says, all or nothing, and keeps the stored secrets. It reports every problem at once.',
  })
  async apply(
    @Caller() ctx: Context,
    @Body() { config, ...options }: ApplyConfigDto,
  ): Promise<ApplyReportDto> {
    const applied = await this.applies.apply(ctx, await readEntries(config), options);
    const changes = applied.changes.filter(({ resourceType }) => mayReadChanges(ctx, resourceType));
    return toApplyReportDto({ ...applied, changes }, options.dryRun ?? false);
  }
}
