import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ToolsService } from '../../catalog/tools/tools.service.js';
import { ToolEdits } from '../../editing/tool-edits.service.js';
import type { Context } from '../../platform/auth/context.js';
import { beforeAnyChange } from '../../platform/database/failures.js';
import { DirectCalls, readTestValues } from '../../runs/direct-calls.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { RunsReply } from './runs-replies.js';
import {
  ExecuteToolDto,
  PreviewDto,
  PreviewToolDto,
  RunDto,
  TestResultDto,
  TestToolDto,
  toDryRunDto,
} from './runs.dto.js';
import { ToolPath } from './tools.dto.js';

@ApiTags('Running')
@Controller(`${API_PREFIX}/tools`)
export class RunsController {
  constructor(
    private readonly tools: ToolsService,
    private readonly edits: ToolEdits,
    private readonly calls: DirectCalls,
  ) {}

  @Post(':toolId/execute')
  @Operation('executeTool', {
    sdk: 'tools.execute',
    allow: 'edit',
    returns: RunDto,
    mayAccept: true,
    summary: 'Run a tool',
    description:
      'Answers 200 with the run, whatever became of the call. The run is in the log by then. With `async`, answers 202 at once.',
  })
  async execute(
    @Caller() ctx: Context,
    @Param() { toolId }: ToolPath,
    @Body() body: ExecuteToolDto,
  ): Promise<RunsReply<RunDto>> {
    const tool = await this.tools.get(ctx, toolId).catch(beforeAnyChange);
    return RunsReply.ofRun(await this.calls[body.async ? 'executeLater' : 'execute'](ctx, tool, body));
  }

  @Post(':toolId/test')
  @Operation('testTool', {
    sdk: 'tools.test',
    allow: 'edit',
    returns: TestResultDto,
    errors: ['upstream_error'],
    summary: 'Test a tool',
    description:
      'Runs a tool of any status, and shows the request and the reply. Bad values are a 400, and no reply is a 502. A test needs no approval, but takes its business key.',
  })
  async test(
    @Caller() ctx: Context,
    @Param() { toolId }: ToolPath,
    @Body() body: TestToolDto,
  ): Promise<TestResultDto | RunsReply<TestResultDto>> {
    const tool = await this.tools.get(ctx, toolId).catch(beforeAnyChange);
    const { ignored, ...values } = readTestValues(tool, body.values);
    const input = { ...values, environment: body.environment, userId: body.userId };
    if (body.dryRun) return { ...toDryRunDto(await this.calls.render(ctx, tool, input)), ignored };
    return RunsReply.ofTest(await this.calls.test(ctx, tool, input), ignored);
  }

  @Post('preview')
  @Operation('previewTool', {
    sdk: 'tools.preview',
    changesNothing: true,
    allow: 'edit',
    returns: PreviewDto,
    summary: 'Render an unsaved tool',
    description:
      'For editors: checks a tool as a save would and renders its request. Nothing is stored or sent.',
  })
  async preview(@Caller() ctx: Context, @Body() body: PreviewToolDto): Promise<PreviewDto> {
    const tool = await this.edits.draft(ctx, body.toolId ?? undefined, body.tool);
    const preview = await this.calls.preview(ctx, tool, {
      arguments: body.values,
      environment: body.environment,
      userId: body.userId,
    });
    return { ...preview, warnings: tool.definition.warnings };
  }
}
