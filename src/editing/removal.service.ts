import { Injectable } from '@nestjs/common';
import { AgentsService } from '../catalog/agents/agents.service.js';
import { ModulesService } from '../catalog/code-modules/modules.service.js';
import { ConnectionsService } from '../catalog/connections/connections.service.js';
import { CredentialsService } from '../catalog/credentials/credentials.service.js';
import { SkillsService } from '../catalog/skills/skills.service.js';
import { ToolsService } from '../catalog/tools/tools.service.js';
import { SessionStore } from '../conversations/session-store.js';
import { DependentsService, toDependents } from '../insights/dependents.service.js';
import type { Context } from '../platform/auth/context.js';
import { CatalogCache } from '../platform/database/catalog-cache.js';
import { requireRevision } from '../platform/database/revision.js';
import { type Dependent, InUseError } from '../platform/errors/errors.js';

/** Deletes. An account's edits run one at a time, so nobody connects a thing between its check and its removal. */
@Injectable()
export class RemovalService {
  constructor(
    private readonly sessions: SessionStore,
    private readonly cache: CatalogCache,
    private readonly tools: ToolsService,
    private readonly skills: SkillsService,
    private readonly agents: AgentsService,
    private readonly connections: ConnectionsService,
    private readonly credentials: CredentialsService,
    private readonly modules: ModulesService,
    private readonly dependents: DependentsService,
  ) {}

  removeTool(ctx: Context, id: number, force = false): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const { name, revision, definition } = await this.tools.get(tx, id);
      requireRevision('tool', revision, tx);
      if (!force) refuseInUse(`Tool "${name}"`, await this.dependents.ofTools(tx, [id]));
      await this.connections.removeAll(tx, await this.connections.findTo(tx, { toolIds: [id] }));
      for (const skill of await this.skills.findUsing(tx, [id])) await this.skills.removeTool(tx, skill, id);
      await this.tools.remove(tx, id);
      await this.modules.noteToolsEdited(tx, [{ definition }]);
    });
  }

  removeSkill(ctx: Context, id: number, force = false): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const { name, revision } = await this.skills.get(tx, id);
      requireRevision('skill', revision, tx);
      if (!force) refuseInUse(`Skill "${name}"`, await this.dependents.ofSkill(tx, id));
      await this.connections.removeAll(tx, await this.connections.findTo(tx, { skillIds: [id] }));
      await this.skills.remove(tx, id);
    });
  }

  removeModule(ctx: Context, id: number): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const { name, revision } = await this.modules.get(tx, id);
      requireRevision('module', revision, tx);
      const toolIds = (await this.tools.find(tx, { moduleId: id })).map((tool) => tool.id);
      const importers = (await this.modules.findAll(tx)).filter(({ dependencyIds }) =>
        dependencyIds.includes(id),
      );
      refuseInUse(`Module "${name}"`, [
        ...(await this.dependents.ofTools(tx, toolIds)),
        ...toDependents('module', importers),
      ]);
      for (const toolId of toolIds) await this.tools.remove(tx, toolId);
      await this.modules.remove(tx, id);
    });
  }

  async removeAgent(ctx: Context, id: string): Promise<void> {
    // Checked here alone, since a refusal after the sessions have gone would come too late.
    requireRevision('agent', (await this.agents.get(ctx, id)).revision, ctx);
    // An agent may have millions of sessions. Deleting them with it would hold up the account's other edits.
    await this.sessions.removeAllOf(ctx, id);
    await this.cache.edit({ ...ctx, ifMatch: undefined }, (tx) => this.agents.remove(tx, id));
  }

  removeCredential(ctx: Context, id: number): Promise<void> {
    return this.cache.edit(ctx, async (tx) => {
      const { name, revision } = await this.credentials.get(tx, id);
      requireRevision('credential', revision, tx);
      refuseInUse(`Credential "${name}"`, [
        ...toDependents('tool', await this.tools.find(tx, { credentialId: id })),
        ...toDependents('agent', await this.agents.findUsingCredential(tx, id)),
      ]);
      await this.credentials.remove(tx, id);
    });
  }
}

function refuseInUse(what: string, dependents: Dependent[]): void {
  if (dependents.length > 0) throw new InUseError(what, dependents);
}
