import { Injectable } from '@nestjs/common';
import { applyFilter } from '../../catalog/tools/response-filter.js';
import { type Definition } from '../../catalog/tools/tool.js';
import { codeOf, messageOf } from '../../common/errors.js';
import { ExactNumber, type Json, JsonText, mapJson, parseJson, toCanonicalJson } from '../../common/json.js';
import { isLongNumber } from '../../common/stand-ins.js';
import type { Context } from '../../platform/auth/context.js';
import { Cipher } from '../../platform/secrets/cipher.js';
import type { Claim } from '../logs/run.js';
import { readValues } from './call-values.js';
import { HttpExecutor } from './http/http-executor.js';
import { type Action, type Output, type Run, Trace } from './job.js';
import { PythonExecutor } from './python/python-executor.js';
import { RunFailure } from './run-failure.js';
import { Runner } from './runner.js';
import type { CallValues, ToolCall } from './tool-call.js';
import { type Executor } from './tool-call.js';

/** Runs tools of every kind, for every caller. */
@Injectable()
export class Engine {
  constructor(
    private readonly runner: Runner,
    private readonly http: HttpExecutor,
    private readonly python: PythonExecutor,
    private readonly cipher: Cipher,
  ) {}

  run(ctx: Context, call: ToolCall): Promise<Run> {
    return this.runner.run(ctx, {
      subject: call.tool,
      origin: call.origin,
      prepare: (trace) => this.prepare(ctx, call, trace),
    });
  }

  /** The masked request that a call would send. Throws a `RunFailure` where the call would be refused. */
  async preview(ctx: Context, call: ToolCall): Promise<Json> {
    const trace = new Trace();
    await this.prepare(ctx, call, trace);
    return trace.masker.json(trace.request ?? null);
  }

  private async prepare(ctx: Context, call: ToolCall, trace: Trace): Promise<Action> {
    const { tool, origin } = call;
    const values = readValues(call, trace);
    if (tool.status !== 'ACTIVE' && origin.trigger !== 'TEST') {
      throw new RunFailure('tool_unavailable', `${tool.callName} is ${tool.status.toLowerCase()}`);
    }
    const executor: Executor<Definition> = tool.definition.type === 'PYTHON' ? this.python : this.http;
    const action = await executor.prepare(ctx, call, values, trace);
    if (origin.sessionId) action.claim = this.claimFor(call, values);

    const { responseFilter } = tool;
    if (!responseFilter) return action;
    return {
      ...action,
      perform: async (signal) => filterOutput(responseFilter, await action.perform(signal), trace),
    };
  }

  private claimFor({ tool }: ToolCall, values: CallValues): Claim | undefined {
    const { repeatLimit, allowDuplicateCalls } = tool;
    if (allowDuplicateCalls) return repeatLimit === null ? undefined : { repeatLimit, digest: null };
    // 5 and 5.00 are the same argument.
    const normal = mapJson(Object.fromEntries(values.arguments), (leaf) =>
      leaf instanceof ExactNumber && !isLongNumber(leaf) ? Number(leaf.digits) : leaf,
    );
    return { repeatLimit, digest: this.cipher.digest(toCanonicalJson(normal)) };
  }
}

// The call has done its work, so a filter that fails leaves it a success. Otherwise a model would repeat it.
function filterOutput(expression: string, output: Output, trace: Trace): Json {
  const withhold = (reason: string): Json => {
    trace.isBinary = false;
    return { withheld: `The call succeeded, but its result is withheld: responseFilter ${reason}` };
  };
  if (output === null) return null;
  if (trace.truncated) return withhold('cannot be applied to a result that was cut at 10 MiB');
  if (trace.isBinary || typeof output === 'string')
    return withhold('applies to JSON, and the result is not JSON');
  try {
    return applyFilter(
      expression,
      output instanceof JsonText ? parseJson(output.text, { valuesOnly: true }) : output,
    );
  } catch (error) {
    return withhold(
      codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? 'took too long' : `failed: ${messageOf(error)}`,
    );
  }
}
