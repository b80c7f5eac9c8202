import type { Target } from '../../catalog/tools/attachment.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { Run } from '../../runs/job.js';
import type { Declaration } from '../../conversations/declare-tool.js';

export interface ModelCall {
  /** Providers reuse or omit it, so it is only echoed. */
  id?: string;
  name: string;
  arguments: Json | undefined;
  /** The name under which the caller may cancel it. */
  cancelKey?: string;
}

export interface Answer {
  call: ModelCall;
  run: Run;
  text: string;
  /** No tool of that name is connected to the agent. */
  isUnknownTool?: boolean;
}

export type OfferedTool = Declaration & { target: Target };

/** How one provider writes tools, calls and results. */
export interface Format {
  maxTools?: number;
  toTools(tools: OfferedTool[]): JsonObject[];
  /** Gives nothing for the other things in a model's output, such as text or reasoning. */
  readCall(item: JsonObject): ModelCall | undefined;
  toMessages(answers: Answer[]): JsonObject[];
}

export function toCall(id: Json | undefined, name: Json | undefined, given: Json | undefined): ModelCall {
  return {
    id: typeof id === 'string' ? id : undefined,
    name: typeof name === 'string' ? name : '',
    arguments: given,
  };
}
