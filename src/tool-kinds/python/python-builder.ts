import { Injectable } from '@nestjs/common';
import { ModulesService } from '../../catalog/code-modules/modules.service.js';
import type { Tool, ToolDraft, ToolInput } from '../../catalog/tools/tool.js';
import type { Context } from '../../platform/auth/context.js';
import { InvalidError } from '../../platform/errors/errors.js';
import type { Builder } from '../tool-kind.js';
import { buildPythonTool } from './build-python-tool.js';
import type { PythonDefinition } from './python-kind.js';

@Injectable()
export class PythonBuilder implements Builder<PythonDefinition> {
  constructor(private readonly modules: ModulesService) {}

  async build(
    ctx: Context,
    current: Tool<PythonDefinition> | undefined,
    input: ToolInput,
  ): Promise<ToolDraft<PythonDefinition>> {
    const moduleId = input.moduleId ?? current?.definition.moduleId;
    if (!moduleId) throw InvalidError.at(['moduleId'], 'moduleId is required for a Python tool', 'required');
    await this.modules.getReferenced(ctx, moduleId, ['moduleId']);
    return buildPythonTool(current, input, {
      moduleId,
      ...(await this.modules.readFunctions(ctx, moduleId)),
    });
  }
}
