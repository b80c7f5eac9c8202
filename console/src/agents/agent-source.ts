import type { Schemas } from '@toolyard/sdk';
import type { Editing } from '../forms/draft-source';

type Agent = Schemas['Agent'];

/** Several tabs each edit a part of one agent. */
export function editingAgent<T>(
  agent: Agent,
  toDraft: (agent: Agent) => T,
): Editing<T, Agent, Schemas['UpdateAgent']> {
  return {
    stored: agent,
    toDraft,
    read: (client, { id }) => client.agents.get(id),
    update: (client, { id }, changes) => client.agents.update(id, changes),
  };
}
