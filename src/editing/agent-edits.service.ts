import { Injectable } from '@nestjs/common';
import type { Agent } from '../catalog/agents/agent.js';
import { type AgentInput, AgentsService } from '../catalog/agents/agents.service.js';
import type { ConnectionInput } from '../catalog/connections/build-connection.js';
import type { Connection } from '../catalog/connections/connection.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import type { Skill } from '../catalog/skills/skill.js';
import { type SkillInput, SkillsService } from '../catalog/skills/skills.service.js';
import { isSameJson } from '../common/json.js';
import { SessionStore } from '../conversations/session-store.js';
import { type ApiKeyInput, ApiKeysService, type IssuedKey } from '../platform/auth/api-keys.service.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { requireRevision, type Revised } from '../platform/database/revision.js';
import { WiringChecks } from './wiring-checks.js';

/** Writes that bear on an agent, each checked against it. A save with no id creates. */
@Injectable()
export class AgentEdits {
  constructor(
    private readonly cache: CatalogCache,
    private readonly agents: AgentsService,
    private readonly skills: SkillsService,
    private readonly connections: ConnectionsService,
    private readonly checks: WiringChecks,
    private readonly sessions: SessionStore,
    private readonly keys: ApiKeysService,
  ) {}

  saveAgent(ctx: Context, id: string | undefined, input: AgentInput & Revised): Promise<Agent> {
    return this.cache.edit(ctx, async (tx) => {
      if (id === undefined) return this.agents.save(tx, undefined, input);
      const current = await this.agents.get(tx, id);
      requireRevision('agent', current.revision, tx, input);
      const agent = await this.agents.save(tx, current, input);
      if (!isSameJson(agent.workflow, current.workflow)) {
        await this.checks.afterWorkflow(tx, current);
        await this.sessions.rehome(tx, agent);
      }
      return isSameJson(agent.environment, current.environment) ? agent : this.checks.markAllSecrets(tx, id);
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
      if (input.customToolIds === undefined) return;
      const added = await this.connections.setCustomTools(tx, id, input.customToolIds ?? []);
      await this.checks.afterConnecting(tx, id, added);
    });
  }

  saveConnection(
    ctx: Context,
    id: number | undefined,
    input: ConnectionInput & Revised,
  ): Promise<Connection> {
    return this.cache.edit(ctx, async (tx) => {
      const current = id === undefined ? undefined : await this.connections.get(tx, id);
      if (current) requireRevision('connection', current.revision, tx, input);
      const connection = await this.connections.save(tx, current, input);
      if (connection !== current) await this.checks.afterConnection(tx, connection);
      return connection;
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
      await this.checks.afterSkill(tx, skill);
      return skill;
    });
  }
}
