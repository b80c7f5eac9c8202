import type { Schemas, Toolyard } from '@toolyard/sdk';

export type SkillTool = Schemas['SkillTool'];

export interface SkillAgent extends Pick<Schemas['SkillAgent'], 'id' | 'name' | 'access' | 'states'> {
  /** Absent until it is saved. */
  connectionId?: number;
}

export interface SkillDraft extends Pick<
  Schemas['Skill'],
  'name' | 'description' | 'instructions' | 'tags' | 'tools'
> {
  agents: SkillAgent[];
}

export const NEW_SKILL: SkillDraft = {
  name: '',
  description: '',
  instructions: '',
  tags: [],
  tools: [],
  agents: [],
};

/** Makes the skill's connections match the draft. One that somebody else made since `before` is left alone. */
export async function saveAgents(
  client: Toolyard,
  skill: Schemas['Skill'],
  before: SkillAgent[],
  wanted: SkillAgent[],
): Promise<void> {
  const has = (agents: SkillAgent[], id: number): boolean =>
    agents.some(({ connectionId }) => connectionId === id);
  for (const { connectionId } of skill.agents) {
    if (has(before, connectionId) && !has(wanted, connectionId))
      await client.connections.delete(connectionId);
  }
  for (const { id, connectionId, access, states } of wanted) {
    // By agent where it is new, since an earlier try may have got this far.
    const stored = skill.agents.find((agent) =>
      connectionId
        ? agent.connectionId === connectionId
        : agent.id === id && !has(before, agent.connectionId),
    );
    if (!stored) await client.connections.create({ agentId: id, skillId: skill.id, access, states });
    else if (stored.access !== access || String(stored.states ?? '') !== String(states ?? '')) {
      await client.connections.update(stored.connectionId, { access, states });
    }
  }
}
