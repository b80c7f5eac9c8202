import { type Attachment, holdsIn } from '../catalog/connections/wiring.js';
import { callNameOf } from '../catalog/tools/attachment.js';
import { toCallable } from '../catalog/tools/callable.js';
import { toCanonicalJson } from '../common/json.js';
import type { RunRequest } from '../run-store/run-request.js';
import type { RunTrigger } from '../run-store/run-states.js';
import { Conversation } from './conversation.js';
import { isRevealed } from './menu.js';
import { requestRun } from './request-run.js';

/** The requests of the tools that wait for this moment, in the order of connection. */
export function triggeredRuns(
  conversation: Conversation,
  trigger: RunTrigger,
  transition?: string,
): RunRequest[] {
  const { wiring, position } = conversation;
  const seen = new Set<string>();
  const isFirst = ({ target, parameters }: Attachment): boolean =>
    seen.size < seen.add(toCanonicalJson([callNameOf(target), parameters])).size;
  return (
    wiring.attachments
      .filter((attachment) => isDue(attachment, trigger, position.state, transition))
      .filter(
        (attachment) => toCallable(attachment.target).status === 'ACTIVE' && isRevealed(attachment, position),
      )
      // A tool runs once with the same parameters, however many of its triggers, connections and skills match.
      .filter(isFirst)
      .map((attachment) => requestRun(conversation, attachment, { trigger, arguments: {} }))
  );
}

function isDue(attachment: Attachment, happened: RunTrigger, state: string, transition?: string): boolean {
  const { trigger } = attachment;
  switch (trigger.type) {
    case 'IN_STATE':
      return trigger.when === happened && holdsIn(state, attachment);
    case 'ON_TRANSITION':
      return trigger.transition === transition;
    case 'ON_EVENT':
      return trigger.event === happened;
  }
}
