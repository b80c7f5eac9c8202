import type { Type } from '@nestjs/common';
import type { SecretPlaces } from '../catalog/tools/mark-secrets.js';
import type { Definition, KindFields, Tool, ToolDraft, ToolInput } from '../catalog/tools/tool.js';
import type { Context } from '../platform/auth/context.js';
import type { Executor } from './executor.js';

/** All that the rest of the service knows of a kind of tool. Each kind's folder gives one, and `registry.ts` lists them. */
export interface ToolKind<D extends Definition> {
  /** The fields that a new tool must be given. */
  required: readonly (keyof ToolInput)[];
  /** The kind's own fields, as a read shows them. Someone who may not edit sees no secret in them. */
  show(definition: D, mayEdit: boolean): Partial<KindFields>;
  secretPlaces(definition: D): SecretPlaces;
  /** What a call does to the other side, as far as the definition tells. */
  impactOf(definition: D): 'READS' | 'WRITES' | 'DELETES';
  builder: Type<Builder<D>>;
  executor: Type<Executor<D>>;
  /** The providers that the builder and the executor need. */
  helpers?: Type[];
}

export interface Builder<D extends Definition> {
  /** Applies a write to a tool, or makes a new one, and throws every reason to refuse it. It stores nothing. */
  build(ctx: Context, current: Tool<D> | undefined, input: ToolInput): Promise<ToolDraft<D>>;
}
