import type { Definition, Tool } from '../catalog/tools/tool.js';
import type { Json, JsonObject } from '../common/json.js';
import type { Context } from '../platform/auth/context.js';
import type { CallSuccess, SystemValueName, SystemValues } from '../platform/sandbox/index.js';
import type { StoredVariable } from '../platform/secrets/variables.js';
import type { Action, Origin, Trace } from './job.js';
import type { RunFailure } from '../tool-kinds/run-failure.js';

export interface ToolCall<D extends Definition = Definition> {
  tool: Tool<D>;
  origin: Origin;
  /** As the caller gave them: an object, JSON text, or nothing. */
  arguments: Json | undefined;
  /** The names that a model knows arguments by, where those differ, each with its real name. */
  aliases?: ReadonlyMap<string, string>;
  /** Arguments that a connection sets, and the caller cannot. */
  bound?: JsonObject;
  /** Those of them that were stored as secrets, whatever the tool now says. */
  secretBound?: string[];
  /** Lets `null` stand for a required argument. */
  takesNull?: boolean;
  /** For the variables whose source is `AGENT`. */
  supplied?: StoredVariable[];
  /** In place of the tool's own. */
  credentialId?: number;
  /** Fills a Python function's system parameters. Without it they are empty. */
  system?: SystemSource;
  /** Why the call may not run. It is logged all the same. */
  refusal?: RunFailure;
}

export interface SystemSource {
  /** May take a lease, which it frees through the trace. */
  read(names: ReadonlySet<SystemValueName>, trace: Trace, signal: AbortSignal): Promise<SystemValues>;
  /** Has the trace commit the changed dicts with the run's outcome. */
  keep(changed: CallSuccess['changed'], trace: Trace): void;
}

/** The checked values of a call, by name. */
export interface CallValues {
  arguments: Map<string, Json>;
  variables: Map<string, string>;
  /** The names among both whose values are never shown. */
  secretNames: Set<string>;
}

/** Each kind of tool has one. */
export interface Executor<D extends Definition> {
  prepare(ctx: Context, call: ToolCall<D>, values: CallValues, trace: Trace): Action | Promise<Action>;
}
