import type { ConnectionInput } from '../../catalog/connections/build-connection.js';
import type { Connection, ConnectionFields } from '../../catalog/connections/connection.js';
import { DURING_CONVERSATION } from '../../catalog/tools/trigger.js';
import { isSameJson } from '../../common/json.js';
import { type Form, omitDefaults } from './document.js';
import { expectBindings, toApprovalDoc, toBindingsDoc, toTriggerDoc, withholdBindings } from './parts.js';

export type ConnectionDoc = ConnectionInput & { position?: number | null };

const DEFAULTS = {
  toolId: null,
  builtIn: null,
  skillId: null,
  trigger: null,
  parameters: {},
  approval: null,
  access: 'ALWAYS_ON',
  states: null,
};

export function toConnectionDoc(connection: Connection): ConnectionDoc {
  const { agentId, toolId, builtIn, skillId, trigger, parameters, approval, access, states, position } =
    connection;
  const doc = {
    ...{ agentId, toolId, builtIn, skillId },
    trigger: trigger && !isSameJson(trigger, DURING_CONVERSATION) ? toTriggerDoc(trigger) : null,
    parameters: toBindingsDoc(parameters),
    approval: toApprovalDoc(approval),
    ...{ access, states, position },
  } satisfies Record<keyof ConnectionFields | 'position', unknown>;
  return omitDefaults(doc, DEFAULTS);
}

export const connectionForm: Form<ConnectionDoc> = {
  defaults: DEFAULTS,
  withhold: withholdBindings,
  settle: (given, { current, restore }) => restore(expectBindings(given, current)),
};
