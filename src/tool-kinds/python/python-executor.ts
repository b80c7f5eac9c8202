import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BuiltVersion } from '../../catalog/code-modules/code-module.js';
import { tenantOf } from '../../catalog/code-modules/module-planner.js';
import { findFunction, ModulesService } from '../../catalog/code-modules/modules.service.js';
import { type JsonObject, toText } from '../../common/json.js';
import { Conversations } from '../../conversations/conversations.service.js';
import type { Context } from '../../platform/auth/context.js';
import { dial } from '../../platform/egress/dial.js';
import {
  type AnalyzedFunction,
  type CallResult,
  Sandbox,
  SESSION_DICTS,
  type SystemValues,
  systemValuesFor,
} from '../../platform/sandbox/index.js';
import type { Call, Executor, Limits, Outcome, Plan } from '../executor.js';
import { requireVariables, RunFailure } from '../run-failure.js';
import type { PythonDefinition } from './python-kind.js';
import { type OpenDicts, SessionDicts } from './session-dicts.js';
import { SystemValuesReader } from './system-values.js';

const BUILD_POLL_MS = 150;
const LOG_TAIL_CHARS = 1000;

interface Built {
  program: BuiltVersion;
  found: AnalyzedFunction;
}

interface PythonPlan extends Plan {
  /** The code that was identified, which then runs even if the module changes meanwhile. */
  built?: Built;
}

/** What a call needs before its function can start. */
interface Gathered extends Built {
  system: SystemValues;
  dicts?: OpenDicts;
}

@Injectable()
export class PythonExecutor implements Executor<PythonDefinition, PythonPlan> {
  constructor(
    private readonly modules: ModulesService,
    private readonly sandbox: Sandbox,
    private readonly conversations: Conversations,
    private readonly values: SystemValuesReader,
    private readonly dicts: SessionDicts,
  ) {}

