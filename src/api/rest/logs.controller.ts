import { Controller, Get, Param, Post, Query, StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Readable } from 'node:stream';
import type { Context } from '../../platform/auth/context.js';
import { Cancellations } from '../../run-store/cancellations.js';
import { LogsService } from '../../run-store/logs.service.js';
import { toCsv } from '../../run-store/runs-csv.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { LogDetailDto, LogFilterQuery, LogPageDto, LogQuery, RunPath, toLogDetailDto } from './logs.dto.js';

@ApiTags('Logs')
@Controller(`${API_PREFIX}/logs`)
export class LogsController {
  constructor(
    private readonly logs: LogsService,
    private readonly cancellations: Cancellations,
  ) {}

  @Get()
  @Operation('listLogs', {
    sdk: 'logs.list',
    allow: 'read',
    returns: LogPageDto,
    summary: 'List runs',
    description: 'Newest first. Refused calls are logged too.',
  })
  list(@Caller() ctx: Context, @Query() query: LogQuery): Promise<LogPageDto> {
    return this.logs.list(ctx, query);
  }

  @Get('export')
  @Operation('exportLogs', {
    sdk: 'logs.export',
    allow: 'read',
    returns: 'text/csv',
    summary: 'Export runs as CSV',
    description:
      'Streams every run that matches, with its input, output and error, in a form that a spreadsheet opens safely.',
  })
  export(@Caller() ctx: Context, @Query() filter: LogFilterQuery): StreamableFile {
    const csv = Readable.from(toCsv(this.logs.scan(ctx, filter)), { objectMode: false });
    return new StreamableFile(csv, {
      type: 'text/csv; charset=utf-8',
      disposition: 'attachment; filename="runs.csv"',
    });
  }

  @Get(':runId')
  @Operation('getLog', {
    sdk: 'logs.get',
    allow: 'read',
    returns: LogDetailDto,
    summary: 'Read a run',
    description: 'With its input, request, output and error, all masked.',
  })
  async get(@Caller() ctx: Context, @Param() { runId }: RunPath): Promise<LogDetailDto> {
    return toLogDetailDto(await this.logs.get(ctx, runId));
  }

  @Post(':runId/cancel')
  @Operation('cancelRun', {
    sdk: 'logs.cancel',
    allow: 'edit',
    returns: LogDetailDto,
    summary: 'Cancel a run',
    description:
      'Stops a `QUEUED` or `RUNNING` run on any replica. A request that was already sent may still take effect.',
  })
  async cancel(@Caller() ctx: Context, @Param() { runId }: RunPath): Promise<LogDetailDto> {
    return toLogDetailDto(await this.cancellations.cancel(ctx, runId));
  }
}
