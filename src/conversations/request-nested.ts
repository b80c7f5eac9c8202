import { type Attachment, holdsIn } from '../catalog/connections/wiring.js';
import type { Callable } from '../catalog/tools/callable.js';
import type { Tool } from '../catalog/tools/tool.js';
import { isCalledByModel } from '../catalog/tools/trigger.js';
import { isSameJson, type Json } from '../common/json.js';
import type { RunRequest } from '../run-store/run-request.js';
import { Conversation } from './conversation.js';
import { requestRun } from './request-run.js';

/** The request for a run that another run's code asks for, on behalf of the same agent, session and key. */
export function requestNested(
  parent: RunRequest,
  parentRunId: string,
  tool: Callable,
  given: Json | undefined,
  conversation?: Conversation,
): RunRequest {
  const { agent, sessionId, user, state, sessionData } = parent.origin;
  const inherited = {
    origin: { trigger: 'TOOL' as const, parentRunId, agent, sessionId, user, state, sessionData },
    supplied: parent.supplied,
    credentials: parent.credentials,
  };
  if (!conversation || tool.id === null) return { tool, arguments: given, ...inherited };

  const [attachment, ...others] = findBinders(conversation, tool.id);
  const offer = attachment ?? { target: tool as Tool, parameters: {} };
  const isAmbiguous = others.some(({ parameters }) => !isSameJson(parameters, offer.parameters));
  const message = `The agent's connections set different parameters for ${tool.callName}, so there is no telling which hold for this call`;
  const refusal = isAmbiguous ? { code: 'tool_unavailable' as const, message } : undefined;
  return { ...requestRun(conversation, offer, { trigger: 'TOOL', arguments: given, refusal }), ...inherited };
}

/** The attachments whose parameters hold: the model's in this state, else the model's in any, else those that run by themselves. */
function findBinders({ wiring, position }: Conversation, toolId: number): Attachment[] {
  const all = wiring.attachments.filter(({ target }) => typeof target !== 'string' && target.id === toolId);
  const forModel = all.filter(({ trigger }) => isCalledByModel(trigger));
  const now = forModel.filter((attachment) => holdsIn(position.state, attachment));
  return [now, forModel].find(({ length }) => length > 0) ?? all;
}
