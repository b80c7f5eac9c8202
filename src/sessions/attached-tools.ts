import { Injectable } from '@nestjs/common';
import type { Bindings } from '../catalog/tools/attachment.js';
import type { Tool } from '../catalog/tools/tool.js';
import type { Json, JsonObject } from '../common/json.js';
import { Engine } from '../runs/engine.js';
import type { Origin, Run } from '../runs/job.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
import type { Conversation } from '../conversations/conversation.js';
import { aliasesOf } from '../conversations/declare-tool.js';
import { SessionValues } from '../tool-kinds/python/system-values.js';

export interface AttachedCall {
  parameters: Bindings;
  arguments: Json | undefined;
  origin: Origin;
  refusal?: RunFailure;
}

/** Runs a tool with what its conversation gives it: bound arguments, environment and the customer's credential. */
@Injectable()
export class AttachedTools {
  constructor(
    private readonly engine: Engine,
    private readonly values: SessionValues,
  ) {}

  run(conversation: Conversation, tool: Tool, call: AttachedCall): Promise<Run> {
    const { bound, refusal } = bind(call.parameters, conversation);
    return this.engine.run(conversation.ctx, {
      tool,
      origin: call.origin,
      arguments: call.arguments,
      aliases: aliasesOf(tool),
      bound,
      secretBound: Object.entries(call.parameters).flatMap(([name, binding]) =>
        ('variable' in binding ? conversation.wiring.secretBindings.has(binding.variable) : binding.secret)
          ? name
          : [],
      ),
      supplied: conversation.environment,
      credentialId: tool.credentialId === null ? undefined : conversation.data.credentials[tool.credentialId],
      system:
        tool.definition.type === 'PYTHON'
          ? this.values.sourceFor(conversation, tool, call.origin)
          : undefined,
      refusal: call.refusal ?? refuseWithoutSession(tool, conversation) ?? refusal,
    });
  }
}

export function bind(
  parameters: Bindings,
  { session, data }: Conversation,
): { bound: JsonObject; refusal?: RunFailure } {
  const bound: [string, Json][] = [];
  for (const [name, binding] of Object.entries(parameters)) {
    if ('value' in binding) {
      bound.push([name, binding.value]);
      continue;
    }
    const value = Object.hasOwn(data.variables, binding.variable) ? data.variables[binding.variable] : null;
    // Left out instead, a customer's id could turn "my orders" into everyone's.
    if (value === null || value === undefined || value === '')
      return { bound: {}, refusal: missing(binding.variable, !session) };
    bound.push([name, value]);
  }
  return { bound: Object.fromEntries(bound) };
}

function missing(variable: string, isStateless: boolean): RunFailure {
  return isStateless
    ? new RunFailure(
        'tool_unavailable',
        `This tool needs a session, since it reads the session variable "${variable}"`,
      )
    : new RunFailure(
        'missing_environment',
        `The session variable "${variable}" is not set, and this tool needs it`,
      );
}

function refuseWithoutSession(
  { repeatLimit, allowDuplicateCalls }: Tool,
  { session }: Conversation,
): RunFailure | undefined {
  if (session || (repeatLimit === null && allowDuplicateCalls)) return undefined;
  return new RunFailure(
    'tool_unavailable',
    'This tool needs a session, since its runs are limited per session',
  );
}
