import { Injectable } from '@nestjs/common';
import { ModulesService } from '../catalog/code-modules/modules.service.js';
import { DEFAULT_SETTINGS, type Tool } from '../catalog/tools/tool.js';
import { type PlainSettings, ToolsService } from '../catalog/tools/tools.service.js';
import { applyChanges, type Changes } from '../common/changes.js';
import { groupBy } from '../common/lists.js';
import { isSameJson, toCanonicalJson } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { InvalidError, refuseIfAny } from '../platform/errors/errors.js';
import { RemovalService } from './removal.service.js';

export const MAX_BATCH = 10_000;
export const MAX_TAGS = 50;
export const BATCH_CHANGES = ['UPDATED', 'UNCHANGED', 'DELETED'] as const;

export type BatchUpdate = Changes<PlainSettings & { addTags: string[]; removeTags: string[] }>;
export type BatchResult = Pick<Tool, 'id' | 'name'> & { change: (typeof BATCH_CHANGES)[number] };

const { status, tags, repeatLimit, allowDuplicateCalls, timeoutMs, maxResultChars } = DEFAULT_SETTINGS;
const DEFAULTS: PlainSettings = { status, tags, repeatLimit, allowDuplicateCalls, timeoutMs, maxResultChars };

/** Changes or deletes many tools in one edit. An id that is given twice counts once. */
@Injectable()
export class ToolBatches {
  constructor(
    private readonly cache: CatalogCache,
    private readonly tools: ToolsService,
    private readonly modules: ModulesService,
    private readonly removal: RemovalService,
  ) {}

  update(ctx: Context, ids: number[], update: BatchUpdate): Promise<BatchResult[]> {
    refuseContradiction(update);
    return this.cache.edit(ctx, async (tx) => {
      const edits = (await this.getAll(tx, ids)).map((tool) => ({
        tool,
        settings: settingsAfter(tool, update),
      }));
      const changed = edits.filter(
        ({ tool, settings }) => !isSameJson(settings, applyChanges(DEFAULTS, tool, {})),
      );
      const crowded = changed.find(({ settings }) => settings.tags.length > MAX_TAGS)?.tool;
      if (crowded) {
        const message = `Tool "${crowded.name}" would have more than ${MAX_TAGS} tags`;
        throw InvalidError.at(['ids', ids.indexOf(crowded.id)], message, 'too_many');
      }

      // Most tools end up with the same settings as others, and those share a statement.
      for (const group of groupBy(changed, ({ settings }) => toCanonicalJson(settings)).values())
        await this.tools.setAll(
          tx,
          group.map(({ tool }) => tool.id),
          group[0]?.settings as PlainSettings,
        );
      const updated = new Set(changed.map(({ tool }) => tool));
      await this.modules.noteToolsEdited(tx, [...updated]);
      return edits.map(({ tool }) => toResult(tool, updated.has(tool) ? 'UPDATED' : 'UNCHANGED'));
    });
  }

  remove(ctx: Context, ids: number[], force: boolean): Promise<BatchResult[]> {
    return this.cache.edit(ctx, async (tx) => {
      const tools = await this.getAll(tx, ids);
      await this.removal.removeTools(tx, ids, force);
      return tools.map((tool) => toResult(tool, 'DELETED'));
    });
  }

  private async getAll(tx: Context, ids: number[]): Promise<Tool[]> {
    const tools = await this.tools.mapByIds(tx, ids);
    refuseIfAny(
      ids.flatMap((id, index) =>
        tools.has(id)
          ? []
          : { path: ['ids', index], message: `There is no tool ${id}`, code: 'invalid_reference' },
      ),
    );
    return [...new Set(ids)].flatMap((id) => tools.get(id) ?? []);
  }
}

function refuseContradiction({ addTags, removeTags }: BatchUpdate): void {
  const both = addTags?.find((tag) => removeTags?.includes(tag));
  if (both !== undefined)
    throw InvalidError.at(['update', 'removeTags'], `The tag "${both}" is in both addTags and removeTags`);
}

function settingsAfter(tool: Tool, update: BatchUpdate): PlainSettings {
  const settings = applyChanges(DEFAULTS, tool, update);
  const all = new Set([...settings.tags, ...(update.addTags ?? [])]);
  return { ...settings, tags: [...all].filter((tag) => !update.removeTags?.includes(tag)) };
}

function toResult({ id, name }: Tool, change: BatchResult['change']): BatchResult {
  return { id, name, change };
}
