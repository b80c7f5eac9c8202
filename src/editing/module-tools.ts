import { Injectable } from '@nestjs/common';
import type { Tool, ToolDraft, ToolInput } from '../catalog/tools/tool.js';
import { type NewTool, ToolsService } from '../catalog/tools/tools.service.js';
import { toDependents } from '../insights/dependents.service.js';
import type { Context } from '../platform/auth/context.js';
import { requireRevision, type Revised } from '../platform/database/revision.js';
import { DomainError, InUseError, InvalidError, refuseUnder } from '../platform/errors/errors.js';
import type { AnalyzedFunction } from '../platform/sandbox/index.js';
import { buildPythonTool } from '../tool-kinds/python/build-python-tool.js';
import type { PythonDefinition } from '../tool-kinds/python/python-kind.js';
import type { Code } from '../tool-kinds/tool-kind.js';
import { WiringChecks } from './wiring-checks.js';

export type ModuleToolInput = ToolInput & Revised & { id?: number | null };

/** Keeps a module's tools in step with its code. It works inside an open edit. */
@Injectable()
export class ModuleTools {
  constructor(
    private readonly tools: ToolsService,
    private readonly checks: WiringChecks,
  ) {}

  /** A 409 where a tool's function is gone, or its new signature would break a connection. */
  async follow(tx: Context, moduleId: number, functions: AnalyzedFunction[]): Promise<void> {
    const tools = await this.find(tx, moduleId);
    const orphans = tools.filter(
      ({ definition }) => !functions.some(({ name }) => name === definition.function),
    );
    if (orphans.length > 0) {
      const names = orphans.map(({ definition }) => definition.function).join(', ');
      const { message, details } = new InUseError(
        `The new code lacks ${names}, which`,
        toDependents('tool', orphans),
      );
      throw new DomainError(
        'conflict',
        `${message}. Give the tool its function's new name, or delete it first`,
        details,
      );
    }
    const updated: Tool[] = [];
    for (const tool of tools)
      updated.push(await this.tools.update(tx, tool, rebuild(tool, { moduleId, functions })));
    await this.checks.afterTools(tx, updated);
  }

  /** Updates the tool that an entry names, by id or else by function, and creates the others. Returns those that changed. */
  async apply(tx: Context, code: Code, entries: ModuleToolInput[]): Promise<Tool[]> {
    const existing = await this.find(tx, code.moduleId);
    const added: NewTool[] = [];
    const updated: Tool[] = [];
    for (const [index, entry] of entries.entries()) {
      const current = takeMatch(existing, entry, index);
      if (current) requireRevision(`tool "${current.name}"`, current.revision, {}, entry);
      await refuseUnder(['tools', index], async () => {
        if (entry.usesToolIds?.length) await this.tools.requireUsed(tx, entry.usesToolIds);
        const draft = { ...buildPythonTool(current, entry, code), callName: entry.callName };
        const tool = current && (await this.tools.update(tx, current, draft));
        if (!tool) added.push(draft);
        else if (tool !== current) updated.push(tool);
      });
    }
    const created = await this.tools.create(tx, added);
    await this.checks.afterTools(tx, updated);
    return [...updated, ...created];
  }

  find(ctx: Context, moduleId: number): Promise<Tool<PythonDefinition>[]> {
    return this.tools.find(ctx, { moduleId }) as Promise<Tool<PythonDefinition>[]>;
  }
}

function rebuild(tool: Tool<PythonDefinition>, code: Code): ToolDraft {
  try {
    return buildPythonTool(tool, {}, code);
  } catch (error) {
    if (!(error instanceof InvalidError)) throw error;
    throw new DomainError('conflict', `The new code would break tool "${tool.name}": ${error.message}`, {
      dependents: toDependents('tool', [tool]),
    });
  }
}

function takeMatch(
  tools: Tool<PythonDefinition>[],
  entry: ModuleToolInput,
  index: number,
): Tool<PythonDefinition> | undefined {
  const at = tools.findIndex(({ id, definition }) =>
    entry.id
      ? id === entry.id
      : definition.function === entry.function && definition.file === (entry.file ?? definition.file),
  );
  if (at < 0 && entry.id)
    throw InvalidError.reference(['tools', index, 'id'], 'tool of this module with the id', entry.id);
  return at < 0 ? undefined : tools.splice(at, 1)[0];
}
