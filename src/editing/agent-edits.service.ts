import { Injectable } from '@nestjs/common';
import type { Agent } from '../catalog/agents/agent.js';
import { type AgentInput, AgentsService } from '../catalog/agents/agents.service.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import type { Skill } from '../catalog/skills/skill.js';
import { type SkillInput, SkillsService } from '../catalog/skills/skills.service.js';
import { type ApiKeyInput, ApiKeysService, type IssuedKey } from '../platform/auth/api-keys.service.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { requireRevision, type Revised } from '../platform/database/revision.js';
import { SessionStore } from '../conversations/session-store.js';
import { DependentsService } from '../insights/dependents.service.js';

/** Writes that bear on an agent, each checked against it. A save with no id creates. */
@Injectable()
export class AgentEdits {
  constructor(
    private readonly cache: CatalogCache,
    private readonly agents: AgentsService,
    private readonly skills: SkillsService,
    private readonly connections: ConnectionsService,
    private readonly dependents: DependentsService,
    private readonly sessions: SessionStore,
    private readonly keys: ApiKeysService,
  ) {}

  saveAgent(ctx: Context, id: string | undefined, input: AgentInput & Revised): Promise<Agent> {
    return this.cache.edit(ctx, async (tx) => {
      if (id === undefined) return this.agents.save(tx, undefined, input);
      const current = await this.agents.get(tx, id);
      requireRevision('agent', current.revision, tx, input);
      const agent = await this.agents.save(tx, current, input);
      if (input.workflow !== undefined) {
        await this.dependents.checkWorkflowEdit(tx, current);
        await this.sessions.rehome(tx, agent);
      }
      return input.environment ? (await this.connections.rewire(tx, id)).agent : agent;
    });
  }

  saveSetting(
    ctx: Context,
    id: string,
    input: AgentInput & Revised & { customToolIds?: number[] | null },
  ): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const current = await this.agents.get(tx, id);
      requireRevision('agent-setting', current.settingRevision, tx, input);
      await this.agents.save(tx, current, input);
      if (input.customToolIds !== undefined)
        await this.connections.setCustomTools(tx, id, input.customToolIds ?? []);
    });
  }

  issueKey(ctx: Context, input: ApiKeyInput): Promise<IssuedKey> {
    return this.cache.edit(ctx, async (tx) => {
      if (input.agentId) await this.agents.getReferenced(tx, input.agentId, ['agentId']);
      return this.keys.create(tx, input);
    });
  }

  saveSkill(ctx: Context, id: number | undefined, input: SkillInput & Revised): Promise<Skill> {
    return this.cache.edit(ctx, async (tx) => {
      const current = id === undefined ? undefined : await this.skills.get(tx, id);
      if (current) requireRevision('skill', current.revision, tx, input);
      const skill = await this.skills.save(tx, current, input);
      const connections = await this.connections.findTo(tx, { skillIds: [skill.id] });
      await this.dependents.checkAgents(tx, await this.dependents.agentsOf(tx, connections));
      return skill;
    });
  }
}
