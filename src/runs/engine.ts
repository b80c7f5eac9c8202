import { Injectable } from '@nestjs/common';
import { type Definition } from '../catalog/tools/tool.js';
import { ExactNumber, type Json, mapJson, toCanonicalJson } from '../common/json.js';
import { isLongNumber } from '../common/stand-ins.js';
import type { Context } from '../platform/auth/context.js';
import { Cipher } from '../platform/secrets/cipher.js';
import { hideNamed } from '../platform/secrets/named-secrets.js';
import type { Claim } from '../run-store/run.js';
import { readValues } from './call-values.js';
import { HttpExecutor } from '../tool-kinds/http/http-executor.js';
import { type Action, type Run, Trace } from './job.js';
import { PythonExecutor } from '../tool-kinds/python/python-executor.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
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
    return hideNamed(trace.masker.json(trace.request ?? null));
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

    return action;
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