  async readDefaults(
    ctx: Context,
    { moduleId, file, function: name }: PythonDefinition,
  ): Promise<JsonObject> {
    const parameters =
      findFunction(await this.modules.getServing(ctx, moduleId), file, name)?.parameters ?? [];
    return Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.default ?? null]));
  }

  prepare({ request, variables }: Call<PythonDefinition>): Plan {
    requireVariables(
      request.tool.definition.environment.flatMap(({ name, optional }) => (optional ? [] : name)),
      variables,
    );
    return { hasSideEffects: true };
  }

  async identify(
    { ctx, request, variables }: Call<PythonDefinition>,
    plan: PythonPlan,
    { signal }: Limits,
  ): Promise<unknown> {
    plan.built = await this.awaitBuild(ctx, request.tool.definition, signal.native);
    const { program, found } = plan.built;
    const readsAll = neededBy(found).has('env_parameters');
    return [
      program.key,
      program.lock,
      found.file,
      found.name,
      Object.fromEntries(variables),
      readsAll && request.supplied,
    ];
  }

  async perform(call: Call<PythonDefinition>, { built }: PythonPlan, limits: Limits): Promise<Outcome> {
    let gathered: Gathered | undefined;
    let result: CallResult;
    try {
      gathered = await this.gather(call, built, limits.signal.native);
      result = await this.callFunction(call, gathered, limits);
    } catch (error) {
      if (gathered?.dicts) await this.dicts.close(call.ctx, gathered.dicts);
      return { delivery: 'NOT_SENT', error };
    }
    const kept =
      gathered.dicts && (await this.dicts.close(call.ctx, gathered.dicts, result.ok ? result.changed : {}));
    return { ...toOutcome(result), ...(kept?.error ? { result: undefined } : {}), ...kept };
  }

  private async gather(
    call: Call<PythonDefinition>,
    built: Built | undefined,
    signal: AbortSignal,
  ): Promise<Gathered> {
    const { ctx, request } = call;
    const { program, found } = built ?? (await this.awaitBuild(ctx, request.tool.definition, signal));
    const needed = neededBy(found);
    if (needed.size === 0) return { program, found, system: {} };

    const conversation = await this.conversations.findOf(ctx, request.origin);
    const session = SESSION_DICTS.some((dict) => needed.has(dict)) ? conversation?.session : undefined;
    const dicts = session && (await this.dicts.open(ctx, session, signal));
    try {
      return {
        program,
        found,
        dicts,
        system: await this.values.read(call, needed, conversation, dicts?.memory),
      };
    } catch (error) {
      if (dicts) await this.dicts.close(ctx, dicts);
      throw error;
    }
  }

  private callFunction(
    call: Call<PythonDefinition>,
    { program, found, system }: Gathered,
    { signal, allowance }: Limits,
  ): Promise<CallResult> {
    const { ctx, request } = call;
    const { allowList } = ctx.account;
    const { sessionId } = request.origin;
    return this.sandbox.call(
      {
        tenant: tenantOf(ctx),
        owner: sessionId ? `session ${sessionId}` : `key ${ctx.key.id}`,
        program,
        file: request.tool.definition.file,
        function: request.tool.definition.function,
        binding: found.binding,
        arguments: Object.fromEntries(call.arguments),
        environment: Object.fromEntries(call.variables),
        system,
        dial: (host, port) => dial(allowList, host, port),
        egressKey: allowList.key,
        awaitRoom: (bytes) => allowance.require(bytes),
      },
      signal.native,
    );
  }

  /** Waits only where no version that has the function is built yet. */
  private async awaitBuild(ctx: Context, definition: PythonDefinition, signal: AbortSignal): Promise<Built> {
    const { moduleId, file, function: name } = definition;
    let program = await this.modules.getServing(ctx, moduleId);
    if (!findFunction(program, file, name)) {
      while ((await this.modules.get(ctx, moduleId)).buildStatus === 'INSTALLING')
        await sleep(BUILD_POLL_MS, undefined, { signal });
      program = (await this.modules.readVersions(ctx, moduleId)).serving;
    }
    const found = findFunction(program, file, name);
    if (program && found) return { program, found };
    const { buildLog } = await this.modules.get(ctx, moduleId);
    throw new RunFailure(
      'tool_unavailable',
      `The module's build failed: ${buildLog.slice(-LOG_TAIL_CHARS).trim()}`,
    );
  }
}

function neededBy({ parameters, binding }: AnalyzedFunction): ReturnType<typeof systemValuesFor> {
  // An injected parameter needs what it is filled with, whatever its name.
  const injected = new Map(Object.entries(binding?.injected ?? {}));
  return systemValuesFor(
    parameters.flatMap(({ name, system }) => (system ? (injected.get(name) ?? name) : [])),
  );
}

function toOutcome(result: CallResult): Outcome {
  const { stdout } = result;
  if (!result.ok) {
    const { code, message, traceback } = result.error;
    const error = new RunFailure(code === 'aborted' ? 'cancelled' : code, message, { traceback });
    if (!result.started || code === 'invalid_arguments')
      return { delivery: 'NOT_SENT', error, attempts: 1, stdout };
    // A worker that was killed gives no traceback, and its function may have done part of its work.
    const wasCutShort = traceback === undefined || code === 'resource_limit';
    return { delivery: wasCutShort ? 'UNKNOWN' : 'ANSWERED', error, attempts: 1, stdout };
  }
  const { output, truncated, events, stack } = result;
  const isBytes = Buffer.isBuffer(output);
  return {
    delivery: 'ANSWERED',
    result: isBytes
      ? { body: { headers: { 'content-type': 'application/json' }, body: output, truncated } }
      : { value: output, truncated },
    attempts: 1,
    contentLength: isBytes ? output.length : Buffer.byteLength(toText(output)),
    truncated,
    stdout,
    events,
    stack,
  };
}
