import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ConnectionBatches } from '../../editing/connection-batches.service.js';
import { ToolBatches } from '../../editing/tool-batches.service.js';
import { ConnectionUsageService } from '../../insights/connection-usage.service.js';
import type { Context } from '../../platform/auth/context.js';
import { InvalidError } from '../../platform/errors/errors.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import {
  ConnectionBatchDto,
  ConnectionBatchReportDto,
  ToolBatchDto,
  ToolBatchReportDto,
} from './batches.dto.js';
import { toConnectionDto } from './connections.dto.js';

@Controller(API_PREFIX)
export class BatchesController {
  constructor(
    private readonly tools: ToolBatches,
    private readonly connections: ConnectionBatches,
    private readonly usage: ConnectionUsageService,
  ) {}

  @Post('tools/batch')
  @ApiTags('Tools')
  @Operation('batchTools', {
    sdk: 'tools.batch',
    allow: 'edit',
    returns: ToolBatchReportDto,
    errors: ['conflict'],
    summary: 'Update or delete many tools',
    description:
      'Up to 10,000 tools, all or nothing. While an agent or skill uses one, deleting needs `force`.',
  })
  async batchTools(@Caller() ctx: Context, @Body() body: ToolBatchDto): Promise<ToolBatchReportDto> {
    const { ids, update, force } = body;
    if (!update === !body.delete) throw InvalidError.at([], 'A batch needs either update or delete: true');
    if (update && force) throw InvalidError.at(['force'], 'force goes with delete, not with update');
    return {
      results: await (update
        ? this.tools.update(ctx, ids, update)
        : this.tools.remove(ctx, ids, force ?? false)),
    };
  }

  @Post('connections/batch')
  @ApiTags('Connections')
  @Operation('batchConnections', {
    sdk: 'connections.batch',
    allow: 'edit',
    takesFiles: true,
    returns: ConnectionBatchReportDto,
    creates: true,
    errors: ['conflict'],
    summary: 'Create many connections',
    description:
      'Up to 10,000, all or nothing. Each is checked as a single one is, and a refusal names its entry.',
  })
  async batchConnections(
    @Caller() ctx: Context,
    @Body() body: ConnectionBatchDto,
  ): Promise<ConnectionBatchReportDto> {
    const created = await this.connections.create(ctx, body.connections);
    return { results: (await this.usage.describeConnections(ctx, created)).map(toConnectionDto) };
  }
}
