import { Injectable } from '@nestjs/common';
import { BUILT_INS, type BuiltInName } from '../catalog/tools/built-ins.js';
import type { Json } from '../common/json.js';
import type { ReplyAllowance } from '../platform/egress/reply-budget.js';
import { DomainError } from '../platform/errors/errors.js';
import { compileArguments } from '../templates/compile-arguments.js';
import { checkCall } from '../runs/call-values.js';
import type { Run, Trace } from '../runs/job.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
import { Runner } from '../runs/runner.js';
import { type AttachedCall, bind } from './attached-tools.js';
import type { Conversation } from '../conversations/conversation.js';

/** What a built-in does with its checked arguments. */
export type Perform = (
  values: ReadonlyMap<string, Json>,
  signal: AbortSignal,
  trace: Trace,
  allowance: ReplyAllowance,
) => Json | Promise<Json>;

const TIMEOUT_MS = 120_000;

/** Checks and logs a built-in's call as the engine does a tool's. */
@Injectable()
export class BuiltInRunner {
  constructor(private readonly runner: Runner) {}

  run(conversation: Conversation, name: BuiltInName, call: AttachedCall, perform: Perform): Promise<Run> {
    const { bound, refusal } = bind(call.parameters, conversation);
    return this.runner.run(conversation.ctx, {
      subject: { name, timeoutMs: TIMEOUT_MS },
      origin: call.origin,
      prepare: (trace) => {
        const checked = { arguments: call.arguments, bound, refusal: call.refusal ?? refusal };
        // These are another tool's, and may hold its secrets.
        const secretNames = name === 'call_tool' ? ['arguments'] : [];
        const values = checkCall(checked, compileArguments(BUILT_INS[name].arguments), secretNames, trace);
        return {
          hasSideEffects: name === 'change_state',
          perform: async (signal, allowance) => {
            try {
              return { value: await perform(values, signal.native, trace, allowance) };
            } catch (error) {
              throw error instanceof DomainError ? new RunFailure('tool_unavailable', error.message) : error;
            }
          },
        };
      },
    });
  }
}
