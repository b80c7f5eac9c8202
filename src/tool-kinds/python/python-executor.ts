import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BuiltVersion } from '../../catalog/code-modules/code-module.js';
import { tenantOf } from '../../catalog/code-modules/module-planner.js';
import { findFunction, ModulesService } from '../../catalog/code-modules/modules.service.js';
import type { PythonDefinition } from '../../catalog/tools/tool.js';
import { toText } from '../../common/json.js';
import type { Context } from '../../platform/auth/context.js';
import { dial } from '../../platform/egress/dial.js';
import type { ReplyAllowance } from '../../platform/egress/reply-budget.js';
import {
  type AnalyzedFunction,
  type CallResult,
  type CallSuccess,
  Sandbox,
  type SystemValues,
  systemValuesFor,
} from '../../platform/sandbox/index.js';
import { requireVariables } from '../../runs/call-values.js';
import { type Action, Trace } from '../../runs/job.js';
import type { RawResult } from '../../runs/results/read-result.js';
import { RunFailure } from '../run-failure.js';
import type { CallValues, Executor, ToolCall } from '../../runs/tool-call.js';

const BUILD_POLL_MS = 150;
const LOG_TAIL_CHARS = 1000;

@Injectable()
export class PythonExecutor implements Executor<PythonDefinition> {
  constructor(
    private readonly modules: ModulesService,
    private readonly sandbox: Sandbox,
  ) {}

  prepare(ctx: Context, call: ToolCall<PythonDefinition>, values: CallValues, trace: Trace): Action {
    requireVariables(
      call.tool.definition.environment.flatMap(({ name, optional }) => (optional ? [] : name)),
      values,
    );
    return {
      hasSideEffects: true,
      perform: (signal, allowance) => this.perform(ctx, call, values, trace, signal.native, allowance),
    };
  }

  private async perform(
    ctx: Context,
    call: ToolCall<PythonDefinition>,
    values: CallValues,
    trace: Trace,
    signal: AbortSignal,
    allowance: ReplyAllowance,
  ): Promise<RawResult> {
    const { definition } = call.tool;
    const { program, found } = await this.awaitBuild(ctx, definition, signal);
    const needed = systemValuesFor(found.parameters.flatMap(({ name, system }) => (system ? name : [])));
    const system =
      needed.size === 0 ? {} : await (call.system?.read(needed, trace, signal) ?? outsideAgents(ctx));
    const { allowList } = ctx.account;

    trace.attempts = 1;
    const result = await this.sandbox.call(
      {
        tenant: tenantOf(ctx),
        owner: call.origin.sessionId ? `session ${call.origin.sessionId}` : `key ${ctx.key.id}`,
        program,
        file: definition.file,
        function: definition.function,
        arguments: Object.fromEntries(values.arguments),
        environment: Object.fromEntries(values.variables),
        system,
        dial: (host, port) => dial(allowList, host, port),
        egressKey: allowList.key,
        awaitRoom: (bytes) => allowance.require(bytes),
      },
      signal,
    );
    const { changed, output, truncated } = requireSuccess(result, trace);
    call.system?.keep(changed, trace);
    if (!Buffer.isBuffer(output)) return { value: output, truncated };
    return { body: { headers: { 'content-type': 'application/json' }, body: output, truncated } };
  }

  /** Waits only where no version that has the function is built yet. */
  private async awaitBuild(
    ctx: Context,
    definition: PythonDefinition,
    signal: AbortSignal,
  ): Promise<{ program: BuiltVersion; found: AnalyzedFunction }> {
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

function outsideAgents({ account }: Context): SystemValues {
  return { system_parameters: { tenant_id: account.id, agent_id: null, session_id: null, variables: {} } };
}

function requireSuccess(result: CallResult, trace: Trace): CallSuccess {
  trace.stdout = result.stdout;
  if (!result.ok) {
    const { code, message, traceback } = result.error;
    // Only a worker that lived to tell gives a traceback.
    const wasCutShort = traceback === undefined || code === 'resource_limit';
    trace.delivery =
      !result.started || code === 'invalid_arguments' ? 'NOT_SENT' : wasCutShort ? 'UNKNOWN' : 'ANSWERED';
    throw new RunFailure(code === 'aborted' ? 'cancelled' : code, message, { traceback });
  }
  const { output } = result;
  Object.assign(trace, {
    contentLength: Buffer.isBuffer(output) ? output.length : Buffer.byteLength(toText(output)),
    delivery: 'ANSWERED',
    truncated: result.truncated,
    events: result.events,
    stack: result.stack,
  });
  return result;
}
